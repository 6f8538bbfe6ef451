import csv
import json
import os
from pathlib import Path

import pytest

from minesweeper import EXPERT, Rules, review
from minesweeper.formats import parse_position, read_replay, save_game
from tests.cli.command import answer, output, refusal, run
from tests.coach.games import forgiven, lucky, played

REPLAY = Path(__file__).parents[1] / "formats" / "samples" / "game.rawvf"


def saved(folder, layout, *cells):
    save_game(played(layout, *cells), folder / "game.json")
    return folder / "game.json"


def test_a_replay_gets_its_moves_and_its_speed():
    fields = answer("review", REPLAY)
    assert (fields["status"], fields["three_bv"], fields["three_bv_per_second"]) == ("won", 2, 2)
    assert [move["action"] for move in fields["moves"]] == ["reveal", "flag", "chord"]
    assert "1.00 s (2.00 3BV/s)" in output("review", REPLAY)


def test_a_mistake_is_shown_with_its_position_and_a_better_cell(tmp_path):
    path = saved(tmp_path, "*...", (0, 1), (0, 0))
    text = output("review", path)
    assert text.startswith("Result:     lost by a mistake at move 2 (needless guess)\n")
    assert "Its risk was 50.0%. (0, 3) was safe. " in " ".join(text.split())
    assert "needless guess <- fatal" in text
    assert "(#)1 #[#]" in text
    position = answer("review", path)["moves"][1]["position"]
    assert parse_position(position).numbers() == {(0, 1): 1}


def test_a_loss_on_a_necessary_guess_is_bad_luck(tmp_path):
    assert "lost to bad luck" in output("review", saved(tmp_path, "*.", (0, 0)))


def test_moves_that_risk_nothing_are_listed_on_request():
    assert "reveal (0, 0)" not in output("review", REPLAY)
    assert "reveal (0, 0)" in output("review", REPLAY, "--all")


def test_a_players_name_stays_text():
    text = output("review", "-", stdin=REPLAY.read_text().replace(": player", ": \x1b[2J\x07me"))
    assert "Player:     \\x1b[2J\\x07me\n" in text


def test_a_bad_file_gets_one_line(tmp_path):
    assert "not a replay or a saved game" in refusal("review", "-", stdin="hello")
    assert "missing.avf" in refusal("review", tmp_path / "missing.avf")


@pytest.mark.parametrize("rules", [EXPERT, Rules(rows=4, cols=120, mines=90)])
def test_mistakes_are_cropped_to_fit_eighty_columns(tmp_path, rules):
    save_game(lucky(rules, seed=2, clicks=12), tmp_path / "game.json")
    text = output("review", tmp_path / "game.json")
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("(cropped)") >= text.count("Its risk was") > 5


def test_json_has_the_players_statistics_and_marks_the_fatal_move(tmp_path):
    fields = answer("review", REPLAY)
    names = ["left_clicks", "right_clicks", "chords", "effective_clicks", "correctness"]
    result = review(read_replay(REPLAY))
    for name in [*names, "throughput", "openings", "islands", "zini"]:
        assert fields[name] == getattr(result, name) is not None
    moves = answer("review", saved(tmp_path, "*...", (0, 1), (0, 0)))["moves"]
    assert [move["fatal"] for move in moves] == [False, True]


def test_html_writes_the_page_beside_the_usual_output(tmp_path):
    page = tmp_path / "page.html"
    assert output("review", REPLAY, "--html", page) == output("review", REPLAY)
    assert page.read_text() == review(read_replay(REPLAY)).to_html()


def test_options_that_do_not_go_together_are_refused(tmp_path):
    game = saved(tmp_path, "*.", (0, 0))
    before = game.read_bytes()
    assert "also an input" in refusal("review", game, "--html", game)
    assert "one game" in refusal("review", game, REPLAY, "--html", tmp_path / "page.html")
    assert "not both" in refusal("review", game, "--json", "--csv")
    assert "lists no moves" in refusal("review", tmp_path, "--all")
    assert (game.read_bytes(), list(tmp_path.iterdir())) == (before, [game])


@pytest.fixture
def folder(tmp_path):
    """A timed win of 2 3BV, and a lost game with no times in a folder of its own."""
    (tmp_path / "A.RAWVF").write_bytes(REPLAY.read_bytes())
    (tmp_path / "older").mkdir()
    saved(tmp_path / "older", ".*.*.", (0, 0), (0, 1))
    return tmp_path


