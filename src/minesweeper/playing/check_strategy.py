"""A test that any strategy should pass."""

import warnings

from minesweeper.coach.grade import Judge
from minesweeper.core.move import Move
from minesweeper.core.rules import Rules
from minesweeper.playing import setups
from minesweeper.playing.loop import Stop, strategy_rng, take_turns
from minesweeper.playing.setups import Setup
from minesweeper.strategies.protocol import Strategy, check_callable, fresh

_GAMES = 30
# Each of these is played with every kind of flag.
_FLAGGED_GAMES = 6


def check_strategy(
    strategy: Strategy,
    *,
    rules: Rules | None = None,
    may_abstain: bool = False,
    strict: bool = False,
) -> None:
    """Check that a strategy keeps to the protocol, as a test in your own suite.

    Over 30 games it must return legal moves, never raise or stall, state a risk of 0 only for
    what is provably safe, and play a seed the same way twice. It need not win.

    It then plays boards of other shapes, and takes over games in which a person has put right and
    wrong flags. A fault that shows only there is a :class:`UserWarning`, unless ``strict``.

    >>> from minesweeper import load_strategy
    >>> check_strategy(load_strategy("safest"), strict=True)

    Args:
        strategy: The strategy to check.
        rules: Play only these, for a strategy that is made for one board. By default the boards
            are small, of all shapes and first-click rules.
        may_abstain: Allow an empty batch, for a part of a :class:`FirstOf`.
        strict: Raise in place of those warnings.

    Raises:
        AssertionError: With the fault, and the game that shows it.
    """
    try:
        check_callable(strategy)
    except TypeError as error:
        raise AssertionError(str(error)) from None
    games = setups.new_games(setups.SMALL_BOARDS if rules is None else [rules], _GAMES)
    _play_twice(strategy, games, may_abstain)
    for circumstance, games in _further_games(rules).items():
        try:
            for setup in games:
                _play_checked(strategy, setup, may_abstain)
        except AssertionError as fault:
            if strict:
                raise AssertionError(f"{circumstance}, {fault}") from fault.__cause__
            warnings.warn(f"{circumstance}, {fault}", stacklevel=2)


def _further_games(rules: Rules | None) -> dict[str, list[Setup]]:
    shapes = setups.OTHER_BOARDS if rules is None else ()
    games = setups.new_games(setups.FLAGGED_BOARDS if rules is None else [rules], _FLAGGED_GAMES)
    return {
        "on a board of another shape": setups.new_games(shapes, len(shapes)),
        "among a person's right flags": [s for new in games for s in setups.rightly_flagged(new)],
        "among a person's wrong flags": [s for new in games for s in setups.wrongly_flagged(new)],
    }


def _play_twice(strategy: Strategy, games: list[Setup], may_abstain: bool) -> None:
    histories = [_play_checked(strategy, setup, may_abstain) for setup in games]
    # Backwards, so that each game follows a different one, and leftover state shows.
    for setup, history in reversed(list(zip(games, histories, strict=True))):
        if _play_checked(strategy, setup, may_abstain) != history:
            raise _fault(
                "played one game in two ways: draw all chance from rng, and offer fresh() if "
                "it keeps state",
                setup,
            )


def _play_checked(strategy: Strategy, setup: Setup, may_abstain: bool) -> tuple[Move, ...]:
    game, judge = setup.game(), Judge(advises=False)
    false_claims: list[Move] = []

    def make(move: Move) -> None:
        before = game.position
        if game.apply(move).changed and move.kind == "safe":
            grade = judge(before, move)
            if grade.exact and grade.risk:
                false_claims.append(move)

    try:
        stop = take_turns(game, fresh(strategy), strategy_rng(setup.seed), make)
    except Exception as error:
        raise _fault(f"failed with {type(error).__name__}: {error}", setup) from error
    if false_claims:
        reminder = " (a flag proves nothing)" if setup.flags else ""
        raise _fault(f"gave a risk of 0 to a guess, {false_claims[0]!r}{reminder}", setup)
    if stop is Stop.STALLED:
        way_out = " (a flag blocks a reveal: see Position.unflag_first)" if setup.flags else ""
        raise _fault(f"stalled: it kept moving, but opened no cell{way_out}", setup)
    if stop is Stop.ABSTAINED and not may_abstain:
        raise _fault("returned no moves (if it is meant to, pass may_abstain=True)", setup)
    return game.history


def _fault(fault: str, setup: Setup) -> AssertionError:
    return AssertionError(f"the strategy {fault}\nTo see it: {setup.code()}")
