import io
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import (
    BEGINNER,
    Action,
    Autopilot,
    FirstClick,
    Game,
    IllegalMoveError,
    Move,
    Position,
    Rules,
    RulesError,
    Status,
    Stopwatch,
    TooComplexError,
    analyze,
    hint,
    load_strategy,
    move_for_click,
    overlay,
    play,
    strategy_names,
)
from minesweeper.formats import format_game, read_replay
from minesweeper.frontend import MODES, Note, Overlay, Session
from tests.oracle import board_from, layouts, position_from, positions


@pytest.mark.parametrize(
    ("col", "flag", "action"),
    [
        (0, False, Action.CHORD),
        (1, False, Action.REVEAL),
        (1, True, Action.FLAG),
        (2, True, Action.UNFLAG),
    ],
)
def test_a_click_means_what_it_does_in_the_classic_game(col, flag, action):
    assert move_for_click(position_from("1HF", 1), (0, col), flag=flag) == Move(action, (0, col))


@given(positions(max_hidden=8))
def test_a_right_click_never_opens_a_cell(position):
    for cell in position.rules.cells():
        assert move_for_click(position, cell, flag=True).action in (Action.FLAG, Action.UNFLAG)


def test_a_tap_that_flags_chords_only_if_the_front_end_asks():
    game = Game.from_position(position_from("F1HH", 1), [(0, 2)])
    assert not game.apply(move_for_click(game.position, (0, 1), flag=True)).changed
    tap = move_for_click(game.position, (0, 1), flag=True, always_chord=True)
    assert game.apply(tap).status is Status.LOST


def test_a_click_off_the_board_is_refused():
    with pytest.raises(IllegalMoveError, match="off the board"):
        move_for_click(Position(BEGINNER), (-1, 0))


@given(st.randoms(use_true_random=True))
def test_the_autopilot_passes_exactly_the_moves_that_change_the_game(rng):
    game = Game(Rules(rows=3, cols=4, mines=3, first_click=FirstClick.SAFE), seed=rng.randrange(99))
    for _ in range(25):
        move = Move(rng.choice(list(Action)), rng.choice(game.rules.cells()))
        passed = Autopilot(lambda position, rng, move=move: [move]).next_move(game.position)
        assert (passed is not None) == game.apply(move).changed
        if game.status is Status.LOST:
            game.undo()
        if game.status is Status.WON:
            break


def test_the_autopilot_repeats_the_game_that_play_gives():
    whole, stepped = Game(BEGINNER, seed=3), Game(BEGINNER, seed=3)
    play(whole, load_strategy("random"))
    autopilot = Autopilot(load_strategy("random"), seed=3)
    while move := autopilot.next_move(stepped.position):
        stepped.apply(move)
    assert stepped.history == whole.history


def test_the_autopilot_skips_harmless_moves_and_reports_abstaining():
    position, batch = position_from("1HH", 1), [Move.reveal((0, 0)), Move.flag((0, 1))]
    assert Autopilot(lambda position, rng: batch).next_move(position) == Move.flag((0, 1))
    assert Autopilot(lambda position, rng: []).next_move(position) is None


def test_the_autopilot_moves_on_from_a_flag_that_the_grid_cannot_show():
    position = Position.from_grid([[1, None, 1, None, None, None]], mines=2)
    autopilot = Autopilot(load_strategy("safest"))
    moves = [autopilot.next_move(position) for _ in range(3)]
    assert moves == [Move.flag((0, 1)), Move.reveal((0, 3)), Move.reveal((0, 3))]


@pytest.mark.parametrize("name", sorted(set(strategy_names()) - {"random"}))
def test_one_autopilot_plays_several_games_that_have_no_flags(name):
    autopilot = Autopilot(load_strategy(name), seed=0)
    for seed in range(3):
        game, flags = Game(BEGINNER, seed=seed), []
        while move := autopilot.next_move(Position.from_grid(game.position.to_grid(), mines=10)):
            if move.action is Action.FLAG:
                assert move.cell in game.board.mines - set(flags)
                flags.append(move.cell)
            elif game.apply(move).status is not Status.PLAYING:
                break
            else:
                assert game.history[-1] is move
        assert game.status is not Status.PLAYING


