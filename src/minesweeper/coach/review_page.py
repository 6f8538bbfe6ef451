"""A review as one web page. All that it shows is worked out here; its script only pages through."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from string import Template

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.analysis.odds import shown_odds
from minesweeper.coach.graded_game import GradedGame, ReviewedMove
from minesweeper.coach.grades import Verdict
from minesweeper.coach.review_text import (
    Figure,
    explain,
    figures,
    outcome,
    play_of,
    risk_text,
    setting,
)
from minesweeper.core.game import Game
from minesweeper.core.grid import WALL, Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Status, view_of
from minesweeper.core.recorded import first_reveal, recorded_game
from minesweeper.core.rules import Rules
from minesweeper.errors import RulesError
from minesweeper.render import palette
from minesweeper.render.scene import Face, Scene, Tile, scene_of, tile_at, whole_percent
from minesweeper.render.svg import CELL, square

_BUDGET = DEFAULT_BUDGET // 20  # It may be spent at every move.
USUAL = -1
"""Stands for the look of most hidden cells. Far from any clue, all the odds change at each move."""


@attrs.frozen
class Frame:
    """One state of the board, as its differences from the state before."""

    changes: list[int]
    """A cell's place, row by row, and then its look, for each cell that changed."""
    usual: int
    """The look of the cells that have ``USUAL``."""
    exact: bool
    """False if the odds are an estimate."""


@attrs.frozen
class Look:
    """One way for a cell to appear."""

    svg: str
    words: str
    plain: int
    """The look that it has while the odds are not shown."""


class Frames:
    """The frames of a game, and the looks that they refer to by number."""

    def __init__(self, game: Game, moves: Iterable[Move]) -> None:
        """Make the moves in a game that has none yet. The last frame shows how it ends."""
        self.looks: list[Look] = []
        self._numbers: dict[tuple[Face, int | None, float | None], int] = {}
        self._cells = game.rules.cells()
        self._shown = [USUAL] * len(self._cells)
        self.frames = [self._frame(scene, exact) for scene, exact in _scenes(game, moves)]

    def _frame(self, scene: Scene, exact: bool) -> Frame:
        # Cells of one kind look alike, so a frame needs a tile for only one of each.
        kinds = _kinds(scene, self._cells)
        examples = dict(zip(kinds, self._cells, strict=True))
        tiles = {kind: tile_at(scene, cell) for kind, cell in examples.items()}
        looks = {kind: self._look(t.face, t.number, _rounded(t)) for kind, t in tiles.items()}
        counts = Counter(kinds)
        usual = looks[max(counts, key=lambda kind: (tiles[kind].face == "hidden", counts[kind]))]
        written = {kind: USUAL if look == usual else look for kind, look in looks.items()}
        before, self._shown = self._shown, [written[kind] for kind in kinds]
        changed = [(place, look) for place, look in enumerate(self._shown) if look != before[place]]
        return Frame([number for pair in changed for number in pair], usual, exact)

    def _look(self, face: Face, number: int | None, chance: float | None) -> int:
        key = face, number, chance
        if key not in self._numbers:
            plain_face: Face = "flag" if face == "wrong flag" else face
            plain = len(self.looks) if chance is None else self._look(plain_face, number, None)
            tile = Tile(cell=(0, 0), face=face, number=number, chance=chance)
            words = face if number is None else str(number or "empty")
            words += "" if chance is None else f", {chance:.0%} chance of a mine"
            self._numbers[key] = len(self.looks)
            self.looks.append(Look(square(tile), words, plain))
        return self._numbers[key]


def _kinds(scene: Scene, cells: list[Cell]) -> list[tuple[int, float | None, bool]]:
    """Return all that each cell's tile depends on: what it shows, its chance, and its mine."""
    shown = view_of(scene.position).replace(bytes([WALL]), b"")
    mines = scene.board.mines if scene.board else frozenset()
    chances, is_mine = map(scene.odds.get, cells), map(mines.__contains__, cells)
    return list(zip(shown, chances, is_mine, strict=True))


def _rounded(tile: Tile) -> float | None:
    return None if tile.chance is None else whole_percent(tile.chance) / 100


def _scenes(game: Game, moves: Iterable[Move]) -> Iterator[tuple[Scene, bool]]:
    odds, exact = shown_odds(game.position, _BUDGET)
    for move in moves:
        yield scene_of(game, None, odds), exact
        game.apply(move)
        if move.action in (Action.REVEAL, Action.CHORD):  # Flags do not change the odds.
            odds, exact = shown_odds(game.position, _BUDGET)
    yield scene_of(game, None if game.status is Status.PLAYING else game.board, odds), exact


MAX_CELLS = 10_000


def check_fits_a_page(rules: Rules) -> None:
    """Refuse a board that a browser could not redraw at each key press."""
    if (cells := rules.rows * rules.cols) > MAX_CELLS:
        raise RulesError(
            f"a page shows at most {MAX_CELLS:,} cells, not {cells:,}: use the text review"
        )


def page_html(review: GradedGame) -> str:
    """Return the page, in ASCII."""
    check_fits_a_page(review.rules)
    ending = outcome(review)
    page = Template(_part("review_page.html")).substitute(
        outcome=escape(ending[0].upper() + ending[1:]),
        status=review.status.value,
        setting=" &middot; ".join(f"<bdi>{escape(text)}</bdi>" for _, text in setting(review)),
        figures="\n".join(map(_figure, figures(review))),
        colors=f"--gap: {palette.GAP}; --best: {palette.BEST}; --clue: {palette.HIGHLIGHT};",
        style=_part("review_page.css"),
        script=_part("review_page.js"),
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


def _game(review: GradedGame) -> dict[str, object]:
    moves = [graded.move for graded in review.moves]
    first = first_reveal(moves)
    if review.board is None and first is not None:
        raise RulesError("this review lacks its board: get one from review(game)")
    drawn = Frames(recorded_game(review.rules, review.board, first, start=review.start), moves)
    return {
        "rows": review.rules.rows,
        "cols": review.rules.cols,
        "cellSize": CELL,
        "usual": USUAL,
        "looks": [attrs.asdict(look) for look in drawn.looks],
        "frames": [[frame.changes, frame.usual, int(frame.exact)] for frame in drawn.frames],
        "moves": [_move(review, move) for move in review.moves],
        "mistakes": [move.number for move in review.mistakes],
        "fatal": review.fatal.number if review.fatal else None,
    }


def _move(review: GradedGame, move: ReviewedMove) -> dict[str, object]:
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
