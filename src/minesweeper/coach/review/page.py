"""A review as one web page. All that it shows is worked out here; its script only pages through."""

from __future__ import annotations

import json
import re
from html import escape
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING

import attrs

from minesweeper.coach.grade import Verdict
from minesweeper.coach.review.explanation import explain
from minesweeper.coach.review.frames import USUAL, Film
from minesweeper.coach.review.summary import Figure, figures, outcome, play_of, risk_text, setting
from minesweeper.core.rules import Rules
from minesweeper.errors import RulesError
from minesweeper.formats.recorded import first_reveal, recorded_game
from minesweeper.render import palette
from minesweeper.render.shapes import CELL

if TYPE_CHECKING:
    from minesweeper.coach.review.results import Review, ReviewedMove

MAX_CELLS = 10_000


def check_fits_a_page(rules: Rules) -> None:
    """Refuse a board that a browser could not redraw at each key press."""
    if (cells := rules.rows * rules.cols) > MAX_CELLS:
        raise RulesError(
            f"a page shows at most {MAX_CELLS:,} cells, not {cells:,}: use the text review"
        )


def page_html(review: Review) -> str:
    """Return the page, in ASCII."""
    check_fits_a_page(review.rules)
    ending = outcome(review)
    page = Template(_part("page.html")).substitute(
        outcome=escape(ending[0].upper() + ending[1:]),
        status=review.status.value,
        setting=" &middot; ".join(f"<bdi>{escape(text)}</bdi>" for _, text in setting(review)),
        figures="\n".join(map(_figure, figures(review))),
        colors=f"--gap: {palette.GAP}; --best: {palette.BEST}; --clue: {palette.HIGHLIGHT};",
        style=_part("page.css"),
        script=_part("page.js"),
        # With no "<" in it, the data cannot end its own element.
        game=json.dumps(_game(review), separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _part(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="ascii")


def _figure(figure: Figure) -> str:
    phrases = re.split(r"(?<=[,;]) ", figure.detail)  # A line breaks between them if it can.
    detail = " ".join(f"<span>{escape(phrase)}</span>" for phrase in phrases)
    return (
        f'<div><dt>{figure.label}</dt><dd class="value">{escape(figure.value)}</dd>'
        f'<dd class="detail">{detail}</dd></div>'
    )


def _game(review: Review) -> dict[str, object]:
    moves = [graded.move for graded in review.moves]
    first = first_reveal(moves)
    if review.board is None and first is not None:
        raise RulesError("this review lacks its board: get one from review(game)")
    film = Film(recorded_game(review.rules, review.board, first, start=review.start), moves)
    return {
        "rows": review.rules.rows,
        "cols": review.rules.cols,
        "cellSize": CELL,
        "usual": USUAL,
        "looks": [attrs.asdict(look) for look in film.looks],
        "frames": [[frame.changes, frame.usual, int(frame.exact)] for frame in film.frames],
        "moves": [_move(review, move) for move in review.moves],
        "mistakes": [move.number for move in review.mistakes],
        "fatal": review.fatal.number if review.fatal else None,
    }


def _move(review: Review, move: ReviewedMove) -> dict[str, object]:
    """Describe a move. What has nothing to say is left out, since most moves are plain."""
    fields: dict[str, object] = {
        "play": play_of(move),
        "cell": move.move.cell,
        "verdict": move.verdict.value,
        "time": None if move.time is None else f"{move.time:.2f} s",
        "risk": move.risk and float(f"{move.risk:.4g}"),
        "causedBy": move.caused_by,
    }
    if move.verdict.is_mistake:
        mistake = explain(review, move)
        fields |= {"isMistake": True, "text": mistake.text, "best": mistake.best}
        if mistake.advice:
            fields |= {"why": mistake.advice.text, "clues": sorted(mistake.advice.clues)}
    elif move.verdict is Verdict.NECESSARY_GUESS:
        risk = risk_text(move, move.risk)
        fields["text"] = f"Nothing was safe, and this was a good guess. Its risk was {risk}."
    return {key: value for key, value in fields.items() if value}
