"""The ``efficient`` agent, which wins in few clicks. It uses public names only."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product, repeat
from math import exp, prod
from random import Random

import attrs

from minesweeper.analysis import Analysis, analyze
from minesweeper.core import Action, Cell, Move, Position, Rules, Status
from minesweeper.errors import TooComplexError
from minesweeper.strategies.lookahead import Lookahead


@attrs.frozen(kw_only=True)
class Weights:
    """What each feature of a play is worth, as ``tests/benchmarks/fit_efficient.py`` prints it.

    An *isolated* number touches no zero, so no cascade opens it. A *site* is a cell that may be
    chorded, now or later, and a *rival* is another site that would open the same cell. The features
    overlap, so one weight says little by itself.
    """

    shared_risk: float = 1.2  # How much less likely two risky neighbours are to be both clear.

    # The log odds that a site is chorded in the end.
    site: float = -3.24  # To begin with.
    site_isolated: float = 2.21  # For each isolated number that it would open.
    site_flag: float = -2.05  # For each proven mine beside it that has no flag.
    site_risk: float = -2.61  # For each further mine that is expected beside it.
    site_hidden: float = -1.01  # If it must be opened first.
    site_unproven: float = -2.4  # If it is not even known to be safe.
    site_decided: float = 0.16  # If its neighbours are all decided, so no news can improve it.

    # The score of a chord, in units of the click that each of its flags costs.
    chord: float = 0.26  # To begin with.
    chord_isolated: float = 1.06  # For each isolated number that it opens.
    chord_any_rival: float = -0.41  # For each of those that a rival would open anyway.
    chord_best_rival: float = -1.62  # For the chance of the likeliest rival.
    chord_site: float = 3.43  # For the chance that it would be made sooner or later.
    chord_zero: float = 1.67  # For the chance that it finds an opening.
    chord_new_site: float = 0.33  # For each cell that it opens which will be chorded in turn.
    chord_shared_flag: float = 0.34  # For each later chord that will use one of its flags.
    chord_follow_up: float = 1.51  # For each click that the best chord after it should save.
    chord_news: float = 0.68  # If it shows a number beside an undecided cell.

    # The score of a reveal, in the same units.
    reveal_isolated: float = 1.82  # For the chance that the cell is an isolated number.
    reveal_zero: float = 2.88  # For the chance that it is a zero.
    reveal_site: float = 0.13  # For the chance that it will be chorded.
    reveal_follow_up: float = 2.19  # For each click that a chord on it at once should save.
    reveal_news: float = 1.06  # If it is beside an undecided cell.
    reveal_undecided: float = -0.17  # For each such cell: a number says less about many.
    reveal_any_rival: float = -0.86  # For the chance that a rival would open it anyway.
    reveal_rivals: float = -0.59  # For each rival that is expected to be chorded.
    reveal_ready_rival: float = 0.37  # For the likeliest safe rival with no undecided neighbour.


class Forecast:
    """Rough chances for the cells near the safe ones. Each table follows from the one before.

    Attributes:
        risks: The chance of a mine in each hidden cell.
        unflagged: The proven mines that a chord needs flagged first.
        undecided: The cells that may or may not hold a mine.
        ready: The open numbers beside a safe cell that have no undecided neighbour.
        zero: The chance that a hidden cell is a zero.
        isolated: The chance that a hidden cell is an isolated number.
        appeal_from: What a hidden cell adds to the appeal of each site beside it.
        appeal: The log odds that a site is chorded in the end, if it is safe.
        chorded: The chance that a site is safe, and is chorded in the end.
    """

    def __init__(self, analysis: Analysis, weights: Weights) -> None:
        self.weights = weights
        self.neighbors = neighbors = _neighbors_under(analysis.position.rules)
        odds, mines = analysis.probabilities, analysis.mines
        hidden = odds.keys()

        beside_safes = self._with_neighbors(analysis.safes)
        numbers = [cell for cell in beside_safes if cell not in hidden]
        blocked = (self._with_neighbors(numbers) & hidden) - mines - analysis.safes
        self.ready = sorted([number for number in numbers if blocked.isdisjoint(neighbors(number))])
        marked = analysis.position.flags | analysis.position.known_mines
        flaggable = (self._with_neighbors(self.ready) & mines) - marked

        # Only the sites that a play can affect are rated, so a large board costs little more. Each
        # table that feeds theirs needs one more ring of cells.
        sites = (beside_safes | self._with_neighbors(flaggable)) - mines
        in_reach = (self._with_neighbors(sites) & hidden) - mines
        beyond = (self._with_neighbors(in_reach) & hidden) - mines
        nearby = self._with_neighbors(beyond | sites) & hidden
        self.risks = risks = {cell: odds[cell] for cell in nearby}
        self.unflagged = (nearby & mines) - marked
        self.undecided = nearby - mines - analysis.safes

        # Less than a cell's own safety: risky cells side by side mostly share a number, so if one
        # is clear the next is mined.
        self._clear = {c: max(0, 1 - r - weights.shared_risk * r * r) for c, r in risks.items()}
        self.zero = {c: (1 - risks[c]) * self.clear_chance(neighbors(c)) for c in beyond}
        no_zero = {cell: 1 - chance for cell, chance in self.zero.items()}
        self.isolated = {
            c: (1 - risks[c]) * prod(_values(no_zero, neighbors(c), 1)) for c in in_reach
        }
        self.appeal_from = dict.fromkeys(self.unflagged, weights.site_flag)
        for cell, chance in self.isolated.items():
            self.appeal_from[cell] = (
                weights.site_isolated * chance + weights.site_risk * risks[cell]
            )
        self.appeal = {site: self._appeal(site) for site in sites}
        self.chorded = {site: self.chance(site, appeal) for site, appeal in self.appeal.items()}

    def clear_chance(self, cells: Iterable[Cell]) -> float:
        """Return the chance that none of some cells that lie together holds a mine."""
        return prod(_values(self._clear, cells, 1))

    def chance(self, site: Cell, appeal: float) -> float:
        """Return the chance that a site of some appeal is safe, and is chorded in the end."""
        return (1 - self.risks.get(site, 0)) / (1 + exp(-appeal))

    def _appeal(self, site: Cell) -> float:
        weights, around = self.weights, self.neighbors(site)
        appeal = weights.site + sum(_values(self.appeal_from, around, 0))
        if site in self.risks:
            appeal += weights.site_hidden + weights.site_unproven * (site in self.undecided)
        return appeal + weights.site_decided * self.undecided.isdisjoint(around)

    def _with_neighbors(self, cells: Collection[Cell]) -> set[Cell]:
        return set(cells).union(*map(self.neighbors, cells))


def _values(table: Mapping[Cell, float], cells: Iterable[Cell], default: float) -> Iterator[float]:
    """Look each cell up in a table, with no loop in Python: this is most of the agent's work."""
    return map(table.get, cells, repeat(default))


