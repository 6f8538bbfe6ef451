import re
from random import Random

import pytest
from hypothesis import given, settings

from minesweeper import (
    BEGINNER,
    Action,
    ContradictionError,
    FirstClick,
    Game,
    IllegalMoveError,
    Move,
    Position,
    Rules,
    Status,
    TooComplexError,
    analyze,
    hint,
    no_guess,
)
from minesweeper.coach import hint as hint_module
from minesweeper.formats import parse_position
from minesweeper.guessers import ranking
from tests.oracle import board_from, layouts, position_from, positions

CELL = r"\((\d+), (\d+)\)"
CELLS = r"((?:\(\d+, \d+\)(?:, | and )?)+)"


def cells_in(text):
    return {(int(row), int(col)) for row, col in re.findall(CELL, text)}


def assert_every_claim_is_true(text, position, safes, mines):
    for number, row, col in re.findall(rf"[Tt]he (\d) at {CELL}", text):
        assert position.number((int(row), int(col))) == int(number)
    for listed in re.findall(rf"{CELLS} (?:is|are) safe", text):
        assert cells_in(listed) <= safes
    for listed in re.findall(rf"{CELLS} (?:is a mine|are mines)", text):
        assert cells_in(listed) <= mines


def hints_of_a_game(game):
    while game.status is Status.PLAYING:
        advice = hint(game.position)
        yield game.position, advice
        assert game.apply(advice.move).changed


@settings(max_examples=300)
@given(positions(max_hidden=10))
def test_a_hint_agrees_with_brute_force(position):
    if position.status is not Status.PLAYING or not position.started:
        return
    advice, fitting = hint(position), layouts(position)
    safes, cell = position.hidden.difference(*fitting), advice.move.cell
    assert advice.risk == pytest.approx(sum(cell in layout for layout in fitting) / len(fitting))
    assert (advice.risk == 0) == bool(safes)
    assert ("is wrong" in advice.text) == bool(safes & position.flags)
    assert advice.move.action is (Action.UNFLAG if cell in position.flags else Action.REVEAL)
    assert advice.clues <= position.numbers().keys()
    assert_every_claim_is_true(advice.text, position, safes, frozenset.intersection(*fitting))


def test_in_real_games_the_highlighted_numbers_alone_prove_the_cell():
    proofs = 0
    for seed in range(25):
        game = Game(Rules(rows=8, cols=8, mines=16), seed=seed, dealer=no_guess)
        game.reveal((3, 3))
        for position, advice in hints_of_a_game(game):
            odds = analyze(position)
            assert_every_claim_is_true(advice.text, position, odds.safes, odds.mines)
            if "mine count" not in advice.text and "Full analysis" not in advice.text:
                assert proves_safe(position, advice.clues, advice.move.cell), advice.text
                proofs += 1
        assert game.status is Status.WON
    assert proofs > 500


def proves_safe(position, clues, cell):
    """Whether no way to satisfy these numbers, and no others, puts a mine on the cell."""
    ways, decided = [{cell}], {cell}
    for clue in sorted(clues):
        around = position.hidden.intersection(position.rules.neighbors(clue))
        for new in around - decided:
            ways += [way | {new} for way in ways]
        decided |= around
        ways = [way for way in ways if len(way & around) == position.number(clue)]
    return not ways


@pytest.mark.parametrize(
    ("text", "mines", "expected"),
    [
        ("0HHH", 1, "The 0 at (0, 0) touches no mine, so (0, 1) is safe."),
        (
            "1H1HHH",
            2,
            "The 1 at (0, 0) touches only 1 cell that can hold a mine, so (0, 1) is a mine. "
            "The 1 at (0, 2) already touches 1 known mine, so (0, 3) is safe.",
        ),
        ("1F1HHH", 2, "The 1 at (0, 2) already touches 1 known mine, so (0, 3) is safe."),
        (
            "HHHH/11HH",
            2,
            "This uses the 1-1 pattern. The 1 at (1, 0) needs 1 mine among (0, 0) and (0, 1), "
            "which is all that the 1 at (1, 1) needs, so (0, 2) is safe.",
        ),
        (
            "H1HH",
            1,
            "The mine count leaves 1 mine to find, and the cells around the 1 at (0, 1) must "
            "hold it, so (0, 3) is safe.",
        ),
        ("1HHH", 1, "The mine count is used up by the mines that are certain, so (0, 2) is safe."),
    ],
)
def test_the_reason_is_in_plain_words(text, mines, expected):
    advice = hint(position_from(text, mines))
    assert advice.text == str(advice) == advice.move.reason == expected


@pytest.mark.parametrize(("text", "name"), [("HHH/121", "1-2-1"), ("HHHH/1221", "1-2-2-1")])
def test_a_pattern_is_named_and_all_its_numbers_are_highlighted(text, name):
    position = position_from(text, 2)
    advice = hint(position)
    assert advice.text.startswith(f"This uses the {name} pattern.")
    assert advice.clues == position.numbers().keys()


