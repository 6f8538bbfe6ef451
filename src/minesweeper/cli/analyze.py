"""``minesweeper analyze``: the odds of a position or a screenshot, and its best move."""

import argparse
import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import log10
from typing import TYPE_CHECKING

import attrs

from minesweeper.analysis import Analysis, FragmentAnalysis, analyze
from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.benchmarking import Standing, play_out
from minesweeper.cli import options
from minesweeper.cli.output import PNG, SVG, add_output, check_outputs, show_progress
from minesweeper.coach import Hint, hint
from minesweeper.coach.hints import top_moves
from minesweeper.core import Cell, Fragment, Position
from minesweeper.core.fragment import SIDES
from minesweeper.errors import ContradictionError, UsageError
from minesweeper.formats import MissingTotalError, read_fragment, read_position
from minesweeper.formats.files import read_bytes, write_bytes
from minesweeper.guessers import HINT_EFFORT, Candidate
from minesweeper.render import supports_color, to_svg, to_text
from minesweeper.wording import WIDTH, listed, percent, plural, table, wrapped

if TYPE_CHECKING:
    from minesweeper.screenshots import Screenshot

_CELLS_LISTED = 12
_PLAYED_OUT = 5
_MOST_DIGITS = 15
_MOST_EXACT = 10**7  # the largest denominator that a float surely preserves
_KEY = "Each hidden cell shows its chance of a mine: S is safe, M a mine, [ ] the best move."
_PICTURE_KEY = "Each hidden cell shows its chance of a mine, in percent."
# How PNG, JPEG, GIF, WebP and BMP files start.
_PICTURE = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0")


