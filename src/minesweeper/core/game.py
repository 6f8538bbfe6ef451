"""A game in progress, and how a recorded one is set up to be played again."""

import copy
from collections.abc import Callable, Iterable
from random import SystemRandom
from typing import Any

import attrs

from minesweeper.core.board import (
    Board,
    Dealer,
    Redealer,
    check_board,
    check_fit,
    check_is_board,
    rules_of,
    uniform,
)
from minesweeper.core.engine import Engine
from minesweeper.core.events import Observer
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status, check_position
from minesweeper.core.rules import FirstClick, Rules


@attrs.frozen
class MoveResult:
    """What a move did."""

    changed: bool
    """False for a harmless move, such as revealing an open cell."""
    opened: tuple[Cell, ...]
    """The safe cells that it opened."""
    status: Status
    """The game's status after it."""


class Game:
    """A game of Minesweeper. The mines are dealt at the first reveal.

    >>> from minesweeper import Game, Rules
    >>> game = Game(Rules(rows=3, cols=6, mines=3), seed=1)
    >>> game.reveal((2, 0)).status
    <Status.PLAYING: 'playing'>

    Args:
        rules: The size, mine count and first-click rule.
        seed: A whole number from 0. With the rules and the first click it fixes the board. If
            there is none, one is drawn.
        dealer: Places the mines.
        redealer: Is asked before a cell is opened, and may move the hidden mines, as
            :func:`~minesweeper.puzzles.forgiving` does.
        lives: How many mines it takes to lose. One that is hit before the last stays on show.
        observers: Called in order with each :class:`Event`, after the move has taken effect. If
            one raises, the others are still told, and then the move raises that error.

    Raises:
        RulesError: If the seed or the lives are out of range.
    """

    def __init__(
        self,
        rules: Rules,
        *,
        seed: int | None = None,
        dealer: Dealer = uniform,
        redealer: Redealer | None = None,
        lives: int = 1,
        observers: Iterable[Observer] = (),
    ) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(f"a game needs Rules, such as EXPERT, not {type(rules).__name__}")
        seed = SystemRandom().getrandbits(32) if seed is None else seed
        self._engine = Engine(rules, seed, dealer, redealer, lives, observers=observers)

    @classmethod
    def from_board(
        cls,
        board: Board,
        *,
        redealer: Redealer | None = None,
        lives: int = 1,
        observers: Iterable[Observer] = (),
    ) -> "Game":
        """Return a game on this layout, with no first-click protection and no seed.

        ``redealer``, ``lives`` and ``observers`` are as for a new game.

        >>> from minesweeper import Board, Game
        >>> Game.from_board(Board(rows=1, cols=3, mines=[(0, 0)])).reveal((0, 2)).opened
        ((0, 2), (0, 1))
        """
        check_is_board(board)
        return cls.from_position(
            Position(rules_of(board)), board, redealer=redealer, lives=lives, observers=observers
        )

    @classmethod
    def from_position(
        cls,
        position: Position,
        mines: Iterable[Cell] | Board,
        *,
        redealer: Redealer | None = None,
        lives: int = 1,
        observers: Iterable[Observer] = (),
    ) -> "Game":
        """Return a game that plays on from a position, with no seed and an empty history.

        ``redealer``, ``lives`` and ``observers`` are as for a new game.

        >>> from minesweeper import Game, Position
        >>> position = Position.from_grid([[1, None, None, None]], mines=2)
        >>> game = Game.from_position(position, [(0, 1), (0, 3)])
        >>> game.reveal((0, 2)).status
        <Status.WON: 'won'>

        Args:
            position: Where to start. Its flags stay, right or wrong. If it has no open cell, the
                first click is unprotected, since the mines are already placed.
            mines: Every mine, such as :meth:`Analysis.sample` draws, or a :class:`Board`.

        Raises:
            ContradictionError: If the mines do not fit the numbers or the mine total.
            RulesError: If a mine is off the board, or a :class:`Board` has another size.
        """
        check_position(position)
        rules = position.rules
        if not isinstance(mines, Board):
            mines = Board(rows=rules.rows, cols=rules.cols, mines=mines)
        check_board(mines, rules)
        check_fit(position, mines)
        if not position.started:
            rules = rules.with_first_click(FirstClick.UNPROTECTED)
        engine = Engine(
            rules, redealer=redealer, lives=lives, start=position, board=mines, observers=observers
        )
        return _game_on(engine, cls)

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._engine.rules

    @property
    def seed(self) -> int | None:
        """The seed of the deal, or None for a game that was given its mines."""
        return self._engine.seed

    @property
    def dealer(self) -> Dealer | None:
        """What places the mines, or None for a game that was given them."""
        return self._engine.dealer

    @property
    def redealer(self) -> Redealer | None:
        """What may move the mines before a cell is opened, if anything."""
        return self._engine.redealer

    @property
    def lives(self) -> int:
        """The lives that the game began with."""
        return self._engine.lives

    @property
    def lives_left(self) -> int:
        """The lives that remain. It is 0 once the game is lost."""
        return self._engine.lives_left()

    @property
    def status(self) -> Status:
        """Whether the game goes on, is won or is lost."""
        return self._engine.status

    @property
    def board(self) -> Board | None:
        """Where the mines are, or None until they are dealt. Keep it from the player."""
        return self._engine.board

    @property
    def position(self) -> Position:
        """What the player sees now. Later moves do not change it."""
        return self._engine.position()

    @property
    def start(self) -> Position:
        """What the player saw before the first move. It is blank, unless a position was given."""
        return self._engine.start()

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves that changed something, in order."""
        return tuple([move for move, _ in self._engine.steps])

    def reveal(self, cell: Cell) -> MoveResult:
        """Open a cell, and cascade from a zero. An open or flagged cell is left alone."""
        return self.apply(Move(Action.REVEAL, cell))

    def flag(self, cell: Cell) -> MoveResult:
        """Flag a hidden cell, so that nothing opens it."""
        return self.apply(Move(Action.FLAG, cell))

    def unflag(self, cell: Cell) -> MoveResult:
        """Take a cell's flag away."""
        return self.apply(Move(Action.UNFLAG, cell))

    def chord(self, cell: Cell) -> MoveResult:
        """Open the unflagged neighbours of a number, if it has exactly that many flags around."""
        return self.apply(Move(Action.CHORD, cell))

    def apply(self, move: Move) -> MoveResult:
        """Make a move.

        Raises:
            IllegalMoveError: If the cell is off the board or the game is over. Nothing changes.
            RulesError: If the board of a dealer or a redealer does not fit. Nothing changes.
        """
        engine = self._engine
        changed = engine.make(move)
        return MoveResult(bool(changed), engine.opened(changed), engine.status)

    def undo(self) -> Move:
        """Take back the last move, even a losing one, and return it.

        The mines and the lives go back too. Taking back the first reveal takes back the deal, so
        the next is protected again.

        Raises:
            IllegalMoveError: If no move has been made.
        """
        return self._engine.undo()

    def copy(self) -> "Game":
        """Return an independent game in the same state, with no observers."""
        return copy.copy(self)

    def subscribe(self, observer: Observer) -> Callable[[], None]:
        """Add an observer, and return a function that removes it."""
        return self._engine.subscribe(observer)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_engine": copy.copy(self._engine)}

    def _repr_svg_(self) -> str:
        from minesweeper.render.svg import picture

        return picture(self.position)

    def __str__(self) -> str:
        return str(self.position)

    def __repr__(self) -> str:
        return f"<Game: {self.rules}, seed {self.seed}, {self.status.value}>"


