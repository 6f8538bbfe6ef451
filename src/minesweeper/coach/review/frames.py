"""What the board looks like before each move of a game, in few bytes."""

from collections import Counter
from collections.abc import Iterable, Iterator

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.analysis.shown_odds import shown_odds
from minesweeper.core.game import Game
from minesweeper.core.grid import WALL, Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Status, view_of
from minesweeper.render.scene import Scene, scene_of
from minesweeper.render.shapes import square
from minesweeper.render.tile import Face, Tile, tile_at, whole_percent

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


class Film:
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
