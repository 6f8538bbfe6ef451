"""The page in a real Chromium, served on loopback by this process."""

import mimetypes
import re
import threading
from contextlib import ExitStack, closing
from unittest import mock

import pytest

from minesweeper import BEGINNER, EXPERT, Game, Move, analyze, hint
from minesweeper.puzzles import Difficulty, Puzzle
from tests.browsers import launched

pytest.importorskip("flask", reason='the browser example needs the extra "examples"')
playwright = pytest.importorskip("playwright.sync_api", reason='these need the extra "dev"')

from werkzeug.serving import make_server  # noqa: E402

from examples.browser.server import COOKIE, create_app  # noqa: E402
from examples.browser.visitors import Visitor, Visitors  # noqa: E402

pytestmark = pytest.mark.slow

expect = playwright.expect
CALLS = re.compile("/api/")
TOUCH = {"has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    with launched("chromium") as browser:
        yield browser


@pytest.fixture(scope="module")
def server():
    server = make_server("127.0.0.1", 0, create_app(), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with mock.patch("secrets.randbits", return_value=1):  # Every game has seed 1.
        yield server
    server.shutdown()


@pytest.fixture
def visitors(server):
    """The visitors of a server that has just started."""
    visitors = Visitors(capacity=10)
    with mock.patch("examples.browser.server.Visitors", return_value=visitors):
        server.app = create_app()
    return visitors


@pytest.fixture
def admitted(visitors):
    return visitors.admit()


@pytest.fixture
def visitor(admitted) -> Visitor:
    """The server's side of the page."""
    return admitted[1]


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
def visit(tab, server, admitted):
    """Open the page. It must raise no error, and ask nothing of another site."""
    address, faults = f"http://127.0.0.1:{server.port}/", []
    watchers = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda said: "Content Security" in said.text and faults.append(said),
        "request": lambda ask: ask.url.startswith(address) or faults.append(ask),
    }

    def open_page(width=1280, height=720, *, touch=False):
        page = tab(touch)
        page.context.add_cookies([{"name": COOKIE, "value": admitted[0], "url": address}])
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


def under_way(visitor, game=None):
    """Open (2, 2) on the server, or put another game there."""
    if game:
        visitor.game = game
    else:
        visitor.game.reveal((2, 2))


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


def ringed(page, ring):
    found = page.locator(f"#board .{ring}").evaluate_all("all => all.map(c => [c.row, c.col])")
    return set(map(tuple, found))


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
    expect(page.locator("#board .clue")).to_have_count(len(advice.clues))
    button(page, "Odds").click()
    far = max(game.position.hidden)
    expect(cell(page, far)).to_have_text(str(round(100 * analyze(game.position).probability(far))))
    button(page, "AI Move").click()
    story = re.compile(r"^The AI (flagged|opened) \(\d,\s\d\), because the \d at [^:]+\.$")
    expect(page.locator("#message")).to_have_text(story)
    expect(page.locator("#legend")).to_have_text("The AI's move")


def test_automate_can_be_stopped_and_then_clears_a_no_guess_board(visit, visitor):
    page = visit()
    page.locator("#no-guess").click()
    button(page, "Automate").click()
    expect(page.locator("#message")).to_contain_text("The AI")
    button(page, "Stop").click()
    settle(page)
    moves = len(visitor.game.history)
    page.clock.run_for(2000)  # Long enough for a run that was not stopped to move again.
    button(page, "Hint").click()
    expect(page.locator("#legend")).to_contain_text("Safe")
    assert len(visitor.game.history) == moves
    button(page, "Automate").click()
    expect(page.locator("#headline")).to_have_text("AI won")
    expect(button(page, "Automate")).to_be_disabled()


@pytest.mark.parametrize(("width", "height"), [(390, 740), (740, 360)])
def test_expert_is_playable_by_touch_on_a_phone(visit, width, height):
    page = visit(width, height, touch=True)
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
    for part in ["#flag-mode", "#mines", "#message", "#board .target"]:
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


def test_a_new_visitor_gets_a_game_of_their_own(visit, visitor):
    under_way(visitor)
    page = visit()
    page.context.clear_cookies()
    page.reload()
    expect(showing(page, "hidden")).to_have_count(81)


# Small screens


def test_a_long_hint_leaves_the_board_where_it_was_and_its_cell_in_view(visit, visitor):
    under_way(visitor, before_a_long_hint())
    page = visit(touch=True)
    for width, height in [(375, 553), (455, 260), (320, 480), (568, 280), (768, 1024)]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("for (const id of ['message', 'legend']) window[id].replaceChildren()")
        page.locator("#scroller").evaluate("board => board.scrollTo(0, 0)")
        frame = page.locator("#scroller").bounding_box()
        button(page, "Hint").tap()
        for part in ["#board .target", "#mines", "#step", "#reset"]:
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        page.locator("#board .target").tap(trial=True)  # Nothing covers it.
        assert page.locator("#scroller").bounding_box() == frame
        assert min(frame["width"], frame["height"]) >= 5 * 34
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_beginner_needs_no_scrolling_on_a_common_phone(visit):
    page = visit(touch=True)
    for width, height in [(360, 640), (375, 667), (390, 704), (740, 360)]:
        page.set_viewport_size({"width": width, "height": height})
        for part in ["#board", "#reset"]:
            expect(page.locator(part)).to_be_in_viewport(ratio=0.999)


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


def test_a_click_in_a_stale_tab_is_refused_and_the_tab_refreshed(visit, visitor, game):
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
    assert visitor.game.position == game.position


def test_a_tab_catches_up_when_it_is_shown_again(visit, visitor):
    page = visit()
    visitor.start("expert", guess_free=False)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#mines")).to_have_text("99")


def test_every_way_to_a_new_game_asks_before_it_ends_one_under_way(visit, visitor):
    visitor.start("beginner", guess_free=True)
    under_way(visitor)
    page, revision = visit(), visitor.revision
    for control in ["#no-guess", "[data-level=beginner]", "[data-level=expert]", "#reset"]:
        page.click(control)
        expect(button(page, "Keep playing")).to_be_focused()
        page.keyboard.press("Enter")
    page.select_option("#difficulty", "hard")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#difficulty")).to_have_value("any")
    settle(page)
    assert visitor.revision == revision
    page.keyboard.press("r")
    button(page, "New game").click()
    expect(showing(page, "hidden")).to_have_count(81)


def test_flag_mode_and_odds_outlast_a_reload(visit, visitor):
    under_way(visitor)
    page, mine = visit(), min(visitor.game.board.mines)
    page.click("#flag-mode")
    page.click("#odds")
    page.reload()
    expect(cell(page, mine)).to_have_accessible_name(re.compile("chance of a mine"))
    cell(page, mine).click()
    expect(page.locator("#mines")).to_have_text("9")


@pytest.mark.parametrize("chord", ["the middle button", "Flag mode"])
def test_a_number_chords_but_never_by_a_right_click_or_f(visit, visitor, chord):
    under_way(visitor)
    number = a_trap(visitor.game)
    page, revision = visit(), visitor.revision
    cell(page, number).click(button="right")
    cell(page, number).press("f")
    settle(page)
    assert visitor.revision == revision
    if chord == "Flag mode":
        expect(page.locator("footer")).to_contain_text("This works in Flag mode too")
        page.click("#flag-mode")
    cell(page, number).click(button="left" if chord == "Flag mode" else "middle")
    expect(page.locator("#headline")).to_have_text("You lost")


# A slow server, or none


def test_choices_add_up_while_the_server_is_slow(visit, visitor):
    page = visit()
    release = hold_calls(page)
    button(page, "Expert").click()
    page.click("#no-guess")
    cell(page, (0, 0)).click()  # On the Beginner board, which is on its way out.
    release()
    settle(page)
    assert (visitor.game.rules, visitor.guess_free) == (EXPERT, True)
    assert not visitor.game.history


def test_slow_clicks_keep_their_order_and_an_impatient_one_does_not_chord(visit, visitor, game):
    page, mine = visit(), min(game.board.mines)
    release = hold_calls(page)
    cell(page, (2, 2)).dblclick()
    cell(page, mine).click(button="right")
    with mock.patch.object(visitor, "play", wraps=visitor.play) as play:
        release()
        expect(page.locator("#mines")).to_have_text("9")
    assert [call.args[0].action.value for call in play.call_args_list] == ["reveal", "flag"]


def test_a_hung_request_is_shown_and_given_up_with_the_clicks_behind_it(visit, visitor):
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
    assert len(visitor.game.history) == 1


def test_the_timer_stops_when_the_server_restarts(visit, visitor, server):
    visitor.start("intermediate", guess_free=False)
    under_way(visitor)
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


def test_a_hint_marks_its_mines_and_stands_until_a_cell_opens(visit, visitor):
    under_way(visitor)
    advice = before_a_hint_with_mines(visitor.game)
    page = visit()
    button(page, "Hint").click()
    button(page, "Odds").click()
    cell(page, min(advice.mines)).click(button="right")
    expect(page.locator("#mines")).to_have_text("9")
    page.reload()
    expect(page.locator("#message")).to_have_text(advice.text)
    expect(page.locator("#legend li")).to_have_text(["Safe", "Clue", "Mine"])
    rings = [ringed(page, ring) for ring in ("target", "clue", "mine")]
    assert rings == [{advice.move.cell}, advice.clues, advice.mines]
    cell(page, advice.move.cell).click()
    expect(page.locator("#message")).to_be_empty()
    expect(page.locator(".target, .clue, .mine")).to_have_count(0)


def test_a_proof_can_be_read_a_step_at_a_time(visit, visitor):
    under_way(visitor, before_a_long_hint())
    page, advice = visit(), hint(visitor.game.position)
    button(page, "Hint").click()
    for step in advice.steps:
        page.click("#step")
        expect(page.locator("#message")).to_have_text(step.text)
        assert (ringed(page, "step"), ringed(page, "clue")) == (step.cells, step.clues)
    page.click("#step")
    expect(page.locator("#message")).to_have_text(advice.text)


def test_a_no_guess_board_has_the_chosen_grade_and_its_odds_a_caveat(visit, visitor):
    page = visit()
    page.click("#no-guess")
    page.select_option("#difficulty", "hard")
    page.locator("#odds").focus()
    settle(page)
    cell(page, (2, 2)).click()
    expect(page.locator("#caveat")).to_contain_text("only odds of 0 and 100 are exact")
    assert Puzzle(visitor.game.board, (2, 2)).difficulty is Difficulty.HARD
    page.keyboard.press("o")
    expect(page.locator("#caveat")).to_be_empty()


def test_the_keys_press_the_buttons(visit, visitor):
    page = visit()
    cell(page, (8, 8)).focus()
    page.keyboard.press("h")
    expect(cell(page, (2, 2))).to_be_focused()
    page.keyboard.press("Shift+O")
    expect(page.locator("#caveat")).to_contain_text("after the first click")
    page.keyboard.press("m")
    expect(page.locator("#message")).to_contain_text("The AI opened")
    expect(page.locator("#caveat")).to_be_empty()
    page.keyboard.press("a")
    expect(button(page, "Stop")).to_be_visible()
    page.keyboard.press("r")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("a")
    expect(page.locator("#automate")).to_have_text("Automate")


def test_automate_leaves_the_page_and_the_focus_alone_and_owns_its_loss(visit, visitor):
    under_way(visitor)
    guess = Move.reveal(min(visitor.game.board.mines), risk=0.25, reason="the safest cell")
    visitor.autopilot = mock.Mock(next_move=lambda position: guess)
    page = visit(800, 600)
    button(page, "Automate").focus()
    scrolled = page.evaluate("scrollTo(0, 9999), scrollY")
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_have_text("AI lost")
    expect(page.locator("#message")).to_have_text(
        f"The AI had to guess, and hit a mine at {guess.cell}. The risk was 25.0%. The safest cell."
    )
    expect(button(page, "Automate")).to_be_focused()
    assert page.evaluate("scrollY") == scrolled > 300
