import io
from random import Random

import numpy as np
import pytest

from minesweeper import FormatError, Game, MoveLogger, Rules, Status, analyze
from minesweeper.formats import parse_fragment, parse_position
from minesweeper.render import to_text
from tests.formats.pastes import paste, read
from tests.oracle import position_from

PLAIN, FLAGGED = "01HH/02HH/01HH", "01HH/02HH/01FH"


def lines(text):
    return text.replace(" / ", "\n")


@pytest.mark.parametrize(
    ("text", "mines", "expected"),
    [
        # Rows that look like headers.
        ("??? / 3*2 / ??? / ???", 4, "HHH/3F2/HHH/HHH"),
        ("1*1 / 222 / ???", 2, "1F1/222/HHH"),
        ("xxx / 3x2 / xxx / xxx", 4, "HHH/3H2/HHH/HHH"),
        ("--- / 3*2 / --- / ---", 4, "HHH/3F2/HHH/HHH"),
        ("? ? ? / 3 * 2 / ? ? ? / ? ? ?", 4, "HHH/3F2/HHH/HHH"),
        ("3*2 / 1?? / 1??", 1, "1HH/1HH"),
        ("6x3 / xxxxxx / 2x3x4x / xxxxxx", 7, "HHHHHH/2H3H4H/HHHHHH"),
        ("5x3 / xxxxx / 2x3x4 / xxxxx", 7, "HHHHH/2H3H4/HHHHH"),
        ("1X1 / 111 / HHH", 1, "1X1/111/HHH"),
        # Symbols with one possible meaning.
        ("01xx / 02xx / 01Fx", 3, FLAGGED),
        ("01XX / 02XX / 01FX", 3, FLAGGED),
        *[(PLAIN.replace("H", symbol), 3, PLAIN) for symbol in "-#_.■U"],
        (".1## / .2## / .1*#", 3, FLAGGED),
        ("⬜1️⃣🟦🟦 / ⬜2️⃣🟦🟦 / ⬜1️⃣🚩🟦", 3, FLAGGED),
        ("\uff10\uff11\uff1f / \uff10\uff11\uff1f", 1, "01H/01H"),
        # Totals.
        ("3 / 0 1 x x / 0 2 x x / 0 1 ! x", None, FLAGGED),
        ("3 / 01xx / 02xx / 01xx", 3, PLAIN),
        ("11 / HH", 1, "11/HH"),
        # Lists.
        *[
            (f"[[0, 1, {h}, {h}], / [0, 2, {h}, {h}], / [0, 1, {h}, {h}]]", 3, PLAIN)
            for h in ("'?'", "None", "null", "-1", "10")
        ],
        ('["01HH", "02HH", "01FH"]', 3, FLAGGED),
        ("[0][1][ ][ ] / [0][2][ ][ ] / [0][1][F][ ]", 3, FLAGGED),
        # Frames, and blank cells within them.
        ("| |1|?|?| / | |2|?|?| / | |1|?|?|", 3, PLAIN),
        ("| |1|H|H| / | |2|H|H| / | |1|H|H|", 3, PLAIN),
        ("|0|1| | | / |0|2| | | / |0|1| | |", 3, PLAIN),
        ("4x3 / ,1,?,? / ,2,?,? / ,1,?,?", 3, PLAIN),
        ("+----+ / |01--| / |02--| / |01--| / +----+", 3, PLAIN),
        ("┌────┐ / │01??│ / │02??│ / │01??│ / └────┘", 3, PLAIN),
        ("---- / 01?? / 02?? / 01?? / ----", 3, PLAIN),
        (".----. / |01??| / |02??| / |01??| / '----'", 3, PLAIN),
        ("|---| / |-1-|", 1, "HHH/H1H"),
        ("--- / -11 / -1?", 1, "000/011/01H"),
        # Labels.
        ("  A B C D / 1 ? ? ? ? / 2 ? ? 1 ? / 3 ? ? ? ?", 2, "HHHH/HH1H/HHHH"),
        ("A B C D / ? ? ? ? / ? ? 1 ?", 2, "HHHH/HH1H"),
        ("3 0 1 ? ? 3 / 2 0 2 ? ? 2 / 1 0 1 ? ? 1 /   a b c d", 3, PLAIN),
        ("Row 0: 0 1 H H / Row 1: 0 2 H H / Row 2: 0 1 H H", 3, PLAIN),
        ("0|01HH / 1|02HH / 2|01HH", 3, PLAIN),
        ("   0123 / 0  01HH / 1  02HH / 2  01HH", 3, PLAIN),
        (",c0,c1,c2,c3 / 0,0,1,H,H / 1,0,2,H,H / 2,0,1,H,H", 3, PLAIN),
        (",,,, / ,A,B,C,D / 1,0,1,?,? / ,,,, / 2,0,2,?,? / 3,0,1,?,?", 3, PLAIN),
        (",0,1,2,3 / 0,0.0,1.0,, / 1,0.0,2.0,, / 2,0.0,1.0,,", 3, PLAIN),
        (
            "     0    1   2   3 / 0  0.0  1.0 NaN NaN / 1  0.0  2.0 NaN NaN / 2  0.0  1.0 NaN NaN",
            3,
            PLAIN,
        ),
        ("  1 2 3 4 5 / 1   1 # 1 / 2   1 1 1", 1, "01H10/01110"),
        ("3x2 / 1 H H H / 2 H H H", 3, "HHH/HHH"),
        ("3x3x1 / . . . / 1 1 1 / ", 1, "HHH/111/000"),
        ("5x3 / .1 / 11 / ", 1, "H1000/11000/00000"),
        ("4x3 /   1? /   11 / ", 1, "001H/0011/0000"),
        ("1 2 2 / H H H", 2, "122/HHH"),
        ("0 0 1 H / 1 1 2 H / 1 H H H", 2, "001H/112H/1HHH"),
        ("3x2 / 123 / HHH", 2, "123/HHH"),
    ],
)
def test_a_grid_is_read_in_the_form_that_it_has(text, mines, expected):
    position = parse_position(lines(text), mines=mines)
    assert str(position).replace("\n", "/") == expected
    assert position.rules.mines == (mines or 3)


