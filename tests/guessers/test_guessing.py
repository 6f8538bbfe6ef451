"""Each idea behind ``lookahead`` and ``champion``, against brute force."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings

from minesweeper import (
    EXPERT,
    Board,
    FirstClick,
    Game,
    Lookahead,
    Position,
    Rules,
    analyze,
    load_strategy,
    play,
    solve_endgame,
)
from minesweeper.analysis import components
from minesweeper.analysis.budget import Budget
from minesweeper.analysis.endgame import regions, solve_region
from minesweeper.analysis.odds import odds_of
from minesweeper.guessers import outlook as outlook
from minesweeper.guessers.fifty_fifty import coin_flips, defused, forced_guesses
from minesweeper.guessers.outlook import ONE_MOVE, close_calls, prospect, second_look, shortlist
from tests.oracle import guesses, layouts, number, position_from, stuck_position, wins_by_first_cell


def plenty():
    return Budget(10**9)


def guess_of(agent, position):
    return agent(position, Random(0))[-1]


@settings(max_examples=150)
@given(guesses())
def test_a_forced_guess_is_a_best_move(position):
    for move in forced_guesses(odds_of(analyze(position))):
        wins, _ = wins_by_first_cell(position)
        assert wins[move.cell] == max(wins.values())


@pytest.mark.parametrize(
    ("text", "mines", "forced"),
    [("11/HH", 1, True), ("HH1/HH2/12H", 3, True), ("1H/HH/HH", 2, False), ("1HH/HHH", 2, False)],
    ids=["a pair", "a box behind a mine", "three cells", "a pair with witnesses"],
)
def test_a_forced_guess_says_so(text, mines, forced):
    reason = guess_of(Lookahead(), position_from(text, mines)).reason
    assert reason.startswith("forced 50/50") == forced


def test_every_kind_of_forced_guess_comes_up_in_play():
    kinds = Counter()
    for seed in range(400):
        if position := stuck_position(seed, 5, 6, 8, most_hidden=14):
            analysis = analyze(position)
            odds = odds_of(analysis)
            in_pairs = {i for f in coin_flips(odds) if len(f.heads) == 1 for i in f.heads + f.tails}
            for move in forced_guesses(odds):
                kinds[odds.grid.index(move.cell) in in_pairs, move.risk == 0.5] += 1
                survivors = analysis.outcomes(move.cell).values()
                assert sum(map(best_wins, survivors)) == best_wins(analysis)
    assert len(kinds) == 3


def best_wins(analysis):
    if analysis.layouts == 1:
        return 1
    return analysis.layouts * solve_endgame(analysis.position).win_probability


@settings(max_examples=100)
@given(guesses())
def test_no_other_cell_can_tell_the_sides_of_a_coin_flip_apart(position):
    analysis, possible, cells = analyze(position), set(layouts(position)), position._grid.cells
    for flip in coin_flips(odds_of(analysis)):
        heads, tails, witnesses = ({cells[index] for index in part} for part in flip[:3])
        matching = [mines for mines in possible if heads | witnesses <= mines and not tails & mines]
        for mines in matching:
            flipped = mines - heads | tails
            assert flipped in possible
            for cell in position.hidden - mines - flipped:
                assert number(mines, cell) == number(flipped, cell)
        owners = {odds_of(analysis).owners.get(index) for index in sum(flip[:3], ())}
        if len(owners) == 1 and None not in owners:
            assert flip.chance == len(matching) / len(possible)


def test_an_untouched_corner_defuses_two_pairs_and_a_box():
    position = Position(EXPERT, {(0, 0): 1})
    risk = analyze(position).probability((15, 29))
    shares = defused(coin_flips(odds_of(analyze(position))))
    pair, box = risk**3 * (1 - risk), risk**3 * (1 - risk) ** 2
    assert shares[position._grid.index((15, 29))] == pytest.approx(2 * pair + box)
    assert position._grid.index((8, 15)) not in shares


@settings(max_examples=60)
@given(guesses())
def test_a_prospect_foresees_what_brute_force_finds(position):
    analysis, possible = analyze(position), layouts(position)
    for cell in sorted(position.hidden - analysis.mines):
        found = prospect(odds_of(analysis), position._grid.index(cell), 0.0, plenty())
        survived = [mines for mines in possible if cell not in mines]
        assert found.safety == pytest.approx(len(survived) / len(possible))
        for chance, then in found.outcomes:
            shown = then.odds.view[position._grid.index(cell)]
            left = [mines for mines in survived if number(mines, cell) == shown]
            risks = {c: sum(c in mines for mines in left) / len(left) for c in position.hidden}
            del risks[cell]
            assert chance == pytest.approx(len(left) / len(survived))
            assert len(then.safes) == list(risks.values()).count(0)
            doubts = [min(risk, 0.5) for risk in risks.values() if 0 < risk < 1]
            assert then.risks[0] == pytest.approx(min(doubts, default=0))


@settings(max_examples=60)
@given(guesses())
def test_the_shortlist_leaves_out_dead_cells_and_prunes_no_better_one(position):
    analysis, possible = analyze(position), layouts(position)
    live = [
        position._grid.index(cell)
        for cell in position.hidden
        if len({number(mines, cell) for mines in possible if cell not in mines}) > 1
    ]
    listed = shortlist(odds_of(analysis), {}, 99, plenty())
    scores = [prospect(odds_of(analysis), cell, 0.0, plenty()).score(ONE_MOVE) for cell in live]
    assert {found.cell for found in listed} <= set(live)
    assert [found.score(ONE_MOVE) for found in listed[:1]] == sorted(scores)[-1:]


def test_a_second_look_goes_to_distinct_close_calls_and_adds_only_its_own_signs():
    analysis = analyze(Position(EXPERT, {(0, 0): 1}))
    ranked = shortlist(odds_of(analysis), {}, 12, plenty(), margin=1)
    scores = [found.score(ONE_MOVE) for found in close_calls(ranked, 3)]
    assert len(set(scores)) == len(scores) > 1
    deeper = second_look(ranked[0], plenty())
    assert deeper.signs[:4] == ranked[0].signs[:4]
    assert deeper.signs.next_guess < 0


@settings(max_examples=60)
@given(guesses())
def test_in_a_small_endgame_the_agent_makes_a_best_move(position):
    wins, _ = wins_by_first_cell(position)
    assert wins[guess_of(Lookahead.champion(), position).cell] == max(wins.values())


def test_a_narrow_search_claims_no_more_than_can_be_won():
    outcomes = Counter()
    for seed in range(40):
        if position := stuck_position(seed, 4, 5, 5, most_hidden=14):
            analysis = analyze(position)
            region = regions(odds_of(analysis), plenty())[-1]
            narrow, full = (
                solve_region(odds_of(analysis), region, plenty(), width) for width in (1, None)
            )
            assert full.perfect
            assert narrow.chance == full.chance if narrow.perfect else narrow.chance <= full.chance
            outcomes[narrow.perfect, narrow.chance == full.chance] += 1
    assert len(outcomes) == 3


def test_the_champion_plays_a_whole_small_game_perfectly():
    rules = Rules(rows=3, cols=3, mines=3, first_click=FirstClick.SAFE)
    dealt = [mines for mines in layouts(Position(rules)) if (0, 0) not in mines]
    games = [
        Game(rules, dealer=lambda *_, m=mines: Board(rows=3, cols=3, mines=m)) for mines in dealt
    ]
    wins = sum(play(game, load_strategy("champion")).won for game in games)
    assert Fraction(wins, len(dealt)) == Fraction(33, 56)


def test_what_was_played_before_changes_no_guess():
    def reasons(seed):
        game = Game(EXPERT.with_first_click(FirstClick.SAFE), seed=seed)
        play(game, Lookahead.champion())
        return [(move, move.reason) for move in game.history]

    warm = [reasons(seed) for seed in range(6)]
    for seed in range(6):
        components._cache.clear()
        outlook._from_the_book.cache_clear()
        assert reasons(seed) == warm[seed]


def test_without_the_steps_to_look_ahead_it_takes_the_safest_cell(monkeypatch):
    monkeypatch.setattr(outlook, "STEPS_PER_CANDIDATE", 0)
    monkeypatch.setattr(outlook, "_BOOK_DEPTH", 0)
    assert guess_of(Lookahead(), Position(EXPERT, {(0, 0): 1})).reason == "no cell is safer"


@pytest.mark.parametrize("field", ["candidates", "second_looks", "endgame_layouts"])
def test_an_effort_out_of_range_is_refused(field):
    with pytest.raises(ValueError, match=field):
        Lookahead(**{field: -1})
    with pytest.raises(TypeError, match=field):
        Lookahead(**{field: 2.5})


@pytest.mark.parametrize(
    ("text", "best", "safest", "wins"),
    [
        ("23211HH/HHH12HH/23212HH/00113HH/001H2HH", (0, 5), (0, 6), (5, 4, 10)),
        ("01H102H/12H212H/HH3H111/HHH3200/HHHH100", (2, 0), (4, 0), (4, 3, 12)),
    ],
)
def test_the_riskier_guesses_in_the_manual_win_more(text, best, safest, wins):
    position = position_from(text, 8)
    assert guess_of(Lookahead(endgame_layouts=0), position).cell == best
    assert guess_of(load_strategy("safest"), position).cell == safest
    analysis = analyze(position)
    won = [sum(map(best_wins, analysis.outcomes(cell).values())) for cell in (best, safest)]
    assert (*won, analysis.layouts) == wins
