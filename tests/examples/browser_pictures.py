"""Draw the browser game's pictures again: ``python -m tests.examples.browser_pictures``."""

import threading
from contextlib import contextmanager
from unittest import mock

from minesweeper import EXPERT, Game, hint
from minesweeper.frontend import Session
from tests.browsers import launched
from tests.examples.pictures import IMAGES, advance, shrink

LAPTOP = {"viewport": {"width": 1200, "height": 780}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


@contextmanager
def server_with(game):
    """Serve an Expert game under way to every browser."""
    from werkzeug.serving import make_server

    from examples.browser.server import Client, create_app

    client, app = Client(), create_app()
    client.level, client.session = "expert", Session(game)
    client.session.show_hint(hint(game.position))
    client.session.stopwatch = mock.Mock(seconds=47, running=False)
    app.extensions["clients"][""] = client  # The token of a request with no cookie.
    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


def browser():
    devices = {"browser.png": LAPTOP, "phone.png": PHONE | {"device_scale_factor": 2}}
    game = advance(Game(EXPERT, seed=13), 182)
    with launched("chromium") as running, server_with(game) as address:
        for name, device in devices.items():
            page = running.new_page(**device)
            page.goto(address)
            page.wait_for_selector("td")
            page.wait_for_selector("#board [data-mark]")
            page.mouse.move(0, 0)
            page.screenshot(path=IMAGES / name)
            shrink(IMAGES / name)


if __name__ == "__main__":
    browser()
