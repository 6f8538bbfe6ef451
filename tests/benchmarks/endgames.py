"""What searching endgames is worth: ``python -m tests.benchmarks.endgames FIRST_SEED GAMES``.

At each guess that ``champion`` makes by search, the same search also values the cell that looking
ahead would have chosen. The differences add up to the gain, with no luck of the guesses in it. For
large endgames both values are those of the narrowed search, which favours its own choice a little.
"""

import sys
from statistics import mean, stdev

import attrs

from minesweeper import Game, Lookahead, analyze, play
from minesweeper.analysis.budget import Budget
from minesweeper.analysis.endgame import Search, probes_of, regions
from minesweeper.analysis.odds import odds_of
from minesweeper.guessers import endgame_search
from tests.benchmarks.yardstick import CLASSIC

CHAMPION = Lookahead.champion()
NO_SEARCH = attrs.evolve(CHAMPION, endgame_layouts=0)
SIZES = 300, Lookahead().endgame_layouts, CHAMPION.endgame_layouts


def gain(position, searched, foreseen):
    """The layouts in the last region, and the share more that the first cell wins."""
    odds, budget = odds_of(analyze(position)), Budget(10**10)
    *others, region = regions(odds, budget)
    if others or not region.total.has_at_most(SIZES[-1]):
        return 0, 0.0
    layouts = region.layouts(budget)
    probes = probes_of(region.cells, layouts, position._grid.around)
    search = Search(len(layouts), budget, max(2, SIZES[-1] // (2 * len(layouts))))
    by_cell = {position._grid.cells[probe.cell]: probe for probe in probes}
    first, second = (
        search.wins_after(by_cell[cell], (1 << len(layouts)) - 1, probes)
        for cell in (searched, foreseen)
    )
    return len(layouts), (first - second) / len(layouts)


def gains_in_game(seed):
    gains = dict.fromkeys(SIZES, 0.0)

    def watched(position, rng):
        moves = CHAMPION(position, rng)
        if moves[-1].risk and moves[-1] == endgame_search(
            analyze(position), rng, layouts=SIZES[-1]
        ):
            cells = moves[-1].cell, NO_SEARCH(position, rng)[-1].cell
            layouts, more = gain(position, *cells) if cells[0] != cells[1] else (0, 0.0)
            gains[min(size for size in SIZES if layouts <= size)] += 100 * more
        return moves

    play(Game(CLASSIC, seed=seed), watched)
    return gains


def main(first, games):
    results = [gains_in_game(seed) for seed in range(first, first + games)]
    for size in SIZES:
        points = [gains[size] for gains in results]
        print(
            f"up to {size:,} layouts: {mean(points):+.3f} ± {1.96 * stdev(points) / games**0.5:.3f}"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
