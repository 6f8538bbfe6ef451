import random
import re
import subprocess
import sys

import pytest

from examples import cs50_adapter
from examples.cs50_adapter import Adapter, Call, check, check_games, main
from minesweeper import Game, Rules, check_strategy, play

pytestmark = pytest.mark.slow

RULES = Rules(rows=8, cols=8, mines=8, first_click="unprotected")

# It leaves the reasoning to the library, so that it is no solution to the assignment either.
CORRECT = """
import os, random
from minesweeper import KnowledgeBase, Sentence
from minesweeper.logic import *

class MinesweeperAI:
    def __init__(self, height=8, width=8):
        self.cells = {(row, col) for row in range(height) for col in range(width)}
        self.played, self.mines, self.safes = set(), set(), set()
        self.knowledge = KnowledgeBase([all_safe, all_mines, subset_difference])

    def add_knowledge(self, cell, count):
        print("debugging")
        self.played.add(cell)
        near = {(cell[0] + i, cell[1] + j) for i in (-1, 0, 1) for j in (-1, 0, 1)}
        self.knowledge.mark_safe(cell)
        self.knowledge.add(Sentence(near & self.cells, count))
        self.knowledge.infer()
        self.mines, self.safes = set(self.knowledge.mines), set(self.knowledge.safes)

    def make_safe_move(self):
        return min(self.safes - self.played, default=None)

    def make_random_move(self):
        return random.choice(sorted(self.cells - self.played - self.mines))
"""
INFER = "self.knowledge.infer()"
SAFE_MOVE = "min(self.safes - self.played, default=None)"
GUESS = "random.choice(sorted(self.cells - self.played - self.mines))"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(*edits):
        """Write the AI, with each right piece of code replaced by the wrong one after it."""
        source = CORRECT
        for right, wrong in zip(edits[::2], edits[1::2], strict=True):
            assert right in source
            source = source.replace(right, wrong)
        (tmp_path / "minesweeper.py").write_text(source)
        return tmp_path / "minesweeper.py"

    return write


def ai_class():
    names = {}
    exec(CORRECT, names)
    return names["MinesweeperAI"]


def test_an_adapted_ai_conforms_and_leaves_the_shared_generator_alone():
    before = random.getstate()
    check_strategy(Adapter(ai_class()))
    assert random.getstate() == before


def test_the_ai_is_told_of_just_the_cells_that_it_asks_for():
    asked, told = [], []

    class Listener(ai_class()):
        def add_knowledge(self, cell, count):
            told.append((cell, count))
            super().add_knowledge(cell, count)

        def make_safe_move(self):
            asked.append(super().make_safe_move() or self.make_random_move())
            return asked[-1]

    game = Game(RULES, seed=1)
    play(game, Adapter(Listener))
    assert len(told) > len(game.history)
    assert told == [(cell, game.board.number(cell)) for cell in asked[:-1]]


@pytest.mark.parametrize(
    ("right", "wrong", "call", "words"),
    [
        (", subset_difference]", "]", "add_knowledge", r"(?s)missed that .*\d\. subset difference"),
        (INFER, "self.knowledge.step()", "add_knowledge", r"(?s)missed that .*\n1\. "),
        ("all_mines, ", "", "add_knowledge", "is a mine: it is not in self.mines"),
        ("near & self.cells", "near", "add_knowledge", "is safe, but that cell is off the board"),
        (", count))", ", count // 2))", "add_knowledge", "is safe, but its chance of being a mine"),
        (INFER, "self.knowledge.mark_mine(max(self.cells))", "add_knowledge", "is a mine, but its"),
        ("set(self.knowledge.safes)", "self.knowledge.safes - {cell}", "add_k", "it was played"),
        (INFER, "[][0]", "add_knowledge", r"IndexError .* line 18 of minesweeper.py:\s+\[\]\[0\]"),
        (INFER, "raise SystemExit", "add_knowledge", "raised SystemExit, at line 18"),
        ("range(width)", "range(height)", "", "missed that|but its chance|raised"),
        ("height=8, width=8", "", "MinesweeperAI", "raised TypeError"),
        (SAFE_MOVE, "None", "make_safe_move", "returned None, but the AI knows"),
        (SAFE_MOVE, "min(self.safes, default=None)", "make_safe_move", "played already"),
        (SAFE_MOVE, "(0, 0)", "make_safe_move", r"\(0, 0\) is safe, but its chance .* 12.5%"),
        (GUESS, "None", "make_random_move", r"None, but \(0, 0\) can still be played"),
        (GUESS, "(8, 0)", "make_random_move", r"returned \(8, 0\), which is off the board"),
        (GUESS, "[0, 0]", "make_random_move", "a move is a tuple"),
        (GUESS, f"min(self.mines) if self.mines else {GUESS}", "make_random_move", "to be a mine"),
        (GUESS, "random.choice([])", "make_random_move", "IndexError .* of minesweeper.py"),
        ("class MinesweeperAI", "class Other", "Loading", "defines no MinesweeperAI"),
        ("import os,", "import os;;", "Loading", r"SyntaxError .*line 2"),
    ],
)
def test_each_mistake_is_found_and_put_down_to_its_call(project, right, wrong, call, words):
    messages = []
    check_games(project(right, wrong), RULES, 4, {}, messages.append)
    first = next(at for at, message in enumerate(messages) if not isinstance(message, Call))
    assert re.search(words, messages[first].args[1])
    assert call in messages[first - 1].before


