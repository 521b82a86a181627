"""The trials of each line search, on curves whose numbers can be worked by hand."""

import math

import numpy as np
import pytest
from helpers import linear_case
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj.trainers.descent.line_searches import Trial, _interpolate

GOLDEN = (3 - 5**0.5) / 2


class Curve:
    """Stands in for a `Line`."""

    def __init__(self, value, slope):
        self.value, self.slope, self.trials = value, slope, []
        self.start_slope = self.at(0.0).slope

    def at(self, distance, with_slope=False):
        self.trials.append(Trial(distance, self.value(distance), self.slope(distance)))
        return self.trials[-1]


def tried(search, guess, curve=None):
    search.search(curve or Curve(lambda d: (d - 3) ** 2, lambda d: 2 * (d - 3)), guess)
    return [trial.distance for trial in search.trials[1:]]


def test_golden_section_strides_out_and_then_probes_the_wider_gap():
    search = nn.GoldenSection()
    distances = tried(search, 1)
    assert_allclose(distances[:5], [1, 2.618034, 5.236068, 3.618034, 2], rtol=1e-6)
    assert search.bracket == pytest.approx((1, 5.236068))
    # Each probe leaves 0.618 of the bracket, which must come down to 0.01 × 3.
    assert len(distances) == 3 + math.ceil(math.log(0.03 / 4.236068, 1 - GOLDEN))


def test_a_guess_that_is_too_long_is_shrunk():
    assert_allclose(tried(nn.GoldenSection(), 20)[:3], 20 * GOLDEN ** np.arange(3))


def test_brent_jumps_to_the_bottom_of_a_parabola():
    search = nn.Brent()
    distances = tried(search, 1)
    assert distances[3] == pytest.approx(3) and search.distance == pytest.approx(3)
    assert_allclose(sorted(distances[4:]), [2.99, 3.01])  # to close the bracket


@pytest.mark.parametrize("guess", [0.1, 1, 9])
def test_brent_needs_far_fewer_trials_than_golden_section(guess):
    counts = []
    for kind in (nn.Brent, nn.GoldenSection):
        search = kind(tolerance=1e-6)
        counts.append(len(tried(search, guess, Curve(lambda d: math.exp(d) - 5 * d, lambda d: -4))))
        assert search.distance == pytest.approx(math.log(5), rel=1e-6)
    assert counts[0] < 0.6 * counts[1]


@pytest.mark.parametrize(
    "settings, guess, expected",
    [
        ({}, 1, [1]),  # the slope is 2/3 of the first: flat enough
        ({"flatness": 0.5}, 0.2, [0.2, 0.6, 1.8]),
        ({"flatness": 0.1}, 1.5, [1.5, 4.5, 3]),  # no lower at 4.5, so look between
        ({"flatness": 0.1}, 4, [4, 3]),  # lower, but past the bottom
        ({}, 100, [100, 10, 3]),  # never nearer an end than a tenth of the way
        ({"sufficiency": 0.4}, 4, [4, 3]),  # flat enough, but 1 is above 9 − 0.4 × 4 × 6
    ],
)
def test_the_strong_wolfe_search(settings, guess, expected):
    assert_allclose(tried(nn.StrongWolfe(**settings), guess), expected)


def test_each_search_starts_where_the_last_fall_would_repeat():
    class Watched(nn.LineSearch):
        def find(self, line, guess):
            seen.append((guess, line.start_slope))
            return 0.01

    seen = []
    nn.GradientDescent(line_search=Watched(), max_epochs=2).train(*linear_case()[:3])
    (first, slope), (second, next_slope) = seen
    assert first == pytest.approx((-slope) ** -0.5)  # moves the weights by 1
    assert second == pytest.approx(0.01 * slope / next_slope)
    nn.LBFGS(line_search=Watched(), max_epochs=2).train(*linear_case()[:3])
    assert [guess for guess, _ in seen[2:]] == [1, 1]


def test_an_uphill_direction_gives_way_to_the_gradient():
    class Uphill(nn.GradientDescent):
        restarts = 0

        def direction(self, gradient):
            return gradient

        def restart(self):
            self.restarts += 1

    trainer = Uphill(max_epochs=1)
    history = trainer.train(*linear_case()[:3])
    assert trainer.restarts == 1 and "followed the gradient" in str(history)
    assert history.loss[1] == nn.GradientDescent(max_epochs=1).train(*linear_case()[:3]).loss[1]


@pytest.mark.parametrize("slope", [0, 0.5])
def test_only_a_fixed_rate_tries_a_line_that_starts_level_or_uphill(slope):
    for search, expected in [(nn.StrongWolfe(), []), (nn.Brent(), []), (nn.FixedRate(2), [2])]:
        assert search.distance == 0
        assert tried(search, 1, Curve(lambda d: slope * d, lambda d: slope)) == expected


def test_golden_section_pays_for_no_slopes():
    search = nn.GoldenSection()
    nn.GradientDescent(line_search=search, max_epochs=1).train(*linear_case()[:3])
    assert len(search.trials) > 3 and np.isnan([one.slope for one in search.trials[1:]]).all()


@pytest.mark.parametrize(
    "right, earlier, expected",
    [
        (4, (9, 11.1), 3),  # a jump of 1 is under half of the 2.1 before last
        (4, (9, 10.9), 2 + 2 * GOLDEN),  # but not of 1.9
        (2.5, (9, 20), 2 - GOLDEN),  # the bottom is outside the bracket
    ],
)
def test_brent_jumps_only_inside_the_bracket_and_while_closing_in(right, earlier, expected):
    curve = Curve(lambda d: (d - 3) ** 2, lambda d: 2 * (d - 3))
    bracket = [curve.at(distance) for distance in (1, 2, right)]
    for distance in (*earlier, 30):
        curve.at(distance)
    assert nn.Brent().next_distance(curve, *bracket) == pytest.approx(expected)


def test_wolfe_closes_in_on_a_kink_from_both_sides_and_then_gives_up():
    search = nn.StrongWolfe()
    distances = tried(search, 4, Curve(lambda d: abs(d - 3), lambda d: math.copysign(1, d - 3)))
    assert search.bracket == (0, 4)
    widths = [
        min(d for d in distances[:n] if d >= 3) - max(d for d in distances[:n] if d < 3)
        for n in (-1, None)
    ]
    assert widths[1] <= 3e-6 < widths[0]


@pytest.mark.parametrize(
    "value, expected",
    [(-0.25, 2 / 3), (-0.75, 0.9), (-2, 0.5), (50, 0.1)],  # at −2 the parabola has no bottom
)
def test_wolfes_parabola_is_kept_off_the_ends(value, expected):
    assert _interpolate(Trial(2, 0, -1), Trial(3, value)) == pytest.approx(2 + expected)
