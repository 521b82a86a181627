"""Which trainer fits a surface soonest, and at what cost in memory?"""

from course import new_figure, show

import neuralobj as nn
from neuralobj.plots import plot_race, plot_speed_and_memory

surface = nn.peaks(400)
scaler = nn.StandardScaler.fit(surface.targets)
test = surface.test_inputs, scaler.transform(surface.test_targets)
kinds = [
    *(nn.Backpropagation, nn.Momentum, nn.Adam, nn.Rprop, nn.GradientDescent),
    *(nn.ConjugateGradient, nn.ScaledConjugateGradient, nn.QuasiNewton, nn.LBFGS),
    *(nn.Newton, nn.LevenbergMarquardt, nn.BayesianRegularization),
]
trainers = [kind(max_epochs=10_000, max_seconds=0.4) for kind in kinds]
targets = scaler.transform(surface.targets)
results = nn.compare(trainers, [2, 25, 1], surface.inputs, targets, goal=0.02, seeds=3, test=test)
print(results)

figure, (race, cost) = new_figure(2, 1, width=9, height=3.8)
plot_race(results, race).set_title("The peaks surface, 2-25-1, with 0.4 s each")
plot_speed_and_memory(results, cost)
print("Look for: Levenberg-Marquardt buys speed with memory. Newton pays more, and gets less.")
show(figure)
