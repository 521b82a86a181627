"""Why does gradient descent zigzag, and how does momentum cure it?"""

from neuralobj import Backpropagation, Momentum
from neuralobj.plots import plot_paths
from neuralobj.plots.course import bowl, new_figure, show

settings = {"learning_rate": 0.3, "batch_size": None, "goal": 1e-3}
surface, start = bowl(), (-2.0, -0.5)

figure, (left, right) = new_figure(1, 2, height=4.6)
plot_paths(surface, {"descent": Backpropagation(**settings)}, start, left)
plot_paths(surface, {"momentum 0.5": Momentum(momentum=0.5, **settings)}, start, right)
left.set_title("Each step overshoots the valley floor")
right.set_title("Same rate: the overshoots average out")

print("Look for: the gradient points across the valley more than along it. In an average of")
print("steps, the parts that go across cancel, and the parts that go along remain.")
show(figure)