def register(subparsers: options.Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "analyze",
        help="give the odds and best move of a position or a screenshot",
        description="Give the chance of a mine in each cell, and the best move.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="a screenshot, a position as text, or a link; - for stdin")
    add("--edges", type=_sides, metavar="SIDES", help="where the board ends: top,left, all or none")
    add_output(parser, "--png", kind=PNG, help="draw the odds over the screenshot, in this file")
    add_output(parser, "--svg", kind=SVG, help="draw the odds in this file")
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


def _sides(text: str) -> frozenset[str]:
    words = text.lower().replace(",", " ").split()
    sides = frozenset(SIDES if words == ["all"] else () if words == ["none"] else words)
    if not sides.issubset(SIDES):
        raise argparse.ArgumentTypeError(f"use all, none, or some of {','.join(SIDES)}")
    return sides


@attrs.frozen
class _Subject:
    """What was read, and a note on how the mine total was settled."""

    position: Position | Fragment
    note: str = ""
    shot: "Screenshot | None" = None


@attrs.frozen
class _Findings:
    position: Position | Fragment
    analysis: Analysis | FragmentAnalysis
    odds: Mapping[Cell, float]
    advice: Hint | None = None
    win_probability: float | None = None
    top: Sequence[Candidate] = ()
    playouts: Sequence[Standing] = ()

    @property
    def best(self) -> Cell | None:
        return self.advice.move.cell if self.advice else None

    @property
    def is_lost(self) -> bool:
        return isinstance(self.position, Position) and bool(self.position.exploded)

    @property
    def wrong_flags(self) -> frozenset[Cell]:
        return self.analysis.safes & self.position.flags


def run(args: argparse.Namespace) -> int:
    """Print the analysis, and draw it if asked."""
    check_outputs(args, [args.file])
    data = read_bytes(options.source(args.file))
    subject = _read_picture(data, args) if _PICTURE.match(data) else _read_text(data, args)
    position = subject.position
    if isinstance(position, Fragment):
        options.refuse_given(args, ["top", "playouts"], "ranking needs a whole board and its total")
    try:
        found = _findings(position, args)
    except ContradictionError as error:
        if error.cells and not args.json:
            print(to_text(position, highlight=error.cells), file=sys.stderr)
        raise
    _draw(subject, found, args)
    if args.json:
        options.print_json(_fields(subject, found, args))
        return 0
    if subject.shot:
        print(
            f"The picture reads as:\n\n{to_text(position, narrow=True, color=supports_color())}\n"
        )
    if subject.shot and (shown := subject.shot.shown_mines):
        print(f"The game may be over: the picture shows {plural(len(shown), 'mine')}.\n")
    if subject.note:
        print(*wrapped(subject.note, WIDTH), "", sep="\n")
    print(to_text(position, odds=found.odds, best=found.best, color=supports_color()))
    print(f"\n{_KEY}\n", *_facts(found), *_advice(found), sep="\n")
    if found.top:
        print("", *_ranking(found, args), sep="\n")
    return 0


def _read_text(data: bytes, args: argparse.Namespace) -> _Subject:
    options.refuse_given(args, ["png"], "only a screenshot can be drawn over, but --svg draws text")
    symbols, note = options.symbols_from(args), ""
    if args.edges in (None, frozenset(SIDES)):
        with suppress(MissingTotalError):
            stream = io.BytesIO(data)
            position = read_position(
                stream, mines=args.mines, dialect=args.dialect, symbols=symbols
            )
            options.note_if_puzzle(args.file, data)
            return _Subject(position)
    options.refuse_given(args, ["mines"], "a piece of a board has no mine total")
    if args.edges is None:
        note = "With no mine total, this is read as a piece of a board: give --mines or --edges."
    edges, stream = args.edges or (), io.BytesIO(data)
    return _Subject(read_fragment(stream, edges=edges, dialect=args.dialect, symbols=symbols), note)


def _read_picture(data: bytes, args: argparse.Namespace) -> _Subject:
    from minesweeper.screenshots import read_screenshot  # It needs an extra.

    options.refuse_given(args, options.SYMBOL_OPTIONS, "a picture has no symbols")
    shot = read_screenshot(io.BytesIO(data))
    edges, standard = shot.edges if args.edges is None else args.edges, shot.standard_mines
    is_whole = len(edges) == len(SIDES)
    if args.mines is not None:
        if not (is_whole or (args.edges is None and args.mines == standard)):
            unseen = listed(side for side in SIDES if side not in edges)
            raise UsageError(
                f"the board may go on past the {unseen} of the picture: drop --mines, or add "
                "--edges all if this is the whole board"
            )
        return _Subject(shot.position(args.mines, edges=SIDES), "", shot)
    note = "The picture does not show every edge. If it is the whole board, give --edges all."
    if is_whole:
        note = "The mine total is not known: give --mines for exact odds."
    if is_whole and standard is not None:
        position = shot.position(edges=SIDES)
        with suppress(ContradictionError):  # Then it is a custom board of that size.
            analyze(position, budget=args.budget or DEFAULT_BUDGET)
            note = f"This standard size implies {standard} mines. If that is wrong, give --mines."
            return _Subject(position, note, shot)
    return _Subject(shot.fragment(edges=edges), note, shot)


def _findings(position: Position | Fragment, args: argparse.Namespace) -> _Findings:
    analysis = analyze(position, budget=DEFAULT_BUDGET if args.budget is None else args.budget)
    found = _Findings(position, analysis, analysis.probabilities)
    if found.is_lost or analysis.mines >= position.hidden:
        return found
    effort = HINT_EFFORT if args.budget is None else args.budget
    found = attrs.evolve(found, advice=hint(position, effort=effort))
    if isinstance(position, Fragment):
        return found
    count = args.top if args.top is not None else _PLAYED_OUT if args.playouts else 0
    top = top_moves(position, max(count, 1), effort=effort)
    found = attrs.evolve(found, win_probability=top[0].win_probability, top=top[:count])
    if not (args.playouts and count):
        return found
    workers = options.cores() if args.workers is None else args.workers
    cells, games = [candidate.cell for candidate in top], args.playouts
    with show_progress(games) as progress:
        report = play_out(
            position, cells, games=games, seed=args.seed, workers=workers, progress=progress
        )
    return attrs.evolve(found, playouts=list(report.strategies.values()))


def _draw(subject: _Subject, found: _Findings, args: argparse.Namespace) -> None:
    position, odds, best = found.position, found.odds, found.best
    if args.svg:
        caption = " ".join([_PICTURE_KEY, *_advice(found)])
        clues = found.advice.clues if found.advice and not found.advice.risk else ()
        to_svg(position, odds=odds, highlight=clues, best=best, caption=caption).save(args.svg)
    if args.png and subject.shot:
        from minesweeper.screenshots.drawing import annotated_png

        caption = position.assumption if isinstance(position, Fragment) else ""
        write_bytes(args.png, annotated_png(subject.shot, odds, best, caption))


def _facts(found: _Findings) -> Iterator[str]:
    analysis = found.analysis
    if isinstance(analysis, Analysis):
        count = analysis.layouts
        shown = f"{count:,}" if count < 10**_MOST_DIGITS else f"about 10^{log10(count):.0f}"
        yield f"Layouts that fit: {shown}"
    yield f"Safe cells: {_some(analysis.safes)}"
    yield f"Certain mines with no flag: {_some(analysis.mines - found.position.flags)}"
    if found.wrong_flags:
        yield f"Wrong flags, on cells that are safe: {_some(found.wrong_flags)}"


def _advice(found: _Findings) -> Iterator[str]:
    if advice := found.advice:
        risk = f"with a risk of {percent(advice.risk)}" if advice.risk else "which is safe"
        yield f"Best move: reveal {advice.move.cell}, {risk}."
        yield f"Reason: {advice.text}"
        if (chance := found.win_probability) is not None and isinstance(found.analysis, Analysis):
            exact = Fraction(chance).limit_denominator(found.analysis.layouts)
            exactly = f" ({exact})" if 1 < exact.denominator <= _MOST_EXACT else ""
            yield f"Chance to win with the best play: {percent(chance)}{exactly}."
    elif found.is_lost:
        yield "The game is lost: a mine has gone off."
    elif isinstance(found.position, Fragment):
        yield "No hidden cell here can be safe."
    else:
        yield "The game is won: no safe cell is left to open."


def _some(cells: Iterable[Cell]) -> str:
    ordered = sorted(cells)
    more = f" and {len(ordered) - _CELLS_LISTED:,} more" if len(ordered) > _CELLS_LISTED else ""
    return (", ".join(map(str, ordered[:_CELLS_LISTED])) or "none") + more


def _ranking(found: _Findings, args: argparse.Namespace) -> Iterator[str]:
    """Yield a line of figures for each candidate, with its reason under it."""
    rows = [["", "cell", "risk", "progress", "score", "wins"]]
    for rank, one in enumerate(found.top, 1):
        chances = one.risk, one.progress, one.win_probability
        risk, progress, wins = ("-" if each is None else percent(each) for each in chances)
        score = "-" if one.score is None else f"{one.score:.3f}"
        rows.append([str(rank), str(one.cell), risk, progress, score, wins])
    if found.playouts:
        rates = [f"{s.win_rate:.1%} ({s.low:.1%} to {s.high:.1%})" for s in found.playouts]
        for row, played in zip(rows, ["played out (95% interval)", *rates], strict=True):
            row.append(played)
    heading, *lines = table(rows, right=[0, 2, 3, 4, 5]).splitlines()
    yield heading
    for line, one in zip(lines, found.top, strict=True):
        yield line
        yield from (f"     {part}" for part in wrapped(one.reason, WIDTH - 5))
    if found.playouts:
        games = plural(args.playouts, "weighted game")
        yield f"\nEach was played out by lookahead, in {games} on seed {args.seed}."


def _fields(subject: _Subject, found: _Findings, args: argparse.Namespace) -> dict[str, object]:
    position, analysis, advice = found.position, found.analysis, found.advice
    rows = str(position).splitlines()
    candidates = [attrs.asdict(one) | {"playouts": None} for one in found.top]
    for fields, played in zip(candidates, found.playouts, strict=False):
        rates = {"win_rate": played.win_rate, "low": played.low, "high": played.high}
        fields["playouts"] = {"games": args.playouts, "seed": args.seed, **rates}
    edges = position.edges if isinstance(position, Fragment) else SIDES
    return {
        "rows": rows,
        "edges": [side for side in SIDES if side in edges],
        "total": position.rules.mines if isinstance(position, Position) else None,
        "density": position.density if isinstance(position, Fragment) else None,
        "note": subject.note or None,
        "probabilities": [
            [found.odds.get((row, col)) for col in range(len(rows[0]))] for row in range(len(rows))
        ],
        "best": found.best,
        "risk": advice and advice.risk,
        "reason": advice and advice.text,
        "win_probability": found.win_probability,
        "safes": sorted(analysis.safes),
        "mines": sorted(analysis.mines),
        "wrong_flags": sorted(found.wrong_flags),
        "log10_layouts": log10(analysis.layouts) if isinstance(analysis, Analysis) else None,
        "candidates": candidates,
    }
