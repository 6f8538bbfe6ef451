"""The ``knowledge`` agent. It uses public names only, so a copy is a start of your own."""

from collections.abc import Iterable, Sequence
from random import Random
from threading import local

from minesweeper.core import Cell, Move, Position, Status
from minesweeper.logic import INFERENCE_RULES, InferenceRule, KnowledgeBase, Sentence


class Knowledge:
    """Plays by a :class:`KnowledgeBase`, which it updates move by move.

    It starts in a corner and flags the mines that it proves. The risk that it gives for a guess is
    a rough one, read off the sentences: :func:`analyze` has the exact odds. Each thread that calls
    it has its own knowledge.

    >>> from random import Random
    >>> from minesweeper import Knowledge, Position
    >>> agent = Knowledge()
    >>> moves = agent(Position.from_grid(["???", "121"], mines=2, hidden="?"), Random(0))
    >>> moves[-1].cell, sorted(agent.knowledge.mines)
    ((0, 1), [(0, 0), (0, 2)])

    Args:
        inference_rules: The rules to reason by, simplest first. By default, all that ship.
    """

    def __init__(self, inference_rules: Iterable[InferenceRule] = INFERENCE_RULES) -> None:
        self._rules = tuple(inference_rules)
        self._notes = _Notes(self._rules)

    @property
    def knowledge(self) -> KnowledgeBase:
        """What it knew when this thread last called it. :func:`play` calls a :meth:`fresh` copy."""
        return self._notes.knowledge

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Flag the proven mines, and prefer a safe move to a guess."""
        if position.status is not Status.PLAYING:
            return []
        self._notes.read(position)
        reveals = _corner_start(position) or self._safe_moves() or [self.guess(position, rng)]
        return self._flags() + position.unflag_first(reveals)

    def guess(self, position: Position, rng: Random) -> Move:
        """Choose a cell when none is proven safe: a calculated move, or else a random one.

        Override this to keep the reasoning and change the guess.

        Args:
            position: The position that :attr:`knowledge` describes.
            rng: The source of any chance.
        """
        return self._calculated_move(position) or self._random_move(rng)

    def rough_risk(self, cell: Cell) -> float:
        """Return the highest share of mines that a sentence gives an unknown cell.

        The highest, because one crowded sentence makes a cell dangerous whatever the others say.
        A cell in no sentence gets the share of mines among all the unknown cells.
        """
        shares = [each.count / len(each.cells) for each in self.knowledge.about(cell)]
        return max(shares) if shares else self._density()

    def fresh(self) -> "Knowledge":
        """Return an agent with the same rules and no memory of earlier games.

        A subclass that takes other arguments overrides this, as :class:`Basic` does.
        """
        return type(self)(self._rules)

    def _flags(self) -> list[Move]:
        return [Move.flag(cell, reason=self._why(cell)) for cell in sorted(self._notes.to_flag)]

    def _safe_moves(self) -> list[Move]:
        cells = sorted(self._notes.to_open)
        return [Move.reveal(cell, reason=self._why(cell), risk=0) for cell in cells]

    def _why(self, cell: Cell) -> str:
        step = self.knowledge.explain(cell)
        assert step is not None
        clues = ", ".join(map(str, sorted(step.clues)))
        return f"{step.rule}, from {clues}" if clues else step.rule

    def _calculated_move(self, position: Position) -> Move | None:
        """Return the least risky cell, or None if that could be any cell outside the sentences."""
        rules, unknown, in_sentences = position.rules, self.knowledge.unknown, self._in_sentences()
        corners = {(row, col) for row in (0, rules.rows - 1) for col in (0, rules.cols - 1)}
        risks = {cell: self.rough_risk(cell) for cell in in_sentences | (corners & unknown)}
        if not risks:
            return None
        # Among equals, the fewer unknown neighbours, the likelier that its number settles them.
        cell = min(risks, key=lambda c: (risks[c], len(unknown & set(rules.neighbors(c))), c))
        if risks[cell] > self._density() and len(unknown) > len(in_sentences):
            return None
        reason = "the lowest risk in the sentences" if cell in in_sentences else "a free corner"
        return Move.reveal(cell, reason=reason, risk=risks[cell])

    def _random_move(self, rng: Random) -> Move:
        cell = rng.choice(sorted(self.knowledge.unknown - self._in_sentences()))
        return Move.reveal(cell, reason="in no sentence", risk=self._density(), at_random=True)

    def _in_sentences(self) -> set[Cell]:
        return {cell for sentence in self.knowledge.sentences for cell in sentence.cells}

    def _density(self) -> float:
        unknown = len(self.knowledge.unknown)
        return (self.knowledge.mines_left or 0) / unknown if unknown else 1.0

    def __repr__(self) -> str:
        names = ", ".join(getattr(rule, "__name__", repr(rule)) for rule in self._rules)
        return "Knowledge()" if self._rules == INFERENCE_RULES else f"Knowledge([{names}])"


class _Notes(local):
    """One thread's knowledge of its game, and what is proved but not acted on yet."""

    def __init__(self, rules: tuple[InferenceRule, ...]) -> None:
        self._rules = rules
        self._last: Position | None = None
        self.knowledge = KnowledgeBase(rules)
        self.to_open: set[Cell] = set()
        self.to_flag: set[Cell] = set()

    def read(self, position: Position) -> None:
        """Take in the cells that changed since the last call, and infer all that follows."""
        last, self._last = self._last, None  # If a contradiction is raised, start over next time.
        changed = None if last is None else _played_since(last, position)
        if changed is None:
            self.knowledge = KnowledgeBase.from_position(position, self._rules)
            self.to_open, self.to_flag = set(), set()
        else:
            self._take_in(position, changed)
        for inference in self.knowledge.infer():
            self.to_open |= inference.conclusion.known_safes
            self.to_flag |= inference.conclusion.known_mines
        self.to_open = {cell for cell in self.to_open if position.number(cell) is None}
        self.to_flag = {
            cell
            for cell in self.to_flag
            if not (position.is_flagged(cell) or position.is_known_mine(cell))
        }
        self._last = position

    def _take_in(self, position: Position, changed: list[Cell]) -> None:
        opened = [cell for cell in changed if position.number(cell) is not None]
        self.knowledge.mark_safe(*opened)
        if hit := position.known_mines.intersection(changed):
            self.knowledge.mark_mine(*hit)
        for cell in opened:
            self.knowledge.add(Sentence.from_clue(position, cell))
        for cell in changed:  # Someone may have taken the flag off a proven mine.
            if (step := self.knowledge.explain(cell)) and step.conclusion.known_mines:
                self.to_flag.add(cell)

    def __reduce__(self) -> tuple[object, ...]:
        return _Notes, (self._rules,)


def _corner_start(position: Position) -> list[Move]:
    """Return the first move of a game, in a corner, where a zero is likeliest. Later, none."""
    if position.started:
        return []
    rules, corner = position.rules, (0, 0)
    risk = 0 if rules.protected(corner) else rules.mines / (rules.rows * rules.cols)
    return [Move.reveal(corner, reason="start in a corner", risk=risk)]


def _played_since(before: Position, after: Position) -> list[Cell] | None:
    """Return the cells that changed, or None after an undo or in another game."""
    if before.rules != after.rules:
        return None
    changed = after.changes_since(before)
    undone = any(before.number(cell) is not None or before.is_known_mine(cell) for cell in changed)
    return None if undone else changed
