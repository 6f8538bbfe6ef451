from itertools import combinations, count

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    FirstOf,
    Inference,
    Move,
    Rules,
    Sentence,
    Stop,
    analyze,
    check_inference_rule,
    check_strategy,
    play,
)
from minesweeper.logic import INFERENCE_RULES
from tests.agents import SAFEST, by_lot, top_left
from tests.oracle import layouts, position_from, positions


class Queue:
    """Keeps state from game to game."""

    def __init__(self):
        self.turns = count()

    def __call__(self, position, rng):
        cells = sorted(position.hidden)
        return position.unflag_first([Move.reveal(cells[next(self.turns) % len(cells)])])


class FreshQueue(Queue):
    def fresh(self):
        return FreshQueue()


def only_certain(position, rng):
    return position.unflag_first(move for move in SAFEST(position, rng) if move.risk == 0)


def transposed(position, rng):
    row, col = rng.choice(sorted(position.hidden))
    return position.unflag_first([Move.reveal((col, row)), Move.reveal((row, col))])


def overconfident(position, rng):
    return [attrs.evolve(move, risk=0) for move in top_left(position, rng)]


def unflagging(strategy):
    return lambda position, rng: position.unflag_first(strategy(position, rng))


def cautious(position, rng):
    """Never takes a flag off."""
    odds = analyze(position)
    cells = sorted(odds.safes) or [min(sorted(position.hidden), key=odds.probability)]
    return [Move.reveal(cell, risk=odds.probability(cell)) for cell in cells]


def trusting(position, rng):
    """Takes every flag for a mine."""
    for cell, _ in position.clues():
        if safes := position.targets(Move.chord(cell)):
            return [Move.reveal(safe, risk=0) for safe in safes]
    return unflagging(by_lot)(position, rng)


def flag_blind(position, rng):
    """Knows only the symbols of its own games."""
    if "F" in str(position):
        raise KeyError("F")
    return by_lot(position, rng)


def up_to_expert(position, rng):
    seen = [[0] * 30 for _ in range(16)]
    for row, col in position.hidden:
        seen[row][col] = 1
    return unflagging(by_lot)(position, rng)


def up_to_400_cells(position, rng):
    assert position.rules.rows * position.rules.cols <= 400
    return unflagging(by_lot)(position, rng)


def shown_by(error, strategy):
    """Run the code that a message ends in, and return how the game came out."""
    *steps, last = str(error).rpartition("To see it: ")[2].splitlines()
    names = {"play": play, "strategy": strategy}
    exec("\n".join(["from minesweeper import FirstClick, Game, Rules", *steps]), names)
    return eval(last, names)


@pytest.mark.parametrize(
    "strategy", [unflagging(by_lot), FreshQueue(), FirstOf(only_certain, unflagging(top_left))]
)
def test_a_sound_strategy_passes_however_weak(strategy):
    assert check_strategy(strategy) is None


@pytest.mark.parametrize(
    ("strategy", "fault"),
    [
        (lambda position, rng: 1 / 0, "failed with ZeroDivisionError"),
        (lambda position, rng: Move.reveal((0, 0)), "a list of moves"),
        (lambda position, rng: [Move.flag((0, 0))], "stalled"),
        (only_certain, "may_abstain=True"),
        (transposed, "off the board"),
        (overconfident, "gave a risk of 0 to a guess"),
        (Queue(), "one game in two ways"),
        (FreshQueue, r"pass FreshQueue\(\)"),
    ],
)
def test_each_fault_of_a_strategy_is_named(strategy, fault):
    with pytest.raises(AssertionError, match=fault):
        check_strategy(strategy)


def test_the_options_allow_a_part_of_an_agent_and_an_agent_for_one_board():
    assert check_strategy(only_certain, may_abstain=True) is None
    assert check_strategy(transposed, rules=Rules(rows=4, cols=4, mines=3)) is None


def test_the_message_ends_in_code_that_shows_the_fault():
    with pytest.raises(AssertionError) as caught:
        check_strategy(transposed)
    with pytest.raises(ValueError, match="off the board"):
        shown_by(caught.value, transposed)


@pytest.mark.parametrize(
    ("strategy", "fault"),
    [
        (cautious, "wrong flags, the strategy stalled.*unflag_first"),
        (trusting, "flags, the strategy gave a risk of 0 to a guess.*proves nothing"),
        (flag_blind, "right flags, the strategy failed with KeyError"),
        (lambda p, rng: [Move.reveal(min(p.hidden))], "right flags, the strategy stalled"),
        (up_to_400_cells, "(?s)another shape, the strategy failed.*rows=16, cols=30, mines=99"),
        (up_to_expert, "another shape, the strategy failed with IndexError"),
    ],
)
def test_a_fault_among_flags_or_on_other_shapes_fails_and_only_warns_if_not_strict(strategy, fault):
    with pytest.warns(UserWarning, match="To see it") as warned:
        check_strategy(strategy, strict=False)
    with pytest.raises(AssertionError, match=fault) as caught:
        check_strategy(strategy)
    assert (str(warned[0].message), warned[0].filename) == (str(caught.value), __file__)


def test_a_flag_on_a_safe_cell_is_tried_in_mid_game_and_the_message_shows_it():
    def stubborn(position, rng):
        return cautious(position, rng) if position.started else unflagging(by_lot)(position, rng)

    with pytest.raises(AssertionError, match="stalled") as caught:
        check_strategy(stubborn)
    assert shown_by(caught.value, stubborn).stop is Stop.STALLED


@pytest.mark.parametrize(
    "rules",
    [
        Rules(rows=4, cols=6, mines=5),
        Rules(rows=3, cols=3, mines=0),
        Rules(rows=1, cols=1, mines=0),
        Rules(rows=2, cols=2, mines=4, first_click="unprotected"),
    ],
    ids=str,
)
def test_a_strategy_for_one_board_meets_no_other(rules):
    def particular(position, rng):
        assert position.rules == rules
        return unflagging(by_lot)(position, rng)

    assert check_strategy(particular, rules=rules) is None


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
