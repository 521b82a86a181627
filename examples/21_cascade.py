"""How much more can the same neurons do, if each one sees all those before it?"""

import numpy as np

from neuralobj import CascadeNetwork, LevenbergMarquardt, Network, parity, two_spirals
from neuralobj.plots import plot_decision_regions, plot_network
from neuralobj.plots.course import new_figure, show


def gets_every_row_right(network, problem) -> bool:
    LevenbergMarquardt(goal=0.001).train(network, problem.inputs, problem.targets)
    return np.array_equal(network.predict(problem.inputs) > 0.5, problem.targets > 0.5)


solved, networks = {}, {}
for name, problem, n_hidden in [("parity-7", parity(7), 4), ("two spirals", two_spirals(), 12)]:
    n_inputs = problem.inputs.shape[1]
    for shape, kind, hidden in [
        ("one layer", Network, [n_hidden]),
        ("cascade", CascadeNetwork, [1] * n_hidden),
    ]:
        starts = [kind([n_inputs, *hidden, 1], seed=seed) for seed in range(10)]
        solved[name, shape] = sum(gets_every_row_right(network, problem) for network in starts)
        networks[name, shape] = starts[0]
        size = f"{n_hidden} neurons, {starts[0].n_weights} weights"
        print(f"{name}, {shape} ({size}): solved from {solved[name, shape]} starts of 10")

figure, axes = new_figure(1, 3, width=4.8, height=4)
plot_network(networks["parity-7", "cascade"], axes[0]).set_title("A cascade for parity-7")
for shape, ax in zip(["one layer", "cascade"], axes[1:], strict=True):
    plot_decision_regions(networks["two spirals", shape], problem.inputs, problem.targets, ax)
    ax.set_title(f"12 neurons, {shape}")

print("Look for: in one layer each neuron adds a straight boundary. In a cascade it can bend round")
print("what the earlier ones have drawn. It pays in weights, which grow as the neurons squared.")
show(figure)
