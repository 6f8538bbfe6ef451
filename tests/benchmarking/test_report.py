"""Single games from a report: replays, rows, and the means that they add up to."""

import pickle
from statistics import mean

import attrs
import pytest

from minesweeper import (
    Ending,
    ExactStrategy,
    FormatError,
    Game,
    Move,
    Rules,
    RulesError,
    Status,
    StrategyError,
    analyze,
    benchmark,
    load_report,
    no_guess,
    play,
    review,
)
from tests.agents import SAFEST, SMALL, Remote, by_lot, own_chance, top_left
from tests.oracle import board_from

TINY = Rules(rows=3, cols=3, mines=2, first_click="safe")


@pytest.mark.parametrize("in_file", [False, True])
def test_a_recorded_game_comes_back_without_its_agent(in_file, tmp_path):
    out, remote = tmp_path / "run" if in_file else None, Remote()
    report = benchmark({"dice": own_chance, "remote": remote}, TINY, games=30, record=True, out=out)
    report, calls = (
        load_report(out) if in_file else pickle.loads(pickle.dumps(report)),
        remote.calls,
    )
    for row in report.records():
        game = report.replay(row["strategy"], row["game"])
        assert (game.status is Status.WON, len(game.history)) == (row["score"], row["moves"])
    assert remote.calls == calls


def test_a_recording_keeps_the_seed_the_dealer_and_every_moves_account(tmp_path):
    benchmark({"it": SAFEST}, SMALL, games=2, dealer=no_guess, record=True, out=tmp_path / "run")
    seen, expected = [], []
    replayed = load_report(tmp_path / "run").replay("it", 1, observers=[seen.append])
    play(game := Game(SMALL, seed=1, dealer=no_guess, observers=[expected.append]), SAFEST)
    assert (seen, seen[0].dealer) == (expected, expected[0].dealer)
    assert repr(replayed.history) == repr(game.history)
    assert review(replayed).moves == review(game).moves


def test_a_recorded_weighted_game_comes_back_both_ways():
    settings = {"games": 12, "method": "weighted"}
    recorded = benchmark({"it": by_lot}, TINY, **settings, record=True)
    unrecorded = benchmark({"it": by_lot}, TINY, **settings)
    lengths = set()
    for number in range(12):
        plain, whole = (recorded.replay("it", number, weighted=way) for way in (False, True))
        for way, game in ((False, plain), (True, whole)):
            again = unrecorded.replay("it", number, weighted=way)
            assert (game.history, game.board) == (again.history, again.board)
        lengths.add(len(whole.history) > len(plain.history))
    assert lengths == {False, True}


def test_a_recorded_run_stays_one_when_it_is_resumed(tmp_path):
    benchmark({"it": top_left}, TINY, games=1, record=True, out=tmp_path / "run")
    benchmark({"it": top_left}, TINY, games=2, out=tmp_path / "run")
    assert load_report(tmp_path / "run").replay("it", 1).history


@pytest.mark.parametrize(
    ("old", "new"), [("r0,0:0", "r0,1:0"), ("r0,0:0", "x"), ('"notes"', '"n"')]
)
def test_a_damaged_recording_is_refused(old, new, tmp_path):
    benchmark({"it": top_left}, TINY, games=1, record=True, out=(file := tmp_path / "run"))
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(FormatError, match="recording of game 0 is damaged"):
        load_report(file).replay("it", 0)


@pytest.mark.parametrize("method", ["plain", "weighted"])
@pytest.mark.parametrize("in_file", [False, True])
def test_an_unrecorded_game_replays_as_it_was_played_or_not_at_all(method, in_file, tmp_path):
    pick = min

    def changeable(position, rng):
        return [Move.reveal(pick(position.hidden))]

    report = benchmark(
        {"it": changeable}, TINY, games=13, method=method, out=tmp_path / "run" if in_file else None
    )
    for weighted in {False, method == "weighted"}:
        assert all(report.replay("it", number, weighted=weighted).history for number in range(13))
    pick = max
    for number in range(13):
        with pytest.raises(StrategyError, match=f"does not play game {number} as it did"):
            report.replay("it", number)


