from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import BEGINNER, EXPERT, INTERMEDIATE, Inference, Sentence, check_inference_rule
from minesweeper.logic import INFERENCE_RULES
from tests.oracle import layouts, position_from, positions


def squeezing(fits, mines_in):
    """The manual's rule, with room for a slip in its condition or its conclusion."""

    def squeeze(news, knowledge):
        for middle in knowledge.about(*[cell for new in news for cell in new.cells]):
            for left, right in combinations(knowledge.about(*middle.cells), 2):
                rest = middle.cells - left.cells - right.cells
                if rest and fits(middle.count - left.count - right.count, len(rest)):
                    yield Inference(
                        "squeeze", (left, middle, right), Sentence(rest, mines_in(rest))
                    )

    return squeeze


def concluding(sentence):
    return lambda news, knowledge: [Inference("claim", (), sentence)]


def careless_subset(news, knowledge):
    """Takes an overlap for a subset, but only where that marks no cell."""
    for new in news:
        for other in knowledge.about(*new.cells):
            rest, count = other.cells - new.cells, other.count - new.count
            if 0 < count < len(rest):
                yield Inference("subset", (new, other), Sentence(rest, count))


def careless_total(news, knowledge):
    """Forgets that the last mine may be outside the sentences."""
    if knowledge.mines_left == 2:
        for sentence in knowledge.sentences:
            yield Inference("total", (sentence,), Sentence(knowledge.unknown - sentence.cells, 0))


def meddling(news, knowledge):
    knowledge.mark_safe(*list(knowledge.unknown)[:1])
    return []


@pytest.mark.parametrize("rule", [*INFERENCE_RULES, squeezing(int.__eq__, len)])
def test_a_sound_rule_passes(rule):
    assert check_inference_rule(rule) is None


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        (squeezing(int.__eq__, lambda rest: 0), "does not follow:\nsqueeze: "),
        (squeezing(lambda surplus, room: surplus >= room - 1, len), "does not follow"),
        (careless_subset, "does not follow"),
        (careless_total, "does not follow"),
        (lambda news, knowledge: [], r"never fired in \d+ positions"),
        (concluding(Sentence([], 0)), "never fired"),
        (concluding(Sentence([(-1, 0)], 0)), r"\(-1, 0\), which is not on the board"),
        (lambda news, knowledge: 1 / 0, "failed with ZeroDivisionError"),
        (lambda news, knowledge: None, "failed with TypeError"),
        (lambda news, knowledge: news, "not an Inference"),
        (meddling, "changed the knowledge base"),
        ("squeeze", "is a function"),
    ],
)
def test_each_fault_is_named(rule, fault):
    with pytest.raises(AssertionError, match=fault):
        check_inference_rule(rule)


def test_a_conclusion_that_is_true_only_on_average_fails_and_the_position_is_shown():
    two_coins = position_from("H1HH1H", mines=2)
    with pytest.raises(AssertionError, match=r"with 2 mines:\nH1HH1H$"):
        check_inference_rule(concluding(Sentence([(0, 0), (0, 5)], 1)), positions=[two_coins])


@given(positions(max_hidden=9), st.randoms(use_true_random=True))
def test_a_conclusion_passes_exactly_if_brute_force_finds_it_in_every_layout(position, rng):
    possible = layouts(position)
    cells = set(rng.sample(position.rules.cells(), rng.randint(1, min(len(position.hidden), 5))))
    count = len(cells & rng.choice(possible))
    rule = concluding(Sentence(cells, count))
    if all(len(cells & layout) == count for layout in possible):
        assert check_inference_rule(rule, positions=[position]) is None
    else:
        with pytest.raises(AssertionError, match="does not follow"):
            check_inference_rule(rule, positions=[position])


@pytest.mark.parametrize("level", [BEGINNER, INTERMEDIATE, EXPERT], ids=str)
def test_a_rule_that_errs_on_one_level_only_is_caught(level):
    def partial(news, knowledge):
        if (level.rows - 1, level.cols - 1) == max(knowledge.unknown, default=None):
            yield from careless_subset(news, knowledge)

    with pytest.raises(AssertionError, match=f"with {level.mines} mines"):
        check_inference_rule(partial)


def test_one_bare_position_is_refused_with_the_way_out():
    with pytest.raises(TypeError, match=r"pass \[position\]"):
        check_inference_rule(careless_subset, positions=position_from("1H", mines=1))
