"""Play your own ``MinesweeperAI`` from CS50's AI course, and find the first thing it gets wrong.

    python examples/cs50_adapter.py path/to/your/minesweeper.py

It reports a conclusion that does not follow, a cell that the assignment's rules prove and the AI
missed, a move that is not allowed, a stall, an exception or an endless loop.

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
from collections.abc import Callable, Iterator, Sequence, Set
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

ASSIGNMENT_RULES = (all_safe, all_mines, subset_difference)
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


class Fault(Exception):
    """Something that the AI got wrong, in words that follow the name of the call."""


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


class Checked:
    """A ``MinesweeperAI`` that passes each call on to yours, and raises if yours goes wrong."""

    def __init__(
        self,
        ai_class: Callable[..., MinesweeperAI],
        rules: Rules,
        announce: Callable[[str, str], None],
    ) -> None:
        self.rules, self.announce, self.board = rules, announce, set(rules.cells())
        self.told: dict[Cell, int] = {}
        self.knowledge = KnowledgeBase(ASSIGNMENT_RULES)
        self.mines, self.safes = set[Cell](), set[Cell]()
        with self.calling(f"MinesweeperAI(height={rules.rows}, width={rules.cols})"):
            self.ai = ai_class(height=rules.rows, width=rules.cols)

    def add_knowledge(self, cell: Cell, count: int) -> None:
        """Check that the AI now knows all that it should, and nothing that it cannot."""
        self.told[cell] = count
        with self.calling(f"add_knowledge({cell}, {count})"):
            self.ai.add_knowledge(cell, count)
            self.mines, self.safes = set(self.ai.mines), set(self.ai.safes)
        self.knowledge.mark_safe(cell)
        self.knowledge.add(Sentence.from_clue(self.position(), cell))
        self.knowledge.infer()
        self.check_sound(self.safes - self.knowledge.safes, "safe", risk=0)
        self.check_sound(self.mines - self.knowledge.mines, "a mine", risk=1)
        self.check_complete()

    def make_safe_move(self) -> Cell | None:
        """Check that the AI plays a safe cell if it knows of one, and no other."""
        with self.calling("make_safe_move()"):
            cell = self.ai.make_safe_move()
        if cell is not None:
            self.check_playable(cell)
            self.check_sound({cell} - self.knowledge.safes, "safe", risk=0)
        elif unplayed := self.safes - self.told.keys():
            raise Fault(f"returned None, but the AI knows that {min(unplayed)} is safe to play.")
        return cell

    def make_random_move(self) -> Cell | None:
        """Check that the AI guesses, and not at a known mine. Losing by a guess is no fault."""
        with self.calling("make_random_move()"):
            cell = self.ai.make_random_move()
        if cell is None:
            left = min(self.board - self.told.keys() - self.mines)
            raise Fault(f"returned None, so the game stalls, but {left} can still be played.")
        self.check_playable(cell)
        if cell in self.mines:
            raise Fault(f"returned {cell}, which the AI knows to be a mine.")
        return cell

    def check_playable(self, cell: Any) -> None:
        """Refuse a move that is not a cell of the board that is still to be played."""
        if not (isinstance(cell, tuple) and [type(part) for part in cell] == [int, int]):
            raise Fault(f"returned {cell!r}, but a move is a tuple of two ints, (row, column).")
        if cell not in self.board:
            raise Fault(f"returned {cell}, which is off the board.")
        if cell in self.told:
            raise Fault(f"returned {cell}, which has been played already, so the game stalls.")

    def check_sound(self, cells: Set[Cell], claim: str, risk: int) -> None:
        """Refuse a claim that some fitting layout of mines contradicts."""
        for cell in sorted(cells, key=repr):
            holds = f"left the AI sure that {cell!r} is {claim}"
            if cell not in self.board:
                raise Fault(f"{holds}, but that cell is off the board.")
            if (chance := analyze(self.position()).probability(cell)) != risk:
                raise Fault(f"{holds}, but its chance of being a mine is {chance:.1%}.")

    def check_complete(self) -> None:
        """Name the easiest cell that the assignment's rules prove and the AI does not know."""
        missed = (self.knowledge.safes - self.safes) | (self.knowledge.mines - self.mines)
        if missed:
            cell = min(sorted(missed), key=lambda cell: len(self.knowledge.proof(cell)))
            truth, field = (
                ("a mine", "mines") if cell in self.knowledge.mines else ("safe", "safes")
            )
            raise Fault(
                f"missed that {cell} is {truth}: it is not in self.{field}.\n"
                "The assignment's rules prove it ('given' marks a cell that was played):\n\n"
                f"{self.knowledge.proof(cell)}"
            )

    def position(self) -> Position:
        """Return what the AI has been told."""
        return Position(self.rules, self.told)

    @contextmanager
    def calling(self, call: str) -> Iterator[None]:
        """Announce a call to the AI, and turn whatever it raises into a fault."""
        told = "\n\nIt had been told this (H is hidden; cells are (row, column), from 0):\n\n"
        self.announce(call, f"{told}{self.position()}" if self.told else "")
        with exceptions_as_faults():
            yield


