"""What sets `random`, `basic` and `knowledge` apart."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest

from minesweeper import (
    BEGINNER,
    EXPERT,
    Action,
    ContradictionError,
    FirstClick,
    Game,
    Knowledge,
    KnowledgeBase,
    Move,
    Position,
    Rules,
    Status,
    load_strategy,
    play,
)
from minesweeper.logic import all_safe
from tests.oracle import position_from


def batch(name, text, mines, seed=0):
    return load_strategy(name)(position_from(text, mines), Random(seed))


def guesses(name, text, mines):
    return {batch(name, text, mines, seed)[-1].cell for seed in range(60)}


def test_random_can_open_any_hidden_cell():
    assert guesses("random", "1HF/HHH", 2) == position_from("1HF/HHH", 2).hidden


@pytest.mark.parametrize("name", ["basic", "knowledge"])
def test_it_starts_in_a_corner(name):
    assert load_strategy(name)(Position(EXPERT), Random(0)) == [Move.reveal((0, 0))]


@pytest.mark.parametrize("name", ["basic", "knowledge"])
def test_it_flags_the_mines_it_proves_and_cites_the_clue(name):
    flag, reveal = batch(name, "1H1HHH", 2)
    assert (flag, flag.reason) == (Move.flag((0, 1)), "all mines, from (0, 0)")
    assert (reveal, reveal.reason) == (Move.reveal((0, 3)), "all safe, from (0, 2)")


def test_basic_misses_a_pattern_that_knowledge_sees():
    assert batch("basic", "HHH/121", 2)[-1].kind == "random"
    assert [move.kind for move in batch("knowledge", "HHH/121", 2)] == ["flag", "flag", "safe"]


def test_basic_guesses_where_the_fewest_numbers_touch():
    assert guesses("basic", "H1H1H", 1) == {(0, 0), (0, 4)}
    assert guesses("basic", "H1HHH", 2) == {(0, 3), (0, 4)}


def test_knowledge_rates_a_cell_by_its_most_crowded_sentence():
    # The cells that the 1 shares with the 4 are 1/8 by one and 1/2 by the other.
    (move,) = batch("knowledge", "HHHHHH/H1H4HH/HHHHHH", 6)
    assert (move.kind, move.risk, move.cell) == ("calculated", 1 / 8, (0, 0))


def test_knowledge_prefers_a_free_corner_to_a_crowded_sentence():
    (move,) = batch("knowledge", "2HHH/HHHH/HHHH", 3)
    assert (move.cell, move.kind, move.risk) == ((0, 3), "calculated", 3 / 11)


def test_knowledge_draws_a_free_cell_by_lot_when_the_corners_are_gone():
    text = "H1HHHHH1H"
    assert batch("knowledge", text, 3)[-1].kind == "random"
    assert guesses("knowledge", text, 3) == {(0, 3), (0, 4), (0, 5)}


def test_knowledge_keeps_its_own_rules_for_each_game():
    position = position_from("HHH/121", 2)
    agent = Knowledge([all_safe]).fresh()
    assert agent(position, Random(0))[-1].risk > 0
    assert repr(agent) == "Knowledge([all_safe])"


@pytest.mark.parametrize("seed", range(4))
def test_notes_kept_move_by_move_miss_nothing_that_a_fresh_reading_finds(seed):
    agent, game, rng = Knowledge(), Game(Rules(rows=12, cols=12, mines=26), seed=seed), Random(0)
    game.reveal((5, 5))
    while game.status is Status.PLAYING:
        fresh = KnowledgeBase.from_position(game.position)
        fresh.infer()
        moves = agent(game.position, rng)
        assert fresh.safes <= {move.cell for move in moves if move.kind == "safe"}
        assert fresh.mines <= game.position.flags | {m.cell for m in moves if m.kind == "flag"}
        for move in moves:
            if game.status is Status.PLAYING:
                game.apply(move)


def test_a_flag_taken_off_a_proven_mine_is_put_back():
    agent, rng = Knowledge(), Random(0)
    for text, flags in [("1H1HHH", 1), ("1F1HHH", 0), ("1H1HHH", 1)]:
        moves = agent(position_from(text, 2), rng)
        assert sum(move.action is Action.FLAG for move in moves) == flags


def test_an_impossible_position_raises_and_does_no_lasting_harm():
    agent, rng = Knowledge(), Random(0)
    agent(position_from("1HH/HHH", 2), rng)
    with pytest.raises(ContradictionError):
        agent(position_from("14H/HHH", 2), rng)
    assert agent(position_from("11H/HHH", 1), rng) == [Move.reveal((0, 2)), Move.reveal((1, 2))]


def test_more_reasoning_wins_more():
    rules = BEGINNER.with_first_click(FirstClick.UNPROTECTED)
    random, basic, knowledge = (
        sum(play(Game(rules, seed=seed), load_strategy(name)).won for seed in range(150))
        for name in ("random", "basic", "knowledge")
    )
    assert random + 40 < basic < knowledge - 10


@pytest.mark.parametrize("name", ["basic", "knowledge", "efficient"])
def test_a_known_mine_proves_cells_safe_until_it_is_undone(name):
    agent, rules = load_strategy(name), Rules(rows=1, cols=6, mines=2)
    for known, is_safe in [([], False), ([(0, 0)], True), ([], False)]:
        (move,) = agent(Position(rules, {(0, 1): 1}, known_mines=known), Random(0))
        assert ((move.cell, move.risk) == ((0, 2), 0)) == is_safe
        assert (move.risk == 0) == is_safe


def test_one_agent_plays_each_threads_game_as_it_would_alone():
    def moves_of(agent, seed, wait=lambda: None):
        game, rng = Game(EXPERT, seed=seed), Random(seed)
        game.reveal((8, 8))
        for _ in range(5):
            for move in agent(game.position, rng, wait):
                if game.status is Status.PLAYING:
                    game.apply(move)
        return game.history

    class Pausing(Knowledge):
        def __call__(self, position, rng, wait):
            moves = super().__call__(position, rng)
            wait()  # Until every thread has called.
            assert not moves or self.knowledge.unknown <= position.hidden
            return moves

    shared, barrier = Pausing(), Barrier(4, timeout=30)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: moves_of(shared, seed, barrier.wait), range(4)))
    assert together == [moves_of(Pausing(), seed) for seed in range(4)]
