import runpy
import sys

import pytest


@pytest.mark.parametrize(
    ("example", "library", "extra"),
    [
        ("desktop", "pygame", "examples"),
        ("browser", "flask", "examples"),
        ("compare_strategies", "matplotlib", "examples"),
        ("dqn.train", "safetensors", "dqn"),
        ("dqn.agent", "torch", "dqn"),
        ("supervised.train", "tqdm", "dqn"),
        ("supervised.agent", "torch", "dqn"),
        ("supervised.odds", "torch", "dqn"),
    ],
)
def test_an_example_without_its_extra_gives_the_install_command(
    example, library, extra, monkeypatch
):
    if example.endswith(".train"):
        pytest.importorskip("torch")  # Or it would be the first to be missed.
    for name in list(sys.modules):
        if name.partition(".")[0] in ("examples", library):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(SystemExit, match=rf'{library}.*pip install "\.\[{extra}\]"'):
        runpy.run_module(f"examples.{example}")