@lru_cache(maxsize=2)
def _neighbors_under(rules: Rules) -> Callable[[Cell], tuple[Cell, ...]]:
    return lru_cache(maxsize=65_536)(rules.neighbors)


@attrs.frozen
class Play:
    """A reveal of a safe cell, or a chord on a number whose mines are all proven.

    Every safe cell is opened in the end, so the score is for making this play now and not later.
    """

    cell: Cell
    score: float
    flags: Sequence[Cell] = ()
    """The flags that a chord needs first."""

    def moves(self, position: Position) -> list[Move]:
        """Return the reveal, or the flags and then the chord."""
        if position.number(self.cell) is None:
            return [Move.reveal(self.cell, reason="no layout that fits has a mine here", risk=0)]
        number = f"the {position.number(self.cell)} at {self.cell}"
        why = f"every layout that fits has a mine here, and a chord on {number} needs the flag"
        flags = [Move.flag(cell, reason=why) for cell in self.flags]
        why = f"every mine beside {number} is proven and flagged"
        return [*flags, Move.chord(self.cell, reason=why, risk=0)]


def plays(forecast: Forecast, safes: list[Cell]) -> list[Play]:
    """Return a reveal of each safe cell, and each chord of safe cells that could pay."""
    found = [Play(cell, _reveal_score(forecast, cell)) for cell in safes]
    for number in forecast.ready:
        opened = [cell for cell in forecast.neighbors(number) if forecast.risks.get(cell) == 0]
        flags = [cell for cell in forecast.neighbors(number) if cell in forecast.unflagged]
        if len(opened) > 1 and len(opened) >= len(flags):
            found.append(Play(number, _chord_score(forecast, number, opened, flags), flags))
    return found


