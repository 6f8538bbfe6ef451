from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import (
    EXPERT,
    ContradictionError,
    Game,
    IllegalMoveError,
    RulesError,
    Safest,
    Sentence,
    TooComplexError,
    analyze,
    analyze_sentences,
    play,
)
from tests import oracle
from tests.oracle import lattice, positions

LABELS = ["A", "B", 3, (0, 1), (1, 0), None, frozenset("x"), 2.5]


def sentences_of(position):
    clues = [Sentence.from_clue(position, cell) for cell, _ in position.clues()]
    return clues, Sentence(position.hidden, position.rules.mines)


def brute_force(blocks, sentences, weight=lambda mines: 1):
    """Try every count of mines in each block. A sentence holds whole blocks."""
    whole, parts = 0, [0] * len(blocks)
    for counts in product(*[range(len(block) + 1) for block in blocks]):
        held = list(zip(blocks, counts, strict=True))
        if all(sum(n for block, n in held if block[0] in s.cells) == s.count for s in sentences):
            ways = weight(sum(counts))
            for block, n in held:
                ways *= comb(len(block), n)
            whole += ways
            parts = [p + ways * Fraction(n, len(b)) for p, (b, n) in zip(parts, held, strict=True)]
    if not whole:
        return None
    return {cell: part / whole for block, part in zip(blocks, parts, strict=True) for cell in block}


def assert_agrees(sentences, expected, **options):
    if expected is None:
        with pytest.raises(ContradictionError):
            analyze_sentences(sentences, **options)
        return
    odds = analyze_sentences(sentences, **options)
    named = {cell for s in [*sentences, options.get("total")] if s for cell in s.cells}
    assert {cell: odds.fraction(cell) for cell in named} == {c: expected[c] for c in named}
    assert odds.probabilities == {cell: float(expected[cell]) for cell in named}
    assert odds.safes == {cell for cell in named if expected[cell] == 0}
    assert odds.mines == {cell for cell in named if expected[cell] == 1}


def random_sentences(rng, blocks, how_many):
    """Mostly true of one layout, and now and then off by one."""
    density = rng.choice([0.3, 0.7])
    mines = {cell for block in blocks for cell in block if rng.random() < density}
    found = []
    for _ in range(how_many):
        cells = {cell for block in blocks if rng.random() < 0.5 for cell in block}
        count = len(cells & mines) + (rng.random() < 0.1)
        found.append(Sentence(cells, min(count, len(cells))))
    return found, len(mines)


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_any_sentences_over_any_labels_match_brute_force(rng):
    blocks = [[label] for label in LABELS]
    (partial, *sentences), mines = random_sentences(rng, blocks, rng.randint(1, 6))
    total = rng.choice([Sentence(set(LABELS), min(mines + rng.randint(0, 1), 8)), partial])
    assert_agrees(sentences, brute_force(blocks, [*sentences, total]), total=total)
    assert_agrees(sentences, brute_force(blocks, sentences))
    at_a_fifth = brute_force(blocks, sentences, lambda mines: Fraction(1, 4) ** mines)
    assert_agrees(sentences, at_a_fifth, density=0.2)


def test_large_sentences_and_counts_match_brute_force():
    large = 0
    for seed in range(25):
        rng = Random(seed)
        blocks = [[f"{name}{n}" for n in range(rng.randint(1, 14))] for name in "abcd"]
        sentences, mines = random_sentences(rng, blocks, 2)
        total = Sentence({cell for block in blocks for cell in block}, mines)
        assert_agrees(sentences, brute_force(blocks, [*sentences, total]), total=total)
        large += any(len(s.cells) >= 26 and s.count > 15 for s in sentences)
    assert large


@settings(max_examples=60)
@given(positions())
def test_the_sentences_of_a_small_position_give_its_odds(position):
    clues, total = sentences_of(position)
    assert analyze_sentences(clues, total=total).probabilities == analyze(position).probabilities


def test_the_sentences_of_expert_positions_and_a_lattice_give_their_odds():
    met = [lattice(9, 30, 50, seed=1)]

    def watched(position, rng):
        met.append(position)
        return Safest()(position, rng)

    play(Game(EXPERT, seed=3), watched)
    for position in met[::3]:
        clues, total = sentences_of(position)
        odds, expected = analyze_sentences(clues, total=total), analyze(position)
        assert odds.probabilities == expected.probabilities
        assert (odds.safes, odds.mines) == (expected.safes, expected.mines)


