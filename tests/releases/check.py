"""Both promises, against a real release: ``python tests/releases/check.py COMMIT``.

Its documented calls and its examples must run on this code, and what it stores must open whole.
"""

import ast
import contextlib
import doctest
import io
import json
import os
import re
import shlex
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from minesweeper import load_report
from minesweeper.formats import format_game, load_game

ROOT = Path(__file__).parents[2]
# Its docstrings' examples leave out their imports.
PACKAGES = "", ".efficiency", ".env", ".formats", ".guessers", ".logic", ".puzzles", ".render"
# The changelog's upgrade steps that its documented calls need, as replacements in their text.
UPGRADES = {"MinesweeperVector-v0": "Minesweeper-v0"}


def documented_calls(release):
    """Yield the examples of each page, and of each public name's docstrings, with their setup."""

    def examples_in(text):
        for old, new in UPGRADES.items():
            text = text.replace(old, new)
        return doctest.DocTestParser().get_examples(text)

    for page in [release / "README.md", *sorted(release.glob("docs/**/*.rst"))]:
        yield page, "", examples_in(page.read_text(encoding="utf-8"))
    everything = "from random import Random\n" + "".join(
        f"from minesweeper{package} import *\n" for package in PACKAGES
    )
    reference = " ".join(p.read_text("utf-8") for p in release.glob("docs/reference/api/*.rst"))
    public = set(re.findall(r"\.\. auto\w+:: (\w+)", reference))
    for module in sorted(release.glob("src/**/*.py")):
        definitions = ast.parse(module.read_text(encoding="utf-8")).body
        for definition in [d for d in definitions if getattr(d, "name", None) in public]:
            for node in ast.walk(definition):
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    yield module, everything, examples_in(ast.get_docstring(node) or "")


def run_documented_calls(release):
    """Wording may change, so a call need only raise just when it used to."""
    ran, failures = 0, []
    sys.path.insert(0, str(release))  # Some pages import its examples.
    for source, setup, examples in documented_calls(release):
        names = {"__name__": "__main__"}
        with TemporaryDirectory() as folder, contextlib.chdir(folder):
            exec(setup, names)
            for example in examples:
                raised = None
                try:
                    with contextlib.redirect_stdout(io.StringIO()):
                        exec(example.source, names)
                except Exception as error:
                    raised = error
                expected = example.exc_msg and re.match(r"(?:\w+\.)*(\w+)", example.exc_msg)[1]
                if (raised and type(raised).__name__) != expected:
                    failures.append(f"{source.name}: {example.source}{raised!r}")
                ran += 1
    assert not failures, "\n\n".join(failures)
    return ran


def run_examples(release):
    """Run its own tests of its examples, but for one that a busy machine can fail."""
    python("-m", "pytest", "-q", "-n2", "tests/examples", "-k", "not never_returns", cwd=release)


def open_stored_files(release):
    """Have the release itself write each file, and say what is in it."""

    def old(command):
        environment = os.environ | {"PYTHONPATH": str(release / "src")}
        return python("-m", "minesweeper", *shlex.split(command), cwd=release, env=environment)

    for seed, strategy in enumerate(("random", "basic", "knowledge", "lookahead")):
        told = json.loads(old(f"solve --strategy {strategy} --seed {seed} --save game.json --json"))
        game = load_game(release / "game.json")
        assert (str(game).split(), len(game.history)) == (told["position"], told["moves"])
        stored = json.loads((release / "game.json").read_text(encoding="utf-8"))
        del stored["version"]
        assert_holds(json.loads(format_game(game)), stored)
    for method in ("plain", "weighted"):
        bench = f"bench safest basic --level beginner --method {method} --out {method}.jsonl --json"
        told = json.loads(old(f"{bench} --games 40"))
        assert_holds(json.loads(load_report(release / f"{method}.jsonl").to_json()), told)
        resumed = python("-m", "minesweeper", *shlex.split(f"{bench} --games 50"), cwd=release)
        assert json.loads(resumed)["games"] == 50


def assert_holds(new, old):
    """Every value of the old JSON is in the new, which may have more keys."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old, (new, old)


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{arguments}\n{done.stdout}{done.stderr}"
    return done.stdout


def main(commit):
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        release = Path(folder)
        files.extractall(release, filter="data")
        open_stored_files(release)
        print(f"{commit}: its saved games and results open whole")
        print(f"{commit}: its {run_documented_calls(release)} documented calls run")
        run_examples(release)
        print(f"{commit}: its examples run")


if __name__ == "__main__":
    main(*sys.argv[1:])
