"""Play any Minesweeper program through its window, on X11: capture, read, click.

python examples/window_bot.py "$(xdotool selectwindow)" --mines 99
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence

from minesweeper import MinesweeperError, Status, analyze, hint

try:
    from PIL import Image, ImageGrab

    from minesweeper.screenshots import Screenshot, read_screenshot
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[screenshots]"') from None

SETTLE_SECONDS = 0.25  # for which a window must stay the same before it is read
MOST_CAPTURES = 20  # of a window that keeps changing
MOST_IDLE_TURNS = 3  # whose clicks change nothing


class StoppedError(Exception):
    """The bot cannot go on safely."""


def xdotool(*words: object) -> dict[str, int]:
    """Run xdotool, and return the NAME=number lines that it prints."""
    done = subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True)
    if done.returncode:
        raise StoppedError(f"xdotool failed: {done.stderr.strip()}")
    pairs = (line.split("=") for line in done.stdout.splitlines())
    return {name: int(value) for name, value in pairs}


def capture(window: int) -> Image.Image:
    """Return a picture of the window, once its animations have ended."""
    # Parks the pointer off the board, and finds the corner that clicks are measured from.
    corner = xdotool("mousemove", "--window", window, 0, 0, "getmouselocation", "--shell")
    size = xdotool("getwindowgeometry", "--shell", window)
    box = corner["X"], corner["Y"], corner["X"] + size["WIDTH"], corner["Y"] + size["HEIGHT"]
    picture = ImageGrab.grab(box)
    for _ in range(MOST_CAPTURES):
        time.sleep(SETTLE_SECONDS)
        earlier, picture = picture, ImageGrab.grab(box)
        if picture == earlier:
            break
    return picture


def click(window: int, x: int, y: int, button: int = 1) -> None:
    """Click a pixel of the window, unless the pointer would land on anything else."""
    size = xdotool("getwindowgeometry", "--shell", window)
    under = xdotool("mousemove", "--window", window, x, y, "getmouselocation", "--shell")
    # With no window manager, xdotool calls every window 0.
    if not (0 <= x < size["WIDTH"] and 0 <= y < size["HEIGHT"] and under["WINDOW"] in (window, 0)):
        raise StoppedError(f"the pixel at {x}, {y} is covered, or outside the window")
    xdotool("click", "--delay", 0, button)


def play(window: int, mines: int | None = None) -> Screenshot:
    """Play until the game is won or shows a mine, and return the last reading."""
    readings: list[tuple[str, ...]] = []
    while True:
        shot = read_screenshot(capture(window))
        position = shot.position(mines)
        if shot.shown_mines or position.status is Status.WON:
            return shot
        readings.append(shot.rows)
        if readings.count(shot.rows) > MOST_IDLE_TURNS:
            raise StoppedError("the clicks change nothing")
        cells = sorted(analyze(position).safes) or [hint(position).move.cell]
        for cell in cells:
            if position.is_flagged(cell):
                click(window, *shot.center(cell), button=3)
            click(window, *shot.center(cell))


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. Its exit status is 0 for a win, 1 for a loss and 2 if it stopped."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("window", type=lambda text: int(text, 0), help="the window's X11 id")
    parser.add_argument("--mines", type=int, help="the mine total (default: a standard size's)")
    args = parser.parse_args(argv)
    if not shutil.which("xdotool"):
        parser.error("xdotool is not on PATH: install it, as with apt-get install xdotool")
    try:
        shot = play(args.window, args.mines)
    except (MinesweeperError, StoppedError) as error:
        print(f"Stopped: {error}", file=sys.stderr)
        return 2
    print(shot, "Lost." if shot.shown_mines else "Won.", sep="\n")
    return int(bool(shot.shown_mines))


if __name__ == "__main__":
    sys.exit(main())
