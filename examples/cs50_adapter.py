"""Play your own ``MinesweeperAI`` from CS50's AI course, and find what it gets wrong.

    python examples/cs50_adapter.py path/to/your/minesweeper.py

It reports the first case of each kind of fault: a conclusion that does not follow, a cell that the
assignment's rules prove and the AI missed, a move that is not allowed, a stall, an exception or an
endless loop.

Do not copy this file into your project's folder: your ``minesweeper.py`` would hide the library.
Nothing here solves the assignment. Your conclusions are only compared with the library's.
"""

import argparse
import multiprocessing
import os
import random
import runpy
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, redirect_stdout
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import attrs

from minesweeper import (
    Cell,
    FirstClick,
    Game,
    Knowledge,
    KnowledgeBase,
    Move,
    Position,
    Rules,
    RulesError,
    Sentence,
    analyze,
    play,
)
from minesweeper.logic import all_mines, all_safe, subset_difference

ONE_SENTENCE_RULES = (all_safe, all_mines)
ASSIGNMENT_RULES = (*ONE_SENTENCE_RULES, subset_difference)
MOVE_METHODS = ("make_safe_move", "make_random_move")
# A game that is given up ends with this many random moves, which are checked but not played.
LAST_RANDOM_MOVES = 20
# A square board hides a mix-up of height and width, so a few games are played on a wider one.
WIDE_GAMES, EXTRA_COLUMNS = 10, 3


class MinesweeperAI(Protocol):
    """What the assignment asks for. It is built as ``MinesweeperAI(height=..., width=...)``."""

    mines: set[Cell]
    safes: set[Cell]

    def add_knowledge(self, cell: Cell, count: int) -> None:
        """Learn that a cell is open and touches this many mines."""

    def make_safe_move(self) -> Cell | None:
        """Return a cell that is known to be safe and is not yet played, if there is one."""

    def make_random_move(self) -> Cell | None:
        """Return a cell that is neither played nor a known mine, if there is one."""


class Adapter:
    """A ``MinesweeperAI`` class as a strategy, which you can benchmark like any other."""

    def __init__(self, ai_class: Callable[..., MinesweeperAI]) -> None:
        self.ai_class = ai_class
        self.ai: MinesweeperAI | None = None
        self.told: set[Cell] = set()
        self.untold: list[Cell] = []

    def fresh(self) -> "Adapter":
        """Start each game with an AI that knows nothing."""
        return Adapter(self.ai_class)

    def __call__(self, position: Position, rng: random.Random, /) -> Sequence[Move]:
        """Ask for a safe move or else a random one, until the AI names a cell that is hidden."""
        with seeded(rng.random()):
            if self.ai is None:
                self.ai = self.ai_class(height=position.rules.rows, width=position.rules.cols)
                self.untold = list(position.numbers())
            while True:
                for cell in self.untold:
                    if (count := position.number(cell)) is not None:
                        self.told.add(cell)
                        self.ai.add_knowledge(cell, count)
                safe = self.ai.make_safe_move()
                choice = self.ai.make_random_move() if safe is None else safe
                if choice is None or choice in self.told:
                    return []
                # In the assignment a zero opens nothing else, so the AI must ask for each cell.
                self.untold = [choice]
                if position.number(choice) is None:
                    move = Move.reveal(choice, risk=0 if safe else None, at_random=not safe)
                    return position.unflag_first([move])


@contextmanager
def seeded(seed: float) -> Iterator[None]:
    """Seed the shared generator, from which the assignment draws, so that a game repeats."""
    outer_state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(outer_state)


class Call(NamedTuple):
    """A call to your code that has begun, with the text around whatever may go wrong with it."""

    method: str
    before: str
    after: str = ""
    cells_told: int = 0


class Fault(Exception):
    """Something that the AI got wrong: its kind, and words that follow the name of the call."""


Send = Callable[[Call | Fault], None]
# For each method that once failed to return: it is called only while fewer cells have been told.
Limits = Mapping[str, int]


