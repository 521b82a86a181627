"""Marks the exercises. You need not read this, and cases.py gives the answers away."""

import copy
import inspect
import sys
import traceback
from contextlib import contextmanager

import numpy as np
from cases import CASES, Case, Caught, counted

import neuralobj as nn


def mark(function) -> None:
    """Try the function on a few cases, and explain the first that it gets wrong."""
    for case in map(CASES[function.__name__], range(3)):
        arguments = [
            counted(one) if callable(one) else copy.deepcopy(one) for one in case.arguments
        ]
        with _explaining_errors(function):
            answer = function(*arguments)
        if trouble := _first_difference(answer, case):
            sys.exit("\n".join([*_given(function, case), trouble, *_mistakes(answer, case)]))
    print("Right. On to the next exercise.")


def race(kind) -> None:
    sine = nn.noisy_sine(periods=2)
    rows, goal = (sine.inputs, sine.targets), 1.1 * sine.noise_floor
    with _explaining_errors(kind.update_weights):
        trainer = kind(max_epochs=30, goal=goal, callbacks=_has_risen)
        losses = trainer.train(nn.Network([1, 10, 1], seed=0), *rows).loss
    for epoch in np.flatnonzero(np.diff(losses) > 0):
        sys.exit(
            f"Not yet. Epoch {epoch + 1} raised the loss from {losses[epoch]:.4g} to "
            f"{losses[epoch + 1]:.4g}.\nThat looks like a step never undone: assign to "
            "network.weights only once you know that the step is good."
        )
    if losses[-1] == losses[0]:
        sys.exit(
            "Not yet. The loss never moved: look for a flipped sign, a step not assigned, "
            "or damping that is not on the diagonal."
        )

    rivals = [nn.LevenbergMarquardt, nn.QuasiNewton, nn.Backpropagation]
    trainers = [one(max_epochs=300) for one in (kind, *rivals)]
    results = nn.compare(trainers, [1, 10, 1], *rows, goal=goal)
    print(f"From five starts to a loss of {goal:.3g}, the median run of each trainer:")
    for name, row in results.summary().items():
        cost = f"{row['epochs']:4.0f} epochs, {1000 * row['seconds']:5.1f} ms"
        print(f"  {name:20}{cost}; {row['success_rate']:.0%} of runs got there")
    if results.summary()[kind.__name__]["success_rate"] < 1:
        sys.exit("Not yet. Some runs missed the goal. Does your damping fall after a success?")
    print("\nRight: you pass. Ours takes fewer epochs mainly because it starts with more damping,")
    print("and changes it more gently. Can you beat its epochs, or its seconds?")


def _has_risen(network, history) -> bool:
    return history.loss[-1] > history.loss[-2]


@contextmanager
def _explaining_errors(function):
    try:
        yield
    except NotImplementedError:
        task = function.__globals__["__doc__"]
        sys.exit(
            f"{task}\nTo do: write the body of {function.__name__}, in place of the `raise` line, "
            f"and run this file again.\n{function.__doc__}"
        )
    except Caught as mistake:
        sys.exit(f"Not yet. That looks like {mistake}.")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == function.__code__.co_filename]
        where = f"Line {own[-1].lineno}, `{own[-1].line}`," if own else "Your answer"
        hint = (
            "\nPrint each array's .shape. Check the bias's 1, * against @, and the size of any I."
        )
        is_shape = any(word in str(error) for word in ("shape", "dimension"))
        sys.exit(f"Not yet. {where} raised {type(error).__name__}: {error}{hint * is_shape}")


def _given(function, case: Case) -> list[str]:
    lines = ["Not yet. Given"]
    for name, value in zip(inspect.signature(function).parameters, case.arguments, strict=True):
        if not callable(value):
            lines.append(f"    {name} = {np.asarray(value).round(6).tolist()}")
    return lines


def _first_difference(answer, case: Case, wanted=None) -> str | None:
    """Between the answer and the right one, or else the `wanted` one."""
    wanted = case.right if wanted is None else wanted
    if answer is None:
        return "your function returns nothing: it needs a `return`."
    if len(case.parts) == 1:
        answer, wanted = [answer], [wanted]
    elif not isinstance(answer, tuple | list) or len(answer) != len(case.parts):
        return f"your function must return {len(case.parts)} things: {', '.join(case.parts)}."
    for name, yours, right in zip(case.parts, answer, wanted, strict=True):
        try:
            yours, right = np.asarray(yours, float), np.asarray(right, float)
        except TypeError, ValueError:
            return f"your {name} should be a number or an array of numbers, but is {yours!r}."
        if yours.shape != right.shape:
            shape = right.shape or "one number; @ adds up products, and * does not"
            return f"your {name} came out with the shape {yours.shape}, but should be {shape}."
        for place in np.argwhere(~np.isclose(yours, right, rtol=1e-6, atol=1e-10)):
            index, place = (str(place.tolist()) if place.size else ""), tuple(place)
            return f"your {name}{index} is {yours[place]:.6g}, but it should be {right[place]:.6g}."
    return None


def _mistakes(answer, case: Case) -> list[str]:
    return [
        f"That looks like {name}."
        for name, wrong in case.mistakes.items()
        if _first_difference(answer, case, wrong) is None
    ][:1]
