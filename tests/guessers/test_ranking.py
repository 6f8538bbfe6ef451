import json
from random import Random

import pytest
from hypothesis import assume, given, settings

from minesweeper import (
    BEGINNER,
    EXPERT,
    Action,
    ContradictionError,
    ExactStrategy,
    FirstClick,
    Game,
    IllegalMoveError,
    Lookahead,
    Move,
    Position,
    Rules,
    Status,
    Verdict,
    grade,
    hint,
    play,
    rank_moves,
    solve_endgame,
)
from minesweeper.coach.hints import top_moves
from minesweeper.formats import parse_position
from minesweeper.guessers import HINT_EFFORT, Kind, best_outlook, endgame_search, forced_fifty_fifty
from minesweeper.guessers.ranking import ranking_of
from tests.oracle import (
    guesses,
    layouts,
    number,
    position_from,
    positions,
    stuck_position,
    wins_by_first_cell,
)

DENSE = position_from("1H4HHH/2HHHHH/HH5HHH/HHHHHH/HH4HH5/HHHHHH", 22)


def agents_reveal(position):
    return next(move for move in Lookahead()(position, Random()) if move.action is Action.REVEAL)


def test_at_the_quick_effort_the_first_is_the_documented_chain_of_guessers():
    chain = ExactStrategy(forced_fifty_fifty, endgame_search, best_outlook)
    kinds = set()

    def watched(position, rng):
        moves = chain(position, rng)
        if moves[-1].risk:
            first = rank_moves(position)[0]
            assert first.move == agents_reveal(position) == moves[-1]
            assert (first.reason, first.risk) == (moves[-1].reason, moves[-1].risk)
            kinds.add(first.kind)
        return moves

    for seed in range(8):
        play(Game(EXPERT.with_first_click(FirstClick.SAFE), seed=seed), watched)
    assert kinds == {Kind.FIFTY_FIFTY, Kind.ENDGAME, Kind.OUTLOOK}


def test_on_a_dense_board_a_hint_finds_the_move_that_a_separate_solver_finds():
    # The wins of 4,275 layouts, from tests/benchmarks/exact_wins.cpp.
    top = top_moves(DENSE, 2)
    assert hint(DENSE).move.cell == top[0].cell == (2, 0)
    assert [(one.cell, one.win_probability) for one in top] == [
        ((2, 0), 183 / 4_275),
        ((2, 1), 180 / 4_275),
    ]
    blunder = grade(DENSE, Move.reveal((0, 5)))
    assert (blunder.verdict, blunder.best) == (Verdict.WORSE_ODDS, (2, 0))
    assert "wins 4.3% of the time, against 2.5%" in blunder.reason


def test_on_a_dense_board_the_agent_takes_no_likely_mine_for_its_outlook():
    assert agents_reveal(DENSE).risk < 0.5


def test_at_any_effort_a_figure_is_exact_or_is_called_a_rating():
    position = stuck_position(21, 5, 5, 9, most_hidden=16)
    truth = {one.cell: one.win_probability for one in rank_moves(position, cells=position.hidden)}
    best, kinds = solve_endgame(position).win_probability, set()
    assert max(truth.values()) == float(best)
    for effort in (1, 3e4, 6e4, 1e5, 2e5, 1e6):
        ranked = rank_moves(position, effort=effort)
        assert max(one.score or 0 for one in ranked) == ranked[0].score == 1
        for one in ranked:
            assert one.win_probability in (None, truth[one.cell])
            if one.exact:
                assert one.score == pytest.approx(truth[one.cell] / truth[ranked[0].cell])
            kinds.add((one.kind, one.exact))
    assert truth[ranked[0].cell] == float(best)
    assert kinds >= {(Kind.RISK, False), (Kind.ENDGAME, False), (Kind.ENDGAME, True)}


def test_a_rating_does_not_depend_on_what_was_asked_before():
    position = stuck_position(21, 5, 5, 9, most_hidden=16)
    together = rank_moves(position, cells=position.hidden, effort=1e5)
    for one in together:
        ranking_of.cache_clear()
        assert rank_moves(position, cells=[one.cell], effort=1e5) == [one]


@settings(max_examples=40)
@given(guesses())
def test_a_hint_is_a_best_move_by_brute_force(position):
    wins, total = wins_by_first_cell(position)
    assert wins[hint(position).move.cell] == max(wins.values())
    top = top_moves(position, 3)
    assert top[0].cell == hint(position).move.cell
    assert [one.win_probability for one in top] == [wins[one.cell] / total for one in top]


def test_a_tiny_board_gets_its_best_first_click():
    position = Position(Rules(rows=3, cols=3, mines=2, first_click=FirstClick.SAFE))
    (first,) = top_moves(position, 1)
    assert (first.cell, first.win_probability) == ((0, 1), 6 / 7)


@settings(max_examples=40)
@given(guesses())
def test_a_known_mine_changes_the_ranking_as_it_changes_the_layouts(position):
    mine = min(layouts(position)[0])
    known = Position(position.rules, position.numbers(), known_mines=[mine])
    possible = [layout for layout in layouts(position) if mine in layout]
    for one in rank_moves(known, cells=known.hidden, effort=HINT_EFFORT):
        assert one.risk == sum(one.cell in layout for layout in possible) / len(possible)
        if one.cell != mine:
            assert grade(known, Move.reveal(one.cell)).risk == one.risk
    assert hint(known).move.cell != mine
    assert all(move.cell != mine for move in Lookahead()(known, Random(0)))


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