class Checked:
    """A ``MinesweeperAI`` that passes each call on to yours, and sends out each call and fault.

    It replaces a bad move with a good one, so that one bug does not hide the next. It gives up a
    game once your AI's knowledge is wrong, since later faults could follow from that. Its last
    moves are then checked only against what your AI believes.
    """

    def __init__(
        self,
        ai_class: Callable[..., MinesweeperAI],
        rules: Rules,
        seed: int,
        send: Send,
        limits: Limits,
    ) -> None:
        self.rules, self.send, self.limits, self.board = rules, send, limits, set(rules.cells())
        self.game = f"In game {seed} (height {rules.rows}, width {rules.cols})"
        self.told: dict[Cell, int] = {}
        self.basics = KnowledgeBase(ONE_SENTENCE_RULES)
        self.knowledge = KnowledgeBase(ASSIGNMENT_RULES)
        self.mines, self.safes = set[Cell](), set[Cell]()
        self.has_returned = self.goes_on = False
        with self.calling("MinesweeperAI", f"height={rules.rows}, width={rules.cols}"):
            with exceptions_as_faults():
                self.ai = ai_class(height=rules.rows, width=rules.cols)
            self.has_returned, self.goes_on = True, self.may_call("add_knowledge")

    def add_knowledge(self, cell: Cell, count: int) -> None:
        """Check that the AI now knows all that it should, and nothing that it cannot."""
        self.told[cell] = count
        self.has_returned = self.goes_on = False
        for knowledge in (self.basics, self.knowledge):
            knowledge.mark_safe(cell)
            knowledge.add(Sentence.from_clue(self.position(), cell))
            knowledge.infer()
        with self.calling("add_knowledge", f"{cell}, {count}"):
            with exceptions_as_faults():
                self.ai.add_knowledge(cell, count)
                self.mines, self.safes = set(self.ai.mines), set(self.ai.safes)
            self.has_returned = True
            self.check_sound(self.safes - self.knowledge.safes, "safe", risk=0)
            self.check_sound(self.mines - self.knowledge.mines, "a mine", risk=1)
            self.goes_on = self.may_call("add_knowledge")
            if cell not in self.safes:
                self.send(Fault("played", f"left {cell} out of self.safes, though it was played."))
            self.check_complete(self.basics, "missed in one sentence")
            self.check_complete(self.knowledge, "missed in a subset")

    def make_safe_move(self) -> Cell | None:
        """Check that the AI plays a safe cell if it knows of one, and no other."""
        believed = self.safes - self.told.keys()
        cell = min(believed & self.board, default=None)
        if self.has_returned and self.may_call("make_safe_move"):
            with self.calling("make_safe_move"):
                with exceptions_as_faults():
                    choice = self.ai.make_safe_move()
                if choice is None and cell:
                    raise Fault("none", f"returned None, but the AI knows that {cell} is safe.")
                # Its beliefs are judged in add_knowledge. A choice may be unhashable.
                if choice is not None and (self.goes_on or choice not in list(believed)):
                    self.check_playable(choice)
                    self.check_sound({choice} - self.knowledge.safes, "safe", risk=0)
                cell = choice
        return cell if self.goes_on else None

    def make_random_move(self) -> Cell | None:
        """Check that the AI guesses, and not at a known mine. Losing by a guess is no fault."""
        left = sorted(self.board - self.told.keys() - self.mines)
        if self.goes_on:
            return self.checked_random_move(left) or random.choice(left)
        for _ in range(min(LAST_RANDOM_MOVES, len(set(left) - self.safes))):
            self.checked_random_move(left)
        return None

    def checked_random_move(self, left: list[Cell]) -> Cell | None:
        """Return the AI's random move, unless it has a fault or cannot be asked for."""
        if self.has_returned and self.may_call("make_random_move"):
            with self.calling("make_random_move"):
                with exceptions_as_faults():
                    cell = self.ai.make_random_move()
                if cell is None:
                    raise Fault("none", f"returned None, but {left[0]} can still be played.")
                self.check_playable(cell)
                if cell in self.mines:
                    raise Fault("mine", f"returned {cell}, which the AI knows to be a mine.")
                return cell
        return None

    def may_call(self, method: str) -> bool:
        """Return whether a method is still within its limit."""
        return len(self.told) < self.limits.get(method, len(self.board))

    def check_playable(self, cell: Any) -> None:
        """Refuse a move that is not a cell of the board that is still to be played."""
        if not (isinstance(cell, tuple) and [type(part) for part in cell] == [int, int]):
            raise Fault("type", f"returned {cell!r}, but a move is a tuple of ints, (row, column).")
        if cell not in self.board:
            raise Fault("off the board", f"returned {cell}, which is off the board.")
        if cell in self.told:
            raise Fault("played", f"returned {cell}, which has been played already.")

    def check_sound(self, cells: Set[Cell], claim: str, risk: int) -> None:
        """Refuse a claim that some fitting layout of mines contradicts."""
        for cell in sorted(cells, key=repr):
            holds = f"left the AI sure that {cell!r} is {claim}"
            if cell not in self.board:
                raise Fault("off the board", f"{holds}, but that cell is off the board.")
            if (chance := analyze(self.position()).probability(cell)) != risk:
                raise Fault(claim, f"{holds}, but its chance of being a mine is {chance:.1%}.")

    def check_complete(self, knowledge: KnowledgeBase, kind: str) -> None:
        """Name the easiest unplayed cell that this knowledge proves and the AI does not know."""
        missed = (knowledge.safes - self.safes - self.told.keys()) | (knowledge.mines - self.mines)
        if missed:
            cell = min(sorted(missed), key=lambda cell: len(knowledge.proof(cell)))
            truth, field = ("a mine", "mines") if cell in knowledge.mines else ("safe", "safes")
            raise Fault(
                kind,
                f"missed that {cell} is {truth}: it is not in self.{field}.\n"
                "The assignment's rules prove it ('given' marks a cell that was played):\n\n"
                f"{knowledge.proof(cell)}",
            )

    def position(self) -> Position:
        """Return what the AI has been told."""
        return Position(self.rules, self.told)

    @contextmanager
    def calling(self, method: str, arguments: str = "") -> Iterator[None]:
        """Announce a call to the AI. If a fault is raised, send it, and go on after the block."""
        told = "\n\nIt had been told this (H is hidden; cells are (row, column), from 0):\n\n"
        after = f"{told}{self.position()}" if self.told else ""
        self.send(Call(method, f"{self.game}, {method}({arguments})", after, len(self.told)))
        try:
            yield
        except Fault as fault:
            self.send(fault)


