"""A review as a notebook shows it."""

from __future__ import annotations

from html import escape
from itertools import islice
from typing import TYPE_CHECKING

from minesweeper.coach.review.explanation import Explanation, explained_mistakes
from minesweeper.coach.review.summary import summary_rows
from minesweeper.render.vector import to_svg

if TYPE_CHECKING:
    from minesweeper.coach.review.results import Review

_MOST_MISTAKES, _MOST_SHOWN = 10, (16, 24)
_LEFT = 'style="text-align: left"'


def notebook_html(review: Review) -> str:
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
