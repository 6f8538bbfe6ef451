"""Tests that any strategy, and any inference rule, should pass."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from random import Random
from reprlib import repr as brief

import attrs

from minesweeper.analysis import Analysis, analyze
from minesweeper.coach.grades import Judge
from minesweeper.core import BEGINNER, EXPERT, INTERMEDIATE, Cell, FirstClick, Game, Move, Rules
from minesweeper.core.position import Position, Status, check_position
from minesweeper.logic import INFERENCE_RULES, Inference, InferenceRule, KnowledgeBase, Sentence
from minesweeper.playing import Stop, strategy_rng, take_turns
from minesweeper.strategies.protocol import Strategy, check_callable, fresh
from minesweeper.wording import plural

# Square, wide and tall, to catch swapped rows and columns; then a strip, and the two extremes.
_SMALL_BOARDS = (
    BEGINNER,
    Rules(rows=4, cols=9, mines=6, first_click=FirstClick.SAFE),
    Rules(rows=8, cols=3, mines=4, first_click=FirstClick.UNPROTECTED),
    Rules(rows=1, cols=7, mines=2, first_click=FirstClick.SAFE),
    Rules(rows=3, cols=3, mines=8, first_click=FirstClick.SAFE),
    Rules(rows=2, cols=2, mines=0),
)
# Up to Expert, then wider and taller, to catch a size that is written into a strategy.
_OTHER_BOARDS = (
    Rules(rows=12, cols=12, mines=20),
    Rules(rows=4, cols=33, mines=14),
    Rules(rows=33, cols=4, mines=14, first_click=FirstClick.SAFE),
    Rules(rows=7, cols=1, mines=2, first_click=FirstClick.UNPROTECTED),
    Rules(rows=1, cols=1, mines=0),
    EXPERT,
)
_FLAGGED_BOARDS = (
    Rules(rows=6, cols=7, mines=7),
    Rules(rows=5, cols=4, mines=4, first_click=FirstClick.SAFE),
)
_GAMES, _FLAGGED_GAMES = 30, 6


@attrs.frozen
class _TestGame:
    """A game as it is handed to the strategy: new, or after a person's reveals and then flags."""

    rules: Rules
    seed: int
    reveals: Sequence[Cell] = ()
    flags: Sequence[Cell] = ()

    def game(self) -> Game:
        """Return the game, afresh."""
        game = Game(self.rules, seed=self.seed)
        for cell in self.reveals:
            game.reveal(cell)
        for cell in self.flags:
            game.flag(cell)
        return game

    def code(self) -> str:
        """Return Python that has ``strategy`` play the game."""
        new = f"Game({self.rules!r}, seed={self.seed})"
        steps = [
            f"for cell in {list(cells)}: game.{action}(cell)"
            for action, cells in (("reveal", self.reveals), ("flag", self.flags))
            if cells
        ]
        if not steps:
            return f"play({new}, strategy)"
        return "\n".join(["", f"game = {new}", *steps, "play(game, strategy)"])


def _new_games(boards: Sequence[Rules], count: int) -> list[_TestGame]:
    """Return games that take turns on these boards."""
    return [_TestGame(rules, seed) for seed, rules in enumerate(islice(cycle(boards), count))]


def _flagged_games(setup: _TestGame) -> Iterator[tuple[str, _TestGame]]:
    """Yield a game as a person might hand it over, with right flags and each kind of wrong one.

    One hidden cell is always left bare, so that a search for such a cell ends.
    """
    yield "wrong", attrs.evolve(setup, flags=setup.rules.cells()[:-1])  # Before the first click.
    game, rng = setup.game(), Random(setup.seed)
    safes = setup.rules.cells()
    for _ in range(1 + setup.seed % 3):
        if game.reveal(rng.choice(safes)).status is not Status.PLAYING:
            return
        assert game.board is not None
        mines = sorted(game.board.mines)
        safes = sorted(game.position.hidden - game.board.mines)
    proven, reveals = analyze(game.position).safes, [move.cell for move in game.history]
    for kind, flags in (
        ("right", mines[::2]),
        ("right", mines),
        ("wrong", [cell for cell in safes if cell in proven][:1]),  # The numbers give it away.
        ("wrong", [cell for cell in safes if cell not in proven][::2]),  # They do not.
        ("wrong", safes + mines[1:]),  # More flags than mines.
    ):
        if flags and mines:
            yield kind, attrs.evolve(setup, reveals=reveals, flags=flags)


