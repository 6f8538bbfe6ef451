import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import Game, RulesError
from minesweeper.render import tiles
from tests.oracle import board_from, position_from, positions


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
