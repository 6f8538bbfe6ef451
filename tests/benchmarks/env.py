"""The cost of an environment step. The target on Beginner is at most 0.03 units.

Each episode is recorded first and then played again under the clock, so that choosing actions
costs nothing. The first step deals the mines, so random play, with its short episodes, is the
dearer case. Winning play opens every safe cell.
"""

from functools import partial
from random import Random

import gymnasium

from minesweeper import BEGINNER, EXPERT
from tests.benchmarks.yardstick import seconds, unit


def record(env, rng, *, winning):
    """The actions of one episode of random reveals, which miss the mines if it is to be won."""
    env.reset()
    game, actions, ended = env.unwrapped.game, [], False
    cells = game.rules.cells()
    for action in rng.sample(range(len(cells)), len(cells)):
        avoided = winning and game.board and game.board.is_mine(cells[action])
        if not (ended or avoided) and game.position.number(cells[action]) is None:
            actions.append(action)
            ended = env.step(action)[2]
    return actions


def replay(env, episodes):
    env.reset(seed=0)
    for actions in episodes:
        env.reset()
        for action in actions:
            env.step(action)


def best_time(env, episodes):
    return min(seconds(partial(replay, env, episodes)) for _ in range(3))


def main():
    print(f"1 unit = {unit() * 1000:.2f} ms")
    for name, rules, count in (("Beginner", BEGINNER, 1000), ("Expert", EXPERT, 100)):
        env = gymnasium.make("minesweeper.env:Minesweeper-v0", rules=rules)
        resets = best_time(env, [[]] * count)
        for play in ("random", "winning"):
            env.reset(seed=0)
            rng = Random(0)
            episodes = [record(env, rng, winning=play == "winning") for _ in range(count)]
            total, steps = best_time(env, episodes), sum(map(len, episodes))
            step = (total - resets) / steps
            print(
                f"{name}, {play} play: a step is {step * 1e6:.1f} us, {step / unit():.4f} units "
                f"({total / steps / unit():.4f} with its share of the resets)"
            )


if __name__ == "__main__":
    main()
