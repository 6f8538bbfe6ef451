"""A quick test of whether a conclusion follows from some sentences, whatever rule drew it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from minesweeper.logic.labels import Label
from minesweeper.logic.sentence import Sentence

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
