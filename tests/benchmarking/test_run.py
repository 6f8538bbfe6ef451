import gc
import json
import signal
import subprocess
import sys
import time
import tracemalloc
from collections import Counter

import pytest

from minesweeper import (
    BenchmarkInterrupted,
    Comparison,
    Ending,
    Game,
    GameEnded,
    Move,
    Rules,
    RulesError,
    Status,
    TooComplexError,
    benchmark,
    no_guess,
    play,
)
from minesweeper.benchmarking import referee
from minesweeper.benchmarking import workers as jobs
from minesweeper.coach import grades as verdicts
from tests.agents import SAFEST, SMALL, by_lot, flaky, top_left
from tests.oracle import board_from, layouts

PLAYERS = {"safest": SAFEST, "lot": by_lot}


@pytest.fixture(scope="module")
def report():
    return benchmark(PLAYERS, SMALL, games=40, seed=2)


def scripted(layout, *moves):
    """Return the standing of one game in which these moves are made on this layout."""
    board = board_from(layout)
    rules = Game.from_board(board).rules.with_first_click("safe")
    players = {"it": lambda position, rng: moves}
    return benchmark(players, rules, games=1, dealer=lambda *_: board).strategies["it"]


def reveals(*cols):
    return [Move.reveal((0, col)) for col in cols]


def test_the_figures_are_those_of_a_hand_written_loop(report):
    wins = {
        name: [play(Game(SMALL, seed=2_000_000_000 + i), strategy).won for i in range(40)]
        for name, strategy in PLAYERS.items()
    }
    for name, standing in report.strategies.items():
        assert standing.win_rate == sum(wins[name]) / 40
        assert standing.examples[Ending.WON] == tuple(i for i in range(40) if wins[name][i])[:20]
        assert sum(standing.endings.values()) == 40
        assert 0 < standing.seconds_per_game < standing.slowest_seconds
    (pair,) = report.comparisons
    assert pair.difference == (sum(wins["safest"]) - sum(wins["lot"])) / 40
    assert pair.settled


def test_a_game_does_not_depend_on_the_other_games_or_players(report):
    alone = benchmark({"lot": by_lot}, SMALL, games=15, seed=2).strategies["lot"]
    for ending, numbers in report.strategies["lot"].examples.items():
        assert alone.examples[ending] == tuple(number for number in numbers if number < 15)


def test_pairing_cancels_the_luck_of_the_boards():
    twins = benchmark({"a": SAFEST, "b": SAFEST}, SMALL, games=60)
    (pair,), one = twins.comparisons, twins.strategies["a"]
    assert (pair.difference, pair.settled) == (0, False)
    assert pair.high - pair.low < (one.high - one.low) / 2
    assert "they played every game alike" in str(twins)


def test_equal_scores_from_other_moves_are_not_called_alike():
    def bottom_right(position, rng):
        return [Move.reveal(max(position.hidden))]

    report = benchmark({"a": top_left, "b": bottom_right}, Rules(rows=2, cols=2, mines=0), games=3)
    assert "either may be better" in str(report)


@pytest.mark.parametrize("method", ["plain", "weighted"])
@pytest.mark.parametrize("risk", [0, None, 0.5])
def test_guesses_are_counted_from_the_position_whatever_risk_is_stated(risk, method):
    def two_by_lot(position, rng):
        cells = rng.sample(sorted(position.hidden), 2)
        return [Move.reveal(cell, risk=risk) for cell in cells]

    rules = Rules(rows=3, cols=4, mines=2, first_click="safe")
    report = benchmark({"it": two_by_lot}, rules, games=25, method=method, record=True)
    for row in report.records():
        game, guesses = report.replay("it", row["game"]), 0
        while len(game.history) > 1:
            cell = game.undo().cell
            guesses += any(cell in layout for layout in layouts(game.position))
        assert row["guesses"] == guesses
    assert report.strategies["it"].guesses_per_game > 1


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ((0.02, 0.01, 0.03), "Settled: a beats b by 2.00 points (95% interval +1.00 to +3.00)."),
        ((-0.02, -0.03, -0.01), "Settled: b beats a by 2.00 points (95% interval +1.00 to +3.00)."),
        ((0.01, -0.01, 0.03), "Not settled: a leads b by 1.00 points (95% interval -1.00 to +3"),
        ((0, -0.01, 0.01), "Not settled: a is level with b"),
    ],
)
def test_a_comparison_says_in_words_whether_it_is_settled(figures, words):
    difference, low, high = figures
    pair = Comparison(
        first="a", second="b", difference=difference, low=low, high=high, variance=0.1, alike=False
    )
    assert str(pair).startswith(words)


