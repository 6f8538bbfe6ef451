"""A stored result is reused for the agent that produced it, and for no other."""

import os
import re
import subprocess
import sys
import threading
from collections import defaultdict
from functools import cache, partial, wraps
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from minesweeper import (
    ExactStrategy,
    FirstOf,
    FormatError,
    Knowledge,
    Lookahead,
    benchmark,
    load_strategy,
    strategy_names,
    uniform,
)
from minesweeper.benchmarking.resuming import identity_of
from minesweeper.guessers import endgame_search
from tests.agents import SAFEST, SMALL, Remote, by_lot, own_chance, top_left


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(strategy, games=4, **settings):
        return benchmark({"it": strategy}, SMALL, games=games, out=tmp_path / "run", **settings)

    return run


class Wrap:
    def __init__(self, inner, held=None):
        self.inner, self.held = inner, held

    def __call__(self, position, rng):
        return self.inner(position, rng)


class Slotted:
    __slots__ = ("__weight",)

    def __init__(self, weight):
        self.__weight = weight


def holding(thing):
    return Wrap(top_left, thing)


def with_global(weight):
    namespace = {"WEIGHT": weight}
    exec("def helper(): return [WEIGHT for _ in 'a']\ndef outer(): return helper()", namespace)
    return namespace["outer"]


def chain(weight):
    node = weight
    for _ in range(3000):
        node = SimpleNamespace(next=node)
    return node


def in_a_cycle(weight):
    (things := [weight]).append(things)
    return things


# Each holds a number in some way. Play does not depend on it, so only a digest can tell.
HOLDERS = {
    "list": lambda n: holding([0.5, n]),
    "nested": lambda n: holding(defaultdict(list, a=[{n}])),
    "closure": lambda n: lambda position, rng: n and top_left(position, rng),
    "default": lambda n: lambda position, rng, n=n: top_left(position, rng),
    "partial": lambda n: partial(lambda position, rng, n: top_left(position, rng), n=n),
    "bound method": lambda n: holding(n).__call__,
    "class attribute": lambda n: type("Agent", (Wrap,), {"weight": n})(top_left),
    "property": lambda n: type("Agent", (Wrap,), {"weight": property(lambda _: n)})(top_left),
    "slot": lambda n: holding(Slotted(n)),
    "helper's global": lambda n: holding(with_global(n)),
    "cached function": lambda n: holding(cache(with_global(n))),
    "beside a lock": lambda n: holding((threading.Lock(), [n])),
    "long chain": lambda n: holding(chain(n)),
    "cycle": lambda n: holding(in_a_cycle(n)),
    "generator of chance": lambda n: holding(Random(n)),
    "method of a generator": lambda n: holding(Random(n).choice),
    "static method": lambda n: type("Agent", (Wrap,), {"f": staticmethod(lambda: n)})(top_left),
    "pattern": lambda n: holding(re.compile(str(n))),
    "FirstOf": lambda n: FirstOf(holding(n), SAFEST),
    "effort": lambda n: Lookahead(candidates=n),
    "guesser": lambda n: ExactStrategy(partial(endgame_search, layouts=n)),
    "inference rule": lambda n: holding(Knowledge([lambda *_: n and ()])),
    "array": lambda n: holding(pytest.importorskip("numpy").arange(9999) == 5000 + n),
}


@pytest.mark.parametrize("make", HOLDERS.values(), ids=HOLDERS)
def test_a_strategy_resumes_only_with_the_same_state(run, make, tmp_path):
    first, stored = run(make(1), games=1), (tmp_path / "run").read_bytes()
    assert run(make(1), games=1) == first
    with pytest.raises(FormatError, match="code or settings of it changed"):
        run(make(2), games=2)
    assert (tmp_path / "run").read_bytes() == stored


def test_a_wrapper_round_another_agent_is_refused(run):
    run(Wrap(SAFEST))
    with pytest.raises(FormatError, match="of it changed"):
        run(Wrap(load_strategy("random")))


def test_another_dealer_from_one_factory_is_refused(run):
    def dealer(salt):
        return lambda rules, first, rng: uniform(rules, first, Random(rng.random() + salt))

    run(top_left, dealer=dealer(1))
    assert run(top_left, games=5, dealer=dealer(1)).games == 5
    with pytest.raises(FormatError, match="of the dealer changed"):
        run(top_left, dealer=dealer(2))


@pytest.mark.parametrize("name", strategy_names())
def test_play_does_not_change_a_built_in_agent(name):
    agent = load_strategy(name)
    before = identity_of(Wrap(agent))
    benchmark({"it": Wrap(agent)}, SMALL, games=2)
    assert identity_of(Wrap(agent)) == before == identity_of(Wrap(load_strategy(name)))


@pytest.mark.parametrize(
    ("at_top", "inside"),
    [
        ("import helper", "pick = helper.pick"),
        ("from helper import pick", ""),
        ("", "from helper import pick"),
    ],
)
def test_an_edited_helper_is_refused_but_a_new_comment_is_not(run, tmp_path, at_top, inside):
    mine, helper = tmp_path / "mine.py", tmp_path / "helper.py"
    code = f"{at_top}\ndef agent(position, rng):\n    {inside}\n    return pick(position)\n"
    mine.write_text(code)
    helper.write_text("def pick(position): return []")
    try:
        first = run(load_strategy(f"{mine}:agent"))
        mine.write_text(f"# A comment.\n{code}")
        assert run(load_strategy(f"{mine}:agent")) == first
        helper.write_text("def pick(position): return ()" + " " * (not at_top))
        if not at_top:  # What a function imported stays until the process ends.
            del sys.modules["helper"]
        with pytest.raises(FormatError, match="of it changed"):
            run(load_strategy(f"{mine}:agent"))
    finally:
        sys.modules.pop("helper", None)


