"""Which trainer fits a surface soonest, and at what cost in memory?"""

import neuralobj as nn
from neuralobj.plots import PALETTE, plot_race
from neuralobj.plots.course import new_figure, show

FAMILIES = {
    "Steps of a set size": [nn.Backpropagation, nn.Momentum, nn.Adam, nn.Rprop],
    "Directions from gradients": [
        *(nn.GradientDescent, nn.ConjugateGradient, nn.ScaledConjugateGradient, nn.LBFGS)
    ],
    "A matrix of curvature": [
        *(nn.QuasiNewton, nn.Newton, nn.LevenbergMarquardt, nn.BayesianRegularization)
    ],
}
surface = nn.peaks(400)
rows = surface.inputs, nn.StandardScaler.fit(surface.targets).transform(surface.targets)

figure, axes = new_figure(2, 2, width=6, height=3.8)
*races, memory = axes.flat
for (family, kinds), ax in zip(FAMILIES.items(), races, strict=True):
    trainers = [kind(max_epochs=10_000, max_seconds=0.4) for kind in kinds]
    results = nn.compare(trainers, [2, 25, 1], *rows, goal=0.02, seeds=3)
    print(f"{family}\n{results}\n")
    plot_race(results, ax).set(title=family, xlim=(1e-4, 0.5), ylim=(0.01, 2))
    ax.legend(loc="lower left")

# Rows take memory too, so there are few; LM is given enough to need its whole matrix.
sizes, megabytes = [[48, hidden, 1] for hidden in (2, 5, 12, 30)], {}
for kind, n_rows in [
    (nn.Adam, 20),
    (nn.LBFGS, 20),
    (nn.QuasiNewton, 20),
    (nn.LevenbergMarquardt, 1600),
]:
    data, trainers = nn.friedman(n_rows, 48), [kind(max_epochs=3 if n_rows > 20 else 12)]
    runs = [nn.compare(trainers, one, data.inputs, data.targets, seeds=1) for one in sizes]
    megabytes[f"{kind.__name__}, {n_rows} rows"] = [r.results[0].peak_bytes / 1e6 for r in runs]
for (name, values), colour in zip(megabytes.items(), PALETTE, strict=False):
    memory.loglog([nn.Network(one).n_weights for one in sizes], values, "o-", c=colour, label=name)
memory.set(xlabel="weights", ylabel="peak memory (MB)", title="What the matrix costs")
memory.legend()

print(
    "Look for: Levenberg-Marquardt buys speed with memory. A matrix grows as the weights squared,"
)
print("and a few vectors only as the weights.")
show(figure)