@pytest.mark.parametrize(
    ("layout", "moves", "ending", "guesses"),
    [
        ("..*", reveals(0), Ending.WON, 0),
        (".*..*", reveals(0, 1), Ending.PROVABLE_MINE, 1),
        ("*...", reveals(1, 0), Ending.NEEDLESS_GUESS, 1),
        ("*...*.....", reveals(1, 0), Ending.WORSE_ODDS, 1),
        ("*...", reveals(1, 3), Ending.WON, 0),
        (".*/..", reveals(0, 1), Ending.BAD_LUCK, 1),
        ("*...", [*reveals(1), Move.flag((0, 2)), Move.chord((0, 1))], Ending.NEEDLESS_GUESS, 1),
    ],
)
def test_a_loss_is_put_down_to_its_last_move(layout, moves, ending, guesses):
    standing = scripted(layout, *moves)
    assert (standing.examples[ending], standing.guesses_per_game) == ((0,), guesses)


def test_causes_agree_with_brute_force():
    rules = Rules(rows=3, cols=4, mines=3, first_click="safe")
    report = benchmark({"lot": by_lot}, rules, games=60)
    examples = report.strategies["lot"].examples
    losses = (Ending.PROVABLE_MINE, Ending.NEEDLESS_GUESS, Ending.WORSE_ODDS, Ending.BAD_LUCK)
    for ending in losses:
        assert examples[ending]
        for number in examples[ending]:
            game = report.replay("lot", number)
            fatal, fitting = game.undo().cell, layouts(game.position)
            mined = Counter(cell for layout in fitting for cell in layout)
            least = min(mined[cell] for cell in game.position.hidden)
            assert (ending is Ending.PROVABLE_MINE) == (mined[fatal] == len(fitting))
            assert (ending is Ending.NEEDLESS_GUESS) == (least == 0 < mined[fatal] < len(fitting))
            assert ending is not Ending.WORSE_ODDS or mined[fatal] > least


def test_a_loss_past_the_analysis_budget_is_not_called_luck(monkeypatch):
    def too_complex(position):
        raise TooComplexError("too many steps")

    monkeypatch.setattr(verdicts, "analyze", too_complex)
    monkeypatch.setattr(referee, "cause_of_loss", referee.cause_of_loss.__wrapped__)
    assert scripted(".*/..", *reveals(0, 1)).endings[Ending.UNJUDGED] == 1


def test_any_game_can_be_replayed_and_watched(report):
    number, events = report.strategies["safest"].examples[Ending.BAD_LUCK][0], []
    replayed = report.replay("safest", number, observers=[events.append])
    game = Game(SMALL, seed=report.game_seed(number))
    play(game, SAFEST)
    assert (replayed.status, replayed.history) == (Status.LOST, game.history)
    assert isinstance(events[-1], GameEnded)


def test_a_replay_that_cannot_be_is_refused(report):
    with pytest.raises(KeyError, match="'safest', 'lot'"):
        report.replay("other", 0)
    with pytest.raises(RulesError, match="numbered from 0"):
        report.replay("lot", -1)
    with pytest.raises(RulesError, match="no weighted games"):
        report.replay("lot", 0, weighted=True)


def test_another_dealer_deals_the_games():
    assert benchmark(PLAYERS, SMALL, games=10, dealer=no_guess).strategies["safest"].win_rate == 1


def test_an_error_is_reported_with_its_traceback_and_its_game():
    report = benchmark({"flaky": flaky, "safest": SAFEST}, SMALL, games=20, seed=1)
    standing = report.strategies["flaky"]
    failure = standing.failures[0]
    assert standing.failed == standing.endings[Ending.RAISED] < 20
    assert report.strategies["safest"].failed == 0
    for words in ("in flaky", "LookupError: lost my place", f"replay('flaky', {failure.game})"):
        assert words in str(report)
    with pytest.raises(LookupError):
        play(Game(SMALL, seed=failure.seed), flaky)


