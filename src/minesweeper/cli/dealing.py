"""The options of the commands that deal one board."""

import argparse

from minesweeper import Dealer, Game, no_guess, uniform
from minesweeper.cli import options
from minesweeper.puzzles import Difficulty, NoGuess


def add_deal_options(parser: argparse.ArgumentParser) -> None:
    """Add the choice of a dealer, which :func:`new_game` reads, and ``--start``."""
    parser.add_argument("--no-guess", action="store_true", help="deal a board that logic can clear")
    parser.add_argument(
        "--difficulty",
        type=str.lower,
        choices=[grade.value for grade in Difficulty],
        help="deal a no-guess board of exactly this grade",
    )
    parser.add_argument(
        "--start",
        nargs=2,
        type=int,
        metavar=("ROW", "COL"),
        help="the first cell to open, counting from 0 (default: the agent's choice)",
    )


def new_game(args: argparse.Namespace) -> Game:
    """Return the game that the board and deal options ask for, before its first click."""
    return Game(options.rules_from(args), seed=args.seed, dealer=_dealer(args))


def kind_of_board(args: argparse.Namespace) -> str:
    """Describe the boards of the chosen dealer. A uniform one needs no word."""
    if args.difficulty:
        return f"{args.difficulty} no-guess"
    return "no-guess" if args.no_guess else ""


def _dealer(args: argparse.Namespace) -> Dealer:
    if args.difficulty:
        return NoGuess(args.difficulty)
    return no_guess if args.no_guess else uniform
