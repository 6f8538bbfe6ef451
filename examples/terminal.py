"""Minesweeper in a terminal, and the front end to read first: ``python -m examples.terminal``."""

import argparse
from contextlib import suppress

from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    Game,
    Status,
    hint,
    move_for_click,
    no_guess,
    uniform,
)
from minesweeper.render import plural, supports_color, to_text

LEVELS = {"beginner": BEGINNER, "intermediate": INTERMEDIATE, "expert": EXPERT}
HELP = "ROW COL opens (on a number, chords); f ROW COL flags; h hints; u undoes; q quits."


def draw(game: Game) -> str:
    """Return the board, with its mines once the game is over."""
    board = None if game.status is Status.PLAYING else game.board
    picture = to_text(game.position, board=board, color=supports_color())
    return f"\n{picture}\n{plural(game.position.mines_left, 'mine')} left"


def obey(game: Game, line: str) -> str:
    """Carry out what the player typed, and return the answer."""
    position = game.position
    match line.lower().translate(str.maketrans("(,)", "   ")).split():
        case ["q" | "quit"]:
            raise EOFError
        case ["h" | "hint"]:
            advice = hint(position)
            picture = to_text(
                position, highlight=advice.clues, best=advice.move.cell, color=supports_color()
            )
            return f"\n{picture}\n{advice.text}"
        case ["u" | "undo"]:
            game.undo()
            return draw(game)
        case [row, col] if row.isdecimal() and col.isdecimal():
            move = move_for_click(position, (int(row), int(col)))
        case ["f" | "flag", row, col] if row.isdecimal() and col.isdecimal():
            move = move_for_click(position, (int(row), int(col)), flag=True)
        case _:
            return f"That is not a move. {HELP}"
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
            except ValueError as error:  # Such as IllegalMoveError, for a cell off the board.
                print(error)
    print("Bye." if game.status is Status.PLAYING else f"You {game.status.value}.")


if __name__ == "__main__":
    main()
