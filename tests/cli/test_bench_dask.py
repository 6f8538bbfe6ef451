"""``bench --dask`` on a real scheduler and two workers, which each test starts on loopback."""

import json
import re
from contextlib import ExitStack
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from tests.cli.long_run import (
    bench_words,
    expected_figures,
    figures,
    running,
    stored_games,
    wait_for_pause,
)

pytestmark = pytest.mark.slow

NODE = "tests.cli.loopback_dask"


@pytest.fixture
def cluster(tmp_path):
    """A cluster whose two workers are both in the middle of a benchmark's games."""
    if not find_spec("distributed"):
        pytest.skip("the dask extra is not installed")
    with ExitStack() as stack:

        def start(*words, **options):
            return stack.enter_context(running(tmp_path, NODE, *words, **options))

        scheduler = start("scheduler", stderr=None)
        address = scheduler.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        workers = [start("worker", address, stderr=None) for _ in range(2)]
        for worker in workers:
            assert worker.stdout.readline().startswith("tcp://127.0.0.1:")
        bench = start(*bench_words(tmp_path), "--json", "--dask", address)
        wait_for_pause(tmp_path, workers=2)
        yield SimpleNamespace(scheduler=scheduler, workers=workers, bench=bench)


def test_losing_a_worker_midway_changes_no_figure(cluster, tmp_path):
    cluster.workers[0].kill()
    cluster.workers[0].wait()
    (tmp_path / "go-on").touch()
    out, err = cluster.bench.communicate(timeout=120)
    assert cluster.bench.returncode == 0, err
    assert figures(json.loads(out)) == expected_figures()


def test_losing_the_scheduler_ends_the_run_and_keeps_its_games(cluster, tmp_path):
    cluster.scheduler.kill()
    _, err = cluster.bench.communicate(timeout=120)
    assert cluster.bench.returncode == 2
    assert re.search("minesweeper: .*(lost the Dask|loses its) scheduler", err)
    assert stored_games(tmp_path) > 0
