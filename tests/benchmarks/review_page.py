"""What a review with its page costs for each move, on Expert and on ten times its cells.

The target is a ratio of at most 3, in time and in size.

    python -m tests.benchmarks.review_page
"""

from functools import partial
from random import Random

from minesweeper import EXPERT, Game, Rules, Status, load_strategy, review
from tests.benchmarks.yardstick import seconds

LARGE = Rules(rows=50, cols=96, mines=990)
ROUNDS, SMALL_GAMES_PER_ROUND = 3, 5


def won_game(rules, agent, seed):
    """An agent's game, in which a guess that would lose is swapped for the nearest safe cell."""
    game, agent, rng = Game(rules, seed=seed), load_strategy(agent), Random(seed)
    while game.status is Status.PLAYING:
        for move in agent(game.position, rng):
            if game.status is Status.PLAYING and game.apply(move).status is Status.LOST:
                game.undo()
                row, col = move.cell
                safe = sorted(game.position.hidden - game.board.mines)
                game.reveal(min(safe, key=lambda at: abs(at[0] - row) + abs(at[1] - col)))
    return game


def add_page(game, pages):
    pages.append(review(game).to_html())


def main():
    for agent in "safest", "knowledge":
        moves, times, pages = {EXPERT: 0, LARGE: 0}, {EXPERT: 0, LARGE: 0}, {EXPERT: [], LARGE: []}
        for seed, rules in enumerate(([EXPERT] * SMALL_GAMES_PER_ROUND + [LARGE]) * ROUNDS):
            game = won_game(rules, agent, seed)
            moves[rules] += len(game.history)
            times[rules] += seconds(partial(add_page, game, pages[rules]))
        small, large = (1000 * times[rules] / moves[rules] for rules in moves)
        sizes = [round(sum(map(len, pages[rules])) / moves[rules]) for rules in moves]
        print(
            f"{agent}: {small:.2f} and {large:.2f} ms a move, a ratio of {large / small:.1f}; "
            f"{sizes[0]} and {sizes[1]} bytes a move"
        )


if __name__ == "__main__":
    main()
