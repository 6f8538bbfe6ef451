import json
import pickle
from random import Random

import pytest

from minesweeper import (
    BEGINNER,
    Game,
    Move,
    Position,
    Review,
    Status,
    Verdict,
    grade,
    load_strategy,
    play,
    review,
)
from minesweeper.formats import Replay, read_replay
from tests.coach.games import lucky, played
from tests.efficiency.boards import mixed_boards
from tests.oracle import board_from, position_from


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
        alone = grade(game.position, move)
        assert (graded.move, graded.verdict, graded.risk) == (move, alone.verdict, alone.risk)


def test_a_real_replay_has_the_speed_that_its_program_recorded(corpus):
    result = review(read_replay(corpus / "replays" / "arbiter52_raw.txt"))
    assert result.three_bv_per_second == pytest.approx(1.668, abs=0.001)
    assert result.efficiency == pytest.approx(0.977, abs=0.001)
    assert result.moves[0].verdict is Verdict.CERTAIN


def test_real_replays_have_the_statistics_that_ms_toollib_gives(corpus):
    published = json.loads((corpus / "replays" / "statistics.json").read_text(encoding="utf-8"))
    ours = {"left": "left_clicks", "right": "right_clicks", "chord": "chords"}
    ours |= {"effective": "effective_clicks"}
    same = ["three_bv", "solved_three_bv", "seconds", "openings", "islands", "zini", "player"]
    for name, theirs in published.items():
        result = review(read_replay(corpus / "replays" / name))
        found = {key: getattr(result, ours.get(key, key)) for key in [*ours, *same]}
        assert found == pytest.approx({key: theirs[key] for key in found}), name
        clicks = theirs["left"] + theirs["right"] + theirs["chord"]
        assert result.correctness == theirs["effective"] / clicks
        assert result.throughput == theirs["solved_three_bv"] / theirs["effective"]


def test_a_plain_game_counts_one_click_a_move():
    flag = Move.flag((0, 0))
    result = review(played("*....", (0, 1), flag, Move.unflag((0, 0)), flag, Move.chord((0, 1))))
    assert (result.left_clicks, result.right_clicks, result.chords) == (1, 3, 1)
    assert (result.effective_clicks, result.correctness, result.throughput) == (3, 3 / 5, 1 / 3)
    assert (result.openings, result.islands, result.zini) == (1, 0, 1)


def test_an_opening_that_a_flag_holds_up_is_not_solved():
    result = review(played("....*", Move.flag((0, 0)), (0, 2)))
    assert (result.three_bv, result.solved_three_bv) == (1, 0)


def test_a_wrong_flag_and_its_chord_are_one_mistake():
    result = review(played("*...", (0, 1), Move.flag((0, 2)), Move.chord((0, 1))))
    _, flag, chord = result.moves
    assert (result.mistakes, result.fatal, chord.caused_by) == ((flag,), chord, (2,))
    assert chord.verdict is Verdict.NEEDLESS_GUESS
    assert "Result:     lost by a mistake at move 3 (wrong flag)" in str(result)


def test_a_flag_that_was_taken_off_causes_nothing():
    wrong, chord = Move.flag((0, 2)), Move.chord((0, 1))
    moves = (0, 1), wrong, Move.unflag((0, 2)), Move.flag((0, 0)), chord
    result = review(played("*...", *moves))
    assert (result.fatal, result.moves[-1].caused_by) == (None, ())


def test_a_game_from_a_position_gets_no_credit_for_what_was_open():
    game = Game.from_position(position_from("01HHHHHH", 2), board_from("..*.*..."))
    assert (review(game).three_bv, review(game).solved_three_bv) == (2, 0)
    game.reveal((0, 7)), game.reveal((0, 3))
    result = review(game)
    assert [(move.number, move.risk) for move in result.moves] == [(1, 1 / 5), (2, 0)]
    assert (result.status, result.solved_three_bv, result.efficiency) == (Status.WON, 2, 1)
    assert (result.openings, result.islands, result.zini) == (2, 1, None)
    assert "a given position" in str(result)


def test_from_any_start_the_fewest_reveals_have_an_efficiency_of_one():
    rng = Random(3)
    for board in mixed_boards(30, seed=3, max_rows=6, max_cols=7):
        rules = Game.from_board(board).rules
        safe = sorted(set(rules.cells()) - board.mines)
        shown = {cell: board.number(cell) for cell in safe if rng.random() < 0.3}
        game = Game.from_position(Position(rules, shown), board)
        for cell in sorted(safe, key=board.number):
            if game.status is Status.PLAYING:
                game.reveal(cell)
        result = review(game)
        assert result.three_bv == result.solved_three_bv == result.clicks


def test_a_chord_on_a_given_flag_is_the_players_own_mistake():
    game = Game.from_position(position_from("H1FH", 1), [(0, 0)])
    game.chord((0, 1))
    assert review(game).mistakes == (review(game).fatal,)


def test_a_game_that_was_over_at_its_start_has_no_fatal_move():
    lost = played("*..", (0, 0))
    result = review(Game.from_position(lost.position, lost.board))
    assert (result.fatal, str(result).splitlines()[0]) == (None, "Result:     lost")


def test_the_positions_of_mistakes_gain_no_sets_of_cells():
    game = lucky(BEGINNER, seed=3, clicks=6)
    game.flag(min(game.position.hidden - game.board.mines))
    result = review(game)
    str(result), result.to_html(), result._repr_html_()
    held = [value for move in result.mistakes for value in vars(move.position).values()]
    assert held
    assert not any(isinstance(value, frozenset) for value in held)


def test_a_review_built_as_in_the_first_release_still_prints():
    full = review(played("*...", (0, 1), Move.flag((0, 2))))
    names = "rules", "status", "moves", "three_bv", "solved_three_bv", "clicks", "seconds"
    bare = Review(**{name: getattr(full, name) for name in names})
    assert (bare.zini, bare.correctness, bare.throughput) == (None, None, None)
    assert "Clicks:     2\n" in str(bare)
    assert "wrong flag" in bare._repr_html_()
    with pytest.raises(ValueError, match="lacks its board"):
        bare.to_html()
