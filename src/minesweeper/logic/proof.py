"""What a knowledge base was told and has inferred, and the proof of one conclusion."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from heapq import heappop, heappush
from html import escape
from typing import Generic, TypeVar

import attrs

from minesweeper.logic.sentence import Inference, Label, Sentence, cite, outcome

_Step = TypeVar("_Step")
_Fact = TypeVar("_Fact")


@attrs.define
class Premise(Generic[Label]):
    """A sentence that a step uses, and how it came to be."""

    source: Sentence[Label]
    """The sentence as it was given or inferred."""
    reduced: Sentence[Label]
    """What is left of it without the cells that were known by then."""
    facts: list[Sentence[Label]] = attrs.Factory(list)
    """The earlier conclusions that made those cells known."""

    @property
    def taken_out(self) -> frozenset[Label]:
        """The cells of the source that were known by then."""
        return self.source.cells - self.reduced.cells


@attrs.frozen
class Link(Generic[Label]):
    """An inference in a chain, with each premise traced to its source."""

    rule: str
    premises: list[Premise[Label]]
    conclusion: Sentence[Label]


class History(Generic[Label]):
    """Given sentences and inferences, in order. An entry's *time* is its place among them.

    Recording only appends, so that reasoning pays next to nothing until a proof is asked for.
    """

    def __init__(self, entries: Iterable[Sentence[Label] | Inference[Label]] = ()) -> None:
        self.entries = list(entries)
        self._stated: list[Sentence[Label]] = []  # What each entry says, once it is indexed.
        self._mentions: defaultdict[Label, list[int]] = defaultdict(list)
        self._settled_at: dict[Label, int] = {}

    def chain(self, cell: Label) -> list[Link[Label]]:
        """Return the inference that made a cell known, after those that it rests on."""
        self._index()
        if cell not in self._settled_at:
            return []
        links: dict[int, Link[Label]] = {}
        # Walk back in time, so that a step which settles several cells spares their earlier proofs.
        # That halves the longest proofs.
        wanted: dict[Label, list[Premise[Label]]] = {cell: []}  # With the premises that need them.
        source_times: set[int] = set()
        latest_first = [-self._settled_at[cell]]
        while latest_first:
            time = -heappop(latest_first)
            step = self.entries[time]
            if time in links or not isinstance(step, Inference):
                continue
            proved = (step.conclusion.known_mines | step.conclusion.known_safes) & wanted.keys()
            if time not in source_times and all(self._settled_at[c] != time for c in proved):
                continue
            for premise in {id(p): p for c in proved for p in wanted.pop(c)}.values():
                premise.facts.insert(0, step.conclusion)
            links[time], sources = self._link(step, time)
            source_times.update(sources)
            for premise in links[time].premises:
                for known in premise.taken_out:
                    wanted.setdefault(known, []).append(premise)
                    sources.append(self._settled_at[known])
            for earlier in sources:
                heappush(latest_first, -earlier)
        return list(reversed(links.values()))

    def _index(self) -> None:
        for time in range(len(self._stated), len(self.entries)):
            stated = self.entries[time]
            if isinstance(stated, Inference):
                stated = attrs.evolve(stated.conclusion, clues=stated.clues)
                for cell in stated.known_mines | stated.known_safes:
                    self._settled_at.setdefault(cell, time)
            self._stated.append(stated)
            for cell in stated.cells:
                self._mentions[cell].append(time)

    def _link(self, step: Inference[Label], time: int) -> tuple[Link[Label], list[int]]:
        """Return a step with its premises traced, and the times of their sources."""
        times = [self._source_of(premise, time) for premise in step.premises]
        premises = [
            Premise(premise if found is None else self._stated[found], premise)
            for premise, found in zip(step.premises, times, strict=True)
        ]
        return Link(step.rule, premises, step.conclusion), [t for t in times if t is not None]

    def _source_of(self, premise: Sentence[Label], now: int) -> int | None:
        """Return the time of the closest earlier entry that known cells reduce to the premise.

        There is none if a user's rule made the premise up.
        """
        fitting = []
        for time in self._mentions[next(iter(premise.cells))] if premise.cells else ():
            source = self._stated[time]
            if time < now and premise.cells <= source.cells:
                gone = source.cells - premise.cells
                known = all(self._settled_at.get(cell, now) < now for cell in gone)
                if known and source.count - self._mines_among(gone) == premise.count:
                    fitting.append((source.clues != premise.clues, len(gone), time))
        return min(fitting)[-1] if fitting else None

    def _mines_among(self, known: Set[Label]) -> int:
        return sum(self._stated[self._settled_at[cell]].count > 0 for cell in known)


class Proof(list[Inference[Label]]):
    """Inferences in order. They print one to a line, and make a table in a notebook."""

    def __str__(self) -> str:
        return "\n".join(f"{n}. {step}" for n, step in enumerate(self, 1)) or "no proof"

    def _repr_html_(self) -> str | None:
        rows = [_row("th", ["step"], ["rule"], ["from"], ["it follows that"])]
        for n, step in enumerate(self, 1):
            rows.append(
                _row("td", [str(n)], [step.rule], map(cite, step.premises), [outcome(step)])
            )
        return f"<table>{''.join(rows)}</table>" if self else None


def written_out(chain: Sequence[Link[Label]]) -> Proof[Label]:
    """Return the chain with nothing taken for granted, and no sentence reached twice."""
    first_to_reach: dict[Sentence[Label], Inference[Label]] = {}
    for link in chain:
        for step in _steps(link):
            first_to_reach.setdefault(step.conclusion, step)
    goal = {link.conclusion for link in chain[-1:]}
    steps = list(first_to_reach.values())
    return Proof(needed_steps(steps, goal, lambda s: {s.conclusion}, lambda s: set(s.premises)))


def needed_steps(
    steps: Sequence[_Step],
    goal: Set[_Fact],
    gives: Callable[[_Step], Set[_Fact]],
    needs: Callable[[_Step], Set[_Fact]],
) -> list[_Step]:
    """Return, in order, only the steps that the goal rests on.

    A step stays if it is the first to give a fact that is needed and that no later one gives.
    """
    first_to_give = {fact: step for step in reversed(steps) for fact in gives(step)}
    lacking, kept = set(goal), []
    for step in reversed(steps):
        if any(first_to_give[fact] is step for fact in gives(step) & lacking):
            lacking -= gives(step)
            lacking |= needs(step)
            kept.append(step)
    return kept[::-1]


def _steps(link: Link[Label]) -> Iterator[Inference[Label]]:
    """Yield a step for each premise that known cells drop out of, and then the link's own."""
    if len(link.premises) == 1:  # One sentence and its known cells read well as one step.
        (only,) = link.premises
        yield Inference(link.rule, [only.source, *only.facts], link.conclusion)
        return
    for premise in link.premises:
        if premise.facts:
            yield Inference("known cells", [premise.source, *premise.facts], premise.reduced)
    yield Inference(link.rule, [premise.reduced for premise in link.premises], link.conclusion)


def _row(tag: str, *columns: Iterable[str]) -> str:
    texts = ("<br>".join(escape(str(line)) for line in column) for column in columns)
    cells = "".join(f'<{tag} style="text-align: left">{text}</{tag}>' for text in texts)
    return f"<tr>{cells}</tr>"
