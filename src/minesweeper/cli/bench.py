"""``minesweeper bench``: measure and compare strategies."""

import argparse
import os
import shlex
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import ExitStack, contextmanager

from minesweeper import (
    BenchmarkInterrupted,
    Ending,
    Report,
    StrategyError,
    benchmark,
    load_strategy,
    no_guess,
    uniform,
)
from minesweeper.cli import options
from minesweeper.cli.progress import show_progress
from minesweeper.cli.streams import prints_to_stderr
from minesweeper.errors import UsageError
from minesweeper.helpers.extras import require
from minesweeper.render import printable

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
    options.add_board_options(parser)
    add = parser.add_argument
    # A fixed seed, unlike the other commands, so that the same command resumes and compares.
    add(
        "--seed", type=options.natural, default=0, metavar="N", help="picks the boards (default: 0)"
    )
    add("--games", type=int, default=1000, metavar="N", help="for each strategy (default: 1000)")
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
    add("--out", type=options.target, metavar="FILE", help="store games as they come, and resume")
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Run the benchmark and print its report, even after Ctrl-C."""
    try:
        with prints_to_stderr():
            report = _benchmark(args)
    except BenchmarkInterrupted as interrupted:
        _print(interrupted.report, args)
        way_on = "run the same command to resume" if args.out else "with --out FILE, a run resumes"
        done = f"{interrupted.report.games:,} of {args.games:,} games"
        sys.stdout.flush()
        print(f"Stopped after {done}; {way_on}.", file=sys.stderr)
        raise
    _print(report, args)
    return STRATEGY_FAILED if any(one.failed for one in report.strategies.values()) else 0


def _benchmark(args: argparse.Namespace) -> Report:
    rules = options.rules_from(args)
    if len(set(args.strategies)) < len(args.strategies):
        raise UsageError("name each strategy once")
    strategies = {name: load_strategy(name) for name in args.strategies}
    with ExitStack() as stack:
        executor, workers = None, _cores()
        if args.dask is not None:
            executor, workers = stack.enter_context(_dask(args.dask))
        return benchmark(
            strategies,
            rules,
            games=args.games,
            seed=args.seed,
            workers=workers if args.workers is None else args.workers,
            executor=executor,
            method=args.method,
            dealer=no_guess if args.no_guess else uniform,
            out=args.out,
            progress=stack.enter_context(show_progress(args.games)),
        )


def _cores() -> int:
    """Return how many cores this process may use, which can be fewer than the machine has."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield a cluster's executor, and how many jobs the cluster can run at once."""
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
        try:
            # Not pure, or Dask could answer from an earlier run, times and all.
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
        except distributed.KilledWorker as error:
            raise StrategyError(
                "a game killed several Dask workers: run with --workers 1 and no --dask to find it"
            ) from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise ConnectionError(f"lost the Dask scheduler at {address!r}") from error


def _print(report: Report, args: argparse.Namespace) -> None:
    if args.json:
        options.print_json(report.to_dict())
        return
    print(report)
    if example := _game_to_replay(report):
        name, number = example
        rules = report.rules
        print(
            f"\nGame N has seed {f'{report.game_seed(0)} + N' if report.seed else 'N'}. "
            f"To replay game {number}:\n"
            f"  minesweeper solve --strategy {printable(shlex.quote(name))} --rows {rules.rows} "
            f"--cols {rules.cols} --mines {rules.mines} --first-click {rules.first_click.value} "
            f"{'--no-guess ' * args.no_guess}--seed {report.game_seed(number)}"
        )


def _game_to_replay(report: Report) -> tuple[str, int] | None:
    """Pick the loss that there is most to learn from: a failure, or else the worst blunder."""
    first = (Ending.RAISED, Ending.ILLEGAL_MOVE, Ending.STALLED)
    for ending in (*first, *Ending):
        for name, standing in report.strategies.items():
            if ending is not Ending.WON and standing.examples[ending]:
                return name, standing.examples[ending][0]
    return None
