import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from minesweeper.analysis import indexed_odds
from minesweeper.guessers import ranking
from tests.browsers import launched

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public files with known answers, which is kept outside the project."""
    folder = os.environ.get("MINESWEEPER_CORPUS")
    if not folder:
        pytest.skip("MINESWEEPER_CORPUS does not name the corpus folder")
    return Path(folder).resolve()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    """Each browser in turn. A new page is slow, so let a module's tests share theirs."""
    with launched(request.param) as running:
        yield running


@pytest.fixture
def too_complex(monkeypatch):
    """Make every count of a position's layouts run out of steps."""
    caches = indexed_odds._last_count, ranking.ranking_of
    monkeypatch.setattr(indexed_odds, "_count_within", lambda *_: None)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "corpus" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")


def pytest_sessionfinish(session):
    """Where everything is meant to be installed, a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MINESWEEPER_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nMINESWEEPER_NO_SKIPS is set, but tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_is_heard():
    """A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