def check_strategy(
    strategy: Strategy,
    *,
    rules: Rules | None = None,
    may_abstain: bool = False,
    strict: bool = True,
) -> None:
    """Check that a strategy keeps to the protocol, as a test in your own suite.

    Over 30 games it must return legal moves, never raise or stall, state a risk of 0 only for
    what is provably safe, and play a seed the same way twice. It need not win.

    It then plays Expert and boards of other shapes, and takes over games in which a person has put
    right and wrong flags.

    >>> from minesweeper import check_strategy, load_strategy
    >>> check_strategy(load_strategy("safest"))

    Args:
        strategy: The strategy to check.
        rules: Play only these, for a strategy that is made for one board. By default the boards
            are of all shapes and first-click rules.
        may_abstain: Allow an empty batch, for a part of a :class:`FirstOf`.
        strict: If False, a fault that shows only in those further games is a :class:`UserWarning`.

    Raises:
        AssertionError: With the fault, and the game that shows it.
    """
    try:
        check_callable(strategy)
    except TypeError as error:
        raise AssertionError(str(error)) from None
    games = _new_games(_SMALL_BOARDS if rules is None else [rules], _GAMES)
    histories = [_play_checked(strategy, setup, may_abstain) for setup in games]
    # Backwards, so that each game follows a different one, and leftover state shows.
    for setup, history in reversed(list(zip(games, histories, strict=True))):
        if _play_checked(strategy, setup, may_abstain) != history:
            way_out = "draw all chance from rng, and offer fresh() if it keeps state"
            raise _fault(f"played one game in two ways: {way_out}", setup)
    for circumstance, games in _further_games(rules).items():
        try:
            for setup in games:
                _play_checked(strategy, setup, may_abstain)
        except AssertionError as fault:
            if strict:
                raise AssertionError(f"{circumstance}, {fault}") from fault.__cause__
            warnings.warn(f"{circumstance}, {fault}", stacklevel=2)


def _further_games(rules: Rules | None) -> dict[str, list[_TestGame]]:
    games = _new_games(_FLAGGED_BOARDS if rules is None else [rules], _FLAGGED_GAMES)
    flagged = [pair for setup in games for pair in _flagged_games(setup)]
    return {
        "on a board of another shape": [] if rules else [_TestGame(r, 0) for r in _OTHER_BOARDS],
        "among a person's right flags": [setup for kind, setup in flagged if kind == "right"],
        "among a person's wrong flags": [setup for kind, setup in flagged if kind == "wrong"],
    }


def _play_checked(strategy: Strategy, setup: _TestGame, may_abstain: bool) -> tuple[Move, ...]:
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


def _fault(fault: str, setup: _TestGame) -> AssertionError:
    return AssertionError(f"the strategy {fault}\nTo see it: {setup.code()}")


# Games on each board, the smallest first, so that a fault is shown where it is easiest to see.
# The crowded boards are rich in high numbers, and in endgames that the mine count settles.
_RULE_GAMES = {
    Rules(rows=4, cols=5, mines=6, first_click=FirstClick.SAFE): 20,
    Rules(rows=6, cols=7, mines=13, first_click=FirstClick.SAFE): 10,
    BEGINNER: 10,
    INTERMEDIATE: 3,
    EXPERT: 2,
}
# Each position that needs a guess is tried, and one in so many of the others.
_SAMPLE_ONE_IN = 3


def check_inference_rule(
    rule: InferenceRule, *, positions: Iterable[Position] | None = None
) -> None:
    """Check that an inference rule is sound, as a test in your own suite.

    Every conclusion that it yields must hold in every layout of mines that fits the position. The
    rule runs both before and after the built-in ones, so it meets raw and inferred sentences.

    >>> from minesweeper import check_inference_rule
    >>> from minesweeper.logic import overlap_bounds
    >>> check_inference_rule(overlap_bounds)

    Args:
        rule: The rule to check.
        positions: Try only these, for a rule whose pattern is rare. By default they come from
            games of every level, and of two small, crowded boards.

    Raises:
        AssertionError: With the fault and the position that shows it, if a conclusion does not
            follow, or if the rule raises or changes the knowledge base. Also if it never
            concludes anything, since nothing was then checked.
        ContradictionError: If no layout fits one of your positions.
        TooComplexError: If one of them is too complex for exact odds.
    """
    if isinstance(rule, type) or not callable(rule):
        raise AssertionError(f"an inference rule is a function of news and knowledge, not {rule!r}")
    if isinstance(positions, Position):
        raise TypeError("positions takes several: pass [position]")
    tried = list(_usual_positions() if positions is None else positions)
    if not sum([_RuleCheck(rule, position).run() for position in tried]):
        raise AssertionError(
            f"the rule never fired in {plural(len(tried), 'position')}, so nothing was checked: "
            "pass positions=[...] with one that it is made for"
        )


