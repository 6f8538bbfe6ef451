import io
import json
import pickle
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import (
    BEGINNER,
    Action,
    Board,
    FirstClick,
    FormatError,
    Game,
    Move,
    Position,
    Rules,
    Status,
    load_strategy,
    no_guess,
    play,
    uniform,
)
from minesweeper.core.game import rewound
from minesweeper.formats import (
    format_game,
    load_game,
    parse_game,
    read_replay,
    save_game,
    saved_games,
)
from minesweeper.puzzles import NoGuess, cruel, forgiving
from tests.oracle import board_from

SAMPLE = Path(__file__).parent / "samples" / "game-v1.json"
RECORD = json.loads(SAMPLE.read_text())
SAMPLE_2 = SAMPLE.with_name("game-v2.json")
RECORD_2 = json.loads(SAMPLE_2.read_text())
SAMPLE_3 = SAMPLE.with_name("game-v3.json")
RECORD_3, SHOWN_3 = json.loads(SAMPLE_3.read_text()), "01HKHH\n01HHHH\n013HHH\n002HHH"
NEW_KEYS = {"version": 3, "dealer": "uniform", "redealer": None, "lives": 1}
CELLS = st.tuples(st.integers(0, 3), st.integers(0, 4))
MOVES = st.builds(
    Move,
    st.sampled_from(Action),
    CELLS,
    reason=st.sampled_from(["", "why", 'a "b"\n\x1b \u96f7 \ud800']),
    risk=st.none() | st.floats(0, 1),
    at_random=st.booleans(),
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def load(record=RECORD, /, **changes):
    return load_game(io.BytesIO(json.dumps(record | changes).encode()))


def state(game):
    moves = list(map(repr, game.history))
    return game.rules, game.seed, game.board, game.start, game.position, game.status, moves


def test_the_first_version_loads_whole(tmp_path):
    game = load_game(SAMPLE)
    assert str(game) == "01FH\n012H"
    assert (game.seed, game.history[0].reason, game.history[1].kind) == (7, "a corner", "random")
    save_game(game, tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text()) == RECORD | NEW_KEYS


@given(st.sampled_from([*FirstClick, None]), st.integers(0, 99), st.lists(MOVES, max_size=12))
def test_a_saved_game_is_restored_exactly(tmp_path_factory, first_click, seed, moves):
    if first_click is None:
        game = Game.from_board(Board(rows=4, cols=5, mines=[divmod(seed % 20, 5)]))
    else:
        game = Game(Rules(rows=4, cols=5, mines=3, first_click=first_click), seed=seed)
    for move in moves:
        if game.status is Status.PLAYING:
            game.apply(move)
    path = tmp_path_factory.getbasetemp() / "game.json"
    save_game(game, path)
    assert state(load_game(path)) == state(game)


def test_the_mines_do_not_depend_on_the_seed():
    assert load(seed=8).board == load(seed=None).board == board_from("..*./...*")


def test_a_restored_game_can_be_undone_pickled_and_played_on():
    game = pickle.loads(pickle.dumps(load_game(SAMPLE)))
    assert game.reveal((0, 3)).status is Status.WON
    while game.history:
        game.undo()
    assert game.reveal((0, 2)).status is not Status.LOST  # A first click is protected again.


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"version": 4, "rules": 0},
            "version 4, and this release reads versions 1 to 3: use a",
        ),
        ({"format": "other"}, "not a saved game"),
        ({"rules": None}, '"rules" is missing'),
        ({"rules": RECORD["rules"] | {"rows": 10**9}}, "the rules: a board has 1 to 1,000"),
        ({"rules": RECORD["rules"] | {"rows": True}}, '"rows" in the rules must be a whole'),
        ({"seed": -1}, "a seed is"),
        (NEW_KEYS | {"lives": 0}, "lives must be"),
        ({"mines": None}, "must list its mines"),
        ({"mines": [[0, 2]]}, "say 2 mines, but 1 are listed"),
        ({"mines": [[0, 2], [0, 2]]}, "listed twice"),
        ({"mines": [[0, 0], [0, 2]]}, "move 1: .* first click protects"),
        ({"status": "won"}, "the moves give 'playing'"),
        ({"moves": RECORD["moves"] * 2}, r"move 4: reveal \(0, 0\) changes nothing"),
        ({"moves": [{"action": "dig", "cell": [0, 0]}]}, "move 1: 'dig' is not"),
        ({"moves": [{"action": "reveal", "cell": [9, 0]}]}, "move 1: .* off the board"),
        ({"moves": [{"action": "reveal", "cell": [0, 0], "risk": 2}]}, "move 1: a risk"),
    ],
)
def test_a_broken_record_is_refused_with_its_cause(changes, message):
    with pytest.raises(FormatError, match=message):
        load(**changes)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{\n"a": }', "line 2 is not valid JSON"),
        (b'{"seed": 1, "seed": 2}', "'seed' appears twice"),
        pytest.param(b"[" * 10**6, "nested too deeply", id="deep"),
        pytest.param(b"9" * 10**5, "number too long", id="long number"),
    ],
)
def test_broken_json_is_refused(data, message):
    with pytest.raises(FormatError, match=message):
        load_game(io.BytesIO(data))


