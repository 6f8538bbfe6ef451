from random import Random

import pytest

from minesweeper import (
    BEGINNER,
    EXPERT,
    FormatError,
    Game,
    Move,
    Position,
    Rules,
    benchmark,
    check_strategy,
    load_strategy,
)
from tests.oracle import position_from

for module in ("torch", "safetensors", "matplotlib", "gymnasium", "tqdm"):
    pytest.importorskip(module, reason='the deep Q-learning example needs the extra "dqn"')

import numpy as np  # noqa: E402
import safetensors.torch  # noqa: E402
import torch  # noqa: E402

from examples.dqn import agent, curve, train  # noqa: E402
from examples.dqn.agent import SHIPPED_WEIGHTS, Agent, load_network  # noqa: E402
from examples.dqn.learner import Learner, Settings, explore, stack  # noqa: E402
from examples.dqn.replay import ReplayBuffer, Transitions  # noqa: E402
from minesweeper.env import HIDDEN_CHANNEL, encode  # noqa: E402

TINY = ["--rows=4", "--cols=5", "--mines=4"]


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.delenv("DQN_WEIGHTS", raising=False)
    monkeypatch.setattr(train, "ROUND_STEPS", 96)
    monkeypatch.setattr(curve, "GAMES", 4)
    torch.set_num_threads(1)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The training command on a tiny board, without the picture, which is slow to draw."""
    monkeypatch.setattr(train, "as_png", lambda points: b"")
    return lambda *words, out="run": train.main([*TINY, f"--out={tmp_path / out}", *words])


def rates(rules, games, **strategies):
    return benchmark(strategies, rules, games=games, seed=1, workers=1).strategies


def steps_on(position, actions):
    """Steps that leave the board as it is, and pay their own action so as to be told apart."""
    boards, actions = stack([encode(position)] * len(actions)), torch.tensor(actions)
    return Transitions(boards, actions, actions.float(), boards, torch.zeros(len(actions)).bool())


def test_a_short_training_run_beats_random():
    learner = Learner(Settings(steps=3200, rows=5, cols=5, mines=3))
    rules, untrained = learner.settings.rules, Agent(Learner(learner.settings).network)
    learner.train_until(3200)
    found = rates(
        rules, 150, dqn=Agent(learner.network), untrained=untrained, random=load_strategy("random")
    )
    assert found["dqn"].low > max(found["random"].high, found["untrained"].high)


def test_the_shipped_agent_loads_by_name_and_wins_beginner():
    assert SHIPPED_WEIGHTS.stat().st_size < 1_000_000
    assert rates(BEGINNER, 50, dqn=load_strategy(f"{agent.__file__}:Agent"))["dqn"].win_rate >= 0.8


def test_the_shipped_weights_come_from_the_default_settings():
    with safetensors.safe_open(SHIPPED_WEIGHTS, "pt") as weights:
        assert weights.metadata() == {"trained": f"{Settings().steps} steps of {Settings()}"}


def test_the_agent_keeps_the_strategy_protocol():
    check_strategy(Agent())


def test_cells_far_from_every_number_are_not_taken_for_safe():
    game = Game(EXPERT, seed=1)
    game.reveal((2, 2))
    values = load_network()(stack([encode(game.position)])).sigmoid().view(16, 30)
    assert values[:, 20:].max() < 0.9 < 0.99 < values.max()


def test_the_agent_unflags_a_cell_that_it_wants_and_rests_after_the_end():
    rules, dqn = Rules(rows=3, cols=6, mines=3), Agent()
    (move,) = dqn(Position(rules), Random(0))
    assert dqn(Position(rules, flags=[move.cell]), Random(0)) == [Move.unflag(move.cell), move]
    assert dqn(Position(rules, exploded=[(0, 0)]), Random(0)) == []


@pytest.mark.parametrize("content", [b"", b"text", safetensors.torch.save({"x": torch.ones(1)})])
def test_other_files_are_not_taken_for_weights(tmp_path, monkeypatch, content):
    (tmp_path / "other").write_bytes(content)
    monkeypatch.setenv("DQN_WEIGHTS", str(tmp_path / "other"))
    with pytest.raises(FormatError, match="other does not hold"):
        Agent()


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
    assert batch.before[:, 1].flatten(1).argmax(1).tolist() == batch.actions.tolist()
    assert torch.equal(batch.before, batch.after)
    board = encode(position)
    turns = [np.rot90(side, n, (1, 2)) for side in (board, board[:, ::-1]) for n in range(4)]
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
    learner = Learner(Settings(discount=0.5))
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
    learner = Learner(Settings(rows=4, cols=5, mines=4))
    for steps, alike in ((96, False), (128, True)):
        learner.train_until(steps)
        assert torch.equal(learner.network.stem.weight, learner.target.stem.weight) == alike


def test_the_protected_first_click_is_not_remembered():
    learner = Learner(Settings(rows=4, cols=5, mines=4))
    learner.train_until(128)
    batch, _, _ = learner.replay.sample(500, np.random.default_rng(0))
    assert batch.before[:, HIDDEN_CHANNEL].sum((1, 2)).max() < 20


def test_training_shows_progress_and_writes_weights_and_a_curve(tmp_path, capsys):
    assert train.main([*TINY, "--steps=96", f"--out={tmp_path}"]) == 0
    printed = capsys.readouterr()
    assert "96/96" in printed.err
    assert printed.out.startswith("96 steps in")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    table = (tmp_path / "curve.csv").read_text(encoding="utf-8").splitlines()
    assert [row.split(",")[0] for row in table] == ["steps", "0", "96"]
    assert Agent(load_network(tmp_path / "weights.safetensors"))(Position(EXPERT), Random(0))


def test_an_interrupted_run_resumes_to_the_same_weights(run, tmp_path, monkeypatch, capsys):
    def interrupt_the_second_round(learner, rng, learn=Learner._learn):
        if learner.steps == 160:
            raise KeyboardInterrupt
        learn(learner, rng)

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "_learn", interrupt_the_second_round)
        assert run("--steps=192", out="resumed") == 130
    assert "--resume" in capsys.readouterr().err
    assert run("--resume", out="resumed") == 0
    assert run("--steps=192", out="whole") == run("--steps=192", "--seed=1", out="other") == 0
    resumed, whole, other = (
        load_network(tmp_path / name / "weights.safetensors").stem.weight.tolist()
        for name in ("resumed", "whole", "other")
    )
    assert resumed == whole != other


def test_a_saved_run_is_neither_overwritten_nor_changed_but_can_be_extended(run, tmp_path, capsys):
    assert run("--steps=64") == 0
    saved = (tmp_path / "run" / "checkpoint.pt").read_bytes()
    assert run("--steps=64") == run("--resume", "--seed=5") == 2
    printed = capsys.readouterr().err
    assert "holds a run already" in printed
    assert "has seed 0, which cannot change" in printed
    assert (tmp_path / "run" / "checkpoint.pt").read_bytes() == saved
    assert run("--resume", "--steps=128") == 0
    assert capsys.readouterr().out.startswith("128 steps in")


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("--steps=0", "steps"),
        ("--seed=-1", "seed"),
        ("--discount=1", "discount"),
        ("--discount=nan", "discount"),
        ("--threads=0", "threads"),
        ("--mines=50", "do not fit"),
        ("--rows=1000", "at most 2,500 cells"),
        ("--resume", "no run to resume"),
    ],
)
def test_a_bad_option_gets_one_line_and_writes_nothing(run, tmp_path, capsys, word, cause):
    assert run(word) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"steps,win_rate\n", "damaged"),
        (b"PK\x03\x04 cut short", "damaged"),
        ({"version": 1}, "damaged"),
        ({"version": 2}, "version 1"),
        ([1], "version 1"),
    ],
)
def test_a_bad_checkpoint_is_refused(run, tmp_path, capsys, content, cause):
    path = tmp_path / "checkpoint.pt"
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        torch.save(content, path)
    assert run("--resume", out=".") == 2
    assert cause in capsys.readouterr().err
