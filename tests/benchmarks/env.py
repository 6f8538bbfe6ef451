"""The cost of an environment step. The target on Beginner is at most 0.03 units.

Each episode is recorded first and then played again under the clock, so that choosing actions
costs nothing. Resets and deals are charged to the steps. Random play has short episodes, which
makes it the dearer case; winning play opens every safe cell.
"""

from functools import partial
from random import Random

import gymnasium

from minesweeper import BEGINNER, EXPERT
from tests.benchmarks.yardstick import seconds, unit

EPISODES = 1000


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


def main():
    print(f"1 unit = {unit() * 1000:.2f} ms")
    for name, rules, count in (
        ("Beginner", BEGINNER, EPISODES),
        ("Expert", EXPERT, EPISODES // 10),
    ):
        env = gymnasium.make("minesweeper.env:Minesweeper-v0", rules=rules)
        for winning in (False, True):
            env.reset(seed=0)
            rng = Random(0)
            episodes = [record(env, rng, winning=winning) for _ in range(count)]
            best = min(seconds(partial(replay, env, episodes)) for _ in range(3))
            cost = best / sum(map(len, episodes))
            play = "winning" if winning else "random"
            print(f"{name}, {play} play: {cost * 1e6:.1f} us a step, {cost / unit():.4f} units")


if __name__ == "__main__":
    main()
