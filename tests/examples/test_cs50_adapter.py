import random
import subprocess
import sys

import pytest

from examples import cs50_adapter
from examples.cs50_adapter import Adapter, first_unsound, main, unsound_claims
from minesweeper import Game, Rules, check_strategy, play
from tests.oracle import position_from

RULES = Rules(rows=4, cols=6, mines=4, first_click="unprotected")

# It has the assignment's interface, but draws no conclusions.
CLUELESS = """
import random

class MinesweeperAI:
    def __init__(self, height=8, width=8):
        self.left = [(row, col) for row in range(height) for col in range(width)]
        self.mines, self.safes = set(), set()

    def add_knowledge(self, cell, count):
        print("debugging")
        self.left.remove(cell)
        self.safes.add(cell)
        # MISTAKE

    def make_safe_move(self):
        return None

    def make_random_move(self):
        return random.choice(self.left)
"""


def ai_class(mistake="", source=CLUELESS):
    names = {}
    exec(source.replace("# MISTAKE", mistake), names)
    return names["MinesweeperAI"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path / "minesweeper.py"


def test_an_adapted_ai_conforms_and_leaves_the_shared_generator_alone():
    before = random.getstate()
    check_strategy(Adapter(ai_class()))
    assert random.getstate() == before


def test_the_ai_is_told_each_opened_cell_once_with_its_number():
    told = []

    class Listener(ai_class()):
        def add_knowledge(self, cell, count):
            told.append((cell, count))
            super().add_knowledge(cell, count)

    game = Game(RULES, seed=1)
    play(game, Adapter(Listener))
    game.undo()
    assert len(told) > 1
    assert sorted(told) == sorted(game.position.numbers().items())


def test_only_claims_that_do_not_follow_are_unsound():
    known = position_from("1HHH1H", mines=2)
    assert list(unsound_claims(known, {(0, 0), (0, 2)}, {(0, 1)})) == []
    assert list(unsound_claims(known, {(0, 3)}, {(0, 6)})) == [
        "(0, 3) is safe, but its chance of being a mine is 50.0%",
        "(0, 6) is a mine, but that cell is off the board",
    ]


def test_the_first_unsound_conclusion_is_shown_with_its_call():
    assert first_unsound(ai_class(), RULES, games=5) is None
    rash = ai_class("self.mines.add(self.left[0])")
    fault = first_unsound(rash, RULES, games=5)
    assert "After add_knowledge((" in fault
    assert sum(map(str.isdigit, fault.rpartition("\n\n")[2])) == 1  # Told of one cell only.
    bluffer = ai_class(source=CLUELESS.replace("return None", "return self.left[0]"))
    assert "After make_safe_move(), the AI holds that (0, 0) is safe" in first_unsound(
        bluffer, RULES, games=5
    )


def test_a_sound_ai_is_benchmarked(project, capsys):
    project.write_text(CLUELESS)
    assert main([str(project), "--games", "3"]) == 0
    out = capsys.readouterr().out
    assert out.startswith("No unsound conclusion in 3 games.")
    assert "yours" in out
    assert "debugging" not in out


def test_the_script_runs_from_the_students_folder(project):
    project.write_text(CLUELESS.replace("# MISTAKE", "self.safes.add((-1, 0))"))
    command = [sys.executable, cs50_adapter.__file__, "minesweeper.py"]
    done = subprocess.run(command, cwd=project.parent, capture_output=True, text=True)
    assert done.returncode == 1
    assert "(-1, 0) is safe, but that cell is off the board" in done.stdout


def test_a_file_without_the_class_is_refused(project, capsys):
    project.write_text("")
    with pytest.raises(SystemExit):
        main([str(project)])
    assert "defines no MinesweeperAI" in capsys.readouterr().err
