"""A test that any strategy should pass."""

from minesweeper.coach.grade import Judge
from minesweeper.core.game import Game
from minesweeper.core.move import Move
from minesweeper.core.rules import BEGINNER, FirstClick, Rules
from minesweeper.playing.loop import Stop, check_callable, strategy_rng, take_turns
from minesweeper.strategies.protocol import Strategy, fresh

# Square, wide and tall, to catch swapped rows and columns; then a strip, and the two extremes.
_BOARDS = (
    BEGINNER,
    Rules(rows=4, cols=9, mines=6, first_click=FirstClick.SAFE),
    Rules(rows=8, cols=3, mines=4, first_click=FirstClick.UNPROTECTED),
    Rules(rows=1, cols=7, mines=2, first_click=FirstClick.SAFE),
    Rules(rows=3, cols=3, mines=8, first_click=FirstClick.SAFE),
    Rules(rows=2, cols=2, mines=0),
)
_GAMES = 30


def check_strategy(
    strategy: Strategy, *, rules: Rules | None = None, may_abstain: bool = False
) -> None:
    """Check that a strategy keeps to the protocol, as a test in your own suite.

    Over 30 games it must return legal moves, never raise or stall, state a risk of 0 only for
    what is provably safe, and play a seed the same way twice. It need not win.

    >>> from minesweeper import load_strategy
    >>> check_strategy(load_strategy("safest"))

    Args:
        strategy: The strategy to check.
        rules: Play only these, for a strategy that is made for one board. By default there are
            six small boards, of all shapes and first-click rules.
        may_abstain: Allow an empty batch, for a part of a :class:`FirstOf`.

    Raises:
        AssertionError: With the fault, and the game that shows it.
    """
    try:
        check_callable(strategy)
    except TypeError as error:
        raise AssertionError(str(error)) from None
    boards = _BOARDS if rules is None else (rules,)
    games = [(boards[seed % len(boards)], seed) for seed in range(_GAMES)]
    histories = [_play_checked(strategy, *game, may_abstain) for game in games]
    # Backwards, so that each game follows a different one, and leftover state shows.
    for game, history in reversed(list(zip(games, histories, strict=True))):
        if _play_checked(strategy, *game, may_abstain) != history:
            raise _fault(
                "played one game in two ways: draw all chance from rng, and offer fresh() if "
                "it keeps state",
                *game,
            )


def _play_checked(
    strategy: Strategy, rules: Rules, seed: int, may_abstain: bool
) -> tuple[Move, ...]:
    game = Game(rules, seed=seed)
    judge = Judge()
    false_claims: list[Move] = []

    def make(move: Move) -> None:
        before = game.position
        if game.apply(move).changed and move.kind == "safe":
            judgement = judge(before, move)
            if judgement.exact and judgement.risk:
                false_claims.append(move)

    try:
        stop = take_turns(game, fresh(strategy), strategy_rng(seed), make)
    except Exception as error:
        raise _fault(f"failed with {type(error).__name__}: {error}", rules, seed) from error
    if false_claims:
        raise _fault(f"gave a risk of 0 to a guess, {false_claims[0]!r}", rules, seed)
    if stop is Stop.STALLED:
        raise _fault("stalled: it kept moving, but opened no cell", rules, seed)
    if stop is Stop.ABSTAINED and not may_abstain:
        raise _fault("returned no moves (if it is meant to, pass may_abstain=True)", rules, seed)
    return game.history


def _fault(fault: str, rules: Rules, seed: int) -> AssertionError:
    return AssertionError(
        f"the strategy {fault}\nTo see it: play(Game({rules!r}, seed={seed}), strategy)"
    )
