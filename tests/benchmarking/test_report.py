"""Single games from a report: replays, rows, and the means that they add up to."""

import pickle
from statistics import mean

import attrs
import pytest

from minesweeper import (
    Ending,
    FormatError,
    Game,
    Move,
    Rules,
    RulesError,
    Status,
    StrategyError,
    benchmark,
    load_report,
    no_guess,
    play,
    review,
)
from minesweeper.benchmarking import report as checksums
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
@pytest.mark.parametrize("most", [4, 64])
def test_an_unrecorded_game_replays_as_it_was_played_or_not_at_all(method, most, monkeypatch):
    monkeypatch.setattr(checksums, "MOST_CHECKSUMS", most)
    pick = min

    def changeable(position, rng):
        return [Move.reveal(pick(position.hidden))]

    report = benchmark({"it": changeable}, TINY, games=13, method=method)
    assert all(report.replay("it", number).history for number in range(13))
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
