"""``minesweeper review``: grade replays and saved games."""

import argparse
from pathlib import Path

from minesweeper import review
from minesweeper.cli.options import (
    Subparsers,
    add_json_option,
    check_distinct,
    print_json,
    source,
    target,
)
from minesweeper.cli.review.fields import game_fields, move_fields
from minesweeper.cli.review.one_game import report
from minesweeper.cli.review.several import review_several
from minesweeper.coach.review.page import check_fits_a_page
from minesweeper.errors import UsageError
from minesweeper.formats import read_replay
from minesweeper.helpers.atomic import write_atomically


def register(subparsers: Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "review",
        help="tell a game's mistakes from its luck",
        description="Grade each move of a game by what the player could see. "
        "Several files, or a folder, give a row for each game, with totals.",
    )
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="a saved game, a RAWVF, AVF, RMV or EVF replay, or a folder of them; - for stdin",
    )
    add("--all", action="store_true", help="list the moves that risked nothing too")
    add("--html", type=target, metavar="FILE", help="write a page that steps through the game")
    add("--csv", action="store_true", help="print a row for each game, for a spreadsheet")
    add_json_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Print the review of one game, or a row for each of several."""
    name, *others = args.files
    is_one_game = not others and (name == "-" or not Path(name).is_dir())
    if args.json and args.csv:
        raise UsageError("give --json or --csv, but not both")
    if is_one_game and not args.csv:
        _review_one(name, args)
        return 0
    if args.html:
        raise UsageError("--html shows one game: name one file, and leave out --csv")
    if args.all and not args.json:
        raise UsageError("a row for each game lists no moves: leave out --all, or use --json")
    return review_several(args)


def _review_one(name: str, args: argparse.Namespace) -> None:
    check_distinct(name, args.html)
    replay = read_replay(source(name))
    if args.html:
        check_fits_a_page(replay.game.rules)  # Before the review, which takes long on such a board.
    result = review(replay)
    if args.html:
        write_atomically(args.html, result.to_html().encode())
    if args.json:
        print_json(game_fields(result) | {"moves": move_fields(result)})
    else:
        print("\n\n".join(report(result, every_move=args.all)))
