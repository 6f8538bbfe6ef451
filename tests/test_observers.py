import io
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

import pytest

from minesweeper import (
    BEGINNER,
    Game,
    Move,
    MoveLogger,
    Position,
    Rules,
    load_strategy,
    no_guess,
    play,
)
from tests.oracle import board_from

DATE = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:\d\d"


def undated(stream):
    return re.sub(DATE, "DATE", stream.getvalue()).splitlines()


def logged(layout):
    stream = io.StringIO()
    return Game.from_board(board_from(layout), observers=[MoveLogger(stream)]), stream


def test_each_move_has_its_kind_risk_and_effect_and_the_end_has_the_board():
    game, stream = logged(".*.*./....*")
    game.apply(Move.reveal((0, 0), risk=0.3, at_random=True))
    game.apply(Move.reveal((1, 0), risk=0.25, reason="a hunch"))
    game.apply(Move.reveal((1, 1), risk=0))
    game.flag((0, 1))
    game.flag((0, 2))
    game.reveal((0, 0))  # Harmless, so there is nothing to log.
    game.reveal((0, 3))
    assert undated(stream) == [
        "Game 1: 2 rows x 5 columns, 3 mines, unprotected first click, no seed, at DATE",
        "reveal (0, 0): random, risk 30.0% -> opened 1 cell: (0, 0)=1",
        "reveal (1, 0): calculated, risk 25.0%: a hunch -> opened 1 cell: (1, 0)=1",
        "reveal (1, 1): safe, risk 0% -> opened 1 cell: (1, 1)=1",
        "flag (0, 1)",
        "flag (0, 2)",
        "reveal (0, 3) -> hit a mine",
        "Game 1 lost at DATE",
        "1F!XH",
        "11HH*",
        "",
    ]


def test_a_chord_can_both_open_cells_and_hit_a_mine():
    game, stream = logged("*./..")
    game.reveal((1, 1))
    game.flag((0, 1))
    game.chord((1, 1))
    assert "chord (1, 1) -> opened 1 cell: (1, 0)=1 -> hit a mine\n" in stream.getvalue()


def test_a_cascade_is_counted_in_full_and_listed_in_part():
    game, stream = logged("." * 50 + "*")
    game.reveal((0, 0))
    line = stream.getvalue().splitlines()[1]
    assert line.startswith("reveal (0, 0) -> opened 50 cells: (0, 0)=0, (0, 1)=0")
    assert line.endswith("(0, 7)=0, ...")


def test_an_undo_is_logged_even_after_the_end():
    game, stream = logged(".*.")
    game.reveal((0, 1))
    game.undo()
    assert stream.getvalue().splitlines()[-1] == "undo reveal (0, 1)"


def test_the_log_holds_enough_to_repeat_a_game():
    stream = io.StringIO()
    original = Game(BEGINNER, observers=[MoveLogger(stream)])
    play(original, load_strategy("knowledge"))
    log = stream.getvalue()
    replay = Game(BEGINNER, seed=int(re.search(r"seed (\d+)", log)[1]))
    for action, row, col in re.findall(r"^(\w+) \((\d+), (\d+)\)", log, re.MULTILINE):
        getattr(replay, action)((int(row), int(col)))
    assert (replay.board, replay.position) == (original.board, original.position)


def test_a_file_is_appended_to_in_utf8(tmp_path):
    path = tmp_path / "log.txt"
    for target in (path, str(path)):
        with MoveLogger(target) as log:
            game = Game.from_board(board_from(".*"), observers=[log])
            game.apply(Move.reveal((0, 0), reason="安全"))
    text = path.read_text(encoding="utf-8")
    assert text.count("安全") == text.count("Game 1 won") == 2


def test_moves_are_on_disk_when_the_process_dies(tmp_path):
    code = (
        "import os; from minesweeper import EXPERT, Game, MoveLogger\n"
        "Game(EXPERT, seed=3, observers=[MoveLogger('log.txt')]).reveal((3, 3)); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 9
    heading, move = (tmp_path / "log.txt").read_text(encoding="utf-8").splitlines()
    assert "seed 3," in heading
    assert move.startswith("reveal (3, 3) -> opened")


def test_interleaved_and_joined_games_get_headings():
    stream = io.StringIO()
    log = MoveLogger(stream)
    first, second = Game(BEGINNER, seed=1, observers=[log]), Game(BEGINNER, seed=2)
    second.flag((0, 0))
    second.subscribe(log)
    first.flag((1, 1))
    second.flag((2, 2))
    first.flag((3, 3))
    assert undated(stream) == [
        f"Game 1: {BEGINNER}, seed 1, dealt by uniform, at DATE",
        "flag (1, 1)",
        f"Game 2, joined in progress: {BEGINNER}, seed 2, dealt by uniform, at DATE",
        "flag (2, 2)",
        "Game 1, continued",
        "flag (3, 3)",
    ]


def test_games_in_threads_keep_their_own_lines():
    class SlowHeadings(io.StringIO):
        def write(self, text):
            time.sleep(0.001 * text.startswith("Game"))
            return super().write(text)

    stream = SlowHeadings()
    log = MoveLogger(stream)

    def flag_a_row(seed):
        game = Game(Rules(rows=4, cols=50, mines=1), seed=seed, observers=[log])
        for col in range(50):
            game.flag((seed, col))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(flag_a_row, range(4)))
    seeds, lines = {}, stream.getvalue().splitlines()
    for line in lines:
        if heading := re.match(r"Game (\d)(?:.*seed (\d))?", line):
            seed = seeds.setdefault(heading[1], heading[2])
        else:
            assert line.startswith(f"flag ({seed}, ")
    assert sum(line.startswith("flag") for line in lines) == 200