def _reveal_score(forecast: Forecast, cell: Cell) -> float:
    weights, around, undecided = forecast.weights, forecast.neighbors(cell), forecast.undecided
    rivals = list(_values(forecast.chorded, around, 0))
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
    done = {cell: forecast.appeal_from[cell] for cell in opened + flags}

    def chorded_after(site: Cell) -> float:
        """Return what becomes of another site's chance of a chord, once this one is made."""
        if site == number or site not in forecast.appeal:
            return 0
        lost = sum(_values(done, neighbors(site), 0)) + weights.site_hidden * (site in done)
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
        + weights.chord_zero * _any_of(_values(forecast.zero, opened, 0))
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
        if near in forecast.appeal_from and near not in done:
            if near in forecast.unflagged:
                saving -= 1
            else:
                saving += forecast.isolated[near] / (1 - forecast.risks[near])
                opened.append(near)
    return saving * forecast.clear_chance(opened) if saving > 0 else 0


def _any_of(chances: Iterable[float]) -> float:
    """Return the chance that one or more of some independent things happen."""
    return 1 - prod([1 - chance for chance in chances])


# The odds are counted every turn, so a count that would take long is given up, as too complex.
_STEPS, _STEPS_PER_CELL = 100_000, 4

# One play a turn is the most efficient, since each shows something. A turn costs the whole board,
# though, so it has one more play for every so many cells, or so many safe cells that wait.
_CELLS_PER_PLAY, _SAFES_PER_PLAY = 500, 40

# Plays that are further apart than this share no cell, and hardly change each other's worth.
_REACH = 4


@attrs.frozen
class Efficient:
    """Win in few clicks: chord where that pays for its flags, and flag nowhere else.

    It guesses only when no cell is safe, and then as ``lookahead`` does, so it wins the same games.

    >>> from minesweeper import BEGINNER, Game, play
    >>> from minesweeper.strategies import Efficient
    >>> play(Game(BEGINNER, seed=1), Efficient()).won
    True
    """

    weights: Weights = attrs.field(factory=Weights)
    """What each feature of a play is worth. The default was fitted to self-play."""

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Make the best of the safe plays, or else the move of ``lookahead``, without its flags."""
        return self._safe_moves(position) or [
            move for move in Lookahead()(position, rng) if move.action is not Action.FLAG
        ]

    def _safe_moves(self, position: Position) -> list[Move]:
        if not position.started or position.status is not Status.PLAYING:
            return []
        cells = position.rules.rows * position.rules.cols
        try:
            analysis = analyze(position, budget=_STEPS + _STEPS_PER_CELL * cells)
        except TooComplexError:
            return []
        safes = sorted(analysis.safes)
        if not safes:
            return []
        count = 1 + max(cells // _CELLS_PER_PLAY, len(safes) // _SAFES_PER_PLAY)
        chosen = _best_apart(plays(Forecast(analysis, self.weights), safes), count)
        # Every safe cell is opened in the end, so taking its flag off now wastes no click.
        wrong = [cell for cell in safes if position.is_flagged(cell)]
        unflags = [Move.unflag(cell, reason="the flag is wrong") for cell in wrong]
        return unflags + [move for play in chosen for move in play.moves(position)]


def _best_apart(choices: list[Play], count: int) -> list[Play]:
    """Return the best few plays, leaving out each that is within reach of a better one."""
    chosen: list[Play] = []
    in_reach: set[Cell] = set()
    for play in sorted(choices, key=lambda play: -play.score):
        if play.cell not in in_reach:
            chosen.append(play)
            if len(chosen) == count:
                break
            rows, cols = (range(at - _REACH, at + _REACH + 1) for at in play.cell)
            in_reach.update(product(rows, cols))
    return chosen
