from xml.etree import ElementTree

import attrs
import pytest

from minesweeper import EXPERT, Move, hint, review
from minesweeper.coach.review_moves import explained_mistakes
from tests.coach.games import lucky, played


def only_mistake(*game):
    (explanation,) = explained_mistakes(review(played(*game)).moves)
    return explanation


def test_a_needless_guess_says_why_the_better_cell_was_safe():
    mistake = only_mistake("*...", (0, 1), (0, 0))
    assert mistake.heading == "Move 2, reveal (0, 0): needless guess. It lost the game."
    assert mistake.text == "Its risk was 50.0%, and (0, 3) was safe."
    assert mistake.why == hint(mistake.position).text


def test_each_wrong_flag_gets_the_proof_of_its_own_cell():
    game = played("*....", (0, 1), Move.flag((0, 3)), Move.flag((0, 4)), Move.flag((0, 2)))
    first, second, unproven = explained_mistakes(review(game).moves)
    assert "(0, 3) is safe" in first.why
    assert "(0, 4) is safe" in second.why
    assert not unproven.why
    assert "nothing had proved it a mine" in unproven.text


def test_a_wrong_flag_is_told_with_the_chord_that_it_caused():
    mistake = only_mistake("*...", (0, 1), Move.flag((0, 2)), Move.chord((0, 1)))
    assert mistake.heading == (
        "Move 2, flag (0, 2): wrong flag. Move 3, chord (0, 1): needless guess. It lost the game."
    )
    assert mistake.text.endswith("It trusted the wrong flag of move 2.")
    assert (str(mistake.position), mistake.played) == ("H1FH", ((0, 2), (0, 1)))


@pytest.mark.parametrize("most", [(16, 16), (9, 13)])
def test_the_windows_hold_the_move_the_better_cell_and_nearby_clues(most):
    mistakes = list(explained_mistakes(review(lucky(EXPERT, seed=1, clicks=12)).moves))
    assert {len(mistake.windows(most)) for mistake in mistakes} == {1, 2}
    for mistake in mistakes:
        windows = mistake.windows(most)
        assert all(len(w.rows) <= most[0] and len(w.cols) <= most[1] for w in windows)
        assert all(cell in windows[0] for cell in EXPERT.neighbors(mistake.played[0]))
        nearby = mistake.clues.intersection(EXPERT.neighbors(mistake.best))
        assert all(cell in windows[-1] for cell in (mistake.best, *nearby))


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
