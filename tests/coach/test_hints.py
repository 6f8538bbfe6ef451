from itertools import product
from random import Random

import pytest
from hypothesis import given, settings

from minesweeper import (
    BEGINNER,
    EXPERT,
    Action,
    Board,
    ContradictionError,
    FirstClick,
    Fragment,
    Game,
    HintKind,
    IllegalMoveError,
    Move,
    Position,
    Rules,
    Status,
    TooComplexError,
    analyze,
    hint,
    no_guess,
    rank_moves,
)
from minesweeper.coach import hints as hint_module
from minesweeper.formats import parse_position
from minesweeper.guessers import HINT_EFFORT
from minesweeper.puzzles import NoGuess
from tests.coach.hint_checks import assert_hint_is_true, fewest_steps, hints_of_a_game
from tests.oracle import board_from, layouts, position_from, positions

CROWDED = Rules(rows=8, cols=8, mines=16)
LATE_EXPERT = """
0000002H21112H20001111H222HHHH
0000114H31H12H31012H112H2HHHHH
00001H4H312334H422H2101122HHHH
1100113H201HH4HHH2111111122HHH
H1000011101223H422123H21H2HHHH
110000000000011212H3HH2124HHHH
0011100111000001H34H42113HHH2H
001H1112H10111012H4H3212HH423H
112332H33211H21112H4H3H2222H4H
H21HH22H2H2333H21113H322112HHH
H2122222212HH22H3333222H22H3H2
220112H111334334HHHH11H3H21211
H101H2112H3H3HH4HHH31223110000
111221113H32H4H3343101H1122100
001H212H311112111H1112112HH310
0012H12H200000001111H1002HHH10
"""


@settings(max_examples=300)
@given(positions(max_hidden=10))
def test_a_hint_agrees_with_brute_force(position):
    if position.status is not Status.PLAYING or not position.started:
        return
    advice, fitting = hint(position), layouts(position)
    safes, cell = position.hidden.difference(*fitting), advice.move.cell
    assert advice.risk == pytest.approx(sum(cell in layout for layout in fitting) / len(fitting))
    assert (advice.risk == 0) == bool(safes) == bool(advice.steps)
    assert (advice.kind is HintKind.WRONG_FLAG) == bool(safes & position.flags)
    assert advice.move.action is (Action.UNFLAG if cell in position.flags else Action.REVEAL)
    assert_hint_is_true(advice, position, safes, frozenset.intersection(*fitting))


def test_in_whole_games_every_claim_is_true_and_every_step_follows():
    kinds, too_long = set(), []
    for rules, seed in [(EXPERT, 10), *((CROWDED, seed) for seed in range(6))]:
        for position, advice in hints_of_a_game(Game(rules, seed=seed)):
            odds = analyze(position)
            assert_hint_is_true(advice, position, odds.safes, odds.mines)
            kinds.add(advice.kind)
            too_long.append(len(advice.text) > 240)
    assert sum(too_long) <= len(too_long) / 100
    assert kinds >= {HintKind.ONE_NUMBER, HintKind.COMPARISON, HintKind.MINE_COUNT, HintKind.GUESS}


def test_no_safe_cell_has_a_shorter_proof():
    lengths = set()
    for seed in range(5):
        for position, advice in hints_of_a_game(Game(Rules(rows=5, cols=6, mines=7), seed=seed)):
            pairs = advice.kind is not HintKind.ONE_NUMBER
            if position.started and (fewest := fewest_steps(position, 3, pairs)):
                assert len(advice.steps) == fewest
                lengths.add(fewest)
    assert lengths == {1, 2, 3}


