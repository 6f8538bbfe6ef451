"""What people pass by mistake either works, or gets one sentence that says what to pass."""

from functools import partial
from random import Random

import attrs
import pytest

from minesweeper import (
    BEGINNER,
    Board,
    ExactStrategy,
    FirstOf,
    Game,
    Knowledge,
    Lookahead,
    Move,
    Position,
    Rules,
    Safest,
    analyze,
    grade,
    hint,
    overlay,
    play,
    rank_moves,
    solve_endgame,
)
from minesweeper.guessers import best_outlook, endgame_search, safest_cell
from tests.oracle import position_from

POSITION = position_from("H1H1HHH", 2)


def test_numbers_of_other_types_and_the_names_of_actions_work():
    np = pytest.importorskip("numpy")
    for budget in (1e6, float("inf"), np.int32(10**6)):
        assert solve_endgame(POSITION, budget=budget) == solve_endgame(POSITION)
        assert analyze(POSITION, budget=budget).layouts == 3
    assert repr(Lookahead(candidates=np.int64(4))) == repr(Lookahead(candidates=4))
    assert Move("reveal", (0, 1)) == Move.reveal((0, 1))


def guess_with(guesser):
    return ExactStrategy(guesser)(POSITION, Random())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solve_endgame(POSITION, budget="1e6"), "number of steps"),
        (lambda: analyze(POSITION, budget=float("nan")), "number of steps"),
        (lambda: Move("open", (0, 0)), "reveal, flag, unflag or chord"),
        (lambda: Move.reveal((0, 0), risk="low"), "chance from 0 to 1"),
        (lambda: Game(BEGINNER, dealer=None), "such as uniform"),
        (lambda: Game(BEGINNER, dealer=Board), "such as uniform"),
        (lambda: Game(BEGINNER, observers=print), "list of observers"),
        (lambda: Game.from_board(None), "expected a Board"),
        (lambda: Position([[1, None]]), "from_grid"),
        (lambda: Position(BEGINNER, [[1, None]]), "from_grid"),
        (lambda: Board(rows=9, cols=9, mines=10), "cells that hold a mine"),
        (lambda: FirstOf(Knowledge), r"pass Knowledge\(\)"),
        (lambda: ExactStrategy([safest_cell]), "function of"),
        (lambda: guess_with(Lookahead()), "expected a Position.*not Analysis"),
        (lambda: play(Game(BEGINNER), best_outlook), r"ExactStrategy\(guesser\)"),
        (
            lambda: guess_with(partial(endgame_search, layouts=1e3)),
            "layouts must be a whole number",
        ),
        (lambda: guess_with(lambda odds, rng: (0, 0)), "returns one Move"),
        (lambda: guess_with(lambda odds, rng: Move.reveal((0, 1))), "already open"),
        (lambda: rank_moves(POSITION, cells=(0, 2)), "list of cells"),
        (lambda: Safest()(Game(BEGINNER), Random()), "game.position"),
        (lambda: grade(Game(BEGINNER), Move.reveal((0, 0))), "game.position"),
        *[
            (partial(reader, Game(BEGINNER)), "game.position")
            for reader in (analyze, solve_endgame, rank_moves, hint, overlay)
        ],
    ],
)
def test_a_slip_is_refused_in_one_sentence(call, words):
    with pytest.raises((TypeError, ValueError), match=words) as caught:
        call()
    assert len(caught.value.args) == 1


@pytest.mark.parametrize("method", ["neighbors", "cells"])
def test_rules_that_change_the_grid_are_refused(method):
    kind = type("Hexagons", (Rules,), {method: lambda *_: ()})
    with pytest.raises(ValueError, match="analyze_sentences"):
        kind(**attrs.asdict(BEGINNER))