@given(
    st.sampled_from([RECORD, RECORD_2, RECORD_3]),
    st.sampled_from(sorted(RECORD_2 | RECORD_3)),
    JSON,
)
def test_any_value_in_any_field_gives_a_game_or_a_format_error(record, key, value):
    try:
        assert load(record, **{key: value}).rules.cols == record["rules"]["cols"]
    except FormatError as error:
        assert str(error).isprintable()


def test_the_second_version_loads_whole():
    replay = read_replay(SAMPLE_2)
    game = replay.game
    assert (str(game.start), str(game)) == ("01HH\n01HF", "01FH\n012F")
    assert (replay.times, replay.player) == ((0, 1.25), "Zo\xeb")
    again = json.loads(format_game(game, times=replay.times, player=replay.player))
    assert again == RECORD_2 | NEW_KEYS | {"dealer": None}


def test_the_first_version_gives_no_meaning_to_the_keys_of_the_second():
    moves = [move | {"time": "noon"} for move in RECORD["moves"]]
    text = json.dumps(RECORD | {"start": "Monday", "player": 7, "moves": moves})
    replay = read_replay(io.BytesIO(text.encode()))
    assert (state(replay.game), replay.times, replay.player) == (state(load()), None, "")


@given(st.integers(0, 99), st.lists(MOVES, max_size=12), st.integers(0, 12))
def test_a_game_that_began_at_a_position_is_restored_and_undone_to_there(seed, moves, cut):
    def after(game, moves):
        for move in moves:
            if game.status is Status.PLAYING:
                game.apply(move)
        return game

    rules = Rules(rows=4, cols=5, mines=3, first_click="safe")
    earlier = after(Game(rules, seed=seed), moves[:cut])
    board = earlier.board or board_from("*..../...../..*../....*")
    game = after(Game.from_position(earlier.position, board), moves[cut:])
    restored = parse_game(format_game(game))
    assert state(restored) == state(game)
    while restored.history:
        restored.undo()
    assert (restored.position, restored.board) == (game.start, board)


@pytest.mark.parametrize("start", [{(0, 0): 1}, {(0, 0): 1, (0, 2): 1}])
def test_a_start_is_kept_even_with_no_move_made(start):
    position = Position(Rules(rows=1, cols=3, mines=1, first_click="safe"), start)
    game = Game.from_position(position, [(0, 1)])
    assert state(parse_game(format_game(game))) == state(game)


def timed(*times):
    return [move | {"time": time} for move, time in zip(RECORD_2["moves"], times, strict=True)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": ["01HH"]}, "the start must be 2 rows of 4 symbols"),
        ({"start": ["01HH", "01H*"]}, "each 0 to 8, H, F, X or K"),
        ({"start": ["02HH", "01HF"]}, r"does not fit the mines: the 2 at \(0, 1\)"),
        ({"mines": None, "moves": []}, "must list its mines"),
        ({"player": 7}, '"player" in the record must be text'),
        ({"moves": timed(0, "1")}, "move 2: a time is the seconds"),
        ({"moves": [*timed(0, 1), {"action": "reveal", "cell": [0, 3]}]}, "3 moves but 2 times"),
    ],
)
def test_a_broken_addition_is_refused_with_its_cause(changes, message):
    with pytest.raises(FormatError, match=message):
        load(RECORD_2, **changes)


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([0, 1], "3 moves but 2 times"),
        ([0, 2, 1], "move 3: the clock goes back"),
        ([-1, 0, 1], "move 1: a time is the seconds"),
        ([0, 1, float("nan")], "move 3: a time is the seconds"),
        ([1.8e9] * 3, "move 1: a time is the seconds since the game began"),
    ],
)
def test_times_that_do_not_fit_are_refused_and_the_file_is_kept(times, message, tmp_path):
    path = tmp_path / "game.json"
    path.write_text("earlier")
    with pytest.raises(FormatError, match=message):
        save_game(load(), path, times=times)
    assert path.read_text() == "earlier"


@pytest.mark.parametrize("kind", [io.StringIO, io.BytesIO])
def test_a_game_is_saved_to_a_stream_that_stays_open(kind):
    stream = kind()
    save_game(load(), stream)
    assert json.loads(stream.getvalue()) == RECORD | NEW_KEYS


