"""Benchmarks that start from a position, or play a fixed list of boards."""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from math import sqrt

import pytest

from minesweeper import (
    BEGINNER,
    ContradictionError,
    Game,
    IllegalMoveError,
    Move,
    Position,
    Rules,
    RulesError,
    Status,
    benchmark,
    load_report,
    no_guess,
    play,
    play_out,
    solve_endgame,
)
from minesweeper.puzzles import Puzzle
from tests.agents import SAFEST, SMALL, by_lot, perfect, top_left
from tests.oracle import board_from, layouts, position_from

START = position_from("1HHH/HHHH/HHHH", mines=3)
BOARDS = [board_from(text) for text in ("...*", "*...", ".*..")]


@pytest.fixture
def processes():
    with ProcessPoolExecutor(1) as pool:
        yield pool


@pytest.mark.parametrize("method", ["plain", "weighted"])
@pytest.mark.parametrize("start", [START, position_from("H2HH/HHHH/HH1H", mines=3)])
def test_perfect_play_from_a_position_wins_as_often_as_the_exact_endgame(start, method):
    it = benchmark({"it": perfect}, games=300, start=start, method=method).strategies["it"]
    truth = float(solve_endgame(start).win_probability)
    assert 0.1 < truth < 0.9
    assert it.win_rate == pytest.approx(truth, abs=3 * sqrt(it.variance / 300))


def test_layouts_are_uniform_and_the_same_for_every_strategy():
    start = position_from("H1H1HHHHH", mines=3)
    players = {"a": lambda *_: [], "b": lambda *_: []}
    report = benchmark(players, games=300, start=start, record=True)
    dealt = {name: [report.replay(name, i).board.mines for i in range(300)] for name in players}
    counts, each = Counter(dealt["a"]), 300 / len(layouts(start))
    assert (dealt["a"], counts.keys()) == (dealt["b"], set(layouts(start)))
    assert len(counts) == 10
    assert sum((n - each) ** 2 / each for n in counts.values()) < 27.9  # The 99.9th percentile.


def test_a_start_gives_the_same_report_on_workers_and_from_a_file(tmp_path, processes):
    settings = {"games": 8, "start": START, "method": "weighted", "seed": 3}
    report = benchmark({"lot": by_lot}, START.rules, **settings)
    assert report == benchmark(
        {"lot": by_lot}, **settings, executor=processes, out=tmp_path / "run"
    )
    assert str(load_report(tmp_path / "run")).splitlines()[0] == str(report).splitlines()[0]
    assert "from a position" in str(report)
    assert report.replay("lot", 5).start == START


def test_a_start_with_no_open_cell_keeps_its_flags_and_its_protection():
    start = Position(Rules(rows=1, cols=9, mines=8, first_click="safe"), flags=[(0, 5)])
    report = benchmark({"it": top_left}, games=5, start=start, record=True)
    assert report.strategies["it"].win_rate == 1
    assert report.replay("it", 0).start == start


def test_efficiency_counts_only_the_3bv_that_was_left_at_the_start():
    game = Game.from_board(board_from(".*.*.*."))
    game.reveal((0, 0)), game.reveal((0, 2))
    moves = [Move.reveal((0, 4)), Move.flag((0, 5)), Move.reveal((0, 6))]
    assert benchmark({"it": lambda *_: moves}, boards=[game]).strategies["it"].efficiency == 2 / 3


def test_each_given_board_is_played_once_in_order(tmp_path, processes):
    report = benchmark(
        {"it": top_left}, boards=iter(BOARDS), out=tmp_path / "run", executor=processes
    )
    wins = [play(Game.from_board(board), top_left).won for board in BOARDS]
    assert [row["score"] for row in report.records()] == wins == [True, False, False]
    assert [report.replay("it", number).board for number in range(3)] == BOARDS
    with pytest.raises(RulesError, match="no game 3"):
        report.replay("it", 3)
    with pytest.raises(ValueError, match="a change of boards"):
        benchmark({"it": top_left}, boards=BOARDS[::-1], out=tmp_path / "run")


