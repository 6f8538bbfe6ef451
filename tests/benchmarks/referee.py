"""What a benchmark adds to the cost of playing its games."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from minesweeper import EXPERT, Game, benchmark, load_strategy, play

CLASSIC = EXPERT.with_first_click("safe")


def milliseconds_a_game(work, games):
    start = process_time()
    work()
    return 1000 * (process_time() - start) / games


def measure(name, games, folder):
    agent = load_strategy(name)

    def bare():
        for seed in range(games):
            play(Game(CLASSIC, seed=seed), agent)

    def refereed(**options):
        return lambda: benchmark({name: agent}, CLASSIC, games=games, **options)

    bare()  # So that each run finds the same caches.
    base = milliseconds_a_game(bare, games)
    print(f"{name}: play takes {base:.2f} ms a game")
    for label, options in {"benchmark": {}, "with out": {"out": Path(folder, name)}}.items():
        cost = milliseconds_a_game(refereed(**options), games)
        print(f"  {label}: {cost - base:+.2f} ms, or {cost / base:.2f} times")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name, games in (("random", 200), ("safest", 200), ("lookahead", 200)):
            measure(name, games, folder)
