"""The page in a real Chromium and Firefox, served on loopback by this process."""

import mimetypes
import re
import threading
from contextlib import ExitStack, closing, contextmanager
from unittest import mock

import pytest

from minesweeper import BEGINNER, EXPERT, Game, Move, analyze, hint
from minesweeper.frontend import Session
from minesweeper.puzzles import Difficulty, Puzzle
from tests.browsers import tap

pytest.importorskip("flask", reason='the browser example needs the extra "examples"')
playwright = pytest.importorskip("playwright.sync_api", reason='these need the extra "dev"')

from werkzeug.serving import make_server  # noqa: E402

from examples.browser.server import COOKIE, Client, create_app  # noqa: E402

pytestmark = pytest.mark.slow

expect = playwright.expect
CALLS = re.compile("/api/")
CHROMIUM_ONLY = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
TOUCH = {"has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def server():
    server = make_server("127.0.0.1", 0, create_app(), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with mock.patch("secrets.randbits", return_value=1):  # Every game has seed 1.
        yield server
    server.shutdown()


@pytest.fixture
def client(server):
    """The server's side of the page, on a server that has just started."""
    server.app = create_app()
    return server.app.extensions["clients"].setdefault("token", Client())


@pytest.fixture(scope="module")
def tab(browser):
    """Return the tab of a mouse or of a touchscreen. Tests share them, since a new one is slow."""
    tabs = {}

    def tab(touch):
        if touch not in tabs:
            tabs[touch] = browser.new_context(**(TOUCH if touch else {})).new_page()
            tabs[touch].clock.install()  # It keeps real time until a test winds it on.
        return tabs[touch]

    return tab


@pytest.fixture
def visit(tab, server, client):
    """Open the page. It must raise no error, and ask nothing of another site."""
    address, faults = f"http://127.0.0.1:{server.port}/", []
    watchers = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda said: "Content Security" in said.text and faults.append(said),
        "request": lambda ask: ask.url.startswith(address) or faults.append(ask),
    }

    def open_page(width=1280, height=720, *, touch=False):
        page = tab(touch)
        page.bring_to_front()  # In Firefox, only one tab has the keyboard's focus.
        page.context.add_cookies([{"name": COOKIE, "value": "token", "url": address}])
        page.set_viewport_size({"width": width, "height": height})
        for event, watcher in watchers.items():
            page.on(event, watcher)
            cleanup.callback(page.remove_listener, event, watcher)
        cleanup.callback(leave, page)
        page.goto(address)
        expect(page.locator("#mines")).not_to_be_empty()
        return page

    with ExitStack() as cleanup:
        yield open_page
    assert faults == []


def leave(page):
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    page.goto("about:blank")
    page.unroute_all(behavior="ignoreErrors")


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


def under_way(client, game=None):
    """Open (2, 2) on the server, or put another game there."""
    if game:
        client.session = Session(game)
    else:
        client.session.game.reveal((2, 2))


def before_a_long_hint():
    game = Game(EXPERT, seed=122)
    game.reveal((12, 24))
    game.apply(hint(game.position).move)
    assert len(hint(game.position).text) > 300
    return game


def before_a_hint_with_mines(game):
    while not hint(game.position).mines:
        game.apply(hint(game.position).move)
    return hint(game.position)


def a_trap(game):
    """Flag safe cells around a number until a chord on it would lose, and return the number."""
    hidden, mines = game.position.hidden, game.board.mines
    for clue, number in game.position.clues():
        safe = sorted(hidden.intersection(BEGINNER.neighbors(clue)) - mines)
        if 0 < number <= len(safe):
            for wrong in safe[:number]:
                game.flag(wrong)
            return clue
    raise AssertionError("no number has enough safe neighbours")


def marked(page, mark):
    cells = page.locator(f'#board [data-mark="{mark}"]')
    return set(map(tuple, cells.evaluate_all("all => all.map(c => [c.row, c.col])")))


def center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def hold_calls(page):
    """Keep the page's calls from the server, and return a function that lets them through."""
    held = []
    page.route(CALLS, lambda route: route.continue_() if held is None else held.append(route))

    def release():
        nonlocal held
        waiting, held = held, None
        for route in waiting:
            route.continue_()

    return release


@contextmanager
def stopped_clock(page):
    """Make all input within the block instant, however slow the machine is."""
    page.evaluate(
        "((now, at) => { window.realNow = now; performance.now = () => at })"
        "(performance.now, performance.now())"
    )
    yield
    page.evaluate("void (performance.now = realNow)")


def settle(page):
    """Wait for all that the page has queued, by way of a call that shows."""
    with page.expect_response(re.compile(r"/api/game.*odds")):
        page.keyboard.press("o")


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
    cell(page, min(game.board.mines)).click()
    expect(showing(page, "mine")).to_have_count(9)
    expect(showing(page, "wrong flag")).to_have_count(1)
    expect(page.locator("#headline")).to_have_text("You lost")
    button(page, "Reset").click()
    expect(showing(page, "hidden")).to_have_count(81)


def test_the_keyboard_reaches_labelled_cells(visit):
    page = visit()
    page.locator("#reset").focus()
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
    expect(cell(page, advice.move.cell)).to_have_attribute("data-mark", "safe")
    assert marked(page, "clue") == advice.clues
    button(page, "Odds").click()
    far = max(game.position.hidden)
    expect(cell(page, far)).to_have_text(str(round(100 * analyze(game.position).probability(far))))
    button(page, "AI Move").click()
    story = re.compile(r"^The lookahead agent (flagged|opened) \(\d,\s\d\): the \d at [^:]+\.$")
    expect(page.locator("#message")).to_have_text(story)
    expect(page.locator("#legend")).to_have_text("played")


def test_automate_can_be_stopped_and_then_clears_a_no_guess_board(visit, client):
    page = visit()
    page.select_option("#mode", "no-guess")
    button(page, "Automate").click()
    expect(page.locator("#message")).to_contain_text("agent")
    button(page, "Stop").click()
    settle(page)
    moves = len(client.session.game.history)
    page.clock.run_for(2000)  # Long enough for a run that was not stopped to move again.
    button(page, "Hint").click()
    expect(page.locator("#legend")).to_contain_text("safe")
    assert len(client.session.game.history) == moves
    button(page, "Automate").click()
    expect(page.locator("#headline")).to_have_text("The agent won")
    expect(button(page, "Automate")).to_be_disabled()


@pytest.mark.parametrize(("width", "height"), [(390, 740), (740, 360)])
@CHROMIUM_ONLY  # Firefox cannot be given a touchscreen.
def test_expert_is_playable_by_touch_on_a_phone(visit, width, height):
    page = visit(width, height, touch=True)
    page.select_option("#level", "expert")
    tap(page.locator("#flag-mode"))
    tap(cell(page, (15, 29)))
    expect(page.locator("#mines")).to_have_text("98")
    tap(page.locator("#flag-mode"))
    tap(cell(page, (3, 3)))
    expect(cell(page, (3, 3))).to_have_accessible_name("(3, 3): empty")
    assert cell(page, (3, 3)).bounding_box()["width"] >= 32
    assert page.evaluate("document.documentElement.scrollWidth") == width
    tap(button(page, "Hint"))
    for part in ["#flag-mode", "#mines", "#message", '#board [data-mark="safe"]']:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)


