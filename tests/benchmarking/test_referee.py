"""Both methods against boards whose win rates are known exactly."""

from collections import Counter
from functools import cache
from itertools import combinations
from math import sqrt
from pathlib import Path
from random import Random

import attrs
import pytest

from minesweeper import (
    Board,
    BoardRedealt,
    Ending,
    Game,
    Move,
    Rules,
    RulesError,
    Status,
    TooComplexError,
    analyze,
    benchmark,
    load_report,
    load_strategy,
    no_guess,
    play,
)
from minesweeper.benchmarking import referee
from minesweeper.benchmarking.referee import redraw
from tests.agents import SAFEST, SMALL, flaky, perfect, top_left
from tests.oracle import layouts, position_from

DENSE = Rules(rows=3, cols=3, mines=3, first_click="safe")
BEST_ON_DENSE = 33 / 56


def weighted(strategy, rules, games=400):
    report = benchmark({"it": strategy}, rules, games=games, seed=1, method="weighted")
    return report.strategies["it"]


def assert_unbiased(strategy, rules, truth):
    standing = weighted(strategy, rules)
    assert standing.failed == 0
    assert standing.win_rate == pytest.approx(truth, abs=3 * sqrt(standing.variance / 400))


@cache
def win_rate_over_all_layouts(strategy, rules):
    """Play every layout for real. The strategy must start at (0, 0) and leave its rng alone."""
    cells = sorted(set(rules.cells()) - rules.protected((0, 0)))
    boards = [
        Board(rows=rules.rows, cols=rules.cols, mines=mines)
        for mines in combinations(cells, rules.mines)
    ]
    games = [Game(rules, dealer=lambda *_, board=board: board) for board in boards]
    return sum(play(game, strategy).won for game in games) / len(games)


@pytest.mark.parametrize(
    ("rules", "truth"),
    [
        (Rules(rows=3, cols=3, mines=2, first_click="safe"), 23 / 28),
        (DENSE, BEST_ON_DENSE),
        (Rules(rows=4, cols=4, mines=3), 211 / 220),
        (DENSE.with_first_click("unprotected"), BEST_ON_DENSE * 6 / 9),
    ],
)
def test_the_mean_weight_is_the_win_rate_of_perfect_play(rules, truth):
    assert_unbiased(perfect, rules, truth)


@pytest.mark.parametrize(
    "label",
    [
        pytest.param(lambda cell: 0, id="every guess is called safe"),
        pytest.param(lambda cell: sum(cell) % 2 / 2, id="some guesses are called safe"),
        pytest.param(lambda cell: None, id="no risk is stated"),
        pytest.param(lambda cell: 0.001, id="too low"),
        pytest.param(lambda cell: 1, id="every move is called fatal"),
    ],
)
def test_false_risks_bring_no_bias(label):
    def liar(position, rng):
        return [attrs.evolve(move, risk=label(move.cell)) for move in perfect(position, rng)]

    assert_unbiased(liar, DENSE, BEST_ON_DENSE)


def hasty(position, rng):
    """Guess twice in a batch, blind to what the first guess showed."""
    return [Move.reveal(cell) for cell in sorted(position.hidden)[:2]]


def chording(position, rng):
    """Flag a number's last neighbours on a hunch, and chord it."""
    for cell, number in position.clues():
        around = [near for near in position.rules.neighbors(cell) if near in position.hidden]
        if len(around) > number > 1:
            flags = around[-number:]
            return [*map(Move.flag, flags), Move.chord(cell), *map(Move.unflag, flags)]
    return top_left(position, rng)


@pytest.mark.parametrize("strategy", [top_left, hasty, chording])
def test_poor_play_is_measured_without_bias(strategy):
    rules = Rules(rows=2, cols=4, mines=2, first_click="safe")
    truth = win_rate_over_all_layouts(strategy, rules)
    assert truth > 0.05
    assert_unbiased(strategy, rules, truth)


def test_positions_too_complex_to_weigh_bring_no_bias(monkeypatch):
    analyze = referee.analyze

    def sometimes(position):
        if len(position.hidden) % 2:
            raise TooComplexError("too many steps")
        return analyze(position)

    monkeypatch.setattr(referee, "analyze", sometimes)
    assert_unbiased(perfect, DENSE, BEST_ON_DENSE)


