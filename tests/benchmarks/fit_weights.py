"""Fit the weights of ``guessing/prospect.py`` to self-play, and measure the second look.

    python -m tests.benchmarks.fit_weights play FILE FIRST_SEED GAMES    # appends to FILE
    python -m tests.benchmarks.fit_weights fit FILE...

At each close call in a classic Expert game, every rival guess is played out as a weighted game on
much the same board. The model is that a safe guess multiplies the chance of winning by
``exp(weights . signs)``. Only rivals are compared, so what a position is worth drops out.
"""

import json
import sys
from pathlib import Path
from random import Random

import numpy as np

from minesweeper import Board, Game, Lookahead, Move, Status, analyze
from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.arena.redraw import redraw
from minesweeper.strategies.guessing.coin_flips import coin_flips, defused
from minesweeper.strategies.guessing.prospect import ONE_MOVE, Signs
from minesweeper.strategies.guessing.second_look import second_look
from minesweeper.strategies.guessing.shortlist import shortlist
from tests.benchmarks.yardstick import CLASSIC

PLAYER = Lookahead(candidates=2, endgame_layouts=0)  # Quick, since it plays every rival out.
RIVALS, MARGIN = 3, 0.04
FOLDS = 5


def next_guess(game):
    """Make the certain moves, and return the guess that is due, or None if the game is won."""
    while game.status is Status.PLAYING:
        for move in PLAYER(game.position, None):
            if move.risk:
                return move
            if game.status is Status.PLAYING:
                game._make(move)
    return None


def survive(game, cell, seed):
    """Reveal a cell, first moving the hidden mines if it holds one."""
    board = game.board
    if board.is_mine(cell):
        mines = redraw(analyze(game.position), board.mines, cell, Random(seed))
        game._board = Board(rows=board.rows, cols=board.cols, mines=mines)
    game._make(Move.reveal(cell))


def play_out(game, cell, seed, known):
    """The weight of the game after a safe guess. Rivals that meet again share the rest."""
    survive(game, cell, seed)
    move = next_guess(game)
    if move is None:
        return 1.0
    seen = game.position
    if seen not in known:
        known[seen] = (1 - move.risk) * play_out(game, move.cell, seed + 1, known)
    return known[seen]


def rivals_in(position):
    analysis, budget = analyze(position), Budget(DEFAULT_BUDGET)
    if analysis._census.has_at_most(500):
        return []
    ranked = shortlist(analysis, defused(coin_flips(analysis, budget)), 6, budget)
    distinct = {found.score(ONE_MOVE): found for found in ranked}
    close = [found for score, found in distinct.items() if score > max(distinct) - MARGIN]
    return [second_look(found, budget) for found in close[:RIVALS]] if len(close) > 1 else []


def close_calls(seed):
    """Yield, for each close call in one plain game, each rival's safety, result and signs."""
    game = Game(CLASSIC, seed=seed)
    while move := next_guess(game):
        cells, known = game._grid.cells, {}
        rivals = [] if "50/50" in move.reason.partition(":")[0] else rivals_in(game.position)
        if rivals:
            yield [
                [r.safety, play_out(game.copy(), cells[r.cell], 1000 * seed, known), *r.signs]
                for r in rivals
            ]
        game.apply(move)


def play(path, first, games):
    with Path(path).open("a", encoding="utf-8") as out:
        for seed in range(int(first), int(first) + int(games)):
            print(json.dumps(list(close_calls(seed))), file=out, flush=True)


def weights_for(signs, results, present):
    """Newton's method: make each rival's predicted share of the results match, sign by sign."""
    weights, totals = np.zeros(signs.shape[2]), results.sum(1)
    for _ in range(5):
        shares = np.exp(signs @ weights) * present
        shares /= shares.sum(1, keepdims=True)
        centred = signs - (shares[..., None] * signs).sum(1, keepdims=True)
        slope = np.einsum("pr,prs->s", results, centred)
        curve = np.einsum("p,pr,prs,prt->st", totals, shares, centred, centred)
        weights += np.linalg.solve(curve, slope)
    return weights


def fit(*paths):
    lines = [line for path in paths for line in Path(path).read_text("utf-8").splitlines()]
    calls = [(game, call) for game, line in enumerate(lines) for call in json.loads(line)]
    table = np.zeros((len(calls), max(len(call) for _, call in calls), 2 + len(Signs._fields)))
    for row, (_, call) in zip(table, calls, strict=True):
        row[: len(call)] = call
    game = np.array([game for game, _ in calls])
    safety, results, signs = table[..., 0], table[..., 1], table[..., 2:]

    def wins(count):
        """Each game's wins from choosing by the first signs, with weights from other games."""
        scores = np.zeros_like(safety)
        for fold in range(FOLDS):
            held = game % FOLDS == fold
            weights = weights_for(signs[~held, :, :count], results[~held], safety[~held] > 0)
            scores[held] = signs[held, :, :count] @ weights
        chosen = (safety * np.exp(scores)).argmax(1)
        return np.bincount(game, (safety * results)[range(len(calls)), chosen], len(lines))

    print(f"{len(calls):,} close calls in {len(lines):,} games")
    for name, count in ("ONE_MOVE", 4), ("TWO_MOVES", len(Signs._fields)):
        weights = weights_for(signs[..., :count], results, safety > 0)
        print(f"{name} = Signs({', '.join(f'{weight:.3f}' for weight in weights)})")
    gain = 100 * (wins(len(Signs._fields)) - wins(4))
    reach = 1.96 * gain.std() / len(gain) ** 0.5
    print(f"the signs after the first four, held out: {gain.mean():+.2f} ± {reach:.2f} points")


if __name__ == "__main__":
    {"play": play, "fit": fit}[sys.argv[1]](*sys.argv[2:])
