import json
import os
from pathlib import Path

import attrs
import pytest

from minesweeper import (
    Ending,
    FormatError,
    Position,
    Status,
    StrategyError,
    benchmark,
    load_report,
    load_strategy,
    no_guess,
)
from minesweeper.benchmarking import results
from tests.agents import SAFEST, SMALL, Remote, by_lot, flaky, top_left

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


def sweepers(up="up", down="down"):
    file = SAMPLES / "sweepers.py"
    return {"up": load_strategy(f"{file}:{up}"), "down": load_strategy(f"{file}:{down}")}


def test_a_version_1_file_resumes_only_if_its_games_play_out_the_same(file):
    file.write_bytes((SAMPLES / "results-v1.jsonl").read_bytes())
    settings = {"method": "weighted", "games": 9}
    assert_refused(file, "up plays game 0 differently", strategies=sweepers(up="down"), **settings)
    report = run(file, strategies=sweepers(), **settings)
    assert report.strategies["down"].cleared is None
    assert [row["moves"] is None for row in report.records()] == [True] * 12 + [False] * 6
    assert report.replay("down", 3).status is Status.WON
    assert games_in(file) == list(range(9))


def test_a_version_2_file_is_still_read(file):
    """It has a start, recordings, weighted games, an added strategy and games played again."""
    file.write_bytes((SAMPLES / "results-v2.jsonl").read_bytes())
    report = load_report(file)
    assert (report.games, list(report.strategies)) == (4, ["down", "up", "remote"])
    assert (report.strategies["remote"].redone, report.strategies["remote"].failed) == (4, 0)
    for row in report.records():
        game = report.replay(row["strategy"], row["game"])
        assert (len(game.history), game.board.three_bv) == (row["moves"], row["three_bv"])
        whole = report.replay(row["strategy"], row["game"], weighted=True)
        assert (whole.status is Status.WON) == (row["score"] > 0)


def test_a_version_2_file_resumes_only_if_its_games_play_out_the_same(file):
    file.write_bytes((SAMPLES / "results-v2.jsonl").read_bytes())
    start = Position.from_grid(["1HH", "HHH", "HHH"], mines=2, hidden="H")
    settings = {"rules": None, "start": start, "method": "weighted", "games": 6}
    assert_refused(file, "up plays game 0 differently", strategies=sweepers(up="down"), **settings)
    scores = [row["score"] for row in run(file, strategies=sweepers(), **settings).records()]
    anew = run(None, strategies=sweepers(), record=True, **settings)
    assert scores == [row["score"] for row in anew.records()]


def test_a_version_3_file_is_still_read():
    report = load_report(SAMPLES / "results-v3.jsonl")
    assert report == run(None, strategies=sweepers(), method="weighted", games=4)
    for row in report.records():
        assert len(report.replay(row["strategy"], row["game"]).history) == row["moves"]


def test_version_1_counted_stated_guesses_so_those_are_compared(file):
    def cautious(position, rng):
        return [attrs.evolve(move, risk=0.5) for move in SAFEST(position, rng)[-1:]]

    stated = benchmark({"it": cautious}, SMALL, games=1, record=True).replay("it", 0)
    reveals = sum(move.action.value == "reveal" for move in stated.history)
    header = json.loads((SAMPLES / "results-v1.jsonl").read_bytes().splitlines()[0])
    header |= {"seed": 0, "method": "plain", "strategies": {"it": "0"}}
    ending = "won" if stated.status is Status.WON else "bad_luck"
    result = {"score": float(ending == "won"), "ending": ending, "seconds": 0}
    game = {"game": 0, "seed": 0, "results": {"it": result | {"guesses": reveals - 1}}}
    file.write_text(f"{json.dumps(header)}\n{json.dumps(game)}\n")
    assert benchmark({"it": cautious}, SMALL, games=2, out=file).games == 2


def test_a_stored_run_is_read_without_its_strategies_and_left_as_it_is(whole, file, caplog):
    report, stored = whole
    file.write_bytes(stored + b'{"game":8,"se')
    loaded = load_report(file)
    assert (loaded, file.read_bytes()) == (report, stored + b'{"game":8,"se')
    assert "last line is torn" in caplog.text
    with pytest.raises(StrategyError, match="has no strategies"):
        loaded.replay("lot", 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "version 4"),
        ({"rows": 10**9}, "rows and columns"),
        ({"seed": "1"}, "whole number"),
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
        ({"patience": 5}, "patience 200, not 5"),
        ({"retries": 1}, "retries 0, not 1"),
        ({"record": True}, "not recorded"),
        ({"start": Position(SMALL, {(0, 0): 1})}, "a change of start"),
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
        (lambda data: data.replace(b'"version":3', b'"version":4'), "version 4, and"),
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


def test_a_strategy_is_added_without_playing_the_others_again(file):
    old = Remote()
    run(file, strategies={"old": old}, games=6)
    before, calls = file.read_bytes(), old.calls
    both = {"old": old, "lot": by_lot}
    report = run(file, strategies=both, games=6)
    assert (old.calls, file.read_bytes()[: len(before)]) == (calls, before)
    assert load_report(file) == report == run(None, strategies=both, games=6)
    assert run(file, strategies=both) == run(None, strategies=both)


def test_a_strategy_that_lags_shortens_the_loaded_report_but_loses_nothing(file, whole, caplog):
    file.write_bytes(whole[1])
    run(file, strategies={"new": top_left}, games=3)
    assert load_report(file).games == 3
    assert "holds 8 games, but the report covers only the 3 that 'new'" in caplog.text
    told = []
    assert (run(file, progress=told.append), told) == (whole[0], [8])


def test_a_file_torn_anywhere_in_an_addition_resumes(file, whole):
    three = SETTINGS["strategies"] | {"new": top_left}
    file.write_bytes(whole[1])
    report, stored = run(file, strategies=three), file.read_bytes()
    second_header_ends = stored.index(b"\n", len(whole[1]))
    for cut in (len(whole[1]) + 9, second_header_ends, second_header_ends + 30, -9):
        file.write_bytes(stored[:cut])
        assert run(file, strategies=three) == report == load_report(file)


def test_failed_games_are_played_again_only_when_asked(file):
    remote = Remote()
    players = {"it": remote, "lot": by_lot}
    run(file, strategies=players, games=3)
    remote.down = True
    failing = run(file, strategies=players)
    remote.down, remote.calls = False, 0
    assert run(file, strategies=players) == failing
    assert (failing.strategies["it"].failed, remote.calls) == (5, 0)
    told = []
    mended = run(file, strategies=players, redo_failed=True, progress=told.append)
    expected = run(None, strategies=players).strategies["it"]
    assert mended.strategies["it"] == attrs.evolve(expected, redone=5)
    assert (told[0], told[-1], load_report(file)) == (3, 8, mended)
    assert "it played 5 failed games again" in str(mended)
    assert sum(row["ending"] == "raised" for row in failing.records()) == 5


def test_two_runs_joined_into_one_file_are_refused(file, whole):
    run(file, strategies={"lot": top_left})
    file.write_bytes(whole[1] + file.read_bytes())
    assert_refused(file, "line 10 brings in a second strategy named 'lot'")


def test_a_report_does_not_read_another_run_that_took_its_files_place(file):
    report = run(file)
    file.unlink()
    run(file, seed=2)
    with pytest.raises(FormatError, match="has been replaced"):
        report.records()
