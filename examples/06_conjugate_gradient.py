"""Can the zigzag be avoided without any matrix?"""

from neuralobj import (
    ConjugateGradient,
    GradientDescent,
    ScaledConjugateGradient,
    compare,
    noisy_sine,
)
from neuralobj.plots import plot_paths, plot_race
from neuralobj.plots.course import bowl, new_figure, show

exact = {"line_search": "brent", "goal": 1e-8}
trainers = {"descent": GradientDescent(**exact), "conjugate": ConjugateGradient(**exact)}
figure, (left, right) = new_figure(1, 2, width=5.6, height=4.6)
plot_paths(bowl(), trainers, (-2.0, 2.6), left).set_title("Two weights, two steps")

sine = noisy_sine(periods=2)
trainers = {
    "descent": GradientDescent(),
    "Fletcher-Reeves": ConjugateGradient(rule="fletcher_reeves"),
    "Polak-Ribière": ConjugateGradient(),
    "scaled": ScaledConjugateGradient(),
}
results = compare(trainers, [1, 20, 1], sine.inputs, sine.targets, goal=sine.noise_floor, seeds=3)
plot_race(results, right, "passes").set_title("61 weights, on the noisy sine")

print(results)
print("Look for: both methods take the same first step. The second conjugate direction keeps")
print("what the first one won, so it points straight at the minimum.")
show(figure)
