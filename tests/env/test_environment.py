import copy
import pickle
import subprocess
import sys
import warnings

import pytest

from minesweeper import (
    BEGINNER,
    EXPERT,
    Board,
    FirstClick,
    IllegalMoveError,
    Rules,
    analyze,
    no_guess,
)

gymnasium = pytest.importorskip("gymnasium", reason='the environment needs the extra "rl"')

import numpy as np  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

from minesweeper.env import MinesweeperEnv, Rewards  # noqa: E402

ID = "minesweeper.env:Minesweeper-v0"
SMALL = Rules(rows=2, cols=4, mines=2, first_click=FirstClick.SAFE)
SHAPES = [BEGINNER, EXPERT, Rules(rows=1, cols=12, mines=2), Rules(rows=12, cols=1, mines=2)]


def started(mines=((0, 2), (1, 3)), **options):
    """A 2x4 game on these mines. By default it is ``01*2`` over ``012*``."""
    env = MinesweeperEnv(SMALL, dealer=lambda *_: Board(rows=2, cols=4, mines=mines), **options)
    env.reset(seed=0)
    return env


def first_boards(seed):
    env, boards = MinesweeperEnv(), []
    for episode in range(3):
        env.reset(seed=None if episode else seed)
        env.step(40)
        boards.append(env.game.board)
    return boards


@pytest.mark.parametrize("rules", SHAPES, ids=str)
def test_it_passes_gymnasiums_checker_without_a_warning(rules):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, rules=rules).unwrapped)


def test_an_action_is_a_cell_in_reading_order_and_the_observation_shows_the_board():
    env = started()
    assert env.step(6)[0].argmax(axis=0).tolist() == [[9, 9, 9, 9], [9, 9, 2, 9]]
    assert env.step(0)[0].argmax(axis=0).tolist() == [[0, 1, 9, 9], [0, 1, 2, 9]]


@pytest.mark.parametrize(
    ("options", "safe", "masked", "win", "loss"),
    [({}, 0.1, -0.1, 1, -1), ({"rewards": Rewards(win=7, loss=-5, safe=2, masked=0)}, 2, 0, 7, -5)],
)
def test_each_step_earns_one_reward(options, safe, masked, win, loss):
    def outcomes(*actions):
        steps = map(started(**options).step, actions)
        return [(reward, ended, info["is_success"]) for _, reward, ended, _, info in steps]

    going_on = [(safe, False, False), (masked, False, False), (safe, False, False)]
    assert outcomes(0, 1, 6, 3) == [*going_on, (win, True, True)]
    assert outcomes(0, 1, 6, 2) == [*going_on, (loss, True, False)]


def test_both_masks_mark_the_hidden_cells():
    env = started()
    mask = env.step(0)[4]["action_mask"]
    assert (mask.dtype, env.action_masks().dtype) == (np.int8, np.bool_)
    assert mask.tolist() == env.action_masks().tolist() == [0, 0, 1, 1, 0, 0, 1, 1]
    env.action_space.seed(0)
    assert {env.action_space.sample(mask) for _ in range(60)} == {2, 3, 6, 7}


@pytest.mark.parametrize("actions", [[0], [0, 3]], ids=["playing", "lost"])
def test_boards_that_look_alike_give_identical_steps(actions):
    def seen(mines):
        env = started(mines, render_mode="rgb_array")
        return pickle.dumps([(env.step(a), env.action_masks(), env.render()) for a in actions])

    assert seen([(0, 2), (0, 3)]) == seen([(1, 2), (0, 3)])


@pytest.mark.parametrize(("max_masked", "limit"), [(None, 8), (1, 1), (np.int64(3), 3)])
def test_repeating_an_open_cell_changes_nothing_and_is_truncated(max_masked, limit):
    env = started(max_masked=max_masked)
    for _ in range(2):  # The count starts again with each episode.
        board = env.step(0)[0]
        steps = [env.step(0) for _ in range(limit)]
        assert [step[3] for step in steps] == [False] * (limit - 1) + [True]
        assert all((step[0] == board).all() and not step[2] for step in steps)
        env.reset()


def test_a_seed_fixes_a_series_of_different_games():
    assert first_boards(1) == first_boards(1)
    assert len({*first_boards(1), *first_boards(2)}) == 6


