import io
import re
import struct
import tracemalloc
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import Board, FirstClick, FormatError, Move, Status, Verdict, review
from minesweeper.formats import binary_replays, load_game, rawvf, read_replay, save_game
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


def counts(replay):
    return replay.left_clicks, replay.right_clicks, replay.chords, replay.effective_clicks


def from_0(text):
    return re.sub(r" (\d) (\d) \(", lambda at: f" {int(at[1]) - 1} {int(at[2]) - 1} (", text)


def enlarged(text):
    return re.sub(r"\((\d+) (\d+)", lambda at: f"({int(at[1]) * 4} {int(at[2]) * 4}", text)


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
    "no Mines line": RAWVF.replace("Mines: 2\n", ""),
    "cells from 0": from_0(RAWVF),
    "cells from 1, of no stated size": enlarged(RAWVF),
    "cells from 0, of no stated size": enlarged(from_0(RAWVF)),
    "cells that the pixels belie": re.sub(r" \d \d \(", " 9 9 (", RAWVF),
    "cheats that are off": "Lives: 1\nAutoflag: Off\nSuperFlag: off\n" + RAWVF,
    "notes": RAWVF.replace("0.250", "number1 1 2\nCell opened (Number 1) 1 2\n0.0 start\n0.250"),
    "no first press": RAWVF.replace("0.000 lc 1 1 (8 8)\n", ""),
    "negative time": RAWVF.replace("0.000 lc", "-0.120 lc"),
    "decimal commas": RAWVF.replace(".", ","),
    "clicks after the end": RAWVF + "2.0 lr 4 1 (56 8)\n",
    "a move with both buttons held": RAWVF.replace("(8 30)", "(8 30) (lr)"),
    "a move with other buttons held": RAWVF.replace("mv 1 2 (8 30)", "mv (-8 30) (mr)"),
    "a clock that starts early": RAWVF.replace("\n1.", "\n8.").replace("\n0.", "\n7."),
    "avf": avf(),
    "avf with a stray bracket": avf(checks=b"[0|\7[").replace(b"[0|\7[\3", b"\3"),
    "avf with no notes": avf(notes=False),
    "avf with a shift click": avf([*EVENTS[:5], (900, "sc", 1, 1), EVENTS[7]]),
    "rmv 1": rmv(1),
    "rmv 1 with # in the name": rmv(1, result=b"\nNAME:a#b:c#3BV:2#\n"),
    "rmv 1 with no 3BV": rmv(1, result=b"\nLEVEL:Custom#\n"),
    "rmv 1 with a change of clock": rmv(1, extra=b"\0\3\3\3\3"),
    "rmv 2": rmv(2),
    "rmv 2 with no guessing": rmv(2, mode=5),
    "rmv 2 with short moves and changes to cells": rmv(2, extra=b"\x1c\3\x10\x12\3\n" * 2000),
    **{f"evf {version}": evf(version) for version in range(5)},
    "evf 2 that is numbered 0": b"\0" + evf(2)[1:],
    "evf with a checksum": evf()[:-1] + b"\0" + b"\3" * 32,
    "evf by buttons alone": evf(3, [(t, code[0], *at) for t, code, *at in EVENTS if code != "mv"]),
    "evf with one press for a chord": evf(3, [*EVENTS[:6], (950, "cc", 1, 1), *EVENTS[7:]]),
    "evf that starts at the press": evf(3, [EVENTS[0], *[(t + 83, *e) for t, *e in EVENTS[1:]]]),
    "evf 4, converted": evf(4, summary=0x88),
    "evf 4 with events of state, cells and metrics": evf(
        4, extra=b"\x5c\3" + b"\x6f\3\1\2" + b"\xc8" + b"\3" * 11 + b"\xc9\3\3\3text\0"
    ),
    "evf 4 with a release outside": evf(4, extra=struct.pack(">BBhh", 3, 0, -32768, -32768)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_one_game_gives_the_same_replay(form):
    replay = read(FORMS[form])
    assert replay.game.board == board_from("...*/..../*...")
    assert (replay.game.history, replay.game.status) == (MOVES, Status.WON)
    assert (replay.times, replay.clicks, replay.player) == ((0, 0.5, 1), 3, "player")
    assert counts(replay) == (1, 1, 1, 3)


@pytest.mark.parametrize("check", range(3, 13))
@pytest.mark.parametrize("first", [(0, 0), (0, 15), (0, 16), (1, 17), (0, 29), (17, 48), (3, 79)])
def test_an_avf_game_can_start_anywhere_after_any_check_byte(first, check):
    events = [(0, "lc", *first), (0, "lr", *first), (300_000, "rc", 9, 9)]
    board = Board(rows=20, cols=80, mines=[(9, 9), (first[0] + 1, first[1])])
    replay = read(avf(events, board, checks=bytes([check] * 6)))
    assert (replay.game.history, replay.times) == (
        (Move.reveal(first), Move.flag((9, 9))),
        (0, 300),
    )


@pytest.mark.parametrize(
    ("buttons", "expected"),
    [
        ("lc00 lr00 rc00 rr00 mc00 mr00", (2, 1, 1, 1)),
        ("rc20 rr20 rc20 rr20 rc20 rr20", (1, 3, 0, 2)),  # A mine's second flag is wasted.
        ("rc21 rr21", (1, 1, 0, 1)),
        ("lc20 lr20", (2, 0, 0, 1)),
        ("rc21 rr21 mc11 mr11", (1, 1, 1, 2)),  # A chord counts even if it loses.
        ("rc11 lc11 lr99 rr99", (1, 0, 0, 1)),
    ],
)
def test_clicks_are_counted_as_left_right_chord_and_effective(buttons, expected):
    assert counts(after(buttons)) == expected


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


@pytest.mark.parametrize("key", ["Marks", "QuestionMarks", "Question marks"])
def test_question_marks_are_switched_on_by_any_name(key):
    thrice = "0.5 rc (8 40)\n0.5 rr (8 40)\n" * 3
    text = RAWVF[: RAWVF.index("0.250")].replace("Marks: Off\nStatus: Won", f"{key}: on") + thrice
    assert not read(text).game.position.flags


@pytest.mark.parametrize("marks", [False, True])
def test_every_binary_format_tells_of_question_marks(marks):
    events = EVENTS[:2] + [(500, code, 2, 0) for code in ("rc", "rr") * 3]
    for data in (
        avf(events, marks=marks, checks=b"[\7"),
        rmv(1, events, marks=marks, ending=17),
        evf(4, events, marks=marks, summary=0),
    ):
        assert read(data).game.position.flags == (set() if marks else {(2, 0)})


@pytest.mark.parametrize("bit", [0, 1])
@pytest.mark.parametrize("presses", [3, 4])
def test_a_win_settles_what_the_evf_bit_for_question_marks_means(bit, presses):
    events = EVENTS[:2] + EVENTS[3:5] * presses + EVENTS[5:]
    assert read(evf(3, events, marks=bit)).game.status is Status.WON


def test_flags_placed_before_the_start_are_moves_with_the_clock_at_zero():
    events = EVENTS[:2] + EVENTS[5:]
    later = [(time + 4000, *rest) for time, *rest in events]
    for data in (
        rmv(events=events, preflags=[(2, 0)]),
        evf(3, [(0, "pf", 2, 0), *events]),
        evf(4, [(0, "rc", 2, 0), (90, "rr", 2, 0), *later]),
    ):
        replay = read(data)
        assert (replay.game.history, replay.times) == ((MOVES[1], MOVES[0], MOVES[2]), (0, 0, 1))


def test_a_replay_has_a_safe_first_click_and_no_seed_even_once_saved(tmp_path):
    save_game(read(RAWVF).game, tmp_path / "game.json")
    game = load_game(tmp_path / "game.json")
    assert (game.rules.first_click, game.seed, game.history) == (FirstClick.SAFE, None, MOVES)


def test_a_saved_game_reads_as_a_replay_without_times():
    replay = read_replay(SAMPLES / "game-v1.json")
    assert (replay.times, replay.clicks, replay.game.seed) == (None, 3, 7)
    assert counts(replay) == (2, 1, 0, 3)


@pytest.mark.parametrize(
    ("name", "encoding"), [("Zoë: 1", "cp1252"), ("张三", "gbk"), ("é", "utf-8"), ("张", "utf-16")]
)
def test_a_name_survives_its_encoding_in_a_long_text(name, encoding):
    text = RAWVF.replace(": player", f": {name}") + "1.5 mv (8 8)\n" * 500
    assert read(text.encode(encoding)).player == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("team: me #1", "ascii"),
        ("", "ascii"),
        ("\u96f7\u5b50", "utf-8"),
        ("\u4e2d\u6587_English", "gbk"),
        ("Ren\xe9 M\xfcller", "cp1252"),
    ],
)
@pytest.mark.parametrize("write", [avf, partial(rmv, 1), evf, partial(evf, 4, summary=0x88)])
def test_a_binary_name_can_hold_any_text(write, name, encoding):
    assert read(write(name=name.encode(encoding))).player == name


