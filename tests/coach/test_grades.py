import json
import re
from fractions import Fraction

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
    Move,
    Position,
    Status,
    Verdict,
    analyze,
    grade,
    hint,
    load_strategy,
    play,
    rank_moves,
)
from minesweeper.coach.grades import Judge
from minesweeper.formats import parse_position
from tests.coach.hint_checks import CELLS, cells_in
from tests.oracle import guesses, layouts, position_from, positions, wins_by_first_cell


@pytest.mark.parametrize(
    ("text", "mines", "move", "verdict", "risk", "best_risk"),
    [
        ("HHH/121", 2, Move.reveal((0, 1)), Verdict.CERTAIN, 0, 0),
        ("HHH/121", 2, Move.reveal((0, 0)), Verdict.PROVABLE_MINE, 1, 0),
        ("HHH/121", 2, Move.flag((0, 0)), Verdict.CERTAIN, 0, 0),
        ("HHH/121", 2, Move.flag((0, 1)), Verdict.WRONG_FLAG, 0, 0),
        ("HFH/121", 2, Move.chord((1, 0)), Verdict.PROVABLE_MINE, 1, 0),
        ("FHH/121", 2, Move.chord((1, 0)), Verdict.CERTAIN, 0, 0),
        ("FHH/121", 2, Move.chord((1, 1)), Verdict.CERTAIN, 0, 0),
        ("11/HH", 1, Move.reveal((1, 1)), Verdict.NECESSARY_GUESS, 1 / 2, 1 / 2),
        ("11/FH", 1, Move.chord((0, 0)), Verdict.NECESSARY_GUESS, 1 / 2, 1 / 2),
        ("11/HH", 1, Move.flag((1, 1)), Verdict.UNPROVEN_FLAG, 0, 0),
        ("H1HH", 1, Move.reveal((0, 0)), Verdict.NEEDLESS_GUESS, 1 / 2, 0),
        ("H1H1HHH", 1, Move.reveal((0, 6)), Verdict.CERTAIN, 0, 0),
        ("H1H1HHH", 2, Move.reveal((0, 2)), Verdict.WORSE_ODDS, 2 / 3, 1 / 3),
    ],
)
def test_each_kind_of_move_gets_its_verdict(text, mines, move, verdict, risk, best_risk):
    judgement = grade(position_from(text, mines), move)
    assert (judgement.verdict, judgement.risk, judgement.best_risk) == (verdict, risk, best_risk)


@pytest.mark.parametrize(
    ("first_click", "verdict", "risk"),
    [
        (FirstClick.OPENING, Verdict.CERTAIN, 0),
        (FirstClick.SAFE, Verdict.CERTAIN, 0),
        (FirstClick.UNPROTECTED, Verdict.NECESSARY_GUESS, 10 / 81),
    ],
)
def test_the_first_click_is_a_guess_only_if_unprotected(first_click, verdict, risk):
    judgement = grade(Position(BEGINNER.with_first_click(first_click)), Move.reveal((4, 4)))
    assert (judgement.verdict, judgement.risk) == (verdict, risk)


@settings(max_examples=60)
@given(positions(max_hidden=9))
def test_risks_of_reveals_and_chords_match_brute_force(position):
    assume(position.status is Status.PLAYING)
    possible = layouts(position)

    def risk_of(cells):
        return Fraction(sum(not layout.isdisjoint(cells) for layout in possible), len(possible))

    stakes = {Move.reveal(cell): {cell} for cell in position.hidden - position.flags}
    for cell, number in position.clues():
        around = position.hidden.intersection(position.rules.neighbors(cell))
        if len(around & position.flags) == number:
            stakes[Move.chord(cell)] = around - position.flags
    lowest = min(risk_of({cell}) for cell in position.hidden)
    for move, cells in stakes.items():
        judgement, risk = grade(position, move), risk_of(cells)
        assert judgement.risk == pytest.approx(risk)
        assert judgement.best_risk == pytest.approx(
            risk_of({judgement.best}) if judgement.best else lowest
        )
        assert (judgement.verdict is Verdict.CERTAIN) == (risk == 0)
        assert (judgement.verdict is Verdict.PROVABLE_MINE) == (risk == 1)
        assert not (judgement.verdict.is_mistake and risk == lowest < 1)


