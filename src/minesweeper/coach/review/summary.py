"""A review's summary, in the words that the terminal, the notebook and the page share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import attrs

from minesweeper.coach.grade import Verdict
from minesweeper.core.position import Status
from minesweeper.helpers.wording import percent, plural, printable
from minesweeper.render.prose import WIDTH, wrapped

if TYPE_CHECKING:
    from minesweeper.coach.review.results import Review, ReviewedMove

_INDENT = len("Efficiency: ")


@attrs.frozen
class Figure:
    """One statistic, with the smaller ones that go with it."""

    label: str
    value: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.detail})" if self.detail else self.value


def summary_text(review: Review) -> str:
    """Write the summary as labelled lines."""
    return "\n".join(
        f"{label}:".ljust(_INDENT) + ("\n" + " " * _INDENT).join(wrapped(text, WIDTH - _INDENT))
        for label, text in summary_rows(review)
    )


def summary_rows(review: Review) -> list[tuple[str, str]]:
    """Return each line of the summary as its label and its text."""
    return [
        ("Result", outcome(review)),
        *setting(review),
        *((figure.label, str(figure)) for figure in figures(review)),
        ("Moves", str(Figure("Moves", f"{len(review.moves):,}", _tally(review.moves)))),
    ]


def outcome(review: Review) -> str:
    """Say how the game ended, and who is to blame."""
    fatal = review.fatal
    if fatal is None:
        return "unfinished" if review.status is Status.PLAYING else review.status.value
    if not fatal.verdict.is_mistake:
        return f"lost to bad luck at move {fatal.number} ({fatal.verdict.value})"
    verdict = Verdict.WRONG_FLAG if fatal.caused_by else fatal.verdict
    return f"lost by a mistake at move {fatal.number} ({verdict.value})"


def setting(review: Review) -> Iterator[tuple[str, str]]:
    """Yield who played, and on what."""
    if review.player:
        yield "Player", printable(review.player)
    yield "Board", str(review.rules)
    if review.start:
        yield "Start", "a given position; what was open in it is left out of the 3BV"


def figures(review: Review) -> Iterator[Figure]:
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
