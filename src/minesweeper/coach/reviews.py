"""Going over a game, to tell its mistakes from its luck."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import repeat

from minesweeper.coach.graded_game import GradedGame, ReviewedMove
from minesweeper.coach.grades import Judge, Verdict
from minesweeper.coach.review_page import page_html
from minesweeper.coach.review_text import notebook_html, summary_text
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.recorded import given_start, rewound
from minesweeper.core.rules import Rules
from minesweeper.efficiency import three_bv_from
from minesweeper.formats.replays import Replay, replay_of


class Review(GradedGame):
    """The grades of a game's moves, and its statistics. Get one from :func:`review`.

    It prints as its summary. A notebook shows the summary, and a picture of each mistake.
    """

    def to_html(self) -> str:
        """Return a web page that steps through the game. It is ASCII, and needs no other file.

        >>> from minesweeper import BEGINNER, Game, review
        >>> game = Game(BEGINNER, seed=1)
        >>> _ = game.reveal((4, 4))
        >>> review(game).to_html()
        '<!doctype html>...'

        Raises:
            RulesError: If the board has over 10,000 cells, or the review lacks its ``board``.
        """
        return page_html(self)

    def _repr_html_(self) -> str:
        return notebook_html(self)

    def __str__(self) -> str:
        return summary_text(self)


def review(game: Game | Replay) -> Review:
    """Grade every move of a game or a replay, finished or not. The game is left as it is.

    A move is graded by what the player could see. The one use of hindsight is that any flag on
    a safe cell is a wrong flag. A game that plays on from a position gets no credit for what was
    already open.

    >>> from minesweeper import Board, Game, review
    >>> game = Game.from_board(Board(rows=1, cols=5, mines=[(0, 1)]))
    >>> _ = game.reveal((0, 0)), game.reveal((0, 1))
    >>> [move.verdict.value for move in review(game).moves]
    ['necessary guess', 'provable mine']

    Raises:
        TypeError: If it is given anything else, such as a path.
        ValueError: If a replay does not have one time for each move.
    """
    if not isinstance(game, Game | Replay):
        raise TypeError(
            f"expected a Game or a Replay, not {type(game).__name__}: "
            "read a file with formats.read_replay"
        )
    replay = game if isinstance(game, Replay) else replay_of(game)
    game, board = replay.game, replay.game.board
    three_bv, solved = three_bv_from(board, game.start, game.position) if board else (None, 0)
    return Review(
        rules=game.rules,
        status=game.status,
        moves=tuple(_graded(game, replay.times)),
        three_bv=three_bv,
        solved_three_bv=solved,
        clicks=replay.clicks,
        seconds=max(replay.times[-1], 0.0) if replay.times else None,
        left_clicks=replay.left_clicks,
        right_clicks=replay.right_clicks,
        chords=replay.chords,
        effective_clicks=replay.effective_clicks,
        player=replay.player,
        board=board,
        start=given_start(game),
    )


def _graded(game: Game, times: Sequence[float] | None) -> Iterator[ReviewedMove]:
    board, history, judge, rerun = game.board, game.history, Judge(), rewound(game)
    if times is not None and len(times) != len(history):
        raise ValueError(f"the replay has {len(times)} times for {len(history)} moves")
    wrong_flags: dict[Cell, int] = {}  # Those that stand, each with the number of its move.
    for number, (move, time) in enumerate(zip(history, times or repeat(None), strict=False), 1):
        position = rerun.position
        grade = judge(position, move)
        verdict = grade.verdict
        if move.action is Action.FLAG and board and not board.is_mine(move.cell):
            verdict, wrong_flags[move.cell] = Verdict.WRONG_FLAG, number
        elif move.action is Action.UNFLAG:
            wrong_flags.pop(move.cell, None)
        yield ReviewedMove(
            number=number,
            move=move,
            verdict=verdict,
            risk=grade.risk,
            best_risk=grade.best_risk,
            best=grade.best,
            exact=grade.exact,
            time=time,
            # A copy leaves behind the cached sets of cells, which are many times the view's size.
            position=copy(position) if verdict.is_mistake else None,
            caused_by=_trusted(move, wrong_flags, game.rules),
        )
        rerun.apply(move)


def _trusted(move: Move, wrong_flags: Mapping[Cell, int], rules: Rules) -> tuple[int, ...]:
    """Return the numbers of the wrong flags that a chord relies on."""
    around = rules.neighbors(move.cell) if move.action is Action.CHORD else ()
    return tuple(sorted(wrong_flags[cell] for cell in around if cell in wrong_flags))
