"""Going over a game, to tell its mistakes from its luck: the statistics, and their summary."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from html import escape
from itertools import islice
from math import prod, ulp

import attrs

from minesweeper import efficiency
from minesweeper.coach.grades import Verdict
from minesweeper.coach.review_moves import (
    Mistake,
    Progress,
    ReviewedMove,
    better_cell,
    graded_moves,
    mistakes_to_show,
    trust_text,
)
from minesweeper.coach.review_page import Figure, page_html
from minesweeper.core import Board, Game, Position, Rules, Status, uniform
from minesweeper.core.game import first_reveal, given_start, recorded_game
from minesweeper.formats.replays import Replay, replay_of
from minesweeper.puzzles import NoGuess, cruel, forgiving, no_guess
from minesweeper.render import to_svg
from minesweeper.wording import WIDTH, percent, plural, printable, wrapped

_INDENT = len("Efficiency: ")
_NOTEBOOK_MISTAKES, _NOTEBOOK_WINDOW = 10, (16, 24)


@attrs.frozen(kw_only=True, slots=False)
class Review:
    """The grades of a game's moves, and its statistics. Get one from :func:`review`.

    It prints as its summary. A notebook shows the summary, and a picture of each mistake.
    """

    rules: Rules
    """The rules that it was played by."""
    mode: str
    """How it differs from a classic game, such as ``no-guess`` or ``forgiving``, if it does."""
    lives: int
    """The lives that it began with."""
    status: Status
    """How it stands."""
    player: str
    """The player's name, just as the replay has it."""
    board: Board | None = attrs.field(repr=False)
    """Where the mines are, once they are dealt."""
    start: Position | None = attrs.field(repr=False)
    """The position that the game played on from, or None if it began on a blank board."""
    moves: tuple[ReviewedMove, ...] = attrs.field(repr=False)
    """Every move that changed something, in order."""
    three_bv: int | None
    """The fewest reveals that clear the board from its start, or None if it has not been dealt."""
    solved_three_bv: int
    """How much of the 3BV was cleared. In a win, it is all."""
    seconds: float | None
    """The clock at the last move, if the game was timed."""
    clicks: int
    """The clicks of a replay, wasted ones included, or else the number of moves."""
    left_clicks: int | None
    """The clicks that asked for a reveal. This and the next three are as the replay has them."""
    right_clicks: int | None
    """The clicks that asked to set or clear a mark."""
    chords: int | None
    """The clicks that asked for a chord."""
    effective_clicks: int | None
    """The reveals of safe cells, the chords that opened something and each mine's first flag."""

    @property
    def mistakes(self) -> tuple[ReviewedMove, ...]:
        """The moves where the player could have done better.

        A wrong flag and the chord that it caused are one mistake, for which the flag stands.
        """
        return tuple(move for move in self.moves if move.verdict.is_mistake and not move.caused_by)

    @property
    def guesses(self) -> tuple[ReviewedMove, ...]:
        """The moves that risked a mine, mistakes or not."""
        return tuple(move for move in self.moves if move.risk)

    @property
    def fatal(self) -> ReviewedMove | None:
        """The move that lost the game, if one did."""
        return self.moves[-1] if self.moves and self.moves[-1].fatal else None

    @property
    def survival(self) -> float:
        """The chance that none of the guesses would hit a mine, in this game's mode."""
        chances = [1 - move.risk_in_mode for move in self.guesses]
        return max(prod(chances, start=1.0), ulp(0)) if all(chances) else 0.0  # 0 means certain.

    @property
    def efficiency(self) -> float | None:
        """The 3BV cleared for each click, or None without a click. Chords can take it past 1."""
        return ratio(self.solved_three_bv, self.clicks)

    @property
    def correctness(self) -> float | None:
        """The share of the clicks that were effective, or None without a click."""
        return ratio(self.effective_clicks, self.clicks)

    @property
    def throughput(self) -> float | None:
        """The 3BV cleared for each effective click, or None without one."""
        return ratio(self.solved_three_bv, self.effective_clicks)

    @property
    def three_bv_per_second(self) -> float | None:
        """The 3BV cleared in a second, or None if no time was measured."""
        return ratio(self.solved_three_bv, self.seconds)

    @cached_property
    def openings(self) -> int | None:
        """The whole board's :func:`~minesweeper.efficiency.openings`, once it is dealt."""
        return efficiency.openings(self.board) if self.board else None

    @cached_property
    def islands(self) -> int | None:
        """The whole board's :func:`~minesweeper.efficiency.islands`, once it is dealt."""
        return efficiency.islands(self.board) if self.board else None

    @cached_property
    def zini(self) -> int | None:
        """The board's :func:`~minesweeper.efficiency.zini`, to compare with the clicks.

        It counts from a blank board, so a game that played on from a position has None.
        """
        return efficiency.zini(self.board) if self.board and not self.start else None

    def to_html(self, *, progress: Progress | None = None) -> str:
        """Return a web page that steps through the game. It is ASCII, and needs no other file.

        >>> from minesweeper import BEGINNER, Game, review
        >>> game = Game(BEGINNER, seed=1)
        >>> _ = game.reveal((4, 4))
        >>> review(game).to_html()
        '<!doctype html>...'

        Args:
            progress: Called before each move is drawn, with the number of moves done.

        Raises:
            RulesError: If the board has over 10,000 cells.
        """
        first = first_reveal(graded.move for graded in self.moves)
        game = recorded_game(self.rules, self.board, first, start=self.start, lives=self.lives)
        setting = [text for _, text in _setting(self)]
        return page_html(game, self.moves, _outcome(self), setting, _figures(self), progress)

    def _repr_html_(self) -> str:
        left = 'style="text-align: left"'
        rows = [f"<tr><th {left}>{k}</th><td {left}>{escape(v)}</td></tr>" for k, v in _rows(self)]
        mistakes = mistakes_to_show(self.moves)
        parts = [f"<table>{''.join(rows)}</table>"]
        parts += map(_mistake_html, islice(mistakes, _NOTEBOOK_MISTAKES))
        if next(mistakes, None):
            parts.append(
                f"<p>These are the first {_NOTEBOOK_MISTAKES}. <code>mistakes</code> has all.</p>"
            )
        # The classes keep a notebook from reading dollar signs in a player's name as mathematics.
        return '<div class="tex2jax_ignore mathjax_ignore">{}</div>'.format("\n".join(parts))

    def __str__(self) -> str:
        line_break = "\n" + " " * _INDENT
        return "\n".join(
            f"{label}:".ljust(_INDENT) + line_break.join(wrapped(text, WIDTH - _INDENT))
            for label, text in _rows(self)
        )