def test_rows_and_means_are_those_of_a_hand_written_loop():
    report = benchmark({"it": SAFEST}, SMALL, games=20, seed=1, record=True)
    standing, cleared, efficiencies = report.strategies["it"], [], []
    for row in report.records():
        won = play(game := Game(SMALL, seed=row["seed"]), SAFEST).won
        cleared.append(len(game.position.numbers()) / 20)
        efficiencies += [review(game).efficiency] * won
        assert (row["cleared"], row["three_bv"]) == (cleared[-1], game.board.three_bv)
    assert 1 < len(efficiencies) < 20
    assert standing.cleared == pytest.approx(mean(cleared))
    assert standing.efficiency == pytest.approx(mean(efficiencies))
    assert standing.efficiency_interval[0] < standing.efficiency < standing.efficiency_interval[1]


def test_weights_change_neither_efficiency_nor_any_row_but_its_score():
    def figures(method):
        report = benchmark({"it": SAFEST}, TINY, games=30, method=method, record=True)
        rows = [row | {"score": 0, "seconds": 0} for row in report.records()]
        return rows, attrs.evolve(report.strategies["it"], win_rate=0, low=0, high=0, variance=0)

    plain = figures("plain")
    assert plain == figures("weighted")
    assert plain[1].endings[Ending.BAD_LUCK] > 0 < plain[1].efficiency


def test_a_wasted_click_costs_efficiency():
    turns = [[Move.reveal((0, col))] for col in (0, 0, 2)]
    report = benchmark({"it": lambda position, rng: turns.pop(0)}, boards=[board_from(".*.")])
    standing = report.strategies["it"]
    assert (standing.efficiency, standing.efficiency_interval) == (2 / 3, None)


def test_pandas_takes_the_rows_as_they_are():
    pandas = pytest.importorskip("pandas")
    report = benchmark({"a": SAFEST, "b": by_lot}, SMALL, games=6, record=True)
    means = pandas.DataFrame(report.records()).groupby("strategy").mean(numeric_only=True)
    assert means.loc["a", "score"] == report.strategies["a"].win_rate
    assert means.loc["b", "cleared"] == pytest.approx(report.strategies["b"].cleared)


def test_a_run_that_kept_nothing_says_how_to_get_rows():
    with pytest.raises(RulesError, match="record=True or out=FILE"):
        benchmark({"it": top_left}, TINY, games=1).records()


def test_the_order_of_safe_moves_and_flags_are_no_disagreement():
    def backwards(position, rng):
        return [move for move in SAFEST(position, rng) if move.kind != "flag"][-1:]

    report = benchmark({"a": SAFEST, "b": backwards}, SMALL, games=15, record=True)
    assert report.strategies["a"].guesses_per_game > 0
    assert not report.comparisons[0].alike
    assert report.disagreements("a", "b") == []


@pytest.mark.parametrize("method", ["plain", "weighted"])
def test_a_disagreement_is_the_first_position_with_two_guesses(method, tmp_path):
    def first(odds, rng):
        return Move.reveal(min(odds.frontier | odds.interior))

    def at_times_last(odds, rng):
        cells = odds.frontier | odds.interior
        return Move.reveal(max(cells) if len(cells) % 2 else min(cells))

    rules = Rules(rows=4, cols=4, mines=4, first_click="safe")
    players = {"a": ExactStrategy(first), "b": ExactStrategy(at_times_last)}
    benchmark(players, rules, games=25, method=method, record=True, out=tmp_path / "run")
    report, expected = load_report(tmp_path / "run"), {}
    for number in range(25):
        game = report.replay("a", number, weighted=method == "weighted")
        while len(game.history) > 1:
            move = game.undo()
            odds = analyze(game.position)
            if move.kind == "calculated" and at_times_last(odds, None) != move:
                expected[number] = game.position.numbers(), move, at_times_last(odds, None)
    found = report.disagreements("a", "b")
    assert {d.game: (d.position.numbers(), d.first, d.second) for d in found} == expected
    assert 5 < len(found) < 25
    assert sum(d.difference for d in found) / 25 == pytest.approx(report.comparisons[0].difference)


def test_a_needless_guess_disagrees_with_a_safe_move():
    def reveals(*cols):
        return lambda position, rng: [Move.reveal((0, col)) for col in cols]

    players = {"rash": reveals(1, 0), "calm": reveals(1, 3), "other start": reveals(3)}
    report = benchmark(players, boards=[board_from("*...")], record=True)
    (found,) = report.disagreements("calm", "rash")
    assert (str(found.position), found.first.cell, found.second.cell) == ("H1HH", (0, 3), (0, 0))
    assert found.difference == 1
    assert not report.disagreements("calm", "other start")[0].position.started


def test_disagreements_need_recorded_games():
    with pytest.raises(RulesError, match="record=True"):
        benchmark({"a": top_left, "b": by_lot}, TINY, games=1).disagreements("a", "b")
