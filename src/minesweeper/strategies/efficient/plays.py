"""The safe plays of a position, each with a score for making it now and not later.

Every safe cell is opened in the end, so the question is which to open first and how. A play scores
well if it saves clicks and sets up further chords, and badly if it takes cells that a later chord
would open for nothing.
"""

from collections.abc import Container, Iterable
from math import prod

import attrs

from minesweeper import Cell, Move, Position

from .forecast import Forecast, values


@attrs.frozen
class Reveal:
    """A click on a safe cell."""

    cell: Cell
    score: float

    def moves(self, position: Position) -> list[Move]:
        """Return the one move."""
        return [Move.reveal(self.cell, reason="no layout that fits has a mine here", risk=0)]


@attrs.frozen
class Chord:
    """A chord on a number whose mines are all proven, after the flags that it lacks."""

    cell: Cell
    score: float
    flags: list[Cell]

    def moves(self, position: Position) -> list[Move]:
        """Return the flags, and then the chord."""
        number = f"the {position.number(self.cell)} at {self.cell}"
        why = f"every layout that fits has a mine here, and a chord on {number} needs the flag"
        flags = [Move.flag(cell, reason=why) for cell in self.flags]
        why = f"every mine beside {number} is proven and flagged"
        return [*flags, Move.chord(self.cell, reason=why, risk=0)]


Play = Reveal | Chord


def plays(forecast: Forecast, safes: list[Cell]) -> list[Play]:
    """Return a reveal of each safe cell, and each chord of safe cells that could pay."""
    found: list[Play] = [Reveal(cell, _reveal_score(forecast, cell)) for cell in safes]
    for number in forecast.ready:
        opened = [cell for cell in forecast.neighbors(number) if forecast.risks.get(cell) == 0]
        flags = [cell for cell in forecast.neighbors(number) if cell in forecast.unflagged]
        if len(opened) > 1 and len(opened) >= len(flags):
            found.append(Chord(number, _chord_score(forecast, number, opened, flags), flags))
    return found


def _reveal_score(forecast: Forecast, cell: Cell) -> float:
    weights, around, undecided = forecast.weights, forecast.neighbors(cell), forecast.undecided
    rivals = list(values(forecast.chorded, around, 0))
    ready_rivals = [
        chance
        for near, chance in zip(around, rivals, strict=True)
        if near not in undecided and undecided.isdisjoint(forecast.neighbors(near))
    ]
    unknowns = len(undecided.intersection(around))
    return (
        weights.reveal_isolated * forecast.isolated[cell]
        + weights.reveal_zero * forecast.zero[cell]
        + weights.reveal_site * forecast.chorded[cell]
        + weights.reveal_follow_up * _follow_up(forecast, cell, done=())
        + weights.reveal_news * (unknowns > 0)
        + weights.reveal_undecided * unknowns
        + weights.reveal_any_rival * _any_of(rivals)
        + weights.reveal_rivals * sum(rivals)
        + weights.reveal_ready_rival * max(ready_rivals, default=0)
    )


def _chord_score(forecast: Forecast, number: Cell, opened: list[Cell], flags: list[Cell]) -> float:
    weights, neighbors = forecast.weights, forecast.neighbors
    done = {cell: forecast.pull[cell] for cell in opened + flags}

    def chorded_after(site: Cell) -> float:
        """Return what becomes of another site's chance of a chord, once this one is made."""
        if site == number or site not in forecast.appeal:
            return 0
        lost = sum(values(done, neighbors(site), 0)) + weights.site_hidden * (site in done)
        return forecast.chance(site, forecast.appeal[site] - lost)

    score = weights.chord - len(flags) + weights.chord_site * forecast.chorded[number]
    best_rival = 0.0
    for cell in opened:
        rivals = [forecast.chorded.get(site, 0) for site in neighbors(cell) if site != number]
        best_rival = max(best_rival, *rivals, 0)
        score += forecast.isolated[cell] * (
            weights.chord_isolated + weights.chord_any_rival * _any_of(rivals)
        )
    news = any(not forecast.undecided.isdisjoint(neighbors(cell)) for cell in opened)
    return (
        score
        + weights.chord_best_rival * best_rival
        + weights.chord_zero * _any_of(values(forecast.zero, opened, 0))
        + weights.chord_new_site * sum(map(chorded_after, opened))
        + weights.chord_shared_flag * sum([chorded_after(s) for f in flags for s in neighbors(f)])
        + weights.chord_follow_up * max([_follow_up(forecast, cell, done) for cell in opened])
        + weights.chord_news * news
    )


def _follow_up(forecast: Forecast, cell: Cell, done: Container[Cell]) -> float:
    """Return the clicks that a chord on a cell is expected to save as soon as the cell is open.

    That takes a number which shows that its undecided neighbours are all safe. The cells in
    ``done`` will be open or flagged by then.
    """
    saving, opened = -1.0, []
    for near in forecast.neighbors(cell):
        if near in forecast.pull and near not in done:
            if near in forecast.unflagged:
                saving -= 1
            else:
                saving += forecast.isolated[near] / (1 - forecast.risks[near])
                opened.append(near)
    return saving * forecast.clear_chance(opened) if saving > 0 else 0


def _any_of(chances: Iterable[float]) -> float:
    """Return the chance that one or more of some independent things happen."""
    return 1 - prod([1 - chance for chance in chances])
