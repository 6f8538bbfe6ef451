import ast
import inspect
import pickle
import re
from functools import partial
from importlib import import_module
from random import Random

import pytest
from hypothesis import assume, given

from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    Basic,
    ExactStrategy,
    FirstClick,
    Game,
    Knowledge,
    Lookahead,
    Move,
    Position,
    RandomCell,
    Rules,
    Safest,
    Status,
    TooComplexError,
    analyze,
    load_strategy,
    play,
)
from minesweeper.guessers import best_outlook, endgame_search, forced_fifty_fifty, safest_cell
from minesweeper.strategies import Efficient
from tests.oracle import layouts, position_from, positions

CLASSIC = EXPERT.with_first_click(FirstClick.SAFE)
STUCK = position_from("H1H1HHH", 2)


def moves_of(agent, seed, rules=CLASSIC):
    game = Game(rules, seed=seed)
    play(game, agent)
    return list(map(repr, game.history))


def test_the_public_guessers_make_the_built_in_agents():
    default = ExactStrategy(forced_fifty_fifty, endgame_search, best_outlook)
    champion = ExactStrategy(
        forced_fifty_fifty,
        partial(endgame_search, layouts=20_000),
        partial(best_outlook, candidates=16, second_looks=4),
    )
    for name, agent in (
        ("lookahead", default),
        ("champion", champion),
        ("safest", ExactStrategy()),
    ):
        for seed in range(3):
            sent = pickle.loads(pickle.dumps(agent))
            assert moves_of(sent, seed) == moves_of(load_strategy(name), seed)


def test_guessers_are_asked_in_turn_and_the_last_resort_is_the_safest_cell():
    def too_hard(odds, rng):
        raise TooComplexError

    def middle(odds, rng):
        return Move.reveal((0, 2))

    passing = (lambda odds, rng: None), too_hard
    (move,) = ExactStrategy(*passing, middle, lambda odds, rng: 1 / 0)(STUCK, Random())
    assert (move.cell, move.risk, move.reason) == ((0, 2), 2 / 3, "chosen by middle")
    assert ExactStrategy(*passing)(STUCK, Random())[0].risk == 1 / 3


@given(positions(max_hidden=9))
def test_a_guesser_is_asked_only_when_brute_force_finds_no_safe_cell(position):
    assume(position.status is Status.PLAYING and position.started)
    asked, possible = [], layouts(position)
    game = Game.from_position(position, possible[0])
    moves = ExactStrategy(lambda odds, rng: asked.append(odds.position))(position, Random())
    assert asked == ([] if position.hidden.difference(*possible) else [position])
    assert all(move.cell in mines for move in moves if move.kind == "flag" for mines in possible)
    assert any(game.apply(move).opened or game.status is Status.LOST for move in moves)


def test_a_position_too_complex_gets_an_estimate_and_no_guesser(too_complex):
    (move,) = ExactStrategy(lambda odds, rng: 1 / 0)(position_from("1HHH/HHHH", 2), Random())
    assert move.reason.startswith("estimate")
    assert move.cell[1] > 1


def test_the_first_click_can_be_set():
    agent = ExactStrategy(first_click=(4, 5))
    blocked = Position(BEGINNER, flags=[(4, 5)])
    assert agent(blocked, Random()) == [Move.unflag((4, 5)), Move.reveal((4, 5))]
    unprotected = Position(BEGINNER.with_first_click(FirstClick.UNPROTECTED))
    assert agent(unprotected, Random())[0].risk == 10 / 81
    with pytest.raises(ValueError, match="off the board"):
        agent(Position(Rules(rows=3, cols=3, mines=0)), Random())


def test_a_guesser_with_state_starts_each_game_afresh():
    class Counting:
        guesses = 0

        def __call__(self, odds, rng):
            self.guesses += 1
            return Move.reveal(safest_cell(odds, rng).cell, reason=f"guess {self.guesses}")

        def fresh(self):
            return Counting()

    agent = ExactStrategy(Counting())
    first = moves_of(agent, 1)
    assert "guess 1" in "".join(first)
    assert moves_of(agent, 1) == first


def test_most_certain_moves_name_a_clue_that_really_settles_them():
    named, certain = [], []

    def watched(position, rng):
        moves = Safest()(position, rng)
        for move in moves if position.started else ():
            certain.extend([move] * (not move.risk))
            if found := re.match(r"the (\d) at \((\d+), (\d+)\)", move.reason):
                number, *clue = map(int, found.groups())
                around = position.hidden.intersection(position.rules.neighbors(clue))
                flagged = position.flags | {other.cell for other in moves if other.kind == "flag"}
                holding = around if move.kind == "flag" else around & flagged - {move.cell}
                assert move.cell in around
                assert position.number(clue) == number == len(holding)
                assert holding <= analyze(position).mines
                named.append(move)
        return moves

    play(Game(INTERMEDIATE, seed=1), watched)
    assert len(named) > 0.8 * len(certain) > 50


def test_listing_the_layouts_of_a_huge_endgame_spends_the_budget():
    # Some thousands of layouts, each of as many cells, would take many seconds to list.
    position = Position(Rules(rows=100, cols=100, mines=9_998, first_click="safe"), {(0, 0): 3})
    assert endgame_search(analyze(position), Random(), layouts=20_000) is None
    assert Lookahead.champion()(position, Random())[-1].risk > 0.999


@pytest.mark.parametrize("agent", [RandomCell, Basic, Knowledge, Safest, Efficient])
def test_a_copy_of_a_simple_agent_needs_only_public_names(agent, tmp_path):
    source = inspect.getsource(inspect.getmodule(agent))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("minesweeper"):
            package = import_module(".".join(node.module.split(".")[:2]))
            public = getattr(package, "__all__", import_module("minesweeper").__all__)
            assert {alias.name for alias in node.names} <= set(public)
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    copied = load_strategy(f"{tmp_path / 'mine.py'}:{agent.__name__}")
    assert moves_of(copied, 2, BEGINNER) == moves_of(agent(), 2, BEGINNER)
