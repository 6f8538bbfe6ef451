"""The peak memory of reviewing 80 lucky clicks on 500x500. The target is under 250 MB.

It runs the command on a saved game, in a process of its own, and so explains every mistake too.

    python -m tests.benchmarks.review_memory
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from minesweeper import Rules
from minesweeper.formats import save_game
from tests.coach.games import lucky

RULES, CLICKS = Rules(rows=500, cols=500, mines=50_000), 80


def main():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "game.json")
        save_game(lucky(RULES, seed=2027, clicks=CLICKS), file)
        command = [sys.executable, "-m", "minesweeper", "review", file]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(next(line for line in text.splitlines() if line.startswith("Mistakes")))
    print(f"peak memory {peak / 1e6:.0f} MB, in {usage.ru_utime + usage.ru_stime:.0f} s of CPU")


if __name__ == "__main__":
    main()
