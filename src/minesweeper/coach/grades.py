"""Grading one move by what the player could see, never by how it turned out."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from enum import Enum
from typing import NamedTuple

import attrs

from minesweeper.analysis import Analysis, analyze
from minesweeper.analysis.budget import Budget
from minesweeper.analysis.indexed_odds import certain
from minesweeper.analysis.odds import as_float, estimate, joint_risk, odds_of, safest_risk
from minesweeper.coach.explanation import HintKind, Reasoning
from minesweeper.coach.hints import Hint, certainties, hint, prove
from minesweeper.core import Action, Cell, Move, Position
from minesweeper.core.position import check_playing, check_position
from minesweeper.errors import TooComplexError
from minesweeper.guessers.ranking import CHAMPION, HINT_EFFORT, agents_guess, ranking_of
from minesweeper.guessers.safest import Candidate, Kind, safest_of
from minesweeper.wording import listed, percent

# A guess is no mistake while it keeps this share of a rival's chance. The rougher the figure, the
# more doubt the player is given.
_BY_PERFECT_SEARCH, _BY_OUTLOOK, _BY_NARROW_SEARCH = 0.995, 0.97, 0.8
# An estimate cannot rank cells whose risks are closer than this.
_ESTIMATE_TOLERANCE = 0.1


class Verdict(Enum):
    """What a move was worth, whatever came of it."""

    CERTAIN = "certain"
    """It could not lose, or it flagged a provable mine."""
    NECESSARY_GUESS = "necessary guess"
    """Nothing was safe, and it was the safest guess or one that no other clearly beats."""
    FORGIVEN_GUESS = "forgiven guess"
    """It met a mine, which the game's redealer moved away. Only a review gives this verdict."""
    NEEDLESS_GUESS = "needless guess"
    """It took a risk while a cell was provably safe."""
    WORSE_ODDS = "worse odds than needed"
    """Nothing was safe, but a better guess was on offer."""
    PROVABLE_MINE = "provable mine"
    """It was sure to hit a mine."""
    WRONG_FLAG = "wrong flag"
    """It flagged a safe cell."""
    UNPROVEN_FLAG = "unproven flag"
    """It flagged a cell that was not provably a mine. That risks nothing until a chord."""

    @property
    def is_mistake(self) -> bool:
        """Whether the player could have done better."""
        guesses = Verdict.NECESSARY_GUESS, Verdict.FORGIVEN_GUESS
        return self not in (Verdict.CERTAIN, Verdict.UNPROVEN_FLAG, *guesses)


@attrs.frozen
class Grade:
    """What one move was worth. Get one from :func:`grade`."""

    verdict: Verdict
    """The judgement."""
    risk: float = 0.0
    """The chance that the move would lose the game."""
    best_risk: float = 0.0
    """The risk of :attr:`best`, or else the lowest on offer. If nothing was risked, it is 0."""
    best: Cell | None = None
    """After a risky mistake, the cell that :func:`hint` would have named."""
    exact: bool = True
    """False if the move took more than its budget, so that the verdict rests on an estimate."""
    reason: str = ""
    """After a mistake, what was at risk and what was on offer, in plain words."""
    clues: frozenset[Cell] = frozenset()
    """The open cells that the reason rests on, to highlight."""
    mines: frozenset[Cell] = frozenset()
    """The certain mines that the reason relies on."""


def grade(position: Position, move: Move) -> Grade:
    """Judge a move by what the player could see, never by how it turns out.

    A guess is rated as :func:`hint` rates it, and one budget bounds the work. See
    :doc:`/explanation/guessing` for when a guess is a mistake.

    >>> from minesweeper import Move, Position, grade
    >>> position = Position.from_grid(["?1?1???"], mines=2, hidden="?")
    >>> result = grade(position, Move.reveal((0, 2)))
    >>> result.verdict.value, result.best, f"{result.risk:.0%} against {result.best_risk:.0%}"
    ('worse odds than needed', (0, 4), '67% against 33%')

    Args:
        position: What the player saw before the move.
        move: Any move. One that would change nothing risks nothing, and so is certain.

    Raises:
        ContradictionError: If no layout fits.
        IllegalMoveError: If the game is over, or the move is off the board.
    """
    check_position(position)
    position.targets(move)
    with suppress(TooComplexError):
        analyze(position)  # A judge trusts its game, and would not notice an impossible one.
    check_playing(position)
    return Judge()(position, move)


class _Comparison(NamedTuple):
    """A guess that was played, and one that clearly beats it."""

    played: Candidate | None
    better: Candidate


