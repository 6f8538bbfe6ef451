import io
import subprocess
import sys
from random import Random

import attrs
import numpy as np
import pytest
from PIL import Image, ImageDraw

from minesweeper import EXPERT, FormatError, IllegalMoveError, RulesError, analyze
from minesweeper.core.fragment import SIDES
from minesweeper.screenshots import ScreenshotError, read_screenshot, reader
from tests.benchmarks import screenshots as benchmark
from tests.screenshots.pictures import DARK, LIGHT, MARGIN, ROWS, changed, picture, played


def saved(image, kind="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return io.BytesIO(stream.getvalue())


@pytest.fixture(scope="module")
def shot():
    return read_screenshot(picture())


def test_a_whole_board_is_read_with_its_edges_and_its_standard_total(shot):
    assert (shot.rows, shot.edges, shot.shown_mines) == (ROWS, set(SIDES), set())
    position = shot.position()
    assert (str(position), position.rules.mines) == (str(played().position), 10)
    assert shot.position(11).rules.mines == 11
    assert shot.fragment(density=0.1).density == 0.1


def test_the_center_of_a_cell_is_its_middle_pixel(shot):
    assert shot.center((2, 7)) == pytest.approx((MARGIN + 7.5 * 28, MARGIN + 2.5 * 28), abs=2)
    with pytest.raises(IllegalMoveError):
        shot.center((9, 0))


def test_a_position_needs_every_edge_and_a_total(shot):
    close = attrs.evolve(shot, edges=frozenset(["top"]))
    for mines in None, 11:
        with pytest.raises(RulesError, match="left, bottom and right"):
            close.position(mines)
    assert close.position(10) == close.position(edges=SIDES) == shot.position()
    with pytest.raises(RulesError, match="8x9 is no standard size"):
        attrs.evolve(shot, rows=ROWS[:8]).position()


@pytest.mark.parametrize("extra", [0, 12])
def test_a_side_that_cuts_the_board_is_no_edge(extra):
    part = read_screenshot(picture().crop((0, 0, MARGIN + 6 * 28 + extra, MARGIN + 7 * 28 + extra)))
    assert (part.rows, part.edges) == (tuple(row[:6] for row in ROWS[:7]), {"top", "left"})
    assert analyze(part.fragment()).safes.isdisjoint(played().board.mines)


def test_a_number_that_no_layout_fits_is_refused_by_name():
    cell = min(cell for cell, number in played().position.clues() if number == 1)
    with pytest.raises(ScreenshotError) as refusal:
        read_screenshot(picture(changed(ROWS, cell, "7")))
    assert cell in refusal.value.cells
    assert str(cell) in str(refusal.value)


def test_a_dialog_over_the_board_is_refused():
    image = picture()
    ImageDraw.Draw(image).rectangle((110, 130, 250, 215), "white", "black")
    ImageDraw.Draw(image).text((130, 160), "Paused", "black", font_size=24)
    with pytest.raises(ScreenshotError):
        read_screenshot(image)


def test_the_mines_of_a_lost_game_are_reported_and_not_trusted():
    game = played()
    mines, rows = game.board.mines - game.position.flags, ROWS
    for cell in mines:
        rows = changed(rows, cell, "*")
    lost = read_screenshot(picture(rows))
    assert (lost.rows, lost.shown_mines) == (ROWS, mines)


def turned():
    tags = Image.Exif()
    tags[0x0112] = 6  # Orientation: turn clockwise to show.
    return saved(picture().rotate(90, expand=True), exif=tags)


def with_alpha(level):
    return np.dstack([picture(), np.full(picture().size[::-1], level, np.uint8)])


SOURCES = {
    "WebP": lambda: saved(picture(), "WEBP", lossless=True),
    "BMP": lambda: saved(picture(), "BMP"),
    "EXIF rotation": turned,
    "array": lambda: np.asarray(picture()),
    "floats": lambda: np.asarray(picture()) / 255,
    "16-bit array": lambda: np.asarray(picture(), np.uint16) * 257,
    "opaque": lambda: with_alpha(255),
    "unused alpha": lambda: with_alpha(0),
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_kind_of_source_gives_the_same_pixels(source):
    assert reader._in_rgb(reader._opened(SOURCES[source]())).tobytes() == picture().tobytes()


def test_16_bit_grey_is_scaled_and_what_is_transparent_is_white():
    grey = Image.fromarray(np.array([[0, 257 * 100, 65_535]], np.uint16))
    assert reader._in_rgb(reader._opened(saved(grey))).getpixel((1, 0)) == (100, 100, 100)
    clear = Image.fromarray(np.array([[[9, 9, 9, 0], [9, 9, 9, 255]]], np.uint8))
    assert np.asarray(reader._in_rgb(clear))[0, :, 0].tolist() == [255, 9]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "side", "scale", "colors"),
    [
        ("JPEG", 28, 0.63, DARK),
        ("GIF", 16, 1, None),
        ("WEBP", 28, 1.37, None),
        ("PNG", 90, 1, DARK),
    ],
)
def test_a_lossy_or_scaled_file_is_read(tmp_path, kind, side, scale, colors):
    image = picture(ROWS, side, *filter(None, [colors]))
    image.resize([round(length * scale) for length in image.size]).save(tmp_path / "shot", kind)
    assert read_screenshot(tmp_path / "shot").rows == ROWS


