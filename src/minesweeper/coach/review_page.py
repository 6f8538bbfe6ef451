"""A review as one web page. The odds and the words are worked out here; its script draws them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from string import Template

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.analysis.clues import MINE, UNKNOWN
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts
from minesweeper.analysis.odds import estimate
from minesweeper.coach.grades import Verdict
from minesweeper.coach.review_moves import (
    Progress,
    ReviewedMove,
    better_cell,
    comment,
    cost_text,
    play_text,
)
from minesweeper.core import Action, FirstClick, Game, Move, Position, Rules, Status
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, KNOWN, WALL, differences
from minesweeper.core.position import grid_under, view_of
from minesweeper.errors import RulesError, TooComplexError
from minesweeper.render import svg
from minesweeper.render.scene import FLAG_COLOR, INK, INKS, heat, whole_percent

MAX_CELLS = 10_000
_BUDGET = DEFAULT_BUDGET // 20  # It may be spent at every move.

# A cell's face is its byte in a view, and its risk is a whole percentage. These codes add to them.
_WRONG_FLAG = 14
FACES = {HIDDEN: "hidden", FLAG: "flag", _WRONG_FLAG: "wrong flag"}
FACES |= {KNOWN: "mine", EXPLODED: "exploded"}
INTERIOR = 101
"""Stands for the risk of all the cells that touch no number, which changes at every reveal."""
_RISK_OF_MARK = bytes({UNKNOWN: INTERIOR, MINE: 100}.get(mark, 0) for mark in range(256))


@attrs.frozen
class Figure:
    """One statistic, with the smaller ones that go with it."""

    label: str
    value: str
    detail: str

    def __str__(self) -> str:
        return f"{self.value} ({self.detail})" if self.detail else self.value


@attrs.frozen
class _Risks:
    """The odds of one position."""

    percents: bytes
    """By grid index, with 0 for an open cell. It is empty if there are no odds to show."""
    interior: int | None
    """The percentage of the ``INTERIOR`` cells, if there are odds."""
    odds: IndexedOdds | None = None
    """The count behind them, unless they are an estimate."""


def frames(game: Game, moves: Iterable[Move], progress: Progress | None = None) -> Iterator[object]:
    """Make the moves in a new game, and yield the board before each and at the end.

    A frame holds the faces that changed, the risks that changed, the interior's risk, and whether
    the odds are an estimate. So the page grows with the moves, not with moves times cells.
    """
    grid = grid_under(game.position)
    faces, percents = grid.blank, bytes(0 if code == WALL else INTERIOR for code in grid.blank)

    def changes(old: bytes, new: bytes) -> list[int]:
        """Return each changed cell's place, row by row, followed by its new code."""
        changed = [(grid.cells[index], new[index]) for index in differences(old, new)]
        return [number for (row, col), code in changed for number in (row * grid.cols + col, code)]

    for done, (view, risks) in enumerate(_states(game, moves)):
        if progress:
            progress(done)
        new = risks.percents or percents
        is_estimate = risks.interior is not None and risks.odds is None
        yield changes(faces, view), changes(percents, new), risks.interior, int(is_estimate)
        faces, percents = view, new


def _states(game: Game, moves: Iterable[Move]) -> Iterator[tuple[bytes, _Risks]]:
    risks = _risks(game.position, None)
    for move in moves:
        yield view_of(game.position), risks
        game.apply(move)
        if move.action in (Action.REVEAL, Action.CHORD):  # Flags do not change the odds.
            risks = _risks(game.position, risks)
    yield _with_mines_shown(game), risks


def _risks(position: Position, before: _Risks | None) -> _Risks:
    """Count from the odds before the move, so that a move costs much the same on any board."""
    is_protected = not position.started and position.rules.first_click is not FirstClick.UNPROTECTED
    if is_protected or position.status is not Status.PLAYING:
        return _Risks(b"", None)
    try:
        if before and before.odds:
            odds = before.odds.after(view_of(position), Budget(_BUDGET))
            if odds.layouts is before.odds.layouts:
                return before
        else:
            odds = count_layouts(position, _BUDGET)
    except TooComplexError:
        return _estimated_risks(position)
    percents = bytearray(odds.marks.translate(_RISK_OF_MARK))
    for risk, group in odds.group_risks:
        percent = whole_percent(risk)
        for index in group:
            percents[index] = percent
    return _Risks(bytes(percents), whole_percent(odds.interior_risk), odds)


