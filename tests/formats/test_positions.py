import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import (
    ContradictionError,
    FirstClick,
    FormatError,
    Fragment,
    Game,
    Rules,
    analyze,
)
from minesweeper.formats import (
    DIALECTS,
    MissingTotalError,
    format_position,
    parse_board,
    parse_fragment,
    parse_position,
    read_fragment,
    read_position,
)
from minesweeper.render import to_text
from tests.oracle import board_from, position_from, positions

ROWS = ["001HH", "012FH", "01HHH"]
GRID = "\n".join(ROWS)
CLEAN = f"5x3x4\n{GRID}\n"
EXPECTED = position_from("/".join(ROWS), 4)


def separated(mark):
    return "\n".join(mark.join(row) for row in ROWS)


PASTED = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n\n"),
    "trailing spaces": CLEAN.replace("\n", "  \t\n"),
    "indented": "    " + CLEAN.replace("\n", "\n    "),
    "title": "Is there a safe cell?\n" + CLEAN,
    "short title": "Hm\n-----\n" + CLEAN,
    "fences": f"Look:\n```text\n{CLEAN}```\nThanks!",
    "quotation": "> " + CLEAN.strip().replace("\n", "\n> "),
    "lower case": CLEAN.lower(),
    "capital X": f"5X3X4\n{GRID}",
    "spaced header": f"5 x 3 x 4\n{GRID}",
    "slash header": f"5x3/4\n{GRID}",
    "times sign": f"5\xd73\xd74\n{GRID}",
    "spaces": f"5x3x4\n{separated(' ')}",
    "no-break spaces": "5x3x4\n" + separated("\xa0"),
    "tabs": "5x3x4\t\t\t\t\n" + separated("\t"),
    "commas": f"5x3x4,,,,\n{separated(',')}\n,,,,\n",
    "commas and spaces": f"5x3x4\n{separated(', ')}",
    "semicolons": f"sep=;\n5x3x4\n{separated(';')}",
    "quoted cells": '"5x3x4"\n' + re.sub(r"(\w)", r'"\1"', separated(",")),
    "table": "5x3x4\n|" + separated("|").replace("\n", "|\n|---|---|\n|") + "|",
    "no final newline": CLEAN.strip(),
    "message": CLEAN + "MSG: 1 1 H",
    "one line": "5x3x4\n" + "/".join(ROWS),
    "unflagged mines after a loss": CLEAN.replace("HHH", "?HH"),
}


@pytest.mark.parametrize("form", PASTED)
def test_a_pasted_position_reads_as_the_clean_file(form):
    assert parse_position(PASTED[form]) == EXPECTED


@pytest.mark.parametrize(
    "text", [GRID, f"My position\n{GRID}", separated(" "), f"5x3\n{GRID}", f"{GRID}\nMSG:", CLEAN]
)
def test_the_mine_total_can_be_given_apart(text):
    assert parse_position(text, mines=4) == EXPECTED


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_usual_encoding_is_read(encoding, tmp_path):
    path = tmp_path / "position.mine"
    path.write_bytes(f"Problème\r\n{CLEAN}".encode(encoding))
    assert read_position(path) == read_position(io.BytesIO(path.read_bytes())) == EXPECTED