def test_a_contradiction_names_just_the_sentences_at_fault():
    triangle = [Sentence("AB", 1), Sentence("BC", 1), Sentence("AC", 1)]
    with pytest.raises(ContradictionError) as caught:
        analyze_sentences([Sentence("CDE", 1), *triangle, Sentence("XY", 1)])
    assert all(str(sentence) in str(caught.value) for sentence in triangle)
    assert not set("DEXY") & set(str(caught.value))
    with pytest.raises(ContradictionError, match="cannot be 4 mines: the sentences allow 1 to 3"):
        analyze_sentences(triangle[:2], total=Sentence("ABCD", 4))


def test_a_cell_in_no_sentence_has_the_density_or_is_refused():
    assert analyze_sentences([Sentence("AB", 1)], density=0.2).fraction("Z") == Fraction(1, 5)
    with pytest.raises(IllegalMoveError, match="Z is in no sentence"):
        analyze_sentences([Sentence("AB", 1)]).probability("Z")


@pytest.mark.parametrize(
    ("sentences", "options", "error", "words"),
    [
        ([("AB", 1)], {}, TypeError, "not a Sentence"),
        (Sentence("AB", 1), {}, TypeError, "a list of sentences"),
        ([], {"total": 10}, TypeError, "total is a Sentence"),
        ([], {"density": 0}, RulesError, "above 0 and below 1"),
        ([], {"density": "0.2"}, RulesError, "above 0 and below 1"),
        ([], {"density": 0.2, "total": Sentence("A", 1)}, RulesError, "not both"),
        ([Sentence("ABC", 1), Sentence("CDE", 1)], {"budget": 3}, TooComplexError, "3 steps"),
        ([Sentence(range(50_000), 10_000)], {}, TooComplexError, "steps"),
    ],
)
def test_bad_input_is_refused(sentences, options, error, words):
    with pytest.raises(error, match=words):
        analyze_sentences(sentences, **options)


@given(oracle.positions(), st.integers(-9, 9), st.integers(-9, 9))
def test_coordinates_may_be_negative(position, down, across):
    def moved(cells):
        return {(row + down, col + across) for row, col in cells}

    told = [Sentence.from_clue(position, cell) for cell, _ in position.clues()]
    sentences = [Sentence(moved(each.cells), each.count) for each in told]
    odds = analyze_sentences(
        sentences, total=Sentence(moved(position.hidden), position.rules.mines)
    )
    layouts = oracle.layouts(position)
    for row, col in position.hidden:
        exact = Fraction(sum((row, col) in each for each in layouts), len(layouts))
        assert odds.fraction((row + down, col + across)) == exact


@pytest.mark.parametrize("known", [{}, {"safe": "B"}, {"mines": "E", "safe": "A"}])
@pytest.mark.parametrize("prior", [{}, {"density": 0.25}, {"total": Sentence("ABCDEFGH", 4)}])
def test_samples_follow_the_odds(prior, known):
    sentences, rng = [Sentence("ABC", 1), Sentence("CDEF", 2)], Random(5)
    everything = [*sentences, *([prior["total"]] if "total" in prior else [])]
    cells = sorted(frozenset().union(*[each.cells for each in everything]))
    weights = {
        mines: Fraction(1, 3) ** len(mines) if "density" in prior else 1
        for count in range(len(cells) + 1)
        for mines in map(frozenset, combinations(cells, count))
        if all(len(mines & each.cells) == each.count for each in everything)
        and mines.isdisjoint(known.get("safe", ""))
        and mines.issuperset(known.get("mines", ""))
    }
    odds = analyze_sentences(sentences, **prior)
    oracle.assert_drawn_as(Counter(odds.sample(rng, **known) for _ in range(500)), weights)


def test_a_sample_that_cannot_be_is_refused():
    odds = analyze_sentences([Sentence("AB", 1)])
    with pytest.raises(ContradictionError, match="no mine on A and no mine on B"):
        odds.sample(Random(0), safe="AB")
    with pytest.raises(ValueError, match="Z is in no sentence"):
        odds.sample(Random(0), mines="Z")