def test_puzzles_and_games_begin_where_they_stand():
    game = Game(BEGINNER, seed=1, dealer=no_guess)
    game.reveal((2, 2))
    report = benchmark({"it": SAFEST}, boards=[game, Puzzle(game.board, (2, 2))], record=True)
    for number in range(2):
        replayed = report.replay("it", number)
        assert (str(replayed.start), replayed.status) == (str(game.position), Status.WON)
    assert len(game.history) == 1


def lost_game():
    game = Game.from_board(BOARDS[1])
    game.reveal((0, 0))
    return game


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"start": START, "rules": BEGINNER}, RulesError, "3x4 with 3 mines, but this"),
        ({"start": Position(SMALL), "rules": SMALL.with_first_click("safe")}, RulesError, "but"),
        ({"start": START, "dealer": no_guess}, RulesError, "nothing to deal"),
        ({"start": START, "boards": BOARDS}, RulesError, "not both"),
        ({"start": Game(SMALL)}, TypeError, "game.position"),
        ({"start": lost_game().position}, RulesError, "already lost"),
        ({"start": position_from("2HHH", mines=2)}, ContradictionError, "the 2 at"),
        ({"boards": []}, RulesError, "empty"),
        ({"boards": BOARDS[0]}, TypeError, "takes a list"),
        ({"boards": ["a.mbf"]}, TypeError, "board 0 must be a Board"),
        ({"boards": [Game(SMALL)]}, RulesError, "no mines yet"),
        ({"boards": [lost_game()]}, RulesError, "give its .board"),
        ({"boards": [*BOARDS, board_from("**..")]}, RulesError, "board 3 is 1x4 with 2"),
        ({"boards": BOARDS, "games": 4}, RulesError, "from 1 to 3"),
        ({"boards": BOARDS, "method": "weighted"}, RulesError, "plain method"),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(settings, error, message):
    with pytest.raises(error, match=message):
        benchmark({"it": SAFEST}, **{"games": 1} | settings)


@cache
def best_win_rate(fitting, opened, cell, shape):
    """Return, by brute force, the share of these layouts that perfect play wins from a reveal."""
    rules = Rules(rows=shape[0], cols=shape[1], mines=0)
    outcomes = defaultdict(set)
    for layout in fitting:
        if cell not in layout:
            outcomes[len(layout.intersection(rules.neighbors(cell)))].add(layout)
    opened, wins = opened | {cell}, 0
    for left in map(frozenset, outcomes.values()):
        hidden = [c for c in rules.cells() if c not in opened]
        safe = [c for c in hidden if not any(c in layout for layout in left)]
        rates = (best_win_rate(left, opened, c, shape) for c in safe[:1] or hidden)
        wins += len(left) * (1 if len(left) == 1 else max(rates))
    return wins / len(fitting)


@pytest.mark.parametrize("text", ["1HH/HHH/HHH", "H2F/HHH/HH1"])
def test_each_cell_that_is_played_out_wins_as_in_an_exact_search(text):
    start = position_from(text, mines=3)
    cells = [(0, 2), (1, 1), (2, 0)]
    report = play_out(start, cells, games=200)
    assert list(report.strategies) == ["(0, 2)", "(1, 1)", "(2, 0)"]
    fitting, opened = frozenset(layouts(start)), frozenset(start.numbers())
    truths = [best_win_rate(fitting, opened, cell, (3, 3)) for cell in cells]
    assert max(truths) - min(truths) > 0.1
    for row, truth in zip(report.strategies.values(), truths, strict=True):
        assert row.win_rate == pytest.approx(truth, abs=3 * sqrt(row.variance / 200) + 1e-9)


def test_the_given_strategy_plays_on_after_the_cell():
    report = play_out(START, [(2, 2)], games=2, strategy=lambda position, rng: [])
    assert report.replay("(2, 2)", 0).history == (Move.reveal((2, 2)),)
    assert report.strategies["(2, 2)"].win_rate == 0


@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        ([(0, 0)], IllegalMoveError, "already on show"),
        ([(9, 9)], IllegalMoveError, "off the board"),
        ((1, 1), IllegalMoveError, "a cell is"),
        ([], RulesError, "at least one cell"),
    ],
)
def test_a_cell_that_cannot_be_played_out_is_refused(cells, error, message):
    with pytest.raises(error, match=message):
        play_out(START, cells, games=1)
