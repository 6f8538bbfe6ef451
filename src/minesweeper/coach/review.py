"""Going over a game, to tell its mistakes from its luck."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from math import prod, ulp

import attrs

from minesweeper.coach.grade import Judge, Verdict
from minesweeper.core.board import Board
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import Rules
from minesweeper.formats.recorded import first_reveal, recorded_game
from minesweeper.formats.replays import Replay


@attrs.frozen(kw_only=True)
class ReviewedMove:
    """A move, with its grade."""

    number: int
    """Its place in the game, from 1."""
    move: Move
    """What the player did."""
    verdict: Verdict
    """What it was worth."""
    risk: float
    """The chance that it would lose the game."""
    best_risk: float
    """The lowest risk that was on offer. For a move that risks nothing, it is 0."""
    best: Cell | None
    """After a risky mistake, the nearest cell with that lowest risk."""
    exact: bool
    """False if the position was too complex, so that the risks are estimates."""
    time: float | None
    """The clock at the move, in seconds, if the game was timed."""
    position: Position | None = attrs.field(repr=False)
    """What the player saw before it. Only mistakes keep theirs."""


@attrs.frozen(kw_only=True)
class Review:
    """The grades of a game's moves, and its summary. Get one from :func:`review`."""

    rules: Rules
    """The rules that it was played by."""
    status: Status
    """How it stands."""
    moves: tuple[ReviewedMove, ...] = attrs.field(repr=False)
    """Every move that changed something, in order."""
    three_bv: int | None
    """The fewest reveals that clear the board, or None if it has not been dealt."""
    solved_three_bv: int
    """How much of the 3BV was cleared. In a win, it is all."""
    clicks: int
    """The clicks of a replay, wasted ones included, or else the number of moves."""
    seconds: float | None
    """The clock at the last move, if the game was timed."""

    @property
    def mistakes(self) -> tuple[ReviewedMove, ...]:
        """The moves where the player could have done better."""
        return tuple(move for move in self.moves if move.verdict.is_mistake)

    @property
    def guesses(self) -> tuple[ReviewedMove, ...]:
        """The moves that could have lost, mistakes or not."""
        return tuple(move for move in self.moves if move.risk)

    @property
    def survival(self) -> float:
        """The chance of surviving all those guesses."""
        chances = [1 - move.risk for move in self.guesses]
        return max(prod(chances, start=1.0), ulp(0)) if all(chances) else 0.0  # 0 means certain.

    @property
    def efficiency(self) -> float | None:
        """The 3BV cleared for each click, or None without a click. Chords can take it past 1."""
        return self.solved_three_bv / self.clicks if self.clicks else None

    @property
    def three_bv_per_second(self) -> float | None:
        """The 3BV cleared in a second, or None if no time was measured."""
        return self.solved_three_bv / self.seconds if self.seconds else None


def review(game: Game | Replay) -> Review:
    """Grade every move of a game or a replay, finished or not. The game is left as it is.

    A move is graded by what the player could see. The one use of hindsight is that any flag on
    a safe cell is a wrong flag.

    >>> game = Game.from_board(Board(rows=1, cols=5, mines=[(0, 1)]))
    >>> _ = game.reveal((0, 0)), game.reveal((0, 1))
    >>> [move.verdict.value for move in review(game).moves]
    ['necessary guess', 'provable mine']
    """
    if not isinstance(game, Game | Replay):
        raise TypeError(f"expected a Game or a Replay, not {type(game).__name__}")
    replay = game if isinstance(game, Replay) else Replay(game=game, clicks=len(game.history))
    game, board = replay.game, replay.game.board
    return Review(
        rules=game.rules,
        status=game.status,
        moves=tuple(_graded(game, replay.times)),
        three_bv=board.three_bv if board else None,
        solved_three_bv=_solved_three_bv(board, game.position) if board else 0,
        clicks=replay.clicks,
        seconds=max(replay.times[-1], 0.0) if replay.times else None,
    )


def _graded(game: Game, times: Sequence[float] | None) -> Iterator[ReviewedMove]:
    board, history, judge = game.board, game.history, Judge()
    if times is not None and len(times) != len(history):
        raise ValueError(f"the replay has {len(times)} times for {len(history)} moves")
    rerun = recorded_game(game.rules, board, first_reveal(history))
    for number, (move, time) in enumerate(zip(history, times or repeat(None), strict=False), 1):
        position = rerun.position
        judgement = judge(position, move)
        is_wrong_flag = move.action is Action.FLAG and board and not board.is_mine(move.cell)
        verdict = Verdict.WRONG_FLAG if is_wrong_flag else judgement.verdict
        yield ReviewedMove(
            number=number,
            move=move,
            verdict=verdict,
            risk=judgement.risk,
            best_risk=judgement.best_risk,
            best=judgement.best,
            exact=judgement.exact,
            time=time,
            position=position if verdict.is_mistake else None,
        )
        rerun.apply(move)


def _solved_three_bv(board: Board, position: Position) -> int:
    """Count the openings that were found, and the open numbers that border none."""
    if position.status is Status.WON:
        return board.three_bv

    def is_lone(cell: Cell) -> bool:
        return all(board.number(near) or board.is_mine(near) for near in rules.neighbors(cell))

    rules, blank, solved = position.rules, Game.from_board(board), 0
    for cell, number in position.numbers().items():
        if number:
            solved += is_lone(cell)
        elif blank.status is Status.PLAYING:
            solved += blank.reveal(cell).changed
    return solved