class BrokenFresh:
    def __call__(self, position, rng):
        return []

    def fresh(self):
        raise OSError("no weights file")


@pytest.mark.parametrize(
    ("strategy", "ending", "words"),
    [
        (lambda position, rng: [], Ending.ABSTAINED, "returned no moves"),
        (lambda position, rng: [Move.flag((0, 0))], Ending.STALLED, "opened no cell"),
        (lambda position, rng: [Move.reveal((5, 0))], Ending.ILLEGAL_MOVE, "(5, 0) is off"),
        (lambda position, rng: [(0, 0)], Ending.ILLEGAL_MOVE, "not a Move"),
        (lambda position, rng: None, Ending.ILLEGAL_MOVE, "a list of moves"),
        (lambda position, rng: sys.exit(4), Ending.RAISED, "SystemExit: 4"),
        (BrokenFresh(), Ending.RAISED, "no weights file"),
    ],
)
@pytest.mark.parametrize("method", ["plain", "weighted"])
def test_each_fault_loses_its_game_and_is_named(strategy, ending, words, method):
    standing = benchmark({"it": strategy}, SMALL, games=2, method=method).strategies["it"]
    assert (standing.win_rate, standing.failed, standing.examples[ending]) == (0, 2, (0, 1))
    assert words in standing.failures[0].error


def test_a_call_that_does_not_return_is_pointed_out(monkeypatch, caplog):
    def stuck(position, rng):
        for _ in range(3000):
            if not caplog.records:
                time.sleep(0.01)
        return []

    monkeypatch.setattr(jobs, "WARNING_SECONDS", 0.01)
    benchmark({"mine": stuck}, SMALL, games=1, seed=3)
    assert "game 0 (seed 3000000000) of 'mine' has lasted over 0.01 seconds" in caplog.text
    assert "in stuck" in caplog.text


def test_wasted_moves_and_retries_are_limited_and_counted():
    players = {"repeats": lambda position, rng: [Move.reveal((0, 0))], "flaky": flaky}
    rules = Rules(rows=5, cols=5, mines=12, first_click="safe")
    report = benchmark(players, rules, games=20, patience=3, retries=9)
    repeats, retried = report.strategies.values()
    assert (repeats.wasted_per_game, repeats.endings[Ending.STALLED]) == (3, 20)
    assert retried.retries_per_game > 0 == retried.failed
    assert "wasted moves/game  retries/game" in str(report)


def test_abstaining_has_one_word():
    result = play(Game(SMALL), silent := lambda position, rng: [])
    (row,) = (report := benchmark({"it": silent}, SMALL, games=1, record=True)).records()
    assert str(result) == row["ending"] == "abstained"
    assert "abstained" in str(report)
    assert "stalled" not in str(report)


def test_with_many_strategies_each_is_printed_against_the_best():
    report = benchmark({"a": by_lot, "b": top_left, "best": SAFEST, "c": by_lot}, SMALL, games=8)
    printed = [pair for pair in report.comparisons if str(pair) in str(report)]
    assert (len(report.comparisons), len(printed)) == (6, 3)
    assert all("best" in (pair.first, pair.second) for pair in printed)


def test_a_python_without_threads_or_their_clock_plays_too():
    code = """if True:
        import sys, threading, time
        del time.thread_time
        def refuse(thread):
            raise RuntimeError("can't start new thread")
        threading.Thread.start, sys.modules["multiprocessing"] = refuse, None
        import minesweeper as m
        sys.platform = "emscripten"
        for options in {}, {"workers": 2}, {"time_limit": 1}:
            try:
                print(m.benchmark({"it": m.Safest()}, m.BEGINNER, games=2, **options).games)
            except m.MinesweeperError as error:
                print(error)
    """
    played, workers, limit = subprocess.check_output([sys.executable, "-c", code]).splitlines()
    assert (played, b"no processes" in workers, b"needs a thread" in limit) == (b"2", True, True)


