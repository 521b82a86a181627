"""An answer to exercise 10: a trainer of your own."""

import numpy as np

from neuralobj import LevenbergMarquardt


class MyTrainer(LevenbergMarquardt):
    def reset(self, network):
        self.my_damping = 0.001

    def update_weights(self, network, system):
        jacobian, errors = system.jacobian, system.errors
        jtj, identity = jacobian.T @ jacobian, np.eye(network.n_weights)
        before = self.objective.value(network.weights)
        while self.my_damping < 1e10:
            delta = np.linalg.solve(jtj + self.my_damping * identity, -jacobian.T @ errors)
            if self.objective.value(network.weights + delta) < before:
                network.weights = network.weights + delta
                self.my_damping /= 10
                return
            self.my_damping *= 10
