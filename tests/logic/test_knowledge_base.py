import copy
import pickle
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import ContradictionError, Inference, KnowledgeBase, Position, Rules, Sentence
from minesweeper.logic import INFERENCE_RULES
from minesweeper.logic.knowledge_base import MAX_SENTENCES_PER_CELL
from tests.logic.puzzles import holding
from tests.oracle import lattice, layouts, position_from, positions

A, B, C, D = [(0, col) for col in range(4)]


def state(knowledge):
    return knowledge.sentences, knowledge.mines, knowledge.safes, knowledge.mines_left


@settings(max_examples=300)
@given(positions(), st.permutations(INFERENCE_RULES), st.integers(1, len(INFERENCE_RULES)))
def test_all_that_any_rules_infer_holds_in_every_layout(position, rules, how_many):
    knowledge = KnowledgeBase.from_position(position, rules[:how_many])
    steps = knowledge.infer()
    claims = {
        *knowledge.sentences,
        *(s for step in steps for s in (*step.premises, step.conclusion)),
    }
    for layout in layouts(position):
        assert knowledge.mines <= layout
        assert not knowledge.safes & layout
        assert all(len(claim.cells & layout) == claim.count for claim in claims)
        assert len(knowledge.unknown & layout) == knowledge.mines_left


@given(positions(max_hidden=9))
def test_each_explanation_follows_from_its_premises_alone(position):
    knowledge = KnowledgeBase.from_position(position)
    knowledge.infer()
    for cell in knowledge.mines | knowledge.safes:
        step = knowledge.explain(cell)
        cells = sorted(position.hidden)
        subsets = (set(s) for size in range(len(cells) + 1) for s in combinations(cells, size))
        fitting = [s for s in subsets if all(len(p.cells & s) == p.count for p in step.premises)]
        assert {cell in mines for mines in fitting} == {cell in knowledge.mines}


@given(positions())
def test_inference_reaches_a_fixed_point(position):
    knowledge = KnowledgeBase.from_position(position)
    knowledge.infer()
    known = knowledge.mines | knowledge.safes
    assert not any(sentence.cells & known for sentence in knowledge.sentences)
    total = Sentence(set(knowledge.unknown), knowledge.mines_left)
    assert knowledge.infer() == holding(*knowledge.sentences, total=total).infer() == []


def test_known_cells_leave_old_and_new_sentences():
    knowledge = holding(Sentence([A, B, C, D], 2))
    knowledge.mark_mine(A)
    knowledge.mark_safe(B)
    knowledge.add(Sentence([A, B, C, (9, 9)], 2))
    assert knowledge.sentences == (Sentence([C, D], 1), Sentence([C, (9, 9)], 1))
    assert knowledge.about(D) == [Sentence([C, D], 1)]
    assert knowledge.explain(A).rule == "given"
    assert knowledge.explain(C) is None


def test_a_step_applies_only_the_simplest_rule_that_helps():
    knowledge = holding(Sentence([A], 1), Sentence([A, B], 1))
    assert [step.rule for step in knowledge.step()] == ["all mines"]
    assert [step.rule for step in knowledge.step()] == ["all safe"]
    assert knowledge.step() == []


def test_an_explanation_names_its_clues():
    knowledge = KnowledgeBase.from_position(position_from("HHH/11H", 1))
    knowledge.infer()
    assert knowledge.explain((0, 2)).clues == {(1, 0), (1, 1)}


def test_flags_are_not_trusted():
    knowledge = KnowledgeBase.from_position(position_from("11/FH", 1))
    assert knowledge.infer() == []


@pytest.mark.parametrize(
    ("text", "mines"),
    [
        ("12/HH", 1),
        ("1H/HH", 3),
        ("10/00", 1),
        ("H1H1H", 0),
        ("H1HH1HH", 1),
        ("HHH/14H", 4),
        ("HHHH/H15H/HHHH", 6),
    ],
)
def test_an_impossible_position_raises(text, mines):
    assert not layouts(position_from(text, mines))
    with pytest.raises(ContradictionError):
        KnowledgeBase.from_position(position_from(text, mines)).infer()


def test_a_contradiction_names_the_clues_at_fault():
    with pytest.raises(ContradictionError, match=r"from \(0, 0\) and .* from \(0, 1\) cannot both"):
        KnowledgeBase.from_position(position_from("12/HH", 1))


