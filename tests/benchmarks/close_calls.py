"""Store guesses of self-play, with what each rival cell would have won, for ``fit_weights``.

    python -m tests.benchmarks.close_calls FILE FIRST_SEED GAMES    # appends a line for each game

The games are classic Expert, up to the first searched endgame. The rivals are the cells that score
nearly the best, and the choices of some simpler agents. Each is played out as weighted games on
much the same boards. A forced 50/50 is skipped, and so is a guess where all choose alike.
"""

import json
import sys
from math import inf
from pathlib import Path

from minesweeper import Game, Lookahead, Status, analyze
from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.analysis.odds import odds_of
from minesweeper.formats import format_position
from minesweeper.guessers import forced_fifty_fifty, safest_cell
from minesweeper.guessers.fifty_fifty import coin_flips, defused
from minesweeper.guessers.outlook import close_calls, second_look, shortlist
from tests.benchmarks.playouts import play_outs
from tests.benchmarks.yardstick import CLASSIC

PLAYER = Lookahead(endgame_layouts=0)
CANDIDATES, ENDGAME = Lookahead.champion().candidates, Lookahead().endgame_layouts
RIVALS, MARGIN = 4, 0.04
PLAY_OUTS = 32


def two_safeties(found):
    """The chance of surviving this guess and the next move."""
    return found.safety * sum(p * (1 if t.safes else 1 - t.risks[0]) for p, t in found.outcomes)


def recipe(found):
    """After Hill: the next two cells' safeties as a 4:1 blend, and a bonus for defusing."""
    blend = sum(
        p * (1 if t.safes else 1 - 0.8 * t.risks[0] - 0.2 * t.risks[1]) for p, t in found.outcomes
    )
    return found.safety * blend * (1 + 0.9 * found.signs.defused)


def choices(analysis):
    """The close rivals, and the cell that each simpler agent takes, by the idea that it adds."""
    budget, odds = Budget(DEFAULT_BUDGET), odds_of(analysis)
    if forced_fifty_fifty(analysis, None):
        return [], {}
    ranked = shortlist(odds, defused(coin_flips(odds)), CANDIDATES, budget, inf)
    if not ranked:
        return [], {}
    ideas = {
        "the safest cell": odds.grid.index(safest_cell(analysis, None).cell),
        "one move of lookahead": max(ranked, key=two_safeties).cell,
        "the record's recipe": max(ranked, key=recipe).cell,
    }
    return close_calls(ranked, RIVALS, MARGIN), ideas


def record(analysis, seed):
    rivals, ideas = choices(analysis)
    cells = list(dict.fromkeys([*(rival.cell for rival in rivals), *ideas.values()]))
    results = play_outs(analysis, cells, PLAY_OUTS, seed) if len(cells) > 1 else None
    return results and {
        "position": format_position(analysis.position),
        "cells": [odds_of(analysis).grid.cells[cell] for cell in cells],
        "safeties": [1 - odds_of(analysis).risk(cell) for cell in cells],
        "results": results,
        "signs": [second_look(rival, Budget(DEFAULT_BUDGET)).signs for rival in rivals],
        "ideas": {name: cells.index(cell) for name, cell in ideas.items()},
    }


def records(seed):
    game = Game(CLASSIC, seed=seed)
    while game.status is Status.PLAYING:
        moves = PLAYER(game.position, None)
        if moves[-1].risk:
            analysis = analyze(game.position)
            if odds_of(analysis).layouts.has_at_most(ENDGAME):
                return
            yield record(analysis, 1000 * seed + len(game.history))
        for move in moves:
            if game.status is Status.PLAYING:
                game.apply(move)


def main(path, first, games):
    with Path(path).open("a", encoding="utf-8") as out:
        for seed in range(int(first), int(first) + int(games)):
            print(json.dumps(list(filter(None, records(seed)))), file=out, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
