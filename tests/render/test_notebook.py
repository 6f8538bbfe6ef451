import pytest

from minesweeper import BEGINNER, Game, Rules, analyze
from minesweeper.render import to_svg


def started(rules):
    game = Game(rules, seed=1)
    game.reveal((rules.rows // 2, rules.cols // 2))
    return game


def test_positions_boards_and_analyses_show_themselves():
    game = started(BEGINNER)
    analysis = analyze(game.position)
    assert game.position._repr_svg_() == to_svg(game.position)
    assert game.board._repr_svg_().count(": mine<") == 10
    assert analysis._repr_svg_() == to_svg(game.position, odds=analysis)


def test_a_game_never_shows_its_hidden_mines():
    game = started(BEGINNER)
    assert ": mine<" not in game._repr_svg_()
    game.reveal(min(game.board.mines))
    assert game._repr_svg_() == to_svg(game.position)
    assert ": mine<" not in game._repr_svg_()


@pytest.mark.parametrize("size", [(200, 200), (3, 1000)])
def test_a_huge_board_shows_the_part_with_its_clues(size):
    game = started(Rules(rows=size[0], cols=size[1], mines=size[0] * size[1] // 5))
    clue, number = next(game.position.clues())
    assert f"{clue}: {number}<" in game._repr_svg_()
    for thing in game, game.board, analyze(game.position):
        assert len(thing._repr_svg_()) < 300_000
        assert "Part of a board" in thing._repr_svg_()
