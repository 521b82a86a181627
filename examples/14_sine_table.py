"""How many epochs does each trainer need to reach the noisy sine's noise floor?

The first five rows follow a table in the MQL5 article "Training a multilayer perceptron using the
Levenberg-Marquardt algorithm". It reports 1500-2000, about 500, 150-200, 50-75 and 6 epochs, from
weights uniform in ±0.1. Its data and seeds differ, so expect its order and not its counts.
"""

from functools import partial

from course import new_figure, show

import neuralobj as nn
from neuralobj.plots import PALETTE

whole = {"batch_size": None, "max_epochs": 5000}
trainers = {
    "descent, 1-5-5-1": nn.Backpropagation(learning_rate=0.1, **whole),
    "descent": nn.Backpropagation(learning_rate=0.1, **whole),
    "momentum, rate 0.5": nn.Momentum(learning_rate=0.5, **whole),
    "momentum, row by row": nn.Momentum(learning_rate=0.03, max_epochs=300),
    "LM, classic rule": nn.LevenbergMarquardt(damping_rule="classic"),
    "LM": nn.LevenbergMarquardt(),
    "Bayesian": nn.BayesianRegularization(max_epochs=100),
    "row by row": nn.Backpropagation(learning_rate=0.03, max_epochs=300),
    "Adam": nn.Adam(),
    "Rprop": nn.Rprop(),
    "descent, line search": nn.GradientDescent(max_epochs=5000),
    "conjugate gradient": nn.ConjugateGradient(),
    "scaled CG": nn.ScaledConjugateGradient(),
    "BFGS": nn.QuasiNewton(),
    "L-BFGS": nn.LBFGS(),
    "Newton": nn.Newton(),
}
sine = nn.noisy_sine()
starts = ["uniform", "spread"]

print(f"Median epochs of 3 seeds, from each initialiser\n{'':22}{starts[0]:>9}{starts[1]:>9}")
figure, ax = new_figure(1, 1, width=8, height=5.5)
for place, (name, trainer) in enumerate(trainers.items()):
    sizes, cells = [1, 5, 5, 1] if "1-5-5-1" in name else [1, 20, 1], ""
    for start, colour, marker in zip(starts, PALETTE, "os", strict=False):
        network = partial(nn.Network, sizes, initializer=start)
        results = nn.compare(
            {name: trainer}, network, sine.inputs, sine.targets, goal=sine.noise_floor, seeds=3
        )
        epochs = results.summary()[name]["epochs"]
        missed = epochs > trainer.max_epochs
        cells += f">{trainer.max_epochs}".rjust(9) if missed else f"{epochs:9.0f}"
        point = min(epochs, trainer.max_epochs), place
        ax.semilogx(*point, ">" if missed else marker, color=colour)
    print(f"{name:22}{cells}")

for start, colour, marker in zip(starts, PALETTE, "os", strict=False):
    ax.plot([], [], marker, color=colour, label=f"{start} start")
ax.set_yticks(range(len(trainers)), list(trainers))
ax.set(xlabel="epochs to the noise floor (▶ not reached)", ylim=(len(trainers), -1))
ax.grid(axis="y", alpha=0.3)
ax.legend()
print(
    "Look for: the more a method knows of the curvature, the fewer epochs. The start matters too."
)
show(figure)
