"""The share of the exact chance to win that advice gives up, and what the advice costs.

    python -m tests.benchmarks.advice dense|Expert SEED [POSITIONS]

It takes positions of 3,000 to 15,000 layouts from games of that kind, and a separate program in
C++ solves each one exactly.
"""

import subprocess
import sys
from itertools import count, cycle, islice, product
from pathlib import Path
from random import Random
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from time import process_time

from minesweeper import FirstClick, Game, Lookahead, Rules, Safest, Status, analyze, hint
from minesweeper.analysis.budget import Budget
from minesweeper.analysis.endgame import regions
from minesweeper.analysis.odds import odds_of
from tests.benchmarks import uncapped
from tests.benchmarks.yardstick import CLASSIC, unit

DENSE = [(6, 6, 22), (6, 6, 15), (8, 8, 30), (9, 9, 30), (16, 16, 80), (16, 30, 130)]
KINDS = {
    "dense": [Rules(rows=r, cols=c, mines=m, first_click=FirstClick.SAFE) for r, c, m in DENSE],
    "Expert": [CLASSIC],
}
FEWEST, MOST = 3_000, 15_000


def position_in(game, rng):
    """The first guess of the right size, if any. A losing guess gives way to a safe cell."""
    agent = Safest()
    while game.status is Status.PLAYING:
        moves = agent(game.position, rng)
        if moves[-1].risk and (layouts := analyze(game.position).layouts) <= MOST:
            return game.position if layouts >= FEWEST else None
        for move in moves:
            if game.status is Status.PLAYING and game.apply(move).status is Status.LOST:
                game.undo()
                game.reveal(rng.choice(sorted(game.position.hidden - game.board.mines)))
    return None


def positions(boards, seed):
    seeds, rng = count(seed * 1_000_000), Random(seed)
    for rules in cycle(boards):
        yield next(filter(None, (position_in(Game(rules, seed=each), rng) for each in seeds)))


def solved(position, asked, program):
    """The layouts that each cell wins: exactly if it is asked for, or within 10% of the best."""
    analysis, budget = analyze(position), Budget(10**9)
    odds, cells = odds_of(analysis), sorted(position.hidden - analysis.mines)
    parts = [
        [
            {odds.grid.cells[index] for bit, index in enumerate(region.cells) if layout >> bit & 1}
            for layout in region.layouts(budget)
        ]
        for region in regions(odds, budget)
    ]
    layouts = [set().union(*choice) - analysis.mines for choice in product(*parts)]
    lines = [f"{len(layouts)} {len(cells)}"]
    for cell in cells:
        around = set(position.rules.neighbors(cell))
        shows = "".join("9" if cell in m else str(len(around & m)) for m in layouts)
        lines.append(f"{int(cell in asked)} {shows}")
    wins = subprocess.check_output([program], input="\n".join(lines), text=True).split()
    return dict(zip(cells, map(int, wins), strict=True))


def compiled(folder):
    program, source = Path(folder) / "exact_wins", Path(__file__).with_name("exact_wins.cpp")
    subprocess.check_call(["c++", "-O3", "-std=c++17", "-o", program, source])
    return program


ADVISERS = {
    "the safest cell": lambda position: Safest()(position, Random(0))[-1].cell,
    "lookahead, uncapped": lambda position: uncapped.agent(position, Random(0))[-1].cell,
    "lookahead": lambda position: Lookahead()(position, Random(0))[-1].cell,
    "champion": lambda position: Lookahead.champion()(position, Random(0))[-1].cell,
    "hint": lambda position: hint(position).move.cell,
}


def report(kind, found, program):
    chosen, units = {}, {}
    for name, adviser in ADVISERS.items():
        start = process_time()
        chosen[name] = list(map(adviser, found))
        units[name] = (process_time() - start) / len(found) / unit()
    asked = zip(*chosen.values(), strict=True)
    wins = [solved(*case, program) for case in zip(found, asked, strict=True)]
    for name, cells in chosen.items():
        lost = [1 - won[cell] / max(won.values()) for won, cell in zip(wins, cells, strict=True)]
        margin = 1.96 * stdev(lost) / len(lost) ** 0.5
        print(
            f"{name}, {len(lost)} {kind} positions: gives up {mean(lost):.2%} ± {margin:.2%}, "
            f"at worst {max(lost):.1%}; {units[name]:,.0f} units each"
        )


def main(kind, seed, size=60):
    with TemporaryDirectory() as folder:
        found = list(islice(positions(KINDS[kind], int(seed)), int(size)))
        report(kind, found, compiled(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
