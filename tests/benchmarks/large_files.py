"""The cost of the largest saved games and replays: ``python -m tests.benchmarks.large_files``.

Each file is read in a new process. The peak is that process's, which needs Linux.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from minesweeper import Game, Rules
from minesweeper.formats import format_game
from tests.formats.videos import EVENTS, avf, evf, rmv

FULL = 32 * 2**20 - 2_000
READ = """
import pathlib, re, sys, time
from minesweeper import FormatError
from minesweeper.formats import read_replay
start = time.process_time()
try:
    outcome = f"{len(read_replay(sys.argv[1]).game.history):,} moves"
except FormatError as error:
    outcome = f"refused: {error}"[:60]
peak = int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
print(f"{time.process_time() - start:5.1f} s {peak // 1024:4} MB  {outcome}")
"""


def whole_game():
    """A win on the largest board with a move on nearly every cell."""
    game = Game(Rules(rows=500, cols=500, mines=100_000), seed=1)
    game.reveal((0, 0))
    for cell in game.board.mines:
        game.flag(cell)
    for cell in game.position.hidden - game.board.mines:
        game.reveal(cell)
    return format_game(game).encode()


def padded(data, mark, filler, count=None):
    """Put a filler before a mark, so many times or until the file is just under 32 MB."""
    head, _, tail = data.partition(mark)
    return head + filler * (count or FULL // len(filler)) + mark + tail


def files():
    samples = Path(__file__).parents[1] / "formats" / "samples"
    saved, rawvf = (samples / "game-v1.json").read_bytes(), (samples / "game.rawvf").read_bytes()
    toggle = b'{"action": "flag", "cell": [1, 3]},\n{"action": "unflag", "cell": [1, 3]},\n'
    yield "saved, a win on 500x500", whole_game()
    yield "saved, at the limit", padded(saved, b'{"action": "flag"', toggle, 249_998)
    yield "saved, full of moves", padded(saved, b'{"action": "flag"', toggle)
    click = b"0.400 rc 1 3 (8 40)\n0.400 rr 1 3 (8 40)\n"
    yield "RAWVF, at the limit", padded(rawvf, b"0.500", click, 249_996)
    yield "RAWVF, full of clicks", padded(rawvf, b"0.500", click)
    yield "RAWVF, full of motion", padded(rawvf, b"0.500", b"0.400 mv 1 3 (8 40)\n")
    writers = {
        "AVF": avf,
        "RMV": lambda events: rmv(2, events),
        "EVF 3": lambda events: evf(3, events),
        "EVF 4": lambda events: evf(4, events),
    }
    for name, write in writers.items():
        for filler, code in ("clicks", "rc"), ("motion", "mv"):
            plain, once = write(EVENTS), write([*EVENTS[:3], (250, code, 1, 0), *EVENTS[3:]])
            size = len(once) - len(plain)
            start = next(i for i in range(len(once), 0, -1) if not plain.endswith(once[i:])) + 1
            event = once[start - size : start]  # It may be rotated, which repeating undoes.
            yield f"{name}, full of {filler}", once[:start] + event * (FULL // size) + once[start:]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "file"
        for name, data in files():
            path.write_bytes(data)
            line = subprocess.check_output([sys.executable, "-c", READ, path], text=True)
            print(f"{name:24}{len(data) / 2**20:5.1f} MB {line}", end="")
