from xml.etree import ElementTree

import pytest
from PIL import Image

from minesweeper import analyze, hint, rank_moves, solve_endgame
from minesweeper.cli.output import PNG
from minesweeper.formats import parse_position
from minesweeper.render import to_text
from tests.cli.command import answer, output, refusal, run
from tests.oracle import wins_by_first_cell
from tests.screenshots.pictures import MARGIN, ROWS, picture, played


def test_the_odds_are_rows_with_null_where_open():
    told = answer("analyze", "-", "--mines", 2, stdin="H1H1HHH")
    third = pytest.approx(1 / 3)
    assert told["probabilities"] == [[third, None, pytest.approx(2 / 3), None, *[third] * 3]]


def test_the_best_move_is_the_hint_and_leads_the_list():
    text = "4x4x6\n2HHH\nHHHH\nHH4H\nHHHH"
    advice, told = hint(parse_position(text)), answer("analyze", "-", "--top", 3, stdin=text)
    assert (tuple(told["best"]), told["reason"]) == (advice.move.cell, advice.text)
    assert told["candidates"][0]["cell"] == told["best"]


def test_where_the_search_ends_the_best_move_is_the_one_that_wins_most():
    text = "4x4x4\n1HHH\nHHHH\nHH2H\nHHHH"
    endgame, told = solve_endgame(parse_position(text)), answer("analyze", "-", stdin=text)
    assert tuple(told["best"]) == endgame.cell
    assert told["win_probability"] == float(endgame.win_probability)


def test_an_endgame_has_its_exact_chance_to_win():
    assert answer("analyze", "-", stdin="2x2x1\n11\nHH")["win_probability"] == 0.5
    assert "best play: 50.0% (1/2)" in output("analyze", "-", stdin="2x2x1\n11\nHH")


def test_a_wrong_flag_is_pointed_out_and_changes_no_odds():
    clean, flagged = "3x2x2\nHHH\n121", "3x2x2\nHFH\n121"
    told = answer("analyze", "-", stdin=flagged)
    assert told["probabilities"] == answer("analyze", "-", stdin=clean)["probabilities"]
    assert (told["wrong_flags"], told["best"]) == ([[0, 1]], [0, 1])
    assert "Wrong flags, on cells that are safe: (0, 1)" in output("analyze", "-", stdin=flagged)
    assert "Wrong flags" not in output("analyze", "-", stdin=clean)


@pytest.mark.parametrize("text", ["2x1x1\n1H", "2x1x2\nHH"])
def test_with_only_mines_left_there_is_no_best_move(text):
    assert answer("analyze", "-", stdin=text)["best"] is None
    assert "The game is won" in output("analyze", "-", stdin=text)


def test_a_count_too_long_to_print_is_rounded():
    text = "160x160x5000\n1" + "H" * 159 + "\n" + ("H" * 160 + "\n") * 159
    assert "about 10^548" in output("analyze", "-", stdin=text)


def test_the_picture_names_the_best_move(tmp_path):
    output("analyze", "-", "--svg", tmp_path / "odds.svg", stdin="3x2x2\nHHH\n121")
    words = " ".join(ElementTree.parse(tmp_path / "odds.svg").getroot().itertext()).split()
    assert "Best move: reveal (0, 1)" in " ".join(words)


def test_the_picture_never_replaces_the_position(tmp_path):
    path = tmp_path / "position.mine"
    path.write_text("2x2x1\n11\nHH")
    assert "also an input" in refusal("analyze", path, "--svg", path)
    assert path.read_text() == "2x2x1\n11\nHH"


@pytest.mark.parametrize(
    ("words", "text", "cause"),
    [
        (("--json",), "2x2x1\n12\nHH", "(0, 1)"),
        (("--edges", "top", "--mines", 1), "11\nHH", "drop --mines"),
        (("--edges", "up"), "11\nHH", "top,left,bottom,right"),
        (("--top", 2), "11\nHH", "drop --top"),
        (("--png", "odds.png"), "2x2x1\n11\nHH", "--svg"),
        ((), "3x2x1\n11H\nHH", "line 3"),
        (("--budget", 0), "4x2x3\nH2H1\nHHHH", "budget"),
    ],
)
def test_a_position_with_no_exact_answer_is_refused(words, text, cause):
    assert cause in refusal("analyze", "-", *words, stdin=text)


def test_the_top_moves_are_the_ranking_filled_up_to_the_number_asked_for():
    text = "9x9x14\n1" + "H" * 8 + "\n" + "HHHHHHHHH\n" * 8
    ranked = rank_moves(parse_position(text))
    told = answer("analyze", "-", "--top", 3, stdin=text)["candidates"]
    assert [(tuple(one["cell"]), one["kind"]) for one in told] == [
        (one.cell, one.kind.value) for one in ranked[:3]
    ]
    assert len(answer("analyze", "-", "--top", 20, stdin=text)["candidates"]) == 20
    table = output("analyze", "-", "--top", 3, stdin=text).rpartition("\n\n")[2]
    assert all(str(one.cell) in table for one in ranked[:3])
    assert max(map(len, table.splitlines())) <= 80
    assert answer("analyze", "-", stdin=text)["candidates"] == []


