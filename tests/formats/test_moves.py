import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import BEGINNER, Action, FormatError, Game, Move, load_strategy, play
from minesweeper.formats import parse_move

TYPED = {
    Action.REVEAL: [
        "3 4",
        " 3,4\r\n",
        "(3, 4)",
        "[3][4]",
        "r 3 4",
        "r3c4",
        "o3,4",
        "REVEAL(3,4)",
        "Click on the cell at (3, 4).",
        "column 4, row 3",
        "open row=3 col=4",
        "Open the square in row 3 and column 4!",
        "**Move:** `reveal 3 4`",
        "```\nreveal 3 4\n```",
        "1. Reveal (3, 4) - it is safe",
        "I\N{RIGHT SINGLE QUOTATION MARK}ll open (3, 4) because it cannot be a mine.",
        "The flag at (2, 2) satisfies the 1, so we should reveal (3, 4).",
        "Since (2, 2) is a mine, I will uncover (3, 4).",
        "reveal (3, 4)\n\nExplanation: the 1 at (2, 3) already touches a mine.",
        "I could open (0, 0) or flag (1, 1).\nFinal answer: reveal (3, 4)",
        "The 1 at (2, 3) has its mine.\nAnswer: (3, 4)",
        "<think>flag (1, 1)? No.</think>\n3 4",
        "Open (0, 0)? No. <answer>reveal 3 4</answer>",
        r"Hence $\boxed{(3, 4)}$",
        '{"row": 3, "col": 4}',
    ],
    Action.FLAG: [
        "f 3 4",
        "F3,4",
        "3 4 f",
        "(3, 4): flag",
        "right-click (3, 4)",
        "Mark (3, 4) as a mine.",
        "Place a flag on row 3, column 4",
        "flag_cell(row=3, col=4)",
        "Action: flag\nRow: 3\nColumn: 4\nReason: the 1 has no other neighbour",
        "Here is my move:\n\n```text\nflag 3 4\n```",
        '{"action": "flag", "cell": [3, 4]}',
        "{'col': 4, 'row': 3, 'action': 'flag'}",
        'Sure.\n```json\n{\n "reason": "open (1, 1)? No",\n'
        ' "move": "flag",\n "row": 3,\n "col": 4\n}```',
    ],
    Action.UNFLAG: ["unflag 3 4", "u 3 4", "Remove the flag from (3, 4).", "clear flag 3 4"],
    Action.CHORD: ["chord 3 4", "Double-click (3, 4)", "middle click 3 4"],
}


@pytest.mark.parametrize(
    ("action", "text"), [(action, text) for action, texts in TYPED.items() for text in texts]
)
def test_a_move_is_read_however_it_is_typed(action, text):
    assert parse_move(text) == Move(action, (3, 4))


@pytest.mark.parametrize(
    "text",
    [
        *["", "3", "34", "f", "1 2 3", "-1 0", "3 -4", "3.5 4", "3 4.5", "B4", "c 3 4", "² ²"],
        "reveal (\N{MINUS SIGN}1, 2)",
        "9" * 5000 + " 1",
        "Do not reveal (3, 4).",
        "Never do this:\nreveal (3, 4)",
        "It is unsafe to\nreveal (3, 4)",
        "You should not, therefore, reveal (3, 4)",
        "Reveal (3, 4). That would be a mistake.",
        "Should I open (3, 4)?",
        "We must not\nreveal (3, 4)",
        "If (1, 1) is a mine, reveal (3, 4).",
        "(3, 4) is a mine",
        "(3, 4): mine",
        "The mine is at:\n(3, 4)",
        "The flag at (3, 4).",
        "Mark (3, 4) as safe",
        "Reveal (3, 4) would lose.",
        "reveal (3, 4) or (3, 5)",
        "reveal (3, 4), (3, 5)",
        "Reveal:\n- (3, 4)\n- (3, 5)",
        "flag (3, 4)\nreveal (3, 5)",
        "flag (3, 4)\nreveal (3, 4)",
        "flag or reveal (3, 4)",
        "Reveal (3, 4). Wait, (2, 2) has the lower risk.",
        "Move: reveal (3, 4)\nMove: reveal (5, 5)",
        "I will flag it.\nAnswer: (3, 4)",
        "3 4\nFlag it.",
        "Last move: reveal (3, 4)",
        "undo reveal (3, 4)",
        "<think>So reveal (3, 4).",
        "reveal x=4, y=3",
        "reveal the 3rd row, 4th column",
        "Cells are (col, row). Reveal (4, 3).",
        "Using 1-based numbers. Reveal (4, 5).",
    ],
    ids=lambda text: text[:40],
)
def test_anything_short_of_one_clear_move_is_refused_with_an_example(text):
    with pytest.raises(FormatError, match="such as: reveal 3 4"):
        parse_move(text)


@pytest.mark.parametrize(
    "text",
    [
        *["ACTION: R(0,2)", "L(0,2)", "r (0, 2)", "R[0][2]", "R: (0, 2)", "(0, 2) R", "**R**(0,2)"],
        *['{"action": "R", "cell": [0, 2]}', "R(row=0, col=2)", "It is a mine.\nAnswer: R(0,2)"],
    ],
)
def test_a_letter_that_may_name_a_mouse_button_is_refused(text):
    with pytest.raises(FormatError, match="ambiguous"):
        parse_move(text)


@pytest.mark.parametrize("name", ["knowledge", "lookahead"])
def test_the_moves_that_the_library_prints_read_back(name):
    for seed in range(5):
        game = Game(BEGINNER, seed=seed)
        play(game, load_strategy(name), seed=seed)
        for move in game.history:
            assert parse_move(str(move)) == parse_move(repr(move)) == move


@given(st.lists(st.sampled_from([*"34(),.:-\n ", "flag", "open", "row", "not", "move"])))
def test_any_text_gives_a_move_or_a_format_error(pieces):
    try:
        assert isinstance(parse_move("".join(pieces)), Move)
    except FormatError as error:
        assert str(error).isprintable()


def test_what_is_not_text_is_refused():
    with pytest.raises(TypeError, match="not NoneType"):
        parse_move(None)
