"""A differential equation as a fit: train a network until it satisfies the equation.

Lagaris, Likas and Fotiadis (1998), "Artificial neural networks for solving ordinary and partial
differential equations", problem 2. Their claim: ten neurons and a few points give a solution that
is accurate between the points too.

    y' + y / 5 = exp(−x / 5) cos x,    y(0) = 0,    solved by  y = exp(−x / 5) sin x

The trial solution y = x N(x) starts at 0 whatever the network N does. The equation's two sides are
then the outputs and the targets of a `Formula`.
"""

import numpy as np

import neuralobj as nn


def solution_and_slope(x, weights):
    steepness, bias, height = weights.reshape(3, -1)
    hidden = np.tanh(x * steepness + bias)
    network, network_slope = hidden @ height, (1 - hidden**2) @ (steepness * height)
    return x[:, 0] * network, network + x[:, 0] * network_slope


def left_side(x, weights):
    y, slope = solution_and_slope(x, weights)
    return slope + y / 5


points = np.linspace(0, 2, 20)
formula = nn.Formula(left_side, np.random.default_rng(0).uniform(-1, 1, 30))
right_side = np.exp(-points / 5) * np.cos(points)
print(nn.LevenbergMarquardt(goal=1e-12).train(formula, points, right_side))

between = np.linspace(0, 2, 1001)
found, _ = solution_and_slope(between[:, np.newaxis], formula.weights)
worst = np.abs(found - np.exp(-between / 5) * np.sin(between)).max()
held = worst < 1e-4
print(f"Within 1e-4 everywhere: {'held' if held else 'not held'}, at worst {worst:.1e}.")
