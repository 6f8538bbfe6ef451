"""The batched environment against Gymnasium's synchronous vector. The target is 8 times as fast.

Both play 256 games by random hidden cells. Only ``step`` is timed, with the resets inside it.
"""

from time import process_time

import gymnasium
import numpy as np

GAMES = 256
SYNCHRONOUS, BATCHED = "sync", "vector_entry_point"


def steps_per_second(mode, steps, **options):
    envs = gymnasium.make_vec("minesweeper.env:Minesweeper-v0", GAMES, mode, **options)
    rng = np.random.default_rng(0)
    _, info = envs.reset(seed=0)
    seconds = 0
    for _ in range(steps):
        actions = (rng.random(info["action_mask"].shape) * info["action_mask"]).argmax(1)
        start = process_time()
        *_, info = envs.step(actions)
        seconds += process_time() - start
    return GAMES * steps / seconds


def main():
    for level in ("beginner", "expert"):
        # The best of three turns each, so that a busy moment counts against neither.
        turns = [
            (
                steps_per_second(SYNCHRONOUS, 40, rules=level),
                steps_per_second(BATCHED, 200, rules=level),
                steps_per_second(BATCHED, 200, rules=level, codes=True),
            )
            for _ in range(3)
        ]
        slow, planes, codes = np.max(turns, axis=0)
        print(
            f"{level}: synchronous {slow:,.0f} steps a second; batched {planes:,.0f} "
            f"({planes / slow:.1f} times), or {codes:,.0f} with codes ({codes / slow:.1f} times)"
        )


if __name__ == "__main__":
    main()
