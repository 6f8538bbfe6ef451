import pytest

from minesweeper import ContradictionError, IllegalMoveError, Position, Rules, RulesError, Sentence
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