@pytest.mark.slow
def test_a_small_window_is_found_on_a_busy_screen():
    rows = tuple(str(played(EXPERT).position).splitlines())
    screen = Image.frombytes("RGB", (16, 9), Random(0).randbytes(432)).resize((1920, 1080))
    ImageDraw.Draw(screen).text(
        (20, 20), "for row in range(16): print(row * 30)\n" * 45, font_size=18
    )
    screen.paste(picture(rows, 18), (1111, 555))
    assert read_screenshot(screen).rows == rows


def chart():
    image = picture(["H" * 7] * 5, colors={**LIGHT, "hidden": "white", "page": "grey"})
    for slope in range(-4, 5):
        ImageDraw.Draw(image).line((50, 120 - 15 * slope, 245, 120 + 15 * slope), "navy", 2)
    return image


@pytest.mark.parametrize(
    "image",
    [
        chart(),
        Image.new("RGB", (300, 200), "grey"),
        Image.new("RGB", (1, 1)),
        Image.new("RGB", (900, 28)),
        Image.frombytes("L", (120, 120), Random(0).randbytes(14_400)),
        Image.linear_gradient("L"),
    ],
)
def test_a_picture_with_no_board_is_refused(image):
    with pytest.raises(ScreenshotError, match="no board"):
        read_screenshot(image)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (lambda: io.BytesIO(saved(picture()).read(900)), "damaged"),
        (lambda: io.BytesIO(saved(picture(), "JPEG").read(2000)), "damaged"),
        (lambda: io.BytesIO(b"3x2x1\n11H\nHHH\n"), "no PNG"),
        (lambda: io.BytesIO(), "empty"),
        (lambda: saved(Image.new("1", (7000, 6000))), "40,000,000 pixels"),
        (lambda: np.broadcast_to(np.uint8(0), (7000, 6000)), "40,000,000 pixels"),
        (lambda: np.zeros((3, 50, 50)), "shape"),
        (lambda: np.full((50, 50), np.nan), "levels"),
    ],
)
def test_what_is_no_usable_picture_is_refused(source, cause):
    with pytest.raises(FormatError, match=cause):
        read_screenshot(source())


@pytest.mark.parametrize("missing", ["numpy", "PIL"])
def test_a_missing_library_gives_the_install_command(missing):
    code = f"import sys; sys.modules[{missing!r}] = None; import minesweeper.screenshots"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[screenshots]"' in done.stderr


@pytest.mark.slow
def test_real_screenshots_are_read_or_refused_and_never_misread(corpus):
    pictures = benchmark.corpus(corpus / "screenshots")
    verdicts = {name: benchmark.verdict(path, label) for name, path, label in pictures}
    assert {name: why for name, (outcome, why) in verdicts.items() if outcome == "misread"} == {}
    assert sum(outcome == "exact" for outcome, _ in verdicts.values()) >= 41