class _RuleCheck:
    """One run of a rule in one position."""

    def __init__(self, rule: InferenceRule, position: Position) -> None:
        check_position(position)
        self._rule, self._position = rule, position
        self._odds, self._board = analyze(position), frozenset(position.rules.cells())
        self._if_safe = cache(lambda cell: list(self._odds.outcomes(cell).values()))
        self._confirmed: set[Sentence] = set()

    def run(self) -> int:
        """Infer all that follows, and return how many conclusions of the rule were checked."""
        rules = [self._checked_rule, *INFERENCE_RULES, self._checked_rule]
        KnowledgeBase.from_position(self._position, rules).infer()
        return len(self._confirmed)

    def _checked_rule(self, news: Sequence[Sentence], knowledge: KnowledgeBase) -> list[Inference]:
        before = knowledge.sentences, len(knowledge.unknown)
        try:
            inferences = list(self._rule(news, knowledge))
        except Exception as error:
            raise self._fault(f"failed with {type(error).__name__}: {error}") from error
        if (knowledge.sentences, len(knowledge.unknown)) != before:
            raise self._fault("changed the knowledge base: it should only yield inferences")
        for inference in inferences:
            self._confirm(inference)
        return inferences

    def _confirm(self, inference: Inference) -> None:
        if not isinstance(inference, Inference):
            raise self._fault(f"yielded {brief(inference)}, which is not an Inference")
        conclusion = inference.conclusion
        if not conclusion.cells or conclusion in self._confirmed:
            return
        if strays := conclusion.cells - self._board:
            raise self._fault(f"spoke of {min(map(repr, strays))}, which is not on the board")
        if not self._always_holds(conclusion):
            raise self._fault(f"drew a conclusion that does not follow:\n{inference}")
        self._confirmed.add(conclusion)

    def _always_holds(self, sentence: Sentence) -> bool:
        """Return whether the sentence is true in every layout.

        Its cells must hold its count on average, but that is not enough: two unrelated 50/50s
        hold one mine on average. So the average must also stay the same when any one of the cells
        is known to be safe. The variance is then zero.
        """
        odds = self._odds
        undecided = self._position.hidden - odds.safes - odds.mines
        cells, count = sentence.cells & undecided, sentence.count - len(sentence.cells & odds.mines)
        if 2 * len(cells) > len(undecided):  # The other cells say the same, for less work.
            cells, count = undecided - cells, self._position.rules.mines - len(odds.mines) - count
        return _averages([odds], cells, count) and all(
            _averages(self._if_safe(cell), cells, count) for cell in cells
        )

    def _fault(self, fault: str) -> AssertionError:
        mines = plural(self._position.rules.mines, "mine")
        return AssertionError(f"the rule {fault}\nThe position, with {mines}:\n{self._position}")


def _averages(cases: list[Analysis], cells: frozenset[Cell], count: int) -> bool:
    """Return whether the cells hold exactly this many mines, on average over all the layouts."""
    mines = sum(case.layouts * sum(map(case.fraction, cells)) for case in cases)
    return mines == count * sum(case.layouts for case in cases)


@cache
def _usual_positions() -> list[Position]:
    """Return positions from all through games that open what is safe, and never guess wrong."""
    positions = []
    for rules, seed in [(r, seed) for r, games in _RULE_GAMES.items() for seed in range(games)]:
        game, rng = Game(rules, seed=seed), Random(seed)
        game.reveal(rng.choice(rules.cells()))
        assert game.board is not None
        while game.status is Status.PLAYING:
            position = game.position
            safes = sorted(analyze(position).safes)
            if not safes or rng.randrange(_SAMPLE_ONE_IN) == 0:
                positions.append(position)
            for cell in safes or [rng.choice(sorted(position.hidden - game.board.mines))]:
                if game.status is Status.PLAYING:
                    game.reveal(cell)
    return positions
