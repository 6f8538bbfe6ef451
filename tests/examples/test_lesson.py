from pathlib import Path
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.slow

LESSON = Path(__file__).parents[2] / "examples" / "lesson.ipynb"


def test_the_lesson_runs_and_shows_what_its_text_says(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    lesson = nbformat.read(LESSON, as_version=4)
    nbformat.validate(lesson)
    nbclient.execute(lesson, timeout=120)
    cells = [cell for cell in lesson.cells if cell.cell_type == "code"]
    assert all(cell.outputs for cell in cells)
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]

    printed = "".join(output.get("text", "") for output in outputs)
    assert "C cannot be a mine" in printed
    assert "4 layouts; the chance of a mine on B is 3/4" in printed

    shown = [output.data for output in outputs if "data" in output]
    pictures = [data["image/svg+xml"] for data in shown if "image/svg+xml" in data]
    (proof,) = [data["text/html"] for data in shown if "text/html" in data]
    assert len(pictures) == len(shown) - 1
    assert all(ElementTree.fromstring(picture).tag.endswith("svg") for picture in pictures)
    assert "subset difference" in proof
    assert "{A} = 0" in proof