def test_a_chord_on_flags_that_the_game_lacks_becomes_a_reveal():
    batch = [Move.flag((0, 0)), Move.chord((0, 1), risk=0)]
    autopilot, position = Autopilot(lambda position, rng: batch), position_from("H1HH", 1)
    assert [autopilot.next_move(position) for _ in batch] == [batch[0], Move.reveal((0, 2))]


def test_the_autopilot_flags_again_where_a_person_took_its_flag_off():
    autopilot = Autopilot(load_strategy("safest"))
    for text in ["1H1HHH", "1F1HHH"]:
        autopilot.next_move(position_from(text, 2))
    assert autopilot.next_move(position_from("1H1HHH", 2)) == Move.flag((0, 1))


def test_the_autopilot_refuses_what_is_no_move():
    with pytest.raises(IllegalMoveError, match="not a Move"):
        Autopilot(lambda position, rng: [(0, 0)]).next_move(Position(BEGINNER))


@given(positions(max_hidden=8).filter(lambda position: position.status is Status.PLAYING))
def test_the_overlay_has_the_odds_of_brute_force(position):
    fits = layouts(position)
    expected = {c: Fraction(sum(c in fit for fit in fits), len(fits)) for c in position.hidden}
    assert overlay(position).exact
    assert overlay(position).odds == pytest.approx(expected)


def test_the_overlay_is_empty_before_a_protected_click_and_after_the_end():
    assert overlay(Position(BEGINNER)).odds == {}
    assert overlay(position_from("1H", 1)).odds == {}


def test_the_overlay_falls_back_on_an_estimate_and_says_so(monkeypatch):
    def too_complex(position):
        raise TooComplexError

    monkeypatch.setattr("minesweeper.frontend.analyze", too_complex)
    shown = overlay(position_from("11/HH", 1))
    assert not shown.exact
    assert shown.odds == pytest.approx({(1, 0): 0.5, (1, 1): 0.5})


def test_the_stopwatch_counts_only_the_time_in_play():
    now = 0.0
    stopwatch = Stopwatch(lambda: now)
    game = Game.from_board(board_from(".*."), observers=[stopwatch])
    readings = []
    for step in (
        lambda: game.flag((0, 2)),
        lambda: game.reveal((0, 0)),
        lambda: game.reveal((0, 1)),
        game.undo,
        game.undo,
    ):
        step()
        now += 10
        readings.append((stopwatch.seconds, stopwatch.running))
    assert readings == [(0, False), (10, True), (10, False), (20, True), (0, False)]


def saved_and_loaded(game, times):
    return read_replay(io.BytesIO(format_game(game, times=times).encode()))


def two_moves_in():
    game = Game.from_board(board_from(".*.*."))
    game.reveal((0, 0))
    game.flag((0, 1))
    return game


def test_a_resumed_stopwatch_goes_on_from_the_stored_times():
    now, saved = 1000.0, saved_and_loaded(two_moves_in(), [0, 40])
    stopwatch = Stopwatch.resume(saved.game, saved.times, lambda: now)
    now += 5
    saved.game.reveal((0, 2))
    assert saved_and_loaded(saved.game, stopwatch.times).times == (0, 40, 45)
    saved.game.undo()
    saved.game.undo()
    now += 5
    saved.game.reveal((0, 1))
    assert stopwatch.times == (0, 50)
    finished = Stopwatch.resume(saved.game, stopwatch.times, lambda: now)
    now += 5
    assert (finished.running, finished.seconds) == (False, 50)


def test_no_times_are_made_up_for_moves_that_were_not_timed():
    game = two_moves_in()
    stopwatch = Stopwatch.resume(game, None, lambda: 7.0)
    game.reveal((0, 2))
    assert stopwatch.running
    assert saved_and_loaded(game, stopwatch.times).times is None
    while game.history:
        game.undo()
    game.reveal((0, 4))
    assert stopwatch.times == (0,)


def test_the_times_of_another_game_are_refused():
    with pytest.raises(RulesError, match="2 moves but 1 time"):
        Stopwatch.resume(two_moves_in(), [0])


