"""The scripts that fit the guessing weights, against exact endgames and known weights."""

import json
import os
import shutil
from random import Random
from statistics import mean

import pytest

from minesweeper import Game, Status, analyze, load_strategy, solve_endgame
from minesweeper.guessers.outlook import ONE_MOVE

np = pytest.importorskip("numpy")
pytest.importorskip("ms_toollib")

from tests.benchmarks import close_calls, fit_weights  # noqa: E402
from tests.benchmarks.playouts import play_outs  # noqa: E402
from tests.benchmarks.yardstick import CLASSIC  # noqa: E402

pytestmark = pytest.mark.slow

needs_compiler = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("c++"), reason="the play-outs need a C++ compiler"
)


def small_endgames(games):
    """The first guess with at most 30 layouts, in each Expert game that a lucky hand gets to."""
    agent = load_strategy("safest")
    for seed in range(games):
        game = Game(CLASSIC, seed=seed)
        while game.status is Status.PLAYING:
            moves = agent(game.position, None)
            if moves[-1].risk and analyze(game.position).layouts <= 30:
                yield analyze(game.position)
                break
            for move in moves:
                if game.status is Status.PLAYING and game.apply(move).status is Status.LOST:
                    game.undo()
                    game.reveal(min(game.position.hidden - game.board.mines))


@needs_compiler
def test_play_outs_come_close_to_perfect_play_in_small_endgames_and_never_beat_it():
    shortfalls = []
    for analysis in small_endgames(100):
        best = solve_endgame(analysis.position)
        (result,) = play_outs(analysis, [analysis.position._grid.index(best.cell)], 2_000, seed=1)
        shortfalls.append(best.win_probability - (1 - analysis.probability(best.cell)) * result)
    assert len(shortfalls) > 20
    assert min(shortfalls) > -0.02
    assert abs(mean(shortfalls)) < 0.005


@needs_compiler
def test_stored_games_can_be_fitted(tmp_path, capsys):
    close_calls.main(tmp_path / "calls.jsonl", 0, 12)
    fit_weights.main(tmp_path / "calls.jsonl")
    printed = capsys.readouterr().out
    assert "in 12 games" in printed
    assert "a second look" in printed
    assert "nan" not in printed


def test_the_fit_finds_the_weights_that_made_the_results(tmp_path):
    rng = Random(0)

    def call():
        signs = [[rng.random() / 5 for _ in ONE_MOVE] for _ in range(3)]
        results = rng.random() * np.exp(np.dot(signs, ONE_MOVE))
        fixed = {"cells": [0, 1, 2], "safeties": [0.8] * 3, "ideas": {}}
        return fixed | {"signs": signs, "results": list(results)}

    path = tmp_path / "calls.jsonl"
    path.write_text("".join(json.dumps([call()]) + "\n" for _ in range(20)))
    assert fit_weights.Calls([path]).weights(fit_weights.ALL_SIGNS) == pytest.approx(ONE_MOVE)
