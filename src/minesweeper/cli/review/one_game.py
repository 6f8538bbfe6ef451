"""The review of one game as text, within 80 columns."""

from collections.abc import Iterator, Sequence

from minesweeper import Review, ReviewedMove
from minesweeper.coach.review.explanation import Explanation, explained_mistakes
from minesweeper.coach.review.summary import play_of, risk_text
from minesweeper.render import supports_color, to_text
from minesweeper.render.prose import WIDTH, wrapped

_KEY = "(Round brackets mark the move, and square ones a better cell.)"
_MOST_ROWS = 16


def report(review: Review, *, every_move: bool) -> Iterator[str]:
    """Yield the summary, the table of moves, and each mistake."""
    yield str(review)
    listed = [move for move in review.moves if every_move or move.risk or move.verdict.is_mistake]
    if listed:
        yield _table(listed, review.fatal)
    if review.mistakes:
        yield _KEY
    for mistake in explained_mistakes(review):
        yield from _mistake(mistake)


def _table(moves: Sequence[ReviewedMove], fatal: ReviewedMove | None) -> str:
    def line(number: object, time: str, play: str, risk: str, best: str, verdict: str) -> str:
        clock = "" if moves[0].time is None else f"{time:>8}"
        return f"{number:>4}{clock}  {play:<17}{risk:>7}{best:>7}  {verdict}"

    rows = [line("move", "time", "", "risk", "best", "verdict")]
    for move in moves:
        risk, best = (risk_text(move, r) if move.risk else "-" for r in (move.risk, move.best_risk))
        verdict = move.verdict.value + " <- fatal" * (move is fatal)
        rows.append(line(move.number, f"{move.time or 0:.2f}", play_of(move), risk, best, verdict))
    return "\n".join(rows)


def _mistake(mistake: Explanation) -> Iterator[str]:
    why = [f"Why: {mistake.advice.text}"] if mistake.advice else []
    paragraphs = [f"{mistake.heading} {mistake.text}", *why]
    yield "\n".join(line for paragraph in paragraphs for line in wrapped(paragraph, WIDTH))
    # A column takes its number and two brackets. The row numbers and "(cropped)" take the rest.
    most_cols = (WIDTH - 14) // (len(str(mistake.position.rules.cols - 1)) + 2)
    for window in mistake.windows((_MOST_ROWS, most_cols)):
        yield to_text(
            mistake.position,
            highlight=mistake.played,
            best=mistake.best,
            crop=window.corners,
            color=supports_color(),
        )
