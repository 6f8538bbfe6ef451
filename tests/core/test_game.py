import pickle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import (
    BEGINNER,
    EXPERT,
    Action,
    Board,
    ContradictionError,
    FirstClick,
    Game,
    GameStarted,
    IllegalMoveError,
    Move,
    Position,
    Rules,
    RulesError,
    Status,
    load_strategy,
    play,
    review,
)
from minesweeper.formats import format_game, parse_game
from tests.oracle import board_from, layouts, number, position_from, positions


def game_from(text):
    return Game.from_board(board_from(text))


class Model:
    """The rules written the slow, obvious way."""

    def __init__(self, board):
        self.mines, self.open, self.flags, self.lost = board.mines, set(), set(), False
        self.cells = {(r, c) for r in range(board.rows) for c in range(board.cols)}

    def around(self, cell):
        return [other for other in self.cells if number([other], cell)]

    def reveal(self, cell):
        if cell in self.open or cell in self.flags:
            return
        if cell in self.mines:
            self.lost = True
            return
        self.open.add(cell)
        if number(self.mines, cell) == 0:
            for other in self.around(cell):
                self.reveal(other)

    def flag(self, cell):
        self.flags |= {cell} - self.open

    def unflag(self, cell):
        self.flags -= {cell}

    def chord(self, cell):
        if cell in self.open and number(self.flags, cell) == number(self.mines, cell):
            for other in self.around(cell):
                self.reveal(other)


@settings(max_examples=200)
@given(st.integers(0, 10**6))
def test_any_moves_agree_with_the_obvious_rules_and_can_be_undone(seed):
    rng = Random(seed)
    rules = Rules(rows=rng.randint(1, 5), cols=rng.randint(4, 6), mines=0)
    cells = rules.cells()
    board = Board(rows=rules.rows, cols=rules.cols, mines=rng.sample(cells, rng.randint(0, 3)))
    game, model = Game.from_board(board), Model(board)
    seen = [game.position]
    while game.status is Status.PLAYING:
        move, was_open = Move(rng.choice(list(Action)), rng.choice(cells)), set(model.open)
        result = game.apply(move)
        getattr(model, move.action.value)(move.cell)
        won = model.open == model.cells - model.mines
        status = Status.LOST if model.lost else Status.WON if won else Status.PLAYING
        assert result.status is game.status is game.position.status is status
        assert game.position.numbers() == {cell: number(model.mines, cell) for cell in model.open}
        assert game.position.flags == (model.mines if won else model.flags)
        assert sorted(result.opened) == sorted(model.open - was_open)
        assert result.changed == (game.position != seen[-1])
        if result.changed:
            seen.append(game.position)
    assert len(game.history) == len(seen) - 1
    for position in seen[-2::-1]:
        game.undo()
        assert (game.position, game.status) == (position, Status.PLAYING)


def test_a_huge_cascade_needs_no_recursion():
    game = Game.from_board(Board(rows=200, cols=200, mines=[(0, 0)]))
    result = game.reveal((199, 199))
    assert (len(result.opened), result.status) == (39_999, Status.WON)


def test_a_safe_first_click_wins_a_board_with_one_safe_cell():
    rules = Rules(rows=3, cols=3, mines=8, first_click=FirstClick.SAFE)
    results = {Game(rules, seed=s).reveal(c).status for s in range(20) for c in rules.cells()}
    assert results == {Status.WON}


def test_an_unprotected_first_click_can_lose():
    rules = BEGINNER.with_first_click(FirstClick.UNPROTECTED)
    assert Status.LOST in {Game(rules, seed=seed).reveal((0, 0)).status for seed in range(50)}


def test_flags_never_win_and_a_win_flags_the_mines():
    game = game_from(".*.")
    assert game.flag((0, 1)).status is Status.PLAYING
    game.unflag((0, 1))
    game.reveal((0, 0))
    assert game.reveal((0, 2)).status is Status.WON
    assert (str(game), game.position.mines_left) == ("1F1", 0)


def test_a_cascade_stops_at_a_flag():
    game = game_from("....*")
    game.flag((0, 2))
    game.reveal((0, 0))
    assert str(game) == "00FHH"
    assert not game.reveal((0, 2)).changed


@pytest.mark.parametrize(
    ("flags", "status"), [([], Status.PLAYING), ([(0, 0)], Status.WON), ([(0, 1)], Status.LOST)]
)
def test_a_chord_trusts_the_flags(flags, status):
    game = game_from("*./..")
    game.reveal((1, 1))
    for cell in flags:
        game.flag(cell)
    result = game.chord((1, 1))
    assert (result.status, result.changed) == (status, bool(flags))
    assert game.position.exploded == ({(0, 0)} if status is Status.LOST else set())


@pytest.mark.parametrize("cell", [(-1, 0), (0, -1), (2, 0), (0, 2), (0.0, 0), "a1", (1,), None])
@pytest.mark.parametrize("action", ["reveal", "flag", "unflag", "chord"])
def test_a_cell_off_the_board_changes_nothing(action, cell):
    game = game_from("*./..")
    with pytest.raises(IllegalMoveError, match=r"off the board|two whole numbers"):
        getattr(game, action)(cell)
    assert (str(game), game.history) == ("HH\nHH", ())


