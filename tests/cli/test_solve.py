import re
import shlex

import pytest

from minesweeper import (
    BEGINNER,
    EXPERT,
    Game,
    Rules,
    benchmark,
    load_strategy,
    play,
    puzzles,
    review,
)
from minesweeper.formats import load_game
from minesweeper.puzzles import Difficulty, NoGuess
from tests.cli.command import answer, output, refusal, run

SEED = ("--seed", 1)
SMALL = ("solve", "--level", "beginner", *SEED)
CROWDED, RULES = ("--rows", 8, "--cols", 8, "--mines", 28, *SEED), Rules(rows=8, cols=8, mines=28)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_by_default_lookahead_plays_expert_as_it_does_in_the_library():
    game = Game(EXPERT, seed=7)
    play(game, load_strategy("lookahead"))
    told = answer("solve", "--seed", 7)
    assert (told["status"], told["seed"]) == (game.status.value, 7)
    assert told["position"] == str(game.position).splitlines()


def test_a_drawn_seed_repeats_the_game():
    first = answer("solve", "--level", "beginner", "--strategy", "random")
    again = answer("solve", "--level", "beginner", "--strategy", "random", "--seed", first["seed"])
    assert again == first


def test_the_board_and_the_reason_for_each_guess_are_shown():
    game = Game(EXPERT, seed=1)
    play(game, load_strategy("safest"))
    guesses = [move for move in game.history if move.risk]
    text = output("solve", "--seed", 1, "--strategy", "safest")
    assert guesses
    assert [line.split(": ", 1)[1] for line in text.splitlines() if line[:4] == "Move"] == [
        str(move) for move in guesses
    ]
    assert sum(map(text.split("\n\n")[1].count, "F*X")) == 99


def test_the_log_keeps_earlier_games(folder):
    output(*SMALL, "--log", "log.txt")
    once = (folder / "log.txt").read_text()
    output(*SMALL, "--log", "log.txt")
    twice = (folder / "log.txt").read_text()
    assert "seed 1" in once
    assert twice.startswith(once)
    assert twice.count("\n") == 2 * once.count("\n")


def test_the_log_names_the_player_and_a_dealer_that_repeats_the_game(folder):
    told = answer(*SMALL, "--difficulty", "hard", "--log", "log.txt")
    assert (told["status"], told["guesses"]) == ("won", [])
    heading = "seed 1, dealt by NoGuess(Difficulty.HARD), played by lookahead"
    assert heading in (folder / "log.txt").read_text()
    game = Game(BEGINNER, seed=1, dealer=NoGuess(Difficulty.HARD))
    play(game, load_strategy("lookahead"))
    assert str(game.position).splitlines() == told["position"]


def test_a_saved_game_loads_as_it_ended():
    told = answer(*SMALL, "--save", "game.json")
    game = load_game("game.json")
    assert (game.rules, len(game.history)) == (BEGINNER, told["moves"])
    assert str(game.position).splitlines() == told["position"]


def test_a_given_board_is_played_from_the_given_start():
    told = answer("solve", "--board", "-", "--start", 0, 3, stdin="*...\n....\n")
    assert (told["seed"], told["position"][0][1:]) == (None, "100")
    lost = answer("solve", "--board", "-", "--start", 0, 0, stdin="*...\n....\n")
    assert (lost["status"], lost["guesses"][0]["cell"]) == ("lost", [0, 0])


def test_a_code_is_played_from_its_start_as_a_word_a_file_or_a_pipe(folder):
    code = output("generate", "--level", "beginner", "--difficulty", "hard", "--start", 8, 5, *SEED)
    (folder / "code.txt").write_text(code)
    told = answer("solve", "--board", code.strip(), "--save", "game.json")
    assert (told["status"], told["guesses"]) == ("won", [])
    assert told == answer("solve", "--board", "code.txt", "--start", 8, 5)
    assert told == answer("solve", "--board", "-", stdin=code)
    assert review(load_game("game.json")).guesses == ()


def test_another_start_overrides_that_of_a_code():
    told = answer("solve", "--board", "4x3:0,2,u102", "--start", 0, 3)
    assert (told["status"], told["position"]) == ("lost", ["HHHX", "HHHH", "HHHH"])


@pytest.mark.parametrize("start", [(), ("--start", 0, 0)])
def test_a_code_that_its_start_clears_is_won_with_no_move(start):
    assert "Won after 0 moves" in output("solve", "--board", "3x3:0,0,u008", *start)


def test_an_id_that_holds_only_a_seed_is_refused_by_name():
    assert "holds a seed" in refusal("solve", "--board", "9x9n10#12345")


def test_a_given_board_takes_no_options_for_dealing():
    assert "drop --mines" in refusal("solve", "--board", "-", "--mines", 0, stdin="*..")
    assert "drop --difficulty" in refusal("solve", "--board", "-", "--difficulty", "easy")


def test_what_a_strategy_prints_stays_out_of_the_json(folder):
    (folder / "shy.py").write_text("def agent(position, rng):\n    print('hm')\n    return []\n")
    told = answer(*SMALL, "--strategy", "shy.py:agent")
    assert (told["status"], told["stop"]) == ("playing", "abstained")
    assert run(*SMALL, "--strategy", "shy.py:agent")[2] == "hm\n"


def test_a_strategy_that_fails_is_reported_with_its_line(folder):
    (folder / "bad.py").write_text("def agent(position, rng):\n    return 1 / 0\n")
    assert "bad.py, line 2: ZeroDivisionError" in refusal(*SMALL, "--strategy", "bad.py:agent")


