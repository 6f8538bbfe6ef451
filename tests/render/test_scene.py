import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import BEGINNER, Game, RulesError, analyze, overlay
from minesweeper.render import tiles, to_svg, to_text
from tests.oracle import board_from, position_from, positions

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
    with pytest.raises(TypeError, match="a Position, a Fragment, a Game or a Board, not Analysis"):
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


def hidden_tile(chance):
    return tiles(position_from("HH", 1), odds={(0, 0): chance})[0][0]


def contrast(first, second):
    """The contrast ratio of two colours, as WCAG 2 defines it."""

    def luminance(color):
        channels = [byte / 255 for byte in bytes.fromhex(color[1:])]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    dark, light = sorted(map(luminance, (first, second)))
    return (light + 0.05) / (dark + 0.05)


@given(positions())
def test_tiles_show_what_the_position_prints(position):
    symbols = {"hidden": "H", "flag": "F"}
    rows = ["".join(symbols.get(t.face, str(t.number)) for t in row) for row in tiles(position)]
    assert rows == str(position).splitlines()


def test_a_board_shows_mines_and_wrong_flags():
    game = Game.from_board(board_from("***.."))
    game.flag((0, 0)), game.flag((0, 3)), game.reveal((0, 1))
    faces = [tile.face for tile in tiles(game.position, board=game.board)[0]]
    assert faces == ["flag", "exploded", "mine", "wrong flag", "hidden"]


def test_odds_call_a_flag_wrong_only_when_it_is_certainly_safe():
    row = tiles(position_from("FFH", 1), odds={(0, 0): 0.0, (0, 1): 1e-30})[0]
    assert [tile.face for tile in row] == ["wrong flag", "flag", "hidden"]


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_only_a_certainty_looks_like_one(chance):
    tile = hidden_tile(chance)
    assert 1 <= int(tile.label) <= 99
    assert tile.fill not in (hidden_tile(0).fill, hidden_tile(1).fill)


def test_every_label_is_legible_on_its_tile():
    drawn = [hidden_tile(step / 100) for step in range(101)]
    drawn += tiles(position_from("12345678H", 1))[0]
    assert min(contrast(tile.ink, tile.fill) for tile in drawn) >= 4.5


def test_a_tile_describes_itself():
    row = tiles(position_from("01H", 1), odds={(0, 1): 0.0, (0, 2): 0.125})[0]
    assert list(map(str, row)) == [
        "(0, 0): empty",
        "(0, 1): 1",
        "(0, 2): hidden, 12.5% chance of a mine",
    ]


@pytest.mark.parametrize("chance", [-0.1, 25, float("nan")])
def test_a_chance_out_of_range_is_refused(chance):
    with pytest.raises(RulesError, match=r"from 0 to 1, but that of \(0, 0\)"):
        hidden_tile(chance)


def test_a_board_of_another_size_is_refused():
    with pytest.raises(RulesError, match="the board is 1x3, but the position is 1x2"):
        tiles(position_from("HH", 1), board=board_from("*.."))