@pytest.mark.parametrize(
    ("text", "mines", "kind", "expected"),
    [
        ("0HHH", 1, "one number", "The 0 at (0, 0) touches no mine, so (0, 1) is safe."),
        (
            "1H1HHH",
            2,
            "one number",
            "The 1 at (0, 0) touches only 1 cell that can hold a mine, so (0, 1) is a mine. "
            "The 1 at (0, 2) already has its mine, so (0, 3) is safe.",
        ),
        ("1F1HHH", 2, "one number", "The 1 at (0, 2) already has its mine, so (0, 3) is safe."),
        (
            "HHHH/11HH",
            2,
            "comparison",
            "This is the 1-1 pattern. The 1 at (1, 1) needs 1 mine and must share it with the 1 at "
            "(1, 0), which has no room elsewhere, so (0, 2) is safe.",
        ),
        (
            "H1HH",
            1,
            "mine count",
            "The mine count leaves 1 mine to find, and the cells around the 1 at (0, 1) must "
            "hold it, so (0, 3) is safe.",
        ),
        (
            "1FHH",
            1,
            "mine count",
            "The mine count is 1, and no mine is left to find, so (0, 2) is safe.",
        ),
    ],
)
def test_the_reason_is_in_plain_words(text, mines, kind, expected):
    advice = hint(position_from(text, mines))
    assert advice.text == str(advice) == advice.move.reason == expected
    assert advice.kind == kind


def test_a_long_proof_is_summed_up_by_the_mines_that_it_finds():
    advice = hint(position_from("1H1" * 3 + "1HHH", 4))
    assert advice.text.startswith("The numbers show that (0, 1), (0, 4) and (0, 7) are mines. The")
    assert len(advice.steps) == 5


def test_of_a_very_long_proof_the_text_has_the_last_step_only():
    advice = hint(position_from("1H1" * 29 + "1HHH", 30))
    assert advice.text == (
        "The proof has 31 steps, and this is the last. "
        "The mine count is 30, and no mine is left to find, so (0, 89) is safe."
    )
    assert advice.mines == {(0, col) for col in range(1, 89, 3)}
    assert advice.mines == {cell for step in advice.steps[:-1] for cell in step.cells}


def test_a_proof_of_many_steps_late_in_an_expert_game_has_a_short_text():
    position = position_from("/".join(LATE_EXPERT.split()), 99)
    advice, odds = hint(position), analyze(position)
    assert len(advice.text) <= 240 < sum(len(step.text) for step in advice.steps)
    assert_hint_is_true(advice, position, odds.safes, odds.mines)


def test_a_front_end_can_draw_a_proof_from_its_fields():
    steps = hint(position_from("HHH/121", 2)).steps
    assert [(step.kind, step.clues, step.cells, step.count) for step in steps] == [
        (HintKind.COMPARISON, {(1, 0), (1, 1)}, {(0, 2)}, 1),
        (HintKind.ONE_NUMBER, {(1, 2)}, {(0, 1)}, 0),
    ]


@pytest.mark.parametrize(("text", "name"), [("HHH/121", "1-2-1"), ("HHHH/1221", "1-2-2-1")])
def test_a_pattern_is_named_and_all_its_numbers_are_highlighted(text, name):
    position = position_from(text, 2)
    advice = hint(position)
    assert advice.pattern == name
    assert advice.text.startswith(f"This is the {name} pattern.")
    assert advice.clues == position.numbers().keys()


def test_a_pattern_is_named_only_if_it_is_the_whole_reason():
    flagged, bare = (hint(position_from(f"H11H/122H/01{mine}H", 3)) for mine in "FH")
    assert flagged.text.startswith("This is the 1-1 pattern, once flagged mines are subtracted.")
    assert (bare.pattern, len(bare.steps)) == (None, 2)
    assert bare.steps[-1] == flagged.steps[-1]
    assert bare.steps[-1].text.startswith("The 2 at (1, 2) already has 1 mine, needs 1 more")
    assert bare.mines == flagged.mines == {(2, 2)}


def test_a_comparison_of_three_numbers_is_told_in_two_steps():
    advice = hint(position_from("H2H1/1HHH", 2))
    assert advice.text == (
        "The 2 at (0, 1) needs 2 mines and must share 1 with the 1 at (1, 0), which has no room "
        "elsewhere, so (0, 2) and (1, 2) hold 1 mine. The 1 at (0, 3) needs 1 mine and must share "
        "it with the cells (0, 2) and (1, 2), which hold 1 mine and have no room elsewhere, so "
        "(1, 3) is safe."
    )


