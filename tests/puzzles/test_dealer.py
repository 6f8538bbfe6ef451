import pickle
from random import Random

import pytest

from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    FirstClick,
    Game,
    Rules,
    RulesError,
    TooComplexError,
    load_strategy,
    no_guess,
    play,
    uniform,
)
from minesweeper.puzzles import Difficulty, NoGuess, Puzzle, dealer
from tests.oracle import board_from
from tests.puzzles.peer import brute_force_safes, peer_clears, peer_grade


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(dealer, "_WORK_PER_CELL", 300)


@pytest.mark.parametrize(
    ("rules", "boards"),
    [
        (BEGINNER, 40),
        (EXPERT, 12),
        (Rules(rows=20, cols=30, mines=130, first_click=FirstClick.SAFE), 4),
        (Rules(rows=16, cols=30, mines=170, first_click=FirstClick.UNPROTECTED), 2),
    ],
    ids=str,
)
def test_ms_toollib_clears_the_board_from_any_first_click(rules, boards):
    rng = Random(0)
    for first in [(0, 0), *rng.sample(rules.cells(), boards - 1)]:
        board = no_guess(rules, first, rng)
        assert len(board.mines) == rules.mines
        assert board.number(first) == 0
        assert peer_clears(board, first)


def test_the_checks_can_fail():
    assert not peer_clears(board_from("..*/..."), (0, 0), brute_force_safes)
    assert not peer_clears(board_from("..*/..."), (0, 0))
    assert sum(peer_clears(uniform(EXPERT, (3, 3), Random(s)), (3, 3)) for s in range(5)) < 3


def test_a_tiny_board_of_any_density_needs_no_guess_or_is_refused(impatient):
    rng, dealt = Random(0), 0
    for seed in range(150):
        rows, cols = rng.randint(1, 3), rng.randint(1, 4)
        rules = Rules(
            rows=rows, cols=cols, mines=rng.randrange(rows * cols), first_click=FirstClick.SAFE
        )
        game, first = Game(rules, seed=seed, dealer=no_guess), rng.choice(rules.cells())
        try:
            game.reveal(first)
        except TooComplexError:
            continue
        dealt += 1
        assert peer_clears(game.board, first, brute_force_safes)
    assert dealt > 100


def test_the_inference_rules_are_enough():
    for seed in range(60):
        game = Game(Rules(rows=8, cols=8, mines=20), seed=seed, dealer=no_guess)
        assert play(game, load_strategy("knowledge")).won
        assert not any(move.risk for move in game.history)


def test_a_seed_and_first_click_repeat_the_board():
    boards = [no_guess(EXPERT, (3, 3), Random(seed)) for seed in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]


@pytest.mark.parametrize(
    ("deal", "mines", "layout"),
    [
        (no_guess, 10, "9e3f80ad2e0d4f9ee0178"),
        (NoGuess("hard"), 10, "c081a1ba759648ef312d0"),
        (no_guess, 50, "a36ff3f030e2e43824138"),
    ],
)
def test_a_seed_deals_the_board_that_it_dealt_in_version_1(deal, mines, layout):
    board = deal(Rules(rows=9, cols=9, mines=mines), (2, 2), Random(0))
    assert Puzzle(board, (2, 2)).code == f"9x9:2,2,m{layout}"


def test_a_board_that_ends_in_a_fifty_fifty_is_never_dealt():
    rules = Rules(rows=2, cols=3, mines=1, first_click=FirstClick.SAFE)
    assert {str(no_guess(rules, (0, 0), Random(seed))) for seed in range(30)} == {"...\n*.."}


def test_where_every_layout_ends_in_a_guess_it_raises_and_the_game_is_kept():
    game = Game(Rules(rows=2, cols=2, mines=1, first_click=FirstClick.SAFE), dealer=no_guess)
    with pytest.raises(TooComplexError, match=r"no guess from \(0, 0\): use fewer mines"):
        game.reveal((0, 0))
    assert (game.board, game.history) == (None, ())


@pytest.mark.parametrize("mines", [475, 480])
def test_a_board_with_no_room_for_a_deduction_is_given_up(mines, monkeypatch):
    monkeypatch.setattr(dealer, "_WORK_PER_CELL", 20)
    rules = Rules(rows=16, cols=30, mines=mines, first_click=FirstClick.UNPROTECTED)
    with pytest.raises(TooComplexError):
        no_guess(rules, (5, 15), Random(0))


@pytest.mark.parametrize(
    "size", [(16, 16, 150), (16, 16, 200), (12, 12, 90), (16, 30, 300)], ids=str
)
def test_a_dense_board_is_dealt_that_one_click_does_not_clear(size, monkeypatch):
    monkeypatch.setattr(dealer._Search, "_repaired", lambda search: ())  # It is slow to give up.
    rules, rng = Rules(rows=size[0], cols=size[1], mines=size[2]), Random(0)
    left_to_deduce = []
    for first in [(0, 0), *rng.sample(rules.cells(), 3)]:
        board = no_guess(rules, first, rng)
        assert (len(board.mines), board.number(first)) == (rules.mines, 0)
        assert peer_clears(board, first)
        left_to_deduce.append(len(Puzzle(board, first).game().position.hidden - board.mines))
    assert sum(left_to_deduce) / 4 > (len(rules.cells()) - rules.mines) / 4


