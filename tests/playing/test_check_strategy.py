from itertools import count

import attrs
import pytest

from minesweeper import FirstOf, Game, Move, Rules, check_strategy, play
from tests.agents import SAFEST, by_lot, top_left


class Queue:
    """Keeps state from game to game."""

    def __init__(self):
        self.turns = count()

    def __call__(self, position, rng):
        cells = sorted(position.hidden)
        return [Move.reveal(cells[next(self.turns) % len(cells)])]


class FreshQueue(Queue):
    def fresh(self):
        return FreshQueue()


def only_certain(position, rng):
    return [move for move in SAFEST(position, rng) if move.risk == 0]


def transposed(position, rng):
    row, col = rng.choice(sorted(position.hidden))
    return [Move.reveal((col, row)), Move.reveal((row, col))]


def overconfident(position, rng):
    return [attrs.evolve(move, risk=0) for move in top_left(position, rng)]


@pytest.mark.parametrize("strategy", [by_lot, FreshQueue(), FirstOf(only_certain, top_left)])
def test_a_sound_strategy_passes_however_weak(strategy):
    assert check_strategy(strategy) is None


@pytest.mark.parametrize(
    ("strategy", "fault"),
    [
        (lambda position, rng: 1 / 0, "failed with ZeroDivisionError"),
        (lambda position, rng: Move.reveal((0, 0)), "a list of moves"),
        (lambda position, rng: [Move.flag((0, 0))], "stalled"),
        (only_certain, "may_abstain=True"),
        (transposed, "off the board"),
        (overconfident, "gave a risk of 0 to a guess"),
        (Queue(), "one game in two ways"),
        (FreshQueue, r"pass FreshQueue\(\)"),
    ],
)
def test_each_fault_is_named(strategy, fault):
    with pytest.raises(AssertionError, match=fault):
        check_strategy(strategy)


def test_the_options_allow_a_part_of_an_agent_and_an_agent_for_one_board():
    assert check_strategy(only_certain, may_abstain=True) is None
    assert check_strategy(transposed, rules=Rules(rows=4, cols=4, mines=3)) is None


def test_the_message_ends_in_code_that_shows_the_fault():
    with pytest.raises(AssertionError) as caught:
        check_strategy(transposed)
    code = str(caught.value).rpartition("To see it: ")[2]
    names = {"play": play, "Game": Game, "Rules": Rules, "strategy": transposed}
    with pytest.raises(ValueError, match="off the board"):
        exec(f"from minesweeper import FirstClick; {code}", names)
