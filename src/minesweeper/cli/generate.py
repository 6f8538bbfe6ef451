"""``minesweeper generate``: deal a board, and write it."""

import argparse
import shlex

from minesweeper import Status, hint
from minesweeper.cli import options
from minesweeper.core.rules import rules_json
from minesweeper.formats import write_board
from minesweeper.render import printable


def register(subparsers: options.Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "generate",
        help="deal a board",
        description="Deal a board, and write it with the cell to start from.",
    )
    parser.add_argument(
        "-o",
        "--out",
        type=options.target,
        metavar="FILE",
        help="write the board here: as MBF for .mbf or .abf, or else as text",
    )
    options.add_deal_options(parser)
    options.add_json_option(parser)
    options.add_board_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Deal the board that a game with these options would get."""
    game = options.new_game(args)
    start = tuple(args.start) if args.start else hint(game.position).move.cell
    game.reveal(start)
    rules, board = game.rules, game.board
    assert board is not None
    if args.out:
        write_board(board, args.out)
    if args.json:
        options.print_json(
            {
                "mines": sorted(board.mines),
                "start": start,
                "seed": game.seed,
                "rules": rules_json(rules),
                "no_guess": args.no_guess,
                "three_bv": board.three_bv,
            }
        )
        return 0
    # A title and a header, both of which the readers of layouts accept.
    warning = ", which is a mine" if game.status is Status.LOST else ""
    kind = "No-guess board" if args.no_guess else "Board"
    print(f"{kind} of seed {game.seed}: start at {start}{warning}")
    if not args.out:
        print(f"{rules.cols}x{rules.rows}x{rules.mines}\n{board}")
    else:
        file = printable(shlex.quote(str(args.out)))
        print(f"To see it played: minesweeper solve --board {file} --start {start[0]} {start[1]}")
    return 0
