"""No command loses a file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from minesweeper import load_report
from minesweeper.cli import _parser
from minesweeper.formats import load_game
from tests.cli.command import output, refusal

TINY = "--rows 4 --cols 4 --mines 2 --seed 1"
SOLVE, BENCH = f"solve {TINY}", f"bench basic {TINY} --games 2 --workers 1"
# Each output of each command, up to the name of its file.
WRITERS = {
    "saved game": f"{SOLVE} --save",
    "log": f"{SOLVE} --log",
    "board": f"generate {TINY} --out",
    "results": f"{BENCH} --out",
    "picture": "analyze q.mine --svg",
    "page": "review game.json --html",
}
REPLAY = Path(__file__).parents[1] / "formats" / "samples" / "game.rawvf"
USERS_FILES = {
    "q.mine": b"3x2x1\n11H\nHHH\n",
    "a.rawvf": REPLAY.read_bytes(),
    "mine.py": b"from minesweeper import Basic as agent\n",
    "notes.txt": b"Game 1: I lost.\n",
    "notes.json": b'{"format": "mine", "moves": []}',
    "list.json": b"[]",
    "data.jsonl": b'{"a": 1}\n{"a": 2}\n',
    "logo.svg": b'<svg xmlns="http://www.w3.org/2000/svg"><title>Logo</title></svg>',
    "index.html": b"<!doctype html>\n<title>Minesweeper</title>",
    "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(40),
    "remarks.txt": b"..*\n*..\nThis board took me an hour.\n",
    "table.csv": b"0,1,0\n0,0,0\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, data in USERS_FILES.items():
        Path(name).write_bytes(data)
    output(*SOLVE.split(), "--save", "game.json")
    return tmp_path


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def harmless_refusal(command):
    before = contents()
    message = refusal(*command.split())
    assert contents() == before
    return message


@pytest.mark.parametrize("kind", WRITERS)
def test_a_users_own_file_is_refused_whatever_its_name(kind):
    for name, data in USERS_FILES.items():
        Path(copy := f"copy-of-{name}").write_bytes(data)
        assert "pass --force" in harmless_refusal(f"{WRITERS[kind]} {copy}")


@pytest.mark.parametrize("kind", WRITERS)
def test_a_written_file_is_taken_by_its_own_output_and_no_other(kind):
    output(*WRITERS[kind].split(), "out")
    for other in WRITERS.keys() - {kind}:
        assert "out exists and is not" in harmless_refusal(f"{WRITERS[other]} out")
    output(*WRITERS[kind].split(), "out")


@pytest.mark.parametrize("kind", WRITERS)
def test_force_or_an_empty_file_gives_a_file_of_the_kind(kind):
    Path("empty").touch()
    output(*WRITERS[kind].split(), "empty")
    output(*WRITERS[kind].split(), "notes.txt", "--force")
    if kind == "log":
        assert Path("notes.txt").read_bytes().startswith(USERS_FILES["notes.txt"] + b"Game 1: 4")
    else:
        assert Path("notes.txt").read_bytes()[:30] == Path("empty").read_bytes()[:30]


def test_force_never_empties_stored_results():
    output(*BENCH.split(), "--out", "run.jsonl")
    harmless_refusal(f"{BENCH} --seed 2 --out run.jsonl --force")
    assert load_report("run.jsonl").games == 2


@pytest.mark.parametrize("name", ["b.mbf", "b.txt"])
@pytest.mark.parametrize("options", ["", "--no-guess", "--difficulty easy"])
def test_every_form_of_a_board_may_be_written_again(name, options):
    for _ in range(2):
        output("generate", "--level", "beginner", *options.split(), "--out", name)


@pytest.mark.parametrize(
    ("kind", "start"),
    [
        ("picture", '<svg xmlns="http://www.w3.org/2000/svg" role="img">\n<title>Minesweeper: 2'),
        ("page", '<!doctype html>\n<html lang="en">\n<title>Minesweeper review: won</title>'),
    ],
)
def test_a_picture_or_page_of_version_1_may_be_replaced(kind, start):
    Path("old").write_text(start)
    output(*WRITERS[kind].split(), "old")


@pytest.mark.parametrize("force", ["", "--force"])
@pytest.mark.parametrize(
    "command",
    [
        "analyze q.mine --svg q.mine",
        "analyze q.mine --svg ./q.mine",
        "analyze q.mine --svg soft",
        "analyze soft --svg hard",
        "review game.json --html game.json",
        "solve --board game.json --save game.json",
        "solve --strategy mine.py:agent --save mine.py",
        "solve --strategy mine:agent --log mine.py",
        "solve --strategy mine.py:agent --save helper.py",
        "bench basic mine.py:agent --out mine.py",
        "bench basic --position q.mine --out hard",
        "bench basic --boards table.csv remarks.txt --out remarks.txt",
    ],
)
def test_an_input_is_never_written_under_any_name(command, force):
    Path("soft").symlink_to("q.mine")
    os.link("q.mine", "hard")
    Path("helper.py").write_text("WEIGHT = 1")
    assert "is also an input" in harmless_refusal(f"{command} {force}")


@pytest.mark.slow
def test_a_file_that_is_standard_input_is_an_input():
    words = [sys.executable, "-m", "minesweeper", "analyze", "-", "--svg", "q.mine", "--force"]
    with Path("q.mine").open() as position:
        done = subprocess.run(words, stdin=position, capture_output=True, text=True)
    assert (done.returncode, Path("q.mine").read_bytes()) == (2, USERS_FILES["q.mine"])
    assert "is also an input" in done.stderr


@pytest.mark.parametrize(
    "command", ["review --html a.rawvf b.rawvf", "analyze --svg q.mine r.mine"]
)
def test_a_wildcard_after_an_output_option_loses_nothing(command):
    Path("b.rawvf").write_bytes(USERS_FILES["a.rawvf"])
    Path("r.mine").write_bytes(USERS_FILES["q.mine"])
    assert "pass --force" in harmless_refusal(command)


@pytest.mark.parametrize("second", ["new", "./new", "dangling"])
def test_two_outputs_cannot_share_a_file(second):
    Path("dangling").symlink_to("new")
    assert "is also the file of" in harmless_refusal(f"{SOLVE} --log new --save {second} --force")


def test_a_refusal_comes_before_the_strategy_is_loaded_or_another_output_is_made():
    Path("eager.py").write_text("open('loaded', 'w').close()")
    harmless_refusal(f"{SOLVE} --strategy eager.py:agent --log new.log --save notes.txt")
    harmless_refusal("bench eager.py:agent --out notes.txt")


def test_a_link_is_judged_by_its_file_and_stays_a_link():
    Path("to-notes").symlink_to("notes.txt")
    harmless_refusal(f"{SOLVE} --save to-notes")
    Path("to-game").symlink_to("game.json")
    output(*SOLVE.split(), "--seed", 2, "--save", "to-game")
    assert (Path("to-game").is_symlink(), load_game("game.json").seed) == (True, 2)


def test_the_null_device_takes_any_output():
    output(*SOLVE.split(), "--log", os.devnull, "--save", os.devnull)


def test_every_option_that_names_a_file_is_a_known_input_or_a_declared_output():
    (commands,) = [action for action in _parser()._actions if isinstance(action.choices, dict)]
    for name, command in commands.choices.items():
        files = {action.dest for action in command._actions if action.metavar == "FILE"}
        outputs = command.get_default("outputs").keys()
        assert files - outputs <= {"file", "files", "board", "boards", "position"}, name