def test_a_lost_connection_is_reported_and_play_goes_on_after_it(visit):
    page = visit()
    page.context.set_offline(True)
    cell(page, (2, 2)).click()
    expect(page.locator("#notice")).to_contain_text("does not answer")
    page.context.set_offline(False)
    cell(page, (2, 2)).click()
    expect(cell(page, (2, 2))).to_have_accessible_name("(2, 2): empty")
    expect(page.locator("#notice")).to_be_empty()


def test_a_new_client_gets_a_game_of_their_own(visit, client):
    under_way(client)
    page = visit()
    page.context.clear_cookies()
    page.reload()
    expect(showing(page, "hidden")).to_have_count(81)


# Small screens


def test_a_long_hint_leaves_the_board_where_it_was_and_its_cell_in_view(visit, client):
    under_way(client, before_a_long_hint())
    page = visit(touch=True)
    for width, height in [(375, 553), (455, 260), (320, 480), (568, 280), (768, 1024)]:
        page.set_viewport_size({"width": width, "height": height})
        client.session = Session(client.session.game)  # With no hint yet.
        page.reload()
        expect(page.locator("#mines")).not_to_be_empty()
        frame, safe = page.locator("#scroller").bounding_box(), page.locator("td [data-mark=safe]")
        page.mouse.click(*center(button(page, "Hint")))  # Firefox's driver would scroll the page.
        for part in [safe, *map(page.locator, ["#mines", "#hint", "#reset"])]:
            expect(part).to_be_in_viewport(ratio=0.99)
        on_top = "([x, y]) => document.elementFromPoint(x, y).dataset.mark"
        assert page.evaluate(on_top, list(center(safe))) == "safe"
        assert page.locator("#scroller").bounding_box() == frame
        assert min(frame["width"], frame["height"]) >= 5 * 34
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_all_of_beginner_and_every_control_show_on_a_common_phone(visit, client):
    client.new_game({"level": "beginner", "mode": "lives"})
    page = visit(touch=True)
    for width, height in [(375, 553), (360, 560), (375, 667), (390, 704), (740, 360)]:
        page.set_viewport_size({"width": width, "height": height})
        for part in ["#board", "header", ".scores", ".tools"]:
            expect(page.locator(part)).to_be_in_viewport(ratio=0.999)
        assert page.locator("#scroller").evaluate("box => box.scrollHeight == box.clientHeight")