NO_SUBSETS = (", subset_difference]", "]"), "subset difference"
NO_SAFE_MOVE = (SAFE_MOVE, "None"), r"make_safe_move\(\) returned None"
REPEATS = (SAFE_MOVE, "min(self.safes, default=None)"), r"make_safe_move\(\) .* played already"
OFF_THE_BOARD = (GUESS, "(-1, 0)"), r"make_random_move\(\) .* off the board"
RAISES = (GUESS, "1 / 0"), r"make_random_move\(\) raised ZeroDivisionError"
ENDLESS = (GUESS, "all(iter(lambda: 1, 0))"), r"make_random_move\(\) did not return"


@pytest.mark.parametrize(
    "bugs",
    [
        [OFF_THE_BOARD, NO_SAFE_MOVE, NO_SUBSETS],
        [RAISES, REPEATS],
        [ENDLESS, NO_SUBSETS],
    ],
)
def test_each_of_several_bugs_is_reported_once(project, bugs):
    file = project(*[code for edit, _ in bugs for code in edit])
    reports, _ = check(file, RULES, games=3, seconds=3 if ENDLESS in bugs else 60)
    assert len(reports) == len(bugs)
    for _, words in bugs:
        assert sum(bool(re.search(words, report)) for report in reports) == 1


@pytest.mark.parametrize(
    ("knowledge_bug", "move_bug"),
    [
        ((INFER, "self.knowledge.mark_mine(max(self.cells - {cell}))"), (" - self.mines))", "))")),
        ((INFER, "self.knowledge.mark_safe((9, 9))"), (SAFE_MOVE, "min(self.safes, default=None)")),
        ((INFER, "os._exit(0)"), (GUESS, "(random.randint(0, 8), 0)")),
    ],
)
def test_a_bug_that_ends_every_game_hides_no_bug_in_a_move(project, knowledge_bug, move_bug):
    reports, _ = check(project(*knowledge_bug, *move_bug), RULES, games=3, seconds=60)
    calls = {re.search(r", (\w+)\(", report)[1] for report in reports}
    assert calls == {
        "add_knowledge",
        "make_safe_move" if SAFE_MOVE in move_bug else "make_random_move",
    }


def test_wrong_knowledge_is_not_blamed_on_the_moves_that_follow_from_it(project):
    reports, _ = check(project("near & self.cells", "near"), RULES, games=4, seconds=60)
    assert any("off the board" in report for report in reports)
    assert not any("_move()" in report for report in reports)


def test_an_ai_that_knows_more_than_the_assignment_asks_has_no_fault(project):
    stronger = project("subset_difference]", "subset_difference, overlap_bounds]")
    reports, won = check(stronger, RULES, games=4, seconds=60)
    assert (reports, won > 0) == ([], True)


def test_a_correct_ai_is_blamed_for_nothing(project, capfd):
    assert main([str(project()), "--games", "5"]) == 0
    out = capfd.readouterr().out
    assert out.startswith("No fault in 5 games")
    assert re.search(r"Your AI won [1-5]\.", out)
    assert "debugging" not in out
    assert "provable" not in out


@pytest.mark.parametrize(
    ("wrong", "words"),
    [("while True: pass", "did not return in 3 s"), ("os._exit(0)", "ended Python")],
)
def test_a_call_that_never_returns_is_named(project, capsys, wrong, words):
    assert main([str(project(INFER, wrong)), "--seconds", "3"]) == 1
    out = capsys.readouterr().out
    assert re.search(rf"In game \d \(height 8, width 8\), add_knowledge\(.*\) {words}", out)
    assert sum(map(str.isdigit, out.split("\n\n")[2])) == 1  # Told of one cell only.


def test_the_script_runs_from_the_students_folder(project):
    folder = project(GUESS, "(-1, 0)").parent
    command = [sys.executable, cs50_adapter.__file__, "minesweeper.py", "--games=2"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout == (
        "Fault 1 of 1. In game 0 (height 8, width 8), make_random_move() returned (-1, 0), "
        "which is off the board.\n\n"
        "Each is the first of its kind. One bug can cause several, so start with the first.\n"
    )


@pytest.mark.parametrize("option", ["--games=0", "--seconds=nan", "--mines=99"])
def test_a_bad_option_is_refused(project, option):
    with pytest.raises(SystemExit, match="2"):
        main([str(project()), option])