@attrs.define
class Judge:
    """Grades the moves of one game, in order. What is proved stays true, so it is proved once."""

    advises: bool = True
    """Whether to rate guesses at a hint's effort, and explain mistakes. A benchmark cannot wait."""
    rates_guesses: bool = True
    """Whether one forced guess can be worse than another. In a forgiving game, none can."""
    _safes: set[Cell] = attrs.Factory(set)
    _mines: set[Cell] = attrs.Factory(set)

    def __call__(self, position: Position, move: Move) -> Grade:
        """Grade the game's next move."""
        if move.action is Action.FLAG:
            return self._grade_flag(position, move.cell)
        if move.action is Action.UNFLAG or (not position.started and _is_protected(position, move)):
            return Grade(Verdict.CERTAIN)
        cells = position.targets(move)
        if self._prove(position, cells, self._safes):
            return Grade(Verdict.CERTAIN)
        position = copy(position)  # A caller who keeps it must not keep the sets cached on it.
        try:
            found, comparison = self._grade_exactly(self._analyze(position), cells)
        except TooComplexError:
            found, comparison = _grade_roughly(self._estimate(position), cells), None
        if self.advises and found.verdict.is_mistake:
            return self._explained(found, position, move, comparison)
        return found

    def _prove(self, position: Position, cells: Sequence[Cell], proved: set[Cell]) -> bool:
        """Return whether cheap reasoning puts all the cells among the safes, or the mines."""
        if not proved.issuperset(cells):
            safes, mines = certain(position)
            self._safes.update(safes)
            self._mines.update(mines)
        return proved.issuperset(cells)

    def _analyze(self, position: Position) -> Analysis:
        odds = analyze(position)
        self._safes.update(odds.safes)
        self._mines.update(odds.mines)
        return odds

    def _estimate(self, position: Position) -> dict[Cell, float]:
        """Return rough risks, with all the certainties that a hint would find."""
        risks = estimate(position)
        if self.advises:
            safes, mines = certainties(position, HINT_EFFORT)
            risks |= dict.fromkeys(safes, 0.0) | dict.fromkeys(mines, 1.0)
        self._safes.update(cell for cell in risks if risks[cell] == 0)
        self._mines.update(cell for cell in risks if risks[cell] == 1)
        return risks

    def _grade_flag(self, position: Position, cell: Cell) -> Grade:
        if position.number(cell) is not None or self._prove(position, [cell], self._mines):
            return Grade(Verdict.CERTAIN)
        try:
            risk, exact = self._analyze(position).probability(cell), True
        except TooComplexError:
            risk, exact = self._estimate(position)[cell], False
        verdict = {0.0: Verdict.WRONG_FLAG, 1.0: Verdict.CERTAIN}.get(risk, Verdict.UNPROVEN_FLAG)
        if self.advises and verdict is Verdict.WRONG_FLAG:
            proof = self._proof(position, [cell])
            reason = f"The flagged cell was provably safe. {proof.text}"
            return Grade(verdict, exact=exact, reason=reason, clues=proof.clues, mines=proof.mines)
        return Grade(verdict, exact=exact)

    def _grade_exactly(self, odds: Analysis, cells: list[Cell]) -> tuple[Grade, _Comparison | None]:
        doubtful = [cell for cell in cells if cell not in odds.safes]
        if not doubtful:
            return Grade(Verdict.CERTAIN), None
        risk, lowest = odds.fraction(doubtful[0]), safest_risk(odds)
        if len(doubtful) > 1:
            risk = joint_risk(odds, doubtful, Budget(HINT_EFFORT - odds_of(odds).steps))
        comparison, exact = None, True
        if risk == 1:
            verdict = Verdict.PROVABLE_MINE
        elif odds.safes:
            verdict = Verdict.NEEDLESS_GUESS
        elif risk <= lowest or not self.rates_guesses:
            verdict = Verdict.NECESSARY_GUESS
        else:
            comparison = _Comparison(None, safest_of(odds_of(odds)))
            # A chord is as good as any of its cells that carries all of its risk.
            for cell in doubtful:
                if comparison and odds.fraction(cell) == risk:
                    comparison, exact = self._compare(odds, cell)
            verdict = Verdict.WORSE_ODDS if comparison else Verdict.NECESSARY_GUESS
        return Grade(verdict, as_float(risk), as_float(lowest), exact=exact), comparison

    def _compare(self, odds: Analysis, cell: Cell) -> tuple[_Comparison | None, bool]:
        """Return what clearly beats a guess, if anything, and whether the budget was enough."""
        position, counted = odds.position, odds_of(odds)
        ranking = ranking_of(position, HINT_EFFORT if self.advises else 0)
        if ranking is None or cell == ranking.best.cell:
            return None, True
        played = ranking.rate(cell)
        if played.score is None:
            safest = safest_of(counted)
            is_worse = played.risk > safest.risk + _ESTIMATE_TOLERANCE
            return _Comparison(played, safest) if is_worse else None, False
        for rival in ranking.rivals(cell):
            if _beats(rival, played):
                # The quick rating must not blame the choice of an agent that thought harder.
                if not self.advises and cell == agents_guess(position, counted, **CHAMPION).cell:
                    break
                return _Comparison(played, rival), True
        return None, True

    def _explained(
        self, mistake: Grade, position: Position, move: Move, comparison: _Comparison | None
    ) -> Grade:
        advice, cells, flags = hint(position), position.targets(move), _flags_of(position, move)
        grounds: Hint | Reasoning = advice
        if mistake.verdict is not Verdict.PROVABLE_MINE:
            about = "" if mistake.exact or comparison else "about "
            reason = (
                f"{self._at_stake(flags, cells)}Its risk was {about}{percent(mistake.risk)}. "
                + _on_offer(advice, cells, comparison)
            )
        elif suspects := self._mines.intersection(cells) or self._safes.intersection(flags):
            grounds = self._proof(position, sorted(suspects))
            reason = f"It was sure to hit a mine. {grounds.text}"
        else:
            reason = (
                f"It was sure to hit a mine, as the flags on {listed(flags)} cannot all be right."
            )
        return attrs.evolve(
            mistake,
            best=advice.move.cell,
            best_risk=advice.risk,
            reason=reason,
            clues=grounds.clues,
            mines=grounds.mines,
        )

    def _at_stake(self, flags: list[Cell], cells: list[Cell]) -> str:
        """Say which unproven flags a chord trusted, and which of its cells they put at risk."""
        if not (flags := [cell for cell in flags if cell not in self._mines]):
            return ""
        cells = [cell for cell in cells if cell not in self._safes]
        subject = f"flag on {flags[0]} was" if len(flags) == 1 else f"flags on {listed(flags)} were"
        return f"The {subject} unproven, so {listed(cells, 'or')} might have been a mine. "

    def _proof(self, position: Position, cells: Sequence[Cell]) -> Reasoning:
        safes = {cell for cell in self._safes if position.number(cell) is None}
        return prove(position, set(cells), safes, self._mines)


