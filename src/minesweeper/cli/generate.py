"""``minesweeper generate``: deal a board, and write it or its code."""

import argparse
import sys

from minesweeper.cli import options
from minesweeper.cli.output import command_line
from minesweeper.cli.overwriting import BOARD, add_output, check_outputs
from minesweeper.coach import hint
from minesweeper.core import Board, Cell, Game, Status
from minesweeper.core.rules import rules_json
from minesweeper.formats import write_board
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
    game = options.new_game(args)
    start = tuple(args.start) if args.start else hint(game.position).move.cell
    game.reveal(start)
    rules, board = game.rules, game.board
    assert board is not None
    if args.out:
        write_board(board, args.out)
    if args.json:
        options.print_json(_fields(game, board, start, args))
    elif args.difficulty:
        print(_title(game, start, args), file=sys.stderr)  # The code alone can be passed on.
        print(Puzzle(board, start).code)
    elif args.out:
        print(_title(game, start, args))
        print("To see it played:", command_line("solve", "--board", args.out, "--start", *start))
    else:  # A title and a header, both of which the readers of layouts accept.
        print(_title(game, start, args))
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
        "code": None if board.is_mine(start) else Puzzle(board, start).code,
        "three_bv": board.three_bv,
    }
