"""Minesweeper in a terminal, and the front end to read first: ``python -m examples.terminal``."""

import argparse
import shutil
from contextlib import suppress

from minesweeper import LEVELS, Action, hint, move_for_click
from minesweeper.formats import parse_move
from minesweeper.frontend import MODES, Session
from minesweeper.render import plural, supports_color, to_text

HELP = "ROW COL opens, or chords a number; f ROW COL flags; h hints; u undoes; q quits."


def draw(session: Session) -> str:
    """Return the board with the note's cells marked, the counters, and the note."""
    game, note = session.game, session.note
    board = to_text(
        game.position,
        board=session.shown_board,
        highlight=[cell for cell, mark in note.marks.items() if mark == "clue"],
        best=next(iter(note.marks), None),
        color=supports_color(),
        # A marked cell takes up to four characters, so Expert would not fit 80 columns.
        narrow=4 * (game.rules.cols + 1) > shutil.get_terminal_size().columns,
    )
    mines = plural(game.position.mines_left, "mine")
    lives = f", and {game.lives_left} of {game.lives} lives" if game.lives > 1 else ""
    return f"\n{board}\n{mines} left{lives}\n{note.text}".rstrip()


def run_command(session: Session, line: str) -> str:
    """Carry out what the player typed, and return the answer."""
    position = session.game.position
    match line.strip().lower():
        case "q" | "quit":
            raise EOFError
        case "" | "?" | "help":
            return HELP
        case "h" | "hint":
            print("Thinking...", flush=True)
            session.show_hint(hint(position))
        case "u" | "undo":
            session.game.undo()
        case _:
            move = parse_move(line)
            if move.action in (Action.REVEAL, Action.FLAG):
                move = move_for_click(position, move.cell, flag=move.action is Action.FLAG)
            if not session.play(move):
                return "That changes nothing."
    return draw(session)


def main() -> None:
    """Play one game."""
    parser = argparse.ArgumentParser(description="Play Minesweeper in a terminal.", epilog=HELP)
    parser.add_argument("level", nargs="?", choices=LEVELS, default="beginner")
    dealing = parser.add_mutually_exclusive_group()
    dealing.add_argument("--mode", choices=MODES, default="classic", help="how the game is dealt")
    dealing.add_argument("--no-guess", dest="mode", action="store_const", const="no-guess")
    parser.add_argument("--seed", type=int, help="repeat a board")
    args = parser.parse_args()
    try:
        session = Session(MODES[args.mode].game(LEVELS[args.level], seed=args.seed))
    except ValueError as error:
        parser.error(str(error))
    print(HELP, draw(session), sep="\n")
    with suppress(EOFError, KeyboardInterrupt):
        while session.playing:
            try:
                print(run_command(session, input("> ")))
            except ValueError as error:  # Such as text that is no move, or a cell off the board.
                print(error)
    print(f"{session.outcome or 'Bye'}.")


if __name__ == "__main__":
    main()