def test_spoiling_what_a_step_returned_does_not_reach_the_next():
    env = started()
    observation, *_, info = env.step(0)
    kept = observation.copy()
    observation[:], info["action_mask"][:] = 5, 0
    observation, *_, info = env.step(0)
    assert (observation == kept).all()
    assert info["action_mask"].sum() == 4


def test_a_copy_plays_on_alone():
    env = MinesweeperEnv()
    env.reset(seed=3)
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        twin.step(40)
        assert twin.game.seed == env.game.seed
        assert (len(twin.game.history), len(env.game.history)) == (1, 0)


def test_the_no_guess_dealer_gives_games_that_logic_wins():
    env = gymnasium.make(ID, rules=Rules(rows=9, cols=9, mines=20), dealer=no_guess)
    for seed in range(3):
        env.reset(seed=seed)
        _, _, ended, _, info = env.step(40)
        while not ended:
            row, col = min(analyze(env.unwrapped.game.position).safes)
            _, _, ended, _, info = env.step(row * 9 + col)
        assert info["is_success"]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_play_by_their_masks(mode):
    options = {"context": "spawn"} if mode == "async" else {}
    envs = gymnasium.make_vec(ID, 2, mode, options, rules=Rules(rows=5, cols=6, mines=6))
    envs.action_space.seed(0)
    _, info = envs.reset(seed=0)
    episodes = 0
    for _ in range(40):
        actions = [envs.single_action_space.sample(mask) for mask in info["action_mask"]]
        observations, rewards, ended, _, info = envs.step(actions)
        assert observations in envs.observation_space
        assert Rewards().masked not in rewards
        episodes += ended.sum()
    envs.close()
    assert episodes > 2


def test_maskable_ppo_trains_on_it_and_obeys_the_mask():
    sb3_contrib = pytest.importorskip("sb3_contrib", reason="sb3-contrib is not installed")
    env = gymnasium.make(ID, rewards=Rewards(masked=-1000))
    model = sb3_contrib.MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0, device="cpu")
    before = model.policy.parameters_to_vector()
    model.learn(128)
    assert (model.policy.parameters_to_vector() != before).any()
    assert len(model.ep_success_buffer) > 5
    assert min(episode["r"] for episode in model.ep_info_buffer) >= -1


def test_text_rendering_shows_what_the_player_sees():
    env = started(render_mode="ansi")
    env.step(0)
    assert env.render() == "01HH\n01HH\n"
    assert started().render() is None


@pytest.mark.parametrize("action", [-1, 8, 1.0, "1", None, (0, 1), np.array([1, 2])], ids=repr)
def test_an_action_outside_the_space_is_refused_and_changes_nothing(action):
    env = started()
    with pytest.raises(IllegalMoveError, match="from 0 to 7"):
        env.step(action)
    assert env.game.history == ()


def test_numpy_actions_are_accepted():
    env = started()
    env.step(np.uint8(6))
    env.step(np.array(3))
    assert [move.cell for move in env.game.history] == [(1, 2), (0, 3)]


def test_a_step_needs_a_game_in_progress():
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset"):
        MinesweeperEnv().step(0)
    env = started()
    env.step(0)
    env.step(2)
    with pytest.raises(IllegalMoveError, match="already lost"):
        env.step(3)


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: MinesweeperEnv("expert"), TypeError, "such as EXPERT"),
        (lambda: MinesweeperEnv(rewards={"win": 1}), TypeError, "rewards are Rewards"),
        (lambda: MinesweeperEnv(dealer="no_guess"), TypeError, "a dealer is a function"),
        (lambda: MinesweeperEnv(max_masked=0), ValueError, "max_masked"),
        (lambda: MinesweeperEnv(max_masked=2.5), ValueError, "max_masked"),
        (lambda: MinesweeperEnv(render_mode="svg"), ValueError, "ansi or rgb_array"),
        (lambda: MinesweeperEnv().reset(options={"mines": 3}), ValueError, "no options"),
        (lambda: Rewards(win=float("nan")), ValueError, "finite"),
        (lambda: Rewards(loss="-1"), ValueError, "finite"),
    ],
)
def test_a_bad_setting_is_refused_by_name(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


def test_the_library_alone_loads_no_extra_and_a_missing_one_is_named():
    script = """
import sys, minesweeper
print(sorted({"numpy", "torch", "gymnasium"} & set(sys.modules)))
sys.modules["gymnasium"] = None
import minesweeper.env
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "[]"
    assert 'pip install ".[rl]"' in done.stderr
