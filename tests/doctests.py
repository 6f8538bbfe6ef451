import pytest


@pytest.fixture(autouse=True)
def _examples_run_as_they_are_copied(request):
    """Run each in an empty folder, with none of the names of the module that holds it."""
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        request.node.dtest.globs.clear()
        request.node.dtest.globs["__name__"] = "__main__"