def engine_of(game: Game) -> Engine:
    """Return a game's engine, for the play loop, the referee and the readers of files."""
    return game._engine  # noqa: SLF001 (the one way in, which keeps indexes out of the API)


def _game_on(engine: Engine, kind: type[Game] = Game) -> Game:
    game = kind.__new__(kind)
    vars(game).update(_engine=engine)
    return game


def first_reveal(moves: Iterable[Move]) -> Cell | None:
    """Return the cell at which the mines were dealt, if they were."""
    return next((move.cell for move in moves if move.action is Action.REVEAL), None)


def given_start(game: Game) -> Position | None:
    """Return the position that a game plays on from, or None if it began on a blank board."""
    start = game.start
    return None if start == Position(game.rules) else start


def recorded_game(
    rules: Rules,
    board: Board | None,
    first: Cell | None,
    seed: int | None = None,
    *,
    start: Position | None = None,
    dealer: Dealer = uniform,
    redealer: Redealer | None = None,
    lives: int = 1,
) -> Game:
    """Return a game with no moves yet, in which revealing ``first`` meets this layout.

    With a ``start``, it plays on from there. ``dealer`` makes any deal but the recorded one.
    """
    if board and start:
        check_fit(start, board)
    is_given = board and (start or (seed is None and rules.first_click is FirstClick.UNPROTECTED))
    engine = Engine(rules, seed, None if is_given else dealer, redealer, lives, start, board, first)
    return _game_on(engine)


def rewound(game: Game) -> Game:
    """Return a new game as this one stood before its first move, with no observers.

    The same moves lead to the same positions, with no call to the first game's dealer or redealer:
    a redealt board fits all that was seen, so the whole history replays on the last board.
    """
    first = first_reveal(game.history)
    return recorded_game(
        game.rules, game.board, first, game.seed, start=given_start(game), lives=game.lives
    )
