import pickle
from itertools import combinations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from minesweeper import ContradictionError, Position, Sentence, analyze, analyze_sentences
from tests import oracle


def error_of(position):
    with pytest.raises(ContradictionError) as caught:
        analyze(position)
    return caught.value


def can_hold(position, clues, totals):
    """Say by brute force whether some layout fits just these clues."""
    return any(
        all(oracle.number(mines, cell) == position.number(cell) for cell in clues)
        for total in totals
        for mines in combinations(position.hidden, total)
    )


@given(oracle.positions(max_hidden=8), st.randoms())
def test_the_clues_named_for_a_mistyped_digit_clash_and_each_is_needed(position, rng):
    assume(numbers := position.numbers())
    mistyped = Position(position.rules, numbers | {rng.choice(sorted(numbers)): rng.randrange(5)})
    assume(not oracle.layouts(mistyped))
    cells, totals = error_of(mistyped).cells, range(len(position.hidden) + 1)
    if can_hold(mistyped, numbers, totals):
        totals = [position.rules.mines]
    assert not can_hold(mistyped, cells, totals)
    assert all(can_hold(mistyped, cells - {cell}, totals) for cell in cells)


def test_a_number_below_its_known_mines_is_named():
    error = pickle.loads(pickle.dumps(error_of(oracle.position_from("*1*H", 2))))
    assert (str(error), error.cells) == ("the 1 at (0, 1) touches 2 known mines", {(0, 1)})


def test_sentences_that_clash_give_their_clues():
    sentences = [Sentence("AB", count, clues=[(0, count)]) for count in (0, 1)]
    with pytest.raises(ContradictionError) as caught:
        analyze_sentences([*sentences, Sentence("CD", 1, clues=[(5, 5)])])
    assert caught.value.cells == {(0, 0), (0, 1)}