def test_a_row_that_looks_like_a_header_counts_in_the_odds():
    assert analyze(parse_position("???\n3*2\n???\n???", mines=4)).layouts == 24


def test_an_array_reads_as_numpy_prints_it():
    position = position_from("/".join(["01" + "H" * 28] * 2), 5)
    for hidden in (-1, np.nan):
        array = np.array(position.to_grid(hidden))
        assert (
            parse_position(str(array), mines=5) == parse_position(repr(array), mines=5) == position
        )


@pytest.mark.parametrize(
    ("text", "mines", "message"),
    [
        ("0,0,1,H,H / 0,1,2,F,H / 0,1,H,H,flag", 4, "line 3 may be a row with a word"),
        ("0 open 1 H / 0 1 2 H / 0 1 H H", 2, "line 1 may be a row with a word"),
        ("001HH / 012FH / 01Hflag", 4, "line 3 may be a row with a word"),
        ("001hh / 012fh / 01hhflag", 4, "line 3 may be a row with a word"),
        ('"1" / "x" / "1" / " "', 1, "may be 1x4 or 1x3"),
        ("0 1 H H / 0 2 H H / nil one H H", 3, "line 3 may be a row with a word"),
        ("0 ? ? ? / 1 ? 1 ? / 2 ? ? ?", 2, "the first column may be labels"),
        ("***** / *01?* / *01?* / *****", 1, r"'\*' may be a frame"),
        ("# 0 1 . / # 0 1 .", 1, "'#' is not a cell that goes with"),
        ("3 4 / 01?? / 02??", 1, "line 1 has 2 cells"),
        ("1,H / bomb,hidden", 1, "line 2 may be a row with a word"),
        (",1,?,? / ,2,?,? / ,1,?,?", 3, "may be 3x3, or have more blank cells"),
        (",, / 1,1,1 / ?,?,?", 1, "may be 3x2, or have more blank cells"),
        ("  1 ? ? /   2 ? ? /   1 ? ?", 3, "look like a margin.* header"),
        ("|    | / | 11 | / | 1F |", 1, "may be (4x3 or 2x2|2x2 or 4x3)"),
        ("?   ? / ? 1 ?", 1, "line 1: cell 2 is empty"),
        ("3*2 / ??? / ???", 4, "may be 3x3 or 3x2"),
        ("1 H H H / 2 H H H", 1, "may be labels or clues, so the grid may be 3x2 or 4x2"),
        ("1,2 / H,H", 1, "may be labels or clues, so the grid may be 2x1 or 2x2"),
        ("H H 1 / H H 2", 1, "the last column may be labels"),
        ("--- / 111 / ???", 1, "may be 3x3 or 3x2"),
        ("..1 / ..1 / ..1", 2, "may be 3x3, or have more blank cells.* such as 3x3"),
        (". . . / 1 1 1 / ", 1, "may be 3x2, or have more blank cells"),
        ("1 ? / 1 ?", 1, "may be 2x2, or have more blank cells"),
        ("122 /  1#F /  12#", 2, "more blank cells"),
        (",1,H / H,1,", 1, "cell 1 is empty"),
        ("1 ? ? / 2 ? 1 / 3 ? ?", 2, "the first column may be labels"),
        ("1 2 3 4 / ? ? ? ?", 2, "line 1 may be labels"),
        ("  3 4 5 / 7 # 1 # / 8 # # #", 2, "only part of a board"),
        ("  C D E / 1 # 1 # / 2 # # #", 2, "only part of a board"),
        ("My game / ---- / 1??? / ????", 2, "line 2: the grid may be 4x3 or 4x2"),
        ("##### / #01?# / #####", 1, "is not a cell that goes with"),
        ("01@ / 01@", 1, "'@' is not a cell.*--hidden=\"@\""),
        ("-8# / -1#", 1, "no reading is a possible position .*the 8 at"),
        ("2x2 / 1F / 1X", 1, "'X' can be read as hidden or as exploded"),
        ("11 / HH / HH", None, "the mine total is missing"),
        ("2x1x1 / 1H / 9x9x10 / 1H", 1, "line 3 starts a second grid"),
        ("1H / And then / 1H", 1, "give one grid"),
        ("[[0, 1, ..., -1], / [0, 1, ..., -1]]", 1, r"cell 3 is '\.\.\.'"),
    ],
)
def test_what_may_be_two_things_is_refused_by_name(text, mines, message):
    with pytest.raises(FormatError, match=message):
        parse_position(lines(text), mines=mines)


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        ("..1x / ..1x", {".": "zero"}, "001H/001H"),
        ("..1x / ..1x", {".": "hidden"}, "HH1H/HH1H"),
        ("01#? / 01##", {"?": "H"}, "01HH/01HH"),
        ("+--+ / 1221 / 0000", {"+": "flag"}, "FHHF/1221/0000"),
        ("==== / 1221", {"=": "hidden"}, "HHHH/1221"),
        ("eacP / eacc", {"e": 0, "a": 1, "c": "hidden", "P": "flag"}, "01HF/01HH"),
        (
            "empty 1 covered / empty 1 bang",
            {"empty": "zero", "covered": "hidden", "bang": "exploded"},
            "01H/01X",
        ),
        ("1k / hh", {"k": "known"}, "1K/HH"),
        ("[[0, 0, 9], [0, 1, 9]]", {0: "hidden", 9: "mine"}, "HHH/H1H"),
        ("01   / 01  ", {" ": "hidden"}, "01HH/01HH"),
        (",1,?,? / ,1,?,?", {"": "zero"}, "01HH/01HH"),
        ("  1 ? /   1 ?", {" ": "zero"}, "01H/01H"),
        ("1◼️ / 1◼️", {"◼️": "flag"}, "1F/1F"),
    ],
)
def test_a_caller_can_say_what_a_symbol_means(text, symbols, expected):
    assert str(parse_position(lines(text), mines=2, symbols=symbols)).split() == expected.split("/")


