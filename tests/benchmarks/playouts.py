"""Compile and call ``playouts.cpp``. It needs a C++17 compiler, named ``c++``."""

import ctypes
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from minesweeper.analysis.clues import MINE
from minesweeper.analysis.odds import odds_of
from minesweeper.core.grid import FLAG, HIDDEN


@cache
def _library():
    with TemporaryDirectory() as folder:
        source, built = Path(__file__).with_suffix(".cpp"), str(Path(folder, "playouts.so"))
        subprocess.run(
            ["c++", "-O3", "-std=c++17", "-shared", "-fPIC", source, "-o", built], check=True
        )
        return ctypes.CDLL(built)


def play_outs(analysis, cells, games, seed):
    """Each grid index's chance to win an Expert game if it is safe, or None if too complex."""
    view = bytearray(analysis.position._view.replace(bytes([FLAG]), bytes([HIDDEN])))
    for index in odds_of(analysis).certain(MINE):
        view[index] = FLAG
    indexes, totals = (ctypes.c_int * len(cells))(*cells), (ctypes.c_double * len(cells))()
    played = _library().play_outs(
        bytes(view), indexes, len(cells), games, ctypes.c_uint64(seed), totals
    )
    return [total / played for total in totals] if played > games * 3 // 4 else None