def test_a_stopwatch_starts_again_with_a_new_game():
    stopwatch = Stopwatch(iter(range(99)).__next__)
    for _ in range(2):
        Game.from_board(board_from(".*."), observers=[stopwatch]).reveal((0, 0))
    assert stopwatch.times == (0,)


def opened(mode="classic", seed=1):
    session = Session(MODES[mode].game(BEGINNER, seed=seed))
    session.play(Move.reveal((2, 2)))
    return session


def session_on(text, mines, **options):
    return Session(Game.from_position(position_from(text, len(mines)), mines, **options))


@pytest.mark.parametrize("name", MODES)
def test_a_saved_session_comes_back_with_its_mode_and_its_times(name):
    session = opened(name)
    saved = saved_and_loaded(session.game, [12])
    resumed = Session(saved.game, saved.times)
    assert (session.mode, resumed.mode) == (MODES[name], MODES[name])
    assert resumed.note.text.startswith(MODES[name].label)
    assert (resumed.stopwatch.times, resumed.players) == ((12,), ["you"])


def test_a_game_of_no_listed_mode_is_not_described_as_one():
    session = Session(Game(BEGINNER, lives=2))
    assert (session.mode, session.note) == (None, Note())
    with pytest.raises(TypeError, match="needs a Game"):
        Session(BEGINNER)


@pytest.mark.parametrize("mode", ["forgiving", "cruel"])
def test_a_guess_is_called_forgiven_just_when_it_was_on_a_mine(mode):
    session = opened(mode, seed=38)
    odds, mines = analyze(session.game.position), session.game.board.mines
    assert not odds.safes
    for cell in sorted(session.game.position.hidden - odds.mines)[:12]:
        session.play(Move.reveal(cell))
        assert session.note.marks == ({cell: "forgiven"} if cell in mines else {})
        assert ("Forgiven" in session.note.text) == (cell in mines)
        session.game.undo()
    session.show_hint(hint(session.game.position))
    assert session.note.text.endswith("a forced guess is forgiven.")


def test_a_needless_guess_that_loses_is_shown_a_safe_cell():
    session = opened("cruel")
    odds = analyze(session.game.position)
    session.play(Move.reveal(max(session.game.position.hidden - odds.safes - odds.mines)))
    assert (session.outcome, session.note.text[:12]) == ("You lost", "Not forgiven")
    assert session.note.marks == {min(odds.safes): "safe"}


def test_a_mine_that_cost_a_life_is_known_to_the_counter_chords_odds_and_hints():
    session = session_on("H1H/HHH/HHH", [(0, 0), (2, 2)], lives=3)
    session.play(Move.reveal((0, 0)))
    position = session.game.position
    assert (session.note.marks, session.shown_board) == ({(0, 0): "mine"}, None)
    assert (position.mines_left, overlay(position).odds[1, 1]) == (1, 0)
    assert hint(position).risk == 0
    assert not any(session.play(move_for_click(position, (0, 0), flag=f)) for f in (False, True))
    assert session.play(move_for_click(position, (0, 1)))
    assert session.game.lives_left == 2


@pytest.mark.parametrize("name", ["random", "basic", "knowledge", "safest", "lookahead"])
def test_the_autopilot_plays_on_after_a_lost_life(name):
    session, autopilot = opened("lives"), Autopilot(load_strategy(name), seed=1)
    session.play(Move.reveal((0, 8)))
    while move := autopilot.next_move(session.game.position):
        assert session.play(move, agent=name)
    assert session.outcome in ("You and the agent won", "The agent lost")


@pytest.mark.parametrize(
    ("move", "words", "is_guess"),
    [
        (Move.reveal((0, 2), risk=0, reason="it is safe"), "opened (0, 2): it is safe.", False),
        (Move.reveal((0, 2), risk=0.25), "opened (0, 2) as a guess, with a risk of 25.0%.", True),
        (Move.reveal((0, 2), at_random=True), "opened (0, 2) at random.", True),
        (Move.unflag((0, 3), reason="Wrong."), "took the flag off (0, 3): Wrong.", False),
    ],
)
def test_an_agents_move_is_told_as_a_sentence(move, words, is_guess):
    session = session_on("1HHF", [(0, 1)])
    session.play(move, agent="basic")
    assert session.note == Note(f"The basic agent {words}", {move.cell: "played"}, "", is_guess)


