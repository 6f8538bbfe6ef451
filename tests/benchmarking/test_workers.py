import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from minesweeper import BenchmarkInterrupted, Rules, StrategyError, benchmark, load_strategy
from minesweeper.benchmarking.workers import JOBS_PER_WORKER
from minesweeper.playing import strategy_rng
from tests.agents import SAFEST, SMALL, by_lot, crashing, flaky, top_left

ROOT = Path(__file__).parents[2]
OWN_FILE = """
from minesweeper import Move
agent = lambda position, rng: [Move.reveal(max(position.hidden))]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    file = tmp_path_factory.mktemp("own") / "mine.py"
    file.write_text(OWN_FILE)
    players = {"flaky": flaky, "lot": by_lot, "file": load_strategy(f"{file}:agent")}
    players["lambda"] = lambda position, rng: top_left(position, rng)
    players["lookahead"] = load_strategy("lookahead")
    file.unlink()  # Its text travels with the jobs.
    return lambda **how: benchmark(players, SMALL, games=20, seed=1, method="weighted", **how)


@pytest.fixture(scope="module")
def alone(run):
    return run()


def test_any_number_of_workers_gives_the_same_report(run, alone):
    assert run(workers=3) == alone
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor_gives_the_same_report_and_is_left_open(run, alone, pool):
    with pool(2) as executor:
        assert run(executor=executor) == alone
        assert executor.submit(int, "7").result() == 7


TUNED = """
import os
SETTINGS, UNSET = {"parent": None}, object()
class Agent:
    inner = None
    def __call__(self, position, rng, option=UNSET):
        assert SETTINGS["parent"] not in (None, os.getpid()) and option is UNSET
        return self.inner(position, rng)
"""


@pytest.mark.slow
def test_games_are_played_elsewhere_with_the_modules_data_as_it_is_now(monkeypatch, tmp_path):
    (tmp_path / "tuned.py").write_text(TUNED)
    monkeypatch.syspath_prepend(tmp_path)
    tuned = import_module("tuned")
    tuned.SETTINGS["parent"], tuned.Agent.inner = os.getpid(), SAFEST
    report = benchmark({"it": tuned.Agent()}, SMALL, games=4, workers=2)
    assert report == benchmark({"it": SAFEST}, SMALL, games=4)


def test_only_a_few_jobs_are_handed_out_ahead():
    class Counting(Executor):
        unread = most_unread = 0

        def submit(self, function, *args):
            self.unread += 1
            self.most_unread = max(self.most_unread, self.unread)
            future = Future()
            future.set_result(function(*args))
            return future

        def read(self, done):
            self.unread -= 1

    executor, rules = Counting(), Rules(rows=1, cols=1, mines=0)
    options = {"executor": executor, "workers": 1, "progress": executor.read}
    assert benchmark({"it": top_left}, rules, games=500, **options).games == 500
    assert executor.most_unread < 2 * JOBS_PER_WORKER


def test_jobs_that_have_not_started_are_withdrawn_after_ctrl_c():
    class Slow(Executor):
        def submit(self, function, *args):
            future = Future()
            if args and isinstance(args[-1], list) and args[-1][0].number > 0:
                unstarted.append(future)
            else:
                future.set_result(function(*args))
            return future

    def press_ctrl_c(done):
        if done:
            raise KeyboardInterrupt

    unstarted = []
    with pytest.raises(BenchmarkInterrupted):
        benchmark({"it": SAFEST}, SMALL, games=9, executor=Slow(), progress=press_ctrl_c)
    assert [future.cancelled() for future in unstarted] == [True] * 8


def test_a_strategy_that_cannot_be_sent_is_named_before_any_game():
    players, told = {"fine": SAFEST, "mine": partial(top_left, lock=threading.Lock())}, []
    with pytest.raises(StrategyError, match=r"'mine' cannot be sent to workers.*file\.py:name"):
        benchmark(players, SMALL, games=9, workers=2, progress=told.append)
    assert told == [0]
    with ProcessPoolExecutor(1) as pool, pytest.raises(StrategyError, match="'mine' cannot be"):
        benchmark(players, SMALL, games=9, executor=pool)


def test_threads_share_a_strategy_that_cannot_be_sent():
    lock = threading.Lock()
    players = {"it": lambda position, rng: lock and top_left(position, rng)}
    with ThreadPoolExecutor(2) as pool:
        assert benchmark(players, SMALL, games=3, executor=pool).strategies["it"].failed == 0


class LostInTransit:
    """Pickles well, but cannot be rebuilt in a worker."""

    def __call__(self, position, rng):
        return []

    def __reduce__(self):
        return getattr, (int, "absent")


@pytest.mark.slow
def test_so_is_one_that_cannot_be_received():
    with pytest.raises(StrategyError, match=r"'mine' cannot be sent.*absent"):
        benchmark({"mine": LostInTransit()}, SMALL, games=1, workers=2)


def test_a_dead_worker_is_an_error_and_no_hang():
    with pytest.raises(StrategyError, match=r"died, at game 0 \(seed 0\) of 'it': exit status 3"):
        benchmark({"fine": top_left, "it": crashing}, SMALL, games=1, workers=2)
    with ProcessPoolExecutor(1) as pool, pytest.raises(StrategyError, match="died, at game 0 or"):
        benchmark({"it": crashing}, SMALL, games=9, executor=pool)


def killed_in_game_1(position, rng):
    """Die as under the out-of-memory killer, while another worker is in the middle of game 0."""
    if rng.getstate() == strategy_rng(1).getstate():
        os.kill(os.getpid(), signal.SIGKILL)
    threading.Event().wait()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no signals")
def test_the_game_of_the_killed_worker_is_named_and_not_that_of_another():
    with pytest.raises(StrategyError, match=r"at game 1 \(seed 1\) of 'it': signal 9"):
        benchmark({"it": killed_in_game_1}, SMALL, games=2, workers=2)
    assert multiprocessing.active_children() == []


def test_a_broken_pipe_to_a_worker_is_not_taken_for_a_closed_output():
    class Broken(Executor):
        def submit(self, function, *args):
            raise BrokenPipeError

    with pytest.raises(StrategyError, match="a worker died, at game 0"):
        benchmark({"it": SAFEST}, SMALL, games=1, executor=Broken())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no signals")
@pytest.mark.parametrize("workers", [1, 2])
def test_a_segmentation_fault_names_its_game(workers):
    words = f"bench tests.agents:segfaulting --level beginner --workers {workers}".split()
    done = subprocess.run(
        [sys.executable, "-m", "minesweeper", *words], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == (2 if workers > 1 else -signal.SIGSEGV)
    assert "game 2 (seed 2) of 'tests.agents:segfaulting'" in done.stderr


def broken_dealer(rules, first, rng):
    raise LookupError("no cards")


@pytest.mark.slow
def test_an_error_in_a_worker_arrives_with_its_traceback():
    with pytest.raises(LookupError, match="no cards") as caught:
        benchmark({"it": top_left}, SMALL, games=1, workers=2, dealer=broken_dealer)
    assert "in broken_dealer" in str(caught.value.__cause__)
    assert multiprocessing.active_children() == []


SCRIPT = """
import threading
from minesweeper import *
LOCK = threading.Lock()
def agent(position, rng):
    return %s Safest()(position, rng)