@pytest.mark.parametrize(
    ("text", "dialect", "expected"),
    [
        ("  1..\n 12..\n 1...", "minesolve", "001HH/012HH/01HHH"),
        ("..1xx\n.12*x\n.1xxx", "minesweepr", "001HH/012FH/01HHH"),
        ("..1xx .12xx .1xxx", "minesweepr", "001HH/012HH/01HHH"),
        (". . 1 ? ?\n. 1 2 ? ?", "codingame", "001HH/012HH"),
        ("--1??\n-12*?", "tatham", "001HH/012FH"),
        ("..1  \n111  \n     ", "minesolve", "HH100/11100/00000"),
        ("..1\n.....", "minesolve", None),
        ("...\n1111", "minesolve", None),
        (".1\n11\n 111\n 1..", "minesolve", "H100/1100/0111/01HH"),
        ("    ..1\n    .21\n\n    .1 \n", "minesolve", "HH1/H21/H10"),
        ("..1   \n...   ", "minesolve", "HH1/HHH"),
        ("..1 1.\n111 1.", None, "HH101H/11101H"),
        ("1 . .\n. . .", None, "1HH/HHH"),
        ("..1*x\n..1xx", None, "001FH/001HH"),
        ("1x2x1\nxxxxx", None, "1H2H1/HHHHH"),
        ("xxxxx\n1x2x1", None, "HHHHH/1H2H1"),
        ("1x2x1", None, "1H2H1"),
        ("3x2x2\n1x1\nxxx", None, "1H1/HHH"),
        ("3x2x2\n1 x 1\nx x x", None, "1H1/HHH"),
        ("1 x 1\nx x x", None, "1H1/HHH"),
        ("  10 \n  00 ", None, "10/00"),
    ],
)
def test_dialects_are_read_by_their_own_symbols(text, dialect, expected):
    if expected is None:  # A zero cannot touch a hidden cell, so the short row lost something.
        with pytest.raises(FormatError, match=r"line 1: cell 4 is empty"):
            parse_position(text, mines=2, dialect=dialect)
    else:
        assert parse_position(text, mines=2, dialect=dialect) == position_from(expected, 2)


@pytest.mark.parametrize(
    ("text", "mines", "message"),
    [
        ("", 1, "there is no grid"),
        ('{"format": "minesweeper-kit game"}', 1, "this is JSON"),
        ("5x3x4\n", None, "line 1 is a header, but no rows"),
        (GRID, None, "mine total is missing"),
        (CLEAN, 5, "line 1: the header gives a mine total of 4, not 5"),
        (f"5x3x16\n{GRID}", None, "line 1: 16 mines do not fit"),
        (f"3x5x4\n{GRID}", None, "header says 3x5, but the grid is 5x3: the width comes first"),
        (CLEAN + "HHHHH", None, "header says 5x3, but the grid is 5x4"),
        (CLEAN.replace("012FH", "012F"), None, "line 3 has 4 cells, but the header says 5"),
        (GRID[1:], 4, "line 1 has 4 cells, but line 2 has 5"),
        (CLEAN.replace("2", "9"), None, "line 3: '9' is not a cell"),
        (GRID.replace("001", "OO1"), 4, "line 1: 'O' is not a cell"),
        (GRID.replace("001HH", "Ol1oH"), 4, "line 1"),
        (CLEAN.replace("2", "\x1b"), None, r"line 3: '\\x1b' is not a cell"),
        (CLEAN.replace("012FH", "and then"), None, "line 3 is not a row"),
        (f"{GRID}  <- what now?", 4, "line 3 may be a row with a remark"),
        (f"top row: {separated(' ')}", 4, "line 1 may be a row with a remark"),
        (CLEAN + CLEAN, None, "line 5 starts a second grid"),
        (f"{GRID}\n{CLEAN}", None, "line 1 is a row, but the header is on line 4"),
        ("1,,H\n1,2,H", 1, "line 1: cell 2 is empty"),
        (",1,H\nH,1,", 1, "line 1: cell 1 is empty"),
        ("1,10,H\n1,2,H", 1, "line 1: cell 2 is '10'"),
        ("..1x\n..1x", 1, r"line 1: '\.' can be read .* minesolve or minesweepr"),
        ("..1?\n..1?", 1, r"'\.' can be read .* minesolve or codingame"),
        ("  1..\n  1..", 1, "look like a margin"),
        ("*.\n..", 1, "layout of mines, not a position"),
        ("99999x99999x1\nH", None, "line 1: a board has 1 to 1,000 rows"),
        pytest.param("9" * 5000 + "x1x1\nH", None, "far too large", id="huge size"),
        pytest.param("H" * 1001, 1, "1 to 1,000 rows", id="wide"),
        pytest.param("H\n" * 100_000, 1, "too long", id="tall"),
    ],
)
def test_a_broken_or_ambiguous_position_is_refused_with_its_cause(text, mines, message):
    with pytest.raises(FormatError, match=message):
        parse_position(text, mines=mines)


