"""Slow, obvious answers and small random positions, to check the library against."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from itertools import combinations, product
from math import comb
from random import Random

from hypothesis import assume
from hypothesis import strategies as st

from minesweeper import Board, FirstClick, Game, Position, Rules, Status, analyze


def board_from(text):
    """Read a layout such as ``*./..``."""
    rows = text.split("/")
    mines = [(r, c) for r, row in enumerate(rows) for c, char in enumerate(row) if char == "*"]
    return Board(rows=len(rows), cols=len(rows[0]), mines=mines)


def position_from(text, mines):
    """Read a position such as ``1H/HF``. A known mine is ``*`` or ``K``."""
    rows = text.replace("K", "*").split("/")
    chars = {(r, c): char for r, row in enumerate(rows) for c, char in enumerate(row)}
    rules = Rules(
        rows=len(rows), cols=len(rows[0]), mines=mines, first_click=FirstClick.UNPROTECTED
    )
    numbers = {cell: int(char) for cell, char in chars.items() if char.isdigit()}
    flags, known, exploded = ([c for c in chars if chars[c] == mark] for mark in "F*X")
    return Position(rules, numbers, flags=flags, known_mines=known, exploded=exploded)


def number(layout, cell):
    return sum(max(abs(r - cell[0]), abs(c - cell[1])) == 1 for r, c in layout)


def layouts(position):
    """Every set of mines that fits the position, by trying them all."""
    shown = position.numbers().items()
    return [
        frozenset(layout)
        for layout in combinations(sorted(position.hidden), position.rules.mines)
        if all(number(layout, cell) == value for cell, value in shown)
        and (position.known_mines | position.exploded).issubset(layout)
    ]


@lru_cache(maxsize=512)  # Several tests ask about the same positions.
def wins_by_first_cell(position):
    """Try every order of reveals, with no pruning."""

    def after(possible, hidden, cell):
        shown = defaultdict(set)
        for layout in possible:
            if cell not in layout:
                shown[number(layout, cell)].add(layout)
        return sum(best(frozenset(part), hidden - {cell}) for part in shown.values())

    @cache
    def best(possible, hidden):
        if len(possible) == 1:
            return 1
        return max(after(possible, hidden, cell) for cell in hidden)

    possible = frozenset(layouts(position))
    return {cell: after(possible, position.hidden, cell) for cell in position.hidden}, len(possible)


def lattice(rows, cols, mines, seed):
    """A position with a number on every odd row and column: the hardest kind to count."""
    rules = Rules(rows=rows, cols=cols, mines=mines)
    shown = [(row, col) for row, col in rules.cells() if row % 2 and col % 2]
    layout = Random(seed).sample(sorted(set(rules.cells()).difference(shown)), mines)
    board = Board(rows=rows, cols=cols, mines=layout)
    return Position(rules, {cell: board.number(cell) for cell in shown})


@st.composite
def positions(draw, max_rows=4, max_cols=5, max_hidden=12):
    """A possible position with any cells open and any flags, wrong ones too."""
    rng = draw(st.randoms(use_true_random=True))
    rows, cols = rng.randint(1, max_rows), rng.randint(2, max_cols)
    cells = [(r, c) for r in range(rows) for c in range(cols)]
    hidden = rng.sample(cells, min(rng.randint(len(cells) // 2 + 1, len(cells)), max_hidden))
    mines = hidden[: rng.randint(0, len(hidden) * 2 // 3)]
    rules = Rules(rows=rows, cols=cols, mines=len(mines), first_click=FirstClick.UNPROTECTED)
    numbers = {cell: number(mines, cell) for cell in cells if cell not in hidden}
    return Position(rules, numbers, flags=[cell for cell in hidden if rng.random() < 0.15])


@lru_cache(maxsize=512)
def stuck_position(seed, rows, cols, mines, most_hidden):
    """Play a small board with a lucky hand, until a guess is due among few hidden cells."""
    game = Game(Rules(rows=rows, cols=cols, mines=mines, first_click=FirstClick.SAFE), seed=seed)
    game.reveal((0, 0))
    while game.status is Status.PLAYING:
        position = game.position
        safes = analyze(position).safes
        if not safes and len(position.hidden) <= most_hidden:
            return position
        game.reveal(min(safes or position.hidden - game.board.mines))
    return None


@st.composite
def guesses(draw):
    shape = draw(st.sampled_from([(2, 7, 4), (3, 5, 4), (4, 4, 5), (4, 5, 5)]))
    position = stuck_position(draw(st.integers(0, 10**6)), *shape, most_hidden=10)
    assume(position)
    return position


def count_layouts(position, safes=frozenset(), mines=frozenset()):
    """Count the layouts cell by cell, merging those that leave the clues the same needs.

    Counts by mines used are packed into one integer, ``bits`` to each. Naming cells
    that are known to be safe or mines makes it quicker.
    """
    rules, hidden = position.rules, position.hidden - safes - mines
    around, wanted, left = {}, {}, rules.mines - len(mines)
    for clue, shown in position.clues():
        if cells := hidden.intersection(rules.neighbors(clue)):
            around[clue], wanted[clue] = (
                cells,
                shown - len(mines.intersection(rules.neighbors(clue))),
            )
    total, free = Counter({0: 1}), len(hidden.difference(*around.values()))
    for cells in _sweeps(around):
        states, bits = {frozenset(): 1}, len(cells) + 1
        for place, cell in enumerate(cells):
            clues = [near for near in rules.neighbors(cell) if near in around]
            room = {clue: len(around[clue].intersection(cells[place + 1 :])) for clue in clues}
            reached = Counter()
            for (state, ways), mine in product(states.items(), (0, 1)):
                needs = dict(state)
                for clue in clues:
                    needs[clue] = needs.get(clue, wanted[clue]) - mine
                if all(0 <= needs[clue] <= room[clue] for clue in clues):
                    unfinished = [(clue, need) for clue, need in needs.items() if room.get(clue, 1)]
                    reached[frozenset(unfinished)] += ways << (mine * bits)
            states = reached
        joined = Counter()
        for used in range(bits):
            if ways := (states[frozenset()] >> (used * bits)) % 2**bits:
                joined.update({before + used: others * ways for before, others in total.items()})
        total = joined
    return sum(n * comb(free, left - k) for k, n in total.items() if k <= left)


def _sweeps(around):
    """Yield the cells of each set of linked clues, in an order that finishes clues early."""
    waiting = {clue: set(cells) for clue, cells in around.items()}
    while waiting:
        order, begun = [], {min(waiting)}
        while begun:
            cells = sorted(waiting[min(begun, key=lambda c: (len(waiting[c]), c[::-1]))])
            order += cells
            for clue in [clue for clue in waiting if not waiting[clue].isdisjoint(cells)]:
                waiting[clue].difference_update(cells)
                begun.add(clue)
                if not waiting[clue]:
                    begun.remove(clue)
                    del waiting[clue]
        yield order


def assert_drawn_as(drawn, weights):
    """Check counts of draws against their weights, by chi-squared at four standard deviations."""
    assert set(drawn) <= set(weights)
    scale, freedom = sum(drawn.values()) / sum(weights.values()), len(weights) - 1
    chi_squared = sum((drawn[key] - w * scale) ** 2 / (w * scale) for key, w in weights.items())
    assert chi_squared <= freedom + 4 * (2 * freedom) ** 0.5 + 1e-9
