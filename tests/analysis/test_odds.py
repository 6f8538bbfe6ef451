import json
import pickle
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import (
    EXPERT,
    ContradictionError,
    IllegalMoveError,
    Position,
    Rules,
    TooComplexError,
    analyze,
)
from minesweeper.analysis.indexed_odds import certain
from minesweeper.analysis.odds import estimate
from minesweeper.analysis.totals import chance
from minesweeper.formats import parse_position
from tests import oracle
from tests.oracle import count_layouts, lattice, layouts, number, position_from, positions


def assert_describes(analysis, possible):
    assert analysis.layouts == len(possible)
    hidden = analysis.position.hidden
    shares = {
        cell: Fraction(sum(cell in mines for mines in possible), len(possible)) for cell in hidden
    }
    assert {cell: analysis.fraction(cell) for cell in hidden} == shares
    assert all(analysis.probability(cell) == float(shares[cell]) for cell in hidden)
    assert analysis.safes == {cell for cell in hidden if shares[cell] == 0}
    assert analysis.mines == {cell for cell in hidden if shares[cell] == 1}
    assert analysis.sample(Random(0)) in possible


@settings(max_examples=300)
@given(positions())
def test_odds_agree_with_brute_force(position):
    assert_describes(analyze(position), layouts(position))


@settings(max_examples=150)
@given(positions(), st.randoms())
def test_outcomes_and_their_outcomes_agree_with_brute_force(position, rng):
    analysis, possible = analyze(position), layouts(position)
    for _ in range(3):
        if not analysis.position.hidden:
            break
        cell = rng.choice(sorted(analysis.position.hidden))
        safe = [mines for mines in possible if cell not in mines]
        outcomes = analysis.outcomes(cell)
        assert set(outcomes) == {number(mines, cell) for mines in safe}
        for shown, outcome in outcomes.items():
            assert outcome.position.number(cell) == shown
            possible = [mines for mines in safe if number(mines, cell) == shown]
            assert_describes(outcome, possible)
            analysis = outcome


@settings(max_examples=300)
@given(positions(), st.randoms())
def test_a_position_raises_just_when_no_layout_fits(position, rng):
    numbers = position.numbers()
    for cell in rng.sample(sorted(numbers), min(len(numbers), 2)):
        numbers[cell] = min(8, max(0, numbers[cell] + rng.choice([-1, 0, 1])))
    position = Position(position.rules, numbers)
    if possible := layouts(position):
        assert_describes(analyze(position), possible)
    else:
        with pytest.raises(ContradictionError, match=r"at \(\d, \d\)|allow a total of \d"):
            analyze(position)


@given(positions())
def test_certain_cells_and_estimates_never_claim_too_much(position):
    odds = analyze(position)
    safes, mines = certain(position)
    assert safes <= odds.safes
    assert mines <= odds.mines
    assert bool(safes) == bool(odds.safes)
    rough = estimate(position)
    assert rough.keys() == position.hidden
    assert all(odds.probability(cell) == risk for cell, risk in rough.items() if risk in (0, 1))


def test_odds_agree_with_ms_toollib_on_expert_games():
    ms_toollib = pytest.importorskip("ms_toollib")
    from tests.benchmarks.yardstick import as_grid, guess_positions

    for position in guess_positions(25):
        theirs, _ = ms_toollib.cal_probability_onboard(as_grid(position), 99)
        odds = analyze(position)
        assert max(abs(odds.probability((r, c)) - theirs[r][c]) for r, c in position.hidden) < 1e-9


def test_every_corpus_position_matches_its_answer(corpus):
    answers = json.loads((corpus / "positions/answers.json").read_text(encoding="utf-8"))
    assert len(answers) == len(list(corpus.glob("positions/*.mine")))
    for name, answer in answers.items():
        position = parse_position((corpus / "positions" / name).read_text(encoding="utf-8"))
        odds, right = analyze(position), answer["probabilities"]
        assert max(abs(odds.probability((r, c)) - right[r][c]) for r, c in position.hidden) < 1e-9
        if "layouts" in answer:
            assert odds.layouts == int(answer["layouts"])
        else:
            certain_cells = [
                {(r, c) for r, c in position.hidden if right[r][c] == p} for p in (0, 1)
            ]
            assert odds.layouts == count_layouts(position, *certain_cells)


def test_the_mine_total_counts():
    assert analyze(position_from("H1H1HHH", 1)).mines == {(0, 2)}
    odds = analyze(position_from("H1H1HHH", 2))
    assert [3 * odds.fraction((0, col)) for col in (0, 2, 4, 5, 6)] == [1, 2, 1, 1, 1]


@pytest.mark.parametrize(("side", "mines"), [(100, 2000), (300, 18000)])
def test_huge_counts_do_not_overflow(side, mines):
    odds = analyze(Position(Rules(rows=side, cols=side, mines=mines), {(0, 0): 1}))
    assert odds.fraction((1, 1)) == Fraction(1, 3)
    assert odds.fraction((50, 50)) == Fraction(mines - 1, side * side - 4)
    assert "Analysis" in repr(odds)
    if side == 100:
        assert odds.layouts == 3 * comb(9996, 1999)


def test_a_fifty_fifty_has_no_safe_cell():
    odds = analyze(position_from("11/HH", 1))
    assert (odds.safes, odds.probability((1, 0)), odds.probability((1, 1))) == (set(), 0.5, 0.5)


def test_a_mine_is_never_inferred_safe():
    assert analyze(position_from("1H2H", 2)).mines == {(0, 1), (0, 3)}
    assert analyze(position_from("HHH/121", 2)).safes == {(0, 1)}


