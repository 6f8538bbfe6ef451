import pytest
from PIL import Image

from examples import window_bot
from tests.examples import sgt_mines

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not sgt_mines.IS_INSTALLED, reason="needs sgt-mines, Xvfb and xdotool"),
]


@pytest.fixture
def window():
    with sgt_mines.screen(), sgt_mines.window_of("9x9n10#1") as window:
        yield window


def test_it_wins_a_game_of_a_real_program(window):
    assert sgt_mines.is_won(window_bot.play(window), 10)


def test_it_clicks_nothing_outside_its_window_or_after_a_refusal(window, monkeypatch, capsys):
    sent, xdotool = [], window_bot.xdotool
    monkeypatch.setattr(window_bot, "xdotool", lambda *words: sent.extend(words) or xdotool(*words))
    with pytest.raises(window_bot.StoppedError, match="outside the window"):
        window_bot.click(window, 900, 700)
    monkeypatch.setattr(window_bot, "capture", lambda window: Image.new("RGB", (200, 200)))
    assert window_bot.main([str(window)]) == 2
    assert "no board" in capsys.readouterr().err
    assert "mousemove" in sent
    assert "click" not in sent