def test_one_number_comes_before_a_pattern():
    assert hint(position_from("HHHHHH/11HHH0", 2)).clues == {(1, 5)}


def test_an_easy_board_is_explained_one_number_at_a_time():
    game = Game(CROWDED, seed=1, dealer=NoGuess("easy"))
    kinds = {advice.kind for _, advice in hints_of_a_game(game)}
    assert kinds - {HintKind.FIRST_CLICK} == {HintKind.ONE_NUMBER}


def test_a_known_mine_needs_no_proof():
    position = Position(Rules(rows=4, cols=4, mines=2), {(0, 0): 1}, known_mines=[(1, 1)])
    advice = hint(position)
    assert advice.text == "The 1 at (0, 0) already has its mine, so (0, 1) is safe."
    assert advice.mines == {(1, 1)}


def test_the_mine_count_on_a_huge_board_sums_up_the_finished_parts():
    mines = {(row, col) for row in range(1, 99, 3) for col in range(1, 99, 3)}
    mines |= {(0, 1), (1, 0)}
    hidden = mines | {(0, 0)}
    board = Board(rows=99, cols=99, mines=mines)
    numbers = {
        cell: board.number(cell) for cell in product(range(99), repeat=2) if cell not in hidden
    }
    advice = hint(Position(Rules(rows=99, cols=99, mines=len(mines)), numbers))
    assert (advice.kind, advice.move.cell) == (HintKind.MINE_COUNT, (0, 0))
    assert len(advice.steps) < 10
    assert advice.mines == mines


def test_a_hint_on_a_piece_of_a_real_game_is_true_of_that_game():
    kinds, rng = set(), Random(0)
    for seed in range(4):
        game = Game(CROWDED, seed=seed)
        for position, _ in hints_of_a_game(game):
            top, left = rng.randrange(4), rng.randrange(4)
            grid = [row[left : left + 5] for row in position.to_grid()[top : top + 5]]
            sides = {"top": top == 0, "left": left == 0, "bottom": top == 3, "right": left == 3}
            piece = Fragment.from_grid(grid, edges=[side for side in sides if sides[side]])
            odds = analyze(piece)
            if not position.started or odds.mines == piece.hidden:
                continue
            advice, mines = hint(piece), {(r - top, c - left) for r, c in game.board.mines}
            kinds.add(advice.kind)
            assert advice.risk == min(odds.probabilities.values())
            assert advice.risk == odds.probability(advice.move.cell)
            assert (piece.assumption in advice.text) == (advice.risk > 0)
            assert all(len(step.cells & mines) == step.count for step in advice.steps)
            assert advice._repr_svg_().startswith("<svg")
    assert kinds >= {HintKind.ONE_NUMBER, HintKind.COMPARISON, HintKind.GUESS}


def test_a_fragment_has_a_pattern_only_where_its_edges_allow_one():
    grid = ["HHH", "11H"]
    assert hint(Fragment.from_grid(grid, hidden="H")).risk > 0
    advice = hint(Fragment.from_grid(grid, hidden="H", edges=["left", "bottom"]))
    assert (advice.pattern, advice.move) == ("1-1", Move.reveal((0, 2)))


def test_a_fragment_with_nothing_to_open_gets_no_hint():
    with pytest.raises(IllegalMoveError, match="no move"):
        hint(Fragment.from_grid(["1H"], hidden="H", edges=["top", "left", "bottom"]))


def test_a_pattern_comes_before_the_mine_count():
    assert hint(position_from("HHHH/11HH", 1)).pattern == "1-1"


def test_full_analysis_comes_last():
    position = position_from("H1HH/HHH1/HH1H", 3)
    advice = hint(position)
    assert advice.kind is HintKind.FULL_ANALYSIS
    assert not any(advice.move.cell in layout for layout in layouts(position))
    assert advice.clues == position.numbers().keys()


