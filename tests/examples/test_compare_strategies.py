import pytest

from minesweeper import Rules, benchmark, load_strategy

pytest.importorskip("matplotlib")

from examples.compare_strategies import main, measure, plot

QUICK = ["--size", "5", "--games", "3", "--workers", "1"]


def test_each_line_is_a_strategys_win_rate_against_density():
    players = {"safest": load_strategy("safest"), "_odd $name$": load_strategy("random")}
    (axes,) = plot(measure(players, size=5, games=4, seed=1, workers=1)).axes
    densest = benchmark(players, Rules(rows=5, cols=5, mines=9), games=4, seed=1)
    assert [text.get_text() for text in axes.get_legend().get_texts()] == list(players)
    for line, standing in zip(axes.lines, densest.strategies.values(), strict=True):
        assert line.get_xydata()[-1].tolist() == [9 / 25, standing.win_rate]


def test_the_script_prints_reports_and_saves_a_picture(tmp_path, capsys):
    main(["basic", *QUICK, "--out", str(tmp_path / "rates.png")])
    assert (tmp_path / "rates.png").read_bytes().startswith(b"\x89PNG")
    assert "win rate" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [("nobody", "unknown"), ("--out a.doc", "picture format"), ("--out no/a.png", "no folder")],
)
def test_a_slip_is_named_before_any_game(words, message, capsys):
    with pytest.raises(SystemExit):
        main([*words.split(), *QUICK])
    out, err = capsys.readouterr()
    assert (out, message in err) == ("", True)
