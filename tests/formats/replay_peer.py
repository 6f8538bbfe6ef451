"""Asks ms-toollib about replays, in a process of its own, because it aborts on any fault."""

import json
import subprocess
import sys

import pytest

_SCRIPT = """
import json, pathlib, ms_toollib
READERS = {".avf": ms_toollib.AvfVideo, ".rmv": ms_toollib.RmvVideo, ".evf": ms_toollib.EvfVideo}
answers = {}
for path in sorted(pathlib.Path().glob("*.*")):
    video = READERS[path.suffix](str(path))
    video.parse(), video.analyse()
    video.current_time = 1e8
    shown = [[cell if cell < 9 else None for cell in row] for row in video.game_board]
    answers[path.name] = [video.left, video.right, video.double, video.ce, shown]
    for version in VERSIONS:
        getattr(video, f"generate_evf_v{version}_raw_data")()
        pathlib.Path(f"{path.stem}.{version}").write_bytes(bytes(video.raw_data))
print(json.dumps(answers))
"""


def ask_peer(folder, evf_versions=()):
    """Return the clicks and open cells of each file in a folder, and write it again as EVF."""
    pytest.importorskip("ms_toollib")
    script = _SCRIPT.replace("VERSIONS", repr(evf_versions))
    return json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=folder))


def answer_of(replay):
    """Return the same of our own reading."""
    counts = replay.left_clicks, replay.right_clicks, replay.chords, replay.effective_clicks
    return [*counts, replay.game.position.to_grid()]
