"""The manual's Python blocks that are not doctests run as they are copied."""

import re
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

DOCS = Path(__file__).parents[1] / "docs"
CODE_BLOCK = re.compile(r"code-block:: python\n((?:\n| +.*\n)+)")


def blocks_in(page):
    return CODE_BLOCK.findall(page.read_text(encoding="utf-8"))


def run_block(name):
    [block] = blocks_in(DOCS / "how-to" / name)
    names = {}
    exec(textwrap.dedent(block), names)
    return names


def test_every_block_has_a_test_here():
    pages = [page.name for page in DOCS.rglob("*.rst") for _ in blocks_in(page)]
    assert sorted(pages) == ["text-agent.rst", "train.rst"]


def test_the_language_model_block_plays_the_replies_of_a_chat_pipeline(monkeypatch):
    def model(chat, **options):
        """Stand in for the download: like a pipeline, return the chat with one more message."""
        return [{"generated_text": [*chat, {"role": "assistant", "content": "Move: reveal 4 5"}]}]

    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(pipeline=lambda *_: model))
    assert run_block("text-agent.rst")["report"].replay("model", 0).history[0].cell == (4, 5)


@pytest.mark.slow
def test_the_stable_baselines_block_trains():
    pytest.importorskip("sb3_contrib", reason="sb3-contrib is not installed")
    assert run_block("train.rst")["model"].num_timesteps >= 500