@CHROMIUM_ONLY  # It sends touches through Chromium's own protocol.
def test_a_sideways_swipe_on_the_board_does_not_go_back(visit):
    page = visit(390, 740, touch=True)
    page.evaluate("location.hash = 'here'")  # Back is then quick, and stays on this page.
    session, y = page.context.new_cdp_session(page), cell(page, (4, 0)).bounding_box()["y"]

    def touch(phase, *points):
        session.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": points})

    def swipe():
        touch("touchStart", {"x": 60, "y": y})
        for x in range(80, 380, 40):
            touch("touchMove", {"x": x, "y": y})
        touch("touchEnd")

    swipe()
    page.wait_for_timeout(600)
    assert page.url.endswith("#here")
    # Without the page's guard, this same swipe does go Back.
    page.evaluate("document.documentElement.style.overscrollBehaviorX = 'auto'")
    page.wait_for_timeout(100)
    swipe()
    expect(page).not_to_have_url(re.compile("#here"))


# Nothing costs the player their game


def test_a_click_in_a_stale_tab_is_refused_and_the_tab_refreshed(visit, client, game):
    page = visit()
    with closing(page.context.new_page()) as other:
        other.goto(page.url)
        cell(other, (2, 2)).click()
        expect(showing(other, "open")).not_to_have_count(0)
    mine = cell(page, min(game.board.mines))
    # The second half of a double click comes just as the tab has caught up.
    mine.evaluate("""mine => new MutationObserver((_, watch) => {
        if (notice.textContent.includes("moved on")) watch.disconnect(), mine.click();
    }).observe(notice, {childList: true})""")
    mine.click()
    expect(page.locator("#notice")).to_contain_text("nothing was done")
    expect(showing(page, "open")).to_have_count(81 - len(game.position.hidden))
    settle(page)
    assert client.session.game.position == game.position


def test_a_tab_catches_up_when_it_is_shown_again(visit, client):
    page = visit()
    client.new_game({"level": "expert"})
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#mines")).to_have_text("99")


def test_every_way_to_a_new_game_asks_before_it_ends_one_under_way(visit, client):
    under_way(client)
    page, revision = visit(), client.revision
    page.click("#reset")
    expect(button(page, "Keep playing")).to_be_focused()
    page.keyboard.press("Enter")
    for menu, new, old in [("#level", "expert", "beginner"), ("#mode", "hard", "classic")]:
        page.select_option(menu, new)
        expect(page.get_by_role("dialog")).to_be_visible()
        page.clock.run_for(500)
        page.keyboard.press("Escape")
        expect(page.locator(menu)).to_have_value(old)
    settle(page)
    assert client.revision == revision
    page.keyboard.press("r")
    button(page, "New game").click()
    expect(showing(page, "hidden")).to_have_count(81)


