from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from minesweeper.render import to_svg
from tests.oracle import position_from, positions

SVG = "{http://www.w3.org/2000/svg}"


def cells_of(svg):
    """The text drawn in each cell, row by row."""
    groups = ElementTree.fromstring(svg).iterfind(f"{SVG}g[@transform]")
    return [group.findtext(f"{SVG}text", "") for group in groups]


@given(positions())
def test_the_picture_has_every_number_in_its_place(position):
    expected = [str(position.number(cell) or "") for cell in position.rules.cells()]
    assert cells_of(to_svg(position)) == expected


def test_odds_are_written_in_percent():
    svg = to_svg(position_from("1HHH", 2), odds={(0, 1): 1, (0, 2): 0.254, (0, 3): 0})
    assert cells_of(svg) == ["1", "100", "25", "0"]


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