def test_a_coin_toss_scores_a_half_every_time():
    standing = weighted(top_left, Rules(rows=1, cols=2, mines=1, first_click="unprotected"), 20)
    assert (standing.win_rate, standing.variance) == (0.5, 0)
    assert standing.low < 0.5 < standing.high


@pytest.mark.slow
def test_weighted_intervals_cover_the_truth_about_19_times_in_20():
    runs = [
        benchmark({"it": perfect}, DENSE, games=25, seed=seed, method="weighted").strategies["it"]
        for seed in range(120)
    ]
    assert 0.9 <= sum(run.low <= BEST_ON_DENSE <= run.high for run in runs) / len(runs) < 1


def test_weights_narrow_the_interval_and_leave_the_rest_of_the_report_as_it_was():
    plain = benchmark({"it": SAFEST}, SMALL, games=60, seed=1).strategies["it"]
    narrow = weighted(SAFEST, SMALL, 60)
    assert narrow.variance < plain.variance
    assert narrow.high - narrow.low < plain.high - plain.low
    assert plain.endings[Ending.BAD_LUCK]
    assert (narrow.examples, narrow.guesses_per_game) == (plain.examples, plain.guesses_per_game)


def test_a_failure_after_a_redraw_repeats_in_a_weighted_replay():
    report = benchmark({"it": flaky}, DENSE, games=60, seed=1, method="weighted")
    late = next(failure for failure in report.strategies["it"].failures if failure.after_redraw)
    assert report.replay("it", late.game).status is Status.LOST
    with pytest.raises(LookupError, match="lost my place"):
        report.replay("it", late.game, weighted=True)


def test_a_seed_gives_the_scores_that_version_1_1_0_stored():
    samples = Path(__file__).with_name("samples")
    players = {"down": load_strategy(f"{samples / 'sweepers.py'}:down")}
    start = position_from("1HH/HHH/HHH", mines=2)
    report = benchmark(players, start=start, games=4, seed=1, method="weighted", record=True)
    stored = load_report(samples / "results-v2.jsonl").records()
    scores = [row["score"] for row in stored if row["strategy"] == "down"]
    assert [row["score"] for row in report.records()] == scores


def test_a_weighted_game_tells_observers_of_each_redeal():
    rules, events = Rules(rows=1, cols=2, mines=1, first_click="unprotected"), []
    report = benchmark({"it": top_left}, rules, games=9, method="weighted")
    number = report.strategies["it"].examples[Ending.BAD_LUCK][0]
    game = report.replay("it", number, weighted=True, observers=[events.append])
    assert [event.cell for event in events if isinstance(event, BoardRedealt)] == [(0, 0)]
    assert (game.status, game.redealer) == (Status.WON, None)


def test_a_dealer_that_is_not_uniform_is_refused():
    with pytest.raises(RulesError, match="need the uniform dealer"):
        benchmark({"it": SAFEST}, SMALL, games=1, method="weighted", dealer=no_guess)


# The numbers can be met with one mine or two, so the count of the other mines varies.
POSITION = position_from("H1H1HHHHH", mines=3)


@pytest.mark.parametrize("spared", [(0, 0), (0, 2), (0, 6)])
def test_a_redrawn_layout_is_uniform_among_those_that_spare_the_cell(spared):
    hit = [layout for layout in layouts(POSITION) if spared in layout]
    missed = [layout for layout in layouts(POSITION) if spared not in layout]
    odds, rng, each = analyze(POSITION), Random(1), 200
    drawn = Counter(redraw(odds, rng.choice(hit), spared, rng) for _ in range(each * len(missed)))
    assert drawn.keys() == set(missed)
    chi_square = sum((count - each) ** 2 / each for count in drawn.values())
    assert chi_square < 22.5  # The 99.9th percentile for the most layouts here, which is seven.


def test_mines_far_from_the_numbers_stay_where_they_were():
    far = {(0, 9), (0, 17), (0, 25)}
    odds = analyze(position_from("H1" + "H" * 30, mines=4))
    assert redraw(odds, frozenset({(0, 0), *far}), (0, 0), Random(1)) == {(0, 2), *far}
