import runpy
from pathlib import Path

from minesweeper import BEGINNER, Game, load_strategy, play

SCRIPT = Path(__file__).parents[2] / "examples" / "custom_observer.py"


def test_its_counts_agree_with_the_games_histories(capsys):
    runpy.run_path(str(SCRIPT), run_name="__main__")
    games = [Game(BEGINNER, seed=seed) for seed in range(100)]
    losses = sum(not play(game, load_strategy("safest")).won for game in games)
    risks = [move.risk for game in games for move in game.history if move.risk]
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(":")[0] for line in lines] == ["basic", "knowledge", "safest"]
    assert lines[-1] == (
        f"safest: 100 games, {len(risks)} guesses, {losses} mines hit, {sum(risks):.1f} expected"
    )
