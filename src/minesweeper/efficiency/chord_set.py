"""A choice of numbers to chord, and what each change to it costs in clicks.

With the mines known, the order of clicks does not matter, only which numbers are chorded. Call two
chorded numbers linked if they touch, since either chord opens the other number, and link each to
the openings beside it too. One click then starts a whole *chain* of links, and

    clicks = chords + mines beside a chord + chains + isolated numbers that no chord opens

where an opening with no link is a chain by itself. The model is that of qqwref's DOMS solver.
"""

from collections.abc import Iterable

from minesweeper.efficiency.terrain import Terrain

# How far to follow a chain in search of a loop. Longer loops are rare, and missing one only
# misprices a change by a click, while following them would make large boards cost more per cell.
_LONGEST_LOOP = 64


class ChordSet:
    """The numbers to chord, with tables that make a change of one quick to price."""

    def __init__(self, terrain: Terrain, chorded: Iterable[int] = ()) -> None:
        size = terrain.grid.size
        self.chorded: set[int] = set()
        self.links: dict[int, set[int]] = {zeros[0]: set() for zeros in terrain.openings}
        """For each number and opening, the chords and openings that it is or would be linked to."""
        self._linkable: dict[int, list[int]] = {}
        # Chords share two kinds of cell: a mine costs a click if any needs it flagged, and an
        # isolated number saves one if any opens it.
        self._shares: dict[int, list[int]] = {}
        self._sharers: dict[int, list[int]] = {}
        self._worth = [1] * size
        for index in terrain.isolated:
            self._worth[index] = -1
        self._uses = [0] * size
        self._price = [0] * size
        """What a number's chord adds to the clicks of all the other chords, chains aside."""
        for number in terrain.numbers:
            goals = terrain.goals_in_block(number)
            openings = [goal for goal in goals if terrain.truth[goal] == 0]
            touching = [near for near in terrain.safe_around(number) if terrain.truth[near]]
            self.links[number] = set(openings)
            self._linkable[number] = touching + openings
            shares = terrain.mines_around(number) + [goal for goal in goals if terrain.truth[goal]]
            self._shares[number] = shares
            self._price[number] = 1 + sum(self._worth[index] for index in shares)
            for index in shares:
                self._sharers.setdefault(index, []).append(number)
        for number in chorded:
            self.toggle(number)

    def least_rise(self, number: int) -> int:
        """Return a quick lower bound on :meth:`rise`."""
        if number in self.chorded:
            return -self._price[number] - (not self.links[number])
        return self._price[number] + 1 - len(self.links[number])

    def rise(self, number: int) -> int:
        """Return the clicks that toggling a number would add, which is negative for a saving."""
        added = self._price[number] + 1 - self._chains_around(number)
        return -added if number in self.chorded else added

    def toggle(self, number: int) -> None:
        """Chord a number if it is not chorded, and otherwise stop chording it."""
        chorded, price, uses = self.chorded, self._price, self._uses
        chorded ^= {number}
        change = 1 if number in chorded else -1
        for near in self._linkable[number]:
            self.links[near] ^= {number}
        for index in self._shares[number]:
            others = uses[index] - (change < 0)
            uses[index] += change
            # A cell's worth is in the price of a number only while no other chord uses the cell.
            if others < 2:
                shift = change * self._worth[index]
                for sharer in self._sharers[index]:
                    if sharer != number and (not others or sharer in chorded):
                        price[sharer] -= shift

    def bound_up_with(self, number: int) -> list[int]:
        """Return the numbers nearby whose chords change what this one's costs."""
        sharers = [other for index in self._shares[number] for other in self._sharers[index]]
        return sharers + self._linkable[number]

    def _chains_around(self, number: int) -> int:
        """Return how many chains a number's chord joins into one."""
        if len(self.links[number]) < 2:
            return len(self.links[number])
        ends, chains = set(self.links[number]), 0
        while ends:
            chains += 1
            chain = [ends.pop()]
            seen = {number, *chain}
            for member in chain:  # The list grows as we walk it.
                if not ends or len(seen) + len(self.links[member]) > _LONGEST_LOOP:
                    break
                if found := self.links[member] - seen:
                    seen |= found
                    ends -= found
                    chain += found
        return chains
