import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from minesweeper import (
    EXPERT,
    ContradictionError,
    Fragment,
    Game,
    IllegalMoveError,
    RulesError,
    Safest,
    analyze,
    play,
)
from minesweeper.render import tiles, to_svg, to_text
from tests import oracle

SIDES = ["top", "left", "bottom", "right"]


def fragment_from(text, **options):
    return Fragment.from_grid(text.split("/"), hidden="H", flag="F", **options)


def cropped(position, top, left, rows, cols):
    grid = [row[left : left + cols] for row in position.to_grid()[top : top + rows]]
    ends = (
        top == 0,
        left == 0,
        top + rows >= position.rules.rows,
        left + cols >= position.rules.cols,
    )
    return Fragment.from_grid(
        grid, edges=[side for side, end in zip(SIDES, ends, strict=True) if end]
    )


def weighted_layouts(fragment):
    """Try every layout of the fragment and of a ring of cells past its open sides."""
    top, left, bottom, right = (side not in fragment.edges for side in SIDES)
    area = product(range(-top, fragment.rows + bottom), range(-left, fragment.cols + right))
    numbers, density = fragment.numbers(), Fraction(str(fragment.density))
    cells, weights = [cell for cell in area if cell not in numbers], Counter()
    assume(len(cells) <= 10)
    for count in range(len(cells) + 1):
        for mines in map(frozenset, combinations(cells, count)):
            if all(oracle.number(mines, cell) == shown for cell, shown in numbers.items()):
                weights[mines & fragment.hidden] += (density / (1 - density)) ** count
    return weights


@settings(max_examples=60)
@given(oracle.positions(3, 4), st.tuples(*[st.integers(0, 1)] * 2, *[st.integers(2, 4)] * 2))
def test_the_odds_are_those_of_brute_force(position, box):
    assume(box[0] < position.rules.rows)
    fragment = cropped(position, *box)
    weights, odds = weighted_layouts(fragment), analyze(fragment)
    for cell in fragment.hidden:
        exact = sum(w for mines, w in weights.items() if cell in mines) / sum(weights.values())
        assert odds.fraction(cell) == exact
        assert (cell in odds.safes, cell in odds.mines) == (exact == 0, exact == 1)
    assert list(odds.probabilities) == sorted(fragment.hidden)


def test_what_is_certain_in_a_crop_of_a_real_game_is_certain_on_the_whole_board():
    rng, found = Random(1), 0
    for seed in range(6):
        events = []
        play(Game(EXPERT, seed=seed, observers=[events.append]), Safest())
        for position in [event.position for event in events[1:-2:15]]:
            whole = analyze(position)
            for _ in range(4):
                top, left = rng.randrange(14), rng.randrange(28)
                odds = analyze(cropped(position, top, left, rng.randint(2, 9), rng.randint(2, 9)))
                assert {(r + top, c + left) for r, c in odds.safes} <= whole.safes
                assert {(r + top, c + left) for r, c in odds.mines} <= whole.mines
                found += len(odds.safes) + len(odds.mines)
    assert found > 500


def test_a_side_is_open_unless_it_is_named():
    assert not analyze(fragment_from("11H/HHH", edges=["top"])).safes
    assert analyze(fragment_from("11H/HHH", edges=["top", "left"])).safes == {(0, 2), (1, 2)}


def test_known_mines_are_trusted_and_flags_are_not():
    assert not analyze(Fragment(1, 3, {(0, 1): 1}, flags=[(0, 0)])).safes
    odds = analyze(Fragment(1, 3, {(0, 1): 1}, known_mines=[(0, 0)]))
    assert (odds.safes, odds.mines) == ({(0, 2)}, {(0, 0)})


@pytest.mark.parametrize("given", [{}, {"safe": [(0, 4)]}, {"mines": [(0, 4), (0, 0)]}])
def test_samples_follow_the_density(given):
    edges = ["top", "bottom", "right"]
    fragment, rng = fragment_from("H1HHH", edges=edges, density=0.4), Random(2)
    chances = {(0, 0): 1, (0, 2): 1}
    weights = {
        frozenset({one, *rest}): Fraction(2, 3) ** len(rest)
        for one, rest in product(chances, [(), [(0, 3)], [(0, 4)], [(0, 3), (0, 4)]])
    }
    safe, mines = given.get("safe", ()), given.get("mines", ())
    weights = {m: w for m, w in weights.items() if m.isdisjoint(safe) and m.issuperset(mines)}
    odds = analyze(fragment)
    oracle.assert_drawn_as(Counter(odds.sample(rng, **given) for _ in range(600)), weights)


@pytest.mark.parametrize(
    ("text", "message", "cells"),
    [
        ("000/010/000", r"the 1 at \(1, 1\) touches only 0 hidden cells", {(1, 1)}),
        ("HHHH/H06H/HHHH", r"the 0 at \(1, 1\) and the 6 at \(1, 2\) cannot", {(1, 1), (1, 2)}),
    ],
)
def test_a_contradiction_names_its_clues(text, message, cells):
    with pytest.raises(ContradictionError, match=message) as caught:
        analyze(fragment_from(text))
    assert caught.value.cells == cells


def test_every_picture_of_its_odds_says_what_they_assume():
    fragment = fragment_from("1FH/HHH", edges=["top"], density=0.25)
    odds = analyze(fragment)
    for shown in to_text(fragment, odds=odds), to_svg(fragment, odds=odds), odds._repr_svg_():
        assert "density" in shown and "25.0%" in shown and "go on past" in shown
    assert "density" not in to_text(fragment) and "0 mines" not in fragment._repr_svg_()
    assert [tile.face for tile in tiles(fragment)[0]] == ["open", "flag", "hidden"]


def test_it_is_a_value():
    fragment = Fragment(2, 2, {(0, 0): 2}, flags=[(0, 1)], known_mines=[(1, 0)], edges="top")
    assert str(fragment) == "2F\nKH"
    assert len({fragment, eval(repr(fragment)), pickle.loads(pickle.dumps(fragment))}) == 1


def test_bad_input_is_refused_by_name():
    with pytest.raises(RulesError, match="top, left, bottom or right, not 'up'"):
        fragment_from("1H", edges=["up"])
    with pytest.raises(RulesError, match="a density is a chance"):
        fragment_from("1H", density=20)
    with pytest.raises(IllegalMoveError, match="off the board"):
        analyze(fragment_from("1H")).probability((0, 2))
