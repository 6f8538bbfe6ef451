import copy
import pickle
from collections import Counter
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import (
    EXPERT,
    Board,
    FirstClick,
    Game,
    IllegalMoveError,
    Rules,
    RulesError,
    Status,
    analyze,
    no_guess,
)

gymnasium = pytest.importorskip("gymnasium", reason='the environment needs the extra "rl"')

import numpy as np  # noqa: E402
from gymnasium.envs.registration import EnvSpec  # noqa: E402
from gymnasium.vector import SyncVectorEnv, VectorEnv  # noqa: E402
from gymnasium.wrappers import vector as wrappers  # noqa: E402

from minesweeper.env import MinesweeperEnv, MinesweeperVectorEnv, Rewards, decode  # noqa: E402

ID = "minesweeper.env:Minesweeper-v0"
SMALL = Rules(rows=2, cols=4, mines=2, first_click=FirstClick.SAFE)
# Gymnasium 1.0 has one way to autoreset, and no name for it.
MODES = [mode.value for mode in getattr(gymnasium.vector, "AutoresetMode", ())]


def started(count=2, **options):
    """Games that are all ``01*2`` over ``012*``."""
    board = Board(rows=2, cols=4, mines=[(0, 2), (1, 3)])
    envs = MinesweeperVectorEnv(count, SMALL, dealer=lambda *_: board, **options)
    envs.reset(seed=0)
    return envs


def by_first_click(rules, first, rng):
    """A dealer that uses no chance, so that two kinds of environment get the same boards."""
    free = [cell for cell in rules.cells() if cell not in rules.protected(first)]
    start = sum(first) % (len(free) - rules.mines)
    return Board(rows=rules.rows, cols=rules.cols, mines=free[start : start + rules.mines])


def plain(result):
    """A result as lists. Entries of ``info`` that Gymnasium marks as absent are left out."""
    if isinstance(result, tuple | list):
        return [plain(part) for part in result]
    if isinstance(result, dict):
        return {
            key: plain(value if isinstance(value, dict) else value[result.get(f"_{key}", ...)])
            for key, value in result.items()
        }
    return plain(list(result)) if result.dtype == object else (result.dtype, result.tolist())


