"""The command's scores: a trial model beside simple baselines, on rows that none of them has seen.

The rows are split as `fit` splits them. Where neighbouring rows are alike, a random split tests
each row beside its neighbours, and flatters. Then the score on the latest rows comes first.
"""

import warnings
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from neuralobj.command.output import say
from neuralobj.data.sample import Sample
from neuralobj.data.tables import Table
from neuralobj.data.targets import Targets, per_class
from neuralobj.data.usable import usable_rows
from neuralobj.models.model import Model
from neuralobj.models.scores import log_loss

_HELD_OUT = 0.2
_ALIKE = 3  # standard errors of a correlation, which chance passes about once in 700 tries
_MEANINGS = {
    True: "the latest {} rows, as for rows that come after the file's",
    False: "a random {} rows, as for rows that lie among the file's",
}

Score = tuple[float, str]  # an error, and the words for it


def score(
    fit_to: Callable[..., Model],
    inputs: Table,
    targets: Table,
    kind: Targets,
    is_dated: bool,
    options: Namespace,
) -> tuple[Model, Any]:
    """Print the scores. Return the first trial's model, and the rows that it held out."""
    trials = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # the final fit gives those that matter
        rows, _ = usable_rows(inputs, targets, None, kind, in_time_order=True)
        if len(rows) < 3:
            raise ValueError(f"there are only {len(rows)} different rows: too few to score a model")
        by_time = rows.is_ordered and (is_dated or _neighbours_are_alike(rows))
        if by_time and not is_dated:
            say("Neighbouring rows are alike, so the file's order may matter")
        for is_latest in [True, False] if by_time else [False]:
            random = np.random.default_rng(options.seed)
            known, held = attrs.evolve(rows, is_ordered=is_latest).splits(_HELD_OUT, random)[0]
            if kind.classes is not None and not _has_met_the_classes(known, held):
                which = "The latest" if is_latest else "Random"
                say(f"{which} rows give no score: they are of classes that the other rows lack")
                continue
            count = round(len(inputs) * held.weights.sum() / rows.weights.sum())
            say(f"Holding out {_MEANINGS[is_latest].format(count)}")
            data = inputs.take(known.places), targets.take(known.places)
            network = fit_to(*data, row_weights=known.weights)
            line = fit_to(*data, row_weights=known.weights, hidden=(), n_networks=1)
            _report(network, line, inputs.take(held.places), known, held, kind, options.lags)
            trials.append((network, held.places))
    if not trials:
        raise ValueError("too few rows share a class: collect more rows, or merge classes")
    return trials[0]


def _has_met_the_classes(known: Sample, held: Sample) -> bool:
    """Not so in a file that is sorted by class."""
    is_met = per_class(known.targets).any(axis=0)
    return bool(is_met.sum() > 1 and held.mean(per_class(held.targets)) @ is_met > 0.5)


def _neighbours_are_alike(rows: Sample) -> bool:
    """Whether a target is correlated with itself one row earlier."""
    centred = rows.targets - rows.targets.mean(axis=0)
    centred /= np.abs(centred).max(axis=0) + 1e-300
    overlap, spread = np.sum(centred[1:] * centred[:-1], axis=0), np.sum(centred**2, axis=0)
    return bool(np.any(overlap * np.sqrt(len(rows)) > _ALIKE * spread))


def _report(
    network: Model,
    line: Model,
    inputs: Table,
    known: Sample,
    held: Sample,
    kind: Targets,
    lags: int,
) -> None:
    ours, linear = (
        model.predict(inputs) if kind.classes is None else _probabilities(model, inputs, kind)
        for model in (network, line)
    )
    for place, name in enumerate(kind.names):
        if kind.classes is None:
            guesses = {
                "network": ours[:, place],
                "linear fit": linear[:, place],
                **({"last value": inputs[f"{name}[t-1]"]} if lags else {}),
            }
            scores = {label: _of_amounts(one, held, place) for label, one in guesses.items()}
        else:
            guesses = {
                "network": ours,
                "linear fit": linear,
                "majority class": np.tile(known.mean(per_class(known.targets)), (len(held), 1)),
            }
            scores = {label: _of_classes(one, held, kind) for label, one in guesses.items()}
        say(f"  {name}")
        for label, (_, words) in scores.items():
            say(f"    {label:16}{words}")
        best = min(reversed(scores), key=lambda label: scores[label][0])
        if best != "network":
            say(f"    The network does not beat the {best}.")


def _of_amounts(guesses: Any, held: Sample, place: int) -> Score:
    actual = held.targets[:, place]
    error, spread = (float(held.mean((one - actual) ** 2)) for one in (guesses, held.mean(actual)))
    explained = f"{1 - error / spread:.3f}" if np.ptp(actual) else "undefined"
    return error, f"RMSE {error**0.5:<11.4g} R2 {explained}"


def _of_classes(probabilities: Any, held: Sample, kind: Any) -> Score:
    actual = per_class(held.targets)
    is_right = probabilities.argmax(axis=1) == actual.argmax(axis=1)
    shares, hits = held.mean(actual), held.mean(actual * is_right[:, np.newaxis])
    recalls = [f"{kind.classes[k]} {hits[k] / shares[k]:.0%}" for k in np.flatnonzero(shares)]
    loss = log_loss(probabilities, actual, held.weights)
    return loss, f"accuracy {hits.sum():<7.1%} log loss {loss:<7.3f} recall {', '.join(recalls)}"


def _probabilities(model: Model, inputs: Table, kind: Targets) -> Any:
    """For each of all the classes: 0 for one that the trial never met."""
    return model.predict_proba(inputs) @ per_class(kind.encode(model.classes))
