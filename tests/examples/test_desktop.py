"""The desktop example, through pygame's events. test_desktop_screen.py has a real window."""

import threading

import pytest

from minesweeper import BEGINNER, Action, Move, Overlay, Status, analyze, hint
from minesweeper.puzzles import Difficulty, Puzzle

pygame = pytest.importorskip("pygame", reason='the desktop example needs the extra "examples"')

from examples.desktop import __main__ as program  # noqa: E402
from examples.desktop import notes, table  # noqa: E402
from examples.desktop.notes import Ring  # noqa: E402
from tests.examples.desktop_person import Person  # noqa: E402


@pytest.fixture(autouse=True)
def no_screen(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def person():
    with Person.at_a_window() as person:
        yield person


@pytest.fixture
def slow_agent(monkeypatch):
    """An agent that thinks until this event is set."""
    go = threading.Event()

    def agent(position, rng):
        go.wait(60)
        return [Move.reveal(max(position.hidden))]

    monkeypatch.setattr(table, "load_strategy", lambda name: agent)
    yield go
    go.set()


def test_the_mouse_opens_flags_and_chords(person):
    person.begin()
    position, mines = person.game.position, person.game.board.mines
    around = {cell: position.hidden & set(BEGINNER.neighbors(cell)) for cell, _ in position.clues()}
    clue = min(cell for cell in around if around[cell] - mines)
    for mine in around[clue] & mines:
        person.flag(mine)
    person.click(clue)
    assert person.game.history[-1] == Move.chord(clue)
    assert person.game.position.hidden.isdisjoint(around[clue] - mines)
    assert person.table.stopwatch.running


def test_a_loss_shows_the_mines_and_wrong_flags_and_undo_hides_them(person):
    person.begin()
    hit, other, *_ = sorted(person.game.board.mines)
    wrong, plain, *_ = sorted(person.game.position.hidden - person.game.board.mines)
    person.flag(wrong)
    as_flag = person.look(wrong)
    assert person.look(other) == person.look(plain)
    person.click(hit)
    assert person.look(other) != person.look(plain)
    assert person.look(wrong) != as_flag
    person.click(plain)
    assert person.game.status is Status.LOST
    person.press("Undo")
    assert person.game.status is Status.PLAYING
    assert person.look(other) == person.look(plain)


@pytest.mark.parametrize("agent", table.AGENTS)
def test_ai_move_makes_one_move_after_a_persons_and_tells_it(person, agent):
    person.begin()
    person.press(agent)
    person.press("AI Move")
    person.wait()
    _, move = person.game.history
    assert person.table.note.text.startswith(f"The {agent} agent")
    assert str(move.cell) in person.table.note.text
    assert person.table.note.rings == {Ring.PLAYED: [move.cell]}


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (Move.reveal((1, 2), risk=0, reason="it is safe"), "opened (1, 2): it is safe."),
        (Move.reveal((1, 2), risk=0.25), "opened (1, 2) as a guess, with a risk of 25.0%."),
        (Move.reveal((1, 2), at_random=True), "opened (1, 2) at random."),
        (Move.unflag((1, 2), reason="It is wrong."), "took the flag off (1, 2): It is wrong."),
    ],
)
def test_an_agents_move_is_told_as_a_sentence(move, words):
    assert notes.about_move("basic", move).text == f"The basic agent {words}"


@pytest.mark.parametrize("grade", Difficulty)
def test_automate_clears_a_no_guess_board_of_the_chosen_grade(person, grade):
    person.press(grade.value.capitalize())
    person.press("Instant")
    person.press("Automate")
    person.wait(lambda: not person.table.automating)
    assert person.game.status is Status.WON
    assert not any(move.risk for move in person.game.history)
    assert Puzzle(person.game.board, person.game.history[0].cell).difficulty is grade


def test_every_game_is_logged_with_who_began_it(person, tmp_path):
    person.begin()
    person.click(person.mine())
    person.press("Reset")
    person.press("AI Move")
    person.wait()
    first, second = (tmp_path / "log.txt").read_text().split("Game 2:")
    assert "played by you (first move)" in first
    assert "Game 1 lost" in first
    assert "played by lookahead (first move)" in second


