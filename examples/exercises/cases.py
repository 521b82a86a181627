"""For each exercise: some arguments, the right answer, and what each classic mistake would give."""

from typing import Any, NamedTuple

import numpy as np

NO_SLOPE = "a missing f'(n): each hidden sensibility needs the slope of its tanh, 1 - a²"
SLOPE_OF_N = "the slope taken as 1 - n²: it is 1 - a², from the output a = tanh(n)"
FLIPPED = "a flipped sign: errors are output - target, and steps go against the gradient"
BIAS = "the bias in the wrong column: it comes last, and so does the constant 1"
NO_BIAS = "a forgotten bias"
NO_TANH = "the net input: the activation, tanh, is missing"
NO_TWO = "a missing 2: the derivative of e² is 2e"
TOO_SOON = "weights changed before all sensibilities are known: change both layers last"
NOT_UNDONE = "a step never undone: after a failure, try again from the old weights"


class Case(NamedTuple):
    arguments: list[Any]
    parts: list[str]  # the names of what is returned
    right: Any
    mistakes: dict[str, Any]


class Caught(Exception):
    """A mistake that shows before the answer is in."""


def counted(function):
    calls = iter(range(200))

    def watched(*arguments):
        if next(calls, None) is None:
            raise Caught(
                "a loop that never ends: check each sign, the comparison, and that the "
                "distance shrinks or the damping grows on every round"
            )
        return function(*arguments)

    return watched


def _case(solve, arguments, parts, *mistakes) -> Case:
    """`solve(mistake)` works the exercise with that mistake made, or with None, properly."""
    return Case(arguments, parts, solve(None), {mistake: solve(mistake) for mistake in mistakes})


def _numbers(seed, *shapes):
    random = np.random.default_rng(seed)
    return [random.choice([-1, 1], shape) * random.integers(1, 10, shape) / 10 for shape in shapes]


def _with_one(inputs, mistake=None):
    return np.r_[1, inputs] if mistake == BIAS else np.r_[inputs, float(mistake != NO_BIAS)]


def _forward(shape, part):
    def make(seed):
        weights, inputs = _numbers(seed + 1, shape, 2)

        def solve(mistake):
            net_input = weights @ _with_one(inputs, mistake)
            return net_input if mistake == NO_TANH else np.tanh(net_input)

        return _case(solve, [weights, inputs], [part], BIAS, NO_BIAS, NO_TANH)

    return make


def _backward(hidden, output, inputs, output_s, mistake):
    net_input = hidden @ _with_one(inputs)
    slopes = {NO_SLOPE: 1, SLOPE_OF_N: 1 - net_input**2}.get(mistake, 1 - np.tanh(net_input) ** 2)
    return slopes * (output_s @ (output[:, 1:] if mistake == BIAS else output[:, :-1]))


def _output_sensibilities(hidden, output, inputs, targets, mistake):
    errors = output @ _with_one(np.tanh(hidden @ _with_one(inputs))) - targets
    return {FLIPPED: -2, NO_TWO: 1}.get(mistake, 2) * errors


def sensibilities(seed):
    given = hidden, output, inputs, _ = _numbers(seed, (3, 3), (2, 4), 2, 2)

    def solve(mistake):
        output_s = _output_sensibilities(*given, mistake)
        return _backward(hidden, output, inputs, output_s, mistake), output_s

    parts = ["hidden sensibilities", "output sensibilities"]
    return _case(solve, given, parts, NO_SLOPE, SLOPE_OF_N, FLIPPED, BIAS, NO_TWO)


def update(seed):
    given = hidden, output, inputs, _ = _numbers(seed, (3, 3), (2, 4), 2, 2)

    def solve(mistake):
        output_s, a = _output_sensibilities(*given, mistake), np.tanh(hidden @ _with_one(inputs))
        new = output - 0.1 * np.outer(output_s, _with_one(a, mistake))
        used = new if mistake == TOO_SOON else output
        hidden_s = _backward(hidden, used, inputs, output_s, None if mistake == BIAS else mistake)
        return hidden - 0.1 * np.outer(hidden_s, _with_one(inputs, mistake)), new

    mistakes = NO_SLOPE, SLOPE_OF_N, FLIPPED, BIAS, NO_BIAS, NO_TWO, TOO_SOON
    return _case(solve, [*given, 0.1], ["new hidden", "new output"], *mistakes)


