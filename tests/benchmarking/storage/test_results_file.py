import json
import os
from functools import partial
from pathlib import Path

import pytest

from minesweeper import (
    Ending,
    FirstOf,
    FormatError,
    StrategyError,
    benchmark,
    load_report,
    load_strategy,
    no_guess,
)
from minesweeper.benchmarking.storage import reader as results
from tests.agents import SAFEST, SMALL, by_lot, flaky, top_left

SAMPLES = Path(__file__).with_name("samples")
SETTINGS = {"strategies": {"flaky": flaky, "lot": by_lot}, "rules": SMALL, "games": 8, "seed": 1}


def run(out, **changes):
    return benchmark(**SETTINGS | changes, out=out)


def games_in(file):
    return [json.loads(line)["game"] for line in file.read_text("utf-8-sig").splitlines()[1:]]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A finished run's report and file."""
    file = tmp_path_factory.mktemp("whole") / "run.jsonl"
    return run(file), file.read_bytes()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.jsonl"


def test_a_version_1_file_is_still_read(file):
    stored = (SAMPLES / "results-v1.jsonl").read_bytes()
    file.write_bytes(stored)
    players = {name: load_strategy(f"{SAMPLES / 'sweepers.py'}:{name}") for name in ("up", "down")}
    report = benchmark(players, SMALL, games=6, seed=1, method="weighted", out=file)
    down = report.strategies["down"]
    lines = [json.loads(line)["results"]["down"] for line in stored.splitlines()[1:]]
    assert down.win_rate == pytest.approx(sum(line["score"] for line in lines) / 6)
    assert down.seconds_per_game == pytest.approx(sum(line["seconds"] for line in lines) / 6)
    assert down.win_rate > 0
    assert report.strategies["up"].endings[Ending.ILLEGAL_MOVE] > 0
    assert load_report(file) == report
    assert file.read_bytes() == stored


def test_a_stored_run_is_read_without_its_strategies_and_left_as_it_is(whole, file):
    report, stored = whole
    file.write_bytes(stored + b'{"game":8,"se')
    loaded = load_report(file)
    assert (loaded, file.read_bytes()) == (report, stored + b'{"game":8,"se')
    with pytest.raises(StrategyError, match="has no strategies"):
        loaded.replay("lot", 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 2"),
        ({"rows": 10**9}, "rows and columns"),
        ({"seed": "1"}, "whole numbers"),
        ({"method": "fair"}, "method"),
        ({"strategies": []}, "damaged"),
        ({"strategies": {}}, "1 to 1,000"),
    ],
)
def test_damaged_settings_are_refused_by_name(whole, file, change, cause):
    file.write_text(json.dumps(json.loads(whole[1].splitlines()[0]) | change))
    with pytest.raises(FormatError, match=cause):
        load_report(file)


@pytest.mark.parametrize("method", ["plain", "weighted"])
def test_a_run_in_parts_ends_with_the_same_figures(file, method):
    told = []
    run(file, games=3, method=method)
    assert run(file, method=method, progress=told.append) == run(None, method=method)
    assert (told[0], games_in(file)) == (3, list(range(8)))


def test_games_are_on_disk_as_soon_as_they_are_counted(file):
    stored = {}
    run(file, progress=lambda done: stored.update({done: len(games_in(file))}))
    assert len(stored) > 2
    assert list(stored) == list(stored.values())


def test_asking_for_fewer_games_keeps_the_rest(file, whole):
    file.write_bytes(whole[1])
    assert run(file, games=3) == run(None, games=3)
    assert file.read_bytes() == whole[1]


