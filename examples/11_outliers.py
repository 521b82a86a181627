"""Must Levenberg-Marquardt use the squared error, and treat every row and weight alike?"""

import numpy as np

from neuralobj import Huber, LevenbergMarquardt, Network, noisy_sine, rmse
from neuralobj.plots import plot_fit
from neuralobj.plots.course import new_figure, show

sine = noisy_sine(41)
targets = sine.targets.copy()
targets[10] += 6  # a slip of the pen
trust = np.where(np.arange(41) == 10, 0, 1)
hidden_layer = np.arange(16) < 10

ways = {
    "Squared error": ("mse", {}),
    "Huber loss": (Huber(0.1), {}),
    "That row's weight set to 0": ("mse", {"row_weights": trust}),
    "Hidden layer frozen": ("mse", {"frozen": hidden_layer}),
}
figure, axes = new_figure(2, 2, height=3.2)
for ax, (name, (loss, options)) in zip(axes.flat, ways.items(), strict=True):
    network = Network([1, 5, 1], seed=0)
    trainer = LevenbergMarquardt(loss=loss, weight_decay=1e-5, max_epochs=100)
    trainer.train(network, sine.inputs, targets, **options)
    print(f"{name:27} fresh RMSE {rmse(network.predict(sine.test_inputs), sine.test_targets):.3f}")
    plot_fit(network, sine.inputs, targets, ax).set_title(name)

print("Look for: squared error bends to one bad row. Huber's loss ignores it without being told")
print("which it is. Freezing the hidden layer leaves too little freedom to chase it far.")
show(figure)
