import os
import subprocess
import sys
from enum import Enum
from random import Random
from typing import NamedTuple

import pytest

from minesweeper import (
    ContradictionError,
    IllegalMoveError,
    KnowledgeBase,
    Position,
    Rules,
    RulesError,
    Sentence,
)
from tests.logic.puzzles import fitting, holding, random_sentences
from tests.oracle import position_from

A, B = (0, 1), (1, 2)


def test_a_number_speaks_of_its_eight_neighbours():
    position = Position(Rules(rows=5, cols=6, mines=5), {(2, 3): 3})
    around = {(row, col) for row in (1, 2, 3) for col in (2, 3, 4)} - {(2, 3)}
    sentence = Sentence.from_clue(position, (2, 3))
    assert (sentence.cells, sentence.count, sentence.clues) == (around, 3, {(2, 3)})


def test_a_clue_covers_flagged_cells_and_not_open_ones():
    assert Sentence.from_clue(position_from("11/FH", 1), (0, 0)) == Sentence({(1, 0), (1, 1)}, 1)


@pytest.mark.parametrize(
    ("count", "mines", "safes"), [(0, set(), {A, B}), (1, set(), set()), (2, {A, B}, set())]
)
def test_only_a_full_or_empty_sentence_knows_its_cells(count, mines, safes):
    sentence = Sentence({A, B}, count)
    assert (sentence.known_mines, sentence.known_safes) == (mines, safes)


def test_sentences_are_values():
    assert len({Sentence([A, B], 1), Sentence([list(B), A, A], 1, clues=[(0, 0)])}) == 1
    assert eval(repr(Sentence([A, B], 1))) == Sentence([A, B], 1)
    with pytest.raises(AttributeError):
        Sentence([A], 1).count = 0


def test_it_prints_in_order_and_briefly():
    assert str(Sentence([B, A], 1)) == "{(0, 1), (1, 2)} = 1"
    row = Sentence([(0, col) for col in range(2000)], 9)
    assert str(row) == "{(0, 0), (0, 1), (0, 2), and 1,997 more} = 9"


@pytest.mark.parametrize(
    ("cells", "count", "error"),
    [
        ([A], 2, ContradictionError),
        ([A], -1, ContradictionError),
        ([A], 0.5, RulesError),
        (A, 1, IllegalMoveError),
    ],
)
def test_nonsense_is_refused(cells, count, error):
    with pytest.raises(error):
        Sentence(cells, count)


def test_a_hidden_cell_is_no_clue():
    with pytest.raises(IllegalMoveError, match=r"\(0, 1\) is hidden"):
        Sentence.from_clue(position_from("1H", 1), (0, 1))


Suit = Enum("Suit", "CLUBS HEARTS SPADES")


class Hexagon(NamedTuple):
    q: int
    r: int


MIXED = ["A", 7, None, (0, 1), ("x", 1), 2j, Suit.CLUBS, Suit.HEARTS, frozenset("ab"), object()]


@pytest.mark.parametrize(
    "labels",
    [MIXED, range(10), "ABCDEFGHIJ", [frozenset({n, n + 1}) for n in range(10)]],
    ids=["mixed", "numbers", "letters", "sets"],
)
def test_what_is_inferred_about_any_labels_holds_in_every_layout(labels):
    known = 0
    for seed in range(15):
        sentences, total = random_sentences(list(labels), Random(seed))
        knowledge = holding(*sentences, total=total)
        knowledge.infer()
        known += len(knowledge.mines | knowledge.safes)
        for layout in fitting([*sentences, total]):
            assert knowledge.mines <= layout
            assert not knowledge.safes & layout
    assert known > 30


def test_labels_come_back_as_they_were_given():
    labels = [Hexagon(0, 1), frozenset({1, 2}), "ab", b"ab", range(2), (True, False, True)]
    assert {(type(c), repr(c)) for c in Sentence(labels, 1).cells} == {
        (type(label), repr(label)) for label in labels
    }