@pytest.mark.parametrize("write", [partial(rmv, 1, utf8=True), partial(rmv, 2), partial(evf, 4)])
def test_a_name_that_is_declared_utf_8_is_read_as_that(write):
    for name in "\xe9", "a\xa0b", "\U0001f4a3\1\2":
        assert read(write(name=name.encode())).player == name
    assert read(write(name=b"Ren\xe9")).player == "Ren\N{REPLACEMENT CHARACTER}"


@pytest.mark.parametrize(
    ("data", "mode"),
    [
        (RAWVF, ""),
        ("Mode: Classic\n" + RAWVF, ""),
        ("Mode: Density\n" + RAWVF, ""),
        ("Mode: Classic NG\n" + RAWVF, "Classic NG"),
        (rmv(mode=3), ""),
        (rmv(mode=6), "strong solvable (no-guess)"),
        (evf(4, mode=10), "weak guessable (forgiving)"),
        (evf(1, mode=300), "number 300"),
    ],
)
def test_a_mode_other_than_classic_is_named(data, mode):
    assert read(data).mode == mode


def test_a_left_click_on_a_number_chords_where_the_header_says_so():
    won = read_replay(SAMPLES / "left-chord.rawvf")
    assert (won.game.status, won.clicks) == (Status.WON, 3)
    lost = review(read_replay(SAMPLES / "left-chord-silent.rawvf"))
    assert (lost.chords, lost.solved_three_bv, lost.three_bv) == (1, 3, 4)
    assert lost.fatal.verdict is Verdict.PROVABLE_MINE


