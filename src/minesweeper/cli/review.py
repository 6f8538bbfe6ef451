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

import attrs

from minesweeper.cli.options import Subparsers, add_json_option, print_json, source
from minesweeper.cli.output import PAGE, add_output, check_outputs, show_progress
from minesweeper.coach import Review, ReviewedMove, review
from minesweeper.coach.review_moves import (
    Mistake,
    better_cell,
    cost_text,
    mistakes_to_show,
    play_text,
    risk_text,
)
from minesweeper.coach.review_page import check_fits_a_page
from minesweeper.coach.reviews import ratio
from minesweeper.core.rules import rules_json
from minesweeper.errors import MinesweeperError, UsageError
from minesweeper.formats import Replay, format_position, read_replay
from minesweeper.formats.files import write_atomically
from minesweeper.render import supports_color, to_text
from minesweeper.wording import WIDTH, listed, plural, printable, table, wrapped

Fields = dict[str, Any]

SOME_UNREAD, ALL_UNREAD = 1, 2
# MVF cannot be read, but a player should be told so.
_SUFFIXES = (".avf", ".rmv", ".evf", ".mvf", ".rawvf", ".txt", ".json")
_MAX_ROWS = 16  # Of the picture of a mistake.

_STATISTICS = (
    *("three_bv", "solved_three_bv", "seconds", "three_bv_per_second"),
    *("clicks", "left_clicks", "right_clicks", "chords", "effective_clicks"),
    *("efficiency", "correctness", "throughput", "openings", "islands", "zini", "survival"),
)
_RATIOS = {
    "three_bv_per_second": ("solved_three_bv", "seconds"),
    "efficiency": ("solved_three_bv", "clicks"),
    "correctness": ("effective_clicks", "clicks"),
    "throughput": ("solved_three_bv", "effective_clicks"),
}
_SUMMED = [
    key for key in (*_STATISTICS, "guesses", "mistakes") if key not in (*_RATIOS, "survival")
]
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
    return _review_several(args)


def _review_one(name: str, args: argparse.Namespace) -> None:
    replay = read_replay(source(name))
    if args.html:
        check_fits_a_page(replay.game.rules)  # Before the review, which takes long on such a board.
    result = _reviewed(replay)
    if args.html:
        with show_progress(len(result.moves), "moves drawn") as progress:
            write_atomically(args.html, result.to_html(progress=progress).encode())
    if args.json:
        print_json(_game_fields(result, with_moves=True))
        return
    print(result)
    if moves := [m for m in result.moves if args.all or m.risk or m.verdict.is_mistake]:
        print(f"\n{_moves_table(moves)}")
    if result.mistakes:
        print("\n(Round brackets mark the move, and square ones a better cell.)")
    for mistake in mistakes_to_show(result.moves):
        _print_mistake(mistake)


