import pytest

from minesweeper import BEGINNER, EXPERT, Game, Position, Rules, benchmark, load_strategy
from tests.oracle import position_from

for module in ("torch", "safetensors", "matplotlib", "gymnasium", "tqdm"):
    pytest.importorskip(module, reason='the learning examples need the extra "dqn"')

import numpy as np  # noqa: E402
import torch  # noqa: E402

from examples.dqn.agent import Agent, load_network  # noqa: E402
from examples.dqn.learner import QLearner, Settings, explore  # noqa: E402
from examples.dqn.replay import ReplayBuffer, Transitions  # noqa: E402
from minesweeper.env import HIDDEN_CHANNEL, encode  # noqa: E402

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _shipped_weights_on_one_thread(monkeypatch):
    monkeypatch.delenv("DQN_WEIGHTS", raising=False)
    torch.set_num_threads(1)


def codes(position):
    return torch.from_numpy(encode(position, codes=True))[None]


def rates(rules, games, **strategies):
    return benchmark(strategies, rules, games=games, seed=1, workers=1).strategies


def steps_on(position, actions):
    """Steps that leave the board as it is, and pay their own action so as to be told apart."""
    boards, actions = codes(position).expand(len(actions), -1, -1), torch.tensor(actions)
    return Transitions(boards, actions, actions.float(), boards, torch.zeros(len(actions)).bool())


def test_a_short_training_run_beats_random():
    learner = QLearner(Settings(steps=3200, rows=5, cols=5, mines=3))
    rules, untrained = learner.settings.rules, Agent(QLearner(learner.settings).network)
    learner.train_until(3200)
    found = rates(
        rules, 150, dqn=Agent(learner.network), untrained=untrained, random=load_strategy("random")
    )
    assert found["dqn"].low > max(found["random"].high, found["untrained"].high)


def test_the_shipped_agent_wins_beginner():
    assert rates(BEGINNER, 30, dqn=Agent())["dqn"].win_rate >= 0.8


def test_weights_and_checkpoints_keep_the_layout_of_version_1():
    layers = ["stem", *(f"blocks.{block}.{n}" for block in range(4) for n in (1, 3)), "head"]
    shapes = [(32, 10, 3, 3), *[(32, 32, 3, 3)] * 8, (1, 32, 1, 1)]
    state = QLearner(Settings(rows=4, cols=5, mines=4)).state_dict()
    assert list(state) == ["network", "target", "optimizer", "replay", "steps"]
    assert list(state["network"]) == [
        f"{at}.{part}" for at in layers for part in ("weight", "bias")
    ]
    assert [state["network"][f"{layer}.weight"].shape for layer in layers] == shapes
    assert [column.shape[1:] for column in state["replay"]["stored"]] == [(20,), (), (), (20,), ()]


def test_cells_far_from_every_number_are_not_taken_for_safe():
    game = Game(EXPERT, seed=1)
    game.reveal((2, 2))
    values = load_network()(codes(game.position)).sigmoid().view(16, 30)
    assert values[:, 20:].max() < 0.9 < 0.99 < values.max()


@pytest.mark.parametrize(("epsilon", "actions"), [(0, {2}), (1, {1, 2, 4})])
def test_exploring_never_picks_an_open_cell(epsilon, actions):
    logits = torch.tensor([[-torch.inf, 0, 3, -torch.inf, -9]] * 100)
    assert set(explore(logits, epsilon, np.random.default_rng(0)).tolist()) == actions


@pytest.mark.parametrize(("cols", "images"), [(3, 8), (4, 4)])
def test_replay_turns_the_action_with_the_board(cols, images):
    # The numbers only label cells. The action is on the 1, which no symmetry leaves in place.
    position = Position(Rules(rows=3, cols=cols, mines=0), {(0, 0): 0, (0, 1): 1})
    replay = ReplayBuffer(10, 3, cols)
    replay.add(steps_on(position, [1]), errors=torch.ones(1))
    batch, _, _ = replay.sample(200, np.random.default_rng(0))
    assert (batch.before == 1).flatten(1).int().argmax(1).tolist() == batch.actions.tolist()
    assert torch.equal(batch.before, batch.after)
    board = encode(position, codes=True)
    turns = [np.rot90(side, n) for side in (board, board[:, ::-1]) for n in range(4)]
    expected = {turn.tobytes() for turn in turns if turn.shape == board.shape}
    assert {seen.numpy().tobytes() for seen in batch.before} == expected
    assert len(expected) == images


def test_replay_forgets_the_oldest_and_draws_by_error():
    replay, position = ReplayBuffer(3, 9, 9), Position(BEGINNER)
    replay.add(steps_on(position, [0, 1]), errors=torch.tensor([0.98, 0.08]))
    replay.add(steps_on(position, [2, 3]), errors=torch.tensor([-0.28, 0.58]))
    batch, _, weights = replay.sample(3000, np.random.default_rng(0))
    shares = batch.rewards.long().bincount() / 3000
    assert shares.tolist() == pytest.approx([0, 0.1, 0.3, 0.6], abs=0.03)
    assert weights[batch.rewards == 1].min() > 1 > weights[batch.rewards == 3].max()


def test_a_target_adds_the_target_networks_best_hidden_cell_unless_the_game_ended():
    learner = QLearner(Settings(discount=0.5))
    learner.target = load_network()
    position = position_from("01HH/01HH", mines=2)
    batch = steps_on(position, [0, 0])._replace(
        rewards=torch.tensor([0.5, 0.25]), terminated=torch.tensor([False, True])
    )
    values = learner.target(batch.after)[0].sigmoid().tolist()
    best = max(values[action] for action in (2, 3, 6, 7))
    assert learner.targets(batch).tolist() == pytest.approx([0.5 + 0.5 * best, 0.25])


def test_the_target_network_lags_and_then_catches_up(monkeypatch):
    monkeypatch.setattr("examples.dqn.learner.TARGET_STEPS", 128)
    learner = QLearner(Settings(rows=4, cols=5, mines=4))
    for steps, alike in ((96, False), (128, True)):
        learner.train_until(steps)
        assert torch.equal(learner.network.stem.weight, learner.target.stem.weight) == alike


def test_the_protected_first_click_is_not_remembered():
    learner = QLearner(Settings(rows=4, cols=5, mines=4))
    learner.train_until(128)
    batch, _, _ = learner.replay.sample(500, np.random.default_rng(0))
    assert (batch.before == HIDDEN_CHANNEL).sum((1, 2)).max() < 20
