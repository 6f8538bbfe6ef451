"""What a guess is worth: its safety, and the state that it would leave the game in."""

from math import exp, fsum, inf, log
from operator import mul
from typing import NamedTuple

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.guessers.outlook.aftermath import Aftermath
from minesweeper.helpers.wording import percent


class Signs(NamedTuple):
    """What hints at the chance of winning, once a guess has proved safe."""

    defused: float
    """The share of layouts that the guess saves from 50/50s."""
    crowding: float
    """Its unknown neighbours, out of eight."""
    next_risk: float
    """The lowest risk that it leaves, halved for each safe cell that could still tell more."""
    fallback_risk: float
    """The mean of the second and third lowest risks, halved likewise."""
    next_guess: float = 0.0
    """What the next guess gains or loses besides its risk, if there is no safe cell."""
    next_reveal: float = 0.0
    """What opening a safe cell leads to, if there are only one or two."""


# Each sign's effect on the logarithm of the chance of winning, as fitted to self-play by
# tests/benchmarks/fit_weights.py. The last two signs are known only after a second look.
ONE_MOVE = Signs(0.652, -0.011, -0.660, -0.639)
TWO_MOVES = Signs(0.640, -0.003, -0.749, -0.087, 0.812, 0.331)

_WORTH_SAYING = 0.02
_ROUNDING = 1e-8  # More than the rounding of a score can hide.


class Prospect(NamedTuple):
    """A cell that might be guessed, and what would follow."""

    cell: int
    safety: float
    outcomes: list[tuple[float, Aftermath]]
    """For each number that it could show: its chance if the cell is safe, and what it leaves."""
    signs: Signs

    def score(self, weights: Signs) -> float:
        """Return the logarithm of the chance of winning, give or take the same for every cell."""
        # Rounded, so that mirror images tie exactly, on every machine.
        return round(log(self.safety) + fsum(map(mul, weights, self.signs)), 9)

    def progress(self) -> float:
        """Return the chance that it is safe, and leaves another safe cell or nothing in doubt."""
        ways_on = [chance for chance, then in self.outcomes if then.safes or not then.risks[0]]
        return self.safety * min(fsum(ways_on), 1.0)

    def reason(self) -> str:
        """Say what speaks for this guess."""
        progress = fsum([chance for chance, then in self.outcomes if then.safes])
        if len(self.outcomes) == 1 and not progress:
            gain = "its number tells nothing new"
        elif all(then.safes for _, then in self.outcomes):
            gain = "it is sure to prove another cell safe"
        elif progress:
            gain = f"it proves another cell safe {percent(progress)} of the time"
        else:
            next_risk = fsum([chance * then.risks[0] for chance, then in self.outcomes])
            gain = f"the next guess risks about {percent(next_risk)}"
        defuses = ", and it heads off a 50/50" if self.signs.defused > _WORTH_SAYING else ""
        return f"if it is safe, {gain}{defuses}"


def prospect(odds: IndexedOdds, cell: int, defused: float, budget: Budget) -> Prospect:
    """Look one move ahead from a cell that might be safe."""
    found = prospect_above(-inf, odds, cell, defused, futures(odds, cell, budget))
    assert found is not None
    return found


def futures(odds: IndexedOdds, cell: int, budget: Budget) -> list[IndexedOdds]:
    """Return the odds that would follow each number that a cell could show."""
    return [future for _, future in odds.outcomes(cell, budget)]


def prospect_above(
    floor: float, odds: IndexedOdds, cell: int, defused: float, futures: list[IndexedOdds]
) -> Prospect | None:
    """Sum up a cell's futures, the likeliest first, but give up once it must score below a floor.

    A future can only lower the score, so most cells are dropped before their rare numbers.
    """
    safety = 1 - odds.risk(cell)
    first_signs = defused / safety, len(odds.unknown_around(cell)) / 8
    lead = log(safety) + fsum(map(mul, ONE_MOVE, first_signs)) - floor
    if lead < -_ROUNDING:
        return None
    chances = _chances(futures)
    outcomes, next_risks, fallback_risks = {}, [], []
    for at in sorted(range(len(futures)), key=chances.__getitem__, reverse=True):
        then = Aftermath(futures[at])
        outcomes[at] = chances[at], then
        stuck = chances[at] / 2 ** len(then.leads)
        next_risks.append(stuck * then.risks[0])
        fallback_risks.append(stuck * (then.risks[1] + then.risks[2]) / 2)
        lead += ONE_MOVE.next_risk * next_risks[-1] + ONE_MOVE.fallback_risk * fallback_risks[-1]
        if lead < -_ROUNDING:
            return None
    signs = Signs(*first_signs, fsum(next_risks), fsum(fallback_risks))
    return Prospect(cell, safety, [outcomes[at] for at in sorted(outcomes)], signs)


def _chances(futures: list[IndexedOdds]) -> list[float]:
    logs = [future.layouts.log_count() for future in futures]
    top = max(logs)
    shares = [exp(each - top) for each in logs]
    total = fsum(shares)
    return [share / total for share in shares]
