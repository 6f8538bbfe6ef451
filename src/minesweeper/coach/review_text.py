"""A review in words: its summary and its mistakes, for the terminal, the notebook and the page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from html import escape
from itertools import islice

import attrs

from minesweeper.coach.graded_game import GradedGame, ReviewedMove
from minesweeper.coach.grades import Verdict
from minesweeper.coach.hints import Hint, hint
from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position, Status
from minesweeper.render.scene import Window, surroundings
from minesweeper.render.svg import to_svg
from minesweeper.wording import WIDTH, percent, plural, printable, wrapped

_INDENT = len("Efficiency: ")


@attrs.frozen
class Figure:
    """One statistic, with the smaller ones that go with it."""

    label: str
    value: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.detail})" if self.detail else self.value


def summary_text(review: GradedGame) -> str:
    """Write the summary as labelled lines."""
    return "\n".join(
        f"{label}:".ljust(_INDENT) + ("\n" + " " * _INDENT).join(wrapped(text, WIDTH - _INDENT))
        for label, text in summary_rows(review)
    )


def summary_rows(review: GradedGame) -> list[tuple[str, str]]:
    """Return each line of the summary as its label and its text."""
    return [
        ("Result", outcome(review)),
        *setting(review),
        *((figure.label, str(figure)) for figure in figures(review)),
        ("Moves", str(Figure("Moves", f"{len(review.moves):,}", _tally(review.moves)))),
    ]


def outcome(review: GradedGame) -> str:
    """Say how the game ended, and who is to blame."""
    fatal = review.fatal
    if fatal is None:
        return "unfinished" if review.status is Status.PLAYING else review.status.value
    if not fatal.verdict.is_mistake:
        return f"lost to bad luck at move {fatal.number} ({fatal.verdict.value})"
    verdict = Verdict.WRONG_FLAG if fatal.caused_by else fatal.verdict
    return f"lost by a mistake at move {fatal.number} ({verdict.value})"


def setting(review: GradedGame) -> Iterator[tuple[str, str]]:
    """Yield who played, and on what."""
    if review.player:
        yield "Player", printable(review.player)
    yield "Board", str(review.rules)
    if review.start:
        yield "Start", "a given position; what was open in it is left out of the 3BV"


def figures(review: GradedGame) -> Iterator[Figure]:
    """Yield the statistics that the game has."""
    yield Figure("Mistakes", f"{len(review.mistakes):,}", _tally(review.mistakes))
    about = "" if all(move.exact for move in review.guesses) else "about "
    luck = f"chance of surviving {about}{percent(review.survival)}" if review.guesses else ""
    yield Figure("Guesses", f"{len(review.guesses):,}", luck)
    if review.three_bv_per_second is not None:
        yield Figure("Time", f"{review.seconds:.2f} s", f"{review.three_bv_per_second:.2f} 3BV/s")
    if review.three_bv is not None:
        solved = "" if review.status is Status.WON else f"{review.solved_three_bv:,} of "
        terrain = _known(
            (review.openings, plural(review.openings or 0, "opening")),
            (review.islands, plural(review.islands or 0, "island")),
            (review.zini, f"ZiNi {review.zini or 0:,}"),
        )
        yield Figure("3BV", f"{solved}{review.three_bv:,}", terrain)
    if review.efficiency is not None:
        kinds = _known(
            (review.left_clicks, f"{review.left_clicks or 0:,} left"),
            (review.right_clicks, f"{review.right_clicks or 0:,} right"),
            (review.chords, plural(review.chords or 0, "chord")),
        )
        if review.effective_clicks is not None:
            kinds += f"; {review.effective_clicks:,} effective"
        yield Figure("Clicks", f"{review.clicks:,}", kinds.removeprefix("; "))
        factors = _known(
            (review.correctness, f"correctness {review.correctness or 0:.0%}"),
            (review.throughput, f"throughput {review.throughput or 0:.0%}"),
        )
        yield Figure("Efficiency", f"{review.efficiency:.0%}", factors)


def play_of(move: ReviewedMove) -> str:
    """Write what was done, such as ``reveal (2, 1)``."""
    return f"{move.move.action.value} {move.move.cell}"


def risk_text(move: ReviewedMove, risk: float) -> str:
    """Write one of a move's risks, with ``~`` if it is an estimate."""
    return ("" if move.exact or risk in (0, 1) else "~") + percent(risk)


def _known(*parts: tuple[float | None, str]) -> str:
    """Join the texts whose values are known."""
    return ", ".join(text for value, text in parts if value is not None)


def _tally(moves: Iterable[ReviewedMove]) -> str:
    counts = Counter(move.verdict for move in moves)
    return ", ".join(f"{kind.value} {counts[kind]:,}" for kind in Verdict if counts[kind])


_MARGIN = 2  # A clue beside a cell is no use without the cells beside that clue.
_WHOLE_CELLS = 100  # A board this small is shown whole, so that it can be pasted and analysed.


