"""Minesweeper in a terminal, and the front end to read first: ``python -m examples.terminal``."""

import argparse
import shutil
from contextlib import suppress

from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    Action,
    Game,
    Hint,
    Move,
    Status,
    hint,
    move_for_click,
    no_guess,
    uniform,
)
from minesweeper.formats import parse_move
from minesweeper.render import plural, supports_color, to_text

LEVELS = {"beginner": BEGINNER, "intermediate": INTERMEDIATE, "expert": EXPERT}
HELP = "ROW COL opens, or chords a number; f ROW COL flags; h hints; u undoes; q quits."


def picture(game: Game, advice: Hint | None = None) -> str:
    """Return the board, with a hint's cells marked, and with its mines once the game is over."""
    return "\n" + to_text(
        game.position,
        board=None if game.status is Status.PLAYING else game.board,
        highlight=advice.clues if advice else (),
        best=advice.move.cell if advice else None,
        color=supports_color(),
        # A marked cell takes up to four characters, so Expert would not fit 80 columns.
        narrow=4 * (game.rules.cols + 1) > shutil.get_terminal_size().columns,
    )


def draw(game: Game) -> str:
    """Return the board and the count of mines."""
    return f"{picture(game)}\n{plural(game.position.mines_left, 'mine')} left"


def obey(game: Game, line: str) -> str:
    """Carry out what the player typed, and return the answer."""
    match line.strip().lower():
        case "q" | "quit":
            raise EOFError
        case "h" | "hint":
            advice = hint(game.position)
            return f"{picture(game, advice)}\n{advice.text}"
        case "u" | "undo":
            game.undo()
            return draw(game)
        case "" | "?" | "help":
            return HELP
    move = parse_move(line)
    if move.action is Action.REVEAL:
        move = move_for_click(game.position, move.cell)  # On a number, it chords.
    elif move.action is Action.FLAG and game.position.is_flagged(move.cell):
        move = Move.unflag(move.cell)
    return draw(game) if game.apply(move).changed else "That changes nothing."


def main() -> None:
    """Play one game."""
    parser = argparse.ArgumentParser(description="Play Minesweeper in a terminal.", epilog=HELP)
    parser.add_argument("level", nargs="?", choices=LEVELS, default="beginner")
    parser.add_argument("--no-guess", action="store_true", help="deal a board that logic can clear")
    parser.add_argument("--seed", type=int, help="repeat a board")
    args = parser.parse_args()
    try:
        game = Game(
            LEVELS[args.level], seed=args.seed, dealer=no_guess if args.no_guess else uniform
        )
    except ValueError as error:
        parser.error(str(error))
    print(HELP, draw(game), sep="\n")
    with suppress(EOFError, KeyboardInterrupt):
        while game.status is Status.PLAYING:
            try:
                print(obey(game, input("> ")))
            except ValueError as error:  # Such as text that is no move, or a cell off the board.
                print(error)
    print("Bye." if game.status is Status.PLAYING else f"You {game.status.value}.")


if __name__ == "__main__":
    main()
