import json
from random import Random

import pytest
from hypothesis import assume, given, settings

from minesweeper import (
    BEGINNER,
    EXPERT,
    Action,
    ContradictionError,
    FirstClick,
    Game,
    IllegalMoveError,
    Lookahead,
    Position,
    Rules,
    Status,
    play,
    rank_moves,
)
from minesweeper.formats import parse_position
from minesweeper.guessers import Kind
from tests.oracle import guesses, layouts, number, position_from, positions, wins_by_first_cell


def agents_reveal(position):
    return next(move for move in Lookahead()(position, Random()) if move.action is Action.REVEAL)


def test_the_first_is_the_default_agents_move_throughout_whole_games():
    kinds = set()

    def watched(position, rng):
        moves = Lookahead()(position, rng)
        if moves[-1].risk or rng.random() < 0.1 or not position.started:
            first, *rest = rank_moves(position)
            move = agents_reveal(position)
            assert (first.cell, first.risk, first.score) == (move.cell, move.risk, 1)
            assert first.reason == move.reason or first.kind is Kind.SAFE
            assert [one.score for one in rest] == sorted([one.score for one in rest], reverse=True)
            kinds.add(first.kind)
        return moves

    for seed in range(8):
        play(Game(EXPERT.with_first_click(FirstClick.SAFE), seed=seed), watched)
    assert kinds == {Kind.FIRST_CLICK, Kind.SAFE, Kind.FIFTY_FIFTY, Kind.ENDGAME, Kind.OUTLOOK}


@settings(max_examples=60)
@given(guesses() | positions(max_hidden=7))
def test_every_cells_risk_and_chance_to_win_match_brute_force(position):
    assume(position.status is Status.PLAYING and position.started)
    (wins, total), possible = wins_by_first_cell(position), layouts(position)
    ranked = rank_moves(position, cells=position.hidden)
    assert [wins[one.cell] for one in ranked] == sorted(wins.values(), reverse=True)
    for one in ranked:
        assert one.risk == pytest.approx(sum(one.cell in mines for mines in possible) / total)
        assert one.win_probability == pytest.approx(wins[one.cell] / total)
        assert one.score == pytest.approx(wins[one.cell] / max(wins.values()))


@settings(max_examples=40)
@given(guesses())
def test_the_chance_of_progress_matches_brute_force(position):
    possible = layouts(position)
    for one in rank_moves(position, cells=position.hidden):
        survived, progress = [mines for mines in possible if one.cell not in mines], 0
        for shown in range(9):
            left = [mines for mines in survived if number(mines, one.cell) == shown]
            if len(left) == 1 or position.hidden.difference([one.cell], *left):
                progress += len(left)
        assert one.progress == pytest.approx(progress / len(possible))


def test_the_best_cells_of_published_endgames_come_first(corpus):
    for case in json.loads((corpus / "endgames.json").read_text())[:4]:
        position = parse_position(case["position"])
        ranked = rank_moves(position, cells=position.hidden)
        best = [list(one.cell) for one in ranked if one.score == ranked[0].score]
        assert sorted(best) == sorted(case["best"])


def test_mirror_images_are_rated_alike():
    rated = rank_moves(Position(BEGINNER, {(4, 4): 2}), cells=[(0, 1), (1, 0), (8, 7), (7, 0)])
    assert len({(one.risk, one.score, one.progress, one.reason) for one in rated}) == 1
    assert rated[0].win_probability is None


def test_before_the_first_click_the_risk_follows_the_rule():
    for rule, risk in ((FirstClick.SAFE, 0), (FirstClick.UNPROTECTED, 10 / 81)):
        (rated,) = rank_moves(Position(BEGINNER.with_first_click(rule)), cells=[(4, 4)])
        assert (rated.kind, rated.risk) == (Kind.FIRST_CLICK, risk)


def test_a_position_too_complex_is_ranked_by_an_estimate(too_complex):
    position = Position(Rules(rows=3, cols=9, mines=5), {(0, 0): 1, (2, 8): 3})
    first = rank_moves(position)[0]
    assert (first.kind, first.cell) == (Kind.ESTIMATE, agents_reveal(position).cell)
    kinds = [one.kind for one in rank_moves(position, cells=[(1, 7), (0, 1)])]
    assert kinds == [Kind.ESTIMATE, Kind.MINE]


@pytest.mark.parametrize(
    ("text", "cells", "error", "words"),
    [
        ("11/HH", [(0, 0)], IllegalMoveError, "already open"),
        ("11/HH", [(2, 0)], IllegalMoveError, "off the board"),
        ("11/1H", None, IllegalMoveError, "already won"),
        ("12/HH", None, ContradictionError, "cannot be right"),
    ],
)
def test_what_cannot_be_ranked_is_refused(text, cells, error, words):
    with pytest.raises(error, match=words):
        rank_moves(position_from(text, 1), cells=cells)
