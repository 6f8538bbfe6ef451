from xml.etree import ElementTree

import attrs

from minesweeper import EXPERT, review
from tests.coach.review.games import lucky, played


def test_a_notebook_gets_the_summary_and_a_picture_of_each_mistake():
    result = attrs.evolve(review(played("*...", (0, 1), (0, 0))), player="<b>Al & Bo")
    root = ElementTree.fromstring(result._repr_html_())
    rows = {row.findtext("th"): row.findtext("td") for row in root.iter("tr")}
    assert (rows["Player"], rows["Mistakes"]) == ("<b>Al & Bo", "1 (needless guess 1)")
    assert len(list(root.iter("{http://www.w3.org/2000/svg}svg"))) == 1


def test_a_notebook_gets_only_the_first_mistakes_of_many():
    html = review(lucky(EXPERT, seed=1, clicks=16))._repr_html_()
    assert html.count("<b>Move") == 10
    assert "These are the first 10" in html
