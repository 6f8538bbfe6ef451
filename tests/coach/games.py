"""Games to review."""

from itertools import accumulate
from random import Random

import attrs

from minesweeper import EXPERT, Game, Move, Status, analyze
from minesweeper.formats.replays import replay_of
from minesweeper.puzzles import forgiving
from tests.oracle import board_from


def played(layout, *moves, **mode):
    """A game on a layout. A bare cell stands for its reveal."""
    game = Game.from_board(board_from(layout), **mode)
    for move in moves:
        game.apply(move if isinstance(move, Move) else Move.reveal(move))
    return game


def forgiven():
    """A won game, whose second move is a 50/50 on the mine."""
    return played("*..", (0, 1), (0, 0), redealer=forgiving)


def far_guesses():
    """An Expert game that opens in one corner, and then guesses in others for no need."""
    game = Game(EXPERT, seed=1)
    game.reveal((2, 2))
    for row, cols in (14, range(29, 0, -1)), (1, range(12, 30)):
        game.reveal(next((row, col) for col in cols if not game.board.is_mine((row, col))))
    return game


def lucky(rules, seed, clicks=None):
    """A game of reveals at random that never meet a mine, so that nearly each is a mistake."""
    game, rng = Game(rules, seed=seed), Random(seed)
    game.reveal((rules.rows // 2, rules.cols // 2))
    cells = rules.cells()
    rng.shuffle(cells)
    for cell in cells:
        if game.status is not Status.PLAYING or len(game.history) == clicks:
            break
        if not game.board.is_mine(cell):
            game.reveal(cell)
    return game


def careless(rules, seed, moves=100):
    """A timed game with flags and some lucky slips. After so many moves, a wrong flag ends it."""
    game, rng, last = Game(rules, seed=seed), Random(seed), (rules.rows // 2, rules.cols // 2)
    game.reveal(last)
    while game.status is Status.PLAYING:
        position, mines = game.position, game.board.mines
        odds = analyze(position)
        sure = odds.safes | odds.mines - position.flags
        choices = sure if sure and rng.random() > 0.02 else (odds.frontier | odds.safes) - mines
        choices = sorted(choices or position.hidden - mines)
        last = min(choices, key=lambda at: abs(at[0] - last[0]) + abs(at[1] - last[1]))
        game.flag(last) if last in mines else game.reveal(last)
        if len(game.history) >= moves and game.status is Status.PLAYING:
            _chord_on_a_wrong_flag(game, last)
    times = accumulate((rng.uniform(0.1, 0.7) for _ in game.history[1:]), initial=0)
    return attrs.evolve(replay_of(game), times=tuple(round(time, 2) for time in times))


def _chord_on_a_wrong_flag(game, clue):
    position = game.position
    around = position.hidden.intersection(game.rules.neighbors(clue))
    safe = sorted(around - game.board.mines)
    if safe and position.number(clue) == len(around & position.flags) + 1:
        game.flag(safe[0])
        game.chord(clue)