def test_a_folder_gets_a_row_for_each_game_and_totals(folder):
    clicks = answer("review", REPLAY)["clicks"]
    heading, won, lost, total = (line.split() for line in output("review", folder).splitlines())
    assert heading[:4] == ["result", "time", "3BV", "3BV/s"]
    assert (won[:4], lost[:4]) == (["won", "1.00", "2", "2.00"], ["lost", "-", "1", "-"])
    assert total[:8] == ["1", "of", "2", "won", "1.00", "3", "2.00", str(clicks + 2)]
    assert answer("review", folder)["totals"]["efficiency"] == 3 / (clicks + 2)


def test_each_row_of_json_is_that_games_own_review(folder):
    for game in answer("review", folder, "--all")["games"]:
        assert answer("review", game.pop("file")) == game
    assert "moves" not in answer("review", folder)["games"][0]


def test_a_file_that_is_named_twice_counts_once(folder):
    assert answer("review", folder, folder / "older" / ".." / "A.RAWVF")["totals"]["games"] == 2


def test_a_file_that_cannot_be_read_is_named_and_the_rest_go_on(folder):
    (folder / "0.avf").write_bytes(b"\0\1")
    (folder / "photo.png").write_bytes(b"\0\1")
    (folder / "._A.RAWVF").write_bytes(b"\0\1")
    status, out, err = run("review", folder, folder / "gone.rmv", "--json")
    found = json.loads(out)
    assert (status, len(found["games"])) == (1, 2)
    assert [Path(error["file"]).name for error in found["errors"]] == ["0.avf", "gone.rmv"]
    assert len(err.splitlines()) == 3
    assert all(name in err for name in ("0.avf", "gone.rmv", "photo.png"))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_folder_without_games_is_refused_without_waiting_on_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    assert "no file in this folder ends in" in refusal("review", tmp_path)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=HYPERLINK(A1)", "'=HYPERLINK(A1)"),
        ("@me", "'@me"),
        ("-=Ace=-", "'-=Ace=-"),
        ("a;+1", "a;'+1"),
        ("007", "'007"),
        ("1/2", "'1/2"),
        ('Al, "Bo" 匿', 'Al, "Bo" 匿'),
        ("a\x1bb", "a\\x1bb"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(name, cell):
    replay = REPLAY.read_text().replace(": player", f": {name}")
    game, total = csv.DictReader(output("review", "-", "--csv", stdin=replay).splitlines())
    assert (game["player"], game["three_bv"], game["status"]) == (cell, "2", "won")
    assert (total["file"], total["three_bv"], total["status"]) == ("total", "2", "")


@pytest.mark.parametrize(("more", "unit"), [((), "moves"), (("--csv",), "games")])
def test_a_long_review_shows_its_progress_apart_from_the_answer(monkeypatch, more, unit):
    quiet = output("review", REPLAY, *more)
    monkeypatch.setattr("minesweeper.cli.output.QUIET_SECONDS", 0)
    monkeypatch.setattr("minesweeper.cli.output.LOG_SECONDS", 0)
    status, out, err = run("review", REPLAY, *more)
    assert (status, out) == (0, quiet)
    assert f" {unit}/s" in err


def test_html_never_replaces_a_replay_but_does_replace_its_own_page(tmp_path):
    first, second, page = tmp_path / "a.rawvf", tmp_path / "b.rawvf", tmp_path / "page.html"
    for path in first, second:
        path.write_bytes(REPLAY.read_bytes())
    assert "not a review page" in refusal("review", "--html", first, second)
    assert first.read_bytes() == REPLAY.read_bytes()
    assert output("review", first, "--html", page) == output("review", second, "--html", page)


def test_a_mode_forgiven_guesses_and_lost_lives_are_shown(tmp_path):
    save_game(forgiven(), path := tmp_path / "game.json")
    assert "50.0%  forgiven guess" in output("review", path)
    assert answer("review", path)["mode"] == "forgiving"
    assert "game.json (forgiving)" in output("review", tmp_path)
    save_game(played("*..", (0, 0), lives=2), path)
    assert "necessary guess <- lost a life" in output("review", path)
    assert answer("review", path)["moves"][0]["lives_lost"] == 1


def test_a_mode_stays_text_in_a_spreadsheet():
    assert ",'=A1," in output("review", "-", "--csv", stdin="Mode: =A1\n" + REPLAY.read_text())
