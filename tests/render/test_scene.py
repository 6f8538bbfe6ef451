import pytest

from minesweeper import BEGINNER, Game, RulesError, analyze, overlay
from minesweeper.render import tiles, to_svg, to_text
from tests.oracle import board_from

EVERY_PICTURE = pytest.mark.parametrize("draw", [tiles, to_text, to_svg])


@pytest.fixture
def game():
    game = Game(BEGINNER, seed=1)
    game.reveal((2, 2))
    return game


@EVERY_PICTURE
def test_a_game_is_drawn_as_its_player_sees_it(draw, game):
    assert draw(game) == draw(game.position) != draw(game, board=game.board)


@EVERY_PICTURE
def test_an_analysis_serves_as_odds(draw, game):
    analysis = analyze(game.position)
    odds = {cell: analysis.probability(cell) for cell in game.position.hidden}
    assert draw(game, odds=analysis) == draw(game, odds=odds) != draw(game)


def test_a_board_is_drawn_with_every_number_and_mine():
    assert to_text(board_from("*.../...*")).splitlines()[1:] == ["0 * 1 1 1", "1 1 1 1 *"]
    assert to_text(board_from("**")).splitlines()[1:] == ["0 * *"]


@pytest.mark.parametrize("draw", [to_text, to_svg])
def test_numpy_cells_are_drawn_like_plain_ones(draw, game):
    np = pytest.importorskip("numpy")

    def drawn(cells, chance):
        odds = {tuple(cells[1]): chance}
        return draw(game, highlight=cells, best=cells[0], crop=cells, odds=odds)

    cells = [(0, 0), (8, 8)]
    assert drawn(np.array(cells, dtype=np.uint8), np.float32(0.5)) == drawn(cells, 0.5)


@EVERY_PICTURE
def test_a_wrong_kind_of_argument_is_told_what_to_pass(draw, game):
    with pytest.raises(TypeError, match="a Position, a Game or a Board, not Analysis"):
        draw(analyze(game.position))
    with pytest.raises(TypeError, match=r"such as game\.board, not Game"):
        draw(game, board=game)
    with pytest.raises(TypeError, match=r"overlay\(position\)\.odds, not Overlay"):
        draw(game, odds=overlay(game.position))
    with pytest.raises(RulesError, match="a chance is from 0 to 1"):
        draw(game, odds={(8, 8): "half"})


@pytest.mark.parametrize("argument", ["highlight", "crop", "safes", "mines", "groups"])
@pytest.mark.parametrize("value", [(1, 2), 3, "ab"])
def test_what_is_not_a_collection_of_cells_is_told_so(game, argument, value):
    with pytest.raises(TypeError, match=f"{argument} takes .*cells, such as"):
        to_svg(game, **{argument: value})


def test_labels_the_wrong_way_round_are_told_so(game):
    with pytest.raises(TypeError, match="from cells to text"):
        to_svg(game, labels={"A": (0, 0)})
