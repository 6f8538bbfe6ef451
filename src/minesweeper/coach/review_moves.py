"""The moves of a reviewed game: the grade of each, and the words that explain it."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy

import attrs

from minesweeper.coach.grades import Grade, Judge, Verdict
from minesweeper.core import Action, Cell, Game, Move, Position, Status
from minesweeper.core.game import engine_of, rewound
from minesweeper.puzzles import cruel, forgiving
from minesweeper.render.scene import Window, surroundings
from minesweeper.wording import listed, percent

Progress = Callable[[int], object]

_MARGIN = 2  # A clue beside a cell is no use without the cells beside that clue.
_WHOLE_CELLS = 100  # A board this small is shown whole, so that it can be pasted and analysed.


@attrs.frozen(kw_only=True)
class ReviewedMove(Grade):
    """A move of a game, with all the fields of its :class:`Grade`."""

    number: int
    """Its place in the game, from 1."""
    move: Move
    """What the player did."""
    time: float | None
    """The clock at the move, in seconds, if the game was timed."""
    risk_in_mode: float
    """The risk under the game's redealer. It is 0 for a forgiven guess and 1 for a punished one."""
    position: Position | None = attrs.field(repr=False)
    """What the player saw before it. It is kept only if the verdict is a mistake."""
    caused_by: tuple[int, ...]
    """For a mistaken chord, the numbers of the moves that placed its wrong flags."""
    lives_lost: int
    """The lives that it cost. A classic game has one life."""
    fatal: bool
    """Whether it lost the game."""


def graded_moves(
    game: Game, times: Sequence[float] | None, progress: Progress | None
) -> tuple[ReviewedMove, ...]:
    """Play a game again from its start, and grade each move."""
    judge = Judge(rates_guesses=game.redealer not in (forgiving, cruel))
    rerun, forgiven = rewound(game), engine_of(game).forgiven
    moves: list[ReviewedMove] = []
    wrong_flags: dict[Cell, int] = {}  # Those that stand, each with the number of its move.
    for index, move in enumerate(game.history):
        if progress:
            progress(index)
        position, lives = rerun.position, rerun.lives_left
        grade = _in_hindsight(judge(position, move), move, game, index in forgiven)
        rerun.apply(move)
        if grade.verdict is Verdict.WRONG_FLAG:
            wrong_flags[move.cell] = index + 1
        elif move.action is Action.UNFLAG:
            wrong_flags.pop(move.cell, None)
        around = game.rules.neighbors(move.cell) if move.action is Action.CHORD else ()
        trusted = sorted(wrong_flags[cell] for cell in around if cell in wrong_flags)
        is_mistake = grade.verdict.is_mistake
        if not is_mistake:  # The flags were then only the first half of a good guess.
            for number in trusted:
                moves[number - 1] = attrs.evolve(
                    moves[number - 1], verdict=Verdict.UNPROVEN_FLAG, reason="", position=None
                )
        moves.append(
            ReviewedMove(
                **attrs.asdict(grade, recurse=False),
                number=index + 1,
                move=move,
                time=times[index] if times else None,
                risk_in_mode=_risk_in_mode(grade, game),
                # A copy leaves behind the cached sets of cells, which are many times its size.
                position=copy(position) if is_mistake else None,
                caused_by=tuple(trusted) if is_mistake else (),
                lives_lost=lives - rerun.lives_left,
                fatal=rerun.status is Status.LOST,
            )
        )
    return tuple(moves)


def _in_hindsight(grade: Grade, move: Move, game: Game, is_forgiven: bool) -> Grade:
    """Give the two verdicts that depend on where the mines were."""
    if is_forgiven:
        return Grade(Verdict.FORGIVEN_GUESS, grade.risk, grade.best_risk, exact=grade.exact)
    # Where mines move, a flag on a safe cell may have been right when it was placed.
    is_safe = game.board and not game.redealer and not game.board.is_mine(move.cell)
    if grade.verdict is Verdict.UNPROVEN_FLAG and is_safe:
        reason = "The flagged cell was safe, and nothing had proved it a mine."
        return Grade(Verdict.WRONG_FLAG, reason=reason)
    return grade


