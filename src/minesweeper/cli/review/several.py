"""Reviewing many files, where one that cannot be read must not stop the rest."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from minesweeper import MinesweeperError, review
from minesweeper.cli.options import print_json, source
from minesweeper.cli.progress import show_progress
from minesweeper.cli.review.fields import Fields, game_fields, move_fields, totals
from minesweeper.cli.review.rows import print_csv, print_table
from minesweeper.errors import UsageError
from minesweeper.formats import read_replay
from minesweeper.helpers.wording import listed, plural, printable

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