def test_an_unknown_dialect_is_refused_with_the_known_ones():
    with pytest.raises(FormatError, match="use mine, minesolve, minesweepr"):
        parse_position(CLEAN, dialect="klingon")


@pytest.mark.parametrize(("text", "mines"), [("12/HH", 1), ("1H/HH", 3), ("10/00", 1)])
def test_an_impossible_position_is_left_for_analysis_to_refuse(text, mines):
    position = parse_position(text, mines=mines)
    assert position.rules.first_click is FirstClick.UNPROTECTED
    with pytest.raises(ContradictionError):
        analyze(position)


@pytest.mark.parametrize("text", [GRID, f"5x3\n{GRID}", "  1..\n 12..\n.1..."])
def test_a_sound_grid_with_no_total_has_an_error_of_its_own(text):
    with pytest.raises(MissingTotalError):
        parse_position(text)


@pytest.mark.parametrize(
    "text",
    ["121\nHHF", "1 2 1\n? ? *\n", "3x2x99\n121\nHHF", "  5 6 7\n3 1 2 1\n4 # # F", "121/HHF"],
)
def test_a_fragment_needs_no_total_and_no_whole_board(text):
    expected = Fragment.from_grid(["121", "HHF"], hidden="H", flag="F", edges=["left"], density=0.3)
    assert parse_fragment(text, edges=iter(["left"]), density=0.3) == expected
    assert read_fragment(io.BytesIO(text.encode("utf-16")), edges="left", density=0.3) == expected


def test_the_edges_of_a_fragment_can_settle_its_symbols():
    with pytest.raises(FormatError, match="can be read as hidden or as zero"):
        parse_fragment("121\n...")
    assert str(parse_fragment("121\n...", edges=["top", "left", "right"])) == "121\nHHH"


def test_a_fragment_keeps_its_mines_and_reads_back():
    fragment = parse_fragment("232\nKH💥")
    assert fragment.known_mines == {(1, 0), (1, 2)}
    assert parse_fragment(str(fragment)) == parse_fragment(to_text(fragment)) == fragment


@pytest.mark.parametrize(("rows", "mines"), [("1*H/HHH", 1), ("2*H/FHH", 3), ("2*H/XHH", 2)])
def test_known_and_exploded_mines_read_back_from_what_the_library_prints(rows, mines):
    position = position_from(rows, mines)
    assert parse_position(str(position), mines=mines) == position
    assert parse_position(to_text(position), mines=mines) == position


def test_a_known_mine_is_written_as_a_flag_with_a_note_and_reads_back():
    position = position_from("2*H/FHH", 3)
    text = format_position(position)
    assert text == "3x2x3\n2FH\nFHH\nMSG: known mines at (0, 1)\n"
    assert parse_position(text) == position
    with pytest.raises(FormatError, match="no F is there"):
        parse_position(text.replace("(0, 1)", "(0, 2)"))


def test_a_star_is_a_flag_and_is_never_trusted():
    assert parse_position("1*H/HHH", mines=1) == position_from("1FH/HHH", 1)


METASWEEPER = """# MINESWEEPER-BOARD v0.1
# Render: ascii

author: someone
rows: 3
columns: 4
mines: 2
game_mode: classic

[real]
001*
0122
01*1

[view]
001U
012U
01UU
"""


def test_a_metasweeper_file_holds_a_position_and_its_board():
    assert parse_position(METASWEEPER) == position_from("001H/012H/01HH", 2)
    assert analyze(parse_position(METASWEEPER)).layouts == 2
    assert parse_board(METASWEEPER) == board_from("...*/..../..*.")


@pytest.mark.parametrize("view", ["001@\n012#\n01X?", "0️⃣0️⃣1️⃣💣\n0️⃣1️⃣2️⃣❌\n0️⃣1️⃣💥❓"])
def test_a_lost_game_of_metasweeper_is_read_in_either_render(view):
    text = METASWEEPER.partition("[real]")[0] + f"[view]\n{view}\n# A comment\n"
    assert parse_position(text) == position_from("001H/012F/01XH", 2)