@contextmanager
def exceptions_as_faults() -> Iterator[None]:
    """Say what your code raised, and at which of its lines. Each line is a kind of its own."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        yours = [frame for frame in frames if is_yours(frame.filename)]
        where = "".join(
            f", at line {frame.lineno} of {Path(frame.filename).name}:\n\n    {frame.line}"
            for frame in yours[-1:]
        )
        what = f"{type(error).__name__} ({error})" if str(error) else type(error).__name__
        raise Fault(f"raised{where}", f"raised {what}{where or '.'}") from error


def is_yours(file: str) -> bool:
    """Tell your files from this one and from Python's own."""
    return file != __file__ and not file.startswith(("<", sysconfig.get_path("stdlib")))


def check_games(file: Path, rules: Rules, games: int, limits: Limits, send: Send) -> int:
    """Play your AI, within the limits, and return its wins."""
    send(Call("load", f"Loading {file}"))
    sys.path.append(str(file.parent))  # For any modules of your own that it imports.
    try:
        with exceptions_as_faults():
            ai_class = runpy.run_path(str(file)).get("MinesweeperAI")
        if ai_class is None:
            raise Fault("missing", "showed that it defines no MinesweeperAI.")
    except Fault as fault:
        send(fault)
        return 0

    def wins(rules: Rules, seed: int) -> bool:
        adapter = Adapter(lambda height, width: Checked(ai_class, rules, seed, send, limits))
        return play(Game(rules, seed=seed), adapter).won

    won = sum(wins(rules, seed) for seed in range(games))
    if rules.rows == rules.cols:
        wide = attrs.evolve(rules, cols=rules.cols + EXTRA_COLUMNS)
        for seed in range(games, games + min(games, WIDE_GAMES)):
            wins(wide, seed)
    return won


