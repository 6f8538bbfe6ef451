import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
