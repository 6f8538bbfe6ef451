import ctypes
import shutil
from random import Random
from statistics import mean

import attrs
import pytest
from hypothesis import given, settings

import minesweeper
from minesweeper import (
    Action,
    Board,
    ContradictionError,
    FirstClick,
    Game,
    Lookahead,
    Move,
    Rules,
    Status,
    play,
)
from minesweeper.efficiency import fewest_clicks
from minesweeper.strategies.efficient import Efficient, Forecast, Play, Weights, plays
from tests.benchmarks import fit_efficient
from tests.oracle import lattice, layouts, position_from, positions

CROWDED = Rules(rows=8, cols=10, mines=15, first_click=FirstClick.SAFE)


def moves_in(text, mines):
    return list(Efficient()(position_from(text, mines), Random(0)))


def played(agent, rules, seed):
    game = Game(rules, seed=seed)
    play(game, agent)
    return game


@pytest.fixture(scope="module")
def games():
    return [played(Efficient(), CROWDED, seed) for seed in range(20)]


def test_it_makes_the_guesses_of_lookahead_and_so_wins_the_same_games(games):
    for game in games:
        other = played(Lookahead(), CROWDED, game.seed)
        assert [m for m in game.history if m.risk] == [m for m in other.history if m.risk]
        assert game.status is other.status
    assert {game.status for game in games} == {Status.WON, Status.LOST}


def test_it_flags_only_for_the_chord_that_follows(games):
    flags = 0
    for game in games:
        for at, move in enumerate(game.history):
            if move.action is Action.FLAG:
                chord = next(m for m in game.history[at:] if m.action is not Action.FLAG)
                assert chord.action is Action.CHORD
                assert move.cell in CROWDED.neighbors(chord.cell)
                flags += 1
    assert flags


def test_its_wins_take_fewer_clicks_than_three_bv_and_no_fewer_than_with_the_mines_known(games):
    won = [game for game in games if game.status is Status.WON]
    assert mean(game.board.three_bv / len(game.history) for game in won) > 1.05
    assert all(len(game.history) >= len(fewest_clicks(game.board, effort=3)) for game in won)


def test_it_flags_and_chords_where_that_saves_clicks():
    *flags, chord = moves_in("11HHH/1HHHH/HH1HH/HHHHH/HHHHH", mines=8)
    assert (flags, chord) == ([Move.flag((1, 1))], Move.chord((2, 2)))
    assert (chord.risk, chord.reason) == (
        0,
        "every mine beside the 1 at (2, 2) is proven and flagged",
    )


def test_it_uses_a_persons_right_flag_and_takes_a_wrong_one_off():
    moves = moves_in("11HHH/1FHHH/HH1FH/HHHHH/HHHHH", mines=8)
    assert moves == [Move.unflag((2, 3)), Move.chord((2, 2))]


def test_it_never_chords_on_the_strength_of_an_unproven_flag():
    moves = moves_in("FHH/H1H/HHH", mines=1)
    assert [move.kind for move in moves if move.action is not Action.UNFLAG] == ["calculated"]


def test_it_sets_no_flag_where_a_click_is_cheaper():
    assert moves_in("01H1H", mines=1) == [Move.reveal((0, 4))]


@settings(max_examples=60)
@given(position=positions(max_rows=5, max_hidden=11))
def test_what_it_calls_safe_is_safe_and_changes_the_board_in_every_layout(position):
    moves = Efficient()(position, Random(0))
    if position.started and not any(move.risk for move in moves):
        for layout in layouts(position)[:12]:
            game = Game.from_position(position, layout)
            assert all(game.apply(move).changed for move in moves)
            assert game.status is not Status.LOST


def test_on_a_large_board_it_makes_several_safe_plays_a_turn():
    game, rng = Game(Rules(rows=60, cols=80, mines=600), seed=1), Random(0)
    game.reveal((30, 40))
    most = 0
    for _ in range(12):
        moves = Efficient()(game.position, rng)
        most = max(most, sum(move.kind == "safe" for move in moves))
        for move in moves:
            game.apply(move)
            assert move.risk or game.status is Status.PLAYING
    assert most > 2


def test_a_position_that_is_too_complex_to_count_still_gets_its_safe_reveals():
    position = lattice(20, 30, 110, seed=1)
    with pytest.raises(minesweeper.TooComplexError):
        minesweeper.analyze(position, budget=110_000)
    moves = Efficient()(position, Random(0))
    assert moves
    assert all(move.action is Action.REVEAL and move.risk == 0 for move in moves)


def test_an_impossible_position_is_refused():
    with pytest.raises(ContradictionError):
        moves_in("12/HH", mines=1)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
@pytest.mark.parametrize("seed", range(3))
def test_the_compiled_agent_that_fits_the_weights_scores_plays_as_this_one_does(seed):
    mines, record = fit_efficient.deal(Random(seed)), (ctypes.c_double * 4 * 480)()
    clicks = fit_efficient.clicks(mines, attrs.astuple(Weights()), record)
    cells = [divmod(index, 30) for index, is_mine in enumerate(mines) if is_mine]
    game, recorded = Game.from_board(Board(rows=16, cols=30, mines=cells)), iter(record)
    while game.status is Status.PLAYING:
        row, col, score, place = next(recorded)
        cell = int(row), int(col)
        if place == 0:
            position, analysis = game.position, minesweeper.analyze(game.position)
            found = plays(Forecast(analysis, Weights()), sorted(analysis.safes))
            assert score == pytest.approx(max((play.score for play in found), default=0))
        chosen = {play.cell: play for play in found}[cell] if found else Play(cell, 0)
        assert score == pytest.approx(chosen.score)
        for move in chosen.moves(position):
            game.apply(move)
    assert (game.status, len(game.history)) == (Status.WON, clicks)
