"""Draw docs/images/review.png again: ``python -m tests.coach.picture``."""

from minesweeper import EXPERT, review
from tests.browsers import launched
from tests.coach.games import careless
from tests.examples.pictures import IMAGES, shrink


def main():
    result = review(careless(EXPERT, seed=1, moves=200))
    with launched("chromium") as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 920})
        page.set_content(result.to_html())
        page.locator("#mistakes button").nth(2).click()
        page.mouse.move(0, 0)
        page.screenshot(path=IMAGES / "review.png")
    shrink(IMAGES / "review.png")


if __name__ == "__main__":
    main()