@contextmanager
def exceptions_as_faults() -> Iterator[None]:
    """Say what your code raised, and at which of its lines."""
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
        raise Fault(f"raised {what}{where or '.'}") from error


def is_yours(file: str) -> bool:
    """Tell your files from this one and from Python's own."""
    return file != __file__ and not file.startswith(("<", sysconfig.get_path("stdlib")))


class Call(NamedTuple):
    """A call to your code that has begun, as the text around whatever may go wrong with it."""

    before: str
    after: str


def check_games(file: Path, rules: Rules, games: int, send: Callable[[Call], None]) -> int:
    """Play your AI until it goes wrong, which raises :class:`Fault`, and return its wins."""
    send(Call(f"Loading {file}", ""))
    sys.path.append(str(file.parent))  # For any modules of your own that it imports.
    with exceptions_as_faults():
        ai_class = runpy.run_path(str(file)).get("MinesweeperAI")
    if ai_class is None:
        raise Fault("showed that it defines no MinesweeperAI.")

    def wins(rules: Rules, seed: int) -> bool:
        def announce(call: str, told: str) -> None:
            send(Call(f"In game {seed} (height {rules.rows}, width {rules.cols}), {call}", told))

        adapter = Adapter(lambda height, width: Checked(ai_class, rules, announce))
        return play(Game(rules, seed=seed), adapter).won

    won = sum(wins(rules, seed) for seed in range(games))
    if rules.rows == rules.cols:
        wide = attrs.evolve(rules, cols=rules.cols + EXTRA_COLUMNS)
        for seed in range(games, games + min(games, WIDE_GAMES)):
            wins(wide, seed)
    return won


def work(file: Path, rules: Rules, games: int, pipe: Connection) -> None:
    """Send each call as it begins, and at the end the number of wins or the fault's words."""
    # Debugging prints would bury the findings.
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        try:
            pipe.send(check_games(file, rules, games, pipe.send))
        except Fault as fault:
            pipe.send(str(fault))


def supervise(file: Path, rules: Rules, games: int, seconds: float) -> int:
    """Do as :func:`check_games` in another process, which an endless loop cannot hold up."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    worker = multiprocessing.Process(target=work, args=(file, rules, games, sender))
    worker.start()
    sender.close()
    call = Call(f"Loading {file}", "")
    try:
        # Starting the process takes what it takes. After that, each call has its time.
        message = receiver.recv()
        while isinstance(message, Call):
            call = message
            endless = f"did not return within {seconds:g} s: look for an endless loop."
            message = receiver.recv() if receiver.poll(seconds) else endless
    except EOFError:
        message = "ended Python itself, perhaps by using up the memory."
    finally:
        worker.kill()
        worker.join()
        receiver.close()
    if isinstance(message, str):
        raise Fault(f"{call.before} {message}{call.after}")
    return int(message)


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
        won = supervise(args.file, rules, args.games, args.seconds)
    except RulesError as error:
        parser.error(str(error))
    except Fault as fault:
        print(fault)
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
