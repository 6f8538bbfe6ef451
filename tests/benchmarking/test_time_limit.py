import itertools
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from minesweeper import Ending, Status, benchmark
from minesweeper.benchmarking import workers as processes
from minesweeper.playing import strategy_rng
from tests.agents import SAFEST, SMALL, flaky, top_left


def looping(position, rng):
    while position.started:
        pass
    return top_left(position, rng)


def stuck_in_c(position, rng):
    """Hang in game 1, in compiled code that lets no other thread run."""
    if rng.getstate() == strategy_rng(1).getstate():
        any(itertools.repeat(False))
    return top_left(position, rng)


def test_an_endless_loop_fails_its_game_and_is_stopped():
    before = set(threading.enumerate())
    report = benchmark({"it": looping}, SMALL, games=1, time_limit=0.5, retries=3)
    standing = report.strategies["it"]
    assert (standing.examples[Ending.TIMED_OUT], standing.retries_per_game) == ((0,), 0)
    assert "time limit of 0.5 s" in standing.failures[0].error
    assert "in looping" in standing.failures[0].error.splitlines()[1]
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_a_call_that_waits_is_left_behind_in_any_thread():
    answered = threading.Event()
    players = {"it": lambda position, rng: answered.wait()}
    with ThreadPoolExecutor(1) as pool:
        report = benchmark(players, SMALL, games=2, time_limit=0.02, executor=pool)
    assert report.strategies["it"].endings[Ending.TIMED_OUT] == 2
    assert report.replay("it", 1).status is Status.PLAYING
    answered.set()


@pytest.mark.slow
def test_a_worker_that_cannot_stop_itself_is_replaced(monkeypatch):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.2)
    players = {"fine": top_left, "it": stuck_in_c}
    report = benchmark(players, SMALL, games=4, workers=1, time_limit=1, record=True)
    rows = [row["ending"] for row in report.records()]
    assert rows[3] == "timed_out"
    assert rows[:2] + rows[4:] == [rows[0]] * 2 + [rows[4]] * 2 + [rows[6]] * 2
    assert (report.strategies["it"].failed, multiprocessing.active_children()) == (1, [])


@pytest.mark.parametrize("method", ["plain", "weighted"])
def test_a_limit_that_is_not_reached_changes_nothing(method):
    players = {"safest": SAFEST, "flaky": flaky}
    limited = benchmark(players, SMALL, games=8, method=method, time_limit=600)
    assert limited == benchmark(players, SMALL, games=8, method=method)
    assert "LookupError: lost my place" in str(limited)
