import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import BEGINNER, ContradictionError, Game, Rules, analyze
from minesweeper.render import to_svg
from minesweeper.render.svg import CELL
from tests.oracle import board_from, position_from, positions

SVG = "{http://www.w3.org/2000/svg}"


def cells_of(svg):
    """The text drawn in each cell, row by row."""
    groups = ElementTree.fromstring(svg).iterfind(f"{SVG}g[@transform]")
    texts = [group.findall(f"{SVG}text") for group in groups]
    return ["".join(part for text in cell for part in text.itertext()) for cell in texts]


def shapes_of(svg):
    """What is drawn in each cell, besides its title and its colour."""
    groups = ElementTree.fromstring(svg).iterfind(f"{SVG}g[@transform]")
    return [b"".join(map(ElementTree.tostring, group[2:])) for group in groups]


@given(positions())
def test_the_picture_has_every_number_in_its_place(position):
    expected = [str(position.number(cell) or "") for cell in position.rules.cells()]
    assert cells_of(to_svg(position)) == expected


def test_only_a_clue_is_a_bare_digit():
    odds = {(0, 1): 1, (0, 2): 0.254, (0, 3): 0, (0, 4): 0.01}
    assert cells_of(to_svg(position_from("1HHHH", 2), odds=odds)) == ["1", "", "25%", "", "1%"]


def test_proven_cells_look_like_no_other_cell():
    position = position_from("0HHHHF", 2)
    svg = to_svg(position, safes=[(0, 0), (0, 1)], mines=[(0, 2), (0, 5)])
    assert svg == to_svg(position, odds={(0, 1): 0, (0, 2): 1, (0, 5): 1})
    seen_mine = shapes_of(to_svg(board_from("*")))
    assert len({*shapes_of(svg), *seen_mine}) == 5  # An empty cell and a hidden one have no shape.


@pytest.mark.parametrize("proven", [{"mines": [(0, 0)]}, {"mines": [(0, 1)], "safes": [(0, 1)]}])
def test_a_safe_cell_is_never_drawn_as_a_mine(proven):
    with pytest.raises(ContradictionError, match="open or safe"):
        to_svg(position_from("1H", 1), **proven)


def test_a_label_joins_what_the_cell_shows_and_stays_text():
    labels = {(0, 0): "p", (0, 1): "<&>", (0, 2): 7}
    assert cells_of(to_svg(position_from("1HH", 1), labels=labels)) == ["1p", "<&>", "7"]


def test_overlapping_groups_differ_in_colour_line_and_place():
    same = [(0, 0), (0, 1)]
    svg = to_svg(position_from("HHH/121", 2), groups={"<a>": same, "b": same, "c": same})
    root = ElementTree.fromstring(svg)
    outlines = root.findall(f"{SVG}path[@transform]")
    samples = [path for path in root.iterfind(f"{SVG}path") if path not in outlines]
    for attribute in "stroke", "stroke-dasharray", "d":
        assert len({path.get(attribute) for path in outlines}) == 3
    assert [path.get("stroke") for path in samples] == [path.get("stroke") for path in outlines]
    assert [text.text for text in root.iterfind(f"{SVG}text")] == ["<a>", "b", "c"]


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_an_outline_is_closed_and_holds_just_its_cells(cells):
    position = position_from("HHHH/HHHH/HHHH/HHHH", 1)
    path = ElementTree.fromstring(to_svg(position, groups=[cells])).find(f"{SVG}path").get("d")
    lines = [list(map(float, re.split("[ L]", line))) for line in path.split("M")[1:]]
    ends = Counter(end for x1, y1, x2, y2 in lines for end in [(x1, y1), (x2, y2)])
    assert set(ends.values()) == {2}
    for row, col in position.rules.cells():
        x, y = (col + 0.5) * CELL, (row + 0.5) * CELL
        crossings = sum(x1 < x and min(y1, y2) < y < max(y1, y2) for x1, y1, _, y2 in lines)
        assert crossings % 2 == ((row, col) in cells)


def test_a_crop_keeps_the_boards_own_row_and_column_numbers():
    svg = to_svg(position_from("001H/012H/01HH", 2), crop=[(2, 1), (1, 2)], highlight=[(0, 2)])
    root = ElementTree.fromstring(svg)
    assert cells_of(svg) == ["1", "2", "1", ""]
    assert [text.text for text in root.find(f"{SVG}g")] == ["1", "2", "1", "2"]
    assert not root.findall(f"{SVG}rect[@stroke]")


def test_rings_surround_the_marked_cells():
    root = ElementTree.fromstring(
        to_svg(position_from("1H/HH", 1), highlight=[(0, 0)], best=(0, 1))
    )
    clue, best = root.iterfind(f"{SVG}rect[@stroke]")
    assert clue.get("y") == best.get("y")
    assert int(clue.get("x")) < int(best.get("x"))
    assert clue.get("stroke") != best.get("stroke")


@given(st.text(st.characters(), max_size=60))
def test_any_caption_gives_well_formed_ascii(caption):
    svg = to_svg(position_from("1H", 1), caption=caption)
    assert svg.isascii()
    assert cells_of(svg) == ["1", ""]


def test_a_caption_stays_text():
    root = ElementTree.fromstring(to_svg(position_from("1H", 1), caption="<script>é & \x1b"))
    assert root.findtext(f"{SVG}text") == "<script>é & \\x1b"
    assert not list(root.iter(f"{SVG}script"))


def test_a_notebook_is_given_the_picture():
    svg = to_svg(position_from("1H", 1))
    assert svg._repr_svg_() == svg


def test_a_caption_never_breaks_inside_a_cells_name():
    root = ElementTree.fromstring(to_svg(position_from("1H", 1), caption="at (10, 11) " * 20))
    lines = [text.text for text in root.iterfind(f"{SVG}text")]
    assert len(lines) > 1
    assert sum(line.count("(10, 11)") for line in lines) == 20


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
