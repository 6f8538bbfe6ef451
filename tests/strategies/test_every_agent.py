"""What every built-in agent must do, whatever its strength."""

import pickle
from importlib.metadata import entry_points
from random import Random

import pytest
from hypothesis import given, settings

from minesweeper import (
    BEGINNER,
    Action,
    FirstClick,
    Game,
    Position,
    Rules,
    Status,
    Stop,
    check_strategy,
    load_strategy,
    play,
    strategy_names,
)
from tests.oracle import board_from, layouts, positions

PLUG_INS = entry_points(group="minesweeper.strategies").names
CROWDED = Rules(rows=6, cols=7, mines=9, first_click=FirstClick.SAFE)

pytestmark = pytest.mark.parametrize("name", [n for n in strategy_names() if n not in PLUG_INS])


def history(agent, rules, seed):
    game = Game(rules, seed=seed)
    play(game, agent)
    return game.history


def assert_right(moves, game):
    """Check a batch against the mines: no false certainty, and something gets opened."""
    for move in moves:
        if move.action is Action.FLAG:
            assert game.board.is_mine(move.cell)
        elif move.kind == "safe" and game.board:
            assert not game.board.is_mine(move.cell)
    trial = game.copy()
    assert any(trial.apply(m).opened or trial.status is Status.LOST for m in moves)


def test_it_keeps_to_the_protocol(name):
    check_strategy(load_strategy(name))


@settings(max_examples=60)
@given(position=positions(max_hidden=10))
def test_its_certainties_hold_in_every_layout_whatever_the_flags(name, position):
    moves = load_strategy(name)(position, Random(0))
    assert bool(moves) == (position.status is Status.PLAYING)
    fitting, flags = layouts(position), set(position.flags)
    for move in moves:
        assert (move.cell in position.hidden) != (move.action is Action.CHORD)
        assert move.reason
        if move.action is Action.FLAG:
            assert all(move.cell in layout for layout in fitting)
            flags.add(move.cell)
        elif move.action is Action.UNFLAG:
            flags.remove(move.cell)
        elif move.action is Action.CHORD:
            around = set(position.rules.neighbors(move.cell))
            assert move.risk == 0
            assert all(around & layout == around & flags for layout in fitting)
        else:
            assert move.cell not in flags
            assert move.risk is not None
            assert move.risk or not any(move.cell in layout for layout in fitting)


def test_it_stays_right_through_a_persons_moves_undos_and_new_games(name):
    agent, rng = load_strategy(name), Random(1)
    for seed in range(12):
        game = Game(CROWDED if seed % 3 else BEGINNER, seed=seed)
        for _ in range(15):
            while game.history and (game.status is not Status.PLAYING or rng.random() < 0.3):
                game.undo()
            act = rng.choice([game.flag, game.flag, game.unflag, game.reveal])
            act(rng.choice(sorted(game.position.hidden)))
            if game.status is Status.PLAYING:
                moves = agent(game.position, rng)
                assert_right(moves, game)
                game.apply(moves[0])  # Only a part of the batch, as a front end does.


def test_it_finishes_a_game_in_which_every_cell_is_flagged(name):
    game = Game(CROWDED, seed=4)
    for cell in CROWDED.cells():
        game.flag(cell)
    assert play(game, load_strategy(name)).stop is Stop.GAME_OVER


@pytest.mark.parametrize(
    ("rules", "status"),
    [
        (Rules(rows=1, cols=1, mines=0), Status.WON),
        (Rules(rows=1, cols=300, mines=0), Status.WON),
        (Rules(rows=3, cols=3, mines=8, first_click=FirstClick.SAFE), Status.WON),
        (Rules(rows=2, cols=2, mines=4, first_click=FirstClick.UNPROTECTED), Status.LOST),
    ],
)
def test_it_ends_the_extreme_boards(name, rules, status):
    assert play(Game(rules, seed=0), load_strategy(name)).status is status


@pytest.mark.parametrize("last_cell", [(0, 0), (0, 1)], ids=["won", "lost"])
def test_it_abstains_once_the_game_is_over(name, last_cell):
    game = Game.from_board(board_from(".*"))
    game.reveal(last_cell)
    assert not load_strategy(name)(game.position, Random(0))


@pytest.mark.parametrize("first_click", FirstClick)
def test_it_states_the_true_risk_of_the_first_click(name, first_click):
    rules = BEGINNER.with_first_click(first_click)
    (move,) = load_strategy(name)(Position(rules), Random(0))
    assert move.risk == pytest.approx(10 / 81 if first_click is FirstClick.UNPROTECTED else 0)


def test_a_used_or_pickled_agent_plays_as_a_new_one(name):
    agent = load_strategy(name)
    expected = history(agent, CROWDED, seed=1)
    other = Game(CROWDED, seed=2)
    other.reveal((0, 0))
    agent(other.position, Random(0))
    assert history(agent, CROWDED, seed=1) == expected
    assert history(pickle.loads(pickle.dumps(agent)), CROWDED, seed=1) == expected


def test_it_takes_a_mine_that_cost_a_life_as_known(name):
    agent, rng = load_strategy(name), Random(1)
    for seed in range(6):
        game = Game(CROWDED, seed=seed, lives=CROWDED.mines + 1)
        game.reveal((0, 0))
        while game.status is Status.PLAYING:
            moves, known = agent(game.position, rng), game.position.known_mines
            assert known.isdisjoint(move.cell for move in moves)
            assert not any(m.risk == 0 and game.board.is_mine(m.cell) for m in moves)
            hit = game.reveal(rng.choice(sorted(game.board.mines))).changed
            if hit and rng.random() < 0.5:
                agent(game.position, rng)
                game.undo()
            for move in moves:
                if game.status is Status.PLAYING:
                    game.apply(move)
