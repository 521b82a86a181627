"""How well does a network predict rows that it has not seen?

Give it a table of numbers with the target last, such as the UCI concrete set. Without one, it makes
a table from Friedman's function.
"""

import numpy as np

import neuralobj as nn
from neuralobj.plots import plot_errors, plot_fit, plot_predicted_against_actual
from neuralobj.plots.course import given_path, new_figure, show

if path := given_path():
    table = nn.read_table(path)
    data = np.column_stack(list(table.take(table.is_complete()).columns.values()))
else:
    problem = nn.friedman(1000)
    data = np.hstack([problem.inputs, problem.targets])
held, known = np.split(np.random.default_rng(0).permutation(data), [len(data) // 5])

model = nn.fit(known[:, :-1], known[:, -1], hidden=(20,), task="regression")
line = nn.fit(known[:, :-1], known[:, -1], hidden=(), task="regression")
predicted, actual = model.predict(held[:, :-1]), held[:, -1]
low, high = model.predict_interval(held[:, :-1])
print(f"{model}, on {len(held)} held-out rows:")
print(f"  network     RMSE {nn.rmse(predicted, actual):.3f}")
print(f"  linear fit  RMSE {nn.rmse(line.predict(held[:, :-1]), actual):.3f}")
print(f"  {np.mean((low <= actual) & (actual <= high)):.0%} lie inside their 95% intervals")

figure, (scatter, errors, band) = new_figure(1, 3, width=4.3)
plot_predicted_against_actual(predicted, actual, scatter)
plot_errors(predicted, actual, errors)
sine = nn.noisy_sine(30)
plot_fit(nn.fit(sine.inputs, sine.targets), sine.inputs, sine.targets, band, margin=0.3)
band.set_title("An interval, on the noisy sine")
print(
    "Look for: a lower error than the straight line's, and an interval that widens past the data."
)
show(figure)