def test_a_wrong_flag_comes_before_an_easier_move():
    advice = hint(position_from("0HHHFHH/HHHH111/HHHH100", 3))
    assert advice.move == Move.unflag((0, 4))
    assert advice.text.startswith("The flag on (0, 4) is wrong. ")


def test_a_flag_that_may_be_wrong_proves_nothing():
    advice = hint(position_from("1FH/HHH", 2))
    assert advice.risk > 0
    assert advice.text.startswith("No cell is certainly safe.")


def test_a_guess_gives_its_reason_and_any_safer_cell():
    safer = []
    for seed in range(3):
        for position, advice in hints_of_a_game(Game(CROWDED, seed=seed)):
            if advice.kind is HintKind.GUESS:
                best, lowest = (
                    rank_moves(position, effort=HINT_EFFORT)[0],
                    min(analyze(position).probabilities.values()),
                )
                assert (advice.move.cell, advice.risk) == (best.cell, best.risk)
                assert best.reason in advice.text
                safer.append(lowest < best.risk - 1e-9)
                assert advice.text.endswith(f", at {lowest:.1%}.") == safer[-1]
    assert set(safer) == {True, False}


def test_a_forced_fifty_fifty_is_called_one():
    advice = hint(position_from("11/HH", 1))
    assert (advice.risk, advice.move.risk, advice.clues) == (0.5, 0.5, {(0, 0), (0, 1)})
    assert advice.kind is HintKind.FIFTY_FIFTY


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


def test_past_the_budget_it_still_reasons_and_then_estimates(too_complex):
    assert hint(position_from("HHH/121", 2)).move == Move.reveal((0, 1))
    advice = hint(position_from("1HHH/HHHH/HHHH", 2))
    assert "estimate" in advice.text
    assert 0 < advice.risk < 1 / 3


def test_past_every_budget_a_pair_of_numbers_still_proves_a_cell(too_complex, monkeypatch):
    monkeypatch.setattr(hint_module, "_INFERENCE_BUDGET", 0)
    assert hint(position_from("HHH/121", 2)).pattern == "1-2-1"


def test_past_the_budget_a_fragment_gets_a_proof_or_a_refusal(monkeypatch):
    monkeypatch.setattr(hint_module, "analyze", lambda piece, **_: analyze(piece, budget=0))
    piece = Fragment.from_grid(["HHH", "11H"], hidden="H", edges=["left", "bottom"])
    assert hint(piece).pattern == "1-1"
    with pytest.raises(TooComplexError):
        hint(Fragment.from_grid(["HHHH", "H3HH", "HHHH"], hidden="H"))


def test_past_the_quick_budget_a_guess_still_gets_exact_odds(monkeypatch):
    monkeypatch.setattr(hint_module, "_QUICK_BUDGET", 0)
    assert "forced 50/50" in hint(position_from("11/HH", 1)).text


@pytest.mark.parametrize("name", ["beginner_hard_00", "expert_hard_00", "midgame_100x100"])
def test_hints_on_public_positions_are_true(corpus, name):
    position = parse_position((corpus / "positions" / f"{name}.mine").read_text(encoding="utf-8"))
    advice, odds = hint(position), analyze(position)
    assert advice.risk == odds.probability(advice.move.cell)
    assert_hint_is_true(advice, position, odds.safes, odds.mines)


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


def test_a_notebook_draws_a_hint_and_of_a_huge_board_only_a_part():
    picture = hint(position_from("1H1HHH", 2))._repr_svg_()
    assert picture.startswith("<svg")
    assert "(0, 3) is safe" in picture
    huge = Position(Rules(rows=100, cols=100, mines=9), {(90, 90): 0})
    assert len(hint(huge)._repr_svg_()) < 300_000


@pytest.mark.parametrize(("text", "mines"), [("1F1HHH", 2), ("H1HH", 1), ("H1HH/HHH1/HH1H", 3)])
def test_a_hint_leaves_no_sets_of_cells_cached_on_the_position(text, mines):
    position = position_from(text, mines)
    hint(position)
    assert not any(isinstance(value, frozenset) and value for value in vars(position).values())