def _valley(weights):
    return weights[0] ** 2 + 10 * weights[1] ** 2


def _valley_gradient(weights):
    return weights * [2, 20]


def momentum(seed):
    (start,), steps = _numbers(seed, 2), 2 + seed
    whole = "a missing (1 - keep), which makes the velocity an average and not a sum"
    forgotten = "a velocity that is forgotten between steps"
    stale = "one gradient used for every step: find it again at the new weights"

    def solve(mistake):
        weights, velocity = start, 0.0
        for _ in range(steps):
            push = -0.1 * _valley_gradient(start if mistake == stale else weights)
            push *= {FLIPPED: -0.2, whole: 1}.get(mistake, 0.2)
            velocity = 0.8 * velocity * (mistake != forgotten) + push
            weights = weights + velocity
        return weights

    arguments = [_valley_gradient, start, 0.1, 0.8, steps]
    return _case(solve, arguments, ["weights"], FLIPPED, whole, forgotten, stale)


def line_search(seed):
    weights = np.array([1.0, 0.5])
    gradient = _valley_gradient(weights)
    direction = -gradient * [0.375, 0.09, 0.02][seed]
    any_fall = "taking any fall at all, or a flipped sign on the slope: the promise is negative"
    late = "one halving too many, or a slope that is not gradient · direction"

    def solve(mistake):
        distance, slope = 1.0, gradient @ direction * (mistake != any_fall)
        while _valley(weights + distance * direction) > _valley(weights) + 0.25 * distance * slope:
            distance /= 2
        return distance / 2 if mistake == late else distance

    return _case(solve, [_valley, weights, gradient, direction], ["distance"], any_fall, late)


def jacobian_row(seed):
    given = hidden, output, inputs = _numbers(seed, (2, 3), (1, 3), 2)
    extra_two = "a leftover 2: this is the derivative of e, and not of e²"
    by_input = "columns that go input by input: they go neuron by neuron"

    def solve(mistake):
        s = _backward(hidden, output, inputs, np.ones(1), None if mistake == BIAS else mistake)
        first = np.outer(s, _with_one(inputs, mistake)).ravel("F" if mistake == by_input else "C")
        row = np.r_[first, _with_one(np.tanh(hidden @ _with_one(inputs)), mistake)]
        return {FLIPPED: -1, extra_two: 2}.get(mistake, 1) * row

    return _case(solve, given, ["row"], NO_SLOPE, SLOPE_OF_N, FLIPPED, BIAS, by_input, extra_two)


def damped_step(seed):
    jacobian, errors = _numbers(seed, (4, 3), 4)
    added = {
        None: 0.5 * np.eye(3),
        FLIPPED: 0.5 * np.eye(3),
        "the damping added to every entry: it belongs on the diagonal only": 0.5,
        "the Gauss-Newton step: the damping is missing": 0,
    }

    def solve(mistake):
        delta = np.linalg.solve(jacobian.T @ jacobian + added[mistake], -jacobian.T @ errors)
        return -delta if mistake == FLIPPED else delta

    return _case(solve, [jacobian, errors, 0.5], ["delta"], *filter(None, added))


def epoch(seed):
    start, first = np.array([1.0, 0.5]), [1.0, 0.01, 100.0][seed]
    no_test = "taking the first step, whether or not it lowers the loss"
    no_fall = "a damping that does not fall after the success"

    def step_for(damping):
        return -_valley_gradient(start) / (2 + damping)

    def loss_at(weights):
        """A step never undone is caught in the act, as the loop might not end."""
        steps = [step_for(first * 10**power) for power in range(3)]
        if any(np.allclose(weights, start + np.sum(steps[:count], 0)) for count in (2, 3)):
            raise Caught(NOT_UNDONE)
        return _valley(weights)

    def solve(mistake):
        damping = first
        while mistake != no_test and _valley(start + step_for(damping)) >= _valley(start):
            damping *= 10
        return start + step_for(damping), damping / (1 if mistake == no_fall else 10)

    parts = ["weights", "damping"]
    return _case(solve, [loss_at, step_for, start, first], parts, no_test, no_fall)


CASES = {"neuron": _forward(3, "output"), "layer": _forward((3, 3), "outputs")}
for make in (sensibilities, update, momentum, line_search, jacobian_row, damped_step, epoch):
    CASES[make.__name__] = make
