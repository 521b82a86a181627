"""Why is a narrow valley slow, even at the best learning rate?"""

import numpy as np

from neuralobj import GradientDescent, Network, hessian
from neuralobj.plots import Surface, plot_paths
from neuralobj.plots.course import new_figure, show

figure, axes = new_figure(1, 3, width=3.8, height=4.6)
epochs = {}
for reach, ax in zip([1, 3, 9], axes, strict=True):
    network, inputs, targets = Network([1, 1], scale=False), [-reach, reach], [0, 0]
    flattest, steepest = np.linalg.eigvalsh(hessian(network, inputs, targets))
    condition = round(steepest / flattest)
    trainer = GradientDescent(learning_rate=2 / (flattest + steepest), goal=1e-4)

    bowl = Surface(network, inputs, targets, limits=((-6, 6), (-2, 10)))
    epochs[condition] = bowl.train(trainer, (3, 9))[1].epochs
    plot_paths(bowl, {"descent": trainer}, (3, 9), ax).set_title(f"Condition number {condition}")
    print(f"Inputs of ±{reach}: condition number {condition}, {epochs[condition]} epochs")

print("Look for: the steep walls limit the rate, and the flat floor then takes many steps. The")
print("epochs grow in proportion to the condition number.")
show(figure)
