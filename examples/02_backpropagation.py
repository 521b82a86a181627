"""How does the error at the output tell a hidden weight which way to move?

The network and its numbers are from chapter 11 of Hagan, Demuth, Beale and De Jesús,
Neural Network Design.
"""

import math

from neuralobj import Backpropagation, Network, check_gradient, explain
from neuralobj.plots import plot_network
from neuralobj.plots.course import new_figure, show

network = Network([1, 2, 1], activation="logistic")
network.weights = [-0.27, -0.48, -0.41, -0.13, 0.09, -0.17, 0.48]
row, target = [1.0], [1 + math.sin(math.pi / 4)]
trainer = Backpropagation(learning_rate=0.1)

explain(trainer, network, row, target)
print(check_gradient(network, row, target))

output = network.forward(row)
trainer.backpropagate(network, trainer.loss.derivative(output, target))
figure, (forward, backward) = new_figure(1, 2, width=6, height=4.4)
plot_network(network, forward, "output", numbers=True).set_title(
    "Forward: outputs flow to the right"
)
plot_network(network, backward, "sensibility", numbers=True)
backward.set_title("Backward: sensibilities flow to the left")

print("\nLook for: a hidden sensibility is the output's, times the weight between them, times a")
print("slope below 1. So it is far smaller, and a negative weight flips its sign.")
show(figure)