@attrs.frozen(kw_only=True)
class Explanation:
    """A mistake in words, with the cells that those words are about."""

    heading: str
    text: str
    """What the move risked, and what was on offer."""
    position: Position
    played: tuple[Cell, ...]
    best: Cell | None
    advice: Hint | None
    """Why the best cell was better, or why a flagged cell was safe."""

    def windows(self, most: tuple[int, int]) -> list[Window]:
        """Return the part of the board that matters, or two if the better cell is far away."""
        rules = self.position.rules
        if rules.rows * rules.cols <= _WHOLE_CELLS and rules.cols <= most[1]:
            return [Window.whole(rules)]
        row, col = focus = self.best or self.played[0]
        clues = self.advice.clues if self.advice else ()
        reason = [focus, *sorted(clues, key=lambda at: (abs(at[0] - row) + abs(at[1] - col), at))]
        apart = [
            surroundings(rules, cells, margin=_MARGIN, most=most) for cells in (self.played, reason)
        ]
        both = Window.holding([*apart[0].corners, *apart[1].corners])
        return [both] if len(both.rows) <= most[0] and len(both.cols) <= most[1] else apart


def explained_mistakes(review: GradedGame) -> Iterator[Explanation]:
    """Explain each mistake. A fatal chord is told with the last wrong flag that caused it."""
    chord = review.fatal
    for move in review.mistakes:
        explanation = explain(review, move)
        if chord and move.number in chord.caused_by[-1:]:
            explanation = _with_chord(review, explanation, move, chord)
        yield explanation


def explain(review: GradedGame, move: ReviewedMove) -> Explanation:
    """Explain one move whose verdict is a mistake."""
    assert move.position is not None
    position = copy(move.position)  # The review's own must not gain cached sets of cells.
    if move.verdict is Verdict.WRONG_FLAG:
        advice = _why_safe(position, move.move.cell, review.board)
        proof = "provably safe" if advice else "safe, and nothing had proved it a mine"
        text = f"The flagged cell was {proof}."
    else:
        advice = _why_better(position, move.best)
        text = _odds_text(move)
    fatal = " It lost the game." if move is review.fatal else ""
    return Explanation(
        heading=f"Move {move.number}, {play_of(move)}: {move.verdict.value}.{fatal}",
        text=text,
        position=position,
        played=(move.move.cell,),
        best=move.best,
        advice=advice,
    )


def _with_chord(
    review: GradedGame, of_flag: Explanation, flag: ReviewedMove, chord: ReviewedMove
) -> Explanation:
    heading = (
        f"Moves {flag.number} and {chord.number}, {play_of(flag)} and {play_of(chord)}: "
        "wrong flag. The chord that trusted it lost the game."
    )
    text = of_flag.text
    if chord.verdict.is_mistake:
        shown = explain(review, chord)
        if chord.best != flag.move.cell or chord.best_risk:
            text += " " + _odds_text(chord, "The chord's")
    else:
        shown = of_flag
        text += f" The chord was a fair guess, with a risk of {risk_text(chord, chord.risk)}."
    played = flag.move.cell, chord.move.cell
    return attrs.evolve(shown, heading=heading, text=text, played=played)


def _odds_text(move: ReviewedMove, whose: str = "Its") -> str:
    text = f"{whose} risk was {risk_text(move, move.risk)}"
    if move.best is None:
        return f"{text}."
    if not move.best_risk:
        return f"{text}, and {move.best} was safe."
    best_risk = risk_text(move, move.best_risk)
    if move.best_risk < move.risk:
        return f"{text}, and {move.best} had {best_risk}."
    return f"{text}. {move.best} had {best_risk}, but a better outlook."


def _why_better(position: Position, best: Cell | None) -> Hint | None:
    advice = hint(position) if best else None
    return advice if advice and advice.move.cell == best else None


def _why_safe(position: Position, cell: Cell, board: Board | None) -> Hint | None:
    """Prove a cell safe, if that can be done. A hint does so when it has the only wrong flag."""
    if not position.started:
        return None
    right_flags = position.flags & board.mines if board else frozenset()
    advice = hint(Position(position.rules, position.numbers(), flags=[*right_flags, cell]))
    return advice if advice.move.cell == cell and not advice.risk else None


_MOST_MISTAKES, _MOST_SHOWN = 10, (16, 24)
_LEFT = 'style="text-align: left"'


def notebook_html(review: GradedGame) -> str:
    """Return the summary as a table, and then the first mistakes with their pictures."""
    rows = (
        f"<tr><th {_LEFT}>{label}</th><td {_LEFT}>{escape(text)}</td></tr>"
        for label, text in summary_rows(review)
    )
    parts = [f"<table>{''.join(rows)}</table>"]
    parts += map(_mistake, islice(explained_mistakes(review), _MOST_MISTAKES))
    if len(review.mistakes) > _MOST_MISTAKES:
        parts.append(f"<p>These are the first {_MOST_MISTAKES}. <code>mistakes</code> has all.</p>")
    # The classes keep a notebook from reading dollar signs in a player's name as mathematics.
    return '<div class="tex2jax_ignore mathjax_ignore">{}</div>'.format("\n".join(parts))


def _mistake(mistake: Explanation) -> str:
    advice = mistake.advice
    pictures = (
        to_svg(
            mistake.position,
            groups={"played": mistake.played} if mistake.played[0] in window else (),
            best=mistake.best,
            highlight=advice.clues if advice else (),
            mines=advice.mines if advice else (),
            crop=window.corners,
        )
        for window in mistake.windows(_MOST_SHOWN)
    )
    why = f"<br/>Why: {escape(advice.text)}" if advice else ""
    words = f"<b>{escape(mistake.heading)}</b> {escape(mistake.text)}{why}"
    return f"<p>{words}</p><div>{''.join(pictures)}</div>"
