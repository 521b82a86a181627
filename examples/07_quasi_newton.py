"""Can the curvature be learnt from gradients alone?"""

from neuralobj import LBFGS, Newton, QuasiNewton, compare, noisy_sine
from neuralobj.plots import plot_paths, plot_race
from neuralobj.plots.course import START, new_figure, show, valley

trainers = {"Newton": Newton(goal=1e-8), "BFGS": QuasiNewton(goal=1e-8)}
figure, (left, right) = new_figure(1, 2, width=5.6, height=4.6)
plot_paths(valley(), trainers, START, left).set_title("BFGS starts as descent, and ends as Newton")

sine = noisy_sine(periods=2)
trainers |= {"DFP": QuasiNewton(rule="dfp"), "L-BFGS": LBFGS()}
results = compare(trainers, [1, 20, 1], sine.inputs, sine.targets, goal=sine.noise_floor, seeds=3)
plot_race(results, right, "passes").set_title("61 weights, on the noisy sine")

print(results)
print("Look for: quasi-Newton methods need more epochs than Newton, but each is far cheaper.")
show(figure)
