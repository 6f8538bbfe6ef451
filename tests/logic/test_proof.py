from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import Inference, KnowledgeBase, Sentence
from minesweeper.logic import INFERENCE_RULES
from tests.logic.puzzles import fitting, holding, random_sentences
from tests.oracle import position_from, positions


def entails(premises, conclusion):
    layouts = fitting(premises, also=conclusion.cells)
    return all(len(mines & conclusion.cells) == conclusion.count for mines in layouts)


def assert_proofs_are_whole(knowledge, givens):
    for cell in knowledge.mines | knowledge.safes:
        proof, established = knowledge.proof(cell), set(givens)
        last = proof[-1].conclusion
        assert cell in (last.known_mines if cell in knowledge.mines else last.known_safes)
        assert len({step.conclusion for step in proof}) == len(proof)
        for place, step in enumerate(proof, 1):
            if step.premises:
                assert established.issuperset(step.premises)
                assert entails(step.premises, step.conclusion)
            else:
                assert step.conclusion in givens
            assert step is proof[-1] or any(step.conclusion in s.premises for s in proof[place:])
            established.add(step.conclusion)


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.permutations(INFERENCE_RULES), st.booleans())
def test_each_step_follows_from_earlier_ones_and_is_used(rng, rules, with_total):
    sentences, total = random_sentences(list("ABCDEFGH"), rng)
    knowledge = KnowledgeBase(rules, total=total if with_total else None)
    safe = min(total.cells - min(fitting([*sentences, total]), key=sorted))
    for sentence in sentences:  # Proofs are asked for along the way, as a student would.
        knowledge.add(sentence)
        knowledge.infer()
        knowledge.proof(safe)
    knowledge.mark_safe(safe)
    knowledge.infer()
    assert_proofs_are_whole(knowledge, [*sentences, total, Sentence([safe], 0)])


@settings(max_examples=40)
@given(positions(max_hidden=8))
def test_a_proof_about_a_position_starts_from_its_numbers(position):
    knowledge = KnowledgeBase.from_position(position)
    knowledge.infer()
    numbers = [Sentence.from_clue(position, cell) for cell, _ in position.clues()]
    assert_proofs_are_whole(knowledge, [*numbers, Sentence(position.hidden, position.rules.mines)])


def test_the_proof_of_a_cell_beside_a_satisfied_number_shows_the_mine():
    knowledge = KnowledgeBase.from_position(position_from("1H1HHH", 2))
    knowledge.infer()
    assert str(knowledge.proof((0, 3))).splitlines() == [
        "1. all mines: {(0, 1)} = 1 from (0, 0), so (0, 1) is a mine",
        "2. all safe: {(0, 1), (0, 3)} = 1 from (0, 2) and {(0, 1)} = 1 from (0, 0), "
        "so {(0, 3)} = 0",
    ]


def test_a_step_is_left_out_if_a_later_one_shows_as_much():
    knowledge = KnowledgeBase()
    for sentence in (Sentence("A", 1), Sentence("AB", 2), Sentence("ABZ", 2)):
        knowledge.add(sentence)
    knowledge.infer()
    assert [step.conclusion for step in knowledge.proof("Z")] == [
        Sentence("AB", 2),
        Sentence("Z", 0),
    ]


def test_known_cells_leave_a_sentence_in_a_step_of_their_own():
    knowledge = holding(Sentence("ABC", 2), Sentence("BCD", 1))
    knowledge.mark_mine("A")
    knowledge.infer()
    assert str(knowledge.proof("D")).splitlines() == [
        "1. given: {A} = 1",
        "2. known cells: {A, B, C} = 2 and {A} = 1, so {B, C} = 1",
        "3. subset difference: {B, C} = 1 and {B, C, D} = 1, so {D} = 0",
    ]


def test_an_unknown_cell_has_no_steps():
    assert not holding(Sentence("AB", 1)).proof("A")


def test_a_copy_proves_from_its_own_suppositions():
    knowledge = holding(Sentence("AB", 1))
    supposing = knowledge.copy()
    supposing.mark_mine("A")
    supposing.infer()
    assert [step.rule for step in supposing.proof("B")] == ["given", "all safe"]
    assert not knowledge.proof("B")


def test_a_premise_that_a_rule_made_up_is_shown_as_it_is():
    decree = Inference("decree", [Sentence("XY", 1), Sentence([], 0)], Sentence("A", 1))
    knowledge = KnowledgeBase([lambda news, knowledge: [decree]])
    knowledge.infer()
    assert list(knowledge.proof("A")) == [decree]


def test_a_proof_can_be_longer_than_the_call_stack():
    knowledge = holding(Sentence([0], 1), *[Sentence([n, n + 1], 1) for n in range(1100)])
    knowledge.infer()
    assert len(knowledge.proof(1100)) == 1101


def test_a_notebook_shows_a_table_in_which_labels_stay_text():
    knowledge = holding(Sentence(["<b>"], 1), Sentence(["<b>", "C"], 1))
    knowledge.infer()
    table = knowledge.proof("C")._repr_html_()
    assert table.count("<tr>") == 3
    assert "&lt;b&gt;" in table
    assert "<b>" not in table