def _review_several(args: argparse.Namespace) -> int:
    """Print a row for each game and the totals, and return the exit status."""
    games: list[Fields] = []
    errors: list[Fields] = []

    def refuse(name: str, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or str(error)
        errors.append({"file": name, "error": cause})
        _note(f"{name}: {cause}")

    names: dict[str, str] = {}  # By real path, so that no file counts twice in the totals.
    for name in _files(args.files, refuse):
        names.setdefault(os.path.realpath(name), name)
    with show_progress(len(names)) as progress:
        for done, name in enumerate(names.values()):
            progress(done)
            try:
                result = _reviewed(read_replay(source(name)))
            except (MinesweeperError, OSError) as error:
                refuse(name, error)
            else:
                games.append({"file": name} | _game_fields(result, with_moves=args.all))
    if not games:
        return ALL_UNREAD
    if args.json:
        print_json({"games": games, "totals": _totals(games), "errors": errors})
    elif args.csv:
        _print_csv(games)
    else:
        print(_games_table(games))
    return SOME_UNREAD if errors else 0


def _reviewed(replay: Replay) -> Review:
    with show_progress(len(replay.game.history), "moves") as progress:
        return review(replay, progress=progress)


def _game_fields(result: Review, *, with_moves: bool) -> Fields:
    return {
        "status": result.status.value,
        "player": result.player,
        "rules": rules_json(result.rules),
        **{key: getattr(result, key) for key in _STATISTICS},
        "guesses": len(result.guesses),
        "mistakes": len(result.mistakes),
        "mode": result.mode,
        "lives": result.lives,
        **({"moves": list(map(_move_fields, result.moves))} if with_moves else {}),
    }


def _move_fields(move: ReviewedMove) -> Fields:
    fields = {"number": move.number} | attrs.asdict(move, recurse=False)
    del fields["move"]
    return fields | {
        "action": move.move.action.value,
        "cell": move.move.cell,
        "verdict": move.verdict.value,
        "clues": sorted(move.clues),
        "mines": sorted(move.mines),
        "position": move.position and format_position(move.position),
    }


def _totals(games: Sequence[Fields]) -> Fields:
    """Add games up. A ratio is of two sums, over the games that have it."""
    results = Counter(game["status"] for game in games)
    fields: Fields = {"games": len(games), "won": results["won"], "lost": results["lost"]}
    fields |= {key: _sum(games, key) for key in _SUMMED}
    for key, (part, whole) in _RATIOS.items():
        rated = [game for game in games if game[key] is not None]
        fields[key] = ratio(_sum(rated, part), _sum(rated, whole))
    return fields


def _sum(games: Sequence[Fields], key: str) -> float | None:
    known = [game[key] for game in games if game[key] is not None]
    return round(sum(known), 6) if known else None  # Times are given in decimals.


def _moves_table(moves: Sequence[ReviewedMove]) -> str:
    rows = [["move", "time", "", "risk", "best", "verdict"]]
    for move in moves:
        risks = [risk_text(move, r) if move.risk else "-" for r in (move.risk, move.best_risk)]
        cost = "fatal" if move.fatal else cost_text(move)
        verdict = move.verdict.value + (cost and f" <- {cost}")
        rows.append([str(move.number), f"{move.time or 0:.2f}", play_text(move), *risks, verdict])
    if moves[0].time is None:
        return table([[number, *rest] for number, _, *rest in rows], right=(0, 2, 3))
    return table(rows, right=(0, 1, 3, 4))


def _print_mistake(mistake: Mistake) -> None:
    print("", *wrapped(mistake.heading, WIDTH), *wrapped(mistake.move.reason, WIDTH), sep="\n")
    # A column takes its number and two brackets. The row numbers and "(cropped)" take the rest.
    max_cols = (WIDTH - 14) // (len(str(mistake.position.rules.cols - 1)) + 2)
    for window in mistake.windows((_MAX_ROWS, max_cols)):
        picture = to_text(
            mistake.position,
            highlight=mistake.played,
            best=better_cell(mistake.move),
            crop=window.corners,
            color=supports_color(),
        )
        print(f"\n{picture}")


def _games_table(games: Sequence[Fields]) -> str:
    """Lay out the main figures. The names come last, where their widths disturb nothing."""

    def row(result: str, fields: Fields, name: str) -> list[str]:
        figures = ["-" if fields[k] is None else format(fields[k], form) for _, k, form in _COLUMNS]
        return [result, *figures, printable(name)]

    rows, totals = [["result", *(heading for heading, _, _ in _COLUMNS), "file"]], _totals(games)
    for game in games:
        notes = "".join(f" ({game[key]})" for key in ("player", "mode") if game[key])
        result = "unfinished" if game["status"] == "playing" else game["status"]
        rows.append(row(result, game, game["file"] + notes))
    rows.append(row(f"{totals['won']:,} of {totals['games']:,} won", totals, "total"))
    return table(rows, right=range(1, len(_COLUMNS) + 1))


def _print_csv(games: Sequence[Fields]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    rows: list[Fields] = [{} for _ in games]
    for row, game in zip(rows, games, strict=True):
        for key, value in game.items():
            is_name = key in ("file", "player", "mode")
            row |= value if key == "rules" else {key: _as_text(value) if is_name else value}
    writer = csv.DictWriter(sys.stdout, rows[0], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows([*rows, {"file": "total"} | _totals(games)])


def _as_text(name: str) -> str:
    """Put an apostrophe where a spreadsheet would take a name for a formula, a number or a date."""
    name = printable(name)
    return f"'{name}" if _NUMBER_OR_DATE.fullmatch(name) else _FORMULA.sub(r"\1'", name)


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
        elif rest := sorted(set(inside) - set(games)):
            _note(f"left out {plural(len(rest), 'file')} with another ending, such as {rest[0]}")
        yield from map(str, games)


def _walk(folder: str, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """Yield the files at any depth, but no hidden one and no pipe or device."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from (path for path in paths if path.is_file() or not path.exists())


def _note(message: str) -> None:
    print(f"minesweeper: {printable(message)}", file=sys.stderr)
