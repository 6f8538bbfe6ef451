import io
import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import Action, Board, FirstClick, FormatError, Game, Move, Rules, Status
from minesweeper.formats import load_game, save_game
from tests.oracle import board_from

SAMPLE = Path(__file__).parent / "samples" / "game-v1.json"
RECORD = json.loads(SAMPLE.read_text())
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


def load(**changes):
    return load_game(io.BytesIO(json.dumps(RECORD | changes).encode()))


def state(game):
    return game.rules, game.seed, game.board, game.position, list(map(repr, game.history))


def test_the_first_version_still_loads_and_is_written_alike(tmp_path):
    game = load_game(SAMPLE)
    assert str(game) == "01FH\n012H"
    assert (game.seed, game.history[0].reason, game.history[1].kind) == (7, "a corner", "random")
    save_game(game, tmp_path / "game.json")
    assert (tmp_path / "game.json").read_text() == SAMPLE.read_text()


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
        ({"version": 2, "rules": 0}, "version 2, and this release reads version 1: use a newer"),
        ({"format": "other"}, "not a saved game"),
        ({"rules": None}, '"rules" is missing'),
        ({"rules": RECORD["rules"] | {"rows": 10**9}}, "the rules: a board has 1 to 1,000"),
        ({"rules": RECORD["rules"] | {"rows": True}}, '"rows" in the rules must be a whole'),
        ({"seed": -1}, "the seed"),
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


@given(st.sampled_from(sorted(RECORD)), JSON)
def test_any_value_in_any_field_gives_a_game_or_a_format_error(key, value):
    try:
        assert load(**{key: value}).rules.cols == 4
    except FormatError as error:
        assert str(error).isprintable()
