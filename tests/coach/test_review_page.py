"""The page's data against a fresh analysis of each position, and the page in real browsers."""

from contextlib import ExitStack
from random import Random
from unittest import mock

import attrs
import pytest

from minesweeper import (
    BEGINNER,
    EXPERT,
    Game,
    Move,
    Rules,
    RulesError,
    Status,
    TooComplexError,
    analyze,
    review,
)
from minesweeper.coach.review_page import FACES, INTERIOR, frames
from minesweeper.core.game import rewound
from tests.browsers import tap
from tests.coach.games import careless, far_guesses, forgiven, lucky, played


def boards(game):
    """Yield each frame's cells as faces and risks, with all the changes so far applied."""
    cells = game.rules.cells()
    faces, risks = dict.fromkeys(cells, "hidden"), dict.fromkeys(cells, INTERIOR)
    for new_faces, new_risks, interior, _ in frames(rewound(game), game.history):
        for place, code in zip(new_faces[::2], new_faces[1::2], strict=True):
            faces[cells[place]] = FACES.get(code, code)
        for place, risk in zip(new_risks[::2], new_risks[1::2], strict=True):
            risks[cells[place]] = risk
        yield faces, {cell: interior if risk == INTERIOR else risk for cell, risk in risks.items()}


def reckless(seed):
    """A game of any moves at all, with lives enough to go on after a mine."""
    game, rng = Game(Rules(rows=6, cols=7, mines=9), seed=seed, lives=6), Random(seed)
    while game.status is Status.PLAYING:
        move = rng.choice([Move.reveal, Move.reveal, Move.flag, Move.unflag, Move.chord])
        game.apply(move(rng.choice(game.rules.cells())))
    return game


@pytest.mark.parametrize("seed", range(12))
def test_each_frame_shows_the_numbers_flags_and_odds_before_its_move(seed):
    game = reckless(seed) if seed else careless(BEGINNER, seed).game
    rerun = rewound(game)
    for move, (faces, risks) in zip(game.history, boards(game), strict=False):
        position, odds = rerun.position, analyze(rerun.position)
        expected = dict.fromkeys(faces, "hidden") | position.numbers()
        expected |= dict.fromkeys(position.flags, "flag")
        assert faces == expected | dict.fromkeys(position.known_mines, "mine")
        for cell in position.hidden if position.started else ():
            assert abs(risks[cell] - 100 * odds.probability(cell)) < 1
            assert risks[cell] in (0, 100) or cell not in odds.safes | odds.mines
            assert 0 < risks[cell] < 100 or cell in odds.safes | odds.mines
        rerun.apply(move)


def test_mines_are_shown_only_once_the_game_is_over():
    def mines_at_the_end(game):
        *_, (faces, _) = boards(game)
        return list(faces.values()).count("mine")

    game = lucky(BEGINNER, seed=1, clicks=2)
    assert (game.status, mines_at_the_end(game)) == (Status.PLAYING, 0)
    game.reveal(min(game.board.mines))
    assert mines_at_the_end(game) == 9


def test_odds_that_cost_too_much_are_marked_as_an_estimate():
    def estimates(game):
        return [frame[3] for frame in frames(rewound(game), game.history)]

    game = lucky(BEGINNER, seed=3, clicks=3)
    with mock.patch("minesweeper.coach.review_page.count_layouts", side_effect=TooComplexError):
        assert estimates(game) == [0, 1, 1, 1]
    assert estimates(game) == [0, 0, 0, 0]


def test_the_page_of_a_long_expert_game_is_small(long_game):
    assert len(long_game.moves) > 200
    assert len(long_game.to_html()) < 100_000


def test_a_board_too_large_for_a_page_is_refused():
    with pytest.raises(RulesError, match="at most 10,000 cells"):
        review(Game(Rules(rows=101, cols=100, mines=9))).to_html()


@pytest.fixture(scope="module")
def long_game():
    return review(careless(EXPERT, seed=1, moves=200))


@pytest.fixture(scope="module")
def slips():
    """Two guesses, a flag, and a wrong flag with the chord on it."""
    moves = (0, 0), (0, 3), Move.flag((0, 1)), Move.flag((0, 2)), Move.chord((0, 3))
    return review(played(".*..*..", *moves))


