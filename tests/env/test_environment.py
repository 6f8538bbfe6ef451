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
    RulesError,
    analyze,
    no_guess,
)

gymnasium = pytest.importorskip("gymnasium", reason='the environment needs the extra "rl"')

import numpy as np  # noqa: E402
from gymnasium.envs.registration import EnvSpec  # noqa: E402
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


def test_it_passes_the_checker_with_every_option_on():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, codes=True, mine_count=True, labels=True).unwrapped)


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ({"rules": "Expert"}, EXPERT),
        ({"rules": "expert", "first_click": "safe"}, EXPERT.with_first_click(FirstClick.SAFE)),
        ({"rules": {"rows": 2, "cols": 4, "mines": 2, "first_click": "safe"}}, SMALL),
        ({"rows": 5, "cols": 7, "mines": 0}, Rules(rows=5, cols=7, mines=0)),
    ],
)
def test_plain_values_set_it_and_survive_json(options, rules):
    spec = gymnasium.make(ID, **options, rewards={"safe": 3, "win": 3}).spec
    env = gymnasium.make(EnvSpec.from_json(spec.to_json()))
    env.reset(seed=0)
    assert (env.unwrapped.game.rules, env.step(0)[1]) == (rules, 3)


def test_codes_show_each_cell_as_one_number():
    env = started(codes=True)
    observation, *_, info = env.step(0)
    assert observation in env.observation_space
    assert observation.tolist() == [[0, 1, 9, 9], [0, 1, 9, 9]]
    assert info["action_mask"].tolist() == [0, 0, 1, 1, 0, 0, 1, 1]


def test_the_mines_and_their_count_come_only_when_asked_for():
    assert set(started().step(0)[4]) == {"action_mask", "is_success"}
    assert set(started(mine_count=True).step(0)[4]) == {"action_mask", "is_success", "mine_count"}
    env = started(labels=True)
    assert env.step(0)[4]["labels"].tolist() == [[0, 0, 1, 0], [0, 0, 0, 1]]
    assert env.reset()[1]["labels"].tolist() == [[0] * 4] * 2


def test_a_given_board_is_played_as_it_is_for_one_episode():
    env, board = started(mine_count=True, labels=True), Board(rows=2, cols=4, mines=[(0, 0)])
    _, info = env.reset(options={"board": board})
    assert (info["mine_count"], info["labels"][0, 0], env.game.board) == (1, True, board)
    assert env.step(0)[1:3] == (-1, True)
    assert env.reset()[1]["mine_count"] == 2


def test_a_board_of_another_size_is_refused_and_the_episode_goes_on():
    env = started()
    env.step(0)
    with pytest.raises(RulesError, match=r"is 4x2, but .* 2x4"):
        env.reset(seed=5, options={"board": Board(rows=4, cols=2, mines=[])})
    assert (env.action_masks().sum(), env.np_random_seed) == (4, 0)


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


@pytest.mark.slow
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
        (lambda: MinesweeperEnv((9, 9, 10)), TypeError, "such as EXPERT"),
        (lambda: MinesweeperEnv("hard"), RulesError, "intermediate or expert"),
        (lambda: MinesweeperEnv({"rows": 9, "columns": 9, "mines": 9}), TypeError, "columns"),
        (lambda: MinesweeperEnv(rows=3, cols=3), RulesError, "10 mines do not fit"),
        (lambda: MinesweeperEnv(mines="10"), RulesError, "whole numbers"),
        (lambda: MinesweeperEnv(rewards=(1, -1)), TypeError, "rewards are Rewards"),
        (lambda: MinesweeperEnv(rewards={"lose": -1}), TypeError, "lose"),
        (lambda: MinesweeperEnv(labels="false"), TypeError, "labels is True or False"),
        (lambda: MinesweeperEnv().reset(options={"board": "..*"}), TypeError, "a Board"),
        (lambda: MinesweeperEnv(dealer="no_guess"), TypeError, "a dealer is a function"),
        (lambda: MinesweeperEnv(max_masked=0), ValueError, "max_masked"),
        (lambda: MinesweeperEnv(max_masked=2.5), ValueError, "max_masked"),
        (lambda: MinesweeperEnv(render_mode="svg"), ValueError, "ansi or rgb_array"),
        (lambda: MinesweeperEnv().reset(options={"mines": 3}), ValueError, "only option"),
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
