"""What does Levenberg-Marquardt's damping do to a step?"""

from neuralobj import LevenbergMarquardt, Network, explain, noisy_sine
from neuralobj.plots import plot_jacobian, plot_lm_step
from neuralobj.plots.course import new_figure, show, valley

network = Network([1, 2, 1], initializer="glorot", seed=0)
explain(LevenbergMarquardt(damping_rule="classic"), network, [-1, 0, 2], [3, -2, 1], digits=4)

figure, (left, right) = new_figure(1, 2, width=5.4, height=5)
sine, network = noisy_sine(), Network([1, 5, 1], seed=0)
LevenbergMarquardt(max_epochs=2).train(network, sine.inputs, sine.targets)
plot_jacobian(network, sine.inputs, left).set_title("The Jacobian of a 1-5-1 network")
plot_lm_step(valley(((-1, 2), (-2.2, 1.4))), (-0.3, 1.0), right).set_title(
    "One step, for every damping"
)

print("\nLook for: each hidden neuron's columns are strong only in the rows where it bends.")
print("As the damping grows, the step shortens and turns from Gauss-Newton's to the gradient's.")
show(figure)
