import runpy
from pathlib import Path

from minesweeper import INTERMEDIATE, Game, hint

SCRIPT = Path(__file__).parents[2] / "examples" / "quickstart.py"


def test_it_shows_a_hint_and_then_finishes_the_game(capsys):
    runpy.run_path(str(SCRIPT), run_name="__main__")
    game = Game(INTERMEDIATE, seed=1)
    game.reveal((2, 2))
    printed = capsys.readouterr().out
    assert f"Hint: {hint(game.position).text}" in printed
    assert printed.splitlines()[-1].startswith(("The game was won in", "The game was lost in"))
