"""What a knowledge base was told and has inferred, and the proof of one conclusion."""

from collections import Counter, defaultdict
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
    """What is left of it without the known cells that the step depends on."""
    facts: list[Sentence[Label]] = attrs.Factory(list)
    """The earlier conclusions that made those cells known."""

    @property
    def taken_out(self) -> frozenset[Label]:
        """The known cells that the step depends on."""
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
        # Going back in time, one step can answer for cells that earlier steps had settled too.
        wanted: dict[Label, list[Premise[Label]]] = {cell: []}
        inferred: set[int] = set()
        latest_first = [-self._settled_at[cell]]
        while latest_first:
            time = -heappop(latest_first)
            step = self.entries[time]
            if time in links or not isinstance(step, Inference):
                continue
            answered = (step.conclusion.known_mines | step.conclusion.known_safes) & wanted.keys()
            if time not in inferred and all(self._settled_at[c] != time for c in answered):
                continue
            for premise in {id(p): p for c in answered for p in wanted.pop(c)}.values():
                premise.facts.insert(0, step.conclusion)
            links[time], sources = self._link(step, time)
            inferred.update(sources)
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
        self._put_back_needless_cells(premises, step.conclusion)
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

    def _put_back_needless_cells(
        self, premises: list[Premise[Label]], conclusion: Sentence[Label]
    ) -> None:
        """Put back into the premises the known cells that the conclusion does not depend on.

        If ``{A, B} = 2``, then B is a mine whether or not A was known to be one.
        """
        for cells in self._interchangeable(premises):
            now = [premise.reduced for premise in premises]
            wider = [self._restored(premise, cells) for premise in premises]
            # A part must stay inside its whole, or the step would not look like its rule.
            if _subsets_of_last(wider) == _subsets_of_last(now) and follows(wider, conclusion):
                for premise, sentence in zip(premises, wider, strict=True):
                    premise.reduced = sentence

    def _interchangeable(self, premises: list[Premise[Label]]) -> list[set[Label]]:
        """Sort the cells that were taken out into sets whose members play the same part."""
        places: defaultdict[Label, list[int]] = defaultdict(list)
        for place, premise in enumerate(premises):
            for cell in premise.taken_out:
                places[cell].append(place)
        alike: defaultdict[tuple[int, int, bool], set[Label]] = defaultdict(set)
        for cell, among in places.items():
            alike[self._mines_among({cell}), len(among), among[-1] == len(premises) - 1].add(cell)
        return [alike[part] for part in sorted(alike)]

    def _restored(self, premise: Premise[Label], cells: Set[Label]) -> Sentence[Label]:
        back, reduced = premise.taken_out & cells, premise.reduced
        count = reduced.count + self._mines_among(back)
        return Sentence(reduced.cells | back, count, clues=reduced.clues)

    def _mines_among(self, known: Set[Label]) -> int:
        return sum(self._stated[self._settled_at[cell]].count > 0 for cell in known)


def _subsets_of_last(sentences: list[Sentence[Label]]) -> list[bool]:
    return [sentence.cells <= sentences[-1].cells for sentence in sentences]


# The cells that are in the same premises make a region, known by those premises' places.
_Region = tuple[int, ...]


def follows(premises: Sequence[Sentence[Label]], conclusion: Sentence[Label]) -> bool:
    """Return whether bounds on the mines in each region are enough to force the conclusion.

    True is always right. False can be wrong if three or more premises overlap in a ring.
    """
    region_of: defaultdict[Label, _Region] = defaultdict(tuple)
    for place, premise in enumerate(premises):
        for cell in premise.cells:
            region_of[cell] += (place,)
    asked = Counter(region_of[cell] for cell in conclusion.cells)
    sizes = Counter(region_of.values())
    fewest, most = _mines_by_region(sizes, [premise.count for premise in premises])
    at_least = sum(max(0, fewest[region] - sizes[region] + n) for region, n in asked.items())
    at_most = sum(min(most[region], n) for region, n in asked.items())
    return at_least == at_most == conclusion.count


def _mines_by_region(
    sizes: dict[_Region, int], counts: list[int]
) -> tuple[dict[_Region, int], dict[_Region, int]]:
    """Return the fewest and the most mines that each region can hold, as far as sums show."""
    members: list[list[_Region]] = [[] for _ in counts]
    for region in sorted(sizes):
        for place in region:
            members[place].append(region)
    fewest, most = dict.fromkeys(sizes, 0), dict(sizes)
    narrowed = True
    while narrowed:
        narrowed = False
        for count, regions in zip(counts, members, strict=True):
            to_place = count - sum(fewest[region] for region in regions)
            to_spare = sum(most[region] for region in regions) - count
            if min(to_place, to_spare) < 0:  # The premises contradict each other.
                return dict.fromkeys(sizes, 0), dict(sizes)
            for region in regions:
                low, high = fewest[region], most[region]
                if high - low > min(to_place, to_spare):
                    fewest[region] = max(low, high - to_spare)
                    most[region] = min(high, low + to_place)
                    narrowed = True
    return fewest, most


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
