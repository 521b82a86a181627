"""How many epochs does each trainer need to reach the noisy sine's noise floor?

The first five rows follow a table in the MQL5 article "Training a multilayer perceptron using the
Levenberg-Marquardt algorithm". It reports 1500-2000, about 500, 150-200, 50-75 and 6 epochs, from
weights uniform in ±0.1. Its data and seeds differ, so expect its order and not its counts.
"""

import neuralobj as nn
from neuralobj.plots import PALETTE
from neuralobj.plots.course import new_figure, show

whole = {"batch_size": None, "max_epochs": 50_000}
trainers = {
    "descent, 1-5-5-1": nn.Backpropagation(learning_rate=0.1, **whole),
    "descent": nn.Backpropagation(learning_rate=0.1, **whole),
    "momentum, rate 0.5": nn.Momentum(learning_rate=0.5, **whole),
    "momentum, row by row": nn.Momentum(learning_rate=0.03, max_epochs=3000),
    "LM, classic rule": nn.LevenbergMarquardt(damping_rule="classic"),
    "LM": nn.LevenbergMarquardt(),
    "Bayesian": nn.BayesianRegularization(max_epochs=100),
    "row by row": nn.Backpropagation(learning_rate=0.03, max_epochs=3000),
    "Adam": nn.Adam(),
    "Rprop": nn.Rprop(),
    "descent, line search": nn.GradientDescent(max_epochs=50_000),
    "conjugate gradient": nn.ConjugateGradient(),
    "scaled CG": nn.ScaledConjugateGradient(),
    "BFGS": nn.QuasiNewton(),
    "L-BFGS": nn.LBFGS(),
    "Newton": nn.Newton(),
}
sine = nn.noisy_sine()
starts = {"uniform": ("o", PALETTE[0]), "spread": ("s", PALETTE[1])}
epochs = {start: [] for start in starts}

print(f"Epochs from each initialiser, for one seed\n{'':22}{'uniform':>9}{'spread':>9}")
for name, trainer in trainers.items():
    trainer.goal, cells = sine.noise_floor, ""
    for start in starts:
        sizes = [1, 5, 5, 1] if "1-5-5-1" in name else [1, 20, 1]
        network = nn.Network(sizes, initializer=start, seed=0)
        history = trainer.train(network, sine.inputs, sine.targets)
        reached = history.stop_reason is nn.StopReason.GOAL
        epochs[start].append(history.epochs if reached else float("nan"))
        cells += f"{history.epochs if reached else 'missed':>9}"
    print(f"{name:22}{cells}")

figure, ax = new_figure(1, 1, width=8, height=5.5)
for start, (marker, colour) in starts.items():
    ax.semilogx(epochs[start], list(trainers), marker, color=colour, label=f"{start} start")
ax.set_xlabel("epochs to the noise floor")
ax.invert_yaxis()
ax.grid(axis="y", alpha=0.3)
ax.legend()
print("Look for: the more a method knows of curvature, the fewer epochs. The start matters too.")
show(figure)
