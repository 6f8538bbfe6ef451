"""Fit the weights of ``guessers/outlook.py`` to self-play, and measure what each idea is worth.

    python -m tests.benchmarks.fit_weights FILE...    # as written by close_calls

The model is that a safe guess multiplies the chance of winning by ``exp(weights . signs)``. Only
rivals are compared, so what a position is worth drops out. An idea's worth is the sum, over a
game's guesses, of what its choice wins beyond the other's. Weights for that come from other games.
"""

import json
import sys
from pathlib import Path

import numpy as np

from minesweeper import Lookahead
from minesweeper.guessers.outlook import CLOSE_CALL, Signs

FOLDS = 5
ALL_SIGNS = list(range(len(Signs._fields)))
FIRST_SIGNS = ALL_SIGNS[: -len(Signs._field_defaults)]


def padded(rows, width):
    table = np.zeros((len(rows), width, *np.shape(rows[0])[1:]))
    for into, row in zip(table, rows, strict=True):
        into[: len(row)] = row
    return table


class Calls:
    """The stored guesses, as arrays with a row for each guess and a column for each cell."""

    def __init__(self, paths):
        lines = [line for path in paths for line in Path(path).read_text("utf-8").splitlines()]
        games = [json.loads(line) for line in lines]
        calls = [call for game in games for call in game]
        width = max(len(call["cells"]) for call in calls)
        self.games, self.game = len(games), np.repeat(range(len(games)), list(map(len, games)))
        self.safeties, self.results, self.signs = (
            padded([call[key] for call in calls], width) for key in ("safeties", "results", "signs")
        )
        self.is_rival = np.arange(width) < np.array([[len(call["signs"])] for call in calls])
        self.ideas = {name: [call["ideas"][name] for call in calls] for name in calls[0]["ideas"]}

    def weights(self, columns, rows=True):
        """Newton's method: make each rival's predicted share of the results match, sign by sign."""
        rows = rows & self.is_rival[:, 1]
        signs, is_rival = self.signs[rows][..., columns], self.is_rival[rows]
        results, weights = self.results[rows] * is_rival, np.zeros(len(columns))
        for _ in range(4):
            shares = np.exp(signs @ weights) * is_rival
            shares /= shares.sum(1, keepdims=True)
            centred = signs - (shares[..., None] * signs).sum(1, keepdims=True)
            slope = np.einsum("pr,prs->s", results, centred)
            curve = np.einsum("p,pr,prs,prt->st", results.sum(1), shares, centred, centred)
            weights += np.linalg.solve(curve, slope)
        return weights

    def scores(self, columns):
        """Each rival's score by some signs, with weights that were fitted to other games."""
        scores = np.log(np.where(self.is_rival, self.safeties, 1e-99))
        for fold in range(FOLDS):
            held = self.game % FOLDS == fold
            scores[held] += self.signs[held][..., columns] @ self.weights(columns, ~held)
        return scores

    def report(self, name, chosen, other):
        wins, rows = 100 * self.safeties * self.results, range(len(self.game))
        gains = np.bincount(self.game, wins[rows, chosen] - wins[rows, other], self.games)
        print(f"{name:<28}{gains.mean():+.3f} ± {1.96 * gains.std() / self.games**0.5:.3f}")


def main(*paths):
    calls = Calls(paths)
    print(f"{len(calls.game):,} guesses in {calls.games:,} games")
    for name, columns in ("ONE_MOVE", FIRST_SIGNS), ("TWO_MOVES", ALL_SIGNS):
        print(f"{name} = Signs({', '.join(f'{w:.3f}' for w in calls.weights(columns))})")

    first = calls.scores(FIRST_SIGNS)
    close = first > first.max(1, keepdims=True) - CLOSE_CALL
    close &= (-first).argsort(1).argsort(1) < Lookahead.champion().second_looks
    ladder = calls.ideas | {
        "fitted signs": first.argmax(1),
        "a second look": np.where(close, calls.scores(ALL_SIGNS), -np.inf).argmax(1),
    }
    print("\nPoints that each idea adds to those above it")
    for name, below in zip(list(ladder)[1:], ladder.values(), strict=False):
        calls.report(name, ladder[name], below)
    print("\nPoints that each sign adds to the others")
    for sign in FIRST_SIGNS:
        without = calls.scores([other for other in FIRST_SIGNS if other != sign])
        calls.report(Signs._fields[sign], first.argmax(1), without.argmax(1))


if __name__ == "__main__":
    main(*sys.argv[1:])
