"""Can a network find out which of its inputs matter?"""

import numpy as np

from neuralobj import BayesianRegularization, Network, rmse
from neuralobj.plots import plot_predicted_against_actual
from neuralobj.plots.course import new_figure, show

random = np.random.default_rng(0)
inputs = random.normal(size=(1200, 30))  # only the first three matter
targets = np.sin(2 * inputs[:, 0]) + inputs[:, 1] * inputs[:, 2] + random.normal(0, 0.2, 1200)
known, fresh = slice(0, 300), slice(300, None)

figure, axes = new_figure(2, 2)
errors, largest = {}, {}
for (top, bottom), per_input in zip(axes.T, [False, True], strict=True):
    name = "a decay for each input" if per_input else "one decay"
    network = Network([30, 10, 1], "swish", seed=0)
    trainer = BayesianRegularization(decay_per_input=per_input, first_decay=0.001, max_epochs=100)
    trainer.train(network, inputs[known], targets[known])
    predictions = network.predict(inputs[fresh])
    sizes = np.linalg.norm(network.layers[0].weights[:, :-1], axis=0)  # one for each input
    errors[name], largest[name] = rmse(predictions, targets[fresh]), sizes[3:].max() / sizes.max()
    print(f"{name}: RMSE {errors[name]:.2f} on fresh rows, where the noise is 0.2")

    top.bar(range(30), sizes)
    top.set(title=name.capitalize(), xlabel="input", ylabel="length of its weights")
    plot_predicted_against_actual(predictions, targets[fresh], bottom)

print("Look for: one decay must leave room for the useful inputs, so the useless ones fit the")
print("noise. With its own decay, an input whose weights are small is shrunk until it is off.")
show(figure)
