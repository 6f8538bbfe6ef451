"""What the two learning examples share: the training command, and how their agents load."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from minesweeper import EXPERT, FormatError, Move, Position, Rules

for module in ("torch", "safetensors", "matplotlib", "gymnasium", "tqdm"):
    pytest.importorskip(module, reason='the learning examples need the extra "dqn"')

import safetensors.torch  # noqa: E402
import torch  # noqa: E402

from examples.dqn.learner import QLearner  # noqa: E402
from examples.learning import curve, training  # noqa: E402
from examples.supervised import learner as supervised  # noqa: E402

pytestmark = pytest.mark.slow

TINY = ["--rows=4", "--cols=5", "--mines=4", "--device=cpu"]
KINDS = [QLearner, supervised.SupervisedLearner]
both = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    for kind in KINDS:
        monkeypatch.delenv(f"{kind.name.upper()}_WEIGHTS", raising=False)
        monkeypatch.setattr(kind, "round_steps", 128)
    monkeypatch.setattr(curve, "GAMES", 1)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The training command on a tiny board, without the picture, which is slow to draw."""
    monkeypatch.setattr(training, "as_png", lambda *_: b"")

    def command(*words, out="run", kind=QLearner):
        return part(kind, "train").main([*TINY, f"--out={tmp_path / out}", *words])

    return command


def part(kind, name):
    return import_module(f"examples.{kind.name}.{name}")


def test_both_agents_load_as_files_from_any_folder(tmp_path):
    agents = [f"{part(kind, 'agent').__file__}:Agent" for kind in KINDS]
    command = ["bench", *agents, "--level=beginner", "--games=1", "--workers=1"]
    done = subprocess.run(
        [sys.executable, "-m", "minesweeper", *command], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr


@both
def test_the_shipped_weights_are_small_and_come_from_the_documented_command(kind):
    path, settings = part(kind, "agent").SHIPPED_WEIGHTS, kind.settings_type()
    assert path.stat().st_size < 2_000_000
    with safetensors.safe_open(path, "pt") as weights:
        steps, origin = weights.metadata()["trained"].split(" steps of ")
    assert (int(steps) >= settings.steps, origin) == (True, str(settings))
    how_to = Path(__file__).parents[2] / "docs" / "how-to" / "train.rst"
    command = f"examples.{kind.name}.train --steps {settings.steps} --seed {settings.seed} --out"
    assert command in how_to.read_text(encoding="utf-8")


@both
def test_an_agent_unflags_a_cell_that_it_wants_and_rests_after_the_end(kind):
    rules, agent = Rules(rows=3, cols=6, mines=3), part(kind, "agent").Agent()
    (move,) = agent(Position(rules), Random(0))
    assert agent(Position(rules, flags=[move.cell]), Random(0)) == [Move.unflag(move.cell), move]
    assert agent(Position(rules, exploded=[(0, 0)]), Random(0)) == []


@both
@pytest.mark.parametrize("content", [b"", b"text", safetensors.torch.save({"x": torch.ones(1)})])
def test_other_files_are_not_taken_for_weights(kind, tmp_path, monkeypatch, content):
    (tmp_path / "other").write_bytes(content)
    monkeypatch.setenv(f"{kind.name.upper()}_WEIGHTS", str(tmp_path / "other"))
    with pytest.raises(FormatError, match="other does not hold"):
        part(kind, "agent").Agent()


@both
def test_training_shows_progress_and_writes_weights_and_a_curve(kind, tmp_path, capsys):
    assert part(kind, "train").main([*TINY, "--steps=128", f"--out={tmp_path}"]) == 0
    printed = capsys.readouterr()
    assert "128/128" in printed.err
    assert printed.out.startswith("128 steps in")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    table = (tmp_path / "curve.csv").read_text(encoding="utf-8").splitlines()
    assert [row.split(",")[0] for row in table] == ["steps", "0", "128"]
    agent = part(kind, "agent")
    trained = agent.Agent(agent.load_network(tmp_path / "weights.safetensors"))
    assert trained(Position(EXPERT, {(0, 0): 1}), Random(0))


@both
def test_an_interrupted_run_resumes_to_the_same_weights(kind, run, tmp_path, monkeypatch, capsys):
    def interrupt_the_second_round(learner, *batch, learn=kind._learn):
        if learner.steps == 192:
            raise KeyboardInterrupt
        return learn(learner, *batch)

    with monkeypatch.context() as patch:
        patch.setattr(kind, "_learn", interrupt_the_second_round)
        assert run("--steps=256", out="resumed", kind=kind) == 130
    assert "--resume" in capsys.readouterr().err
    assert run("--resume", out="resumed", kind=kind) == 0
    assert run("--steps=256", out="whole", kind=kind) == 0
    assert run("--steps=256", "--seed=1", out="other", kind=kind) == 0
    resumed, whole, other = (
        [weight.tolist() for _, weight in sorted(safetensors.torch.load_file(path).items())]
        for path in (
            tmp_path / out / "weights.safetensors" for out in ("resumed", "whole", "other")
        )
    )
    assert resumed == whole != other


def test_one_example_does_not_resume_the_other(run, capsys):
    assert run("--steps=32") == 0
    assert run("--resume", kind=supervised.SupervisedLearner) == 2
    assert "another example" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cuda", "mps", "device"), [(True, False, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_a_gpu_is_chosen_if_there_is_one_unless_a_device_is_named(monkeypatch, cuda, mps, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert (training.choose_device(None), training.choose_device("cpu")) == (device, "cpu")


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
        ("--device=gpu", "try --device cpu"),
        ("--device=cuda:99", "try --device cpu"),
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
