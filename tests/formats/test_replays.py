import io
import json
import logging
import re
import subprocess
import sys
from pathlib import Path

import pytest

from minesweeper import FirstClick, FormatError, Move, Status
from minesweeper.formats import load_game, read_replay, save_game
from tests.formats.videos import EVENTS, avf, evf, rmv
from tests.oracle import board_from

SAMPLES = Path(__file__).parent / "samples"
RAWVF = (SAMPLES / "game.rawvf").read_text()
MOVES = (Move.reveal((0, 0)), Move.flag((2, 0)), Move.chord((1, 1)))


def read(data):
    return read_replay(io.BytesIO(data.encode() if isinstance(data, str) else data))


def after(buttons, marks="Off"):
    """Replay buttons such as ``rc20`` (row 2, column 0), which follow a click on (0, 0)."""
    head = RAWVF[: RAWVF.index("0.250")].replace("Status: Won\n", "").replace("Off", marks)
    events = [f"1.0 {b[:2]} ({int(b[3]) * 16} {int(b[2]) * 16})" for b in buttons.split()]
    return read(head + "\n".join(events))


FORMS = {
    "rawvf": RAWVF,
    "no Events line": RAWVF.replace("Events:\n", ""),
    "no Board line": RAWVF.replace("Board:\n", ""),
    "cr cr lf": RAWVF.replace("\n", "\r\r\n"),
    "blank lines and spaces": RAWVF.replace("\n", "  \n\n"),
    "utf-16": RAWVF.encode("utf-16"),
    "upper case": RAWVF.upper().replace(": PLAYER", ": player"),
    "unknown keys": "A title\nSkin: 3.1\nTimestamp: 5.6.2021.11:07:48\n" + RAWVF,
    "no columns": re.sub(r" \d \d \(", " (", RAWVF),
    "held buttons": RAWVF.replace("8)", "8) (l)").replace("40)", "40) ()"),
    "large cells": "SquareSize: 160\n" + re.sub(r" \d \d \((\d+) (\d+)", r" (\g<1>0 \g<2>0", RAWVF),
    "notes": RAWVF.replace("0.250", "number1 1 2\nCell opened (Number 1) 1 2\n0.0 start\n0.250"),
    "no first press": RAWVF.replace("0.000 lc 1 1 (8 8)\n", ""),
    "negative time": RAWVF.replace("0.000 lc", "-0.120 lc"),
    "decimal commas": RAWVF.replace(".", ","),
    "clicks after the end": RAWVF + "2.0 lr 4 1 (56 8)\n",
    "avf": avf(),
    "rmv 1": rmv(1),
    "rmv 2": rmv(2),
    "evf": evf(),
    "evf by buttons alone": evf([(time, code[0], *cell) for time, code, *cell in EVENTS]),
    "evf with one press for a chord": evf([*EVENTS[:5], (950, "cc", 1, 1), *EVENTS[6:]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_one_game_gives_the_same_replay(form):
    replay = read(FORMS[form])
    assert replay.game.board == board_from("...*/..../*...")
    assert (replay.game.history, replay.game.status) == (MOVES, Status.WON)
    assert (replay.times, replay.clicks, replay.player) == ((0, 0.5, 1), 3, "player")


@pytest.mark.parametrize(
    ("buttons", "moves", "clicks"),
    [
        ("lc20 lr21", "reveal", 1),
        ("lc21 lr29", "", 0),
        ("rc20 rr20 rc20 rr20", "flag unflag", 2),
        ("rc20 rr20 lc20 lr20", "flag", 2),
        ("rc20 lc11 lr11 rr11", "flag chord", 2),
        ("rc20 rr20 rc11 lc11 rr11 lr11", "flag chord", 2),
        ("lc11 rc11 rr11 lr20", "", 1),
        ("lc20 rc20 lr20 rr20", "", 1),
        ("lc11 rc11 rr11 lr11 lc21 lr21", "reveal", 2),
        ("rc20 rr20 mc11 mr11", "flag chord", 2),
        ("rc20 rr20 sc11 lr11", "flag chord", 2),
        ("rc20 rr20 lc11 lr11", "flag", 2),
        ("mt00 rc20 rr20 rc20 rr20 rc20 rr20", "flag unflag", 3),
    ],
)
def test_buttons_become_moves(buttons, moves, clicks):
    replay = after(buttons)
    assert [move.action.value for move in replay.game.history[1:]] == moves.split()
    assert replay.clicks == 1 + clicks


@pytest.mark.parametrize(("marks", "flags"), [("Off", {(2, 0)}), ("On", set())])
def test_a_question_mark_takes_a_right_click_of_its_own(marks, flags):
    assert after("rc20 rr20 " * 3, marks).game.position.flags == flags


def test_flags_placed_before_the_start_are_moves():
    events = EVENTS[:2] + EVENTS[4:]
    for data in rmv(events=events, preflags=[(2, 0)]), evf([(0, "pf", 2, 0), *events]):
        assert read(data).game.history == (MOVES[1], MOVES[0], MOVES[2])


def test_a_replay_has_a_safe_first_click_and_no_seed_even_once_saved(tmp_path):
    save_game(read(RAWVF).game, tmp_path / "game.json")
    game = load_game(tmp_path / "game.json")
    assert (game.rules.first_click, game.seed, game.history) == (FirstClick.SAFE, None, MOVES)


def test_a_saved_game_reads_as_a_replay_without_times():
    replay = read_replay(SAMPLES / "game-v1.json")
    assert (replay.times, replay.clicks, replay.game.seed) == (None, 3, 7)


def test_a_name_survives_its_encoding():
    assert read(RAWVF.replace(": player", ": Zoë: 1").encode("cp1252")).player == "Zoë: 1"


@pytest.mark.parametrize("name", ["team: me", "\u96f7\u5b50", ""])
def test_an_avf_name_can_hold_any_text(name):
    assert read(avf(name.encode())).player == name


def test_a_flood_of_lines_is_refused():
    with pytest.raises(FormatError, match="too long for a replay"):
        read(RAWVF + "?\n" * 2_000_000)


BROKEN = {
    "not a replay or a saved game": "3x2x1\n01H\n01F",
    "no Height line": RAWVF.replace("Height: 3\n", ""),
    "line 3: Width is 'four'": RAWVF.replace("Width: 4", "Width: four"),
    "line 3: a board has 1 to 1,000": RAWVF.replace("Width: 4", "Width: 999999"),
    "line 4 gives 'Width' a second value": "Width: 5\n" + RAWVF,
    "SquareSize cannot be 0": "SquareSize: 0\n" + RAWVF,
    "line 5: Mines is 3, but the board has 2": RAWVF.replace("Mines: 2", "Mines: 3"),
    "line 10 has 3 cells, but Width is 4": RAWVF.replace("\n0000", "\n000"),
    "line 11: 'Events:' is not row 3": RAWVF.replace("\n0000", ""),
    "line 12: the board has more rows": RAWVF.replace("Events:", "0000"),
    "line 16: .* is not a mouse event": RAWVF.replace("rc 1 3 (8 40)", "rc 1 3 (8"),
    "line 16: '0.500 zz": RAWVF.replace("0.500 rc", "0.500 zz"),
    "was won, but its clicks leave it playing": RAWVF[: RAWVF.index("0.900")],
    "was lost, but its clicks leave it won": rmv(ending=15),
    "starts a second replay": RAWVF + RAWVF,
    "EVF version 4": b"\4" + evf()[1:],
    "recursive": evf(mode=11),
    "RMV file is damaged: .*version": b"*rmv\0\7" + rmv()[6:],
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_replay_is_refused_with_its_cause(message):
    with pytest.raises(FormatError, match=message):
        read(BROKEN[message])


@pytest.mark.parametrize("write", [avf, rmv, evf])
def test_a_cut_off_video_is_refused_and_never_hangs(write, tmp_path):
    data, path = write(), tmp_path / f"game.{write.__name__}"
    for length in range(len(data) - (len("Arbiter") if write is avf else 0)):
        path.write_bytes(data[:length])
        with pytest.raises(FormatError):
            read_replay(path)


def test_a_damaged_video_prints_nothing(capsys, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(FormatError):
        patch.setattr(logging.root, "handlers", [])  # As it is outside pytest.
        read(rmv()[:-4] + bytes(50))
    assert capsys.readouterr() == ("", "")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sweeping_view.avf", None)
    with pytest.raises(ModuleNotFoundError, match=r"\[replays\]"):
        read(avf())


def test_real_games_replay_to_their_recorded_results(corpus):
    answers = json.loads((corpus / "replays" / "answers.json").read_text())
    assert answers
    for name, answer in answers.items():
        game = read_replay(corpus / "replays" / name).game
        assert answer == {
            "rows": game.rules.rows,
            "cols": game.rules.cols,
            "mines": game.rules.mines,
            "three_bv": game.board.three_bv,
            "status": game.status.value,
            "open_cells": len(game.position.numbers()),
        }, name


def test_clicks_match_the_count_in_a_real_header(corpus):
    path = corpus / "replays" / "arbiter52_raw.txt"
    assert read_replay(path).clicks == int(re.search(r"RAW_Clicks: (\d+)", path.read_text())[1])


PEER = """
import sys, ms_toollib
video = ms_toollib.AvfVideo(sys.argv[1])
video.parse(), video.analyse()
video.current_time = 1e8
video.generate_evf_v3_raw_data()
video.save_to_evf_file("game")
print(video.cl)
"""


@pytest.mark.parametrize("stem", ["arbiter_beg", "Cus_8x30_30mines"])
def test_a_real_game_is_the_same_as_rawvf_avf_and_a_peers_evf(corpus, tmp_path, stem):
    pytest.importorskip("ms_toollib")
    video = corpus / "replays" / f"{stem}.avf"
    # In a process of its own, because the peer aborts on any fault.
    clicks = int(subprocess.check_output([sys.executable, "-c", PEER, video], cwd=tmp_path))
    text = read_replay(video.with_suffix(".rawvf"))
    for replay in read_replay(video), read_replay(tmp_path / "game.evf"):
        assert (replay.game.history, replay.clicks) == (text.game.history, clicks)
        assert replay.times == pytest.approx(text.times, abs=0.002)