SCRIPT = """
import dataclasses, enum, functools, logging, random, typing
from random import choice
import attrs
from minesweeper import *
from minesweeper.benchmarking.resuming import identity_of

class Mood(enum.Enum):
    BOLD, SHY = "bold", "shy"

@attrs.frozen
class Weight:
    name: str

class Pair(typing.NamedTuple):
    left: str

@dataclasses.dataclass
class Agent(Strategy):
    pick: object = min
    def __call__(self, position, rng):
        return "a" in {"a", "b", "c"}, HELD, choice, random.random, logging.getLogger("x")
    @functools.cached_property
    def table(self):
        return super().__init__

HELD = {*Mood, *map(Weight, "abcd"), Pair("a"), "x", min, Agent}
HELD = HELD, *map(load_strategy, strategy_names())
print(identity_of(Agent()))
"""


def test_an_unchanged_agent_is_the_same_in_a_new_process():
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", SCRIPT], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second


def test_what_cannot_be_looked_into_must_play_the_same(run):
    def hiding(strategy):
        endless = (strategy for _ in iter(int, 1))
        return lambda position, rng: next(endless)(position, rng)

    run(hiding(top_left))
    assert run(hiding(top_left), games=6) == benchmark({"it": top_left}, SMALL, games=6)
    with pytest.raises(FormatError, match="it plays game 0 differently"):
        run(hiding(by_lot))


@pytest.mark.parametrize(
    "read",
    [
        pytest.param(lambda: Path("weights").read_text(), id="a file"),
        pytest.param(lambda: next(Path().glob("weigh*")).read_text(), id="a folder"),
        pytest.param(lambda: os.getenv("WEIGHTS"), id="the environment"),
        pytest.param(lambda: pytest.WEIGHTS, id="an installed package"),
    ],
)
def test_a_change_in_what_the_agent_reads_is_seen_by_playing(run, read, tmp_path, monkeypatch):
    def agent(position, rng):
        return (top_left if read().strip() == "top" else by_lot)(position, rng)

    def write(weights):
        Path("weights").write_text(weights)
        monkeypatch.setenv("WEIGHTS", weights)
        monkeypatch.setattr(pytest, "WEIGHTS", weights, raising=False)

    monkeypatch.chdir(tmp_path)
    write("top")
    first, stored = run(agent), Path("run").read_bytes()
    write("top ")
    assert run(agent) == first
    write("lot")
    with pytest.raises(FormatError, match="it plays game 0 differently"):
        run(agent)
    assert Path("run").read_bytes() == stored


PLAIN = """
class Agent:
    def __call__(self, position, rng):
        for cell in sorted(position.hidden):
            if self.likes(cell, limit=99):
                return [Move.reveal(cell)]
    def likes(self, cell, limit):
        return cell is not None and sum(cell) < limit
"""
DOCUMENTED = '''
"""My agent."""
class Agent:
    """It goes row by row."""

    def __call__(self, position, rng):
        """Open the first cell."""
        for cell in sorted(
            position.hidden  # Flags too.
        ):
            if self.likes(cell, limit=99):
                return [Move.reveal(cell)]

    def likes(self, cell: tuple, limit: int) -> bool:
        """Nearly always."""
        return cell is not None and sum(cell) < limit
'''


def test_a_docstring_is_no_change_but_an_edit_that_no_game_shows_is(run, tmp_path):
    def load(code):
        (tmp_path / "mine.py").write_text(f"{code}\nfrom minesweeper import Move")
        return load_strategy(f"{tmp_path / 'mine.py'}:Agent")

    assert run(load(PLAIN)) == run(load(DOCUMENTED))
    for old, new in [("99", "98"), ("< limit", "<= limit")]:
        with pytest.raises(FormatError, match="of it changed"):
            run(load(PLAIN.replace(old, new)))


def test_a_cache_that_play_filled_is_no_change_but_learning_is(run, tmp_path):
    def remembering(learns):
        seen = []

        def agent(position, rng):
            seen.append(position)
            return (by_lot if learns and len(seen) > 2 else top_left)(position, rng)

        return agent

    run(agent := remembering(learns=False))
    assert [run(agent, games=games).games for games in (5, 6)] == [5, 6]
    (tmp_path / "run").unlink()
    run(agent := remembering(learns=True))
    with pytest.raises(FormatError, match="differently"):
        run(agent)


def test_a_declared_identity_is_taken_at_its_word_inside_a_wrapper_too(run):
    run(FirstOf(remote := Remote()))
    remote.calls = 1000
    run(FirstOf(remote))
    assert remote.calls == 1000
    remote.identity = "remote, version 2"
    with pytest.raises(FormatError, match="of it changed"):
        run(FirstOf(remote))


def test_a_method_goes_by_its_objects_identity():
    assert identity_of(Remote().__call__) == Remote.identity


def test_a_decorator_does_not_pass_for_what_it_wraps(run):
    def agent(position, rng):
        return []

    agent.identity = "mine"
    run(agent)
    with pytest.raises(FormatError, match="of it changed"):
        run(wraps(agent)(lambda position, rng: top_left(position, rng)))


def test_the_refusal_says_how_to_go_on_and_that_works(run):
    run(agent := Wrap(own_chance))
    with pytest.raises(FormatError, match="remote, random or keeps a counter") as refusal:
        run(agent, games=6)
    agent.identity = re.search(r"identity = '(\w+)'", str(refusal.value))[1]
    assert run(agent, games=6).games == 6
