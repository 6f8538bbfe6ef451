"""``minesweeper bench``: measure and compare strategies."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any

from minesweeper.benchmarking import BenchmarkInterrupted, Ending, Report, benchmark
from minesweeper.benchmarking.experiment import FAULTS
from minesweeper.benchmarking.workers import has_processes
from minesweeper.cli import options
from minesweeper.cli.output import (
    RESULTS,
    add_output,
    check_outputs,
    command_line,
    prints_to_stderr,
    show_progress,
)
from minesweeper.core import uniform
from minesweeper.errors import UsageError, require
from minesweeper.playing import PATIENCE
from minesweeper.puzzles import no_guess
from minesweeper.strategies import load_strategy
from minesweeper.wording import printable

DEFAULT_GAMES = 1000
STRATEGY_FAILED = 1
_DASK_TIMEOUT = 10  # Seconds to wait for a scheduler to answer.


def register(subparsers: options.Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "bench",
        help="measure and compare strategies",
        description="Play strategies on the same boards, and say which is better and why.",
        conflict_handler="resolve",
    )
    parser.add_argument(
        "strategies",
        nargs="+",
        metavar="STRATEGY",
        help="a built-in or installed name, module:name or file.py:name",
    )
    options.add_position_options(parser)
    options.add_board_options(parser)  # Its --mines serves for a position too.
    add = parser.add_argument
    # A fixed seed, unlike the other commands, so that the same command resumes and compares.
    add(
        "--seed", type=options.natural, default=0, metavar="N", help="picks the boards (default: 0)"
    )
    add(
        "--games",
        type=int,
        metavar="N",
        help=f"for each strategy (default: {DEFAULT_GAMES}, or one on each of --boards)",
    )
    add(
        "--method",
        type=str.lower,
        choices=["plain", "weighted"],
        default="plain",
        help="weighted games give narrower intervals (default: plain)",
    )
    add("--no-guess", action="store_true", help="deal boards that need no guess")
    add("--workers", type=int, metavar="N", help="processes to use (default: one for each core)")
    add("--dask", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")
    add_output(parser, "--out", kind=RESULTS, help="store games as they come, and resume")
    add("--record", action="store_true", help="keep every game's moves in that file")
    add("--redo-failed", action="store_true", help="play that file's failed games again")
    add("--position", metavar="FILE", help="play on from this position; --mines gives its total")
    add("--boards", nargs="+", metavar="FILE", help="play one game on each of these layouts")
    add(
        "--patience",
        type=int,
        default=PATIENCE,
        metavar="N",
        help="the wasted turns that end a game as stalled (default: %(default)s)",
    )
    add(
        "--retries",
        type=int,
        default=0,
        metavar="N",
        help="how often in a row to ask again after an error or an illegal move (default: 0)",
    )
    add("--time-limit", type=float, metavar="SECONDS", help="end a game that lasts longer")
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Run the benchmark and print its report, even after Ctrl-C."""
    check_outputs(args, [args.position, *(args.boards or ())], args.strategies)
    if args.games is None:
        args.games = len(args.boards) if args.boards else DEFAULT_GAMES
    try:
        with prints_to_stderr():
            report = _benchmark(args)
    except BenchmarkInterrupted as interrupted:
        _print(interrupted.report, args)
        advice = "run the same command to resume" if args.out else "with --out FILE, a run resumes"
        done = f"{interrupted.report.games:,} of {args.games:,} games"
        sys.stdout.flush()
        print(f"Stopped after {done}; {advice}.", file=sys.stderr)
        raise
    _print(report, args)
    return STRATEGY_FAILED if any(one.failed for one in report.strategies.values()) else 0


