"""Checking what a benchmark is asked to do, before anything is played or written."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from math import isfinite
from numbers import Real
from reprlib import repr as brief

import attrs

from minesweeper.analysis.odds import analyze
from minesweeper.benchmarking.experiment import MAX_GAMES, GivenBoard, Setup
from minesweeper.core.board import Board, uniform
from minesweeper.core.game import Game
from minesweeper.core.position import Position, Status, check_position
from minesweeper.core.rules import Rules, checked_count
from minesweeper.errors import RulesError
from minesweeper.helpers.wording import plural
from minesweeper.puzzles import Puzzle
from minesweeper.strategies.protocol import Strategy, check_callable


def named(strategies: Mapping[str, Strategy]) -> dict[str, Strategy]:
    """Return the strategies by name."""
    if not isinstance(strategies, Mapping) or not all(isinstance(key, str) for key in strategies):
        raise TypeError('give the strategies by name, as in {"mine": strategy}')
    if not strategies:
        raise RulesError("a benchmark needs at least one strategy")
    for strategy in strategies.values():
        check_callable(strategy)
    return dict(strategies)


def given_boards(boards: Iterable[Board | Puzzle | Game] | None) -> tuple[GivenBoard, ...]:
    """Return a fixed list of boards, each with its start."""
    if boards is None:
        return ()
    if not isinstance(boards, Iterable):
        raise TypeError(f"boards takes a list, such as [board], not {type(boards).__name__}")
    given = tuple(_given(item, place) for place, item in enumerate(boards))
    if not given:
        raise RulesError("the list of boards is empty")
    return given


def _given(item: object, place: int) -> GivenBoard:
    if isinstance(item, Board):
        item = Game.from_board(item)
    elif isinstance(item, Puzzle):
        item = item.game()
    elif not isinstance(item, Game):
        raise TypeError(f"board {place} must be a Board, a Puzzle or a Game, not {brief(item)}")
    elif item.status is not Status.PLAYING:
        raise RulesError(f"board {place} is a game that is {item.status.value}: give its .board")
    if item.board is None:
        raise RulesError(f"board {place} has no mines yet: make that game's first move")
    return GivenBoard(item.position, item.board)


def boards_digest(boards: tuple[GivenBoard, ...]) -> str | None:
    """Return what tells one list of boards from another."""
    digest = sha256()
    for start, board in boards:
        digest.update(f"{start} {board} ".encode())
    return digest.hexdigest()[:16] if boards else None


def rules_in_force(
    rules: Rules | None, start: Position | None, boards: tuple[GivenBoard, ...]
) -> Rules:
    """Return the rules, which a start or the boards bring with them."""
    if not isinstance(rules, Rules) and (rules is not None or (start is None and not boards)):
        raise TypeError(f"a benchmark needs Rules, such as EXPERT, not {rules!r}")
    if start is not None and boards:
        raise RulesError("give start or boards, not both: a Game among the boards has its start")
    if start is not None:
        check_position(start)
        _check_alike("the start", start.rules, rules or start.rules)
        if rules not in (None, start.rules) and not start.started:
            raise RulesError(f"the start has {start.rules}, but the rules are {rules}")
        return start.rules
    if not boards:
        assert rules is not None
        return rules
    for place, given in enumerate(boards):
        _check_alike(f"board {place}", given.start.rules, rules or boards[0].start.rules)
    return attrs.evolve(boards[0].start.rules, first_click="unprotected")


def _check_alike(label: str, found: Rules, wanted: Rules) -> None:
    def size(rules: Rules) -> str:
        return f"{rules.rows}x{rules.cols} with {plural(rules.mines, 'mine')}"

    if size(found) != size(wanted):
        raise RulesError(f"{label} is {size(found)}, but this benchmark is of {size(wanted)}")


def checked_time_limit(seconds: float | None) -> float | None:
    """Return a time limit as a plain float."""
    if seconds is None:
        return None
    if not (isinstance(seconds, Real) and isfinite(seconds) and float(seconds) > 0):
        raise RulesError(f"a time limit is a number of seconds above 0, not {seconds!r}")
    return float(seconds)


def checked_games(games: int | None, setup: Setup) -> int:
    """Return how many games to play, which a list of boards decides or limits."""
    if games is None and not setup.boards:
        raise TypeError("say how many games to play, as in games=1000")
    most = len(setup.boards) or MAX_GAMES
    return most if games is None else checked_count("games", games, 1, most)


def check_setup(setup: Setup) -> None:
    """Refuse settings that do not go together."""
    if setup.method not in ("plain", "weighted"):
        raise RulesError(f"a method is plain or weighted, not {setup.method!r}")
    if setup.method == "weighted" and (setup.dealer is not uniform or setup.boards):
        raise RulesError(
            "weighted games need the uniform dealer, as their weights assume that every layout "
            "is equally likely: use the plain method"
        )
    if setup.dealer is not uniform and (setup.boards or (setup.start and setup.start.started)):
        raise RulesError("a dealer has nothing to deal with a start or boards: leave it out")
    Game(setup.rules, seed=0, dealer=setup.dealer)  # It refuses what is no dealer.
    if setup.start is not None:
        if setup.start.status is not Status.PLAYING:
            raise RulesError(f"the start is already {setup.start.status.value}")
        analyze(setup.start)  # It refuses a position that no layout fits.
