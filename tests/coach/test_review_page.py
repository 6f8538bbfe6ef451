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
from minesweeper.coach.review_page import USUAL, Frames
from minesweeper.core.recorded import rewound
from tests.browsers import tap
from tests.coach.games import careless, lucky, played


def projected(drawn):
    """The looks of each frame's cells, with all the changes so far applied."""
    looks = [USUAL] * 81
    for frame in drawn.frames:
        for place, look in zip(frame.changes[::2], frame.changes[1::2], strict=True):
            looks[place] = look
        yield [drawn.looks[frame.usual if look == USUAL else look] for look in looks]


def film_of(game):
    return Frames(rewound(game), game.history)


@pytest.mark.parametrize("seed", range(3))
def test_each_frame_shows_the_numbers_flags_and_odds_before_its_move(seed):
    game = careless(BEGINNER, seed, moves=10).game
    drawn, rerun = film_of(game), rewound(game)
    for move, looks in zip(game.history, projected(drawn), strict=False):
        position, odds = rerun.position, analyze(rerun.position)
        for cell, look in zip(BEGINNER.cells(), looks, strict=True):
            number, plain = position.number(cell), drawn.looks[look.plain].words
            if number is not None:
                assert plain == look.words == str(number or "empty")
                continue
            assert plain == ("flag" if cell in position.flags else "hidden")
            if position.started:
                shown = int(look.words.split(", ")[1].split("%")[0])
                assert abs(shown - 100 * odds.probability(cell)) < 1
                assert (shown == 0, shown == 100) == (cell in odds.safes, cell in odds.mines)
        rerun.apply(move)


def test_mines_are_shown_only_once_the_game_is_over():
    def mines_at_the_end(game):
        *_, looks = projected(film_of(game))
        return sum(look.words == "mine" for look in looks)

    game = lucky(BEGINNER, seed=1, clicks=2)
    assert (game.status, mines_at_the_end(game)) == (Status.PLAYING, 0)
    game.reveal(min(game.board.mines))
    assert mines_at_the_end(game) == 9


def test_odds_that_cost_too_much_are_marked_as_an_estimate():
    game = lucky(BEGINNER, seed=3, clicks=3)
    with mock.patch("minesweeper.analysis.odds.analyze", side_effect=TooComplexError):
        assert not film_of(game).frames[-1].exact
    assert film_of(game).frames[-1].exact


playwright = pytest.importorskip("playwright.sync_api", reason='these need the extra "dev"')

pytestmark = pytest.mark.slow
expect = playwright.expect
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def show(browser, tmp_path):
    """Open a review's page. It must raise no error, and ask for nothing but itself."""
    file, faults, pages = tmp_path / "review.html", [], []

    def open_page(result, **device):
        file.write_text(result.to_html(), encoding="ascii")
        pages.append(page := browser.new_page(**device))
        for event in ("pageerror", "console"):
            page.on(event, lambda fault: faults.append(fault))  # Old Playwright takes no built-in.
        page.on("request", lambda ask: ask.url == file.as_uri() or faults.append(ask))
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="module")
def slips():
    """Two guesses, a flag, and a wrong flag with the chord on it."""
    moves = (0, 0), (0, 3), Move.flag((0, 1)), Move.flag((0, 2)), Move.chord((0, 3))
    return review(played(".*..*..", *moves))


def cells(page):
    return [text.split(": ")[1] for text in page.locator("#board use").all_text_contents()]


def place(page):
    return page.locator("#place").text_content()


def test_keys_step_through_the_game_with_its_odds(show, slips):
    page = show(slips)
    assert (place(page), set(cells(page))) == ("Move 1 of 5", {"hidden, 29% chance of a mine"})
    page.keyboard.press("ArrowRight")
    assert cells(page)[:3] == [
        "1",
        "hidden, 100% chance of a mine",
        "hidden, 20% chance of a mine",
    ]
    page.keyboard.press("o")
    assert cells(page)[:3] == ["1", "hidden", "hidden"]
    page.keyboard.press("End")
    assert cells(page)[:5] == ["1", "flag", "wrong flag", "1", "exploded"]
    page.keyboard.press("ArrowRight"), page.keyboard.press("ArrowLeft")
    assert cells(page)[:5] == ["1", "flag", "flag", "1", "hidden"]
    expect(page.locator("#fatal")).to_be_visible()
    expect(page.locator("#text")).to_contain_text("It trusted the wrong flag of move 4.")
    page.keyboard.press("Home")
    assert (place(page), set(cells(page))) == ("Move 1 of 5", {"hidden"})


def test_buttons_slider_timeline_and_list_lead_to_their_moves(show, slips):
    page = show(slips)
    for name, number in [("Next move", 2), ("Next mistake", 4), ("Previous move", 3)]:
        page.get_by_role("button", name=name, exact=True).click()
        assert place(page) == f"Move {number} of 5"
    page.locator("#slider").fill("1")
    page.keyboard.press("ArrowRight")  # The slider has the focus, and must not move twice.
    assert place(page) == "Move 3 of 5"
    bar = page.locator("#timeline .bar").last.bounding_box()
    page.mouse.click(bar["x"] - 5, bar["y"] + 2)
    assert place(page) == "Move 5 of 5"
    heights = page.locator("#timeline .bar").evaluate_all("bars => bars.map(b => b.style.height)")
    assert heights == ["28.57%", "20%", "0%", "50%"]
    page.locator("#mistakes button").last.click()
    assert place(page) == "Move 4 of 5"


def test_playing_stops_at_a_mistake(show, slips):
    page = show(slips)
    page.keyboard.press("ArrowRight"), page.keyboard.press("ArrowRight"), page.keyboard.press(" ")
    expect(page.locator("#place")).to_have_text("Move 4 of 5")
    assert page.locator("#play").get_attribute("aria-pressed") == "false"


def test_on_a_phone_each_mistake_comes_into_sight_with_its_reason(show):
    result = review(lucky(EXPERT, seed=1, clicks=4))
    page = show(result, **PHONE)
    assert result.mistakes
    for mistake in result.mistakes:
        tap(page.locator("#next-mistake"))
        expect(page.locator("#board .played")).to_be_in_viewport(ratio=0.9)
        expect(page.locator("#why")).to_contain_text(str(mistake.best))
    tap(page.locator("#text .cell"))
    expect(page.locator("#board .pointed")).to_be_in_viewport(ratio=0.9)
    assert page.locator("#board .played").bounding_box()["width"] >= 20
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_players_name_stays_text_even_in_a_game_with_no_move(show):
    name = "</script><img src=x onerror=alert(1)> $game 匿"
    page = show(attrs.evolve(review(Game(BEGINNER)), player=name))
    for key in "ArrowRight", " ", "n":
        page.keyboard.press(key)
    assert name in page.locator("header").text_content()
    assert (place(page), page.locator("img").count()) == ("The end", 0)


def test_the_page_of_a_long_expert_game_is_far_below_a_megabyte():
    result = review(careless(EXPERT, seed=1, moves=200))
    assert len(result.moves) > 200
    assert len(result.to_html()) < 150_000


def test_a_board_too_large_for_a_page_is_refused():
    with pytest.raises(RulesError, match="at most 10,000 cells"):
        review(Game(Rules(rows=101, cols=100, mines=9))).to_html()
