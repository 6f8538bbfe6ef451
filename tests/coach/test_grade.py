import json
from fractions import Fraction

import pytest
from hypothesis import given, settings

from minesweeper import (
    BEGINNER,
    FirstClick,
    Game,
    Move,
    Position,
    Rules,
    TooComplexError,
    Verdict,
    load_strategy,
    play,
    review,
)
from minesweeper.coach import grade as verdicts
from minesweeper.coach.grade import judge
from minesweeper.formats import parse_position
from tests.oracle import layouts, position_from, positions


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
    judgement = judge(position_from(text, mines), move)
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
    judgement = judge(Position(BEGINNER.with_first_click(first_click)), Move.reveal((4, 4)))
    assert (judgement.verdict, judgement.risk) == (verdict, risk)


@settings(max_examples=60)
@given(positions(max_hidden=9))
def test_risks_of_reveals_and_chords_match_brute_force(position):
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
        judgement, risk = judge(position, move), risk_of(cells)
        assert judgement.risk == pytest.approx(risk)
        assert judgement.best_risk == pytest.approx(lowest)
        assert (judgement.verdict is Verdict.CERTAIN) == (risk == 0)
        assert (judgement.verdict is Verdict.PROVABLE_MINE) == (risk == 1)
        assert not (judgement.verdict.is_mistake and risk == lowest < 1)


@pytest.mark.parametrize("text", ["FFH/H2H/HHH", "FFF/F4H/HHH", "FFF/F6F/FHH", "HHH/H1F/HHH"])
def test_a_chord_on_many_doubtful_cells_has_its_exact_risk(text):
    position = position_from(text.replace("/", "H/") + "H", text.count("F") + 1)
    possible = layouts(position)
    right = sum(position.flags <= layout for layout in possible)
    assert judge(position, Move.chord((1, 1))).risk == pytest.approx(1 - right / len(possible))


@pytest.mark.parametrize("seed", range(10))
def test_the_default_agent_makes_no_mistakes(seed):
    game = Game(Rules(rows=5, cols=5, mines=6, first_click="safe"), seed=seed)
    play(game, load_strategy("lookahead"))
    assert not review(game).mistakes


@pytest.mark.parametrize(
    ("text", "mines", "agents", "move", "verdict"),
    [
        ("H1H1HHH", 2, (0, 2), Move.reveal((0, 2)), Verdict.NECESSARY_GUESS),
        ("H1H1HHH", 2, (0, 0), Move.reveal((0, 2)), Verdict.WORSE_ODDS),
        # The other side of the agent's coin toss, by a reveal and by a chord.
        ("H1HHHHH", 2, (0, 0), Move.reveal((0, 2)), Verdict.NECESSARY_GUESS),
        ("F1HHHHH", 2, (0, 0), Move.chord((0, 1)), Verdict.NECESSARY_GUESS),
        # Another toss, at the same odds.
        ("H1HH1HHHHH", 3, (0, 0), Move.reveal((0, 3)), Verdict.WORSE_ODDS),
        # A chord that opens the agent's cell, and risks more besides.
        ("1FHH/HHHH", 2, (1, 0), Move.chord((0, 0)), Verdict.WORSE_ODDS),
    ],
)
def test_a_riskier_guess_is_excused_only_if_the_default_agent_takes_it(
    monkeypatch, text, mines, agents, move, verdict
):
    monkeypatch.setattr(verdicts, "Lookahead", lambda: lambda *_: [Move.reveal(agents, risk=0.5)])
    monkeypatch.setattr(verdicts, "_ENDGAME_LAYOUTS", 0)
    judgement = judge(position_from(text, mines), move)
    assert judgement.risk > judgement.best_risk
    assert judgement.verdict is verdict


def test_a_riskier_guess_in_an_endgame_is_excused_only_if_it_wins_most(corpus, monkeypatch):
    monkeypatch.setattr(verdicts, "Lookahead", lambda: lambda *_: [])
    cases = json.loads((corpus / "endgames.json").read_text())
    for case in cases[:6]:  # In these, no safest cell is among the best.
        position = parse_position(case["position"])
        judged = {cell: judge(position, Move.reveal(cell)) for cell in position.hidden}
        excused = [
            list(cell)
            for cell, judgement in sorted(judged.items())
            if judgement.risk > judgement.best_risk and not judgement.verdict.is_mistake
        ]
        assert excused == sorted(case["best"])


def test_a_position_too_complex_is_graded_by_an_estimate(monkeypatch):
    def refuse(position):
        raise TooComplexError

    monkeypatch.setattr(verdicts, "analyze", refuse)
    position = position_from("H1HHHHHHHHHH", 2)
    moves = Move.reveal((0, 0)), Move.reveal((0, 9)), Move.flag((0, 9))
    assert [(j.verdict, j.exact) for j in (judge(position, move) for move in moves)] == [
        (Verdict.WORSE_ODDS, False),
        (Verdict.NECESSARY_GUESS, False),
        (Verdict.UNPROVEN_FLAG, False),
    ]