def work(file: Path, rules: Rules, games: int, limits: Limits, pipe: Connection) -> None:
    """Send each call as it begins, each fault, and at the end the number of wins."""
    # Debugging prints would bury the findings.
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        pipe.send(check_games(file, rules, games, limits, pipe.send))


def supervise(
    file: Path, rules: Rules, games: int, limits: Limits, seconds: float
) -> Iterator[Call | Fault | int]:
    """Yield what :func:`work` sends from another process, which an endless loop cannot hold up."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    worker = multiprocessing.Process(target=work, args=(file, rules, games, limits, sender))
    worker.start()
    sender.close()
    try:
        # Starting the process takes what it takes. After that, each call has its time.
        while not isinstance(message := receiver.recv(), int):
            yield message
            if not receiver.poll(seconds):
                message = Fault("loop", f"did not return in {seconds:g} s: is a loop endless?")
                break
    except EOFError:
        message = Fault("crash", "ended Python itself, perhaps by using up the memory.")
    finally:
        worker.kill()
        worker.join()
        receiver.close()
    yield message


def check(file: Path, rules: Rules, games: int, seconds: float) -> tuple[list[str], int]:
    """Return a report on the first fault of each kind in each method, and the AI's wins."""
    reports: dict[tuple[str, str], str] = {}
    call, limits = Call("load", f"Loading {file}"), dict[str, int]()
    while True:
        for message in supervise(file, rules, games, limits, seconds):
            if isinstance(message, int):
                return list(reports.values()), message
            if isinstance(message, Call):
                call = message
            else:
                kind, words = message.args
                reports.setdefault((call.method, kind), f"{call.before} {words}{call.after}")
        # The last call never returned. Start again without that move, or with shorter games.
        if call.method not in ("add_knowledge", *MOVE_METHODS) or limits.get(call.method) == 0:
            return list(reports.values()), 0
        limits[call.method] = 0 if call.method in MOVE_METHODS else call.cells_told // 4


def main(argv: Sequence[str] | None = None) -> int:
    """Check the AI and, if it has no fault, compare its wins with the library's sentence agent."""
    parser = argparse.ArgumentParser(description="Test your CS50 MinesweeperAI.")
    parser.add_argument("file", type=Path, help="your minesweeper.py")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--rows", type=int, default=8)
    parser.add_argument("--cols", type=int, default=8)
    parser.add_argument("--mines", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=5, help="the time that one call may take")
    args = parser.parse_args(argv)
    if not args.file.is_file():
        parser.error(f"there is no file {args.file}")
    if args.games < 1 or not 0 < args.seconds <= 3600:
        parser.error("--games must be at least 1, and --seconds above 0 and at most 3600")
    try:
        # As in the assignment, the first click can lose.
        rules = Rules(
            rows=args.rows, cols=args.cols, mines=args.mines, first_click=FirstClick.UNPROTECTED
        )
    except RulesError as error:
        parser.error(str(error))
    faults, won = check(args.file, rules, args.games, args.seconds)
    if faults:
        for number, fault in enumerate(faults, 1):
            print(f"Fault {number} of {len(faults)}. {fault}\n")
        print("Each is the first of its kind. One bug can cause several, so start with the first.")
        return 1
    theirs = sum(play(Game(rules, seed=seed), Knowledge()).won for seed in range(args.games))
    print(
        f"No fault in {args.games} games: each conclusion followed, and none was missed.",
        f"Your AI won {won}. It lost only by random moves, which the assignment asks for.",
        f"The library's knowledge agent won {theirs} on the same boards.",
        f"Luck alone can move either count by about {round(args.games**0.5)}.",
        sep="\n",
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
