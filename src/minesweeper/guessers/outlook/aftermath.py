"""How a position looks to a player who has just survived a guess."""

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
        risks = []
        for risk, group in odds.group_risks:
            if not risk:
                self.safes += group
            elif risk < 1:
                risks.append(risk)
        interior_risk = odds.interior_risk
        if not interior_risk:
            self.safes += odds.interior
        elif interior_risk < 1:
            risks += [interior_risk] * 2
        # With nothing left in doubt, the game is won.
        self.risks = sorted([*risks, *[_WORST_RISK] * 3])[:3] if risks else [0.0] * 3
        self.leads = [cell for cell in self.safes[:_MOST_LEADS] if self._touches_doubt(cell)]

    def _touches_doubt(self, cell: int) -> bool:
        return any(0 < self.odds.risk(near) < 1 for near in self.odds.unknown_around(cell))
