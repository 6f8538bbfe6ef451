import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from minesweeper import (
    BEGINNER,
    Board,
    Rules,
    benchmark,
    load_report,
    load_strategy,
    no_guess,
    uniform,
)
from minesweeper.puzzles import Puzzle
from tests.cli.command import answer, output, refusal, run
from tests.cli.long_run import (
    bench_words,
    expected_figures,
    figures,
    running,
    stored_games,
    wait_for_pause,
)

QUICK = ("--level", "beginner", "--games", 6, "--workers", 1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


def test_the_command_gives_the_librarys_figures_on_all_cores():
    players = {name: load_strategy(name) for name in ("safest", "random")}
    rules = Rules(rows=4, cols=6, mines=5, first_click="safe")
    report = benchmark(players, rules, games=12, seed=5, method="weighted")
    options = "--rows 4 --cols 6 --mines 5 --first-click safe --games 12 --seed 5 --method weighted"
    assert figures(answer("bench", *players, *options.split())) == figures(report.to_dict())


@pytest.mark.parametrize(("options", "dealer"), [((), uniform), (("--no-guess",), no_guess)])
def test_the_printed_solve_command_replays_the_lost_game(options, dealer):
    *_, lead_in, command = output("bench", "random", *QUICK, "--seed", 4, *options).splitlines()
    number = int(lead_in.rstrip(":").split()[-1])
    report = benchmark({"it": load_strategy("random")}, BEGINNER, games=1, seed=4, dealer=dealer)
    told = answer(*shlex.split(command)[1:])
    assert told["status"] == "lost"
    assert told["position"] == str(report.replay("it", number)).splitlines()


def test_a_failing_strategy_is_shown_with_its_line_and_the_status_is_1(folder):
    (folder / "my bad.py").write_text("def agent(position, rng):\n    return 1 / 0\n")
    status, out, _ = run("bench", "safest", "my bad.py:agent", *QUICK)
    assert status == 1
    assert 'my bad.py", line 2, in agent' in out
    assert "ZeroDivisionError" in refusal(*shlex.split(out.splitlines()[-1])[1:])


def test_what_a_strategy_prints_stays_out_of_the_json(folder):
    (folder / "loud.py").write_text("print('hi')\nagent = lambda *_: print('hm') or []\n")
    _, out, err = run("bench", "loud.py:agent", *QUICK, "--json")
    assert json.loads(out)["games"] == err.count("hm") == 6


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nobody", "use random, basic"),
        ("safest safest", "each strategy once"),
        ("safest --games 0", "games must be"),
        ("safest --workers 0", "workers must be"),
        ("safest --seed -1", "whole number from 0"),
        ("safest --no-guess --method weighted", "uniform dealer"),
        ("safest --time-limit 0", "seconds above 0"),
        ("safest --redo-failed", "with --out"),
        ("safest --boards notes.txt", "notes.txt: "),
        ("safest --boards notes.txt --mines 3", "drop --mines"),
        ("safest --position notes.txt --level expert", "drop --level"),
        ("safest --hidden x", "drop --hidden"),
        ("safest --out -", "name a file"),
        ("safest --out absent/run.jsonl", "no folder absent"),
        ("safest --out notes.txt", "pass --force"),
    ],
)
def test_bad_input_gets_one_line(folder, words, message):
    (folder / "notes.txt").write_text("keep me")
    assert message in refusal("bench", *words.split())
    assert (folder / "notes.txt").read_text() == "keep me"


@pytest.mark.parametrize(("address", "message"), [("", "needs the address"), ("x", '".[dask]"')])
def test_dask_needs_an_address_and_its_extra(monkeypatch, address, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert message in refusal("bench", "safest", "--dask", address)


@pytest.mark.slow
def test_the_same_command_resumes_after_a_kill_and_a_torn_line(folder):
    with running(folder, "minesweeper", *bench_words(folder), "--workers", "2") as bench:
        wait_for_pause(folder, workers=2)
        bench.kill()
        bench.communicate(timeout=60)  # The pipes close only once the workers have gone too.
    stored = stored_games(folder)
    with (folder / "run.jsonl").open("ab") as file:
        file.write(b'{"game":')
    _, out, err = run(*bench_words(folder), "--json")
    assert err.startswith(f"{stored} of 30 games are already stored")
    assert figures(json.loads(out)) == expected_figures()


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_prints_the_report_so_far(folder, workers):
    if sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process group")
    words = [*bench_words(folder), "--workers", str(workers), "--json"]
    with running(folder, "minesweeper", *words) as bench:
        wait_for_pause(folder, workers)
        os.killpg(bench.pid, signal.SIGINT)
        out, err = bench.communicate(timeout=60)
    stored = stored_games(folder)
    assert bench.returncode == 130
    assert figures(json.loads(out)) == expected_figures(stored)
    assert f"Stopped after {stored} of 30 games; run the same command to resume." in err
    assert "Traceback" not in err


def test_what_a_child_process_or_c_code_prints_stays_out_of_the_json(folder):
    (folder / "loud.py").write_text(
        "import ctypes, os, sys\n"
        "def agent(position, rng):\n"
        "    os.system('echo child')\n"
        "    sys.platform == 'win32' or ctypes.CDLL(None).puts(b'compiled')\n"
        "    return []\n"
    )
    words = ["bench", "loud.py:agent", *map(str, QUICK), "--json"]
    done = subprocess.run([sys.executable, "-m", "minesweeper", *words], capture_output=True)
    assert json.loads(done.stdout)["games"] == done.stderr.count(b"child") == 6


def test_the_command_plays_on_from_a_position_and_records(folder):
    (folder / "start.txt").write_text("1HH\nHHH\n")
    options = "--position start.txt --mines 2 --games 5 --workers 1 --record --out run.jsonl"
    call = output("bench", "random", *options.split()).splitlines()[-1]
    game = eval(call, {"load_report": load_report})
    assert (str(game.start), game.status.value) == ("1HH\nHHH", "lost")


def test_the_command_plays_each_given_board(folder):
    (folder / "a.txt").write_text("...*")
    (folder / "b c.txt").write_text("*...")
    words = ("bench", "safest", "--workers", 1, "--boards", "a.txt", "b c.txt")
    assert answer(*words)["strategies"]["safest"]["win_rate"] == 0.5
    assert answer(*words, "--games", 1)["games"] == 1
    assert answer(*shlex.split(output(*words).splitlines()[-1])[1:])["status"] == "lost"


def test_a_puzzle_among_the_boards_begins_at_its_start():
    # The agent's own first click, in the corner, would be on the mine.
    code = Puzzle(Board(rows=1, cols=5, mines=[(0, 0), (0, 2)]), (0, 4)).code
    (row,) = answer("bench", "safest", "--workers", 1, "--boards", code)["strategies"].values()
    assert row["cleared"] >= 2 / 3


def test_the_command_passes_on_its_limits():
    told = answer("bench", "safest", *QUICK, "--patience", 7, "--retries", 2)
    assert (told["patience"], told["retries"]) == (7, 2)