def test_a_file_torn_anywhere_resumes(file, whole):
    report, stored = whole
    header = stored.index(b"\n")
    for cut in (0, 9, header, header + 1, header + 30, len(stored) // 2, -2, -1):
        file.write_bytes(stored[:cut])
        assert run(file) == report
        assert games_in(file) == list(range(8))


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda data: data.replace(b"\n", b"\r\n"), id="CRLF"),
        pytest.param(lambda data: b"\xef\xbb\xbf" + data, id="byte-order mark"),
        pytest.param(lambda data: b"\n" + data.replace(b"\n", b"\n \n"), id="blank lines"),
        pytest.param(lambda data: data + data.partition(b"\n")[2], id="repeated games"),
        pytest.param(lambda data: data + b"\0" * 99, id="zeros after a power cut"),
        pytest.param(lambda data: data.replace(b'"seed"', b'"new":1,"seed"'), id="unknown keys"),
    ],
)
def test_harmless_changes_lose_no_game(file, whole, change):
    file.write_bytes(change(whole[1]))
    told = []
    assert (run(file, progress=told.append), told) == (whole[0], [8])


def assert_refused(file, message, **changes):
    before = file.read_bytes()
    with pytest.raises(FormatError, match=message):
        run(file, **changes)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 2}, "seed 1, not 2"),
        ({"method": "weighted"}, "method 'plain', not 'weighted'"),
        ({"rules": SMALL.with_first_click("safe")}, "first_click 'opening', not 'safe'"),
        ({"dealer": no_guess}, "dealer 'uniform', not"),
        ({"strategies": {"lot": by_lot}}, r"strategies \['flaky', 'lot'\], not \['lot'\]"),
        ({"strategies": {"flaky": flaky, "lot": top_left}}, "of lot changed"),
    ],
)
def test_a_file_from_other_settings_is_refused_and_kept(file, whole, changes, message):
    file.write_bytes(whole[1][:-9])
    assert_refused(file, message, **changes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"my thesis", "not a results file"),
        (lambda data: b"\x89PNG\xff\n" * 9, "not a results file"),
        (lambda data: b"[" * 9999, "not a results file"),
        (lambda data: b"x" * results.MAX_LINE * 2, "line 1 is too long"),
        (lambda data: data.decode().encode("utf-16"), "UTF-16"),
        (lambda data: data.replace(b'"version":1', b'"version":2'), "version 2, not 1"),
        (lambda data: data.replace(b'{"game":2', b"{"), "line 4 is not a game's record"),
        (lambda data: data.replace(b'"score":0.0', b'"score":NaN', 1), "line 2 is not"),
        (lambda data: data.replace(data.splitlines()[3], b""), "game 2 is missing"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_kept(file, whole, change, message):
    file.write_bytes(change(whole[1]))
    assert_refused(file, message)


def test_a_device_is_refused():
    with pytest.raises(FormatError, match="not an ordinary file"):
        run(os.devnull)


def tunable(position, rng, *, chance):
    return (by_lot if rng.random() < chance else top_left)(position, rng)


def closure(chance):
    return lambda position, rng: tunable(position, rng, chance=chance)


class Tuned:
    def __init__(self, chance):
        self.chance = chance

    def __call__(self, position, rng):
        return tunable(position, rng, chance=self.chance)


@pytest.mark.parametrize(
    "make",
    [
        closure,
        Tuned,
        lambda chance: partial(tunable, chance=chance),
        lambda chance: FirstOf(Tuned(chance), SAFEST),
    ],
)
def test_a_strategy_resumes_only_with_the_same_settings(file, make):
    first = run(file, strategies={"it": make(0.1)}, games=1)
    assert run(file, strategies={"it": make(0.1)}, games=1) == first
    assert_refused(file, "of it changed", strategies={"it": make(0.2)})


def test_an_edited_strategy_file_does_not_resume(file):
    source = file.with_name("mine.py")
    source.write_text("def agent(position, rng): return []\n")
    run(file, strategies={"it": load_strategy(f"{source}:agent")})
    source.write_text("def agent(position, rng): return ()\n")
    assert_refused(file, "of it changed", strategies={"it": load_strategy(f"{source}:agent")})