@pytest.mark.parametrize("answer", ["Keep playing", "New game"])
def test_a_double_tap_on_the_dialog_does_not_reach_the_board(visit, client, answer):
    client.new_game({"level": "intermediate"})
    under_way(client)
    page = visit(375, 667, touch=True)
    page.keyboard.press("r")
    x, y = center(button(page, answer))
    is_firefox = page.context.browser.browser_type.name == "firefox"
    press = page.mouse.click if is_firefox else page.touchscreen.tap
    with stopped_clock(page):
        press(x, y)
        expect(page.locator("#message")).to_contain_text("Classic" if answer == "New game" else "")
        press(x + 3, y)
        settle(page)
    assert len(client.session.game.history) == (answer == "Keep playing")
    # The board does lie behind that button, and a later tap reaches it.
    page.clock.run_for(500)
    with page.expect_request(re.compile("/api/click")):
        press(x + 12, y + 12)


def test_a_double_tap_on_a_lists_entry_does_not_answer_the_dialog(visit, client):
    under_way(client)
    page = visit()
    page.dispatch_event("#mode", "mousedown")
    page.clock.run_for(2000)
    with stopped_clock(page):
        page.select_option("#mode", "cruel")
        button(page, "New game").click()
        assert page.get_by_role("dialog").is_visible()
    page.clock.run_for(500)
    button(page, "New game").click()
    expect(page.locator("#message")).to_contain_text("Cruel")


@pytest.mark.parametrize("key", ["Enter", "Space"])
def test_a_double_or_held_key_neither_passes_through_the_dialog_nor_answers_it(visit, client, key):
    under_way(client)
    page, revision, dialog = visit(), client.revision, "dialog[open]"
    cell(page, min(client.session.game.board.mines)).press("r")
    expect(page.locator(dialog)).to_be_visible()
    with stopped_clock(page):
        page.keyboard.press(key)
        expect(page.locator(dialog)).to_have_count(0)
        page.keyboard.press(key)
        settle(page)
        assert client.revision == revision
        page.locator("#reset").press(key)
        expect(page.locator(dialog)).to_be_visible()
        page.keyboard.press(key)
        assert page.locator(dialog).is_visible()
    page.clock.run_for(500)
    page.keyboard.down(key)
    page.clock.run_for(1000)
    page.keyboard.down(key)  # It repeats.
    page.keyboard.up(key)
    page.keyboard.press("h")  # The dialog would take no shortcut.
    expect(page.locator("#legend")).to_contain_text("safe")


@pytest.mark.parametrize("menu", ["#level", "#mode"])
def test_shortcuts_work_in_a_list_and_choose_nothing_from_it(visit, client, menu):
    page, game_id = visit(), client.game_id
    page.evaluate("""menu => {
        for (const key of "FHOMUAR") document.querySelector(menu).add(new Option(key, "expert"));
    }""", menu)  # fmt: skip
    page.locator(menu).focus()
    for key, words in [("h", "Start at"), ("m", "agent opened"), ("u", "Took back")]:
        page.keyboard.press(key)
        expect(page.locator("#message")).to_contain_text(words)
    for press in [page.keyboard.down, page.keyboard.down, page.keyboard.up]:
        press("f")
    settle(page)
    assert client.game_id == game_id
    page.keyboard.press("ArrowDown")
    expect(page.locator("#message")).not_to_contain_text("Took back")
    assert client.game_id != game_id


def test_flag_mode_and_odds_outlast_a_reload(visit, client):
    under_way(client)
    page, mine = visit(), min(client.session.game.board.mines)
    page.click("#flag-mode")
    page.click("#odds")
    page.reload()
    expect(cell(page, mine)).to_have_accessible_name(re.compile("chance of a mine"))
    cell(page, mine).click()
    expect(page.locator("#mines")).to_have_text("9")


@pytest.mark.parametrize("chord", ["the middle button", "Flag mode"])
def test_a_number_chords_but_never_by_a_right_click_or_f(visit, client, chord):
    under_way(client)
    number = a_trap(client.session.game)
    page, revision = visit(), client.revision
    cell(page, number).click(button="right")
    cell(page, number).press("f")
    settle(page)
    assert client.revision == revision
    if chord == "Flag mode":
        expect(page.locator("footer")).to_contain_text("This works in Flag mode too")
        page.click("#flag-mode")
    cell(page, number).click(button="left" if chord == "Flag mode" else "middle")
    expect(page.locator("#headline")).to_have_text("You lost")


