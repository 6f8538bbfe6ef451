"""The desktop example, through pygame's events. test_desktop_screen.py has a real window."""

import threading

import pytest

from minesweeper import BEGINNER, Action, Move, Overlay, Status, analyze, hint
from minesweeper.puzzles import Difficulty, Puzzle

pygame = pytest.importorskip("pygame", reason='the desktop example needs the extra "examples"')


from examples.desktop import __main__ as program  # noqa: E402
from examples.desktop import controller  # noqa: E402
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

    monkeypatch.setattr(controller, "load_strategy", lambda name: agent)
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
    assert person.session.stopwatch.running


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


@pytest.mark.parametrize("agent", controller.AGENTS)
def test_ai_move_makes_one_move_after_a_persons_and_tells_it(person, agent):
    person.begin()
    person.press(agent)
    person.press("AI Move")
    person.wait()
    _, move = person.game.history
    assert person.session.note.text.startswith(f"The {agent} agent")
    assert str(move.cell) in person.session.note.text
    assert person.session.note.marks == {move.cell: "played"}


@pytest.mark.parametrize("grade", Difficulty)
def test_automate_clears_a_no_guess_board_of_the_chosen_grade(person, grade):
    person.press(f"No-guess {grade.value}")
    person.press("Instant")
    person.press("Automate")
    person.wait(lambda: not person.app.automating)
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
    assert person.app.tasks.pending
    person.press(interruption)
    history = person.game.history
    slow_agent.set()
    person.app.tasks._agent_thread.submit(int).result()  # The agent has answered by now.
    person.window.frame()
    assert (person.game.history, person.app.automating) == (history, False)


def test_a_hint_is_marked_but_not_played(person):
    person.begin()
    advice = hint(person.game.position)
    before = person.look(advice.move.cell)
    person.type("h")
    person.wait()
    assert (person.session.note.text, len(person.game.history)) == (advice.text, 1)
    assert person.look(advice.move.cell) != before


def test_the_odds_follow_the_game_and_can_be_hidden(person):
    person.begin()
    cell = max(person.game.position.hidden)
    plain = person.look(cell)
    person.press("Odds")
    person.click(min(analyze(person.game.position).safes))
    person.wait()
    odds = analyze(person.game.position)
    assert person.app.overlay.odds == odds.probabilities
    assert person.look(cell) != plain
    person.press("Odds")
    assert person.look(cell) == plain


def test_estimated_odds_say_so_and_leave_the_hint_up(person, monkeypatch):
    monkeypatch.setattr(controller, "overlay", lambda position: Overlay({(8, 8): 0.2}, exact=False))
    person.begin()
    person.press("Hint")
    person.press("Odds")
    person.wait()
    assert "estimates" in person.session.odds_caveat(person.app.overlay)
    assert person.session.note.text == hint(person.game.position).text


def test_a_wrong_flag_is_marked_as_one_and_then_as_the_cell_to_open(person):
    person.begin()
    cell = person.safe_cell()
    person.flag(cell)
    person.press("Hint")
    person.wait()
    assert person.marked("wrong flag") == {cell}
    person.flag(cell)
    assert person.marked("safe") == {cell}


@pytest.fixture
def slow_hint(monkeypatch):
    """The first hint takes until this event is set."""
    go, asked = threading.Event(), []

    def waiting(position):
        asked.append(position)
        go.wait(60 if position is asked[0] else 0)
        return hint(position)

    monkeypatch.setattr(controller, "hint", waiting)
    yield go
    go.set()


def test_a_slow_hint_holds_up_neither_the_agent_nor_the_next_hint(slow_hint, person):
    person.begin()
    person.press("Hint")
    person.click(person.safe_cell())
    person.press("AI Move")
    person.wait()
    person.press("Hint")
    person.wait()
    assert len(person.game.history) == 3
    slow_hint.set()
    person.app.tasks._threads.shutdown()  # The first hint is done by now.
    person.window.frame()
    assert person.session.note.text == hint(person.game.position).text


def test_a_slow_hint_still_comes_after_a_flag(slow_hint, person):
    person.begin()
    advice = hint(person.game.position)
    person.press("Hint")
    person.flag(max(person.game.board.mines))
    slow_hint.set()
    person.wait()
    assert person.session.note.text == advice.text


def test_a_lost_life_shows_its_mine_and_the_count_until_it_is_undone(person):
    person.press("Three lives")
    person.begin()
    lives = person.window.layout.header.move(106, 0).move_to(width=76)
    before = person.pixels(lives), person.look(person.mine())
    person.click(person.mine())
    assert "Lives left: 2" in person.session.note.text
    assert person.pixels(lives) != before[0]
    assert person.look(person.mine()) != before[1]
    person.press("Undo")
    assert (person.pixels(lives), person.look(person.mine())) == before


@pytest.mark.parametrize("mode", ["Forgiving", "Cruel"])
def test_a_forgiven_guess_is_told(mode):
    with Person.at_a_window(seed=38) as person:
        person.press(mode)
        person.begin()
        person.click((0, 3))
        assert (person.session.playing, person.marked("forgiven")) == (True, {(0, 3)})


@pytest.mark.parametrize("answer", ["New game", "Keep playing", "Return"])
def test_a_double_answer_to_the_dialog_does_nothing_more(person, answer):
    person.begin()
    person.press("Reset")
    point = person.button("New game" if answer == "Return" else answer).center
    for _ in range(2):
        person.type(answer) if answer == "Return" else person.click_at(point, 1)
    assert (len(person.game.history), person.app.dialog) == (answer == "Keep playing", None)


def test_a_click_does_not_become_a_chord_when_its_cell_opens_meanwhile(person):
    person.begin()
    cell = person.safe_cell()
    person.move(person.cell(cell).center)
    person.down()
    person.app.play(Move.reveal(cell))
    for mine in person.game.board.mines:
        person.app.play(Move.flag(mine))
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
    assert "could not be saved" in person.session.note.text


@pytest.mark.parametrize(
    ("options", "logged"),
    [
        ("--seed 4", "16 rows x 16 columns, 40 mines, opening first click, seed 4, dealt by uni"),
        ("--level Expert --seed 0", "30 columns, 99 mines, opening first click, seed 0"),
        ("--mode cruel", "cruel"),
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