@pytest.mark.parametrize(
    ("agents", "last", "outcome"),
    [
        ([None, None], 2, "You won"),
        (["a", "a"], 2, "The agent won"),
        (["a", "b"], 2, "The agents won"),
        ([None, "a"], 2, "You and the agent won"),
        ([None, "a"], 1, "The agent lost"),
        (["a", None], 1, "You lost"),
    ],
)
def test_a_win_is_shared_and_a_loss_belongs_to_whoever_hit_the_mine(agents, last, outcome):
    session = session_on("HHH", [(0, 1)])
    session.play(Move.flag((0, 1)), agent="undone")
    session.game.undo()
    assert session.note.text == "Took back the agent's flag at (0, 1)."
    for agent, col in zip(agents, [0, last], strict=True):
        assert (session.outcome, session.shown_board) == ("", None)
        session.play(Move.reveal((0, col)), agent=agent)
    assert (session.outcome, session.shown_board) == (outcome, session.game.board)
    assert not session.play(Move.reveal((0, 2)))


def test_a_hint_on_a_wrong_flag_stays_until_its_cell_is_opened():
    session = session_on("1H1FHH", [(0, 1), (0, 5)])
    session.show_hint(hint(session.game.position))
    for move, mark in [(Move.flag((0, 1)), "wrong flag"), (Move.unflag((0, 3)), "safe")]:
        session.play(move)
        assert next(iter(session.note.marks.items())) == ((0, 3), mark)
    assert session.note.text.startswith("Now open (0, 3).")
    session.play(Move.reveal((0, 3)))
    assert session.note == Note()


def test_a_guess_under_a_flag_is_never_marked_safe_or_wrong():
    session = session_on("11/FF", [(1, 0)])
    advice = hint(session.game.position)
    session.show_hint(advice)
    assert session.note.marks[advice.move.cell] == "guess"
    session.play(advice.move)
    assert session.note.marks[advice.move.cell] == "guess"
    assert session.note.text == f"Now open {advice.move.cell}. Its risk is 50.0%."


@pytest.mark.parametrize("change", ["a flag", "a reveal", "a lost life", "an undo"])
def test_a_late_hint_is_dropped_unless_only_flags_have_changed(change):
    session = opened("lives")
    advice = hint(session.game.position)
    moves = {"a flag": Move.flag((0, 8)), "a reveal": advice.move}
    if change == "an undo":
        session.game.undo()
    else:
        session.play(moves.get(change, Move.reveal((0, 8))))
    session.show_hint(advice)
    assert (session.note.text == advice.text) == (change == "a flag")


def test_a_proof_is_told_step_by_step_and_a_flag_keeps_the_place():
    session = session_on("1H1HHH", [(0, 1), (0, 5)])
    advice = hint(session.game.position)
    session.show_hint(advice)
    assert session.next_step()
    session.play(Move.flag((0, 1)))
    marks = {(0, 1): "mine", (0, 0): "clue"}
    assert session.note == Note(advice.steps[0].text, marks, "Step 1 of 2")
    assert (session.next_step(), session.note.marks) == (True, {(0, 3): "safe", (0, 2): "clue"})
    assert (session.has_next_step, session.next_step()) == (False, False)


@pytest.mark.parametrize("name", MODES)
def test_the_odds_have_a_caveat_unless_they_are_exact_in_this_mode(name):
    session = Session(MODES[name].game(BEGINNER, seed=1))
    assert "after the first click" in session.odds_caveat(overlay(session.game.position))
    session.play(Move.reveal((2, 2)))
    exact = Overlay({(8, 8): 0.2}, exact=True)
    assert (session.odds_caveat(exact) == "") == (name in ("classic", "lives"))
    assert "estimates" in session.odds_caveat(Overlay(exact.odds, exact=False))
