"""The page in a real Chromium, served on loopback by this process."""

import os
import re
import shutil
import threading
from unittest import mock

import pytest

from minesweeper import BEGINNER, Game, analyze, hint

pytest.importorskip("flask", reason='the browser example needs the extra "examples"')
playwright = pytest.importorskip("playwright.sync_api", reason='these need the extra "dev"')

from werkzeug.serving import make_server  # noqa: E402

from examples.browser.server import create_app  # noqa: E402

expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("MINESWEEPER_NO_SKIPS") else pytest.skip
        give_up("there is no Chromium on PATH, and CHROMIUM does not name one")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def address():
    server = make_server("127.0.0.1", 0, create_app(), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with mock.patch("secrets.randbits", return_value=1):  # Every game has seed 1.
        yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


@pytest.fixture
def visit(browser, address):
    """Open the page as a new visitor. It must raise no error, and ask nothing of another site."""
    contexts, faults = [], []

    def open_page(**device):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        page.on("request", lambda ask: ask.url.startswith(address) or faults.append(ask))
        page.goto(address)
        expect(page.locator("#mines")).to_have_text("10")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def game():
    """The game that the server has after a click on (2, 2)."""
    game = Game(BEGINNER, seed=1)
    game.reveal((2, 2))
    return game


def cell(page, at):
    return page.locator(f'button[aria-label^="{at}:"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def showing(page, face):
    return page.locator(f'[data-face="{face}"]')


def test_the_mouse_opens_flags_chords_and_wins(visit, game):
    page = visit()
    cell(page, (2, 2)).click()
    for mine in game.board.mines:
        cell(page, mine).click(button="right")
        game.flag(mine)
    expect(page.locator("#mines")).to_have_text("0")
    while safe := game.position.hidden - game.board.mines:
        clues = [clue for clue, _ in game.position.clues() if safe & set(BEGINNER.neighbors(clue))]
        cell(page, clues[0] if clues else min(safe)).click()
        game.chord(clues[0]) if clues else game.reveal(min(safe))
    expect(page.locator("#headline")).to_have_text("You won")


def test_a_game_survives_a_reload_and_a_loss_shows_the_mines(visit, game):
    page = visit()
    cell(page, (2, 2)).click()
    cell(page, min(game.position.hidden - game.board.mines)).click(button="right")
    expect(page.locator("#mines")).to_have_text("9")
    page.reload()
    expect(showing(page, "open")).to_have_count(81 - len(game.position.hidden))
    expect(showing(visit(), "open")).to_have_count(0)
    cell(page, min(game.board.mines)).click()
    expect(showing(page, "mine")).to_have_count(9)
    expect(showing(page, "wrong flag")).to_have_count(1)
    button(page, "Reset").click()
    expect(showing(page, "hidden")).to_have_count(81)


def test_the_keyboard_reaches_labelled_cells(visit):
    page = visit()
    page.locator("#no-guess").focus()
    for key in ["Tab", "ArrowUp", "End", "f", "Home", *["ArrowDown", "ArrowRight"] * 2, "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_accessible_name("(2, 2): empty")
    expect(cell(page, (0, 8))).to_have_accessible_name("(0, 8): flag")
    page.keyboard.press("Tab")
    expect(page.locator("#flag-mode")).to_be_focused()


def test_hint_odds_and_ai_move_tell_what_the_library_does(visit, game):
    page, advice = visit(), hint(game.position)
    cell(page, (2, 2)).click()
    button(page, "Hint").click()
    expect(page.locator("#message")).to_have_text(advice.text)
    expect(cell(page, advice.move.cell)).to_have_class("target")
    expect(page.locator(".clue")).to_have_count(len(advice.clues))
    button(page, "Odds").click()
    far = max(game.position.hidden)
    expect(cell(page, far)).to_have_text(str(round(100 * analyze(game.position).probability(far))))
    button(page, "AI Move").click()
    expect(page.locator("#message")).to_have_text(re.compile(r"^AI: (flag|reveal)"))


def test_automate_can_be_stopped_and_then_clears_a_no_guess_board(visit):
    page = visit()
    page.locator("#no-guess").click()
    button(page, "Automate").click()
    expect(page.locator("#message")).to_contain_text("AI:")
    button(page, "Stop").click()
    button(page, "Hint").click()
    expect(page.locator("#message")).not_to_contain_text("AI:")
    page.wait_for_timeout(400)  # Long enough for a run that was not stopped to move again.
    assert "AI:" not in page.locator("#message").inner_text()
    button(page, "Automate").click()
    expect(page.locator("#headline")).to_have_text("You won")
    expect(button(page, "Automate")).to_be_disabled()


@pytest.mark.parametrize(("width", "height"), [(390, 740), (740, 360)])
def test_expert_is_playable_by_touch_on_a_phone(visit, width, height):
    page = visit(viewport={"width": width, "height": height}, has_touch=True, is_mobile=True)
    button(page, "Expert").tap()
    page.locator("#flag-mode").tap()
    cell(page, (15, 29)).tap()
    expect(page.locator("#mines")).to_have_text("98")
    page.locator("#flag-mode").tap()
    cell(page, (3, 3)).tap()
    expect(cell(page, (3, 3))).to_have_accessible_name("(3, 3): empty")
    assert cell(page, (3, 3)).bounding_box()["width"] >= 32
    assert page.evaluate("document.documentElement.scrollWidth") == width
    button(page, "Hint").tap()
    for part in ["#flag-mode", "#mines", "#message", ".target"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)


def test_a_lost_connection_is_reported_and_play_goes_on_after_it(visit):
    page = visit()
    page.context.set_offline(True)
    cell(page, (2, 2)).click()
    expect(page.locator("#message")).to_contain_text("does not answer")
    page.context.set_offline(False)
    cell(page, (2, 2)).click()
    expect(cell(page, (2, 2))).to_have_accessible_name("(2, 2): empty")
