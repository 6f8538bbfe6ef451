"""The desktop example in a real window, on an X server of its own, with real mouse and keys."""

import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from queue import Queue
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

from minesweeper import EXPERT, Game, Move, Status, hint, review

pygame = pytest.importorskip("pygame", reason='the desktop example needs the extra "examples"')


from examples.desktop import controller, drawing  # noqa: E402
from examples.desktop.window import LEFT, MIDDLE, RIGHT  # noqa: E402
from tests.examples.desktop_person import PersonAtAScreen  # noqa: E402

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (shutil.which("Xvfb") and shutil.which("xdotool")),
        reason="a real window needs Xvfb and xdotool on PATH",
    ),
]


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x640x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture(autouse=True)
def screen(display, monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.setenv("SDL_FRAMEBUFFER_ACCELERATION", "0")  # OpenGL is slow to start.
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def person():
    with PersonAtAScreen.at_a_window() as person:
        yield person


def trap(person):
    """Flag the wrong cell by a 1, and return the 1, on which a chord now loses."""
    person.begin()
    position, mines = person.game.position, person.game.board.mines
    for clue, number in position.clues():
        wrong = position.hidden.intersection(position.rules.neighbors(clue)) - mines
        if number == 1 and wrong:
            person.flag(min(wrong))
            return clue
    raise AssertionError("the board has no such 1")


def shows(person, rect, color):
    part = person.window.screen.subsurface(rect)
    return pygame.mask.from_threshold(part, pygame.Color(color), (1, 1, 1)).count() > 0


def test_a_right_click_on_a_number_does_nothing_and_a_middle_click_chords(person):
    clue = trap(person)
    history = person.game.history
    person.click(clue, RIGHT)
    person.click(person.mine(), MIDDLE)
    assert person.game.history == history
    person.click(clue, MIDDLE)
    assert (person.game.history[-1], person.game.status) == (Move.chord(clue), Status.LOST)


def test_both_buttons_together_chord_and_never_open_the_cell_under_them(person):
    clue, mine = trap(person), max(person.game.board.mines)
    person.flag(mine)
    for cell, status in [(mine, Status.PLAYING), (clue, Status.LOST)]:
        person.move(person.cell(cell).center)
        person.xdotool("mousedown", RIGHT, "mousedown", LEFT, "mouseup", RIGHT, "mouseup", LEFT)
        assert person.game.status is status


def test_a_control_click_flags(person):
    person.begin()
    person.xdotool("keydown", "ctrl")
    person.click(person.mine())
    person.xdotool("keyup", "ctrl")
    assert person.game.position.flags == {person.mine()}


def test_a_cell_sinks_under_the_mouse_and_opens_on_release(person):
    person.move(person.cell((2, 2)).center)
    raised = person.look((2, 2))
    person.down()
    assert not person.game.history
    assert person.look((2, 2)) != raised
    person.up()
    assert person.game.history == (Move.reveal((2, 2)),)


def test_sliding_off_or_escape_cancels_a_click(person):
    person.begin()
    mine, safe = person.cell(person.mine()), person.cell(person.safe_cell())
    for start, end in [(mine, safe), (mine, person.button("Undo")), (person.button("Undo"), mine)]:
        person.move(start.center)
        person.down()
        person.move(end.center)
        person.up()
    person.down()
    person.type("Escape")
    person.up()
    assert person.game.history == (Move.reveal((2, 2)),)


@pytest.mark.parametrize("size", [(800, 500), (560, 350), (500, 620), (990, 420)])
def test_expert_and_every_button_fit_the_window_and_answer_a_click(person, size):
    person.press("Expert")
    person.resize(size)
    for corner in [(0, 0), (15, 29)]:
        person.flag(corner)
    assert person.game.position.flags == {(0, 0), (15, 29)}
    person.click((8, 8))
    person.press("Reset")
    person.press("Instant")
    assert person.app.speed == "instant"
    parts = [rect for _, rect in person.window.layout.buttons] + [person.window.layout.board]
    assert person.button("New game")
    assert all(person.window.screen.get_rect().contains(person.on_screen(rect)) for rect in parts)
    assert not any(one.colliderect(other) for one, other in combinations(parts, 2))


def test_the_window_opens_no_larger_than_the_screen(person):
    assert pygame.Rect(0, 0, 1000, 640).contains(person.window.screen.get_rect())


def test_each_board_of_the_menu_is_another(person):
    sizes = []
    for label in ["Beginner", "Intermediate", "Expert", "8x8", "12x12"]:
        person.press(label)
        sizes.append((person.game.rules.rows, person.game.rules.cols, person.game.rules.mines))
    assert sizes == [(9, 9, 10), (16, 16, 40), (16, 30, 99), (8, 8, 10), (12, 12, 22)]
    assert len(set(controller.LEVELS.values())) == len(controller.LEVELS) == len(sizes)


def test_automate_keeps_to_the_speed_chosen_in_mid_game(person, monkeypatch):
    monkeypatch.setattr(controller, "monotonic", lambda: 1.0)  # No pause ever ends.
    person.press("No-guess easy")
    person.press("Slow")
    person.press("Automate")
    for _ in range(3):
        person.window.frame()
    assert (len(person.game.history), person.app.automating) == (1, True)
    person.press("Instant")
    assert person.game.status is Status.WON


def test_a_loss_is_put_down_to_whoever_hit_the_mine(person):
    header = person.window.layout.header.inflate(-300, 0)
    person.begin()
    person.press("random")
    person.press("Instant")
    person.press("Automate")
    person.wait(lambda: not person.session.playing)
    assert person.session.outcome == "The agent lost"
    headline = person.pixels(header)
    person.press("Undo")
    person.click(person.mine())
    assert person.session.outcome == "You lost"
    assert person.pixels(header) != headline


def test_a_win_is_shared_among_those_who_moved(person):
    person.press("No-guess easy")
    person.press("Instant")
    person.press("Automate")
    person.wait(lambda: not person.session.playing)
    assert person.session.outcome == "The agent won"
    last = person.game.history[-1]
    person.press("Undo")
    person.click(last.cell)
    assert person.session.outcome == "You and the agent won"


def test_the_seed_holds_through_the_menus_and_for_every_later_game(person):
    for label in ("No-guess easy", "Classic", "Reset", "Expert"):
        person.press(label)
    for seed in (1, 2, 3):
        twin = Game(EXPERT, seed=seed)
        twin.reveal((2, 2))
        person.begin()
        assert person.game.board == twin.board
        person.type("r")
        person.type("Return")


@pytest.mark.parametrize("label", ["Reset", "Beginner", "Expert", "Cruel"])
def test_a_game_under_way_is_given_up_only_after_a_yes(person, label):
    person.begin()
    game = person.game
    person.press(label)
    person.press(label)
    person.press("Keep playing")
    person.type("Return")
    assert (person.game, person.app.level, person.app.mode) == (game, "beginner", "classic")
    person.press(label)
    person.press("New game")
    assert not person.game.history


def test_a_shortcut_of_the_system_presses_no_button(person):
    person.begin()
    person.type("ctrl+u")
    assert person.game.history
    person.type("u")
    assert not person.game.history


def test_a_hint_marks_its_mines_goes_step_by_step_and_outlasts_a_flag(person):
    person.begin()
    while len((advice := hint(person.game.position)).steps) < 2:
        person.app.play(advice.move)
    mine, legend = min(advice.mines), person.window.layout.legend
    person.type("h")
    person.wait()
    assert shows(person, person.cell(mine), drawing.FLAG)
    assert shows(person, legend, drawing.FLAG)
    person.flag(mine)
    assert person.session.note.text == advice.text
    for step in advice.steps:
        person.press("Next step")
        assert person.session.note.text == step.text
        assert person.marked("mine" if step.count else "safe") == step.cells
    person.press("Hint")
    person.wait()
    assert person.session.note.text == hint(person.game.position).text


@pytest.mark.parametrize("mode", ["classic", "easy"])
def test_odds_carry_a_caveat_only_on_a_no_guess_board(mode):
    with PersonAtAScreen.at_a_window(mode=mode) as person:
        person.begin()
        blank = person.pixels(person.window.layout.legend)
        person.type("o")
        person.wait()
        assert (person.pixels(person.window.layout.legend) != blank) == (mode == "easy")


def test_one_click_reviews_a_finished_game_and_another_opens_its_page(
    person, monkeypatch, tmp_path
):
    opened = Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    clue = trap(person)
    person.press("Review")  # In mid-game it would give the mines away.
    person.wait()
    assert not person.app.dialog
    person.click(clue)
    board = person.look((4, 4))
    person.press("Review")
    person.wait()
    result, *_ = str(review(person.game)).splitlines()
    assert person.app.dialog.summary.startswith(result)
    assert "3BV/s" in person.app.dialog.summary
    assert person.look((4, 4)) != board
    person.press("Open page")
    person.wait()
    page = Path(url2pathname(urlparse(opened.get(timeout=30)).path))
    assert "wrong flag" in page.read_text()
    assert person.look((4, 4)) == board
