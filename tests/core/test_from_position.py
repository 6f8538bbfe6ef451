from random import Random

import pytest
from hypothesis import given, settings

from minesweeper import (
    EXPERT,
    Board,
    ContradictionError,
    FirstClick,
    Game,
    GameStarted,
    IllegalMoveError,
    Position,
    RulesError,
    Status,
    load_strategy,
    play,
    review,
)
from minesweeper.formats import format_game, parse_game
from tests.oracle import layouts, position_from, positions


@settings(max_examples=60)
@given(positions(max_hidden=7))
def test_it_takes_just_the_mines_that_brute_force_finds_to_fit(position):
    fitting, cells = layouts(position), position.rules.cells()
    rng = Random(0)
    for mines in [
        *fitting,
        *[frozenset(rng.sample(cells, position.rules.mines)) for _ in range(5)],
    ]:
        if mines in fitting:
            game = Game.from_position(position, mines)
            assert (game.position, game.board.mines, game.history) == (position, mines, ())
            assert game.status is position.status
        else:
            with pytest.raises(ContradictionError):
                Game.from_position(position, mines)


def half_played():
    game = Game(EXPERT, seed=4)
    play(game, load_strategy("safest"))
    moves = game.history
    while len(game.history) > 30:
        game.undo()
    return game, moves[30:]


def test_it_plays_on_as_the_original_game_does():
    original, rest = half_played()
    game = Game.from_position(original.position, original.board)
    assert rest
    for move in rest:
        assert game.apply(move) == original.apply(move)
        assert game.position == original.position


def test_it_is_watched_saved_reviewed_and_undone_from_its_start():
    original, events = half_played()[0], []
    start = original.position
    game = Game.from_position(start, original.board.mines, observers=[events.append])
    play(game, load_strategy("safest"))
    assert (type(events[0]), events[0].position) == (GameStarted, start)
    loaded = parse_game(format_game(game))
    assert (loaded.start, loaded.position, loaded.history) == (start, game.position, game.history)
    assert [move.risk for move in review(loaded).guesses] == [
        m.risk for m in game.history if m.risk
    ]
    for _ in loaded.history:
        loaded.undo()
    assert loaded.position == start
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        loaded.undo()


def test_with_no_open_cell_it_promises_no_protection():
    game = Game.from_position(Position(EXPERT), EXPERT.cells()[:99])
    assert game.rules.first_click is FirstClick.UNPROTECTED
    assert game.reveal((0, 0)).status is Status.LOST


@pytest.mark.parametrize(
    ("mines", "error", "words"),
    [
        ([(0, 1)], ContradictionError, "has 2 mines, not 1"),
        ([(0, 0), (0, 1)], ContradictionError, r"\(0, 0\) is open"),
        ([(0, 2), (0, 3)], ContradictionError, r"the 1 at \(0, 0\) would touch 0 mines"),
        ([(0, 1), (0, 4)], RulesError, "off the board"),
        (Board(rows=2, cols=4, mines=[(0, 1), (0, 3)]), RulesError, "board is 2x4"),
        (2, TypeError, "the cells that hold a mine"),
    ],
)
def test_mines_that_do_not_fit_are_refused_with_the_cause(mines, error, words):
    with pytest.raises(error, match=words):
        Game.from_position(position_from("1HHH", 2), mines)