def test_a_chance_is_never_rounded_to_a_certainty():
    assert 0 < chance(1, 10**400) < chance(10**400 - 1, 10**400) < 1


@pytest.mark.parametrize(
    ("text", "mines", "message"),
    [
        ("12/HH", 1, "the 1 at (0, 0) and the 2 at (0, 1) touch the same hidden cells, so both"),
        ("1H/HH", 3, "cannot hold 3 mines: the numbers allow a total of 1"),
        ("10/00", 1, "the 1 at (0, 0) touches only 0 hidden cells"),
        ("H1H1HHH", 5, "allow a total of 1 to 4"),
        ("0H1H0H1H1H", 3, "the 0 at (0, 0), the 1 at (0, 2) and the 0 at (0, 4) cannot all"),
    ],
)
def test_an_impossible_position_names_its_cause(text, mines, message):
    with pytest.raises(ContradictionError) as caught:
        analyze(position_from(text, mines))
    assert message in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_samples_are_uniform():
    position = position_from("1HHHH2H/HH2HHHH/HHHHHH1", 5)
    possible = layouts(position)
    odds, rng = analyze(position), Random(1)
    drawn = Counter(odds.sample(rng) for _ in range(30 * len(possible)))
    assert drawn.keys() == set(possible)
    chi_squared = sum((times - 30) ** 2 / 30 for times in drawn.values())
    assert abs(chi_squared - len(possible)) < 4 * (2 * len(possible)) ** 0.5


def test_a_lattice_has_the_same_odds_in_either_orientation():
    wide = lattice(16, 30, 99, seed=3)
    turned = {(col, row): shown for (row, col), shown in wide.numbers().items()}
    tall = analyze(Position(Rules(rows=30, cols=16, mines=99), turned))
    odds = analyze(wide)
    assert odds.layouts == tall.layouts
    assert all(odds.probability((r, c)) == tall.probability((c, r)) for r, c in wide.hidden)
    assert sum(map(odds.probability, wide.hidden)) == pytest.approx(99, abs=1e-9)


def test_a_budget_is_charged_the_same_whatever_ran_before():
    position = lattice(9, 9, 20, seed=1)
    for _, budget in product(range(2), [50, 51]):
        with pytest.raises(TooComplexError, match=f"more than {budget} steps"):
            analyze(position, budget=budget)
        assert analyze(position).layouts > 0


def test_an_open_cell_has_no_risk_and_no_outcomes():
    odds = analyze(Position(EXPERT, {(0, 0): 1}))
    assert odds.probability((0, 0)) == 0
    with pytest.raises(IllegalMoveError, match="already open"):
        odds.outcomes((0, 0))
    with pytest.raises(IllegalMoveError, match="off the board"):
        odds.probability((-1, 0))


@given(positions())
def test_the_frontier_interior_and_components_match_brute_force(position):
    odds, possible, rules = analyze(position), layouts(position), position.rules
    risks = {c: sum(c in mines for mines in possible) / len(possible) for c in position.hidden}
    assert list(odds.probabilities.items()) == sorted(risks.items())
    undecided = {cell for cell, risk in risks.items() if 0 < risk < 1}
    parts = []
    for clue in position.numbers():
        if cells := undecided.intersection(rules.neighbors(clue)):
            joined = cells.union(*[part for part in parts if part & cells])
            parts = [part for part in parts if not part & cells] + [joined]
    assert list(odds.components) == sorted(parts, key=min)
    assert (odds.frontier, odds.interior) == (set().union(*parts), undecided.difference(*parts))
    for cell in sorted(undecided)[:2]:
        for after in odds.outcomes(cell).values():
            anew = analyze(after.position)
            assert (after.components, after.interior) == (anew.components, anew.interior)
            assert after.probabilities == anew.probabilities


@given(oracle.positions(), st.randoms(), st.sampled_from(["known_mines", "exploded"]))
def test_mines_on_show_are_trusted(position, rng, kind):
    mines = sorted(rng.choice(oracle.layouts(position)))
    shown = rng.sample(mines, rng.randint(0, len(mines)))
    position = Position(position.rules, position.numbers(), **{kind: shown})
    layouts, odds = oracle.layouts(position), analyze(position)
    for cell in position.hidden:
        assert odds.fraction(cell) == Fraction(sum(cell in each for each in layouts), len(layouts))


@given(oracle.positions(), st.randoms())
def test_a_sample_has_the_cells_asked_for_or_says_that_no_layout_does(position, rng):
    safe, mines = (rng.sample(position.rules.cells(), rng.randint(0, 2)) for _ in "12")
    fitting = [m for m in oracle.layouts(position) if m.isdisjoint(safe) and m.issuperset(mines)]
    if fitting:
        assert analyze(position).sample(Random(0), safe=safe, mines=mines) in fitting
    else:
        with pytest.raises(ContradictionError, match="no layout that fits has"):
            analyze(position).sample(Random(0), safe=safe, mines=mines)


@pytest.mark.parametrize(
    ("safe", "mines"), [([(0, 2)], []), ([], [(1, 6)]), ([(0, 6)], [(1, 0)]), ([], [(1, 4)])]
)
def test_samples_with_given_cells_are_uniform(safe, mines):
    position, rng = oracle.position_from("H1HHHHH/HHH2HHH", 4), Random(3)
    fitting = [m for m in oracle.layouts(position) if m.isdisjoint(safe) and m.issuperset(mines)]
    odds = analyze(position)
    drawn = Counter(odds.sample(rng, safe=safe, mines=mines) for _ in range(20 * len(fitting)))
    oracle.assert_drawn_as(drawn, dict.fromkeys(fitting, 1))
