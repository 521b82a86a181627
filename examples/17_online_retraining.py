"""When the world changes, does retraining at each new observation keep up?

Give it a table whose last column is a series, such as yearly sunspot numbers. Without one, it makes
a series whose rule changes after 200 steps.
"""

import time
import warnings

import numpy as np

from neuralobj import fit, lagged_rows, read_table, rmse
from neuralobj.plots import PALETTE
from neuralobj.plots.course import given_path, new_figure, show

LAGS, WINDOW = 4, 80
warnings.filterwarnings("ignore", ".*far outside")  # the series is meant to leave its old range


def changing_series() -> np.ndarray:
    random, series = np.random.default_rng(0), [0.5, 0.0]
    for step in range(400):
        pull = 1.5 * np.tanh(series[-1]) if step < 200 else -1.2 * np.tanh(series[-1]) + 1
        series.append(pull - 0.8 * series[-2] + random.normal(0, 0.15))
    return np.array(series)


def walk_forward(series: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray, float]:
    """Predict each value before it is seen. Return the guesses, the truth, and ms per update."""
    inputs, targets = lagged_rows(series, LAGS)
    model = fit(inputs[:WINDOW], targets[:WINDOW], hidden=(5,), task="regression")
    frozen, updated = model.predict(inputs[WINDOW:]), []
    started = time.perf_counter()
    for now in range(WINDOW, len(targets)):
        updated.append(model.predict(inputs[now])[0])
        window = slice(now + 1 - WINDOW, now + 1)  # only now is targets[now] known
        model.update(inputs[window], targets[window])
    milliseconds = 1000 * (time.perf_counter() - started) / len(updated)
    guesses = {"frozen": frozen, "updated": np.array(updated), "last value": inputs[WINDOW:, 0]}
    return guesses, targets[WINDOW:], milliseconds


if __name__ == "__main__":
    path = given_path()
    series = [*read_table(path).columns.values()][-1] if path else changing_series()
    guesses, actual, milliseconds = walk_forward(series)

    figure, (top, bottom) = new_figure(2, 1, width=9, height=2.8)
    top.plot(series, color="grey", lw=1)
    top.set(ylabel="value", title="The series")
    bottom.sharex(top)
    for (name, guess), colour in zip(guesses.items(), PALETTE, strict=False):
        print(f"{name:11} RMSE {rmse(guess, actual):.3f}")
        recent = np.sqrt(np.convolve((guess - actual) ** 2, np.ones(20) / 20, "valid"))
        bottom.plot(np.arange(len(series))[-len(recent) :], recent, color=colour, label=name)
    bottom.set(xlabel="time", ylabel="RMSE of the last 20 guesses")
    bottom.legend()

    print(f"Each update took {milliseconds:.1f} ms.")
    print("Look for: after a change, the updated model recovers as its window fills with new rows.")
    show(figure)