def llamasweeper(layout, clicks, status):
    """Write clicks such as ``r02`` (right button, row 0, column 2) as LlamaSweeper exports them."""
    rows = layout.split("/")
    lines = ["Program: LlamaSweeper", f"Width: {len(rows[0])}", f"Height: {len(rows)}"]
    lines += ["SuperClick: On", "SquareSize: 64", f"Status: {status}", "Board:", *rows, "Events:"]
    for time, (button, row, col) in enumerate(clicks.split()):
        place = f"{col} {row} ({64 * int(col) + 63} {64 * int(row)})"
        lines += [f"{time}.000 {button}{half} {place}" for half in "cr"]
    return read("\n".join(lines))


def test_a_cascade_in_llamasweeper_opens_the_flags_in_its_way():
    by_reveal = llamasweeper("*00000", "l01 r03 r04 l05", "won")
    assert (counts(by_reveal), by_reveal.times) == ((2, 2, 0, 2), (0, 1, 2, 3, 3, 3))
    assert counts(llamasweeper("*00000", "l01 r00 r04 l01", "won")) == (1, 2, 1, 3)


def test_a_chord_in_llamasweeper_loses_on_a_wrong_flag_beside_a_zero():
    replay = llamasweeper("*000/0000", "l11 r12 l11", "loss")
    assert replay.game.history[1:] == (Move.flag((1, 2)), Move.chord((1, 1)))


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
    "line 6: Marks is on or off, not 'Maybe'": RAWVF.replace("Off", "Maybe"),
    "line 15: .* is not a mouse event": RAWVF.replace("(8 30)\n", "(8 30) "),
    "line 1: a game with SuperFlag is played by other": "SuperFlag: On\n" + RAWVF,
    "line 1: a game with Lives": "Lives: 3\n" + RAWVF,
    "add a SquareSize line": "Width: 3\nHeight: 3\n000\n000\n00*\n0 lr 2 2 (96 96)\n",
    "recursive": evf(mode=11),
    "recursive chords": evf(4, mode=16),
    "other rules": rmv(mode=12),
    "RMV version 7": b"*rmv\0\7" + rmv()[6:],
    "RMV file is damaged near byte .*no event 8": rmv(extra=b"\x08"),
    "EVF file is damaged .*no event 50": evf(4, extra=b"\x32"),
    "EVF file is damaged .*the mine count is 3": evf()[:6] + b"\3" + evf()[7:],
    "EVF file is damaged .*the file goes on": evf() * 2,
    "AVF file is damaged .*no event 7": avf().replace(b"\x09\0\1\0\x32", b"\7\0\1\0\x32"),
    "MVF, from Minesweeper Clone": b"\x11MVF" + bytes(80),
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_replay_is_refused_with_its_cause(message):
    with pytest.raises(FormatError, match=message):
        read(BROKEN[message])


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("old.MVF", bytes([0, 0, 9, 9, 0, 1, 16, 0]), "MVF"),
        ("new.evf", b"\5" + evf(4)[1:], "EVF version 5"),
        ("other.rmv", b"\x89PNG" + bytes(40), "does not begin with"),
        ("other.avf", b"\x89PNG" + bytes(40), "no level 0"),
    ],
)
def test_a_suffix_explains_a_file_that_its_content_does_not(name, data, message, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(FormatError, match=message):
        read_replay(tmp_path / name)


@pytest.mark.parametrize("data", [RAWVF.encode(), avf(), rmv(), evf()])
def test_a_wrong_suffix_does_no_harm(data, tmp_path):
    (tmp_path / "game.rmv").write_bytes(data)
    assert read_replay(tmp_path / "game.rmv").game.history == MOVES


VIDEOS = {"avf": avf(), "1.rmv": rmv(1), "2.rmv": rmv(2)} | {f"{v}.evf": evf(v) for v in (0, 3, 4)}


@pytest.mark.parametrize("name", VIDEOS)
def test_a_cut_off_video_is_refused(name, tmp_path):
    data, path = VIDEOS[name].removesuffix(b"rbiter"), tmp_path / f"game.{name}"
    for length in range(len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(FormatError):
            read_replay(path)


EDITS = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 3), st.binary(max_size=3)), max_size=4
)


