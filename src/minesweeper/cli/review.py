"""``minesweeper review``: grade a replay or a saved game."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from minesweeper import Review, ReviewedMove, Status, Verdict, review
from minesweeper.cli.options import Subparsers, add_json_option, print_json, source
from minesweeper.core.rules import rules_json
from minesweeper.formats import format_position, read_replay
from minesweeper.render import percent, printable, supports_color, to_text

_KEY = "(Round brackets mark the move, and square ones a better cell.)"


def register(subparsers: Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "review",
        help="tell a game's mistakes from its luck",
        description="Grade each move of a game by what the player could see.",
    )
    parser.add_argument(
        "file", metavar="FILE", help="a saved game, or a RAWVF, AVF, RMV or EVF replay; - for stdin"
    )
    parser.add_argument("--all", action="store_true", help="list the moves that risked nothing too")
    add_json_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Print the review."""
    replay = read_replay(source(args.file))
    result = review(replay)
    if args.json:
        print_json(_fields(result, replay.player))
        return 0
    listed = [move for move in result.moves if args.all or move.risk or move.verdict.is_mistake]
    sections = [
        (f"Player: {printable(replay.player)}\n" if replay.player else "") + str(result.rules),
        *([_table(listed)] if listed else []),
        *([_KEY] if result.mistakes else []),
        *map(_mistake, result.mistakes),
        "\n".join(_summary(result)),
    ]
    print("\n\n".join(sections))
    return 0


def _play(move: ReviewedMove) -> str:
    return f"{move.move.action.value} {move.move.cell}"


def _chance(move: ReviewedMove, risk: float) -> str:
    return ("" if move.exact or risk in (0, 1) else "~") + percent(risk)


def _table(moves: Sequence[ReviewedMove]) -> str:
    def line(number: object, time: str, play: str, risk: str, best: str, verdict: str) -> str:
        clock = "" if moves[0].time is None else f"{time:>8}"
        return f"{number:>4}{clock}  {play:<17}{risk:>7}{best:>7}  {verdict}"

    rows = [line("move", "time", "", "risk", "best", "verdict")]
    for move in moves:
        risk, best = (_chance(move, r) if move.risk else "-" for r in (move.risk, move.best_risk))
        time = f"{move.time or 0:.2f}"
        rows.append(line(move.number, time, _play(move), risk, best, move.verdict.value))
    return "\n".join(rows)


def _mistake(move: ReviewedMove) -> str:
    assert move.position is not None
    text = f"Move {move.number}, {_play(move)}: {move.verdict.value}."
    if move.best is not None:
        offer = f"had {_chance(move, move.best_risk)}" if move.best_risk else "was safe"
        text += f" Its risk was {_chance(move, move.risk)}, and {move.best} {offer}."
    picture = to_text(
        move.position, highlight=[move.move.cell], best=move.best, color=supports_color()
    )
    return f"{text}\n{picture}"


def _summary(result: Review) -> Iterator[str]:
    yield f"Result:   {_outcome(result)}"
    counts = Counter(move.verdict for move in result.moves)
    tally = ", ".join(
        f"{verdict.value} {counts[verdict]}" for verdict in Verdict if counts[verdict]
    )
    yield f"Moves:    {len(result.moves)}" + (f" ({tally})" if tally else "")
    yield f"Mistakes: {len(result.mistakes)}"
    about = "" if all(move.exact for move in result.guesses) else "about "
    luck = f", chance of surviving {about}{percent(result.survival)}" if result.guesses else ""
    yield f"Guesses:  {len(result.guesses)}{luck}"
    if result.three_bv is not None:
        cleared = "" if result.status is Status.WON else f"{result.solved_three_bv} of "
        yield f"3BV:      {cleared}{result.three_bv}"
    if result.efficiency is not None:
        yield f"Clicks:   {result.clicks}, efficiency {result.efficiency:.0%}"
    if result.three_bv_per_second is not None:
        yield f"Time:     {result.seconds:.2f} s, {result.three_bv_per_second:.2f} 3BV/s"


def _outcome(result: Review) -> str:
    if result.status is Status.LOST:
        last = result.moves[-1].verdict
        return f"lost {'by a mistake' if last.is_mistake else 'to bad luck'} ({last.value})"
    return "won" if result.status is Status.WON else "unfinished"


def _fields(result: Review, player: str) -> dict[str, object]:
    return {
        "status": result.status.value,
        "player": player,
        "rules": rules_json(result.rules),
        "three_bv": result.three_bv,
        "solved_three_bv": result.solved_three_bv,
        "clicks": result.clicks,
        "efficiency": result.efficiency,
        "seconds": result.seconds,
        "three_bv_per_second": result.three_bv_per_second,
        "survival": result.survival,
        "guesses": len(result.guesses),
        "mistakes": len(result.mistakes),
        "moves": [_move_fields(move) for move in result.moves],
    }


def _move_fields(move: ReviewedMove) -> dict[str, object]:
    return {
        "number": move.number,
        "action": move.move.action.value,
        "cell": move.move.cell,
        "time": move.time,
        "verdict": move.verdict.value,
        "risk": move.risk,
        "best_risk": move.best_risk,
        "best": move.best,
        "exact": move.exact,
        "position": move.position and format_position(move.position),
    }