def _is_protected(position: Position, first: Move) -> bool:
    return bool(position.rules.protected(first.cell))


def _flags_of(position: Position, move: Move) -> list[Cell]:
    """Return the flags that a move trusts, which are none unless it is a chord."""
    around = position.rules.neighbors(move.cell) if move.action is Action.CHORD else ()
    return list(filter(position.is_flagged, around))


def _beats(rival: Candidate, played: Candidate) -> bool:
    """Return whether a rival is clearly better, for a reason that a player can follow."""
    if played.score is None or not rival.score or played.kind is Kind.FIFTY_FIFTY:
        return False
    share = played.score / rival.score
    if played.kind is Kind.ENDGAME:
        return share < (_BY_PERFECT_SEARCH if played.exact else _BY_NARROW_SEARCH)
    # Nobody can check an outlook, so the risks must tell the same story.
    return max(share, (1 - played.risk) / (1 - rival.risk)) < _BY_OUTLOOK


def _on_offer(advice: Hint, opened: Sequence[Cell], comparison: _Comparison | None) -> str:
    """Say what the player could have done instead."""
    cell = advice.move.cell
    if not advice.risk:
        lead = f"Opening only {cell} risked nothing" if cell in opened else f"{cell} was safe"
        return f"{lead}. {advice.text}"
    sentences = [_in_words(comparison)] if comparison else []
    if comparison is None or comparison.better.cell != cell:
        about = "about " if advice.kind is HintKind.ESTIMATE else ""
        why = f", with a risk of {about}{percent(advice.risk)}"
        if advice.kind is HintKind.FIFTY_FIFTY:
            why = ": a forced 50/50, whose risk has to be taken sooner or later"
        sentences.append(f"The best move was {cell}{why}.")
    return " ".join(sentences)


def _in_words(comparison: _Comparison) -> str:
    played, better = comparison
    if not (played and played.kind is Kind.ENDGAME and played.score and better.score):
        return f"{better.cell} had only {percent(better.risk)}."
    text = (
        f"{better.cell} had {percent(better.risk)}, and a search of the endgame shows that it wins"
    )
    if played.win_probability and better.win_probability:
        chances = percent(better.win_probability), percent(played.win_probability)
        if chances[0] != chances[1]:
            return f"{text} {chances[0]} of the time, against {chances[1]}."
    about = "" if played.exact else "about "
    return f"{text} {about}{better.score / played.score:.2f} times as often."


def _grade_roughly(risks: dict[Cell, float], cells: list[Cell]) -> Grade:
    """Grade by an estimate, and give the player the benefit of the doubt."""
    risk, lowest = max(risks[cell] for cell in cells), min(risks.values())
    if risk == 0:
        return Grade(Verdict.CERTAIN)
    if risk == 1:
        verdict = Verdict.PROVABLE_MINE
    elif lowest == 0:
        verdict = Verdict.NEEDLESS_GUESS
    elif risk > lowest + _ESTIMATE_TOLERANCE:
        verdict = Verdict.WORSE_ODDS
    else:
        verdict = Verdict.NECESSARY_GUESS
    return Grade(verdict, risk, lowest, exact=False)
