"""What the public kit costs: ``python -m tests.benchmarks.kit``."""

from random import Random

from minesweeper import (
    ExactStrategy,
    Game,
    Move,
    Rules,
    Safest,
    Sentence,
    analyze,
    analyze_sentences,
    load_strategy,
    play,
    rank_moves,
)
from tests.benchmarks.speed import clear_caches
from tests.benchmarks.yardstick import CLASSIC, guess_positions, seconds, unit


def lowest_risk(analysis, rng):
    odds = analysis.probabilities
    return Move.reveal(min(odds, key=odds.get))


def cost_against_safest(agent, games=1000, at_a_time=50):
    """In turns, so that both meet the same noise, and with no odds left over from the other."""
    spent = {agent: 0.0, Safest(): 0.0}
    for first in range(0, games, at_a_time):
        for player in spent:
            clear_caches()
            boards = [Game(CLASSIC, seed=seed) for seed in range(first, first + at_a_time)]
            spent[player] += seconds(lambda b=boards, p=player: [play(game, p) for game in b])
    return spent[agent] / spent[Safest()]


def mean_units(work, cases):
    def cold(case):
        clear_caches()
        return seconds(lambda: work(*case))

    return sum(map(cold, cases)) / len(cases) / unit()


def sentences_of(position):
    clues = [Sentence.from_clue(position, cell) for cell, _ in position.clues()]
    return clues, Sentence(position.hidden, position.rules.mines)


def main():
    print(f"one unit: {1000 * unit():.2f} ms")
    ratio = cost_against_safest(ExactStrategy(lowest_risk))
    print(f"{'a lowest-risk guesser on public names':<44}{ratio:>9.2f} times safest")
    positions = guess_positions()
    with_mines = [(position, analyze(position).sample(Random(0))) for position in positions]
    for name, work, cases in (
        ("Game.from_position", Game.from_position, with_mines),
        (
            "analyze_sentences",
            lambda clues, total: analyze_sentences(clues, total=total).safes,
            list(map(sentences_of, positions)),
        ),
        ("rank_moves", rank_moves, [(position,) for position in positions[:300]]),
    ):
        print(f"{f'{name} on Expert':<44}{mean_units(work, cases):>9.2f} units")
    crowded = Game(Rules(rows=100, cols=100, mines=9_990), seed=1)
    spent = seconds(lambda: play(crowded, load_strategy("champion")))
    print(f"{'champion on 100x100 with 10 safe cells':<44}{spent / unit():>9,.0f} units")


if __name__ == "__main__":
    main()
