import os
import pickle
import subprocess
import sys
import zipfile
from importlib.util import find_spec

import pytest

from minesweeper import BEGINNER, Game, StrategyError, load_strategy, play, strategy_names

AGENTS = """
from dataclasses import dataclass

def function(position, rng):
    return ["function"]

@dataclass
class Class:
    word: "str" = "class"

    def __call__(self, position, rng):
        return [self.word]

    @classmethod
    def other(cls):
        return cls("method")

instance = Class("instance")

def factory():
    return Class("factory")

def one_argument(position):
    return []

number = 3

if __name__ == "__main__":
    raise SystemExit("the script part ran")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_agents.py").write_text(AGENTS)
    yield tmp_path
    for name in ("my_agents", "my_plug_in", "my_helpers"):
        sys.modules.pop(name, None)


def answer(name):
    return load_strategy(name)(None, None)[0]


@pytest.mark.parametrize(
    "name", ["random", "basic", "knowledge", "safest", "lookahead", "champion", "efficient"]
)
def test_each_built_in_name_gives_an_agent_that_pickles(name):
    agent = pickle.loads(pickle.dumps(load_strategy(name)))
    assert str(play(Game(BEGINNER, seed=1), agent)) in ("won", "lost")
    assert name in strategy_names()


@pytest.mark.parametrize("place", ["my_agents", "my_agents.py"])
def test_a_function_class_instance_or_factory_is_found_in_a_module_or_file(place):
    names = ["function", "Class", "instance", "factory", "Class.other"]
    words = [answer(f"{place}:{name}") for name in names]
    assert words == ["function", "class", "instance", "factory", "method"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("safets", "unknown strategy 'safets': use random, basic, knowledge, safest, lookahead"),
        ("", "unknown strategy ''"),
        ("my_agents.py", "say which strategy in the file: my_agents.py:NAME"),
        ("my_agents.py:agent", "has no 'agent': it defines function, Class"),
        ("my_agents:", "has no ''"),
        ("my_agents:number", r"cannot be called as strategy\(position, rng\)"),
        ("my_agents:one_argument", "cannot be called as"),
        ("absent.py:agent", "cannot load absent.py:agent: FileNotFoundError"),
        ("absent:agent", "No module named 'absent'"),
    ],
)
def test_a_bad_name_says_what_is_wrong(name, message):
    with pytest.raises(StrategyError, match=message):
        load_strategy(name)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\ndef agent(:", r"SyntaxError.*line 2"),
        ("\n\n1 / 0", r"line 3.*ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_file_that_fails_to_load_can_be_mended_and_loaded_again(folder, source, message):
    (folder / "mine.py").write_text(source)
    with pytest.raises(StrategyError, match=message):
        load_strategy("mine.py:function")
    (folder / "mine.py").write_text(AGENTS)
    assert answer("mine.py:function") == "function"


def test_a_file_may_be_saved_by_windows_and_named_like_the_library(folder):
    source = "from minesweeper import Move\r\nagent = lambda position, rng: ['é']\r\n"
    (folder / "minesweeper.py").write_bytes(source.encode("utf-8-sig"))
    assert answer("minesweeper.py:agent") == "é"


def test_two_versions_of_an_agent_each_get_the_helpers_beside_them(folder):
    for version in ("v1", "v2"):
        (folder / version).mkdir()
        (folder / version / "my_helpers.py").write_text(f"WORD = {version!r}")
        (folder / version / "mine.py").write_text(
            "import my_helpers\nagent = lambda position, rng: [my_helpers.WORD]"
        )
    old, new = load_strategy("v1/mine.py:agent"), load_strategy("v2/mine.py:agent")
    assert old(None, None) + new(None, None) == ["v1", "v2"]


def install_plug_in(folder):
    """Build a wheel and have pip install it, with no index, into a folder of its own."""
    wheel, site, info = folder / "my_plug_in-1-py3-none-any.whl", folder / "site", "my_plug_in-1"
    metadata = {
        "METADATA": "Metadata-Version: 2.1\nName: my-plug-in\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
        "entry_points.txt": "[minesweeper.strategies]\nplugged = my_plug_in:Class\n"
        "safest = my_plug_in:Class\nbroken = my_absent_module:agent\n",
    }
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("my_plug_in.py", AGENTS)
        for name, text in metadata.items():
            archive.writestr(f"{info}.dist-info/{name}", text)
    offline = ["--isolated", "--disable-pip-version-check", "install", "--no-index", "--no-deps"]
    subprocess.run(
        [sys.executable, "-m", "pip", *offline, "--target", site, wheel],
        env=os.environ | {"PIP_CONFIG_FILE": os.devnull},
        check=True,
    )
    return site


@pytest.mark.slow
def test_an_installed_package_adds_its_entry_points(folder, monkeypatch):
    if not find_spec("pip"):
        pytest.skip("pip is not installed")
    built_in = load_strategy("safest")
    monkeypatch.syspath_prepend(install_plug_in(folder))
    assert {"plugged", "broken"} <= set(strategy_names())
    with pytest.raises(StrategyError, match=r"unknown strategy.*plugged"):
        load_strategy("pluged")
    assert load_strategy("safest") == built_in
    assert "my_plug_in" not in sys.modules
    assert answer("plugged") == "class"
    with pytest.raises(StrategyError, match=r"cannot load broken.*my_absent_module"):
        load_strategy("broken")


@pytest.mark.parametrize("target", ["tests.agents", "tests.agents:absent"])
def test_a_broken_plug_in_fails_only_when_it_is_named(folder, monkeypatch, target):
    (info := folder / "plugs-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plugs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        f"[minesweeper.strategies]\nbad = {target}\ngood = tests.agents:top_left [extra]\n"
    )
    monkeypatch.syspath_prepend(folder)
    assert {"good", "bad"} <= set(strategy_names())
    assert load_strategy("good").__name__ == "top_left"
    with pytest.raises(StrategyError, match=r"the plug-in 'bad' cannot be called|cannot load bad"):
        load_strategy("bad")


def test_loading_again_picks_up_an_edit_to_a_module_beside_the_file(folder):
    (folder / "mine.py").write_text("from my_helpers import WORD\nagent = lambda p, rng: [WORD]")
    for word in ("old", "new"):
        (folder / "my_helpers.py").write_text(f"WORD = {word!r}")
        assert answer("mine.py:agent") == word
    assert load_strategy("mine.py:agent").strategy is load_strategy("mine.py:agent").strategy
