"""How generated pastes are read: ``python -m tests.benchmarks.pastes [COUNT [FIRST_SEED]]``.

Each text is read with no options but its total. One that is refused is tried again as the messages
advise, with a header and its symbols. The status is 1 if any text is misread. With ``cost`` in
place of the count, it times each layout on two sizes of board.
"""

import json
import sys
from collections import Counter
from time import process_time

from minesweeper import FormatError, Game, Rules
from minesweeper.formats import parse_board, parse_position
from minesweeper.formats.files import decode, tidy
from minesweeper.render import to_text
from tests.formats.pastes import paste, read

CAUSES = {
    "can be read as": "a symbol may be zero or hidden",
    "more blank cells": "blanks may have been trimmed, or be a margin",
    "on either side": "blanks may have been trimmed, or be a margin",
    "labels or clues": "short labels may be clues",
    "the grid may be": "two sizes fit: padding, spacing or an empty heading",
}


def cause_of(text, error):
    try:
        is_decoded = decode(text.text.encode(text.encoding)) == tidy(text.text)
    except FormatError:
        is_decoded = False
    if not is_decoded:
        return f"chardet took {text.encoding} for something else"
    return next((cause for words, cause in CAUSES.items() if words in str(error)), "other")


def survey(count=20_000, first=100_000):
    causes, misread, unread = Counter(), [], 0
    for seed in range(first, first + count):
        text = paste(seed)
        if isinstance(found := read(text), FormatError):
            causes[cause_of(text, found)] += 1
            found = read(paste(seed, headed=True)._replace(encoding="utf-8"), symbols=text.symbols)
        if isinstance(found, FormatError):
            unread += 1
        elif found != text.rows:
            misread.append(seed)
    print(f"{count:,} texts from seed {first:,}: {len(misread)} misread", *misread)
    for cause, times in [("refused", causes.total()), *causes.most_common()]:
        print(f"{times:6,} {times / count:6.2%}  {cause}")
    print(f"{unread:6,} {unread / count:6.2%}  still refused in UTF-8, with a header and symbols")
    return bool(misread)


def texts(side):
    game = Game(Rules(rows=side, cols=side, mines=side * side // 7), seed=1)
    game.reveal((side // 2, side // 2))
    rows, mines = str(game), game.rules.mines
    blanks = "\n".join(map(" ".join, rows.replace("0", " ").replace("H", ".").split("\n")))
    for name, text in {
        "plain": rows,
        "labelled": to_text(game.position),
        "blank zeros": f"{side}x{side}\n{blanks}",
        "tabs": "\n".join(map("\t".join, rows.split())),
        "JSON": json.dumps(game.position.to_grid(), indent=2),
    }.items():
        yield name, lambda text=text: parse_position(text, mines=mines)
    yield "board", lambda: parse_board(str(game.board))


def seconds(call):
    start = process_time()
    call()
    return process_time() - start


def cost():
    for (name, small), (_, large) in zip(texts(125), texts(500), strict=True):
        short, long = seconds(small), seconds(large)
        print(f"{name:12} 500x500 in {long:4.1f} s, {long / short / 16:.1f} times as long a cell")


if __name__ == "__main__":
    sys.exit(cost() if sys.argv[1:] == ["cost"] else survey(*map(int, sys.argv[1:])))
