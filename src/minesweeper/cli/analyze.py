"""``minesweeper analyze``: the exact odds of a position, and its best move."""

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nsmallest
from math import log10
from random import Random
from textwrap import fill

import attrs

from minesweeper.analysis import Analysis, Endgame, analyze, solve_endgame
from minesweeper.benchmarking import Standing, benchmark
from minesweeper.cli import options
from minesweeper.cli.options import cores
from minesweeper.cli.output import show_progress
from minesweeper.cli.overwriting import SVG, add_output, check_outputs
from minesweeper.coach import hint
from minesweeper.core import Cell, Move, Position
from minesweeper.errors import TooComplexError
from minesweeper.guessers import Candidate, rank_moves
from minesweeper.render import percent, plural, supports_color, to_svg, to_text
from minesweeper.strategies import FirstOf, Lookahead

# The chance to win is a bonus, so it gets a second or two unless --budget asks for more.
_ENDGAME_BUDGET = 2_000_000
_CELLS_LISTED = 12
_PLAYED_OUT = 5
_MOST_DIGITS = 15
_KEY = "Each hidden cell shows its chance of a mine: S is safe, M a mine, [ ] the best move."
_PICTURE_KEY = "Each hidden cell shows its chance of a mine, in percent."


def register(subparsers: options.Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "analyze",
        help="give a position's odds and best move",
        description="Give the exact chance of a mine in each cell, and the best move.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="a position, such as a .mine file or a link; - for stdin")
    add_output(parser, "--svg", kind=SVG, help="draw the odds in this file too")
    add("--budget", type=options.natural, metavar="STEPS", help="the most work for an exact answer")
    add("--top", type=options.natural, metavar="N", help="list the N best moves")
    add(
        "--playouts",
        type=options.natural,
        metavar="N",
        help=f"play each of the best moves (by default {_PLAYED_OUT}) out in N games",
    )
    add("--seed", type=options.natural, default=0, metavar="N", help="of playouts (default: 0)")
    add("--workers", type=int, metavar="N", help="for playouts (default: one for each core)")
    options.add_position_options(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=run)


@attrs.frozen
class _Findings:
    analysis: Analysis
    odds: Mapping[Cell, float]
    endgame: Endgame | None = None
    best: Move | None = None
    clues: frozenset[Cell] = frozenset()

    @property
    def wrong_flags(self) -> frozenset[Cell]:
        return self.analysis.safes & self.analysis.position.flags


def run(args: argparse.Namespace) -> int:
    """Print the analysis, and draw it if asked."""
    check_outputs(args, [args.file])
    position = options.position_from(args.file, args)
    analysis = analyze(position) if args.budget is None else analyze(position, budget=args.budget)
    found = _findings(analysis, args.budget or _ENDGAME_BUDGET)
    best = found.best.cell if found.best else None
    top, playouts = _best_few(found, args)
    if args.svg:
        caption = " ".join([_PICTURE_KEY, *_advice(found)])
        picture = to_svg(
            position, odds=found.odds, highlight=found.clues, best=best, caption=caption
        )
        picture.save(args.svg)
    if args.json:
        options.print_json(_fields(found) | {"candidates": as_json(top, playouts)})
    else:
        print(to_text(position, odds=found.odds, best=best, color=supports_color()))
        print(f"\n{_KEY}\n", *_facts(found), *_advice(found), sep="\n")
        if top:
            print("", *table(top, playouts), sep="\n")
    return 0


def _best_few(
    found: _Findings, args: argparse.Namespace
) -> tuple[list[Candidate], "Playouts | None"]:
    most = args.top if args.top is not None else _PLAYED_OUT if args.playouts else 0
    if not (most and found.best):
        return [], None
    top = top_candidates(found.analysis, most)
    if not args.playouts:
        return top, None
    workers = cores() if args.workers is None else args.workers
    return top, play_out(found.analysis.position, top, args.playouts, args.seed, workers)


def _findings(analysis: Analysis, endgame_budget: int) -> _Findings:
    position = analysis.position
    odds = analysis.probabilities
    if analysis.mines == position.hidden:
        return _Findings(analysis, odds)
    try:
        endgame = solve_endgame(position, budget=endgame_budget)
    except TooComplexError:
        endgame = None
    if analysis.safes:
        cell, reason, clues = _safe_cell(analysis)
    else:
        (cell, reason), clues = _guess(analysis, endgame), frozenset()
    best = Move.reveal(cell, reason=reason, risk=odds[cell])
    return _Findings(analysis, odds, endgame, best, clues)


def _safe_cell(analysis: Analysis) -> tuple[Cell, str, frozenset[Cell]]:
    advice = hint(analysis.position)
    if advice.move.cell in analysis.safes:
        return advice.move.cell, advice.text, advice.clues
    # A hint has the default budget, so it can miss what a larger one found.
    return min(analysis.safes), "no layout that fits has a mine here", frozenset()


def _guess(analysis: Analysis, endgame: Endgame | None) -> tuple[Cell, str]:
    first = rank_moves(analysis.position)[0]
    is_perfect = endgame and first.win_probability == float(endgame.win_probability)
    if endgame and not is_perfect and endgame.cell != first.cell:
        return endgame.cell, "a search of every layout finds no move that wins more often"
    return first.cell, first.reason


def _facts(found: _Findings) -> Iterator[str]:
    analysis = found.analysis
    yield f"Layouts that fit: {_count(analysis.layouts)}"
    yield f"Safe cells: {_listed(analysis.safes)}"
    yield f"Certain mines with no flag: {_listed(analysis.mines - analysis.position.flags)}"
    if found.wrong_flags:
        yield f"Wrong flags, on cells that are safe: {_listed(found.wrong_flags)}"


def _advice(found: _Findings) -> Iterator[str]:
    best = found.best
    if best is None:
        yield "The game is won: no safe cell is left to open."
        return
    risk = f"with a risk of {percent(best.risk)}" if best.risk else "which is safe"
    yield f"Best move: reveal {best.cell}, {risk}."
    yield f"Reason: {best.reason.removesuffix('.')}."
    if found.endgame:
        chance = found.endgame.win_probability
        exactly = f" ({chance})" if 1 < chance.denominator < 10**_MOST_DIGITS else ""
        yield f"Chance to win with the best play: {percent(float(chance))}{exactly}."


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**_MOST_DIGITS else f"about 10^{log10(number):.0f}"


def _listed(cells: Iterable[Cell]) -> str:
    ordered = sorted(cells)
    more = f" and {len(ordered) - _CELLS_LISTED:,} more" if len(ordered) > _CELLS_LISTED else ""
    return (", ".join(map(str, ordered[:_CELLS_LISTED])) or "none") + more


def _fields(found: _Findings) -> dict[str, object]:
    analysis, best, endgame = found.analysis, found.best, found.endgame
    rules = analysis.position.rules
    return {
        "probabilities": [
            [found.odds.get((row, col)) for col in range(rules.cols)] for row in range(rules.rows)
        ],
        "best": best and best.cell,
        "risk": best and best.risk,
        "reason": best and best.reason,
        "win_probability": endgame and float(endgame.win_probability),
        "safes": sorted(analysis.safes),
        "mines": sorted(analysis.mines),
        "wrong_flags": sorted(found.wrong_flags),
        "log10_layouts": log10(analysis.layouts),
    }


_WIDTH = 80


@attrs.frozen
class Playouts:
    """How each candidate did on the same layouts, with ``lookahead`` playing on."""

    games: int
    seed: int
    standings: Sequence[Standing]


def top_candidates(analysis: Analysis, most: int) -> list[Candidate]:
    """Return the ranking, cut short or filled up with the safest of the other cells."""
    position, risks = analysis.position, analysis.probabilities
    ranked = list(rank_moves(position))[:most]
    listed = {candidate.cell for candidate in ranked}
    others = [cell for cell in risks if cell not in listed and risks[cell] < 1]
    if extra := nsmallest(most - len(ranked), others, key=risks.__getitem__):
        first, *rest = ranked
        return [first, *rank_moves(position, cells=[one.cell for one in rest] + extra)]
    return ranked


def play_out(
    position: Position, candidates: Sequence[Candidate], games: int, seed: int, workers: int
) -> Playouts:
    """Play weighted games that start with each candidate."""
    players = {str(one.cell): FirstOf(_Opening(one.move), Lookahead()) for one in candidates}
    with show_progress(games) as progress:
        report = benchmark(
            players,
            position.rules,
            games=games,
            seed=seed,
            workers=workers,
            method="weighted",
            progress=progress,
            start=position,
        )
    return Playouts(games, seed, list(report.strategies.values()))


@attrs.frozen
class _Opening:
    """A strategy that makes one reveal, and abstains from then on."""

    move: Move

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        is_made = position.number(self.move.cell) is not None
        return [] if is_made else position.unflag_first([self.move])


def table(candidates: Sequence[Candidate], playouts: Playouts | None) -> Iterator[str]:
    """Yield a line of figures for each candidate, with its reason under it."""

    def line(rank: object, cell: object, *figures: str, played: str) -> str:
        return (
            f"{rank:>3}  {cell!s:<11}{''.join(f'{text:>9}' for text in figures)}  {played}".rstrip()
        )

    def chance(value: float | None) -> str:
        return "-" if value is None else percent(value)

    heading = "played out (95% interval)" if playouts else ""
    yield line("", "cell", "risk", "progress", "score", "wins", played=heading)
    for rank, one in enumerate(candidates):
        played = ""
        if playouts:
            standing = playouts.standings[rank]
            played = f"{standing.win_rate:.1%} ({standing.low:.1%} to {standing.high:.1%})"
        score = "-" if one.score is None else f"{one.score:.3f}"
        figures = percent(one.risk), chance(one.progress), score, chance(one.win_probability)
        yield line(rank + 1, one.cell, *figures, played=played)
        yield fill(one.reason, _WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 7)
    if playouts:
        games = plural(playouts.games, "weighted game")
        yield f"\nEach was played out by lookahead, in {games} on seed {playouts.seed}."


def as_json(candidates: Sequence[Candidate], playouts: Playouts | None) -> list[dict[str, object]]:
    """Return the same figures as :func:`table`, unrounded."""

    def played(rank: int) -> dict[str, object] | None:
        if playouts is None:
            return None
        standing = playouts.standings[rank]
        rates = {"win_rate": standing.win_rate, "low": standing.low, "high": standing.high}
        return {"games": playouts.games, "seed": playouts.seed, **rates}

    return [attrs.asdict(one) | {"playouts": played(rank)} for rank, one in enumerate(candidates)]