def test_no_move_follows_the_end():
    game = game_from("*.")
    game.reveal((0, 0))
    with pytest.raises(IllegalMoveError, match="already lost"):
        game.flag((0, 1))
    assert (str(game), str(game.board)) == ("XH", "*.")


def test_undoing_the_first_reveal_protects_the_next():
    game = Game(Rules(rows=5, cols=5, mines=15), seed=1)
    game.reveal((0, 0))
    mine = max(game.board.mines)
    assert game.undo() == Move.reveal((0, 0))
    assert game.board is None
    game.reveal(mine)
    assert game.position.number(mine) == 0
    game.undo()
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        game.undo()


@pytest.mark.parametrize("clone", [Game.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_is_independent_and_unobserved(clone):
    events = []
    game = Game(BEGINNER, seed=1, observers=[lambda event: events.append(event)])
    game.flag((8, 8))
    other = clone(game)
    other.reveal((3, 3))
    assert (len(game.history), len(events), game.board) == (1, 2, None)
    game.reveal((3, 3))
    assert (other.position, other.history) == (game.position, game.history)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (board_from("..*"), "the dealer gave"),
        (board_from(".*.."), r"mined \(0, 1\)"),
        (None, "a Board"),
    ],
)
def test_a_dealer_that_breaks_the_rules_changes_nothing(board, message):
    game = Game(Rules(rows=1, cols=4, mines=1), dealer=lambda *_: board)
    with pytest.raises(RulesError, match=message):
        game.reveal((0, 0))
    assert (game.board, game.history, str(game)) == (None, (), "HHHH")


@pytest.mark.parametrize("seed", [-1, 1.5, "7", True])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(RulesError, match="whole number"):
        Game(BEGINNER, seed=seed)


def test_a_drawn_seed_repeats_the_game():
    game = Game(BEGINNER)
    again = Game(BEGINNER, seed=game.seed)
    assert (game.reveal((4, 4)), game.board) == (again.reveal((4, 4)), again.board)


@settings(max_examples=60)
@given(positions(max_hidden=7))
def test_it_takes_just_the_mines_that_brute_force_finds_to_fit(position):
    fitting, cells = layouts(position), position.rules.cells()
    rng = Random(0)
    for mines in [
        *fitting,
        *[frozenset(rng.sample(cells, position.rules.mines)) for _ in range(5)],
    ]:
        if mines in fitting:
            game = Game.from_position(position, mines)
            assert (game.position, game.board.mines, game.history) == (position, mines, ())
            assert game.status is position.status
        else:
            with pytest.raises(ContradictionError):
                Game.from_position(position, mines)


def half_played():
    game = Game(EXPERT, seed=4)
    play(game, load_strategy("safest"))
    moves = game.history
    while len(game.history) > 30:
        game.undo()
    return game, moves[30:]


def test_it_plays_on_as_the_original_game_does():
    original, rest = half_played()
    game = Game.from_position(original.position, original.board)
    assert rest
    for move in rest:
        assert game.apply(move) == original.apply(move)
        assert game.position == original.position


def test_it_is_watched_saved_reviewed_and_undone_from_its_start():
    original, events = half_played()[0], []
    start = original.position
    game = Game.from_position(start, original.board.mines, observers=[events.append])
    play(game, load_strategy("safest"))
    assert (type(events[0]), events[0].position) == (GameStarted, start)
    loaded = parse_game(format_game(game))
    assert (loaded.start, loaded.position, loaded.history) == (start, game.position, game.history)
    assert [move.risk for move in review(loaded).guesses] == [
        m.risk for m in game.history if m.risk
    ]
    for _ in loaded.history:
        loaded.undo()
    assert loaded.position == start
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        loaded.undo()


def test_with_no_open_cell_it_promises_no_protection():
    game = Game.from_position(Position(EXPERT), EXPERT.cells()[:99])
    assert game.rules.first_click is FirstClick.UNPROTECTED
    assert game.reveal((0, 0)).status is Status.LOST


@pytest.mark.parametrize(
    ("mines", "error", "words"),
    [
        ([(0, 1)], ContradictionError, "has 2 mines, not 1"),
        ([(0, 0), (0, 1)], ContradictionError, r"\(0, 0\) is open"),
        ([(0, 2), (0, 3)], ContradictionError, r"the 1 at \(0, 0\) would touch 0 mines"),
        ([(0, 1), (0, 4)], RulesError, "off the board"),
        (Board(rows=2, cols=4, mines=[(0, 1), (0, 3)]), RulesError, "board is 2x4"),
        (2, TypeError, "the cells that hold a mine"),
    ],
)
def test_mines_that_do_not_fit_are_refused_with_the_cause(mines, error, words):
    with pytest.raises(error, match=words):
        Game.from_position(position_from("1HHH", 2), mines)
