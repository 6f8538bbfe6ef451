from collections import Counter
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import (
    EXPERT,
    INTERMEDIATE,
    Board,
    BoardRedealt,
    Game,
    Rules,
    Safest,
    Status,
    TooComplexError,
    analyze,
    play,
)
from minesweeper.formats import format_game, parse_game
from minesweeper.puzzles import cruel, fair_play, forgiving
from tests import oracle
from tests.oracle import board_from, position_from

DENSE = Rules(rows=5, cols=6, mines=9)


def board_with(position, mines):
    return Board(rows=position.rules.rows, cols=position.rules.cols, mines=mines)


@given(oracle.positions(max_hidden=9), st.randoms())
def test_each_click_ends_as_brute_force_says_that_it_must(position, rng):
    layouts = oracle.layouts(position)
    is_forced = frozenset().union(*layouts) == position.hidden
    board, cell = board_with(position, rng.choice(layouts)), rng.choice(sorted(position.hidden))
    could_be = {cell in layout for layout in layouts}
    kind, harsh = (each(position, board, cell, Random(0)) for each in (forgiving, cruel))
    assert kind.mines in layouts and harsh.mines in layouts
    if is_forced:
        assert kind.is_mine(cell) == harsh.is_mine(cell) == min(could_be)
    else:
        assert kind is board and harsh.is_mine(cell) == max(could_be)


@pytest.mark.parametrize(
    ("redealer", "text", "mined"),
    [(forgiving, "H1HHHH/HHH2HH", False), (cruel, "01HHHH/HHHH2H", True)],
)
def test_the_new_board_is_uniform_whatever_the_old_one_was(redealer, text, mined):
    position, cell, rng = position_from(text, 3), (0, 5), Random(1)
    layouts = oracle.layouts(position)
    old = board_with(position, next(each for each in layouts if (cell in each) != mined))
    wanted = [each for each in layouts if (cell in each) == mined]
    drawn = Counter(redealer(position, old, cell, rng).mines for _ in range(40 * len(wanted)))
    assert len(wanted) > 3
    oracle.assert_drawn_as(drawn, dict.fromkeys(wanted, 1))


@pytest.mark.parametrize("redealer", [forgiving, cruel])
@pytest.mark.parametrize("first_click", ["opening", "safe", "unprotected"])
def test_a_player_who_guesses_only_when_forced_always_wins(redealer, first_click):
    for rules in DENSE, DENSE, INTERMEDIATE, EXPERT:
        game = Game(rules.with_first_click(first_click), seed=rules.mines, redealer=redealer)
        assert play(game, Safest()).won


@pytest.mark.parametrize("redealer", [forgiving, cruel])
def test_a_forced_chord_is_forgiven_as_a_whole(redealer):
    position = position_from("FHHH/H1HH/HHHH", 2)
    for mines in oracle.layouts(position):
        game = Game.from_position(position, mines, redealer=redealer)
        assert game.chord((1, 1)).status is not Status.LOST


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([forgiving, cruel]))
def test_the_same_seed_and_moves_give_the_same_game_after_an_undo_or_a_save(seed, redealer):
    rng = Random(seed)
    game, twin = (Game(DENSE, seed=seed, redealer=redealer, lives=3) for _ in "12")
    while game.status is Status.PLAYING:
        position, board = game.position, game.board
        cell = rng.choice(sorted(position.hidden - position.known_mines))
        twin = parse_game(format_game(twin))
        game.reveal(cell)
        game.undo()
        assert (game.position, game.board) == (position, board)
        game.reveal(cell), twin.reveal(cell)
        assert (twin.position, twin.board) == (game.position, game.board)
        assert twin.lives_left == game.lives_left


@pytest.fixture
def too_complex(monkeypatch):
    """A position with no safe cell, which the redealers cannot count."""
    position = oracle.lattice(9, 9, 20, seed=4)
    odds = analyze(position)
    assert not odds.safes
    monkeypatch.setattr(fair_play, "analyze", partial(analyze, budget=1))
    with pytest.raises(TooComplexError):
        fair_play.analyze(position)
    return odds


@pytest.mark.parametrize("redealer", [forgiving, cruel])
def test_what_is_too_complex_to_count_is_not_held_against_the_player(redealer, too_complex):
    mines, events = too_complex.sample(Random(1)), []
    for cell in sorted(too_complex.position.hidden)[::3]:
        game = Game.from_position(too_complex.position, mines, redealer=redealer)
        game.subscribe(events.append)
        assert (game.reveal(cell).status is Status.LOST) == (cell in too_complex.mines)
    assert any(isinstance(event, BoardRedealt) for event in events)


def test_a_needless_guess_takes_its_chance_where_simple_rules_show_a_safe_cell(
    too_complex, monkeypatch
):
    position, board = position_from("0HHH/HHHH", 1), board_from("...*/....")
    monkeypatch.setattr(fair_play, "analyze", lambda _: analyze(too_complex.position, budget=1))
    assert forgiving(position, board, (0, 3), Random(0)) is board
    assert cruel(position, board, (1, 3), Random(0)) is board
