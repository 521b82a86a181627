"""Exercise 10: a trainer of your own.

Put the pieces into the library, and race them against its trainers. Your class inherits the loop
over epochs and the Jacobian. Once in each epoch, `update_weights` must move the weights downhill.
It has:

    network.weights               the flat array of weights; assign to it to take a step
    system.jacobian               J, as in exercise 7 but for every row
    system.errors                 e
    self.objective.value(weights) the loss at any weights, which here is the *mean* of e²

Start with exercises 8 and 9. At a minimum no step can succeed, so give up and return once the
damping passes 1e10. To pass, fit a noisy sine down to its noise from every start.
 Then try ideas of your own: other
factors than 10, another first damping, or a line search along the step.
"""

import numpy as np  # noqa: F401
from marking import race

from neuralobj import LevenbergMarquardt


class MyTrainer(LevenbergMarquardt):
    def reset(self, network):
        """Called before each training. Set up whatever you keep from epoch to epoch."""
        self.my_damping = 0.001

    def update_weights(self, network, system):
        """Take one step that lowers the loss."""
        raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    race(MyTrainer)
