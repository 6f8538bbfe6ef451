from math import comb
from random import Random
from statistics import stdev

import pytest

from minesweeper import RulesError
from minesweeper.benchmarking.statistics import (
    Sums,
    compare,
    mean_interval,
    rate_interval,
)


def sums(values):
    total = Sums()
    for value in values:
        total.add(value)
    return total


def difference_interval(differences):
    pair = compare("a", "b", differences)
    return pair.low, pair.high


# From Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
@pytest.mark.parametrize(
    ("wins", "games", "published"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wins_and_losses_get_wilsons_interval(wins, games, published):
    assert rate_interval(Sums(games, wins, wins)) == pytest.approx(published, abs=5e-5)


@pytest.mark.parametrize("truth", [0.05, 0.41, 0.97])
def test_the_exact_coverage_of_plain_games_is_near_95_percent(truth):
    games, coverage = 300, 0
    for wins in range(games + 1):
        low, high = rate_interval(Sums(games, wins, wins))
        if low <= truth <= high:
            coverage += comb(games, wins) * truth**wins * (1 - truth) ** (games - wins)
    assert coverage == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(
    ("interval", "values"),
    [
        (rate_interval, [1, 0.8, 0.5, 0.5, 0.4, 0.25, 0.1]),
        (rate_interval, [1, 1, 1, 1, 1, 1, 1, 0.5]),
        (difference_interval, [-1, 0, 0, 0, 0, 0, 1, 1]),
        (difference_interval, [-0.5, -0.25, 0, 0, 0.1, 0.5]),
    ],
)
def test_weights_and_differences_are_covered_about_19_times_in_20(interval, values):
    rng, truth = Random(1), sum(values) / len(values)
    intervals = [interval(sums(rng.choices(values, k=200))) for _ in range(1000)]
    assert 930 <= sum(low <= truth <= high for low, high in intervals) <= 980


def test_no_games_rule_nothing_out_and_a_few_settle_nothing():
    assert (rate_interval(Sums()), difference_interval(Sums())) == ((0, 1), (-1, 1))
    assert difference_interval(sums([1, 1, 1]))[0] < 0 < difference_interval(sums([1] * 6))[0]


@pytest.mark.parametrize(
    ("count", "t"), [(2, 12.706), (5, 2.776), (6, 2.571), (11, 2.228), (31, 2.042), (121, 1.980)]
)
def test_a_mean_has_students_interval(count, t):
    values = Sums()
    for value in range(count):
        values.add(100 + value)
    reach = t * stdev(range(count)) / count**0.5
    low, high = mean_interval(values)
    assert (values.mean - low, high - values.mean) == pytest.approx((reach, reach), rel=0.002)


@pytest.mark.parametrize("power", [0.5, 0.8])
def test_the_games_needed_settle_that_difference_as_often_as_promised(power):
    rng, outcomes, chances = Random(1), (1, 0, -1), (0.25, 0.6, 0.15)

    def pair(games):
        return compare("a", "b", sums(rng.choices(outcomes, chances, k=games)))

    games = pair(5000).games_needed(0.1, power=power)
    assert sum(pair(games).settled for _ in range(500)) / 500 == pytest.approx(power, abs=0.06)


def test_strategies_that_have_played_alike_still_need_many_games():
    assert compare("a", "b", sums([0] * 9000)).games_needed(-0.01) > 700


@pytest.mark.parametrize("difference", [0, 1, 2.5, float("nan")])
def test_a_difference_in_points_is_refused(difference):
    with pytest.raises(RulesError, match=r"as 0\.01 is"):
        compare("a", "b", Sums()).games_needed(difference)