# A slow server, or none


def test_choices_add_up_while_the_server_is_slow(visit, client):
    page = visit()
    release = hold_calls(page)
    page.select_option("#level", "expert")
    page.select_option("#mode", "cruel")
    cell(page, (0, 0)).click()  # On the Beginner board, which is on its way out.
    release()
    settle(page)
    assert (client.session.game.rules, client.mode) == (EXPERT, "cruel")
    assert not client.session.game.history


def test_slow_clicks_keep_their_order_and_an_impatient_one_does_not_chord(visit, client, game):
    page, mine = visit(), min(game.board.mines)
    release = hold_calls(page)
    cell(page, (2, 2)).dblclick()
    cell(page, mine).click(button="right")
    with mock.patch.object(client.session, "play", wraps=client.session.play) as play:
        release()
        expect(page.locator("#mines")).to_have_text("9")
    assert [call.args[0].action.value for call in play.call_args_list] == ["reveal", "flag"]


def test_a_hung_request_is_shown_and_given_up_with_the_clicks_behind_it(visit, client):
    page = visit()
    page.route(CALLS, lambda route: None, times=1)
    with page.expect_request(CALLS):
        cell(page, (2, 2)).click()
    cell(page, (8, 8)).click()
    page.clock.run_for(1000)
    expect(page.locator("#notice")).to_contain_text("Waiting")
    page.clock.fast_forward(20_000)
    expect(page.locator("#notice")).to_contain_text("does not answer")
    cell(page, (0, 0)).click(button="right")
    expect(page.locator("#mines")).to_have_text("9")
    assert len(client.session.game.history) == 1


def test_the_timer_stops_when_the_server_restarts(visit, client, server):
    client.new_game({"level": "intermediate"})
    under_way(client)
    page = visit()
    server.app = create_app()
    page.clock.run_for(5000)
    expect(page.locator("#notice")).to_contain_text("no longer stored")
    stopped = page.inner_text("#time")
    page.clock.run_for(3000)
    assert page.inner_text("#time") == stopped != "0:00"
    button(page, "Reset").click()  # There is nothing left to ask about.
    expect(showing(page, "hidden")).to_have_count(16 * 16)


def test_the_page_loads_where_the_system_calls_every_file_plain_text(visit, server):
    with mock.patch.dict(mimetypes.types_map, dict.fromkeys([".js", ".css", ".svg"], "text/plain")):
        assert mimetypes.guess_type("game.js")[0] == "text/plain"
        server.app = create_app()
        page = visit()
        expect(page.locator("body")).to_have_css("background-color", "rgb(15, 23, 42)")
        flag = page.request.get(f"{page.url}static/flag.svg")
        assert flag.headers["content-type"].startswith("image/svg+xml")


# Hints, odds and the agent


def test_a_hint_marks_its_mines_and_stands_until_a_cell_opens(visit, client):
    under_way(client)
    advice = before_a_hint_with_mines(client.session.game)
    page = visit()
    button(page, "Hint").click()
    button(page, "Odds").click()
    cell(page, min(advice.mines)).click(button="right")
    expect(page.locator("#mines")).to_have_text("9")
    page.reload()
    expect(page.locator("#message")).to_have_text(advice.text)
    expect(page.locator("#legend li")).to_have_text(["safe", "clue", "mine"])
    marks = [marked(page, mark) for mark in ("safe", "clue", "mine")]
    assert marks == [{advice.move.cell}, advice.clues, advice.mines]
    cell(page, advice.move.cell).click()
    expect(page.locator("#message")).to_be_empty()
    expect(page.locator("[data-mark]")).to_have_count(0)


def test_a_hint_on_a_wrong_flag_stays_until_its_cell_is_opened(visit, client, game):
    under_way(client)
    page, safe = visit(), hint(game.position).move.cell
    cell(page, safe).click(button="right")
    button(page, "Hint").click()
    expect(cell(page, safe)).to_have_attribute("data-mark", "wrong flag")
    cell(page, safe).click(button="right")
    expect(cell(page, safe)).to_have_attribute("data-mark", "safe")
    expect(page.locator("#message")).to_contain_text("Now open")


