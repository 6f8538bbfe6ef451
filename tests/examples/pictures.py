"""Draw the pictures in docs/images again: ``python -m tests.examples.pictures``."""

import io
import os
import tempfile
from pathlib import Path
from unittest import mock

from minesweeper import EXPERT, Autopilot, Game, MoveLogger, Rules, hint, load_strategy, overlay
from minesweeper.cli import main as command
from minesweeper.formats import format_position
from minesweeper.render import to_svg
from tests.oracle import position_from

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def advance(game, moves):
    """Have ``safest`` make so many moves."""
    autopilot = Autopilot(load_strategy("safest"))
    for _ in range(moves):
        game.apply(autopilot.next_move(game.position))
    return game


def analysis():
    position = advance(Game(EXPERT, seed=19), 207).position
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "position.mine")
        file.write_text(format_position(position))
        command(["analyze", str(file), "--svg", str(IMAGES / "analyze.svg")])


def positions():
    """The small positions of the tutorial and the explanations."""
    game = Game(Rules(rows=5, cols=8, mines=7), seed=2999)
    game.reveal((2, 2))
    game.apply(hint(game.position).move)
    for name, position, best in [
        ("first-game", game.position, None),
        ("counting", position_from("H1H1HHH", 2), None),
        ("forced", position_from("23211HH/HHH12HH/23212HH/00113HH/001H2HH", 8), (0, 5)),
        ("progress", position_from("01H102H/12H212H/HH3H111/HHH3200/HHHH100", 8), (2, 0)),
    ]:
        to_svg(position, odds=overlay(position).odds, best=best).save(IMAGES / f"{name}.svg")


def desktop():
    """An Expert game with the odds on, and a hint that rests on mines."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    import pygame

    from examples.desktop import drawing
    from examples.desktop.controller import Controller
    from examples.desktop.layout import Layout
    from examples.desktop.window import SIZE

    pygame.font.init()
    app = Controller(MoveLogger(io.StringIO()), "expert", "classic", seed=14)
    advance(app.game, 150)
    while not ((advice := hint(app.game.position)).pattern and advice.mines):
        advance(app.game, 1)
    app.session.stopwatch = mock.Mock(seconds=83)
    app.toggle_odds()
    app.ask_hint()
    app.tasks.poll(60)
    pygame.image.save(drawing.picture(app, Layout(SIZE, app), (0, 0), []), IMAGES / "desktop.png")


def screenshot():
    """What ``analyze --png`` draws over a screenshot of the desktop example."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    import pygame

    from examples.desktop import drawing
    from examples.desktop.controller import Controller
    from examples.desktop.layout import Layout
    from examples.desktop.window import SIZE

    pygame.font.init()
    app = Controller(MoveLogger(io.StringIO()), "expert", "classic", seed=19)
    advance(app.game, 207)
    app.session.stopwatch = mock.Mock(seconds=104)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "shot.png")
        pygame.image.save(drawing.picture(app, Layout(SIZE, app), (0, 0), []), file)
        command(["analyze", str(file), "--png", str(IMAGES / "screenshot.png"), "--force"])


def shrink(path):
    """Keep 256 colours, which is a third of the size and looks the same."""
    from PIL import Image

    Image.open(path).convert("RGB").quantize(dither=Image.Dither.NONE).save(path, optimize=True)


if __name__ == "__main__":
    analysis()
    positions()
    desktop()
    shrink(IMAGES / "desktop.png")
    screenshot()
    shrink(IMAGES / "screenshot.png")
