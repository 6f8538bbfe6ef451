import pickle

import pytest

from minesweeper import BEGINNER, Game, Move, Status, Verdict, load_strategy, play, review
from minesweeper.coach.grade import judge
from minesweeper.formats import Replay, read_replay
from tests.oracle import board_from


def played(layout, *moves):
    game = Game.from_board(board_from(layout))
    for move in moves:
        game.apply(move)
    return game


def test_a_lucky_mistake_is_still_a_mistake():
    game = played("..*.", Move.reveal((0, 1)), Move.reveal((0, 0)), Move.reveal((0, 3)))
    result = review(game)
    verdicts = [Verdict.NECESSARY_GUESS, Verdict.NEEDLESS_GUESS, Verdict.CERTAIN]
    assert (result.status, [move.verdict for move in result.moves]) == (Status.WON, verdicts)
    assert result.survival == pytest.approx(3 / 4 * 1 / 2)
    (mistake,) = result.mistakes
    assert (mistake.number, mistake.best, str(mistake.position)) == (2, (0, 3), "H1HH")


def test_an_unlucky_loss_is_no_mistake():
    result = review(played("*.", Move.reveal((0, 0))))
    assert (result.status, result.mistakes, result.survival) == (Status.LOST, (), 0.5)


def test_a_flag_on_a_safe_cell_is_wrong_even_if_nothing_proved_it():
    result = review(played("..*.", Move.reveal((0, 1)), Move.flag((0, 0)), Move.flag((0, 2))))
    assert [m.verdict for m in result.moves[1:]] == [Verdict.WRONG_FLAG, Verdict.UNPROVEN_FLAG]


def test_an_unfinished_game_is_rated_by_the_3bv_that_it_cleared():
    moves = Move.reveal((0, 0)), Move.reveal((0, 3)), Move.reveal((0, 5))
    result = review(Replay(game=played("..*.*...", *moves), clicks=4, times=(0, 1, 8)))
    # The opening on the left and the lone 2 count. The 1 belongs to an opening still to find.
    assert (result.three_bv, result.solved_three_bv) == (3, 2)
    assert (result.efficiency, result.three_bv_per_second) == (0.5, 0.25)


def test_a_game_with_no_reveal_has_an_empty_summary():
    game = Game(BEGINNER, seed=1)
    assert (review(game).three_bv, review(game).efficiency, review(game).survival) == (
        None,
        None,
        1,
    )
    game.flag((0, 0))
    assert review(game).moves[0].verdict is Verdict.UNPROVEN_FLAG


@pytest.mark.parametrize("name", ["random", "basic"])
@pytest.mark.parametrize("seed", range(4))
def test_a_review_agrees_with_judging_each_move_alone_and_leaves_the_game(name, seed):
    events = []
    game = Game(BEGINNER, seed=seed, observers=[events.append])
    play(game, load_strategy(name))
    before = len(events), game.position, game.history
    result = pickle.loads(pickle.dumps(review(game)))
    assert (len(events), game.position, game.history) == before
    for graded in reversed(result.moves):
        move = game.undo()
        alone = judge(game.position, move)
        assert (graded.move, graded.verdict, graded.risk) == (move, alone.verdict, alone.risk)


def test_a_real_replay_has_the_speed_that_its_program_recorded(corpus):
    result = review(read_replay(corpus / "replays" / "arbiter52_raw.txt"))
    assert result.three_bv_per_second == pytest.approx(1.668, abs=0.001)
    assert result.efficiency == pytest.approx(0.977, abs=0.001)
    assert result.moves[0].verdict is Verdict.CERTAIN
