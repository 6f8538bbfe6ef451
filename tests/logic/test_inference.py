import pytest

from minesweeper import KnowledgeBase, Sentence
from minesweeper.logic import (
    INFERENCE_RULES,
    all_mines,
    all_safe,
    mine_count,
    overlap_bounds,
    subset_difference,
)
from tests.oracle import position_from

ONE_NUMBER = [all_safe, all_mines]


def top_row(text, mines, rules=INFERENCE_RULES):
    """What the rules make of the top row: ``*`` a mine, ``.`` safe, ``?`` undecided or open."""
    position = position_from(text, mines)
    knowledge = KnowledgeBase.from_position(position, rules)
    knowledge.infer()
    marks = dict.fromkeys(knowledge.mines, "*") | dict.fromkeys(knowledge.safes, ".")
    return "".join(marks.get((0, col), "?") for col in range(position.rules.cols))


@pytest.mark.parametrize(
    ("rule", "text", "mines", "expected"),
    [
        (all_safe, "H0HH", 1, ".?.?"),
        (all_mines, "H2HH", 2, "*?*?"),
        (subset_difference, "HHHH/11HH", 2, "??.?"),
        (overlap_bounds, "HHHH/H14H/HHHH", 5, ".??*"),
        (mine_count, "H1HHH", 1, "???.."),
        (mine_count, "H1HHH", 3, "???**"),
        (mine_count, "H1HH1HH", 2, "??????."),
    ],
)
def test_each_rule_works_alone(rule, text, mines, expected):
    assert top_row(text, mines, [rule]) == expected


@pytest.mark.parametrize(
    ("numbers", "expected"), [("12", ".??*"), ("121", ".*.*."), ("1221", "..**..")]
)
def test_overlap_bounds_give_the_wall_patterns(numbers, expected):
    knowledge = KnowledgeBase([*ONE_NUMBER, overlap_bounds])
    for sentence in wall(numbers):
        knowledge.add(sentence)
    knowledge.infer()
    marks = dict.fromkeys(knowledge.mines, "*") | dict.fromkeys(knowledge.safes, ".")
    assert "".join(marks.get((0, col), "?") for col in range(len(expected))) == expected


def wall(numbers):
    """The sentences of a row of numbers, each of which touches three cells of the row above."""
    return [
        Sentence([(0, col + step) for step in range(3)], int(number))
        for col, number in enumerate(numbers)
    ]


def test_a_difference_that_settles_nothing_is_kept_for_later():
    knowledge = KnowledgeBase([subset_difference])
    knowledge.add(Sentence([(0, 0), (0, 1)], 1))
    knowledge.add(Sentence([(0, 0), (0, 1), (0, 2), (0, 3)], 2))
    knowledge.infer()
    assert Sentence([(0, 2), (0, 3)], 1) in knowledge.sentences


def test_one_sentence_with_every_mine_is_found_behind_a_denser_one():
    cells = [(0, col) for col in range(9)]
    knowledge = KnowledgeBase([mine_count], total=Sentence(cells, 2))
    knowledge.add(Sentence(cells[:6], 2))
    knowledge.add(Sentence(cells[5:7], 1))
    knowledge.infer()
    assert knowledge.safes == set(cells[6:])


@pytest.mark.parametrize(
    ("text", "mines", "expected"),
    [
        ("H1H1HHH", 1, ".?*?..."),
        ("H1H1HHH", 2, "???????"),
        ("HH/11", 1, "??"),
        ("1H2H", 2, "?*?*"),
        ("HHH/121", 2, "*.*"),
    ],
)
def test_cases_that_other_solvers_got_wrong(text, mines, expected):
    assert top_row(text, mines) == expected
