import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from minesweeper import BenchmarkInterrupted, Rules, StrategyError, benchmark, load_strategy
from minesweeper.benchmarking.workers import JOBS_PER_WORKER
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
    players["lookahead"] = load_strategy("lookahead")
    file.unlink()  # Its text travels with the jobs.
    return lambda **how: benchmark(players, SMALL, games=20, seed=1, method="weighted", **how)


@pytest.fixture(scope="module")
def alone(run):
    return run()


@pytest.mark.parametrize(("workers", "start_method"), [(3, None), (2, "spawn")])
def test_any_number_of_workers_gives_the_same_report(run, alone, workers, start_method):
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method(start_method, force=True)
    try:
        assert run(workers=workers) == alone
    finally:
        multiprocessing.set_start_method(before, force=True)
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor_gives_the_same_report_and_is_left_open(run, alone, pool):
    with pool(2) as executor:
        assert run(executor=executor) == alone
        assert executor.submit(int, "7").result() == 7


def test_the_games_are_really_played_elsewhere():
    report = benchmark({"it": only_in_a_worker}, SMALL, games=4, workers=2)
    assert report == benchmark({"it": SAFEST}, SMALL, games=4)


def only_in_a_worker(position, rng):
    return SAFEST(position, rng) if multiprocessing.parent_process() else []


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
    players, told = {"fine": SAFEST, "mine": lambda position, rng: []}, []
    with pytest.raises(StrategyError, match=r"'mine' cannot be sent to workers.*file\.py:name"):
        benchmark(players, SMALL, games=9, workers=2, progress=told.append)
    assert told == [0]


class LostInTransit:
    """Pickles well, as a notebook's function does, but cannot be rebuilt in a worker."""

    def __call__(self, position, rng):
        return []

    def __reduce__(self):
        return getattr, (int, "absent")


def test_so_is_one_that_cannot_be_received():
    with pytest.raises(StrategyError, match=r"'mine' cannot be sent.*absent"):
        benchmark({"mine": LostInTransit()}, SMALL, games=9, workers=2)


def test_a_dead_worker_is_an_error_and_no_hang():
    with pytest.raises(StrategyError, match=r"died, at game 0 \(seed 0\) of 'it': exit status 3"):
        benchmark({"fine": top_left, "it": crashing}, SMALL, games=1, workers=2)
    with ProcessPoolExecutor(1) as pool, pytest.raises(StrategyError, match="died, at game 0 or"):
        benchmark({"it": crashing}, SMALL, games=9, executor=pool)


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


def test_an_error_in_a_worker_arrives_with_its_traceback():
    with pytest.raises(LookupError, match="no cards") as caught:
        benchmark({"it": top_left}, SMALL, games=2, workers=2, dealer=broken_dealer)
    assert "in broken_dealer" in str(caught.value.__cause__)
    assert multiprocessing.active_children() == []


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    """The fork server is the default of Python 3.14 on Linux."""
    method = "spawn" if sys.platform == "win32" else "forkserver"
    (script := tmp_path / "script.py").write_text(
        "import multiprocessing, minesweeper as m\n"
        f"multiprocessing.set_start_method({method!r}, force=True)\n"
        "m.benchmark({'it': m.Safest()}, m.BEGINNER, games=1, workers=2)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.stderr.endswith('must call benchmark under `if __name__ == "__main__":`\n')


def test_cancelled_jobs_are_put_down_to_the_cluster():
    class Restarted(Executor):
        def submit(self, function, *args):
            future = Future()
            future.cancel() if args else future.set_result(0)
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
    assert not {"multiprocessing", "distributed", "tqdm", "importlib.metadata"} & set(loaded)
