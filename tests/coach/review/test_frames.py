from unittest import mock

import pytest

from minesweeper import BEGINNER, Status, TooComplexError, analyze
from minesweeper.coach.review.frames import USUAL, Film
from minesweeper.formats.recorded import rewound
from tests.coach.review.games import careless, lucky


def projected(film):
    """The looks of each frame's cells, with all the changes so far applied."""
    looks = [USUAL] * 81
    for frame in film.frames:
        for place, look in zip(frame.changes[::2], frame.changes[1::2], strict=True):
            looks[place] = look
        yield [film.looks[frame.usual if look == USUAL else look] for look in looks]


def film_of(game):
    return Film(rewound(game), game.history)


@pytest.mark.parametrize("seed", range(3))
def test_each_frame_shows_the_numbers_flags_and_odds_before_its_move(seed):
    game = careless(BEGINNER, seed, moves=10).game
    film, rerun = film_of(game), rewound(game)
    for move, looks in zip(game.history, projected(film), strict=False):
        position, odds = rerun.position, analyze(rerun.position)
        for cell, look in zip(BEGINNER.cells(), looks, strict=True):
            number, plain = position.number(cell), film.looks[look.plain].words
            if number is not None:
                assert plain == look.words == str(number or "empty")
                continue
            assert plain == ("flag" if cell in position.flags else "hidden")
            if position.started:
                shown = int(look.words.split(", ")[1].split("%")[0])
                assert abs(shown - 100 * odds.probability(cell)) < 1
                assert (shown == 0, shown == 100) == (cell in odds.safes, cell in odds.mines)
        rerun.apply(move)


def test_mines_are_shown_only_once_the_game_is_over():
    def mines_at_the_end(game):
        *_, looks = projected(film_of(game))
        return sum(look.words == "mine" for look in looks)

    game = lucky(BEGINNER, seed=1, clicks=2)
    assert (game.status, mines_at_the_end(game)) == (Status.PLAYING, 0)
    game.reveal(min(game.board.mines))
    assert mines_at_the_end(game) == 9


def test_odds_that_cost_too_much_are_marked_as_an_estimate():
    game = lucky(BEGINNER, seed=3, clicks=3)
    with mock.patch("minesweeper.analysis.shown_odds.analyze", side_effect=TooComplexError):
        assert not film_of(game).frames[-1].exact
    assert film_of(game).frames[-1].exact
