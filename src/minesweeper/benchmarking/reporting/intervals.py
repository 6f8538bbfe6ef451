"""95% intervals from running sums, so that no game need be kept."""

from math import sqrt

import attrs

Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations.

# The spread of two imagined scores, a 0 and a 1. It keeps a few equal scores from looking certain.
_IMAGINED_SPREAD = 0.5

# Student's t in place of Z, for 1 to 4 degrees of freedom. A series gives the rest.
_FIRST_T = (12.706, 4.303, 3.182, 2.776)


@attrs.define
class Sums:
    """The count, sum and sum of squares of some numbers."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        """Take in one more number."""
        self.count += 1
        self.total += value
        self.squares += value * value

    @property
    def mean(self) -> float:
        """The average, or 0 if there are no numbers."""
        return self.total / self.count if self.count else 0.0

    @property
    def spread(self) -> float:
        """The sum of squared distances from the mean."""
        return max(self.squares - self.total * self.mean, 0.0)


def rate_interval(scores: Sums) -> tuple[float, float]:
    """Return Wilson's interval for the mean of scores from 0 to 1.

    Scores between 0 and 1 vary less than wins and losses with the same mean, so they count as
    that many more games. For wins and losses the factor is 1, and the interval is Wilson's own.
    """
    if not scores.count:
        return 0.0, 1.0
    rate = scores.mean
    plain_spread = scores.count * rate * (1 - rate)
    games = scores.count * (plain_spread + _IMAGINED_SPREAD) / (scores.spread + _IMAGINED_SPREAD)
    middle = (games * rate + Z**2 / 2) / (games + Z**2)
    reach = Z * sqrt(games * rate * (1 - rate) + Z**2 / 4) / (games + Z**2)
    return max(min(middle - reach, rate), 0.0), min(max(middle + reach, rate), 1.0)


def difference_interval(differences: Sums) -> tuple[float, float]:
    """Return an interval for the mean of paired differences from -1 to 1.

    It is the normal interval after adding one imagined game that each side alone won (the
    Bonett-Price adjustment), so a handful of games settles nothing.
    """
    padded = Sums(differences.count + 2, differences.total, differences.squares + 2)
    reach = Z * sqrt(padded.spread) / padded.count
    return max(padded.mean - reach, -1.0), min(padded.mean + reach, 1.0)


def mean_interval(values: Sums) -> tuple[float, float] | None:
    """Return Student's interval for the mean of numbers from 0 up, or None with fewer than two."""
    freedom = values.count - 1
    if freedom < 1:
        return None
    if freedom <= len(_FIRST_T):
        t = _FIRST_T[freedom - 1]
    else:  # The Cornish-Fisher series, which is within 0.2% from here on.
        terms = (
            (Z**3 + Z) / 4,
            (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
            (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        )
        t = Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    reach = t * sqrt(values.spread / freedom / values.count)
    return max(values.mean - reach, 0.0), values.mean + reach