def test_numbering_goes_on_past_the_games_it_remembers():
    stream = io.StringIO()
    log = MoveLogger(stream)
    games = [Game(BEGINNER, seed=seed, observers=[log]) for seed in range(1001)]
    for game in games:
        game.flag((0, 0))
    games[0].flag((0, 1))
    lines = undated(stream)
    assert lines[-2].startswith("Game 1002, joined in progress")
    assert [line[:16] for line in lines if "abandoned" in line] == [
        "Game 1 abandoned",
        "Game 2 abandoned",
    ]


def test_a_game_that_goes_on_is_remembered_through_any_number_of_others():
    stream = io.StringIO()
    log = MoveLogger(stream)
    slow = Game(BEGINNER, observers=[log])
    for count in range(1001):
        if count % 500 == 0:
            slow.flag((0, count // 500))
        Game.from_board(board_from(".*"), observers=[log]).reveal((0, 0))
    assert stream.getvalue().count("Game 1, continued") == 2
    assert "abandoned" not in stream.getvalue()


def test_a_heading_names_the_dealer_and_the_player_as_plain_text():
    stream = io.StringIO()
    log = MoveLogger(stream, player="Ada")
    Game(BEGINNER, seed=1, dealer=no_guess, observers=[log]).flag((0, 0))
    log.player = "x\nGame 1 won"
    Game(BEGINNER, seed=2, observers=[log]).flag((0, 0))
    assert undated(stream)[::2] == [
        f"Game 1: {BEGINNER}, seed 1, dealt by no_guess, played by Ada, at DATE",
        f"Game 2: {BEGINNER}, seed 2, dealt by uniform, played by x\\nGame 1 won, at DATE",
    ]


def test_the_times_are_those_of_the_start_and_the_end():
    before = datetime.now(timezone.utc).replace(microsecond=0)
    game, stream = logged(".*")
    game.reveal((0, 0))
    start, end = map(datetime.fromisoformat, re.findall(DATE, stream.getvalue()))
    assert before <= start <= end <= datetime.now(timezone.utc)


def test_a_given_start_is_shown_before_the_moves():
    stream = io.StringIO()
    start = Position(Rules(rows=2, cols=5, mines=2), {(0, 0): 1}, flags=[(1, 4)])
    Game.from_position(start, [(0, 1), (1, 4)], observers=[MoveLogger(stream)]).flag((0, 1))
    assert undated(stream)[1:] == ["starting from", "1HHHH", "HHHHF", "flag (0, 1)"]


def test_closing_marks_each_unfinished_game_as_abandoned_once():
    stream = io.StringIO()
    with MoveLogger(stream) as log:
        left, lost, undone = (Game.from_board(board_from(".*."), observers=[log]) for _ in "123")
        left.reveal((0, 0))
        lost.reveal((0, 1))
        undone.reveal((0, 1))
        undone.undo()
    log.close()
    assert [line for line in undated(stream) if "abandoned" in line] == [
        "Game 1 abandoned, last played at DATE",
        "Game 3 abandoned, last played at DATE",
    ]


def test_a_stream_may_be_closed_before_its_logger():
    with io.StringIO() as stream:
        log = MoveLogger(stream)
        game = Game(BEGINNER, observers=[log])
        game.flag((0, 0))
    log.close()
    with pytest.raises(ValueError, match="closed: unsubscribe"):
        game.flag((0, 1))


def test_a_reason_cannot_forge_a_line_or_drive_a_terminal():
    game, stream = logged(".*.")
    game.apply(Move.reveal((0, 0), reason="x\nGame 1 won\x1b[2J"))
    assert len(stream.getvalue().splitlines()) == 2
    assert "\x1b" not in stream.getvalue()


def test_closing_leaves_a_given_stream_open_and_refuses_more_events():
    stream = io.StringIO()
    with MoveLogger(stream) as log:
        game = Game(BEGINNER, observers=[log])
    assert not stream.closed
    with pytest.raises(ValueError, match="closed: unsubscribe"):
        game.flag((0, 0))


@pytest.mark.parametrize("target", [None, 3, b"log.txt", io.BytesIO()])
def test_what_is_no_path_or_text_stream_is_refused(target):
    with pytest.raises(TypeError, match="a path or a text stream"):
        MoveLogger(target)


def test_a_bad_path_fails_before_any_game(tmp_path):
    with pytest.raises(FileNotFoundError):
        MoveLogger(tmp_path / "missing" / "log.txt")
