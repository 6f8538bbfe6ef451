"""``minesweeper review``: grade replays and saved games."""

import argparse
import csv
import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from minesweeper.cli.options import Subparsers, add_json_option, print_json, source
from minesweeper.cli.output import show_progress
from minesweeper.cli.overwriting import PAGE, add_output, check_outputs
from minesweeper.coach import Review, ReviewedMove, review
from minesweeper.coach.graded_game import ratio
from minesweeper.coach.review_page import check_fits_a_page
from minesweeper.coach.review_text import Explanation, explained_mistakes, play_of, risk_text
from minesweeper.core.rules import rules_json
from minesweeper.errors import MinesweeperError, UsageError
from minesweeper.formats import format_position, read_replay
from minesweeper.formats.files import write_atomically
from minesweeper.render import supports_color, to_text
from minesweeper.wording import WIDTH, listed, plural, printable, wrapped


def register(subparsers: Subparsers) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "review",
        help="tell a game's mistakes from its luck",
        description="Grade each move of a game by what the player could see. "
        "Several files, or a folder, give a row for each game, with totals.",
    )
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="a saved game, a RAWVF, AVF, RMV or EVF replay, or a folder of them; - for stdin",
    )
    add("--all", action="store_true", help="list the moves that risked nothing too")
    add_output(parser, "--html", kind=PAGE, help="write a page that steps through the game")
    add("--csv", action="store_true", help="print a row for each game, for a spreadsheet")
    add_json_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Print the review of one game, or a row for each of several."""
    check_outputs(args, args.files)
    name, *others = args.files
    is_one_game = not others and (name == "-" or not Path(name).is_dir())
    if args.json and args.csv:
        raise UsageError("give --json or --csv, but not both")
    if is_one_game and not args.csv:
        _review_one(name, args)
        return 0
    if args.html:
        raise UsageError("--html shows one game: name one file, and leave out --csv")
    if args.all and not args.json:
        raise UsageError("a row for each game lists no moves: leave out --all, or use --json")
    return review_several(args)


def _review_one(name: str, args: argparse.Namespace) -> None:
    replay = read_replay(source(name))
    if args.html:
        check_fits_a_page(replay.game.rules)  # Before the review, which takes long on such a board.
    result = review(replay)
    if args.html:
        write_atomically(args.html, result.to_html().encode())
    if args.json:
        print_json(game_fields(result) | {"moves": move_fields(result)})
    else:
        print("\n\n".join(report(result, every_move=args.all)))


Fields = dict[str, Any]

_STATISTICS = (
    *("three_bv", "solved_three_bv", "seconds", "three_bv_per_second"),
    *("clicks", "left_clicks", "right_clicks", "chords", "effective_clicks"),
    *("efficiency", "correctness", "throughput", "openings", "islands", "zini", "survival"),
)
_SUMMED = (
    *("three_bv", "solved_three_bv", "seconds", "guesses", "mistakes"),
    *("clicks", "left_clicks", "right_clicks", "chords", "effective_clicks"),
    *("openings", "islands", "zini"),
)
_RATIOS = {
    "three_bv_per_second": ("solved_three_bv", "seconds"),
    "efficiency": ("solved_three_bv", "clicks"),
    "correctness": ("effective_clicks", "clicks"),
    "throughput": ("solved_three_bv", "effective_clicks"),
}


def game_fields(review: Review) -> Fields:
    """Return what is said of a game as a whole."""
    return {
        "status": review.status.value,
        "player": review.player,
        "rules": rules_json(review.rules),
        **{name: getattr(review, name) for name in _STATISTICS},
        "guesses": len(review.guesses),
        "mistakes": len(review.mistakes),
    }


def move_fields(review: Review) -> list[Fields]:
    """Return what is said of each move."""
    return [
        {
            "number": move.number,
            "action": move.move.action.value,
            "cell": move.move.cell,
            "time": move.time,
            "verdict": move.verdict.value,
            "risk": move.risk,
            "best_risk": move.best_risk,
            "best": move.best,
            "exact": move.exact,
            "position": move.position and format_position(move.position),
            "fatal": move is review.fatal,
            "caused_by": move.caused_by,
        }
        for move in review.moves
    ]


def totals(games: Sequence[Fields]) -> Fields:
    """Add games up. A ratio is of two sums, over the games that have it."""
    results = Counter(game["status"] for game in games)
    fields: Fields = {"games": len(games), "won": results["won"], "lost": results["lost"]}
    fields |= {name: _sum(games, name) for name in _SUMMED}
    for name, (part, whole) in _RATIOS.items():
        rated = [game for game in games if game[name] is not None]
        fields[name] = ratio(_sum(rated, part), _sum(rated, whole))
    return fields


def _sum(games: Sequence[Fields], name: str) -> float | None:
    known = [game[name] for game in games if game[name] is not None]
    return round(sum(known), 6) if known else None  # Times are given in decimals.


_KEY = "(Round brackets mark the move, and square ones a better cell.)"
_MOST_ROWS = 16


def report(review: Review, *, every_move: bool) -> Iterator[str]:
    """Yield the summary, the table of moves, and each mistake."""
    yield str(review)
    listed = [move for move in review.moves if every_move or move.risk or move.verdict.is_mistake]
    if listed:
        yield _table(listed, review.fatal)
    if review.mistakes:
        yield _KEY
    for mistake in explained_mistakes(review):
        yield from _mistake(mistake)


def _table(moves: Sequence[ReviewedMove], fatal: ReviewedMove | None) -> str:
    def line(number: object, time: str, play: str, risk: str, best: str, verdict: str) -> str:
        clock = "" if moves[0].time is None else f"{time:>8}"
        return f"{number:>4}{clock}  {play:<17}{risk:>7}{best:>7}  {verdict}"

    rows = [line("move", "time", "", "risk", "best", "verdict")]
    for move in moves:
        risk, best = (risk_text(move, r) if move.risk else "-" for r in (move.risk, move.best_risk))
        verdict = move.verdict.value + " <- fatal" * (move is fatal)
        rows.append(line(move.number, f"{move.time or 0:.2f}", play_of(move), risk, best, verdict))
    return "\n".join(rows)


def _mistake(mistake: Explanation) -> Iterator[str]:
    why = [f"Why: {mistake.advice.text}"] if mistake.advice else []
    paragraphs = [f"{mistake.heading} {mistake.text}", *why]
    yield "\n".join(line for paragraph in paragraphs for line in wrapped(paragraph, WIDTH))
    # A column takes its number and two brackets. The row numbers and "(cropped)" take the rest.
    most_cols = (WIDTH - 14) // (len(str(mistake.position.rules.cols - 1)) + 2)
    for window in mistake.windows((_MOST_ROWS, most_cols)):
        yield to_text(
            mistake.position,
            highlight=mistake.played,
            best=mistake.best,
            crop=window.corners,
            color=supports_color(),
        )


# Each column's heading, its key and its format.
_COLUMNS = (
    ("time", "seconds", ".2f"),
    ("3BV", "solved_three_bv", ","),
    ("3BV/s", "three_bv_per_second", ".2f"),
    ("clicks", "clicks", ","),
    ("eff.", "efficiency", ".0%"),
    ("guesses", "guesses", ","),
    ("mistakes", "mistakes", ","),
)
# Where a spreadsheet would begin a formula. In many countries, a semicolon also begins a cell.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")
_NUMBER_OR_DATE = re.compile(r"[\s.($]*\d[\d\s.,:/%)eE+-]*|true|false", re.IGNORECASE)


def print_table(games: Sequence[Fields], totals: Fields) -> None:
    """Print the main figures. The names come last, where their widths disturb nothing."""
    results = ["unfinished" if game["status"] == "playing" else game["status"] for game in games]
    rows = [
        ["result", *(heading for heading, _, _ in _COLUMNS), "file"],
        *([result, *_figures(g), _name(g)] for result, g in zip(results, games, strict=True)),
        [f"{totals['won']:,} of {totals['games']:,} won", *_figures(totals), "total"],
    ]
    first, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    for result, *figures, name in rows:
        print(result.ljust(first), *map(str.rjust, figures, widths), name, sep="  ")


def _figures(fields: Fields) -> list[str]:
    return ["-" if fields[key] is None else format(fields[key], form) for _, key, form in _COLUMNS]


def _name(game: Fields) -> str:
    return printable(f"{game['file']} ({game['player']})" if game["player"] else game["file"])


def print_csv(games: Sequence[Fields], totals: Fields) -> None:
    """Print every figure, in UTF-8."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    rows = list(map(_flat, games))
    writer = csv.DictWriter(sys.stdout, rows[0], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows([*rows, {"file": "total"} | totals])


def _flat(game: Fields) -> Fields:
    row: Fields = {}
    for key, value in game.items():
        row |= value if key == "rules" else {key: value}
    return row | {key: _as_text(game[key]) for key in ("file", "player")}


def _as_text(name: str) -> str:
    """Put an apostrophe where a spreadsheet would take a name for a formula, a number or a date."""
    name = printable(name)
    return f"'{name}" if _NUMBER_OR_DATE.fullmatch(name) else _FORMULA.sub(r"\1'", name)


SOME_UNREAD, ALL_UNREAD = 1, 2
_MANY = 50
# MVF cannot be read, but a player should be told so.
_SUFFIXES = (".avf", ".rmv", ".evf", ".mvf", ".rawvf", ".txt", ".json")


def review_several(args: argparse.Namespace) -> int:
    """Print a row for each game and the totals, and return the exit status."""
    games: list[Fields] = []
    errors: list[Fields] = []

    def refuse(name: str, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or str(error)
        errors.append({"file": name, "error": cause})
        _note(f"{name}: {cause}")

    for name in _with_progress(_each_once(_files(args.files, refuse))):
        try:
            result = review(read_replay(source(name)))
        except (MinesweeperError, OSError, ModuleNotFoundError) as error:
            refuse(name, error)
        else:
            moves = {"moves": move_fields(result)} if args.all else {}
            games.append({"file": name} | game_fields(result) | moves)
    if not games:
        return ALL_UNREAD
    if args.json:
        print_json({"games": games, "totals": totals(games), "errors": errors})
    else:
        (print_csv if args.csv else print_table)(games, totals(games))
    return SOME_UNREAD if errors else 0


def _files(names: Iterable[str], refuse: Callable[[str, Exception], None]) -> Iterator[str]:
    """Yield the names, with each folder replaced by the games in it."""
    for name in names:
        if name == "-" or not Path(name).is_dir():
            yield name
            continue
        inside = sorted(_walk(name, lambda error: refuse(error.filename, error)))
        games = [path for path in inside if path.suffix.lower() in _SUFFIXES]
        if not games:
            refuse(name, UsageError(f"no file in this folder ends in {listed(_SUFFIXES, 'or')}"))
        elif others := sorted(set(inside) - set(games)):
            _note(
                f"left out {plural(len(others), 'file')} with another ending, such as {others[0]}"
            )
        yield from map(str, games)


def _walk(folder: str, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """Yield the files at any depth, but no hidden one and no pipe or device."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from (path for path in paths if path.is_file() or not path.exists())


def _each_once(names: Iterable[str]) -> list[str]:
    """Drop a file that was already named, since it would count twice in the totals."""
    first_names: dict[str, str] = {}
    for name in names:
        first_names.setdefault(os.path.realpath(name), name)
    return list(first_names.values())


def _with_progress(names: list[str]) -> Iterator[str]:
    """Yield the names, and show how far it has come if there are enough to wait for."""
    if len(names) < _MANY:
        yield from names
        return
    with show_progress(len(names)) as update:
        update(0)
        for done, name in enumerate(names, 1):
            yield name
            update(done)


def _note(message: str) -> None:
    print(f"minesweeper: {printable(message)}", file=sys.stderr)