@st.composite
def any_rules(draw):
    rows, cols = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    rule = draw(st.sampled_from(FirstClick))
    spared = {FirstClick.OPENING: min(rows, 3) * min(cols, 3), FirstClick.SAFE: 1}.get(rule, 0)
    room = rows * cols - spared
    mines = draw(st.integers(0, room // 4) | st.integers(0, room))
    return Rules(rows=rows, cols=cols, mines=mines, first_click=rule)


def play_beside_games(rules, seed, steps, care):
    """Check each step against a Game on the same board. With chance ``care``, a move is safe."""
    pays, rng = Rewards(win=4, loss=3, safe=2, masked=1), np.random.default_rng(seed)
    envs = MinesweeperVectorEnv(3, rules, rewards=pays, labels=True, max_masked=steps + 1)
    _, info = envs.reset(seed=seed)
    games, paid = [None] * 3, set()
    for _ in range(steps):
        safe = info["action_mask"] * ~info["labels"].reshape(3, -1)
        actions = (rng.random(safe.shape) + safe * (rng.random((3, 1)) < care)).argmax(1)
        observations, rewards, ended, truncated, info = envs.step(actions)
        for n, game in enumerate(games):
            cell = divmod(int(actions[n]), rules.cols)
            if game and game.status is not Status.PLAYING:
                games[n] = None
                assert (rewards[n], ended[n], info["labels"][n].any()) == (0, False, False)
                assert observations[n, 9].all()
                continue
            board = Board(rows=rules.rows, cols=rules.cols, mines=np.argwhere(info["labels"][n]))
            if game is None:
                assert len(board.mines) == rules.mines
                assert not board.mines & rules.protected(cell)
                game = games[n] = Game.from_board(board)
            result, position = game.reveal(cell), game.position
            pay = {Status.WON: 4, Status.LOST: 3, Status.PLAYING: 1 + result.changed}[result.status]
            assert board == game.board
            assert observations[n].argmax(0).tolist() == position.to_grid(hidden=9)
            assert info["action_mask"][n].tolist() == [c in position.hidden for c in rules.cells()]
            assert (rewards[n], ended[n], info["is_success"][n]) == (pay, pay > 2, pay == 4)
            paid.add(pay)
        assert observations in envs.observation_space
        assert (observations.sum(1) == 1).all()
        assert not truncated.any()
    return paid


@settings(max_examples=40)
@given(any_rules(), st.integers(0, 999))
def test_it_plays_any_board_as_game_does(rules, seed):
    play_beside_games(rules, seed, steps=12, care=0.7)


def test_it_plays_whole_wide_games_as_game_does():
    paid = play_beside_games(Rules(rows=9, cols=30, mines=22), seed=1, steps=80, care=0.9)
    assert paid == {1, 2, 3, 4}


@pytest.mark.parametrize("mode", [None, *MODES])
@pytest.mark.parametrize("extras", [False, True])
def test_it_gives_all_that_gymnasiums_own_vector_gives(mode, extras):
    rules = Rules(rows=3, cols=5, mines=3, first_click=FirstClick.SAFE)
    options = dict.fromkeys(["codes", "labels", "mine_count"], extras)
    options |= {"dealer": by_first_click, "max_masked": 2, "render_mode": "ansi"}
    autoreset = {"autoreset_mode": mode} if mode else {}
    ours = MinesweeperVectorEnv(4, rules, **options, **autoreset)
    theirs = SyncVectorEnv([lambda: MinesweeperEnv(rules, **options)] * 4, **autoreset)
    for name in ("observation", "action", "single_observation", "single_action"):
        assert getattr(ours, f"{name}_space") == getattr(theirs, f"{name}_space")
    assert not MODES or ours.metadata["autoreset_mode"] is theirs.metadata["autoreset_mode"]
    assert plain(ours.reset(seed=0)) == plain(theirs.reset(seed=0))
    endings = np.zeros(2)
    for actions in np.random.default_rng(0).integers(15, size=(40, 4)):
        step = ours.step(actions)
        assert plain(step) == plain(theirs.step(actions))
        assert ours.render() == tuple(theirs.render())
        assert ours.action_masks().tolist() == step[4]["action_mask"].tolist()
        endings += step[2].sum(), step[3].sum()
        if mode == "Disabled" and (over := step[2] | step[3]).any():
            mine, other = (envs.reset(options={"reset_mask": over}) for envs in (ours, theirs))
            assert plain(mine) == plain(other)
    assert endings.min() > 0


@pytest.mark.parametrize(
    ("rule", "action", "free"),
    [("opening", 0, 8), ("opening", 7, 6), ("safe", 5, 11), ("unprotected", 5, 12)],
)
def test_every_layout_that_spares_the_first_click_is_equally_likely(rule, action, free):
    layouts = comb(free, 3)
    envs = MinesweeperVectorEnv(
        50 * layouts, rows=3, cols=4, mines=3, first_click=rule, labels=True
    )
    envs.reset(seed=0)
    dealt = Counter(map(bytes, envs.step([action] * envs.num_envs)[4]["labels"]))
    assert len(dealt) == layouts
    # Chi-squared, whose mean is its degrees of freedom and whose variance is twice that.
    misfit, freedom = sum((count - 50) ** 2 / 50 for count in dealt.values()), layouts - 1
    assert abs(misfit - freedom) < 3.5 * (2 * freedom) ** 0.5


def test_a_seed_fixes_a_series_of_different_games():
    def boards(envs, seed):
        found = []
        for episode in range(2):
            envs.reset(seed=None if episode else seed)
            found += map(bytes, envs.step([40] * 3)[4]["labels"])
        return found

    one, other = (MinesweeperVectorEnv(3, labels=True) for _ in range(2))
    assert boards(one, 1) == boards(one, 1) == boards(other, 1)
    assert len({*boards(one, 1), *boards(one, 2)}) == 12


def test_a_game_restarts_on_the_step_after_its_end():
    envs = started(codes=True)
    envs.step([0, 0])
    assert envs.step([2, 6])[2].tolist() == [True, False]
    boards, rewards, ended, _, _ = envs.step([0, 3])
    assert (boards[0] == 9).all()
    assert (rewards.tolist(), ended.tolist()) == ([0, 1], [False, True])


def test_a_game_can_restart_on_its_last_step():
    envs = started(codes=True, autoreset_mode="SameStep")
    assert "final_obs" not in envs.step([0, 0])[4]
    envs.step([6, 6])
    boards, rewards, _, _, info = envs.step([3, 0])
    assert (boards[0] == 9).all()
    assert (rewards.tolist(), info["_final_obs"].tolist()) == ([1, -0.1], [True, False])
    assert info["final_obs"][0].tolist() == [[0, 1, 9, 2], [0, 1, 2, 9]]
    assert (info["final_info"]["is_success"][0], info["is_success"][0]) == (True, False)


def test_without_autoreset_a_finished_game_must_be_reset():
    envs = started(autoreset_mode="Disabled")
    envs.step([0, 0])
    ended = envs.step([6, 2])[2]
    with pytest.raises(IllegalMoveError, match="game 1 is over"):
        envs.step([3, 0])
    assert envs.reset(options={"reset_mask": ended})[1]["action_mask"].sum(1).tolist() == [3, 8]


def test_nothing_tells_of_the_mines_unasked():
    info = started().step([0, 0])[4]
    assert set(info) == {"action_mask", "_action_mask", "is_success", "_is_success"}


@pytest.mark.parametrize("codes", [False, True])
def test_what_a_step_returned_is_the_callers_own(codes):
    envs = started(codes=codes, labels=True)
    first = envs.step([0, 0])
    kept = plain(first)
    second = envs.step([6, 6])
    assert plain(first) == kept
    twin = copy.deepcopy(envs)
    for array in (*second[:4], *second[4].values()):
        array[:] = 1
    assert plain(envs.step([3, 2])) == plain(twin.step([3, 2]))


def test_a_pickled_copy_plays_on_alone():
    envs = MinesweeperVectorEnv(2)
    envs.reset(seed=0)
    twin = pickle.loads(pickle.dumps(envs))
    step = twin.step([0, 40])
    assert envs.action_masks().all()
    assert plain(envs.step([0, 40])) == plain(step)


def test_the_no_guess_dealer_gives_games_that_logic_wins():
    rules = Rules(rows=6, cols=6, mines=8)
    envs = MinesweeperVectorEnv(1, rules, dealer=no_guess)
    envs.reset(seed=0)
    boards, _, ended, _, info = envs.step([14])
    while not ended[0]:
        row, col = min(analyze(decode(boards[0], rules)).safes)
        boards, _, ended, _, info = envs.step([row * 6 + col])
    assert info["is_success"][0]


def test_a_dealer_that_breaks_the_rules_is_refused_and_opens_nothing():
    envs = started()
    with pytest.raises(RulesError, match="dealer"):
        envs.step([0, 2])
    assert envs.action_masks().all()


def test_make_vec_gives_it_and_its_spec_survives_json():
    envs = gymnasium.make_vec(ID, 3, rules="expert", rewards={"safe": 0}, codes=True)
    assert isinstance(envs, MinesweeperVectorEnv)
    assert isinstance(envs, VectorEnv)
    twin = gymnasium.make_vec(EnvSpec.from_json(envs.spec.to_json()))
    assert twin.observation_space.shape == (3, 16, 30)
    assert plain(twin.reset(seed=1)) == plain(envs.reset(seed=1))
    assert plain(twin.step([0, 1, 2])) == plain(envs.step([0, 1, 2]))


@pytest.mark.parametrize("limit", [None, 1, 3])
def test_a_list_of_seeds_and_a_step_limit_work_as_in_gymnasiums_own_vector(limit):
    options = {"rows": 4, "cols": 5, "mines": 3, "max_episode_steps": limit, "render_mode": "ansi"}
    ours, theirs = (gymnasium.make_vec(ID, 4, mode, **options) for mode in (None, "sync"))
    assert isinstance(theirs, SyncVectorEnv)
    rng = np.random.default_rng(0)
    for seeds in ([1, 2, 3, 4], None, [None, 9, None, 1]):
        assert plain(ours.reset(seed=seeds)) == plain(theirs.reset(seed=seeds))
        for actions in rng.integers(20, size=(30, 4)):
            assert plain(ours.step(actions)) == plain(theirs.step(actions))
    assert np.array_equal(ours.call("action_masks"), theirs.call("action_masks"))
    for name in ("render", "render_mode", "action_space", "observation_space"):
        assert ours.get_attr(name) == theirs.get_attr(name)


def test_one_seed_after_a_list_gives_the_games_of_a_new_environment():
    used, new = MinesweeperVectorEnv(2), MinesweeperVectorEnv(2)
    used.reset(seed=[1, 2])
    assert plain(used.reset(seed=5)) == plain(new.reset(seed=5))
    assert plain(used.step([0, 40])) == plain(new.step([0, 40]))


def test_gymnasiums_wrappers_work_on_it():
    envs = wrappers.RecordEpisodeStatistics(started())
    envs.reset(seed=0)
    for _ in range(2):
        *_, info = [envs.step([action, 0]) for action in (0, 6, 3)][-1]
        assert (info["episode"]["r"][0], info["episode"]["l"][0]) == (pytest.approx(1.2), 3)
        envs.step([0, 0])
    *_, infos = wrappers.DictInfoToList(started()).step([0, 6])
    assert [info["action_mask"].sum() for info in infos] == [4, 7]


def test_each_game_is_drawn_as_the_single_environment_draws_it():
    options = {"dealer": by_first_click, "render_mode": "rgb_array"}
    envs, single = MinesweeperVectorEnv(2, **options), MinesweeperEnv(**options)
    for env, action in ((envs, [0, 40]), (single, 40)):
        env.reset()
        env.step(action)
    assert [(frame == single.render()).all() for frame in envs.render()] == [False, True]
    assert started().render() is None


@pytest.mark.parametrize(
    "actions",
    [[0, 8], [-1, 0], [0], 0, [0.0, 1.0], [True, False], [[0], [1]], [0, [1]], None, [0, 2**70]],
    ids=repr,
)
def test_actions_outside_the_space_are_refused_and_change_nothing(actions):
    envs = started()
    with pytest.raises(IllegalMoveError, match=r"from 0 to 7|one whole number for each game"):
        envs.step(actions)
    assert envs.action_masks().all()


def test_narrow_integers_are_actions_too():
    envs = MinesweeperVectorEnv(2, EXPERT)
    envs.reset(seed=0)
    assert envs.step(np.array([255, 255], np.uint8))[4]["action_mask"][:, 255].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: MinesweeperVectorEnv(0), ValueError, "num_envs"),
        (lambda: MinesweeperVectorEnv(EXPERT), ValueError, "num_envs"),
        (lambda: MinesweeperVectorEnv(2, "hard"), RulesError, "intermediate or expert"),
        (lambda: MinesweeperVectorEnv(2, labels="no"), TypeError, "labels is True or False"),
        (lambda: MinesweeperVectorEnv(2, autoreset_mode="same"), ValueError, "SameStep"),
        (lambda: MinesweeperVectorEnv(2).step([0, 0]), gymnasium.error.ResetNeeded, "reset"),
        (lambda: started().reset(seed=[1, 2, 3]), ValueError, "each of the 2 games"),
        (lambda: started().call("game"), AttributeError, 'vectorization_mode="sync"'),
        (lambda: MinesweeperVectorEnv(2, max_episode_steps=0), ValueError, "max_episode_steps"),
        (lambda: started().reset(options={"board": None}), ValueError, "reset_mask"),
        (lambda: started().reset(options={"reset_mask": [0, 1]}), ValueError, "one boolean"),
    ],
)
def test_a_bad_setting_is_refused_by_name(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
