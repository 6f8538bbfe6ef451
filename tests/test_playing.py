from random import Random

import pytest

from minesweeper import BEGINNER, Game, IllegalMoveError, Move, Rules, Status, Stop, play
from tests.agents import SAFEST, by_lot, top_left
from tests.oracle import board_from


def history(strategy, game_seed=1, **options):
    game = Game(BEGINNER, seed=game_seed)
    play(game, strategy, **options)
    return game.history


@pytest.mark.parametrize(("layout", "status"), [("..*", Status.WON), ("*..", Status.LOST)])
def test_a_game_is_played_to_its_end(layout, status):
    result = play(Game.from_board(board_from(layout)), top_left)
    assert (result.status, result.stop, str(result)) == (status, Stop.GAME_OVER, status.value)
    assert result.won is (status is Status.WON)


def test_moves_that_a_cascade_or_the_end_overtook_are_harmless():
    game = Game.from_board(board_from("...*."))
    batch = [Move.reveal((0, col)) for col in (0, 1, 2, 4, 3)]
    assert play(game, lambda position, rng: batch).won
    assert game.history == (batch[0], batch[3])


def test_a_finished_game_is_left_alone():
    game = Game.from_board(board_from("*."))
    game.reveal((0, 0))
    assert play(game, lambda position, rng: 1 / 0).status is Status.LOST


def test_an_empty_batch_abstains():
    result = play(Game(BEGINNER), lambda position, rng: [])
    assert (result.status, str(result)) == (Status.PLAYING, "abstained")


@pytest.mark.parametrize(
    "strategy",
    [
        lambda position, rng: [Move.reveal((0, 0))],
        lambda position, rng: [Move.chord((4, 4))],
        lambda position, rng: [(Move.unflag if position.flags else Move.flag)((0, 0))],
        lambda position, rng: [rng.choice([Move.flag, Move.unflag])((0, rng.randrange(9)))],
    ],
)
def test_a_strategy_that_goes_in_circles_stalls(strategy):
    assert play(Game(BEGINNER, seed=1), strategy).stop is Stop.STALLED


def test_flagging_hundreds_of_mines_one_a_turn_is_no_stall():
    game = Game.from_board(board_from("*" * 400 + "."))

    def flag_all_first(position, rng):
        return [(Move.flag if position.mines_left else Move.reveal)((0, len(position.flags)))]

    assert play(game, flag_all_first).won


def test_the_games_seed_repeats_the_strategys_choices_unless_another_is_given():
    assert history(by_lot) == history(by_lot) == history(by_lot, seed=1) != history(by_lot, seed=2)


def test_the_strategys_stream_is_not_the_dealers():
    draws = []
    history(lambda position, rng: draws.append(rng.random()) or [])
    dealer = Random(1)
    assert draws[0] not in [dealer.random() for _ in range(1000)]


def test_what_fresh_returns_plays():
    class Renewed:
        def __call__(self, position, rng):
            raise AssertionError("the stale one played")

        def fresh(self):
            return SAFEST

    assert history(Renewed()) == history(SAFEST)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "a list of moves"),
        (Move.reveal((0, 0)), "a list of moves"),
        (iter([]), "a list of moves"),
        ([(0, 0)], "not a Move"),
        ([Move.reveal((-1, 0))], "off the board"),
    ],
)
def test_an_illegal_answer_raises_and_changes_nothing(answer, message):
    game = Game(Rules(rows=2, cols=2, mines=0))
    with pytest.raises(IllegalMoveError, match=message):
        play(game, lambda position, rng: answer)
    assert game.history == ()


@pytest.mark.parametrize(
    ("game", "strategy", "message"),
    [
        (BEGINNER, SAFEST, "needs a Game"),
        (Game(BEGINNER), "safest", "use load_strategy"),
        (Game(BEGINNER), type(SAFEST), r"pass Safest\(\)"),
    ],
)
def test_the_usual_slips_are_named(game, strategy, message):
    with pytest.raises(TypeError, match=message):
        play(game, strategy)


@pytest.mark.parametrize("patience", [1, 3, 200])
def test_patience_is_the_number_of_wasted_turns(patience):
    calls = []

    def repeat(position, rng):
        calls.append(position)
        return [Move.reveal((0, 0))]

    result = play(Game(BEGINNER, seed=1), repeat, patience=patience)
    assert (result.stop, result.wasted, len(calls)) == (Stop.STALLED, patience, 1 + patience)


def test_a_move_that_was_overtaken_is_not_wasted():
    batch = [Move.reveal((0, col)) for col in (0, 1, 4)]
    assert play(Game.from_board(board_from("...*.")), lambda position, rng: batch).wasted == 0


def stumbling(*answers):
    """Return a strategy that gives these answers in turn, and raises the errors among them."""
    left = list(answers)

    def strategy(position, rng):
        if isinstance(answer := left.pop(0), Exception):
            raise answer
        return answer

    return strategy


def test_retries_count_in_a_row():
    left, right, off = ([Move.reveal((0, col))] for col in (0, 2, 9))
    answers = OSError(), off, left, None, ValueError(), right
    result = play(Game.from_board(board_from(".*.")), stumbling(*answers), retries=2)
    assert (result.won, result.retries) == (True, 4)
    with pytest.raises(IllegalMoveError, match="off the board"):
        play(Game.from_board(board_from(".*.")), stumbling(*answers), retries=1)


def test_an_observers_error_is_not_retried():
    game = Game(BEGINNER, seed=1, observers=[lambda event: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        play(game, top_left, retries=99)
    assert len(game.history) == 1


@pytest.mark.parametrize("options", [{"patience": 0}, {"retries": -1}, {"patience": 2.5}])
def test_a_limit_out_of_range_is_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be a whole number"):
        play(Game(BEGINNER), top_left, **options)
