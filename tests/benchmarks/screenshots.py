"""How many screenshots are read exactly, refused or misread, and what one costs.

python -m tests.benchmarks.screenshots corpus FOLDER    # the folder that holds labels.json
python -m tests.benchmarks.screenshots painted COUNT    # needs the painter's fonts
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from random import Random
from time import process_time

from PIL import Image

from minesweeper.screenshots import ScreenshotError, read_screenshot

# Question marks, and the mines and crossed flags of a lost game, are read as hidden.
AS_READ = str.maketrans("?*X", "HHH")


def corpus(folder):
    """Yield each picture's name, the picture and its rows."""
    for label in json.loads((Path(folder) / "labels.json").read_text("utf-8")):
        yield label["file"], Path(folder) / label["file"], label["cells"]


def painted(count):
    """Yield paintings that training never saw, each with the whole of its board in view."""
    from examples.screenshots.painter import deal, paint

    for seed in range(int(count)):
        rng, painting = Random(f"held back {seed}"), None
        while not painting or painting.view != painting.board or any(painting.cover):
            rows = deal(rng, rng.randint(6, 16), rng.randint(6, 20))
            painting = paint(rng, rows, margin=5, largest=48)
        yield str(seed), painting.image, rows


def verdict(picture, truth):
    """Return "exact", "refused" or "misread", and the details."""
    try:
        rows = read_screenshot(picture).rows
    except ScreenshotError as error:
        return "refused", str(error).partition(":")[0]
    truth = [row.translate(AS_READ) for row in truth]
    if (len(rows), len(rows[0])) != (len(truth), len(truth[0])):
        return "misread", f"{len(truth)}x{len(truth[0])} as {len(rows)}x{len(rows[0])}"
    wrong = Counter(
        f"{a} as {b}" for a, b in zip("".join(truth), "".join(rows), strict=True) if a != b
    )
    return ("misread", dict(wrong)) if wrong else ("exact", "")


def main():
    import resource

    from tests.benchmarks.yardstick import unit

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["corpus", "painted"])
    parser.add_argument("argument", metavar="FOLDER|COUNT")
    args = parser.parse_args()
    verdicts, seconds = Counter(), []
    for name, picture, truth in (corpus if args.source == "corpus" else painted)(args.argument):
        start = process_time()
        outcome, details = verdict(picture, truth)
        spent = process_time() - start
        verdicts[outcome] += 1
        if details:
            print(f"{name}: {outcome}: {details}", flush=True)
        if isinstance(picture, Path) and Image.open(picture).size == (1920, 1080):
            seconds.append(spent)
    print(", ".join(f"{verdicts[each]} {each}" for each in ("exact", "refused", "misread")))
    if seconds:
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        mean, most = sum(seconds) / len(seconds) / unit(), max(seconds) / unit()
        print(f"{len(seconds)} of 1920x1080: {mean:,.0f} units on average and {most:,.0f} at most")
        print(f"one unit: {unit() * 1000:.2f} ms; peak memory, all pictures: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
