"""How few epochs does Levenberg-Marquardt need to fit a noisy sine?"""

from neuralobj import LevenbergMarquardt, Network, noisy_sine
from neuralobj.plots import plot_damping, plot_fit, plot_gradient_norm, plot_loss
from neuralobj.plots.course import new_figure, show

sine = noisy_sine(periods=2)
network = Network([1, 20, 1], seed=0)
history = LevenbergMarquardt(goal=sine.noise_floor).train(network, sine.inputs, sine.targets)
print(history)

figure, ((fit, loss), (damping, gradient)) = new_figure(2, 2, height=3)
plot_fit(network, sine.inputs, sine.targets, fit).set_title(f"After {history.epochs} epochs")
plot_loss(history, loss, sine.noise_floor)
plot_damping(history, damping)
plot_gradient_norm(history, gradient)

print("Look for: the damping falls as steps succeed, and a few epochs reach the noise floor.")
show(figure, always_save=True)
