"""Does Levenberg-Marquardt need the whole Jacobian, or even JᵀJ, in memory?"""

import numpy as np

from neuralobj import LevenbergMarquardt, Network, compare
from neuralobj.plots import PALETTE
from neuralobj.plots.course import new_figure, show

random = np.random.default_rng(0)


def peak_megabytes(sizes: list[int], n_rows: int) -> float:
    inputs = random.standard_normal((n_rows, sizes[0]))
    results = compare([LevenbergMarquardt(max_epochs=1)], sizes, inputs, inputs[:, 0] ** 2, seeds=1)
    return results.summary()["LevenbergMarquardt"]["peak_bytes"] / 1e6


figure, (long, wide) = new_figure(1, 2)
rows = np.array([20_000, 60_000, 200_000])
long.loglog(rows, rows * 201 * 8 / 1e6, "--", color=PALETTE[1], label="the whole Jacobian")
long.loglog(
    rows, [peak_megabytes([8, 20, 1], n) for n in rows], "o-", color=PALETTE[0], label="measured"
)
long.set(xlabel="rows", ylabel="megabytes", title="Long: an 8-20-1 network")

shapes = [[width, 100, 1] for width in (10, 100, 957)]
weights = np.array([Network(sizes).n_weights for sizes in shapes])
wide.loglog(weights, weights**2 * 8 / 1e6, "--", color=PALETTE[1], label="JᵀJ")
wide.loglog(
    weights, [peak_megabytes(s, 20) for s in shapes], "o-", color=PALETTE[0], label="measured"
)
wide.set(xlabel="weights", ylabel="megabytes", title="Wide: 20 rows")
long.set_xticks(rows, [f"{n:,}" for n in rows])
long.set_xticks([], minor=True)
long.legend()
wide.legend()

try:
    zeros = np.zeros((100_000, 1))
    LevenbergMarquardt().train(Network([1, 300, 300, 1]), zeros, zeros + 1)
except MemoryError as refusal:
    print(f"Long and wide at once is refused: {refusal}")
print("Look for: J'J is summed block by block, so rows cost no memory. With few rows, the same")
print("step comes from a rows × rows system, and J'J is never formed.")
show(figure)