def test_a_symbol_overrides_the_dialect():
    position = parse_position("-1!\n-1?", mines=1, dialect="tatham", symbols={"!": "exploded"})
    assert str(position) == "01X\n01H"


@pytest.mark.parametrize(
    ("symbols", "error", "message"),
    [
        ({".": "covered"}, FormatError, "use hidden, zero, flag"),
        ({"hidden": "."}, FormatError, "'hidden' cannot mean '.'"),
        ({",": "zero"}, FormatError, "sets cells apart"),
        (".=zero", TypeError, "maps each symbol"),
    ],
)
def test_a_meaning_that_is_none_is_refused(symbols, error, message):
    with pytest.raises(error, match=message):
        parse_position("1.", mines=1, symbols=symbols)


def test_a_generated_paste_is_read_rightly_or_refused():
    """A sample of tests/benchmarks/pastes.py. A header and the symbols settle most doubts."""
    refused = unread = 0
    for seed in range(400):
        text = paste(seed)
        if isinstance(found := read(text), FormatError):
            refused += 1
            found = read(paste(seed, headed=True), symbols=text.symbols)
        if isinstance(found, FormatError):
            unread += 1
        else:
            assert found == text.rows, seed
    assert 0 < refused < 50
    assert unread < 15


def random_game(seed, observers=()):
    rng = Random(seed)
    rows, cols = rng.choice([(1, 7), (12, 1), (2, 2), (3, 3), (9, 9), (12, 13), (3, 103)])
    rules = Rules(rows=rows, cols=cols, mines=1 + rows * cols // 7, first_click="unprotected")
    game = Game(rules, seed=seed, lives=rng.choice([1, 1, 2]), observers=observers)
    for _ in range(rng.randint(0, 10)):
        if game.status is Status.PLAYING:
            rng.choice([game.reveal, game.reveal, game.flag, game.chord])(rng.choice(rules.cells()))
    return game


def test_a_drawn_position_reads_back_with_any_options():
    for seed in range(80):
        game, rng = random_game(seed), Random(seed)
        cells = game.rules.cells()
        text = to_text(
            game.position,
            board=rng.choice([None, game.board]),
            highlight=rng.sample(cells, rng.randint(0, 4)),
            best=rng.choice([None, *cells]),
            color=rng.random() < 0.3,
            **rng.choice([{}, {"narrow": True}, {"odds": analyze(game.position)}]),
        )
        assert parse_position(text, mines=game.rules.mines) == game.position, text


def test_a_finished_game_reads_back_from_its_log_and_from_str():
    endings = []
    for seed in range(100):
        log = io.StringIO()
        game = random_game(seed, [MoveLogger(log)])
        if game.status is not Status.PLAYING:
            endings.append(game.status)
            dialect = None if "H" in str(game) else "minesweeper-kit"
            assert (
                parse_position(str(game), mines=game.rules.mines, dialect=dialect) == game.position
            )
            assert parse_position(log.getvalue()) == game.position
    assert set(endings) == {Status.WON, Status.LOST}


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("corner", [(0, 0), (1, 1), (0, 3), (5, 8)])
def test_a_cropped_board_is_read_only_as_a_fragment(corner, narrow):
    game = Game(Rules(rows=12, cols=13, mines=20), seed=1)
    game.reveal((3, 3))
    with pytest.raises(FormatError, match="only part of a board"):
        parse_position(to_text(game.position, crop=[corner, (8, 11)], narrow=narrow), mines=20)
    piece = parse_fragment(to_text(game.position, crop=[corner, (8, 11)], narrow=narrow))
    assert str(piece).split() == [row[corner[1] : 12] for row in str(game).split()[corner[0] : 9]]