def test_coordinates_in_lists_and_arrays_become_plain_cells():
    np = pytest.importorskip("numpy")
    pairs = np.array([[0, 1], [200, 2]], dtype=np.uint8)
    for cells in (pairs, pairs.tolist(), map(tuple, pairs), (map(int, pair) for pair in pairs)):
        assert repr(Sentence(cells, np.int64(1))) == "Sentence([(0, 1), (200, 2)], 1)"
    knowledge = KnowledgeBase()
    knowledge.mark_mine([0, 1], pairs[0], pairs[1])
    assert knowledge.mines == {(0, 1), (200, 2)}
    assert knowledge.explain(pairs[1]).rule == "given"


def test_one_bare_cell_is_not_taken_for_two_labels():
    with pytest.raises(IllegalMoveError, match=r"write \{\(0, 1\)\} or \{0, 1\}"):
        Sentence((0, 1), 1)
    assert Sentence([0, 1], 1).cells == {0, 1}


@pytest.mark.parametrize("label", [{"A"}, [(0, 1), (0, 2)], [0.5, 1], {0, 1}, (0, [1]), {}])
def test_what_is_neither_hashable_nor_coordinates_is_refused(label):
    with pytest.raises(IllegalMoveError, match="another hashable label"):
        KnowledgeBase().mark_safe(label)


def test_marking_does_not_take_half_a_cell_or_a_set_of_cells_for_a_new_label():
    knowledge = holding(Sentence([(0, 1), (0, 2), 5, 6, frozenset({5})], 1))
    with pytest.raises(IllegalMoveError, match=r"\(0, 1\) as one argument"):
        knowledge.mark_safe(0, 1)
    with pytest.raises(IllegalMoveError, match=r"\*cells"):
        knowledge.mark_mine(frozenset({(0, 1), (0, 2)}))
    knowledge.mark_safe(5, 6)
    knowledge.mark_safe(frozenset({5}))
    assert knowledge.sentences == (Sentence([(0, 1), (0, 2)], 1),)


def test_any_labels_print_in_order():
    assert (
        str(Sentence({"B", 10, "A", 9, None, ("x", 1)}, 2)) == "{None, 9, 10, A, B, ('x', 1)} = 2"
    )
    assert str(Sentence({"two\nlines"}, 0)) == r"{two\nlines} = 0"
    sentence = Sentence({frozenset("ba"), "A", (1,), frozenset()}, 1)
    assert eval(repr(sentence)) == sentence


REASONING = """
from random import Random
from tests.logic.puzzles import holding, random_sentences

class Node:
    def __init__(self, name): self.name = name
    def __repr__(self): return self.name

letters = list("ABCDEFGHIJKL")
sets = [frozenset({letter, "Z"}) for letter in letters]
nodes = list(map(Node, letters))
for labels in (letters, sets, nodes, [*letters[:4], *sets[:4], *nodes[8:], 1, (1, "a"), (1, 2)]):
    for seed in range(15):
        sentences, total = random_sentences(labels, Random(seed))
        knowledge = holding(*sentences, total=total)
        print(*knowledge.infer(), knowledge, *map(knowledge.proof, labels))
"""


@pytest.mark.slow
def test_reasoning_does_not_depend_on_the_hash_seed(request):
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", REASONING],
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=request.config.rootpath,
        )
        for seed in "12"
    )
    assert b"mine count" in first
    assert first == second


@pytest.mark.parametrize("name", ["A1", "12", "r0c1", "A,B", "top left"])
def test_a_string_that_is_not_letters_alone_is_refused_as_a_set_of_cells(name):
    with pytest.raises(IllegalMoveError, match=f'write {{"{name}"}}'.replace("{", r"\{")):
        Sentence(name, 1)
    assert Sentence({name}, 1).known_mines == {name}


@pytest.mark.parametrize("letters", ["", "7", "AB", "éß"])
def test_letters_alone_or_one_character_give_their_cells(letters):
    assert Sentence(letters, 0).cells == set(letters)
