"""What do the epochs look like?"""

import matplotlib.pyplot as plt

from neuralobj import Backpropagation, LevenbergMarquardt, Network, noisy_sine
from neuralobj.plots import animate

sine = noisy_sine(periods=2.5, noise=0.08)
trainers = {
    "Levenberg-Marquardt": LevenbergMarquardt(goal=sine.noise_floor),
    "Backpropagation": Backpropagation(max_epochs=60),
}
film = animate(trainers, Network([1, 8, 1], seed=0), sine.inputs, sine.targets, frames=24)
print(*film.histories.values(), sep="\n")

print("Look for: LM moves all the neurons together, each to its own slope of the curve, and has")
print("finished while backpropagation has barely begun.")
film.save("24_watch_it_learn.gif", writer="pillow", dpi=80)
print("Saved 24_watch_it_learn.gif")
if plt.gcf().canvas.required_interactive_framework:  # there is a screen
    plt.show()
