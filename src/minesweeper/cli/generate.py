"""``minesweeper generate``: deal a board, and write it or its code."""

import argparse
import sys

from minesweeper.cli import options
from minesweeper.cli.output import BOARD, add_output, check_outputs, command_line
from minesweeper.coach import hint
from minesweeper.core import Board, Cell, Game, Status
from minesweeper.core.rules import rules_json
from minesweeper.formats import write_board
from minesweeper.formats.boards import is_mbf_name
from minesweeper.puzzles import Puzzle


def register(subparsers: options.Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "generate",
        help="deal a board or a puzzle",
        description="Deal a board, and write it with the cell to start from. With --difficulty, "
        "print a code to share in place of the mines.",
    )
    add_output(
        parser,
        "-o",
        "--out",
        kind=BOARD,
        help="write the board here: as MBF for .mbf or .abf, or else as text",
    )
    options.add_deal_options(parser)
    options.add_json_option(parser)
    options.add_board_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Deal the board that a game with these options would get."""
    check_outputs(args)
    rules = options.rules_from(args)
    game = Game(rules, seed=args.seed, dealer=options.dealer_from(args))
    start = tuple(args.start) if args.start else hint(game.position).move.cell
    game.reveal(start)
    board = game.board
    assert board is not None
    puzzle = None if board.is_mine(start) else Puzzle(board, start)
    if args.out:
        write_board(board if puzzle is None or is_mbf_name(args.out) else puzzle, args.out)
    # A code or JSON stands alone on standard output, so that it can be passed on.
    notes = sys.stderr if args.json or args.difficulty else sys.stdout
    if not args.json:
        print(_title(game, start, args), file=notes)
    if args.out:
        command = command_line("solve", "--board", args.out, "--start", *start)
        print("To see it played:", command, file=notes)
    if args.json:
        options.print_json(_fields(game, board, start, args) | {"code": puzzle and puzzle.code})
    elif args.difficulty:
        print(puzzle)
    elif not args.out:  # The readers of layouts take the start from the title.
        print(f"{rules.cols}x{rules.rows}x{rules.mines}\n{board}")
    return 0


def _title(game: Game, start: Cell, args: argparse.Namespace) -> str:
    kind = f"{options.kind_of_board(args)} board".strip().capitalize()
    warning = ", which is a mine" if game.status is Status.LOST else ""
    return f"{kind} of seed {game.seed}: start at {start}{warning}"


def _fields(game: Game, board: Board, start: Cell, args: argparse.Namespace) -> dict[str, object]:
    return {
        "mines": sorted(board.mines),
        "start": start,
        "seed": game.seed,
        "rules": rules_json(game.rules),
        "no_guess": bool(args.no_guess or args.difficulty),
        "difficulty": args.difficulty,
        "three_bv": board.three_bv,
    }
