from pathlib import Path

from minesweeper import Game
from minesweeper.formats import parse_position, save_game
from tests.cli.command import answer, output, refusal
from tests.oracle import board_from

REPLAY = Path(__file__).parents[1] / "formats" / "samples" / "game.rawvf"


def saved(folder, layout, *cells):
    game = Game.from_board(board_from(layout))
    for cell in cells:
        game.reveal(cell)
    save_game(game, folder / "game.json")
    return folder / "game.json"


def test_a_replay_gets_its_moves_and_its_speed():
    fields = answer("review", REPLAY)
    assert (fields["status"], fields["three_bv"], fields["three_bv_per_second"]) == ("won", 2, 2)
    assert [move["action"] for move in fields["moves"]] == ["reveal", "flag", "chord"]
    assert "1.00 s, 2.00 3BV/s" in output("review", REPLAY)


def test_a_mistake_is_shown_with_its_position_and_a_better_cell(tmp_path):
    path = saved(tmp_path, "*...", (0, 1), (0, 0))
    text = output("review", path)
    assert "Move 2, reveal (0, 0): needless guess. Its risk was 50.0%, and (0, 3) was safe." in text
    assert "(#)1 #[#]" in text
    assert "lost by a mistake" in text
    position = answer("review", path)["moves"][1]["position"]
    assert parse_position(position).numbers() == {(0, 1): 1}


def test_a_loss_on_a_necessary_guess_is_bad_luck(tmp_path):
    assert "lost to bad luck" in output("review", saved(tmp_path, "*.", (0, 0)))


def test_moves_that_risk_nothing_are_listed_on_request():
    assert "reveal (0, 0)" not in output("review", REPLAY)
    assert "reveal (0, 0)" in output("review", REPLAY, "--all")


def test_a_players_name_stays_text():
    text = output("review", "-", stdin=REPLAY.read_text().replace(": player", ": \x1b[2J\x07me"))
    assert "Player: \\x1b[2J\\x07me\n" in text


def test_a_bad_file_gets_one_line(tmp_path):
    assert "not a replay or a saved game" in refusal("review", "-", stdin="hello")
    assert "missing.avf" in refusal("review", tmp_path / "missing.avf")