@pytest.mark.parametrize(
    "act",
    [
        lambda knowledge: knowledge.add(Sentence([A, B], 2)),
        lambda knowledge: knowledge.add(Sentence([C], 1)),
        lambda knowledge: knowledge.mark_mine(C),
        lambda knowledge: knowledge.mark_safe(A, B),
        lambda knowledge: knowledge.mark_mine(A, D),
    ],
)
def test_a_refused_fact_changes_nothing(act):
    knowledge = holding(Sentence([A, B], 1), total=Sentence([A, B, C, D], 1))
    knowledge.mark_safe(C)
    before = state(knowledge)
    with pytest.raises(ContradictionError):
        act(knowledge)
    assert state(knowledge) == before


def test_a_contradiction_is_raised_each_time_it_is_asked():
    knowledge = holding(Sentence([A, B], 0), Sentence([B, C], 2))
    for _ in range(2):
        with pytest.raises(ContradictionError):
            knowledge.infer()


def test_growth_is_bounded_even_under_a_rule_that_never_runs_dry():
    def unions(news, knowledge):
        for new in news:
            for other in knowledge.sentences:
                if not new.cells & other.cells:
                    union = Sentence(new.cells | other.cells, new.count + other.count)
                    yield Inference("union", (new, other), union)

    pairs = [Sentence([(row, 0), (row, 1)], 1) for row in range(12)]  # 4,095 unions.
    knowledge = holding(*pairs, inference_rules=[unions])
    knowledge.infer()
    crowding = Counter(cell for sentence in knowledge.sentences for cell in sentence.cells)
    assert max(crowding.values()) == MAX_SENTENCES_PER_CELL


def test_a_lattice_keeps_few_sentences():
    position = lattice(31, 31, 200, seed=1)
    knowledge = KnowledgeBase.from_position(position)
    knowledge.infer()
    assert 0 < len(knowledge.sentences) < 2 * len(position.numbers())


def test_a_pickled_copy_reasons_on_by_itself():
    knowledge = holding(Sentence([A, B], 1))
    twin = pickle.loads(pickle.dumps(knowledge))
    twin.mark_safe(A)
    twin.infer()
    assert (twin.mines, knowledge.mines) == ({B}, set())


@pytest.mark.parametrize("duplicate", [KnowledgeBase.copy, copy.copy])
def test_a_supposition_in_a_copy_leaves_the_original_as_it_was(duplicate):
    def start():
        given = Sentence("AB", 1), Sentence("BC", 1), Sentence("ABD", 1)
        return holding(*given, total=Sentence("ABCDE", 2))

    knowledge, untouched = start(), start()
    supposing = duplicate(knowledge)
    supposing.mark_mine("A")
    supposing.infer()
    assert (supposing.mines, supposing.safes) == (set("AC"), set("BDE"))
    assert state(knowledge) == state(untouched)
    assert knowledge.infer() == untouched.infer() != []
    assert knowledge.unknown == untouched.unknown


def test_printing_shows_the_sentences_and_what_is_known():
    knowledge = holding(Sentence("ABC", 2, clues="X"), total=Sentence("ABCDE", 3))
    knowledge.mark_mine("A")
    knowledge.mark_safe("Z")
    assert str(knowledge) == "{B, C} = 1 from X\ntotal: {B, C, D, E} = 2\nmines: A\nsafe: Z"
    assert str(KnowledgeBase()) == "no sentences"


def test_wrong_types_are_named():
    with pytest.raises(TypeError, match="is not a Sentence"):
        KnowledgeBase().add(({A}, 1))
    with pytest.raises(TypeError, match="is not a Sentence"):
        KnowledgeBase(total=10)
    with pytest.raises(TypeError, match="rule is a function"):
        KnowledgeBase(["all safe"])
    with pytest.raises(TypeError, match="yields Inference objects"):
        KnowledgeBase([lambda news, knowledge: [Sentence([A], 1)]]).infer()


def test_a_positions_known_mines_are_trusted_and_its_flags_are_not():
    rules, numbers = Rules(rows=1, cols=6, mines=2), {(0, 1): 1}
    known = KnowledgeBase.from_position(Position(rules, numbers, known_mines=[(0, 0)]))
    flagged = KnowledgeBase.from_position(Position(rules, numbers, flags=[(0, 0)]))
    known.infer()
    assert (known.mines, known.safes, known.mines_left) == ({(0, 0)}, {(0, 2)}, 1)
    assert flagged.infer() == []
