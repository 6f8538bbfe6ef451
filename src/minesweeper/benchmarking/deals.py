"""Setting up a benchmark's game: freshly dealt, from a position, or on a given board."""

from functools import lru_cache
from random import Random

from minesweeper.analysis.odds import analyze
from minesweeper.benchmarking.experiment import Setup, Task, game_seed
from minesweeper.core.game import Game, engine_of

# The games themselves would push the start out of the cache that `analyze` has.
_odds_at_start = lru_cache(maxsize=1)(analyze)


def new_game(setup: Setup, task: Task) -> Game:
    """Return a game before the strategy's first move. It is the same for every strategy."""
    if task.given is not None:
        return Game.from_position(task.given.start, task.given.board)
    start, seed = setup.start, game_seed(setup.seed, task.number)
    if start is not None and start.started:
        return Game.from_position(start, _odds_at_start(start).sample(Random(seed)))
    game = Game(setup.rules, seed=seed, dealer=setup.dealer)
    if start is not None:  # It holds only flags, so the first click is still to be protected.
        engine_of(game).begin_at(start)
    return game


def dealer_name(dealer: object) -> str:
    """Return what a person would call a dealer. It need not tell two dealers apart."""
    return str(getattr(dealer, "__name__", type(dealer).__name__))
