from unittest import mock
from xml.etree import ElementTree

import attrs
import pytest

from minesweeper import EXPERT, Move, TooComplexError, hint, review
from minesweeper.coach.review_moves import mistakes_to_show
from minesweeper.formats import read_replay
from tests.coach.games import lucky, played


def only_mistake(*game):
    (mistake,) = mistakes_to_show(review(played(*game)).moves)
    return mistake


def test_a_needless_guess_says_why_the_better_cell_was_safe():
    mistake = only_mistake("*...", (0, 1), (0, 0))
    assert mistake.heading == "Move 2, reveal (0, 0): needless guess. It lost the game."
    assert "Its risk was 50.0%. (0, 3) was safe." in mistake.move.reason
    assert hint(mistake.position).text in mistake.move.reason


def test_a_provable_mine_is_shown_with_the_numbers_that_prove_it():
    result = review(played(".*.....*", (0, 0), (0, 1)))
    assert result.fatal.clues == {(0, 0)}
    for shown in result._repr_html_(), result.to_html():
        assert "so (0, 1) is a mine" in shown


def test_a_chord_says_what_it_put_at_risk(corpus):
    result = review(read_replay(corpus / "replays" / "arbiter_exp.avf"))
    words = "The flag on (1, 9) was unproven, so (1, 10) might have been a mine."
    assert words in result.moves[49].reason
    assert words in result.to_html()


def test_a_verdict_by_an_estimate_says_so():
    with mock.patch("minesweeper.coach.grades.analyze", side_effect=TooComplexError):
        result = review(played("*...", (0, 1), (0, 0)))
    assert "chance of surviving about" in str(result)
    for shown in result._repr_html_(), result.to_html():
        assert "this verdict rests on an estimate" in shown


def test_each_wrong_flag_gets_the_proof_of_its_own_cell():
    game = played("*....", (0, 1), Move.flag((0, 3)), Move.flag((0, 4)), Move.flag((0, 2)))
    first, second, unproven = (move.reason for move in review(game).mistakes)
    assert "(0, 3) is safe" in first
    assert "(0, 4) is safe" in second
    assert "nothing had proved it a mine" in unproven


def test_a_wrong_flag_is_told_with_the_chord_that_it_caused():
    mistake = only_mistake("*...", (0, 1), Move.flag((0, 2)), Move.chord((0, 1)))
    assert mistake.heading == (
        "Move 2, flag (0, 2): wrong flag. Move 3, chord (0, 1): needless guess. It lost the game. "
        "It trusted the wrong flag of move 2."
    )
    assert (str(mistake.position), mistake.played) == ("H1FH", [(0, 1), (0, 2)])


@pytest.mark.parametrize("most", [(16, 16), (9, 13)])
def test_the_windows_hold_the_move_the_better_cell_and_nearby_clues(most):
    mistakes = list(mistakes_to_show(review(lucky(EXPERT, seed=1, clicks=12)).moves))
    assert {len(mistake.windows(most)) for mistake in mistakes} == {1, 2}
    for mistake in mistakes:
        windows = mistake.windows(most)
        assert all(len(w.rows) <= most[0] and len(w.cols) <= most[1] for w in windows)
        assert all(cell in windows[0] for cell in EXPERT.neighbors(mistake.played[0]))
        best = mistake.move.best
        nearby = mistake.move.clues.intersection(EXPERT.neighbors(best))
        assert all(cell in windows[-1] for cell in (best, *nearby))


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
