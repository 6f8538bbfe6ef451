"""A test that any inference rule should pass."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from random import Random
from reprlib import repr as brief

from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position, Status, check_position
from minesweeper.core.rules import BEGINNER, EXPERT, INTERMEDIATE, FirstClick, Rules
from minesweeper.helpers.wording import plural
from minesweeper.logic.inference import INFERENCE_RULES
from minesweeper.logic.knowledge_base import InferenceRule, KnowledgeBase
from minesweeper.logic.sentence import Inference, Sentence

# Games on each board, the smallest first, so that a fault is shown where it is easiest to see.
# The crowded boards are rich in high numbers, and in endgames that the mine count settles.
_GAMES = {
    Rules(rows=4, cols=5, mines=6, first_click=FirstClick.SAFE): 20,
    Rules(rows=6, cols=7, mines=13, first_click=FirstClick.SAFE): 10,
    BEGINNER: 10,
    INTERMEDIATE: 3,
    EXPERT: 2,
}
# Each position that needs a guess is tried, and one in so many of the others.
_ONE_IN = 3


def check_inference_rule(
    rule: InferenceRule, *, positions: Iterable[Position] | None = None
) -> None:
    """Check that an inference rule is sound, as a test in your own suite.

    Every conclusion that it yields must hold in every layout of mines that fits the position. The
    rule runs both before and after the built-in ones, so it meets raw and inferred sentences.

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
    tried = _usual_positions() if positions is None else list(positions)
    if not sum([_Audit(rule, position).run() for position in tried]):
        raise AssertionError(
            f"the rule never fired in {plural(len(tried), 'position')}, so nothing was checked: "
            "pass positions=[...] with one that it is made for"
        )


class _Audit:
    """One run of a rule in one position."""

    def __init__(self, rule: InferenceRule, position: Position) -> None:
        check_position(position)
        self._rule, self._position = rule, position
        self._odds, self._board = analyze(position), frozenset(position.rules.cells())
        self._outcomes: dict[Cell, list[Analysis]] = {}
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

    def _if_safe(self, cell: Cell) -> list[Analysis]:
        if cell not in self._outcomes:
            self._outcomes[cell] = list(self._odds.outcomes(cell).values())
        return self._outcomes[cell]

    def _fault(self, fault: str) -> AssertionError:
        mines = plural(self._position.rules.mines, "mine")
        return AssertionError(f"the rule {fault}\nThe position, with {mines}:\n{self._position}")


def _averages(cases: list[Analysis], cells: frozenset[Cell], count: int) -> bool:
    """Return whether the cells hold exactly this many mines, on average over all the layouts."""
    mines = sum(case.layouts * sum(map(case.fraction, cells)) for case in cases)
    return mines == count * sum(case.layouts for case in cases)


@cache
def _usual_positions() -> list[Position]:
    return [
        position
        for rules, games in _GAMES.items()
        for seed in range(games)
        for position in _lucky_game(rules, seed)
    ]


def _lucky_game(rules: Rules, seed: int) -> Iterator[Position]:
    """Yield positions from all through a game that opens what is safe, and never guesses wrong."""
    game, rng = Game(rules, seed=seed), Random(seed)
    game.reveal(rng.choice(rules.cells()))
    assert game.board is not None
    while game.status is Status.PLAYING:
        position = game.position
        safes = sorted(analyze(position).safes)
        if not safes or rng.randrange(_ONE_IN) == 0:
            yield position
        for cell in safes or [rng.choice(sorted(position.hidden - game.board.mines))]:
            if game.status is Status.PLAYING:
                game.reveal(cell)