@pytest.mark.parametrize(
    ("parse", "old", "new", "message"),
    [
        (parse_position, "[view]", "", r"needs one \[view\] section"),
        (parse_board, "[real]", "", r"needs one \[real\] section"),
        (parse_position, "mines: 2", "", "no line such as 'mines: 9'"),
        (parse_position, "rows: 3", "rows: 4", "says 4x4, but the grid is 4x3"),
        (parse_position, "012U", "012", "line 17 has 3 cells"),
        (parse_board, "mines: 2", "mines: 3", "total of 3, not 2"),
        (parse_board, "0122", "0123", "line 12: cell 4 is '3', but touches 2 mines"),
    ],
)
def test_a_broken_metasweeper_file_is_refused_with_its_cause(parse, old, new, message):
    with pytest.raises(FormatError, match=message):
        parse(METASWEEPER.replace(old, new))


def test_a_wrong_flag_does_not_change_the_odds():
    assert analyze(parse_position("F1H1HHH", mines=1)).mines == {(0, 2)}


def test_a_lost_position_is_written_with_symbols_that_other_programs_read():
    game = Game.from_board(board_from("*./.."))
    game.reveal((1, 1)), game.flag((0, 1)), game.reveal((0, 0))
    assert format_position(game.position) == "2x2x1\nHF\nH1\n"


@given(positions(max_rows=8, max_cols=8, max_hidden=64))
def test_a_written_position_reads_back(position):
    assert parse_position(format_position(position)) == position


@given(positions(), st.sampled_from(["", " ", "\t", ",", "; "]), st.randoms(use_true_random=True))
def test_the_habits_of_pasting_can_be_mixed(position, separator, rng):
    header, *rows = format_position(position).split()
    lines = [header] * rng.randint(0, 1) + [separator.join(row) for row in rows]
    habits = [
        lambda lines: [line.lower() for line in lines],
        lambda lines: [*lines, "MSG: saved"],
        lambda lines: ["```", *lines, "```"],
        lambda lines: ["Stuck in game 3, any ideas?", *lines],
        lambda lines: [f"\t{line}" for line in lines],
        lambda lines: [line + " " * rng.randint(0, 2) for line in lines],
        lambda lines: [part for line in lines for part in ("", line)],
    ]
    for habit in habits:
        lines = habit(lines) if rng.random() < 0.4 else lines
    text = rng.choice(["\n", "\r\n", "\r"]).join(lines)
    assert parse_position(text, mines=position.rules.mines) == position


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([None, "minesolve"]))
def test_blank_zeros_are_read_rightly_or_refused(seed, trimmed, dialect):
    game = Game(Rules(rows=5, cols=6, mines=4), seed=seed)
    game.reveal((seed % 5, seed % 6))
    clean = str(game.position).replace("F", "H")
    rows = clean.replace("0", " ").replace("H", ".").split("\n")
    text = "6x5x4\n" + "\n".join(row.rstrip() if trimmed else row for row in rows)
    try:
        assert str(parse_position(text, dialect=dialect)) == clean
    except FormatError:
        assert trimmed


@given(st.text("0128HFx.*?- \t,|/\n\n\n", max_size=30), st.sampled_from([None, *DIALECTS]))
def test_any_text_gives_a_position_or_a_format_error(text, dialect):
    try:
        assert parse_position(text, mines=1, dialect=dialect).rules.mines == 1
    except FormatError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize("thing", [None, Game(Rules(rows=5, cols=6, mines=4)), board_from("*.")])
def test_only_a_position_is_written_as_one(thing):
    with pytest.raises(TypeError, match="expected a Position"):
        format_position(thing)


def test_public_positions_are_written_back_unchanged(corpus):
    paths = sorted((corpus / "positions").glob("*.mine"))
    assert paths
    for path in paths:
        assert format_position(read_position(path)) == path.read_text()


@pytest.mark.parametrize("dialect", [None, "minesolve"])
@pytest.mark.parametrize("level", ["beginner", "intermediate", "expert"])
def test_minesolve_examples_match_their_mine_files(corpus, level, dialect):
    expected = read_position(corpus / "positions" / f"{level}_hard_00.mine")
    path = corpus / "dialects" / f"{level}_hard_00.txt"
    assert read_position(path, mines=expected.rules.mines, dialect=dialect) == expected
