"""Joining the components and the untouched cells through the mine total."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import comb, lgamma, log, nextafter, prod
from operator import mul
from random import Random

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.components import Component, draw

_ABOVE_0, _BELOW_1 = nextafter(0, 1), nextafter(1, 0)


def chance(part: int, whole: int) -> float:
    """Divide, but never round to a certainty."""
    ratio = part / whole
    if 0.0 < ratio < 1.0 or part == 0 or part == whole:
        return ratio
    return _BELOW_1 if ratio else _ABOVE_0


def dot(left: Sequence[int], right: Sequence[int]) -> int:
    """Return the sum of the products, as far as the shorter sequence goes."""
    return sum(map(mul, left, right))


class MineTotal:
    """All the layouts of a position's unknown cells.

    The *interior* is the unknown cells that no clue touches. If the components use ``k`` mines more
    than their fewest, they have ``ways[k]`` layouts, and the interior has a number proportional to
    ``weights[k]``. Only ratios matter for odds, and they stay small where the counts are huge.
    """

    def __init__(
        self, components: list[Component], interior: int, mines: int, budget: Budget
    ) -> None:
        self.components, self.interior, self.mines = components, interior, mines
        self.spare = mines
        """The mines for the interior, if every component uses its fewest."""
        # A component with one possible mine count is independent of all the rest.
        self._fixed: list[Component] = []
        self._varying: list[Component] = []
        for component in components:
            self.spare -= component.fewest
            (self._varying if len(component.ways) > 1 else self._fixed).append(component)
        if len(self._varying) > 8:  # Joining fewer costs too little to count.
            terms = sum(len(component.ways) - 1 for component in self._varying)
            budget.spend(terms**2 + terms**4 // 20_000)
        self.ways = _product(self._varying)
        self.weights = _interior_weights(interior, self.spare, len(self.ways))
        self.total = dot(self.ways, self.weights)

    def count(self) -> int:
        """Return the exact number of layouts."""
        scaled, weight, mines = self._scale()
        return scaled * comb(self.interior, mines) // weight

    def log_count(self) -> float:
        """Return the logarithm of :meth:`count`, which is quick on a board of any size."""
        scaled, weight, mines = self._scale()
        choices = lgamma(self.interior + 1) - lgamma(mines + 1) - lgamma(self.interior - mines + 1)
        return log(scaled) + choices - log(weight)

    def _scale(self) -> tuple[int, int, int]:
        """Return the total of all components, one weight, and the interior mines it stands for."""
        weight = max(self.weights)
        total = self.total
        for component in self._fixed:
            total *= component.ways[0]
        return total, weight, self.spare - self.weights.index(weight)

    def has_at_most(self, layouts: int) -> bool:
        """Return whether there are no more layouts than this, without computing a huge count."""
        for extra, ways in enumerate(self.ways):
            # Choosing k of at least 2k cells can be done in at least 2 ** k ways.
            choice = min(self.spare - extra, self.interior - self.spare + extra)
            if ways and choice > layouts.bit_length():
                return False
        return self.count() <= layouts

    def weighted(self) -> list[tuple[Component, Sequence[int]]]:
        """Return each component with the weight that the rest gives to each of its mine counts."""
        varying = _weights_of_each(self._varying, self.weights) if self._varying else []
        return [*[(component, (1,)) for component in self._fixed], *varying]

    def interior_share(self) -> tuple[int, int]:
        """Return the chance of a mine on an interior cell, as a numerator and a denominator."""
        mines = map(mul, self.weights, range(self.spare, -1, -1))
        return sum(map(mul, self.ways, mines)), self.total * self.interior

    def remainders(self) -> list[Sequence[int]]:
        """Return, for each component, the weight of all that follows it, by extra mines used."""
        found = [self.weights]
        for component in self.components[:0:-1]:
            found.append(_fold(component.ways, found[-1]) if len(component.ways) > 1 else found[-1])
        return found[::-1] if self.components else []

    def sample(self, interior: list[int], rng: Random) -> Iterator[int]:
        """Yield the mines of a uniform layout."""
        used = 0
        for component, rest in zip(self.components, self.remainders(), strict=True):
            extra = draw([(ways * rest[used + k], k) for k, ways in enumerate(component.ways)], rng)
            used += extra
            yield from component.sample(extra, rng)
        yield from rng.sample(interior, self.spare - used)


def _product(components: Sequence[Component]) -> Sequence[int]:
    """Return the ways of independent components taken together."""
    total: Sequence[int] = components[0].ways if components else (1,)
    for component in components[1:]:
        joined = [0] * (len(total) + len(component.ways) - 1)
        for extra, ways in enumerate(component.ways):
            for at, others in enumerate(total, extra):
                joined[at] += ways * others
        total = joined
    return total


def _fold(ways: Sequence[int], weights: Sequence[int]) -> list[int]:
    """Sum a part out of the weights, leaving weights for the mines used by the other parts."""
    return [sum(map(mul, ways, weights[at:])) for at in range(len(weights) - len(ways) + 1)]


def _weights_of_each(
    components: Sequence[Component], weights: Sequence[int]
) -> list[tuple[Component, Sequence[int]]]:
    """Return each component with its weights, by folding each half out of the other's."""
    if len(components) == 1:
        return [(components[0], weights)]
    left, right = components[: len(components) // 2], components[len(components) // 2 :]
    found = _weights_of_each(left, _fold(_product(right), weights))
    return found + _weights_of_each(right, _fold(_product(left), weights))


@lru_cache(maxsize=256)  # The futures of one position ask for the same few.
def _interior_weights(cells: int, spare: int, terms: int) -> Sequence[int]:
    """Return whole numbers in the ratio of ``comb(cells, spare - k)``, for k below ``terms``."""
    weights = [0] * terms
    most, fewest = min(spare, cells), max(spare - terms + 1, 0)
    weight = prod(range(cells - most + 1, cells - fewest + 1))
    for mines in range(most, fewest - 1, -1):
        weights[spare - mines] = weight
        weight = weight * mines // (cells - mines + 1)
    return weights
