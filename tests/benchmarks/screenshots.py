"""How many screenshots are read exactly, refused or misread, and what one costs.

python -m tests.benchmarks.screenshots corpus FOLDER    # the folder that holds labels.json
python -m tests.benchmarks.screenshots crops FOLDER     # a random part of each picture
python -m tests.benchmarks.screenshots painted COUNT    # needs the painter's fonts
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from random import Random
from time import process_time

from PIL import Image

from minesweeper.core.fragment import SIDES
from minesweeper.screenshots import ScreenshotError, read_screenshot

# Question marks, and the mines and crossed flags of a lost game, are read as hidden.
AS_READ = str.maketrans("?*X", "HHH")


def corpus(folder):
    """Yield each picture's name, the picture and its label."""
    for label in json.loads((Path(folder) / "labels.json").read_text("utf-8")):
        yield label["file"], Path(folder) / label["file"], label


def painted(count):
    """Yield paintings that training never saw, each with the whole of its board in view."""
    from examples.screenshots.painter import deal, paint

    for seed in range(int(count)):
        rng, painting = Random(f"held back {seed}"), None
        while not painting or painting.view != painting.board or any(painting.cover):
            rows = deal(rng, rng.randint(6, 16), rng.randint(6, 20))
            painting = paint(rng, rows, margin=5, largest=48)
        yield str(seed), painting.image, {"cells": rows}


def verdict(picture, label):
    """Return "exact", "refused" or "misread", and the details."""
    try:
        rows = read_screenshot(picture).rows
    except ScreenshotError as error:
        return "refused", str(error).partition(":")[0]
    truth = [row.translate(AS_READ) for row in label["cells"]]
    if (len(rows), len(rows[0])) != (len(truth), len(truth[0])):
        return "misread", f"{len(truth)}x{len(truth[0])} as {len(rows)}x{len(rows[0])}"
    wrong = Counter(
        f"{a} as {b}" for a, b in zip("".join(truth), "".join(rows), strict=True) if a != b
    )
    return ("misread", dict(wrong)) if wrong else ("exact", "")


def crop_verdict(path, label):
    """Cut through the board at random. A false edge is a misread, like a wrong cell."""
    rng, image = Random(path.name), Image.open(path)
    truth = [row.translate(AS_READ) for row in label["cells"]]
    left, top, right, bottom = label["box"]
    width, height = (right - left) / len(truth[0]), (bottom - top) / len(truth)

    def span(start, cell, count, most):
        first = rng.uniform(-2, max(count - 7, 0))
        ends = first, first + rng.uniform(7, 12)
        return [min(max(round(start + cell * end), 0), most) for end in ends]

    x, far_x = span(left, width, len(truth[0]), image.width)
    y, far_y = span(top, height, len(truth), image.height)
    try:
        shot = read_screenshot(image.crop((x, y, far_x, far_y)))
    except ScreenshotError as error:
        return "refused", str(error).partition(":")[0]
    row, col = round((y + shot.box[1] - top) / height), round((x + shot.box[0] - left) / width)
    end_row, end_col = row + len(shot.rows), col + len(shot.rows[0])
    ends = row == 0, col == 0, end_row == len(truth), end_col == len(truth[0])
    if false := shot.edges - {side for side, is_end in zip(SIDES, ends, strict=True) if is_end}:
        return "misread", f"false edges: {sorted(false)}"
    wanted = tuple(line[col:end_col] for line in truth[row:end_row])
    return ("exact", "") if shot.rows == wanted else ("misread", f"{wanted} as {shot.rows}")


def main():
    import resource

    from tests.benchmarks.yardstick import unit

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["corpus", "crops", "painted"])
    parser.add_argument("argument", metavar="FOLDER|COUNT")
    args = parser.parse_args()
    verdicts, seconds = Counter(), []
    for name, picture, label in (painted if args.source == "painted" else corpus)(args.argument):
        start = process_time()
        outcome, details = (crop_verdict if args.source == "crops" else verdict)(picture, label)
        spent = process_time() - start
        verdicts[outcome] += 1
        if details:
            print(f"{name}: {outcome}: {details}", flush=True)
        if args.source == "corpus" and Image.open(picture).size == (1920, 1080):
            seconds.append(spent)
    print(", ".join(f"{verdicts[each]} {each}" for each in ("exact", "refused", "misread")))
    if seconds:
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        mean, most = sum(seconds) / len(seconds) / unit(), max(seconds) / unit()
        print(f"{len(seconds)} of 1920x1080: {mean:,.0f} units on average and {most:,.0f} at most")
        print(f"one unit: {unit() * 1000:.2f} ms; peak memory, all pictures: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