def _estimated_risks(position: Position) -> _Risks:
    grid, chances = grid_under(position), estimate(position)
    interior, _ = Counter(risk for risk in chances.values() if 0 < risk < 1).most_common(1)[0]
    percents = bytearray(grid.size)
    for cell, risk in chances.items():
        percents[grid.plain_index(cell)] = INTERIOR if risk == interior else whole_percent(risk)
    return _Risks(bytes(percents), whole_percent(interior))


def _with_mines_shown(game: Game) -> bytes:
    """Return the last view. Once the game is over, it shows the mines and the wrong flags."""
    view, grid = bytearray(view_of(game.position)), grid_under(game.position)
    if game.board and game.status is not Status.PLAYING:
        for cell in game.position.flags - game.board.mines:
            view[grid.plain_index(cell)] = _WRONG_FLAG
        for index in map(grid.plain_index, game.board.mines):
            view[index] = KNOWN if view[index] == HIDDEN else view[index]
    return bytes(view)


def check_fits_a_page(rules: Rules) -> None:
    """Refuse a board that a browser could not redraw at each key press."""
    if (cells := rules.rows * rules.cols) > MAX_CELLS:
        raise RulesError(
            f"a page shows at most {MAX_CELLS:,} cells, not {cells:,}: use the text review"
        )


def page_html(
    game: Game,
    moves: Sequence[ReviewedMove],
    outcome: str,
    setting: Iterable[str],
    figures: Iterable[Figure],
    progress: Progress | None,
) -> str:
    """Return the page, in ASCII. The game must be as it stood before the first of the moves."""
    check_fits_a_page(game.rules)
    data = {
        "rows": game.rules.rows,
        "cols": game.rules.cols,
        "faces": FACES,
        "hidden": HIDDEN,
        "interior": INTERIOR,
        "heat": [heat(percent / 100) for percent in range(101)],
        "inks": INKS,
        "frames": list(frames(game, (graded.move for graded in moves), progress)),
        "moves": list(map(_move_data, moves)),
    }
    page = Template(_part("html")).substitute(
        outcome=escape(outcome[0].upper() + outcome[1:]),
        status=game.status.value,
        setting=" &middot; ".join(f"<bdi>{escape(text)}</bdi>" for text in setting),
        figures="\n".join(map(_figure_html, figures)),
        icons=_icons(),
        style=_part("css"),
        script=_part("js"),
        # With no "<" in it, the data cannot end its own element.
        game=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _part(suffix: str) -> str:
    return files(__package__).joinpath(f"review_page.{suffix}").read_text(encoding="ascii")


def _icons() -> str:
    """Return the library's icons, with colours that follow the page's colour scheme."""
    icons = svg.ICONS | {"proven safe": svg.PROVEN_SAFE, "proven mine": svg.PROVEN_MINE}
    symbols = "".join(
        f'<symbol id="icon-{name.replace(" ", "-")}" viewBox="0 0 28 28">{shapes}</symbol>'
        for name, shapes in icons.items()
    )
    colors = {INK: "currentColor", FLAG_COLOR: "var(--mistake)", "#fff": "var(--card)"}
    return re.sub(r"#\w+", lambda color: colors.get(color[0], color[0]), symbols)


def _figure_html(figure: Figure) -> str:
    phrases = re.split(r"(?<=[,;]) ", figure.detail)  # A line breaks between them if it can.
    detail = " ".join(f"<span>{escape(phrase)}</span>" for phrase in phrases)
    return (
        f'<div><dt>{figure.label}</dt><dd class="value">{escape(figure.value)}</dd>'
        f'<dd class="detail">{detail}</dd></div>'
    )


def _move_data(move: ReviewedMove) -> dict[str, object]:
    """Describe a move. What has nothing to say is left out, since most moves are plain."""
    fields = {
        "play": play_text(move),
        "cell": move.move.cell,
        "verdict": move.verdict.value,
        "time": None if move.time is None else f"{move.time:.2f} s",
        "risk": move.risk and float(f"{move.risk:.4g}"),
        "riskInMode": move.risk_in_mode and float(f"{move.risk_in_mode:.4g}"),
        "isMistake": move.verdict.is_mistake,
        "isForgiven": move.verdict is Verdict.FORGIVEN_GUESS,
        "isFatal": move.fatal,
        "cost": cost_text(move),
        "text": comment(move),
        "why": move.reason,
        "best": better_cell(move),
        "clues": sorted(move.clues),
    }
    return {key: value for key, value in fields.items() if value}
