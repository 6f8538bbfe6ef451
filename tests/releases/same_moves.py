"""Play and time this code beside a release: ``python tests/releases/same_moves.py COMMIT``.

Every built-in agent must make the release's moves. Each version runs in a process of its own, and
the two take turns, so that their times meet the same noise.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from zlib import crc32

ROOT = Path(__file__).parents[2]
# Not `efficient`, whose weights were fitted anew for version 2.0.
AGENTS = "random", "basic", "knowledge", "safest", "lookahead", "champion"
BOARDS = list(product(("BEGINNER", "INTERMEDIATE", "EXPERT"), ("safe", "opening")))
CLASSIC = "EXPERT", "safe"
GAMES, EXPERT_GAMES, BATCH = 300, 1_000, 25


def games(agent, level, first_click, first_seed):
    """Play a batch, and return a checksum of each game's moves, with the time taken."""
    import minesweeper as ms

    rules = getattr(ms, level).with_first_click(ms.FirstClick(first_click))
    played = [ms.Game(rules, seed=seed) for seed in range(first_seed, first_seed + BATCH)]
    strategy, start = ms.load_strategy(agent), process_time()
    for game in played:
        ms.play(game, strategy)
    seconds = process_time() - start
    return [checksum([(m.action.value, m.cell) for m in game.history]) for game in played], seconds


def odds(first_seed):
    """Count the position before each guess of ``basic``, which leaves no odds in a cache."""
    import minesweeper as ms

    positions = []
    for seed in range(first_seed, first_seed + BATCH):
        game = ms.Game(ms.EXPERT, seed=seed)
        ms.play(game, ms.load_strategy("basic"))
        while game.history:
            if game.undo().risk:
                positions.append(game.position)
    start = process_time()
    risks = [ms.analyze(position).probabilities for position in positions]
    seconds = process_time() - start
    return [checksum(list(each.values())) for each in risks], seconds


def checksum(value):
    return crc32(repr(value).encode())


def serve():
    for line in sys.stdin:
        job, *arguments = json.loads(line)
        print(json.dumps({"games": games, "odds": odds}[job](*arguments)), flush=True)


def start_server(source):
    return subprocess.Popen(
        [sys.executable, __file__, "--serve"],
        env=os.environ | {"PYTHONPATH": str(source / "src")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def compare(name, jobs, servers):
    """Give each job to both versions, print how they did, and return whether they agreed."""
    results, seconds = ([], []), [0.0, 0.0]
    for turn, job in enumerate(jobs):
        for side in (turn % 2, 1 - turn % 2):
            print(json.dumps(job), file=servers[side].stdin, flush=True)
            checksums, spent = json.loads(servers[side].stdout.readline())
            results[side].extend(checksums)
            seconds[side] += spent
    differing = sum(old != new for old, new in zip(*results, strict=True))
    print(
        f"{name:<28}{differing:>5,} of {len(results[0]):>5,} differ; "
        f"{seconds[1] / seconds[0]:.2f} times the release's time",
        flush=True,
    )
    return not differing


def main(commit):
    expert_seeds = range(GAMES, GAMES + EXPERT_GAMES, BATCH)
    checks = {
        agent: [
            ["games", agent, *BOARDS[turn % len(BOARDS)], seed]
            for turn, seed in enumerate(range(0, GAMES, BATCH))
        ]
        for agent in AGENTS
    }
    for agent in ("safest", "lookahead"):
        checks[f"{agent}, classic Expert"] = [["games", agent, *CLASSIC, s] for s in expert_seeds]
    checks["odds of Expert positions"] = [["odds", seed] for seed in expert_seeds[:10]]

    archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
    with ExitStack() as stack:
        release = Path(stack.enter_context(TemporaryDirectory()))
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(release, filter="data")
        servers = [stack.enter_context(start_server(source)) for source in (release, ROOT)]
        agreed = [compare(name, jobs, servers) for name, jobs in checks.items()]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(serve() if sys.argv[1] == "--serve" else main(sys.argv[1]))
