"""What a forgiven move costs on Expert, and how often `safest` wins under each redealer."""

from statistics import mean
from time import process_time

from minesweeper import BoardRedealt, Game, Safest, play
from minesweeper.puzzles import cruel, forgiving
from tests.benchmarks.speed import clear_caches
from tests.benchmarks.yardstick import CLASSIC, unit

FIRST_SEED = 2027


def forgiven_costs(game, events):
    """Yield the cost of making each forgiven move again, with nothing remembered."""
    for event in events:
        if isinstance(event, BoardRedealt):
            while game.position != event.position:
                game.undo()
            clear_caches()
            start = process_time()
            game.reveal(event.cell)
            yield (process_time() - start) / unit()


def main():
    for redealer, games in (forgiving, 1_000), (cruel, 100):
        wins, costs = 0, []
        for seed in range(FIRST_SEED, FIRST_SEED + games):
            events = []
            game = Game(CLASSIC, seed=seed, redealer=redealer, observers=[events.append])
            wins += play(game, Safest()).won
            costs += forgiven_costs(game, events[::-1])
        print(
            f"{redealer.__name__}: safest wins {wins:,} of {games:,}; {len(costs):,} forgiven "
            f"moves cost {mean(costs):.2f} units on average, and {max(costs):.1f} at worst"
        )


if __name__ == "__main__":
    main()