def test_a_game_that_a_failure_cut_short_is_saved(folder):
    (folder / "bad.py").write_text("def agent(position, rng):\n    return None\n")
    error = refusal(*SMALL, "--strategy", "bad.py:agent", "--start", 2, 2, "--save", "game.json")
    assert "failed at move 2 of seed 1: a strategy returns a list of moves" in error
    assert [move.cell for move in load_game("game.json").history] == [(2, 2)]


def test_a_refused_command_leaves_an_earlier_save_alone(folder):
    output(*SMALL, "--save", "game.json")
    earlier = (folder / "game.json").read_text()
    assert "off the board" in refusal(*SMALL, "--start", 9, 0, "--save", "game.json")
    crowded = ("--rows", 2, "--cols", 2, "--mines", 1, "--first-click", "safe", "--no-guess")
    assert "minesweeper: found no board" in refusal("solve", *crowded, "--save", "game.json")
    assert (folder / "game.json").read_text() == earlier


@pytest.mark.parametrize("claim", [None, 0, 0.5])
def test_guesses_are_found_from_the_position_whatever_the_strategy_claims(folder, claim):
    (folder / "claims.py").write_text(
        "from minesweeper import Move\n"
        "def agent(position, rng):\n"
        f"    return [Move.reveal(max(position.hidden - {{(0, 3)}}), risk={claim})]\n"
    )
    words = ("solve", "--strategy", "claims.py:agent", "--board", "-", "--start", 0, 0)
    told = answer(*words, stdin=".*.*..")
    # One mine is among the last four cells, and then the 0 in the corner clears its neighbour.
    assert [(guess["cell"], guess["risk"]) for guess in told["guesses"]] == [([0, 5], 1 / 4)]


@pytest.mark.parametrize("mode", ["forgiving", "cruel"])
def test_a_forgiven_guess_is_told_saved_and_logged(folder, mode):
    words = ("solve", *CROWDED, f"--{mode}", "--strategy", "safest")
    text = output(*words, "--save", "game.json", "--log", "log.txt")
    told, events = answer(*words), []
    game = Game(RULES, seed=1, redealer=getattr(puzzles, mode), observers=[events.append])
    play(game, load_strategy("safest"))
    spared = [list(event.cell) for event in events if getattr(event, "spared", False)]
    assert spared == [guess["cell"] for guess in told["guesses"] if guess["forgiven"]] != []
    assert (told["status"], told["mode"], text.count("was forgiven")) == ("won", mode, len(spared))
    assert load_game("game.json").redealer is game.redealer
    assert (folder / "log.txt").read_text().count("spared") == len(spared)


def test_a_needless_guess_is_told_to_have_been_punished():
    words = ("solve", "--level", "beginner", "--seed", 10, "--start", 2, 2, "--strategy", "random")
    assert "A mine was moved there" in output(*words, "--cruel")
    assert answer(*words, "--cruel")["guesses"][-1]["punished"]
    assert not any(guess["punished"] for guess in answer(*words)["guesses"])


def test_each_lost_life_is_told_saved_and_logged(folder):
    words = ("solve", *CROWDED, "--lives", 3, "--strategy", "random")
    text = output(*words, "--save", "game.json", "--log", "log.txt")
    assert re.findall(r"lost a life: (\d) left", text) == ["2", "1", "0"]
    assert sum(guess["lives_lost"] for guess in answer(*words)["guesses"]) == 3
    game = load_game("game.json")
    assert (game.lives, len(game.position.known_mines)) == (3, 2)
    assert (folder / "log.txt").read_text().count("cost a life") == 3


def test_a_given_board_takes_the_modes():
    fifty_fifty = ("solve", "--board", "-", "--start", 0, 0)
    for board in ("..*\n...", "...\n..*"):
        assert answer(*fifty_fifty, "--forgiving", stdin=board)["status"] == "won"
        assert answer(*fifty_fifty, "--lives", 2, stdin=board)["status"] == "won"


def test_modes_that_clash_or_no_lives_are_refused():
    assert "not allowed with" in refusal("solve", "--forgiving", "--cruel")
    assert "lives" in refusal("solve", "--lives", 0)


@pytest.mark.parametrize(
    ("code", "facts"),
    [
        ("4x3:0,2,u102", "3 rows x 4 columns and 2 mines, and needs no guess (medium)"),
        ("4x3:0,2,u103", "3 rows x 4 columns and 3 mines, and needs a guess"),
    ],
)
def test_every_command_that_takes_a_code_says_what_it_holds(folder, code, facts):
    (folder / "code.txt").write_text(f"Try {code} today!")
    assert facts in output("solve", "--board", code)
    assert facts in answer("solve", "--board", "-", stdin=code)["puzzle"]
    assert facts in run("analyze", code, "--json")[2]
    assert facts in run("analyze", "code.txt")[2]
    bench = ("bench", "basic", "--workers", 1, "--games", 2)
    assert facts in run(*bench, "--position", code)[2]
    assert f"and 1 more: The puzzle has {facts}" in run(*bench, "--boards", code, "code.txt")[2]


def test_the_command_that_bench_prints_replays_its_game():
    options = ("--level", "beginner", "--seed", 3, "--games", 2, "--workers", 1)
    *_, promise, command = output("bench", "random", *options).splitlines()
    report = benchmark({"random": load_strategy("random")}, BEGINNER, games=2, seed=3)
    game = report.replay("random", int(promise.split()[-1].rstrip(":")))
    output(*shlex.split(command)[1:], "--save", "game.json")
    assert load_game("game.json").history == game.history
