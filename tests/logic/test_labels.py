import os
import subprocess
import sys
from enum import Enum
from random import Random
from typing import NamedTuple

import pytest

from minesweeper import IllegalMoveError, KnowledgeBase, Sentence
from tests.logic.puzzles import fitting, holding, random_sentences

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
