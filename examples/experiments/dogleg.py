"""Powell's dogleg: within a trusted radius, go down the gradient and then turn to Gauss-Newton.

Powell (1970), "A hybrid method for nonlinear equations". Lourakis and Argyros (2005) claim that it
reaches Levenberg-Marquardt's answer with fewer solves, since a rejected step needs no new one.
"""

import numpy as np

import neuralobj as nn


class Dogleg(nn.LevenbergMarquardt):
    def reset(self, network):
        self.radius = 1.0

    def update_weights(self, network, system):
        gradient, before = system.gradient, self.objective.value()
        newton = system.solve(1e-10 * system.diagonal.max())  # a trace of damping, if singular
        cauchy = -gradient * (gradient @ gradient) / (gradient @ system.curvature @ gradient)
        while self.radius > 1e-14:
            delta = within(self.radius, cauchy, newton)
            fall = before - self.objective.value(network.weights + delta)
            gain = fall / system.predicted_fall(delta)  # both are on the objective's scale
            if gain > 0.75:
                self.radius = max(self.radius, 3 * np.linalg.norm(delta))
            elif not gain > 0.25:
                self.radius = np.linalg.norm(delta) / 2
            if fall > 0:
                network.weights = network.weights + delta
                return
        raise nn.Stop("the trusted radius shrank to nothing")


def within(radius, cauchy, newton):
    """Where the path from 0 through `cauchy` to `newton` leaves the radius, or else its end."""
    if np.linalg.norm(newton) <= radius:
        return newton
    if np.linalg.norm(cauchy) >= radius:
        return cauchy * radius / np.linalg.norm(cauchy)
    leg = newton - cauchy
    return cauchy + leg * max(np.roots([leg @ leg, 2 * cauchy @ leg, cauchy @ cauchy - radius**2]))


print(nn.check_trainer(Dogleg()))
held = {}
for name, problem, goal in [("Rosenbrock", nn.rosenbrock(), 1e-20), ("peaks", nn.peaks(200), 0.1)]:
    trainers, network = [nn.LevenbergMarquardt(), Dogleg()], problem.network or [2, 15, 1]
    results = nn.compare(trainers, network, problem.inputs, problem.targets, goal=goal)
    runs = results.histories("LevenbergMarquardt")
    solves = np.median([run.epochs + run.rejected_steps.sum() for run in runs])
    ours = results.summary()["Dogleg"]["epochs"]  # one solve each
    held[name] = ours < solves
    print(f"\n{name}\n{results}")
    print(f"Fewer solves: {'held' if held[name] else 'not held'}, {ours:g} against {solves:g}.")
