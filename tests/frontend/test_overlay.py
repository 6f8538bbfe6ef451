from fractions import Fraction

import pytest
from hypothesis import given

from minesweeper import (
    BEGINNER,
    Position,
    Status,
    TooComplexError,
    overlay,
)
from tests.oracle import layouts, position_from, positions


@given(positions(max_hidden=8).filter(lambda position: position.status is Status.PLAYING))
def test_the_overlay_has_the_odds_of_brute_force(position):
    fits = layouts(position)
    expected = {c: Fraction(sum(c in fit for fit in fits), len(fits)) for c in position.hidden}
    assert overlay(position).exact
    assert overlay(position).odds == pytest.approx(expected)


def test_the_overlay_is_empty_before_a_protected_click_and_after_the_end():
    assert overlay(Position(BEGINNER)).odds == {}
    assert overlay(position_from("1H", 1)).odds == {}


def test_the_overlay_falls_back_on_an_estimate_and_says_so(monkeypatch):
    def too_complex(position, budget):
        raise TooComplexError

    monkeypatch.setattr("minesweeper.analysis.shown_odds.analyze", too_complex)
    shown = overlay(position_from("11/HH", 1))
    assert not shown.exact
    assert shown.odds == pytest.approx({(1, 0): 0.5, (1, 1): 0.5})
