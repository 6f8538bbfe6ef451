"""Two redealers, which forgive a forced guess. They use public names only, to be copied."""

from collections.abc import Iterable
from random import Random

from minesweeper.analysis import analyze, analyze_sentences
from minesweeper.core import Board, Cell, Position
from minesweeper.errors import ContradictionError, TooComplexError
from minesweeper.logic import KnowledgeBase, Sentence


def forgiving(position: Position, board: Board, cell: Cell, rng: Random) -> Board:
    """If no cell is provably safe, make a guess safe that could be. Pass it as a redealer.

    A needless guess takes its chance, and a provable mine loses. The new board is drawn uniformly
    from those that fit, so it tells the player nothing more.

    >>> from minesweeper import EXPERT, Game, Safest, play
    >>> from minesweeper.puzzles import forgiving
    >>> play(Game(EXPERT, seed=1, redealer=forgiving), Safest()).won
    True
    """
    if not board.is_mine(cell):
        return board
    try:
        odds = analyze(position)
        if odds.safes or cell in odds.mines:
            return board
        return _with_mines(board, odds.sample(rng, safe=[cell]))
    except TooComplexError:
        return board if _has_safe_cell(position) else _cleared_nearby(position, board, cell, rng)


def cruel(position: Position, board: Board, cell: Cell, rng: Random) -> Board:
    """Forgive a forced guess, and make a needless one lose if it could. Pass it as a redealer.

    >>> from minesweeper import BEGINNER, Game, analyze
    >>> from minesweeper.puzzles import cruel
    >>> game = Game(BEGINNER, seed=10, redealer=cruel)
    >>> _ = game.reveal((2, 2))
    >>> analyze(game.position).fraction((8, 8)), game.reveal((8, 8)).status
    (Fraction(3, 28), <Status.LOST: 'lost'>)
    """
    if board.is_mine(cell):
        return forgiving(position, board, cell, rng)
    try:
        odds = analyze(position)
        if odds.safes and cell not in odds.safes:
            return _with_mines(board, odds.sample(rng, mines=[cell]))
    except TooComplexError:
        pass  # What cannot be counted is not held against the player.
    return board


def _with_mines(board: Board, mines: Iterable[Cell]) -> Board:
    return Board(rows=board.rows, cols=board.cols, mines=mines)


def _has_safe_cell(position: Position) -> bool:
    """Return whether the inference rules, which need no count, prove a hidden cell safe."""
    knowledge = KnowledgeBase.from_position(position)
    knowledge.infer()
    return bool(knowledge.safes)


def _cleared_nearby(position: Position, board: Board, cell: Cell, rng: Random) -> Board:
    """Take the mine off a cell in a position too complex to count, by redealing a part of it.

    The part is a growing square around the cell, with every cell that touches no number.
    """
    around = [frozenset(position.rules.neighbors(clue)) for clue, _ in position.clues()]
    movable = position.hidden - position.known_mines
    untouched = movable.difference(*around)
    for reach in range(1, max(board.rows, board.cols)):
        square = {(r, c) for r, c in movable if max(abs(r - cell[0]), abs(c - cell[1])) <= reach}
        *clues, total = [
            Sentence(cells, len(cells & board.mines))
            for cells in [*[near & square for near in around], untouched | square]
        ]
        try:
            mines = analyze_sentences(clues, total=total).sample(rng, safe=[cell])
        except ContradictionError:
            continue
        except TooComplexError:
            break
        return _with_mines(board, board.mines - total.cells | mines)
    return board