def test_the_dealers_error_is_not_blamed_on_the_strategy():
    with pytest.raises(ZeroDivisionError):
        benchmark(PLAYERS, SMALL, games=1, dealer=lambda *_: 1 / 0)


def test_json_holds_the_figures_and_the_games(report):
    data, standing = json.loads(report.to_json()), report.strategies["safest"]
    safest, lost = data["strategies"]["safest"], standing.examples[Ending.BAD_LUCK][0]
    assert data["rules"] == {"rows": 5, "cols": 5, "mines": 5, "first_click": "opening"}
    assert safest["low"] < safest["win_rate"] == standing.win_rate < safest["high"]
    assert safest["endings"]["bad_luck"]["examples"][0] == {"game": lost, "seed": 2 * 10**9 + lost}
    assert data["comparisons"][0]["settled"] is True


def test_names_and_errors_stay_text_in_a_terminal_and_a_notebook():
    def rude(position, rng):
        raise ValueError("<i>\x1b[2J")

    report = benchmark({"<b>\x1b[31m": rude, "lot": by_lot}, SMALL, games=1)
    page = report._repr_html_()
    assert "<td>&lt;b&gt;" in page
    assert not any(markup in page for markup in ("<b>", "<i>", "\x1b"))
    assert "\x1b" not in str(report)


def test_progress_counts_up_to_the_total():
    told = []
    benchmark({"it": top_left}, SMALL, games=20, progress=told.append)
    assert (told[0], told[-1], told) == (0, 20, sorted(set(told)))
    assert len(told) > 2


def test_ctrl_c_gives_the_report_of_the_games_so_far():
    def press_ctrl_c(done):
        if done >= 10:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(BenchmarkInterrupted, match="win rate") as caught:
        benchmark(PLAYERS, SMALL, games=1000, progress=press_ctrl_c)
    so_far = caught.value.report
    assert 10 <= so_far.games < 1000
    assert so_far == benchmark(PLAYERS, SMALL, games=so_far.games)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_GAMES_PER_JOB", 1)  # Or a job's size would follow the pace.
    rules, held = Rules(rows=1, cols=1, mines=0), {}

    def measure(done):
        if done in (300, 1300):  # By then the interpreter has filled its own caches.
            gc.collect()
            held[done] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        benchmark({"it": top_left}, rules, games=1300, out=tmp_path / "run", progress=measure)
    finally:
        tracemalloc.stop()
    # Keeping even one float for each game would take 32 bytes a game.
    assert held[1300] - held[300] < 16 * 1000


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"games": 0}, RulesError, "games must be a whole number from 1"),
        ({"games": 1e3}, RulesError, "not 1000.0"),
        ({"seed": -1}, RulesError, "seed must be"),
        ({"workers": 0}, RulesError, "workers must be"),
        ({"method": "fast"}, RulesError, "plain or weighted"),
        ({"strategies": {}}, RulesError, "at least one"),
        ({"strategies": [SAFEST]}, TypeError, "by name"),
        ({"strategies": {"it": "safest"}}, TypeError, "use load_strategy"),
        ({"rules": "expert"}, TypeError, "needs Rules"),
        ({"rules": None}, TypeError, "needs Rules"),
        ({"games": None}, TypeError, "how many games"),
        ({"dealer": None}, TypeError, "a dealer is a function"),
        ({"executor": 4}, TypeError, "takes an Executor"),
        ({"patience": 0}, RulesError, "patience must be"),
        ({"retries": -1}, RulesError, "retries must be"),
        ({"time_limit": 0}, RulesError, "seconds above 0"),
        ({"time_limit": "1"}, RulesError, "seconds above 0"),
        ({"time_limit": float("nan")}, RulesError, "seconds above 0"),
        ({"redo_failed": True, "out": None}, RulesError, "only stored games"),
    ],
)
def test_bad_settings_are_refused_before_a_file_is_made(change, error, message, tmp_path):
    settings = {"strategies": PLAYERS, "rules": SMALL, "games": 1, "out": tmp_path / "run"}
    with pytest.raises(error, match=message):
        benchmark(**settings | change)
    assert not (tmp_path / "run").exists()