def test_play_goes_on_during_a_slow_hint_which_is_then_dropped(visit, client):
    page, asked, go = visit(), threading.Event(), threading.Event()

    def slow_hint(position):
        asked.set()
        go.wait(60)
        return hint(position)

    with mock.patch("examples.browser.server.hint", slow_hint):
        button(page, "Hint").click()
        expect(page.locator("#headline")).to_have_text("Thinking…")
        assert asked.wait(30)
        cell(page, (2, 2)).click()
        expect(cell(page, (2, 2))).to_have_accessible_name("(2, 2): empty")
        expect(page.locator("#headline")).to_be_empty()
        with page.expect_response(re.compile("/api/game")):
            go.set()
    settle(page)
    expect(page.locator("#message")).to_be_empty()


def test_a_lost_life_is_shown_and_undone_and_a_forgiven_guess_is_told(visit):
    page = visit()
    expect(page.locator("#lives")).to_be_hidden()
    page.select_option("#mode", "lives")
    expect(page.locator("#lives")).to_have_text("3")
    for at in [(2, 2), (0, 8)]:
        cell(page, at).click()
    expect(page.locator("#lives, #mines")).to_have_text(["9", "2"])
    expect(cell(page, (0, 8))).to_have_accessible_name("(0, 8): mine")
    for _ in range(2):
        button(page, "Undo").click()
        expect(page.locator("#lives, #mines")).to_have_text(["10", "3"])
    with mock.patch("secrets.randbits", return_value=38):  # Its second move is a forced guess.
        page.select_option("#mode", "forgiving")
        expect(page.locator("#message")).to_contain_text("Forgiving")
    for at in [(2, 2), (0, 3)]:
        cell(page, at).click()
    expect(page.locator("#message")).to_contain_text("Forgiven")


def test_a_proof_can_be_read_a_step_at_a_time(visit, client):
    under_way(client, before_a_long_hint())
    page, advice = visit(), hint(client.session.game.position)
    button(page, "Hint").click()
    for step in advice.steps:
        button(page, "Next step").click()
        expect(page.locator("#message")).to_have_text(step.text)
        found = marked(page, "safe") | marked(page, "mine") | marked(page, "undecided")
        assert (found, marked(page, "clue")) == (step.cells, step.clues)
    button(page, "Hint").click()
    expect(page.locator("#message")).to_have_text(advice.text)


def test_a_no_guess_board_has_the_chosen_grade_and_its_odds_a_caveat(visit, client):
    page = visit()
    page.select_option("#mode", "hard")
    page.locator("#odds").focus()
    settle(page)
    cell(page, (2, 2)).click()
    expect(page.locator("#caveat")).to_contain_text("only 0 and 100 are exact")
    assert Puzzle(client.session.game.board, (2, 2)).difficulty is Difficulty.HARD
    page.keyboard.press("o")
    expect(page.locator("#caveat")).to_be_empty()


def test_the_keys_press_the_buttons(visit, client):
    page = visit()
    cell(page, (8, 8)).focus()
    page.keyboard.press("h")
    expect(cell(page, (2, 2))).to_be_focused()
    page.keyboard.press("Shift+O")
    expect(page.locator("#caveat")).to_contain_text("after the first click")
    page.keyboard.press("m")
    expect(page.locator("#message")).to_contain_text("agent opened")
    expect(page.locator("#caveat")).to_be_empty()
    page.keyboard.press("a")
    expect(button(page, "Stop")).to_be_visible()
    page.keyboard.press("r")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("a")
    expect(page.locator("#automate")).to_have_text("Automate")


def test_automate_leaves_the_page_and_the_focus_alone_and_owns_its_loss(visit, client):
    under_way(client)
    guess = Move.reveal(min(client.session.game.board.mines), risk=0.25, reason="a corner")
    client.autopilot = mock.Mock(next_move=lambda position: guess)
    page = visit(800, 600)
    button(page, "Automate").focus()
    scrolled = page.evaluate("scrollTo(0, 9999), scrollY")
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_have_text("The agent lost")
    expect(page.locator("#message")).to_have_text(
        f"The lookahead agent opened {guess.cell} as a guess, with a risk of 25.0%: a corner."
    )
    expect(button(page, "Automate")).to_be_focused()
    assert page.evaluate("scrollY") == scrolled > 200
