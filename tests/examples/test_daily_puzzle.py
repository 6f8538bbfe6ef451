import sys
from datetime import date, timedelta

import pytest

from examples.daily_puzzle import daily, main
from minesweeper.puzzles import Puzzle

MONDAY = date(2027, 3, 1)


def test_each_day_has_its_own_puzzle_and_the_week_gets_harder():
    week = [daily(MONDAY + timedelta(days)) for days in range(7)]
    grades = [puzzle.difficulty.value for puzzle in week]
    assert grades == ["easy"] * 3 + ["medium"] * 2 + ["hard"] * 2
    assert len({puzzle.code for puzzle in week}) == 7
    assert daily(MONDAY) == week[0]


def test_the_script_prints_the_code_and_no_mine(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["daily_puzzle.py", "2027-03-01"])
    main()
    title, *board, code = capsys.readouterr().out.splitlines()
    assert title == "Monday 2027-03-01: easy, 40 mines"
    assert Puzzle.from_code(code) == daily(MONDAY)
    assert "*" not in "".join(board)


def test_a_bad_date_is_named(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["daily_puzzle.py", "2027-02-30"])
    with pytest.raises(SystemExit):
        main()
    assert "2027-02-30" in capsys.readouterr().err