@pytest.fixture(scope="module")
def tabs(browser):
    """Return the tab of a desktop or of a phone. Tests share them, since a new one is slow."""
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    return {False: browser.new_page(), True: browser.new_page(color_scheme="dark", **phone)}


@pytest.fixture
def show(tabs, tmp_path):
    """Open a review's page. It must raise no error, and ask for nothing but itself."""
    file, faults = tmp_path / "review.html", []
    allowed = file.as_uri(), "data:"
    watchers = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda said: faults.append(said),
        "request": lambda ask: ask.url.startswith(allowed) or faults.append(ask),
    }

    def open_page(result, address="", *, phone=False):
        file.write_text(result.to_html(), encoding="ascii")
        page = tabs[phone]
        for event, watcher in watchers.items():
            page.on(event, watcher)
            cleanup.callback(page.remove_listener, event, watcher)
        page.bring_to_front()
        page.goto(file.as_uri() + address)
        return page

    with ExitStack() as cleanup:
        yield open_page
    assert faults == []


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api").expect


def cells(page):
    return page.locator("#board .square").evaluate_all("all => all.map(one => one.dataset.words)")


def place(page):
    return page.locator("#place").text_content()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def is_on_top(locator):
    """Return whether an element's middle is on the screen, and is neither clipped nor covered."""
    return locator.evaluate("""element => {
        const {x, y, width, height} = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


@pytest.mark.slow
class TestInABrowser:
    def test_keys_step_through_the_game_with_its_odds(self, show, slips):
        page = show(slips)
        assert (place(page), set(cells(page))) == ("Move 1 of 5", {"hidden, 29% chance of a mine"})
        press(page, "ArrowRight")
        odds = [f"hidden, {risk}% chance of a mine" for risk in (100, 20)]
        assert cells(page)[:3] == ["1", *odds]
        press(page, "o")
        assert cells(page)[:3] == ["1", "hidden", "hidden"]
        press(page, "End")
        assert cells(page)[:5] == ["1", "flag", "wrong flag", "1", "exploded"]
        press(page, "ArrowRight", "ArrowLeft")
        assert cells(page)[:5] == ["1", "flag", "flag", "1", "hidden"]
        assert page.inner_text("#cost") == "lost the game"
        assert "It trusted the wrong flag of move 4." in page.inner_text("#text")
        press(page, "Home")
        assert (place(page), set(cells(page))) == ("Move 1 of 5", {"hidden"})

    def test_the_list_of_keys_has_every_key(self, show, slips):
        page = show(slips)
        names = {"ArrowLeft": "\u2190", "ArrowRight": "\u2192", " ": "Space"}
        keys = [
            names.get(key, key.capitalize()) for key in page.evaluate("Object.keys(buttonOfKey)")
        ]
        assert sorted(page.locator("#keys kbd").all_inner_texts()) == sorted(keys)

    def test_buttons_slider_timeline_and_list_lead_to_their_moves(self, show, slips):
        page = show(slips)
        for name, number in [("Next move", 2), ("Next mistake", 4), ("Previous move", 3)]:
            page.get_by_role("button", name=name, exact=True).click()
            assert place(page) == f"Move {number} of 5"
        page.locator("#slider").fill("1")
        press(page, "ArrowRight")  # The slider has the focus, and must not move twice.
        assert place(page) == "Move 3 of 5"
        bar = page.locator("#timeline .bar").last.bounding_box()
        page.mouse.click(bar["x"] - 5, bar["y"] + 2)
        assert place(page) == "Move 5 of 5"
        bars = page.locator("#timeline .bar").evaluate_all("all => all.map(b => b.style.height)")
        assert bars == ["28.57%", "20%", "0%", "50%"]
        page.locator("#mistakes button").first.click()
        assert place(page) == "Move 4 of 5"

    def test_space_plays_to_the_next_mistake_even_after_a_click(self, show, slips, expect):
        page = show(slips)
        page.click("#forward"), page.click("#odds")
        press(page, " ")
        expect(page.locator("#place")).to_have_text("Move 4 of 5")
        assert page.get_attribute("#play", "aria-pressed") == "false"
        assert page.get_attribute("#odds", "aria-pressed") == "false"
        page.focus("#odds")  # As the Tab key does, after which Space must press the button.
        press(page, " ")
        assert page.get_attribute("#odds", "aria-pressed") == "true"

    def test_a_loss_to_bad_luck_leads_straight_to_its_move(self, show, expect):
        page = show(review(played("*.*./....", (1, 3), (1, 1), (1, 2), (1, 0), (0, 0))))
        for lead in "#fatal-move", "#outcome", "#mistakes button >> nth=-1", None:
            press(page, "Home")
            page.click(lead) if lead else press(page, "f")
            expect(page.locator("#cost")).to_have_text("lost the game")

    def test_a_move_has_a_link_that_survives_a_reload(self, show, slips, expect):
        page = show(slips, "#move-3")
        assert place(page) == "Move 3 of 5"
        press(page, "ArrowRight")
        assert page.evaluate("location.hash") == page.get_attribute("#place", "href") == "#move-4"
        page.reload()
        assert place(page) == "Move 4 of 5"
        for address, shown in [("move-99", "The end"), ("x", "Move 1 of 5"), ("end", "The end")]:
            page.evaluate(f"location.hash = '{address}'")
            expect(page.locator("#place")).to_have_text(shown)

    def test_the_list_scrolls_to_the_current_mistake(self, show):
        page = show(review(lucky(EXPERT, seed=1, clicks=10)))
        assert page.locator("#mistakes").evaluate("list => list.scrollHeight > list.clientHeight")
        for keys in ["End", "p"], ["Home", "n"]:
            press(page, *keys)
            page.locator("nav").evaluate("nav => nav.scrollIntoView()")
            assert is_on_top(page.locator('#mistakes [aria-current="true"]'))

    def test_on_a_phone_the_move_the_better_cell_and_their_axes_are_in_sight(self, show):
        result = review(far_guesses())
        page = show(result, phone=True)
        assert max(abs(m.best[1] - m.move.cell[1]) for m in result.mistakes) > 15
        for mistake in result.mistakes:
            tap(page.locator("#next-mistake"))
            row, col = mistake.move.cell
            axes = [f".axis.left >> nth={row + 1}", f".axis.top >> nth={col + 1}"]
            for part in ".played", ".best", *axes:
                assert is_on_top(page.locator(f"#board {part}")), (mistake, part)
            assert str(mistake.best) in page.inner_text("#why")
        tap(page.locator("#why .cell").first)
        assert is_on_top(page.locator("#board .pointed"))
        assert page.locator("#board .pointed").bounding_box()["width"] >= 20
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

    def test_on_a_phone_a_flags_risk_can_be_read(self, show, slips):
        page = show(slips, "#move-5", phone=True)
        proven, unproven = page.locator('#board [data-face="flag"]').all()
        assert unproven.inner_text() == "50%"
        tap(proven)
        assert page.inner_text("#readout") == "(0, 1): flag, 100% chance of a mine"

    def test_the_board_follows_dark_mode_and_has_a_legend(self, show, slips):
        page = show(slips, "#move-3", phone=True)
        brightest = page.locator("#board .square").evaluate_all("""all => all.map(one => {
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas.fillStyle = getComputedStyle(one).backgroundColor;
            canvas.fillRect(0, 0, 1, 1);
            return Math.max(...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3));
        })""")
        assert 0 < min(brightest) < max(brightest) < 160
        legend = page.locator("#legend .square").evaluate_all("all => all.map(s => s.dataset.face)")
        assert set(legend) == set(FACES.values())

    def test_a_forgiven_guess_is_a_key_move_but_no_mistake(self, show):
        page = show(review(forgiven()))
        page.locator("#mistakes button").click()
        assert page.inner_text("#verdict") == "forgiven guess"
        assert page.is_visible("#flawless")
        assert not page.is_visible("#fatal-move")

    def test_a_players_name_and_mode_stay_text_even_in_a_game_with_no_move(self, show):
        name = "</script><img src=x onerror=alert(1)> $game 匿"
        page = show(attrs.evolve(review(Game(BEGINNER)), player=name, mode=name))
        press(page, "ArrowRight", " ", "n", "f")
        assert page.text_content("header").count(name) == 2
        assert (place(page), page.locator("img").count()) == ("The end", 0)