@pytest.mark.parametrize("text", ["FFH/H2H/HHH", "FFF/F4H/HHH", "FFF/F6F/FHH", "HHH/H1F/HHH"])
def test_a_chord_on_many_doubtful_cells_has_its_exact_risk(text):
    position = position_from(text.replace("/", "H/") + "H", text.count("F") + 1)
    possible = layouts(position)
    right = sum(position.flags <= layout for layout in possible)
    assert grade(position, Move.chord((1, 1))).risk == pytest.approx(1 - right / len(possible))


@settings(max_examples=80)
@given(guesses())
def test_a_guess_is_a_mistake_just_when_brute_force_finds_a_safer_one_and_a_better_one(position):
    wins, total = wins_by_first_cell(position)
    possible = layouts(position)
    mined = {cell: sum(cell in layout for layout in possible) for cell in position.hidden}
    for cell in position.hidden - position.flags:
        result = grade(position, Move.reveal(cell))
        if mined[cell] == total:
            assert result.verdict is Verdict.PROVABLE_MINE
        elif wins[cell] == max(wins.values()) or mined[cell] == min(mined.values()):
            assert result.verdict is Verdict.NECESSARY_GUESS
        else:
            assert result.verdict is Verdict.WORSE_ODDS
            assert wins[result.best] == max(wins.values())


@pytest.mark.parametrize(
    ("text", "mines", "clue", "verdict"),
    [
        # Each opens one cell: a riskier one that wins the most layouts, and one that does not.
        ("23211HH/HHH12FH/23212HH/00113HH/001H2HH", 8, (0, 4), Verdict.NECESSARY_GUESS),
        ("F1H1HHH", 2, (0, 1), Verdict.WORSE_ODDS),
        # This opens a good cell, and risks more besides.
        ("1FHH/HHHH", 2, (0, 0), Verdict.WORSE_ODDS),
    ],
)
def test_a_chord_is_as_good_as_the_cell_that_carries_its_risk(text, mines, clue, verdict):
    assert grade(position_from(text, mines), Move.chord(clue)).verdict is verdict


def test_a_riskier_guess_in_an_endgame_is_excused_only_if_it_wins_most(corpus):
    cases = json.loads((corpus / "endgames.json").read_text())
    for case in cases[:6]:  # In these, no safest cell is among the best.
        position = parse_position(case["position"])
        odds = analyze(position).probabilities
        riskier = [cell for cell in odds if min(odds.values()) < odds[cell] < 1]
        excused = [c for c in riskier if not grade(position, Move.reveal(c)).verdict.is_mistake]
        assert list(map(list, excused)) == sorted(case["best"])


def test_mirror_images_get_the_same_verdict():
    game = Game(BEGINNER, seed=602)
    game.reveal((4, 4))
    for position in (game.position, Position(BEGINNER, {(0, 0): 1})):
        assert position.to_grid() == [list(col) for col in zip(*position.to_grid(), strict=True)]
        verdicts = {cell: grade(position, Move.reveal(cell)).verdict for cell in position.hidden}
        assert verdicts == {cell[::-1]: verdict for cell, verdict in verdicts.items()}
        assert Verdict.WORSE_ODDS in verdicts.values()
    assert grade(game.position, Move.reveal((6, 2))).verdict is Verdict.NECESSARY_GUESS


@settings(max_examples=60)
@given(positions(max_hidden=9))
def test_the_better_cell_is_the_one_that_a_hint_names(position):
    assume(position.status is Status.PLAYING)
    for cell in position.hidden - position.flags:
        result = grade(position, Move.reveal(cell))
        assert result.best == (hint(position).move.cell if result.verdict.is_mistake else None)


def test_a_benchmark_does_not_blame_a_searched_guess_for_its_low_outlook():
    game = Game(EXPERT.with_first_click(FirstClick.SAFE), seed=2027000010582)
    play(game, load_strategy("champion"))
    fatal = game.history[-1]
    game.undo()
    assert rank_moves(game.position, cells=[fatal.cell])[0].score < 0.6
    assert Judge(advises=False)(game.position, fatal).verdict is Verdict.NECESSARY_GUESS


