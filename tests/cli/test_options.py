import argparse
import io
import socket

import pytest

from minesweeper import Game
from minesweeper.cli import options
from minesweeper.errors import UsageError
from minesweeper.formats import format_game, load_game, parse_board, parse_position
from tests.cli.command import answer, output, refusal

LINK = "https://davidnhill.github.io/JSMinesweeper/?board=5x3x4&analysis=afadaaaedTbm2SblU"


def position_from(text, *words, monkeypatch):
    parser = argparse.ArgumentParser()
    options.add_position_options(parser)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    return options.position_from("-", parser.parse_args(words))


def test_options_say_what_the_symbols_mean(monkeypatch):
    words = ["--mines", "1", "--zero", "-", "--hidden", "@", "--hidden=~", "--flag=P"]
    assert str(position_from("-1@~\n-1P@", *words, monkeypatch=monkeypatch)) == "01HH\n01FH"


def test_one_symbol_cannot_be_given_two_meanings(monkeypatch):
    with pytest.raises(UsageError, match="both --hidden and --zero"):
        position_from("1.", "--zero=.", "--hidden=.", monkeypatch=monkeypatch)


def test_a_link_stands_for_a_file():
    assert answer("analyze", LINK) == answer("analyze", "-", stdin="5x3x4\n001HH\n012FH\n01HHH")
    assert answer("solve", "--board", "b=32&m=60")["rules"]["mines"] == 2


def test_a_code_too_long_for_a_file_name_is_read():
    assert answer("solve", "--board", "b=5050&m=" + "0" * 500)["status"] == "won"


def test_a_file_comes_before_a_code_of_the_same_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b=32&m=60").write_text("*..")
    assert answer("solve", "--board", "b=32&m=60")["rules"]["mines"] == 1


@pytest.mark.parametrize("command", [["analyze"], ["review"], ["solve", "--board"]])
def test_any_other_address_is_refused_and_nothing_is_downloaded(command, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    monkeypatch.delattr(socket, "getaddrinfo")
    assert "nothing is downloaded" in refusal(*command, "https://example.invalid/game.mine")


@pytest.mark.parametrize("seed", range(4))
def test_what_the_commands_print_reads_back(seed, tmp_path):
    saved = tmp_path / "game.json"
    words = ["--level", "beginner", "--seed", seed, "--strategy", "random", "--save", saved]
    printed = output("solve", *words)
    game = load_game(saved)
    assert str(parse_position(printed)) == str(game.position)
    while len(game.history) > 1:
        game.undo()
    analysis = output("analyze", "-", "--mines", 10, stdin=str(game))
    assert str(parse_position(analysis, mines=10)) == str(game)


def test_the_board_of_a_review_reads_back():
    game = Game.from_board(parse_board("..*./..../..*."))
    game.reveal((0, 0))
    before = game.position
    game.reveal((0, 2))
    assert parse_position(output("review", "-", stdin=format_game(game))) == before
