import pytest

from minesweeper import BEGINNER, Game, Position, Rules, load_strategy, play, uniform
from minesweeper.formats.recorded import rewound
from tests.oracle import board_from

RULES = Rules(rows=2, cols=5, mines=2, first_click="safe")
BOARD = board_from(".*.../....*")
GAMES = {
    "dealt": lambda: Game(BEGINNER, seed=3),
    "given a board": lambda: Game.from_board(BOARD),
    "given numbers": lambda: Game.from_position(Position(RULES, {(0, 0): 1}), BOARD),
    "given flags alone": lambda: Game.from_position(Position(RULES, flags=[(1, 1)]), BOARD),
}


@pytest.mark.parametrize("kind", GAMES)
def test_a_rewound_game_starts_and_ends_as_the_first_did(kind):
    game = GAMES[kind]()
    start = game.position
    play(game, load_strategy("safest"))
    again = rewound(game)
    assert (again.position, again.history, again.seed) == (start, (), game.seed)
    for move in game.history:
        again.apply(move)
    assert (again.position, again.board) == (game.position, game.board)


def test_rewinding_does_not_deal_again():
    deals = []

    def counted(rules, first, rng):
        deals.append(first)
        return uniform(rules, first, rng)

    game = Game(BEGINNER, seed=1, dealer=counted)
    game.reveal((4, 4))
    rewound(game).reveal((4, 4))
    assert deals == [(4, 4)]