@settings(max_examples=80)
@given(EDITS)
def test_any_damage_gives_a_sound_replay_or_a_format_error(edits):
    for data in VIDEOS.values():
        for place, removed, added in edits:
            start = place % len(data)
            data = data[:start] + added + data[start + removed :]
        try:
            replay = read(data)
        except FormatError as error:
            assert str(error).isprintable()
        else:
            assert len(replay.times) == len(replay.game.history) <= replay.clicks


@pytest.mark.parametrize(
    "data",
    [b"*rmv\0\2" + b"\xff" * 99, b"\4\0\0\xff\xff\0\0\xff" + b"\0" * 99, avf()[:6] + b"\xff" * 99],
)
def test_a_header_that_claims_much_takes_little_memory(data):
    read(RAWVF)  # Imports are not to be counted.
    tracemalloc.start()
    with pytest.raises(FormatError):
        read(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**20


@pytest.mark.parametrize("data", [RAWVF, RAWVF.upper(), *VIDEOS.values()])
def test_every_format_has_the_same_limit_on_button_events(data, monkeypatch):
    monkeypatch.setattr(rawvf, "MAX_BUTTON_EVENTS", 8)
    assert read(data).clicks == 3
    monkeypatch.setattr(rawvf, "MAX_BUTTON_EVENTS", 7)
    with pytest.raises(FormatError, match="too many moves: the limit is 7 presses"):
        read(data)


def test_endless_motion_in_evf_4_is_refused(monkeypatch):
    monkeypatch.setattr(binary_replays, "_MAX_STEPS", 100)
    with pytest.raises(FormatError, match="100 events or more"):
        read(evf(4, extra=b"\xff\0\0" * 100))


def test_too_long_a_rawvf_is_refused_before_it_is_parsed():
    with pytest.raises(FormatError, match="the limit is 500,000"):
        read("0.0 rc (8 40)\n" * 500_001)  # Parsing would find that it has no header.
