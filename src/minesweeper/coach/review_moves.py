"""The moves of a reviewed game: the grade of each, and the words that explain it."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy

import attrs

from minesweeper.coach.grades import Judge, Verdict
from minesweeper.coach.hints import Hint, hint
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status
from minesweeper.core.recorded import rewound
from minesweeper.puzzles import cruel, forgiving
from minesweeper.render.scene import Window, surroundings
from minesweeper.wording import listed, percent

Progress = Callable[[int], object]

_MARGIN = 2  # A clue beside a cell is no use without the cells beside that clue.
_WHOLE_CELLS = 100  # A board this small is shown whole, so that it can be pasted and analysed.


@attrs.frozen(kw_only=True)
class ReviewedMove:
    """A move, with its grade."""

    number: int
    """Its place in the game, from 1."""
    move: Move
    """What the player did."""
    time: float | None
    """The clock at the move, in seconds, if the game was timed."""
    verdict: Verdict
    """What it was worth."""
    risk: float
    """The chance that it would hit a mine in a classic game."""
    risk_in_mode: float
    """That chance under the game's redealer: 0 if it forgives the guess, 1 if it punishes it."""
    best_risk: float
    """The risk of the best move on offer. For a move that risks nothing, it is 0."""
    best: Cell | None
    """After a risky mistake, the cell that :func:`hint` gives."""
    exact: bool
    """False if the position was too complex, so that the risks are estimates."""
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
    judge, rerun, forgiven = Judge(), rewound(game), engine_of(game).forgiven
    # Hindsight is unfair where mines move: a flag may have been right when it was placed.
    fixed_board = None if game.redealer else game.board
    moves: list[ReviewedMove] = []
    wrong_flags: dict[Cell, int] = {}  # Those that stand, each with the number of its move.
    for index, move in enumerate(game.history):
        if progress:
            progress(index)
        position, lives = rerun.position, rerun.lives_left
        grade = judge(position, move)
        rerun.apply(move)
        verdict, risk_in_mode = _in_mode(game, grade.verdict, grade.risk, index in forgiven)
        if move.action is Action.FLAG and fixed_board and not fixed_board.is_mine(move.cell):
            verdict = Verdict.WRONG_FLAG
        if verdict is Verdict.WRONG_FLAG:
            wrong_flags[move.cell] = index + 1
        elif move.action is Action.UNFLAG:
            wrong_flags.pop(move.cell, None)
        around = game.rules.neighbors(move.cell) if move.action is Action.CHORD else ()
        trusted = sorted(wrong_flags[cell] for cell in around if cell in wrong_flags)
        if not verdict.is_mistake:  # The flags were then only the first half of a good guess.
            for number in trusted:
                flag = attrs.evolve(moves[number - 1], verdict=Verdict.UNPROVEN_FLAG, position=None)
                moves[number - 1] = flag
        moves.append(
            ReviewedMove(
                number=index + 1,
                move=move,
                time=times[index] if times else None,
                verdict=verdict,
                risk=grade.risk,
                risk_in_mode=risk_in_mode,
                best_risk=grade.best_risk,
                best=grade.best if verdict.is_mistake else None,
                exact=grade.exact,
                # A copy leaves behind the cached sets of cells, which are many times its size.
                position=copy(position) if verdict.is_mistake else None,
                caused_by=tuple(trusted) if verdict.is_mistake else (),
                lives_lost=lives - rerun.lives_left,
                fatal=rerun.status is Status.LOST,
            )
        )
    return tuple(moves)


def _in_mode(game: Game, verdict: Verdict, risk: float, forgiven: bool) -> tuple[Verdict, float]:
    """Turn a classic game's verdict and risk into those under this game's redealer."""
    if forgiven:
        return Verdict.FORGIVEN_GUESS, 0.0
    is_forced = verdict in (Verdict.NECESSARY_GUESS, Verdict.WORSE_ODDS)
    if is_forced and game.redealer in (forgiving, cruel):
        return Verdict.NECESSARY_GUESS, 0.0
    return verdict, 1.0 if verdict is Verdict.NEEDLESS_GUESS and game.redealer is cruel else risk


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


