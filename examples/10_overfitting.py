"""Levenberg-Marquardt will fit the noise too. What stops it?"""

from neuralobj import BayesianRegularization, LevenbergMarquardt, Network, noisy_sine, rmse
from neuralobj.plots import plot_fit, plot_loss, plot_neuron_shares
from neuralobj.plots.course import new_figure, show

sine, spare = noisy_sine(noise=0.2), noisy_sine(30, noise=0.2, seed=1)
cures = {
    "No cure": (LevenbergMarquardt(), {}),
    "Early stopping": (LevenbergMarquardt(), {"validation": (spare.inputs, spare.targets)}),
    "Weight decay": (LevenbergMarquardt(weight_decay=1e-4), {}),
    "Bayesian": (BayesianRegularization(max_epochs=100), {}),
}

figure, axes = new_figure(2, 3, width=4.3, height=3.4)
histories = {}
for ax, (name, (trainer, options)) in zip(axes[:, :2].flat, cures.items(), strict=True):
    network = Network([1, 20, 1], seed=0)
    histories[name] = trainer.train(network, sine.inputs, sine.targets, **options)
    fresh = rmse(network.predict(sine.test_inputs), sine.test_targets)
    print(f"{name:15} RMSE {histories[name].final_loss ** 0.5:.3f} in training, {fresh:.3f} fresh")
    plot_fit(network, sine.inputs, sine.targets, ax).set_title(f"{name}: fresh RMSE {fresh:.3f}")
plot_loss(histories["Early stopping"], axes[0, 2], sine.noise_floor).set_title("When to stop")
plot_neuron_shares(network, sine.inputs, axes[1, 2]).set_title("The Bayesian network's neurons")

gamma, noise = (histories["Bayesian"][name][-1] for name in ("effective_weights", "noise"))
print(f"Bayesian regularisation uses {gamma:.1f} of 61 weights, and puts the noise at {noise:.3f}.")
print("Look for: the noise is 0.2, so nothing can beat that on fresh rows. A lower training")
print("error is noise learnt by heart. Only the Bayesian cure needs no spare rows and no tuning.")
show(figure)
