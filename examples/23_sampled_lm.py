"""Does Levenberg-Marquardt need every row to know the curvature?"""

from neuralobj import LevenbergMarquardt, Network, SampledLevenbergMarquardt, friedman
from neuralobj.plots.course import new_figure, show

data = friedman(30_000)
trainers = {
    "every row": LevenbergMarquardt(max_epochs=15),
    "8 rows per weight": SampledLevenbergMarquardt(max_epochs=15, rows_per_weight=8),
    "1 row per weight": SampledLevenbergMarquardt(max_epochs=15, rows_per_weight=1),
}

figure, (by_epoch, by_time) = new_figure(1, 2)
histories = {}
for name, trainer in trainers.items():
    history = trainer.train(Network([8, 20, 1], seed=0), data.inputs, data.targets)
    histories[name] = history
    rows = history.columns.get("sampled_rows", [len(data.inputs)])[-1]
    print(f"{name}: loss {history.loss[-1]:.4f} in {history.seconds[-1]:.2f} s; {rows:.0f} rows")
    by_epoch.semilogy(history.loss / data.noise_floor, label=name)
    by_time.semilogy(history.seconds, history.loss / data.noise_floor)
by_epoch.set(xlabel="epoch", ylabel="loss / noise floor", title="Nearly the same steps")
by_time.set(xlabel="seconds", ylabel="loss / noise floor", title="in far less time")
by_epoch.legend()

print("Look for: the gradient says where the minimum is, so it must use every row. The curvature")
print("only shapes the way there. A few rows per weight will do; with too few, the way is longer.")
show(figure)