def test_a_dealer_deals_what_the_record_does_not_hold():
    original = Game(BEGINNER, seed=5, dealer=no_guess)
    fresh = parse_game(format_game(original), dealer=no_guess)
    original.reveal((4, 4))
    undone = load_game(io.BytesIO(format_game(original).encode()), dealer=no_guess)
    assert undone.board == original.board
    for game in original, undone:
        game.undo()
    plain = Game(BEGINNER, seed=5)
    for game in original, fresh, undone, plain:
        game.reveal((0, 0))
    assert original.board == fresh.board == undone.board != plain.board


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: save_game(load().position, "game.json"), "only a Game can be saved, not Position"),
        (lambda: save_game("game.json", load()), "only a Game can be saved, not str"),
        (lambda: format_game(read_replay(SAMPLE)), "not Replay: pass its .game"),
        (lambda: format_game(load(), player=None), "a player is given by name"),
        (lambda: parse_game(SAMPLE), "the text that format_game returns"),
        (lambda: load_game(SAMPLE, dealer="uniform"), "a dealer is a function"),
    ],
)
def test_a_wrong_argument_is_named_in_one_sentence(mistake, message):
    with pytest.raises(TypeError, match=message):
        mistake()


@pytest.mark.parametrize(
    ("item", "count", "message"),
    [
        ('{"action": "flag", "cell": [0, 0]},', 500_001, "500,001 moves, .* may have 500,000"),
        ("[],", 3_000_001, "too many for a game"),
    ],
)
def test_too_long_a_record_is_refused_before_it_is_parsed(item, count, message):
    with pytest.raises(FormatError, match=message):
        parse_game('{"moves": [' + item * count)  # Parsing would find that it has no end.


def test_a_game_that_could_not_be_loaded_is_not_saved(monkeypatch):
    game = load()
    monkeypatch.setattr(saved_games, "MAX_MOVES", 2)
    with pytest.raises(FormatError, match="3 moves, and a saved game may have 2"):
        format_game(game)


RULES = Rules(rows=2, cols=5, mines=2, first_click="safe")
BOARD = board_from(".*.../....*")
GAMES = {
    "dealt": lambda: Game(BEGINNER, seed=3),
    "given a board": lambda: Game.from_board(BOARD),
    "given numbers": lambda: Game.from_position(Position(RULES, {(0, 0): 1}), BOARD),
    "given flags alone": lambda: Game.from_position(Position(RULES, flags=[(1, 1)]), BOARD),
}


@pytest.mark.parametrize("kind", GAMES)
def test_a_rewound_game_starts_and_ends_as_the_first_did(kind):
    game = GAMES[kind]()
    start = game.position
    play(game, load_strategy("safest"))
    again = rewound(game)
    assert (again.position, again.history, again.seed) == (start, (), game.seed)
    for move in game.history:
        again.apply(move)
    assert (again.position, again.board) == (game.position, game.board)


def test_rewinding_does_not_deal_again():
    deals = []

    def counted(rules, first, rng):
        deals.append(first)
        return uniform(rules, first, rng)

    game = Game(BEGINNER, seed=1, dealer=counted)
    game.reveal((4, 4))
    rewound(game).reveal((4, 4))
    assert deals == [(4, 4)]


def test_the_third_version_loads_whole_and_is_written_alike():
    game = load_game(SAMPLE_3)
    assert (str(game), game.lives, game.lives_left) == (SHOWN_3, 3, 2)
    assert (game.dealer, game.redealer) == (NoGuess("easy"), cruel)
    assert format_game(game) == SAMPLE_3.read_text()


@pytest.mark.parametrize("dealer", [uniform, no_guess, *map(NoGuess, ["easy", "medium", "hard"])])
def test_a_built_in_dealer_is_restored(dealer):
    game = Game(BEGINNER, seed=5, dealer=dealer, redealer=forgiving, lives=2)
    loaded = parse_game(format_game(game))
    assert (loaded.dealer, loaded.redealer, loaded.lives) == (dealer, forgiving, 2)
    game.reveal((4, 4)), loaded.reveal((4, 4))
    assert loaded.board == game.board


def test_a_users_own_dealer_is_asked_for_only_when_it_is_needed():
    def no_guess(rules, first, rng):  # Not the built-in one, though it has its name.
        return uniform(rules, first, rng)

    game = Game(BEGINNER, seed=5, dealer=no_guess)
    with pytest.raises(FormatError, match="load it with dealer="):
        parse_game(format_game(game))
    assert parse_game(format_game(game), dealer=no_guess).dealer is no_guess
    game.reveal((4, 4))
    loaded = parse_game(format_game(game))
    assert format_game(loaded) == format_game(game)
    loaded.undo()
    with pytest.raises(FormatError, match="load it with dealer="):
        loaded.reveal((0, 0))


def test_a_users_own_redealer_is_needed_to_play_on_but_not_to_review():
    redealer = partial(forgiving)
    game = Game(BEGINNER, seed=5, redealer=redealer)
    game.reveal((4, 4))
    text = format_game(game)
    with pytest.raises(FormatError, match="load it with redealer="):
        parse_game(text)
    assert parse_game(text, redealer=redealer).redealer is redealer
    assert read_replay(io.BytesIO(text.encode())).game.position == game.position
    play(game, load_strategy("safest"))
    assert parse_game(format_game(game)).status is Status.WON


def test_older_versions_give_no_meaning_to_the_keys_of_the_third():
    game = load(RECORD_2, dealer=7, redealer="Ada", lives="nine")
    assert (game.redealer, game.lives) == (None, 1)
