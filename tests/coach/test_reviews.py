import json
import pickle
from random import Random

import pytest

from minesweeper import (
    BEGINNER,
    Game,
    Move,
    Position,
    Rules,
    Status,
    Verdict,
    analyze,
    grade,
    load_strategy,
    no_guess,
    play,
    review,
)
from minesweeper.formats import Replay, format_game, parse_game, read_replay
from minesweeper.puzzles import cruel, forgiving
from tests.coach.games import forgiven, lucky, played
from tests.efficiency.boards import mixed_boards
from tests.oracle import board_from, position_from


def summary(result):
    return " ".join(str(result).split())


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
    assert "move 3 (needless guess), which trusted the wrong flag of move 2" in summary(result)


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


def test_a_replay_without_its_click_counts_still_prints():
    result = review(Replay(game=played("*...", (0, 1)), clicks=2))
    assert "Clicks:     2\n" in str(result)
    assert (result.correctness, result.throughput) == (None, None)


def test_progress_is_reported_only_to_a_caller_who_asks(capsys):
    game, graded, drawn = played("*...", (0, 1), (0, 3)), [], []
    review(game, progress=graded.append).to_html(progress=drawn.append)
    assert (graded, drawn, capsys.readouterr()) == ([0, 1], [0, 1, 2], ("", ""))


def test_the_headline_and_the_tags_tell_one_story(corpus):
    result = review(read_replay(corpus / "replays" / "freesweeper_bombed.rawvf"))
    fatal, (flag,) = result.fatal, result.fatal.caused_by
    assert result.moves[flag - 1].verdict is Verdict.WRONG_FLAG
    assert (
        f"at move 67 ({fatal.verdict.value}), which trusted the wrong flag of move {flag}"
        in summary(result)
    )


def test_a_flag_and_a_chord_on_a_coin_toss_are_one_unlucky_guess():
    result = review(played("*..", (0, 1), Move.flag((0, 2)), Move.chord((0, 1))))
    assert (result.mistakes, result.moves[1].verdict) == ((), Verdict.UNPROVEN_FLAG)
    assert "lost to bad luck at move 3 (necessary guess)" in summary(result)


def test_a_mode_is_named_with_the_caveat_about_its_odds():
    puzzle = Game(BEGINNER, seed=1, dealer=no_guess, redealer=cruel)
    assert "Mode: no-guess, cruel; the odds are for classic games" in summary(review(puzzle))
    replay = Replay(game=played("*."), clicks=0, mode="Classic NG")
    assert "Mode: Classic NG; the odds are for classic games" in summary(review(replay))
    assert "Mode" not in summary(review(Game(BEGINNER)))


def test_a_forgiven_guess_is_no_mistake_and_is_called_forgiven():
    result = review(forgiven())
    assert (result.moves[1].verdict, result.moves[1].risk) == (Verdict.FORGIVEN_GUESS, 0.5)
    assert (result.status, result.mistakes, result.survival) == (Status.WON, (), 1)
    assert "Guesses: 2 (1 forgiven; chance of surviving 100%)" in summary(result)


@pytest.mark.parametrize("redealer", [forgiving, cruel])
def test_the_forgiven_guesses_are_those_that_observers_saw_even_after_saving(redealer):
    spared = set()
    for seed in range(6):
        events, rules = [], Rules(rows=5, cols=6, mines=10, first_click="safe")
        game = Game(rules, seed=seed, redealer=redealer, observers=[events.append])
        while game.status is Status.PLAYING:
            odds = analyze(game.position)  # The worst guess that can be forgiven.
            cells = odds.safes or game.position.hidden - odds.mines
            game.reveal(max(sorted(cells), key=odds.probability))
        cells = [event.cell for event in events if getattr(event, "spared", False)]
        result = review(game)
        assert [m.move.cell for m in result.moves if m.verdict is Verdict.FORGIVEN_GUESS] == cells
        assert (result.status, result.mistakes) == (Status.WON, ())
        assert review(parse_game(format_game(game))) == result
        spared.update(cells)
    assert spared


def test_a_forgiven_guess_that_was_undone_is_forgotten():
    game = forgiven()
    kept = game.copy()
    game.undo(), game.reveal((0, 2))
    verdicts = [review(each).moves[1].verdict for each in (game, kept)]
    assert verdicts == [Verdict.NECESSARY_GUESS, Verdict.FORGIVEN_GUESS]


def test_a_guess_that_a_users_own_redealer_spares_is_forgiven_too():
    def kind(position, board, cell, rng):
        return board_from("..*.") if cell == (0, 0) else board

    result = review(played("*...", (0, 1), (0, 0), redealer=kind))
    assert (result.mode, result.moves[1].verdict) == ("custom redealer", Verdict.FORGIVEN_GUESS)


def test_a_flag_is_not_wrong_because_its_mine_was_moved_later():
    game = played("*..", (0, 1), Move.flag((0, 0)), Move.unflag((0, 0)), (0, 0), redealer=forgiving)
    assert review(game).moves[1].verdict is Verdict.UNPROVEN_FLAG


def test_a_needless_guess_in_a_cruel_game_had_no_chance():
    result = review(played("*...", (0, 1), (0, 2), redealer=cruel))
    assert (result.fatal.verdict, result.fatal.risk) == (Verdict.NEEDLESS_GUESS, 0.5)
    assert result.survival == 0
    assert "always hits a mine" in result._repr_html_()


def test_a_lost_life_is_counted_and_its_mine_is_then_known():
    result = review(played("*..*.", (0, 0), (0, 1), (0, 2), (0, 3), lives=3))
    assert [move.lives_lost for move in result.moves] == [1, 0, 0, 1]
    assert (result.moves[2].verdict, result.fatal) == (Verdict.CERTAIN, None)
    assert "Lives: 1 of 3 left (1 lost by mistakes, 1 to bad luck)" in summary(result)