def _benchmark(args: argparse.Namespace) -> Report:
    deal = _board_arguments(args)
    if len(set(args.strategies)) < len(args.strategies):
        raise UsageError("name each strategy once")
    if args.redo_failed and not args.out:
        raise UsageError("--redo-failed plays stored games again: name their file with --out")
    strategies = {name: load_strategy(name) for name in args.strategies}
    if args.out and args.force and not RESULTS.may_replace(args.out):
        args.out.write_bytes(b"")
    if args.record and not args.out:
        print("Without --out FILE, the recorded games end with this command.", file=sys.stderr)
    with ExitStack() as stack:
        cluster = None if args.dask is None else stack.enter_context(_dask(args.dask))
        on_all_cores = args.workers is None and cluster is None and has_processes()
        return benchmark(
            strategies,
            **deal,
            games=args.games,
            seed=args.seed,
            workers=options.cores() if on_all_cores else args.workers,
            executor=cluster,
            method=args.method,
            out=args.out,
            progress=stack.enter_context(_progress(args.games)),
            record=args.record,
            patience=args.patience,
            retries=args.retries,
            time_limit=args.time_limit,
            redo_failed=args.redo_failed,
        )


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    """Show progress, after saying how many games a results file already holds."""
    calls = count()
    with show_progress(total) as show:

        def update(done: int) -> None:
            if next(calls) == 0 and done:
                print(f"{done:,} of {total:,} games are already stored", file=sys.stderr)
            show(done)

        yield update


def _board_arguments(args: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments of :func:`benchmark` that say where the boards come from."""
    if args.position is None:
        options.refuse_given(args, options.SYMBOL_OPTIONS, "only --position has symbols to explain")
    if args.position is None and args.boards is None:
        return {"rules": options.rules_from(args), "dealer": no_guess if args.no_guess else uniform}
    source, clashing = ("--position", "boards") if args.position else ("--boards", "mines")
    unused = ("level", "rows", "cols", "first_click", "no_guess", clashing)
    options.refuse_given(args, unused, f"{source} gives the board")
    if args.boards:
        return {"boards": options.boards_from(args.boards)}
    return {"start": options.position_from(args.position, args)}


@contextmanager
def _dask(address: str) -> Iterator[Any]:
    """Yield the client of a cluster that has a worker."""
    if not address.strip():  # As from an unset variable. Dask would fill in an address of its own.
        raise UsageError("--dask needs the address of a scheduler")
    distributed = require("distributed", extra="dask")
    try:
        client = distributed.Client(address, timeout=_DASK_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler at {address!r}: {error}") from error
    with client:
        if not client.nthreads():
            print("Waiting for a Dask worker to join.", file=sys.stderr)
            client.wait_for_workers(1)
        yield client


def _print(report: Report, args: argparse.Namespace) -> None:
    if args.json:
        options.print_json(report.to_dict())
        return
    print(report)
    if example := _game_to_replay(report):
        print(f"\n{_how_to_replay(report, *example, args)}")


def _game_to_replay(report: Report) -> tuple[str, int] | None:
    """Pick the loss that there is most to learn from: a failure, or else the worst blunder."""
    for ending in (*FAULTS, *Ending):
        for name, standing in report.strategies.items():
            if ending is not Ending.WON and standing.examples[ending]:
                return name, standing.examples[ending][0]
    return None


def _how_to_replay(report: Report, name: str, number: int, args: argparse.Namespace) -> str:
    if args.record and args.out:
        call = f"load_report({str(args.out)!r}).replay({name!r}, {number})"
        return f"To get game {number} as it was played, in Python:\n  {printable(call)}"
    if args.position or args.retries or args.patience != PATIENCE:  # `solve` has none of these.
        return "To keep the games for replay, add --record and --out FILE."
    rules = report.rules
    deal = (
        ["--board", args.boards[number]]
        if args.boards
        else [
            *("--rows", rules.rows, "--cols", rules.cols, "--mines", rules.mines),
            *("--first-click", rules.first_click.value, *["--no-guess"] * args.no_guess),
        ]
    )
    command = command_line("solve", "--strategy", name, *deal, "--seed", report.game_seed(number))
    seeds = f"{report.game_seed(0)} + N" if report.seed else "N"
    return f"Game N has seed {seeds}. To replay game {number}:\n  {command}"
