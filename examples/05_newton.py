"""What does knowing the curvature buy?"""

from neuralobj import GradientDescent, Newton
from neuralobj.plots import plot_paths
from neuralobj.plots.course import START, bowl, new_figure, show, valley

trainers = {
    "descent": GradientDescent(line_search="brent", goal=1e-8),
    "Newton": Newton(goal=1e-8),
}
figure, (left, right) = new_figure(1, 2, height=4.8)
plot_paths(bowl(), trainers, (-2.0, 2.6), left).set_title("A quadratic loss")
plot_paths(valley(), trainers, START, right).set_title("A tanh neuron's loss")

print(valley().train(trainers["Newton"], START)[1])
print("Look for: on a quadratic, Newton needs one step. Elsewhere it needs a few, and far from")
print("the minimum its Hessian may have to be repaired. Descent crawls even with exact searches.")
show(figure)
