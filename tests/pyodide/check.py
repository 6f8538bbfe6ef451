"""What must work under Pyodide. ``run.cjs`` runs it there."""

import sys

from minesweeper import BEGINNER, Game, benchmark, hint, load_report, load_strategy, play, review
from minesweeper.formats import load_game, save_game

assert sys.platform == "emscripten"
game = Game(BEGINNER, seed=10)
game.reveal((2, 2))
assert hint(game.position).move.cell == (4, 2)
assert play(game, load_strategy("lookahead")).won
save_game(game, "game.json")
assert not review(load_game("game.json")).mistakes

players = {name: load_strategy(name) for name in ("lookahead", "random")}
benchmark(players, BEGINNER, games=10, seed=1, out="run.jsonl")
report = benchmark(players, BEGINNER, games=20, seed=1, out="run.jsonl")
assert report.comparisons[0].low > 0.5
assert report == load_report("run.jsonl")
print(f"Pyodide, Python {sys.version.split()[0]}: {report.comparisons[0]}")