@pytest.mark.parametrize("difficulty", Difficulty)
def test_a_dense_board_has_its_grade(difficulty, monkeypatch):
    monkeypatch.setattr(dealer._Search, "_repaired", lambda search: ())
    board = NoGuess(difficulty)(Rules(rows=16, cols=16, mines=150), (3, 3), Random(0))
    assert peer_grade(board, (3, 3)) is difficulty


@pytest.mark.slow
def test_a_game_with_150_mines_on_16x16_is_won_without_a_guess():
    game = Game(Rules(rows=16, cols=16, mines=150), seed=0, dealer=no_guess)
    assert play(game, load_strategy("safest")).won
    assert not any(move.risk for move in game.history)


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize(
    ("rules", "boards"),
    [
        (BEGINNER, 12),
        (INTERMEDIATE.with_first_click(FirstClick.UNPROTECTED), 4),
        (EXPERT, 3),
        (Rules(rows=20, cols=30, mines=130, first_click=FirstClick.SAFE), 2),
    ],
    ids=str,
)
def test_an_independent_solver_confirms_the_grade_from_any_first_click(rules, boards, difficulty):
    rng = Random(0)
    for first in [(0, 0), *rng.sample(rules.cells(), boards - 1)]:
        board = NoGuess(difficulty)(rules, first, rng)
        assert (len(board.mines), board.number(first)) == (rules.mines, 0)
        assert peer_grade(board, first) is difficulty
        assert Puzzle(board, first).difficulty is difficulty


@pytest.mark.parametrize("difficulty", Difficulty)
def test_a_tiny_board_of_any_density_has_the_grade_or_is_refused(difficulty, monkeypatch):
    monkeypatch.setattr(dealer, "_WORK_PER_CELL", 40)
    rng, dealt = Random(0), 0
    for _ in range(80):
        rows, cols = rng.randint(1, 4), rng.randint(1, 4)
        rules = Rules(rows=rows, cols=cols, mines=rng.randrange(rows * cols), first_click="safe")
        first = rng.choice(rules.cells())
        try:
            board = NoGuess(difficulty)(rules, first, rng)
        except TooComplexError:
            continue
        dealt += 1
        assert peer_grade(board, first, brute_force_safes) is difficulty
    assert dealt


def test_hard_steps_also_come_long_before_the_mine_count_can_matter():
    stuck = []
    for seed in range(4):
        board = NoGuess("hard")(EXPERT, (3, 3), Random(seed))
        peer_grade(board, (3, 3), safes_in=stuck.append)
    assert max(len(position.hidden) for position in stuck) > 200


def test_a_position_too_complex_to_count_is_repaired_instead(monkeypatch):
    monkeypatch.setattr(dealer, "_STEPS_PER_CELL", 0)
    board = NoGuess("hard")(BEGINNER, (4, 4), Random(0))
    assert peer_grade(board, (4, 4)) is Difficulty.HARD


@pytest.mark.parametrize(
    ("difficulty", "mines", "way_out"),
    [("hard", 0, "use an easier grade, or a board"), ("easy", 79, "use fewer mines")],
)
def test_a_grade_out_of_reach_is_refused_with_the_way_out(difficulty, mines, way_out, monkeypatch):
    monkeypatch.setattr(dealer, "_WORK_PER_CELL", 40)
    game = Game(
        Rules(rows=9, cols=9, mines=mines, first_click="safe"), seed=0, dealer=NoGuess(difficulty)
    )
    with pytest.raises(TooComplexError, match=f"found no {difficulty} board .* {way_out}"):
        game.reveal((0, 0))
    assert (game.board, game.history) == (None, ())


def test_a_graded_dealer_is_a_value_that_pickles_and_pastes_back():
    hard = NoGuess("hard")
    assert hard == pickle.loads(pickle.dumps(hard)) == eval(repr(hard)) != NoGuess("easy")
    assert hard(BEGINNER, (0, 0), Random(1)) == hard(BEGINNER, (0, 0), Random(1))


def test_events_name_the_dealer_with_its_grade():
    events = []
    Game(BEGINNER, dealer=NoGuess("medium"), observers=[events.append]).reveal((0, 0))
    assert events[0].dealer == "NoGuess(Difficulty.MEDIUM)"


@pytest.mark.parametrize("grade", ["expert", 2, None])
def test_an_unknown_grade_is_refused(grade):
    with pytest.raises(RulesError, match="easy, medium or hard"):
        NoGuess(grade)
