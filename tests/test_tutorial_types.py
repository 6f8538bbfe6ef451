import doctest
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "tutorials" / "strategy.rst"


def test_the_strategy_tutorial_and_annotated_sentences_pass_strict_mypy(tmp_path):
    api = pytest.importorskip("mypy.api")
    examples = doctest.DocTestParser().get_examples(PAGE.read_text(encoding="utf-8"))
    script = tmp_path / "tutorial.py"
    script.write_text("".join(example.source for example in examples), encoding="utf-8")
    report, _, status = api.run(["--strict", str(script), str(ROOT / "tests/logic/annotations.py")])
    assert status == 0, report