@attrs.frozen(kw_only=True)
class Explanation:
    """A move in words, with the cells that those words are about."""

    heading: str
    text: str
    """What the move risked, and what was on offer."""
    why: str
    """The proof or the reason behind a mistake's verdict."""
    position: Position | None
    played: tuple[Cell, ...]
    best: Cell | None
    clues: frozenset[Cell]
    mines: frozenset[Cell]

    def windows(self, most: tuple[int, int]) -> list[Window]:
        """Return the part of the board that matters, or two if the better cell is far away."""
        assert self.position is not None
        rules = self.position.rules
        if rules.rows * rules.cols <= _WHOLE_CELLS and rules.cols <= most[1]:
            return [Window.whole(rules)]
        row, col = focus = self.best or self.played[0]
        clues = sorted(self.clues, key=lambda at: (abs(at[0] - row) + abs(at[1] - col), at))
        apart = [
            surroundings(rules, cells, margin=_MARGIN, most=most)
            for cells in (self.played, [focus, *clues])
        ]
        both = Window.holding([*apart[0].corners, *apart[1].corners])
        return [both] if len(both.rows) <= most[0] and len(both.cols) <= most[1] else apart


def explain(move: ReviewedMove) -> Explanation:
    """Explain one move."""
    advice = _advice(move)
    cost = cost_text(move)
    return Explanation(
        heading=f"Move {move.number}, {play_text(move)}: {move.verdict.value}."
        + (cost and f" It {cost}."),
        text=_comment(move, advice),
        why=advice.text if advice else "",
        position=copy(move.position),
        played=(move.move.cell,),
        best=move.best,
        clues=advice.clues if advice else frozenset(),
        mines=advice.mines if advice else frozenset(),
    )


def explained_mistakes(moves: Sequence[ReviewedMove]) -> Iterator[Explanation]:
    """Explain each mistake. A wrong flag and the chord that trusted it are told together."""
    trusted = {number for move in moves for number in move.caused_by}
    for move in moves:
        if move.caused_by:
            yield _with_flags(move, [moves[number - 1] for number in move.caused_by])
        elif move.verdict.is_mistake and move.number not in trusted:
            yield explain(move)


def _with_flags(chord: ReviewedMove, flags: list[ReviewedMove]) -> Explanation:
    of_chord = explain(chord)
    headings = [explain(flag).heading for flag in flags]
    return attrs.evolve(
        of_chord,
        heading=" ".join([*headings, of_chord.heading]),
        played=tuple(move.move.cell for move in (*flags, chord)),
    )


def _advice(move: ReviewedMove) -> Hint | None:
    """Return why the best cell was better, or why a flagged cell was safe."""
    seen, cell = move.position, move.move.cell
    if seen is None or not seen.started:
        return None
    if move.verdict is not Verdict.WRONG_FLAG:
        return hint(copy(seen))
    advice = hint(
        Position(seen.rules, seen.numbers(), flags=[cell], known_mines=copy(seen).known_mines)
    )
    return advice if advice.move.cell == cell and not advice.risk else None


def _comment(move: ReviewedMove, advice: Hint | None) -> str:
    if move.verdict is Verdict.WRONG_FLAG:
        proof = "provably safe" if advice else "safe, and nothing had proved it a mine"
        return f"The flagged cell was {proof}."
    if not move.risk:
        return ""
    risk = f"Its risk was {risk_text(move, move.risk)}"
    if move.verdict is Verdict.FORGIVEN_GUESS:
        return f"{risk}. It met a mine, and was forgiven: the game moved the mine away."
    if not move.verdict.is_mistake:
        worth = "this was a good guess" if move.risk_in_mode else "the game let no guess lose"
        return f"Nothing was safe, and {worth}. {risk}."
    if move.best:
        offer = f"had {risk_text(move, move.best_risk)}" if move.best_risk else "was safe"
        risk += f", and {move.best} {offer}"
    sentences = [f"{risk}."]
    if move.caused_by:
        sentences.append(f"It {trust_text(move)}.")
    if move.risk_in_mode > move.risk:
        sentences.append("In a cruel game, a needless guess always hits a mine.")
    return " ".join(sentences)
