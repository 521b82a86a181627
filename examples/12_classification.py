"""Can a least-squares method learn classes?"""

import numpy as np

from neuralobj import LevenbergMarquardt, Network, parity, two_spirals
from neuralobj.plots import plot_confusion, plot_decision_regions, plot_loss
from neuralobj.plots.course import new_figure, show

trainer = LevenbergMarquardt(loss="binary_cross_entropy", goal=0.002, max_epochs=3000)
for name, problem, hidden in [("Parity-7", parity(7), 14), ("Two spirals", two_spirals(), 40)]:
    network = Network([problem.inputs.shape[1], hidden, 1], output_activation="logistic", seed=0)
    history = trainer.train(network, problem.inputs, problem.targets)
    right = np.mean(network.predict(problem.inputs).round() == problem.targets)
    print(f"{name}: {right:.0%} of the training rows right after {history.epochs} epochs")

figure, (regions, loss, confusion) = new_figure(1, 3, width=4.4)
plot_decision_regions(network, problem.inputs, problem.targets, regions).set_title("Two spirals")
plot_loss(history, loss).set_title("Cross-entropy")
predicted = network.predict(problem.test_inputs).round()
plot_confusion(predicted.astype(int), problem.test_targets.astype(int), confusion)
confusion.set_title(f"Points in between: {confusion.get_title()}")

print("Look for: the loss really is cross-entropy. Each epoch stands a parabola in for it.")
show(figure)
