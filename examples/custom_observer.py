"""An observer of your own: how often do an agent's guesses lose, and how often did it expect to?

Run it with ``python examples/custom_observer.py``.
"""

from minesweeper import BEGINNER, Event, Game, GameEnded, MoveMade, Status, load_strategy, play

GAMES = 100


class GuessCounter:
    """Adds up the guesses of every game that it watches. Any callable can be an observer."""

    def __init__(self) -> None:
        self.games = self.guesses = self.mines_hit = 0
        self.expected_hits = 0.0

    def __call__(self, event: Event) -> None:
        """Take note of the events that matter here, and ignore the rest."""
        match event:
            case MoveMade(move=move) if move.risk:
                self.guesses += 1
                self.expected_hits += move.risk
                self.mines_hit += event.status is Status.LOST
            case GameEnded():
                self.games += 1

    def __str__(self) -> str:
        return (
            f"{self.games} games, {self.guesses} guesses, "
            f"{self.mines_hit} mines hit, {self.expected_hits:.1f} expected"
        )


def main() -> None:
    """Watch three agents play the same boards."""
    for name in ("basic", "knowledge", "safest"):
        counter, agent = GuessCounter(), load_strategy(name)
        for seed in range(GAMES):
            play(Game(BEGINNER, seed=seed, observers=[counter]), agent)
        print(f"{name}: {counter}")


if __name__ == "__main__":
    main()
