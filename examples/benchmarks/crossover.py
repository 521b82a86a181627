"""At what network size does L-BFGS overtake Levenberg-Marquardt? Saves crossover.png."""

import statistics

import matplotlib.pyplot as plt
from peers import PEERS, ours
from tasks import Task, peaks_task, standardised
from time_to_goal import seconds_to_goal

from neuralobj import LBFGS, Network, friedman
from neuralobj.plots import PALETTE


def our_lbfgs(task: Task, seed: int, report, start) -> None:
    network = Network(task.sizes, seed=seed)
    trainer = LBFGS(goal=task.goal, max_epochs=10**6, max_seconds=5, progress=False)
    report(trainer.train(network, task.inputs, task.targets).loss[-1])


def friedman_task(hidden: int) -> Task:
    data = friedman(3000)
    goal = 1.05 * data.noise_floor / data.targets.var()
    return standardised("Friedman", data.inputs, data.targets, (hidden,), goal)


contestants = {
    "LevenbergMarquardt": ours,
    "LBFGS": our_lbfgs,
    "scikit-learn's L-BFGS": PEERS["sklearn"]["sklearn L-BFGS"],
}
sweeps = {
    "peaks, 1000 rows": [peaks_task(hidden) for hidden in (25, 50, 100, 250, 500)],
    "Friedman, 3000 rows": [friedman_task(hidden) for hidden in (10, 20, 40, 100, 200)],
}
figure, axes = plt.subplots(1, 2, figsize=(10, 4), layout="constrained", sharey=True)
for ax, (title, tasks) in zip(axes, sweeps.items(), strict=True):
    sizes = [Network(task.sizes).n_weights for task in tasks]
    medians = {name: [] for name in contestants}
    for task in tasks:
        times = [
            [seconds_to_goal(c, task, seed, 5) for c in contestants.values()] for seed in range(5)
        ]
        for name, column in zip(contestants, zip(*times, strict=True), strict=True):
            medians[name].append(statistics.median(column))
    print(title, sizes)
    for (name, seconds), colour in zip(medians.items(), PALETTE, strict=False):
        print(f"  {name:24}", *(f"{1000 * value:7.0f}" for value in seconds), "ms")
        ax.loglog(sizes, seconds, "o-", color=colour, label=name)
    ax.set(xlabel="weights", title=title)
axes[0].set_ylabel("seconds to the goal, median of 5")
axes[0].legend()
figure.savefig("crossover.png", dpi=90)