if %s:
    print(benchmark({"it": agent}, BEGINNER, games=1, workers=2).strategies["it"].win_rate)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("uses", "guard", "told"),
    [
        ("", "True", "1.0"),
        ("LOCK and", "__name__ == '__main__'", "1.0"),
        ("LOCK and", "True", 'must call benchmark under `if __name__ == "__main__":`'),
    ],
)
def test_a_script_needs_a_main_guard_only_if_it_cannot_be_pickled(uses, guard, told, tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT % (uses, guard))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert told in done.stdout + done.stderr


def on_two_workers():
    return benchmark({"it": SAFEST}, SMALL, games=1, workers=2).games


@pytest.mark.slow
def test_workers_inside_a_pools_worker_play_or_name_the_cause():
    with ProcessPoolExecutor(1) as pool:
        assert pool.submit(on_two_workers).result(120) == 1
    with multiprocessing.Pool(1) as pool, pytest.raises(StrategyError, match="a daemon process"):
        pool.apply(on_two_workers)


def test_cancelled_jobs_are_put_down_to_the_cluster():
    class Restarted(Executor):
        def submit(self, function, *args):
            future = Future()
            future.cancel()
            return future

    with pytest.raises(ConnectionError, match="as when a cluster restarts"):
        benchmark({"it": SAFEST}, SMALL, games=1, executor=Restarted())


def test_so_is_an_executor_that_closes_with_a_job_unanswered():
    class Vanishing(Executor):
        closed = False

        def submit(self, function, *args):
            if self.closed:
                raise RuntimeError("the cluster is gone")
            self.closed = True
            return Future()

    with pytest.raises(RuntimeError, match="is gone"):
        benchmark({"it": SAFEST}, SMALL, games=1, executor=Vanishing())


def test_importing_the_library_loads_no_workers_extras_or_plug_ins():
    code = "import sys, minesweeper; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {
        "multiprocessing",
        "loky",
        "cloudpickle",
        "distributed",
        "tqdm",
        "importlib.metadata",
    } & set(loaded)