@pytest.mark.parametrize("interruption", ["Stop", "Reset", "Undo"])
def test_the_window_answers_while_the_agent_thinks_and_drops_its_late_move(
    slow_agent, person, interruption
):
    person.begin()
    person.press("Automate")
    person.flag(min(person.game.position.hidden))
    assert person.game.history[-1].action is Action.FLAG
    assert person.table.thinker.busy
    person.press(interruption)
    history = person.game.history
    slow_agent.set()
    person.press("Hint")  # Its answer comes after the agent's.
    person.wait()
    assert (person.game.history, person.table.automating) == (history, False)


def test_a_hint_is_marked_but_not_played(person):
    person.begin()
    advice = hint(person.game.position)
    before = person.look(advice.move.cell)
    person.type("h")
    person.wait()
    assert (person.table.note.text, len(person.game.history)) == (advice.text, 1)
    assert person.look(advice.move.cell) != before


def test_the_odds_follow_the_game_and_can_be_hidden(person):
    person.begin()
    cell = max(person.game.position.hidden)
    plain = person.look(cell)
    person.press("Odds")
    person.click(min(analyze(person.game.position).safes))
    person.wait()
    odds = analyze(person.game.position)
    assert person.table.overlay.odds == odds.probabilities
    assert person.look(cell) != plain
    person.press("Odds")
    assert person.look(cell) == plain


def test_estimated_odds_say_so_and_leave_the_hint_up(person, monkeypatch):
    monkeypatch.setattr(table, "overlay", lambda position: Overlay({(8, 8): 0.2}, exact=False))
    person.begin()
    person.press("Hint")
    person.press("Odds")
    person.wait()
    assert "estimates" in person.table.caveat
    assert person.table.note.hint == hint(person.game.position)


def test_a_wrong_flag_is_ringed_as_one_until_it_is_taken_off(person):
    person.begin()
    cell = person.safe_cell()
    person.flag(cell)
    person.press("Hint")
    person.wait()
    assert person.table.note.rings[Ring.WRONG_FLAG] == {cell}
    person.flag(cell)
    assert not person.table.note.rings


def test_a_click_does_not_become_a_chord_when_its_cell_opens_meanwhile(person):
    person.begin()
    cell = person.safe_cell()
    person.move(person.cell(cell).center)
    person.down()
    person.table.play(Move.reveal(cell))
    for mine in person.game.board.mines:
        person.table.toggle_flag(mine)
    assert person.game.position.targets(Move.chord(cell))
    history = person.game.history
    person.up()
    assert person.game.history == history


def test_a_click_is_dropped_when_the_window_loses_the_focus(person):
    person.move(person.cell((2, 2)).center)
    person.down()
    person.post(pygame.WINDOWFOCUSLOST)
    person.up()
    assert not person.game.history
    person.begin()
    assert person.game.history


def test_a_page_that_cannot_be_saved_says_why(person, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    person.begin()
    person.click(person.mine())
    for label in ("Review", "Open page"):
        person.press(label)
        person.wait()
    assert "could not be saved" in person.table.note.text


@pytest.mark.parametrize(
    ("options", "logged"),
    [
        ("--seed 4", "16 rows x 16 columns, 40 mines, opening first click, seed 4, dealt by uni"),
        ("--level Expert --seed 0", "30 columns, 99 mines, opening first click, seed 0"),
        ("--no-guess", "dealt by NoGuess(Difficulty.MEDIUM)"),
        ("--no-guess hard --level 8x8", "dealt by NoGuess(Difficulty.HARD)"),
    ],
)
def test_the_program_follows_its_options_and_ends_when_the_window_closes(
    options, logged, monkeypatch, tmp_path
):
    monkeypatch.setattr("sys.argv", ["desktop", "--log", "games.txt", *options.split()])
    pygame.display.init()
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=(580, 300), button=1))
    pygame.event.post(pygame.Event(pygame.QUIT))
    program.main()
    assert logged in (tmp_path / "games.txt").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--seed -1", "from 0"), ("--level huge", "expert"), ("--log no/log.txt", "no/log.txt")],
)
def test_a_bad_option_is_refused_with_its_cause(options, cause, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["desktop", *options.split()])
    with pytest.raises(SystemExit):
        program.main()
    assert cause in capsys.readouterr().err.splitlines()[-1]
