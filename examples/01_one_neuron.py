"""What does one neuron compute, and how does it learn?"""

import numpy as np

from neuralobj import Backpropagation, Network
from neuralobj.plots import plot_fit
from neuralobj.plots.course import new_figure, show

inputs = np.linspace(-2, 2, 21)
targets = np.tanh(2 * inputs - 1)
network = Network([1, 1], output_activation="tanh", seed=0)
neuron = network.layers[0].neurons[0]

neuron.weights, neuron.bias = [-0.5], 0.3
network.forward([1.0])
print(f"{neuron}\nGiven 1.0: net input {neuron.net_input:.3f}, output {neuron.output:.3f}")

figure, (before, after) = new_figure(1, 2)
plot_fit(network, inputs, targets, before).set_title("Before: weight -0.5, bias 0.3")
Backpropagation(learning_rate=0.1, max_epochs=100).train(network, inputs, targets)
plot_fit(network, inputs, targets, after)
after.set_title(f"After: weight {neuron.weights[0]:.2f}, bias {neuron.bias:.2f}")

print(f"After training: {neuron}")
print("Look for: the weight sets the slope and the bias the place. The data came from 2 and -1.")
show(figure)
