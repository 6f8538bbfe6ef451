"""Screenshots for tests, drawn with none of the code or fonts that the classifier learned from."""

from PIL import Image, ImageDraw, ImageFont

from minesweeper import BEGINNER, Game, analyze

LIGHT = {"page": "#f4efe6", "hidden": "#4a7fc1", "open": "#dcd8d0", "ink": "#202020"}
DARK = {"page": "#101418", "hidden": "#6b7785", "open": "#262d35", "ink": "#e8e8e8"}
MARGIN = 50


def played(rules=BEGINNER, seed=3):
    """Return a game after its opening, with the mines that are certain flagged."""
    game = Game(rules, seed=seed)
    game.reveal((rules.rows // 2, rules.cols // 2))
    for cell in analyze(game.position).mines:
        game.flag(cell)
    return game


ROWS = tuple(str(played().position).splitlines())


def picture(rows=ROWS, side=28, colors=LIGHT):
    """Draw rows of 0 to 8, H, F and *, with the first cell at (MARGIN, MARGIN)."""
    size = 2 * MARGIN + side * len(rows[0]), 2 * MARGIN + side * len(rows)
    image = Image.new("RGB", size, colors["page"])
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(side * 0.75)
    draw.text((MARGIN, 12), "Mines 10    Time 42", colors["ink"], ImageFont.load_default(16))
    for row, line in enumerate(rows):
        for col, symbol in enumerate(line):

            def at(*shares, x=MARGIN + col * side, y=MARGIN + row * side):
                return [(y if i % 2 else x) + share * side for i, share in enumerate(shares)]

            draw.rectangle(
                at(0.04, 0.04, 0.93, 0.93), colors["hidden" if symbol in "HF" else "open"]
            )
            if symbol == "F":
                draw.polygon(at(0.35, 0.18, 0.78, 0.36, 0.35, 0.55), "#e02020")
                draw.line(at(0.35, 0.18, 0.35, 0.82), "black", max(2, side // 14))
            elif symbol == "*":
                draw.ellipse(at(0.22, 0.22, 0.78, 0.78), colors["ink"])
            elif symbol in "12345678":
                draw.text(at(0.5, 0.5), symbol, colors["ink"], font, "mm")
    return image


def changed(rows, cell, symbol):
    """Return the rows with one cell replaced."""
    row, col = cell
    return (*rows[:row], rows[row][:col] + symbol + rows[row][col + 1 :], *rows[row + 1 :])