def review(game: Game | Replay, *, progress: Progress | None = None) -> Review:
    """Grade every move of a game or a replay, finished or not. The game is left as it is.

    A move is graded by what the player could see, with two uses of hindsight: a flag on a safe cell
    is a wrong flag, and a guess that a redealer saved is a forgiven guess.

    >>> from minesweeper import Board, Game, review
    >>> game = Game.from_board(Board(rows=1, cols=5, mines=[(0, 1)]))
    >>> _ = game.reveal((0, 0)), game.reveal((0, 1))
    >>> [move.verdict.value for move in review(game).moves]
    ['necessary guess', 'provable mine']

    Args:
        game: The game, or what :func:`~minesweeper.formats.read_replay` returned.
        progress: Called before each move is graded, with the number of moves done.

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
    game, board, times = replay.game, replay.game.board, replay.times
    if times is not None and len(times) != len(game.history):
        raise ValueError(f"the replay has {len(times)} times for {len(game.history)} moves")
    three_bv, solved = (
        efficiency.three_bv_from(board, game.start, game.position) if board else (None, 0)
    )
    return Review(
        rules=game.rules,
        mode=replay.mode or ", ".join(_modes(game)),
        lives=game.lives,
        status=game.status,
        player=replay.player,
        board=board,
        start=given_start(game),
        moves=graded_moves(game, times, progress),
        three_bv=three_bv,
        solved_three_bv=solved,
        seconds=max(times[-1], 0.0) if times else None,
        clicks=replay.clicks,
        left_clicks=replay.left_clicks,
        right_clicks=replay.right_clicks,
        chords=replay.chords,
        effective_clicks=replay.effective_clicks,
    )


def ratio(part: float | None, whole: float | None) -> float | None:
    """Divide, or return None where that has no meaning."""
    return part / whole if whole and part is not None else None


def _modes(game: Game) -> Iterator[str]:
    if game.dealer is no_guess or isinstance(game.dealer, NoGuess):
        yield "no-guess"
    elif game.dealer not in (None, uniform):
        yield "custom dealer"
    if game.redealer:
        yield game.redealer.__name__ if game.redealer in (forgiving, cruel) else "custom redealer"


def _rows(review: Review) -> list[tuple[str, str]]:
    """Return each line of the summary as its label and its text."""
    moves = Figure("Moves", f"{len(review.moves):,}", _tally(review.moves))
    figures = [(figure.label, str(figure)) for figure in (*_figures(review), moves)]
    return [("Result", _outcome(review)), *_setting(review), *figures]


def _outcome(review: Review) -> str:
    fatal = review.fatal
    if fatal is None:
        return "unfinished" if review.status is Status.PLAYING else review.status.value
    cause = "by a mistake" if fatal.verdict.is_mistake else "to bad luck"
    flags = f", which {trust_text(fatal)}" if fatal.caused_by else ""
    return f"lost {cause} at move {fatal.number} ({fatal.verdict.value}){flags}"


def _setting(review: Review) -> Iterator[tuple[str, str]]:
    if review.player:
        yield "Player", printable(review.player)
    yield "Board", str(review.rules)
    if review.mode:
        yield "Mode", f"{printable(review.mode)}; the odds are for classic games"
    if review.start:
        yield "Start", "a given position; what was open in it is left out of the 3BV"


def _figures(review: Review) -> Iterator[Figure]:
    """Yield the statistics that the game has."""
    yield Figure("Mistakes", f"{len(review.mistakes):,}", _tally(review.mistakes))
    yield Figure("Guesses", f"{len(review.guesses):,}", _luck(review) if review.guesses else "")
    if review.lives > 1:
        lost = sum(move.lives_lost for move in review.moves)
        blamed = sum(move.lives_lost for move in review.moves if move.verdict.is_mistake)
        causes = f"{blamed:,} lost by mistakes, {lost - blamed:,} to bad luck" if lost else ""
        yield Figure("Lives", f"{review.lives - lost:,} of {review.lives:,} left", causes)
    if review.three_bv_per_second is not None:
        yield Figure("Time", f"{review.seconds:.2f} s", f"{review.three_bv_per_second:.2f} 3BV/s")
    if review.three_bv is not None:
        solved = "" if review.status is Status.WON else f"{review.solved_three_bv:,} of "
        parts = [plural(review.openings or 0, "opening"), plural(review.islands or 0, "island")]
        parts += [] if review.zini is None else [f"ZiNi {review.zini:,}"]
        yield Figure("3BV", f"{solved}{review.three_bv:,}", ", ".join(parts))
    if review.efficiency is not None:
        yield Figure("Clicks", f"{review.clicks:,}", _kinds_of_click(review))
        factors = {"correctness": review.correctness, "throughput": review.throughput}
        parts = [f"{name} {value:.0%}" for name, value in factors.items() if value is not None]
        yield Figure("Efficiency", f"{review.efficiency:.0%}", ", ".join(parts))


def _luck(review: Review) -> str:
    forgiven = sum(move.verdict is Verdict.FORGIVEN_GUESS for move in review.moves)
    goal = "surviving" if review.lives == 1 else "hitting no mine"
    is_exact = all(move.exact or not move.risk_in_mode for move in review.guesses)
    chance = f"chance of {goal} {'' if is_exact else 'about '}{percent(review.survival)}"
    return f"{forgiven:,} forgiven; {chance}" if forgiven else chance


def _kinds_of_click(review: Review) -> str:
    left, right, chords = review.left_clicks, review.right_clicks, review.chords
    if left is None or right is None or chords is None or review.effective_clicks is None:
        return ""
    kinds = f"{left:,} left, {right:,} right, {plural(chords, 'chord')}"
    return f"{kinds}; {review.effective_clicks:,} effective"


def _tally(moves: Iterable[ReviewedMove]) -> str:
    counts = Counter(move.verdict for move in moves)
    return ", ".join(f"{kind.value} {counts[kind]:,}" for kind in Verdict if counts[kind])


def _mistake_html(mistake: Mistake) -> str:
    move = mistake.move
    pictures = (
        to_svg(
            mistake.position,
            groups={"played": mistake.played} if mistake.played[0] in window else (),
            best=better_cell(move),
            highlight=move.clues,
            mines=move.mines,
            crop=window.corners,
        )
        for window in mistake.windows(_NOTEBOOK_WINDOW)
    )
    words = f"<b>{escape(mistake.heading)}</b><br/>{escape(move.reason)}"
    return f"<p>{words}</p><div>{''.join(pictures)}</div>"
