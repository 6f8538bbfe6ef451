"""A first tour: make a move, ask for the odds and a hint, then let an agent finish the game.

Run it with ``python examples/quickstart.py``.
"""

from minesweeper import INTERMEDIATE, Game, analyze, hint, load_strategy, play
from minesweeper.render import to_text


def main() -> None:
    """Play one seeded game, and show each stage."""
    game = Game(INTERMEDIATE, seed=1)
    game.reveal((2, 2))  # A cell is (row, col). The first click opens an area.

    odds = analyze(game.position)
    print(f"{len(odds.safes)} cells are certainly safe, and {len(odds.mines)} are certainly mines.")
    print(f"The far corner holds a mine with a chance of {odds.probability((15, 15)):.1%}.\n")

    advice = hint(game.position)
    print(to_text(game.position, highlight=advice.clues, best=advice.move.cell))
    print(f"Hint: {advice}\n")
    game.apply(advice.move)

    result = play(game, load_strategy("lookahead"))
    print(to_text(game.position, board=game.board))
    print(f"The game was {result} in {len(game.history)} moves.")


if __name__ == "__main__":
    main()