def test_one_number_comes_before_a_pattern():
    assert hint(position_from("HHHHHH/11HHH0", 2)).clues == {(1, 5)}


def test_a_pattern_comes_before_the_mine_count():
    assert "1-1 pattern" in hint(position_from("HHHH/11HH", 1)).text


def test_a_proof_has_no_step_that_it_could_do_without():
    for seed in range(15):
        for _, advice in hints_of_a_game(Game(BEGINNER, seed=seed)):
            found = list(map(cells_in, re.findall(rf"so {CELLS} (?:is a|are) mine", advice.text)))
            for index, mines in enumerate(found):
                assert mines.difference(*found[:index], *found[index + 1 :]), advice.text


def test_full_analysis_comes_last():
    position = position_from("H1HH/HHH1/HH1H", 3)
    advice = hint(position)
    assert advice.text.startswith("Full analysis shows")
    assert not any(advice.move.cell in layout for layout in layouts(position))
    assert advice.clues == position.numbers().keys()


def test_a_wrong_flag_comes_before_an_easier_move():
    advice = hint(position_from("0HHHFHH/HHHH111/HHHH100", 3))
    assert advice.move == Move.unflag((0, 4))
    assert advice.text.startswith("The flag on (0, 4) is wrong. ")


def test_a_flag_that_may_be_wrong_proves_nothing():
    advice = hint(position_from("1FH/HHH", 2))
    assert advice.risk > 0
    assert advice.text.startswith("No cell is certainly safe, so you must guess.")


def test_a_forced_fifty_fifty_is_called_one():
    advice = hint(position_from("11/HH", 1))
    assert (advice.risk, advice.move.risk, advice.clues) == (0.5, 0.5, {(0, 0), (0, 1)})
    assert "forced 50/50" in advice.text


def test_a_guess_under_a_flag_takes_the_flag_off_first():
    advice = hint(position_from("11/FF", 1))
    assert (advice.move.action, advice.risk) == (Action.UNFLAG, 0.5)
    assert advice.text.endswith("Take its flag off first.")


def test_the_first_click_is_safe_only_if_the_rules_protect_it():
    assert hint(Position(BEGINNER)).text.endswith("The first click is safe.")
    unprotected = Position(BEGINNER.with_first_click(FirstClick.UNPROTECTED))
    assert hint(unprotected).risk == pytest.approx(10 / 81)


def test_following_hints_clears_a_no_guess_board_despite_stray_flags():
    game = Game(BEGINNER, seed=5, dealer=no_guess)
    game.reveal((4, 4))
    for cell in Random(0).sample(sorted(game.position.hidden), 8):
        game.flag(cell)
    assert not any(advice.risk for _, advice in hints_of_a_game(game))
    assert game.status is Status.WON


def test_past_the_budget_it_still_reasons_and_then_estimates(monkeypatch):
    def give_up(position, **options):
        raise TooComplexError

    monkeypatch.setattr(hint_module, "analyze", give_up)
    monkeypatch.setattr(ranking, "count_layouts", give_up)
    assert hint(position_from("HHH/121", 2)).move == Move.reveal((0, 1))
    advice = hint(position_from("1HHH/HHHH/HHHH", 2))
    assert "estimate" in advice.text
    assert 0 < advice.risk < 1 / 3


def test_past_the_quick_budget_a_guess_still_gets_exact_odds(monkeypatch):
    monkeypatch.setattr(hint_module, "_QUICK_BUDGET", 0)
    assert "forced 50/50" in hint(position_from("11/HH", 1)).text


@pytest.mark.parametrize("name", ["beginner_hard_00", "expert_hard_00", "midgame_100x100"])
def test_hints_on_public_positions_are_true(corpus, name):
    position = parse_position((corpus / "positions" / f"{name}.mine").read_text(encoding="utf-8"))
    advice, odds = hint(position), analyze(position)
    assert advice.risk == odds.probability(advice.move.cell)
    assert_every_claim_is_true(advice.text, position, odds.safes, odds.mines)


@pytest.mark.parametrize(("text", "mines"), [("12/HH", 2), ("1H/HH", 3), ("10/00", 1)])
def test_an_impossible_position_gets_no_hint(text, mines):
    with pytest.raises(ContradictionError):
        hint(position_from(text, mines))


@pytest.mark.parametrize(("cell", "status"), [((0, 0), "won"), ((0, 1), "lost")])
def test_a_finished_game_gets_no_hint(cell, status):
    game = Game.from_board(board_from(".*"))
    game.reveal(cell)
    with pytest.raises(IllegalMoveError, match=f"already {status}"):
        hint(game.position)


def test_a_game_in_place_of_its_position_is_named():
    with pytest.raises(TypeError, match=r"game\.position"):
        hint(Game(BEGINNER))
