import threading
import time
from contextlib import closing

import pytest

from minesweeper import (
    BEGINNER,
    Action,
    Move,
    MoveLogger,
    Status,
    analyze,
    hint,
)

pygame = pytest.importorskip("pygame", reason='the desktop example needs the extra "examples"')

from examples.desktop import __main__ as program  # noqa: E402
from examples.desktop import table  # noqa: E402
from examples.desktop.window import Window  # noqa: E402


class Person:
    """Uses the window through pygame's event queue."""

    def __init__(self, window):
        self.window, self.table = window, window.table

    @property
    def game(self):
        return self.table.game

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))
        return self.window.frame()

    def click(self, cell, button=pygame.BUTTON_LEFT):
        self.post(pygame.MOUSEBUTTONDOWN, pos=self.window.cell_rect(cell).center, button=button)

    def flag(self, cell):
        self.click(cell, pygame.BUTTON_RIGHT)

    def press(self, label):
        where = self.window.buttons()[label].rect.center
        self.post(pygame.MOUSEBUTTONDOWN, pos=where, button=pygame.BUTTON_LEFT)

    def wait(self, until=None):
        deadline = time.monotonic() + 60
        while not (until() if until else not self.table.thinking):
            assert time.monotonic() < deadline
            time.sleep(0.002)
            self.window.frame()

    def look(self, cell):
        return pygame.image.tobytes(
            self.window.screen.subsurface(self.window.cell_rect(cell)), "RGB"
        )

    def begin(self):
        """Open a known Beginner game."""
        self.press("Beginner")
        self.table.reset(seed=1)
        self.click((2, 2))


@pytest.fixture(autouse=True)
def no_screen(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def person():
    with (
        MoveLogger("log.txt") as log,
        closing(table.Table(log)) as at,
        closing(Window(at)) as window,
    ):
        yield Person(window)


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


def test_the_menu_offers_six_boards_and_each_is_clickable_to_its_corner(person):
    sizes = []
    for label in table.LEVELS:
        person.press(label)
        rules = person.game.rules
        person.flag((rules.rows - 1, rules.cols - 1))
        assert person.game.position.flags == {(rules.rows - 1, rules.cols - 1)}
        sizes.append((rules.rows, rules.cols, rules.mines))
    assert sizes == [(9, 9, 10), (16, 16, 40), (16, 30, 99), (8, 8, 10), (12, 12, 22), (16, 16, 40)]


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
def test_ai_move_makes_one_move_after_a_persons_and_says_its_kind(person, agent):
    person.begin()
    person.press(agent)
    person.press("AI Move")
    person.wait()
    _, move = person.game.history
    assert person.table.message.startswith(agent)
    assert move.kind in person.table.message


def test_automate_clears_a_no_guess_board_and_every_game_is_logged(person, monkeypatch, tmp_path):
    monkeypatch.setattr(table, "PAUSE", 0)
    person.begin()
    person.press("No guessing")
    person.press("Automate")
    person.wait(lambda: not person.table.automating)
    assert person.game.status is Status.WON
    assert not any(move.risk for move in person.game.history)
    log = (tmp_path / "log.txt").read_text()
    assert "Game 1:" in log
    assert "Game 2 won" in log


@pytest.mark.parametrize("interruption", ["Stop", "Reset", "Undo"])
def test_the_window_answers_while_the_agent_thinks_and_drops_its_late_move(
    slow_agent, person, interruption
):
    person.begin()
    person.press("Automate")
    person.flag(min(person.game.position.hidden))
    assert person.game.history[-1].action is Action.FLAG
    assert person.table.thinking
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
    person.post(pygame.KEYDOWN, key=pygame.K_h)
    person.wait()
    assert (person.table.message, len(person.game.history)) == (advice.text, 1)
    assert person.look(advice.move.cell) != before


def test_the_odds_follow_the_game_and_can_be_hidden(person):
    person.begin()
    cell = max(person.game.position.hidden)
    plain = person.look(cell)
    person.press("Odds")
    person.click(min(analyze(person.game.position).safes))
    person.wait()
    odds = analyze(person.game.position)
    assert person.table.odds == {c: odds.probability(c) for c in person.game.position.hidden}
    assert person.look(cell) != plain
    person.press("Odds")
    assert person.look(cell) == plain


def test_the_program_writes_its_log_and_ends_when_the_window_closes(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.argv", ["desktop", "--seed", "4"])
    pygame.display.init()
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(730, 320), button=1))
    pygame.event.post(pygame.Event(pygame.QUIT))
    program.main()
    assert "seed 4" in (tmp_path / "log.txt").read_text()