def _risk_in_mode(grade: Grade, game: Game) -> float:
    is_fair = game.redealer in (forgiving, cruel) and grade.verdict is Verdict.NECESSARY_GUESS
    if is_fair or grade.verdict is Verdict.FORGIVEN_GUESS:
        return 0.0
    if grade.verdict is Verdict.NEEDLESS_GUESS and game.redealer is cruel and grade.exact:
        return 1.0
    return grade.risk


def play_text(move: ReviewedMove) -> str:
    """Write what was done, such as ``reveal (2, 1)``."""
    return f"{move.move.action.value} {move.move.cell}"


def risk_text(move: ReviewedMove, risk: float) -> str:
    """Write one of a move's risks, with ``~`` if it is an estimate."""
    return ("" if move.exact or risk in (0, 1) else "~") + percent(risk)


def cost_text(move: ReviewedMove) -> str:
    """Write what a move cost, if anything, such as ``lost a life``."""
    if move.fatal:
        return "lost the game"
    return {0: "", 1: "lost a life"}.get(move.lives_lost, f"lost {move.lives_lost} lives")


def trust_text(chord: ReviewedMove) -> str:
    """Name the flags behind a chord, such as ``trusted the wrong flag of move 4``."""
    flags = "flag of move" if len(chord.caused_by) == 1 else "flags of moves"
    return f"trusted the wrong {flags} {listed(chord.caused_by)}"


def comment(move: ReviewedMove) -> str:
    """Say what the review knows of a move, beyond its verdict and a mistake's reason."""
    risk, sentences = f"Its risk was {risk_text(move, move.risk)}.", []
    if move.verdict is Verdict.FORGIVEN_GUESS:
        sentences += [risk, "It met a mine, and was forgiven: the game moved the mine away."]
    elif move.verdict is Verdict.NECESSARY_GUESS:
        worth = "this was a good guess" if move.risk_in_mode else "the game let no guess lose"
        sentences += [f"Nothing was safe, and {worth}.", risk]
    if move.caused_by:
        sentences.append(f"It {trust_text(move)}.")
    if move.risk_in_mode > move.risk:
        sentences.append("In a cruel game, a needless guess always hits a mine.")
    if not move.exact:
        sentences.append("The position was too complex, so this verdict rests on an estimate.")
    return " ".join(sentences)


def better_cell(move: ReviewedMove) -> Cell | None:
    """Return the better cell, if the reason is about it. A provable mine's is about the mine."""
    return None if move.verdict is Verdict.PROVABLE_MINE else move.best


@attrs.frozen
class Mistake:
    """A mistaken move, with the position before it and any wrong flags that it trusted."""

    move: ReviewedMove
    position: Position
    flags: list[ReviewedMove]

    @property
    def played(self) -> list[Cell]:
        """The cells of the move and of those flags."""
        return [each.move.cell for each in (self.move, *self.flags)]

    @property
    def heading(self) -> str:
        """The moves and their verdicts, what they cost, and the review's comment."""
        moves = *self.flags, self.move
        sentences = [f"Move {m.number}, {play_text(m)}: {m.verdict.value}." for m in moves]
        cost = cost_text(self.move)
        return " ".join(filter(None, [*sentences, cost and f"It {cost}.", comment(self.move)]))

    def windows(self, most: tuple[int, int]) -> list[Window]:
        """Return the part of the board that matters, or two if the better cell is far away."""
        rules = self.position.rules
        if rules.rows * rules.cols <= _WHOLE_CELLS and rules.cols <= most[1]:
            return [Window.whole(rules)]
        row, col = focus = better_cell(self.move) or self.played[0]
        clues = sorted(self.move.clues, key=lambda at: (abs(at[0] - row) + abs(at[1] - col), at))
        apart = [
            surroundings(rules, cells, margin=_MARGIN, most=most)
            for cells in (self.played, [focus, *clues])
        ]
        both = Window.holding([*apart[0].corners, *apart[1].corners])
        return [both] if len(both.rows) <= most[0] and len(both.cols) <= most[1] else apart


def mistakes_to_show(moves: Sequence[ReviewedMove]) -> Iterator[Mistake]:
    """Yield each mistake. A wrong flag and the chord that trusted it are shown together."""
    trusted = {number for move in moves for number in move.caused_by}
    for move in moves:
        if move.position and move.number not in trusted:
            flags = [moves[number - 1] for number in move.caused_by]
            yield Mistake(move, copy(move.position), flags)  # Drawing caches sets on a position.