def test_playouts_agree_with_an_exhaustive_search():
    text = "4x3x4\n1HHH\nHHF2\nH2HH"
    wins, layouts = wins_by_first_cell(parse_position(text))
    options = "--top", 9, "--playouts", 100, "--workers", 1
    told = answer("analyze", "-", *options, stdin=text)["candidates"]
    assert len({wins[tuple(one["cell"])] for one in told}) > 2
    for one in told:
        exact, played = wins[tuple(one["cell"])] / layouts, one["playouts"]
        assert one["win_probability"] == pytest.approx(exact)
        # Twice the 95% interval, as nine of them must all hold.
        assert abs(played["win_rate"] - exact) < played["high"] - played["low"] < 0.25


def test_a_won_game_has_no_candidates():
    assert answer("analyze", "-", "--playouts", 5, stdin="2x1x1\n1H")["candidates"] == []


def test_a_contradiction_marks_the_numbers_that_clash():
    status, out, err = run("analyze", "-", stdin="4x2x2\n131H\nHH1H")
    assert (status, out) == (2, "")
    assert "(3)" in err
    assert err.count(")", 0, err.index("minesweeper:")) == 1


def test_a_mine_that_went_off_is_certain_and_ends_the_game():
    told = answer("analyze", "-", "--mines", 1, stdin="X1HH")
    assert (told["probabilities"], told["best"]) == ([[1, None, 0, 0]], None)
    assert "The game is lost" in output("analyze", "-", "--mines", 1, stdin="X1HH")


def test_the_sides_of_text_with_no_total_are_open_unless_they_are_named():
    assert answer("analyze", "-", stdin="11H\nHHH")["safes"] == []
    told = answer("analyze", "-", "--edges", "top,left", stdin="11H\nHHH")
    assert (told["safes"], told["edges"], told["total"]) == (
        [[0, 2], [1, 2]],
        ["top", "left"],
        None,
    )


@pytest.mark.parametrize("text", ["11H\nHHH", "2H\nHH", "3H\nHH"])
def test_every_output_for_a_fragment_names_the_density(tmp_path, text):
    words = "analyze", "-", "--edges", "all"
    assert "density of 20" in " ".join(
        output(*words, "--svg", tmp_path / "a.svg", stdin=text).split()
    )
    drawn = " ".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "density of 20" in " ".join(drawn.split())
    assert answer(*words, stdin=text)["density"] == 0.2


def screenshot(path, rows=ROWS, crop=None):
    picture(rows).crop(crop).save(path, "PNG")
    return path


def test_a_screenshot_is_printed_as_read_and_drawn_over(tmp_path):
    shot, drawn = screenshot(tmp_path / "no extension"), tmp_path / "odds.png"
    printed, position = output("analyze", shot, "--png", drawn), played().position
    assert to_text(position, narrow=True) in printed
    assert "implies 10 mines" in printed
    before, after = Image.open(shot), Image.open(drawn)
    assert after.size == before.size
    for (row, col), chance in analyze(position).probabilities.items():
        corner = MARGIN + 28 * col + 8, MARGIN + 28 * row + 21
        red, green, _ = after.getpixel(corner)
        assert chance != 0 or green > red + 50
    assert PNG.may_replace(drawn)
    assert not PNG.may_replace(shot)
    assert "also an input" in refusal("analyze", shot, "--png", shot, "--force")


@pytest.mark.slow
def test_a_total_is_used_only_for_a_whole_board(tmp_path):
    corner = screenshot(tmp_path / "corner.png", crop=(0, 0, MARGIN + 6 * 28, MARGIN + 7 * 28))
    told = answer("analyze", corner, "--png", tmp_path / "odds.png")
    assert (told["edges"], told["total"], told["density"]) == (["top", "left"], None, 0.2)
    assert Image.open(tmp_path / "odds.png").height > Image.open(corner).height  # The density.
    assert "bottom and right" in refusal("analyze", corner, "--mines", 10)
    close = screenshot(tmp_path / "close.png", crop=(MARGIN, MARGIN, *[MARGIN + 9 * 28] * 2))
    assert answer("analyze", close)["total"] is None
    assert answer("analyze", close, "--edges", "all")["total"] == 10


@pytest.mark.slow
def test_a_standard_size_with_too_many_mines_is_a_fragment(tmp_path):
    rows = ("HHHHHHHHH", "H3HH4HH3H", "HHHHHHHHH") * 3
    told = answer("analyze", screenshot(tmp_path / "dense.png", rows))
    assert (tuple(told["rows"]), len(told["edges"]), told["total"]) == (rows, 4, None)