@settings(max_examples=80)
@given(positions(max_hidden=9))
def test_every_claim_in_a_reason_is_true_by_brute_force(position):
    assume(position.status is Status.PLAYING and position.started)
    possible = layouts(position)
    safes, mines = position.hidden.difference(*possible), frozenset.intersection(*possible)
    moves = [make(cell) for cell in position.hidden for make in (Move.reveal, Move.flag)]
    for move in moves + [Move.chord(clue) for clue, _ in position.clues()]:
        if not (opened := set(position.targets(move))):
            continue
        result = grade(position, move)

        def named(pattern, text=result.reason):
            return cells_in(" ".join(re.findall(pattern.format(CELLS), text)))

        assert bool(result.reason) == result.verdict.is_mistake
        assert named("({}) (?:is|are|was) safe") <= safes
        assert named("({}) (?:is a mine|are mines)") | result.mines <= mines
        assert not named("({}) was safe") & opened
        if move.action is Action.CHORD and result.verdict.is_mistake and result.risk < 1:
            trusted = position.flags.intersection(position.rules.neighbors(move.cell))
            assert named("flags? on ({}) w") == trusted - mines
            assert named("unproven, so (.*) might") == opened - safes
        if result.verdict is Verdict.PROVABLE_MINE and opened & mines:
            assert named("({}) is a mine") & opened
        if result.verdict is Verdict.WRONG_FLAG:
            assert move.cell in named("({}) is safe")


def test_a_provable_mine_is_shown_by_its_numbers():
    result = grade(position_from("HHH/121", 2), Move.reveal((0, 2)))
    assert result.reason == (
        "It was sure to hit a mine. This is the 1-2 pattern. The 2 at (1, 1) needs 2 mines and "
        "can share at most 1 with the 1 at (1, 0), so (0, 2) is a mine."
    )
    assert result.clues == {(1, 0), (1, 1)}


def test_a_guess_is_never_blamed_for_its_outlook_alone():
    position, blamed = Position(EXPERT, {(0, 0): 1, (0, 1): 2}), 0
    risks = analyze(position).probabilities
    for cell in [(row, col) for row in range(4) for col in range(4) if (row, col) in risks]:
        result = grade(position, Move.reveal(cell))
        if result.verdict.is_mistake:
            blamed += 1
            (safer,) = cells_in(re.search(f"({CELLS}) had only", result.reason)[1])
            assert risks[safer] < risks[cell] - 0.02
    assert blamed
    assert rank_moves(position, cells=[(8, 8)])[0].score < 0.97
    assert not grade(position, Move.reveal((8, 8))).verdict.is_mistake


def test_a_riskier_best_move_is_not_given_as_the_reason():
    game = Game(EXPERT, seed=6)
    play(game, load_strategy("knowledge"))
    while len(game.history) > 289:
        game.undo()
    move = game.undo()
    assert grade(game.position, move).reason == (
        "Its risk was 13.2%. (10, 28) had only 2.7%. The best move was (6, 0): a forced 50/50, "
        "whose risk has to be taken sooner or later."
    )


def test_a_guess_that_is_too_costly_to_rate_is_graded_by_risk_and_labelled():
    scattered = [(row, col) for row in range(1, 14, 2) for col in range(1, 18, 2)]
    position = Position(EXPERT, {cell: 1 + sum(cell) % 3 for cell in scattered})
    odds = analyze(position)
    riskiest = max(odds.frontier, key=odds.probability)
    result = grade(position, Move.reveal(riskiest))
    assert (result.verdict, result.exact) == (Verdict.WORSE_ODDS, False)
    assert (result.risk, result.best) == (odds.probability(riskiest), hint(position).move.cell)


@pytest.mark.parametrize(
    ("text", "mines", "move", "error", "words"),
    [
        ("11/HH", 1, (1, 1), IllegalMoveError, "not a Move"),
        ("11/HH", 1, Move.flag((2, 0)), IllegalMoveError, "off the board"),
        ("11/1H", 1, Move.reveal((1, 1)), IllegalMoveError, "already won"),
        ("0HHH/HHH4", 2, Move.reveal((1, 1)), ContradictionError, "touches only"),
    ],
)
def test_a_move_that_cannot_be_graded_is_refused(text, mines, move, error, words):
    with pytest.raises(error, match=words):
        grade(position_from(text, mines), move)


def test_a_position_too_complex_is_graded_by_an_estimate(too_complex):
    position = position_from("H1HHHHHHHHHH", 2)
    moves = Move.reveal((0, 0)), Move.reveal((0, 9)), Move.flag((0, 9))
    assert [(j.verdict, j.exact) for j in (grade(position, move) for move in moves)] == [
        (Verdict.WORSE_ODDS, False),
        (Verdict.NECESSARY_GUESS, False),
        (Verdict.UNPROVEN_FLAG, False),
    ]
