"""Geodesic acceleration: bend Levenberg-Marquardt's step so that it follows a curved valley.

Transtrum and Sethna (2012), "Improvements to the Levenberg-Marquardt algorithm for nonlinear
least-squares minimization". Their claim: it needs far fewer Jacobians where the valley is narrow.
"""

import numpy as np

import neuralobj as nn


class Geodesic(nn.LevenbergMarquardt):
    def solve(self, system, damping):
        velocity, h = system.solve(damping), 0.1
        # The errors' second derivative along the step, from one more pass
        ahead = system.objective.errors(system.objective.network.weights + h * velocity)
        bend = 2 / h * ((ahead - system.errors) / h - system.jacobian @ velocity)
        acceleration = system.solve(damping, -system.jacobian.T @ bend)
        if np.linalg.norm(acceleration) > 0.75 * np.linalg.norm(velocity):
            return np.full_like(velocity, np.nan)  # too bent to trust: a rejected step
        return velocity + acceleration / 2


def three_decays(x, w):  # their rates can stand in for one another, which makes the valley
    return np.exp(-x * w[3:]) @ w[:3]


x = np.linspace(0, 3, 40)[:, np.newaxis]
y = three_decays(x, np.array([0.2, 1.0, 1.5, 1.0, 2.5, 4.5]))
start = nn.Formula(three_decays, [1, 1, 1, 0.3, 2, 8])
results = nn.compare([nn.LevenbergMarquardt(), Geodesic()], start, x, y, goal=1e-20, seeds=1)
print(nn.check_trainer(Geodesic()), results, sep="\n")

plain, bent = (results.summary()[name]["epochs"] for name in results.summary())
held = bent < plain / 2
print(f"Under half as many epochs, and so as many new Jacobians: {'held' if held else 'not held'}.")
print("Each epoch makes more passes, so it pays only where J or the solve is the dear part.")
