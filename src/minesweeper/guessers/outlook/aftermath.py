"""How a position looks to a player who has just survived a guess."""

from minesweeper.analysis.counting.mine_total import chance
from minesweeper.analysis.indexed_odds import IndexedOdds

# A cell that is likelier than not to be a mine is never the next guess.
_WORST_RISK = 0.5
# More safe cells than this are as good as a way through.
_MOST_LEADS = 6


class Aftermath:
    """A foreseen position, summed up.

    Attributes:
        odds: Its odds.
        safes: Its safe cells.
        leads: The safe cells that touch a doubtful one, and so could tell more.
        risks: The three lowest risks above zero, counting like cells once.
    """

    def __init__(self, odds: IndexedOdds) -> None:
        self.odds = odds
        self.safes: list[int] = []
        mines: list[int] = []
        risks: list[float] = []
        # Most of looking ahead is spent here, so only the three lowest shares become risks.
        for component, weights in odds.layouts.weighted():
            parts, total = component.weighed(weights)
            if 0 in parts or total in parts:
                for part, group in zip(parts, component.groups, strict=True):
                    if not part:
                        self.safes += group
                    elif part == total:
                        mines += group
                parts = [part for part in parts if 0 < part < total]
            parts.sort()
            for part in parts[:3]:
                risks.append(chance(part, total))
        interior_risk = odds.interior_risk
        if 0 < interior_risk < 1:
            risks += [interior_risk] * 2
        elif odds.layouts.interior:
            (mines if interior_risk else self.safes).extend(odds.interior)
        # With nothing left in doubt, the game is won.
        self.risks = sorted([*risks, *[_WORST_RISK] * 3])[:3] if risks else [0.0] * 3
        self.leads: list[int] = []
        if self.safes:
            decided = {*self.safes, *mines}
            first_safes = self.safes[:_MOST_LEADS]
            self.leads = [c for c in first_safes if not decided.issuperset(odds.unknown_around(c))]
