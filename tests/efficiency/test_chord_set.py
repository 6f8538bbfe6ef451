from random import Random

from minesweeper.efficiency.chord_set import ChordSet
from minesweeper.efficiency.terrain import Terrain, connected
from tests.efficiency.boards import mixed_boards


def clicks(terrain, chorded):
    """The model's formula, worked out from nothing."""
    flags = {mine for number in chorded for mine in terrain.mines_around(number)}
    opened = {near for number in chorded for near in [number, *terrain.safe_around(number)]}
    zeros = [zero for opening in terrain.openings for zero in opening]
    chains = connected([*chorded, *zeros], terrain.safe_around)
    return len(chorded) + len(flags) + len(chains) + len(set(terrain.isolated) - opened)


def test_each_price_is_the_change_in_the_whole_count():
    rng = Random(0)
    for board in mixed_boards(30, seed=4, max_rows=7, max_cols=8):
        terrain = Terrain(board)
        chords = ChordSet(terrain)
        assert clicks(terrain, chords.chorded) == board.three_bv
        for number in rng.choices(terrain.numbers, k=2 * len(terrain.numbers)):
            before, rise = clicks(terrain, chords.chorded), chords.rise(number)
            assert chords.least_rise(number) <= rise
            chords.toggle(number)
            assert clicks(terrain, chords.chorded) - before == rise
