"""The two kinds of line in a results file: the settings, and a game."""

import json
from math import isfinite
from typing import Any, NoReturn

import attrs

from minesweeper.benchmarking.deals import dealer_name
from minesweeper.benchmarking.experiment import (
    Ending,
    Record,
    Round,
    Setup,
    Trace,
    conditions_of,
    figures_of,
    game_seed,
)
from minesweeper.benchmarking.storage.identity import Identity
from minesweeper.core.position import position_from_rows
from minesweeper.core.rules import Rules, rules_json, whole_number
from minesweeper.errors import StrategyError
from minesweeper.playing.loop import PATIENCE

FORMAT, VERSION = "minesweeper-benchmark", 2
MOST_STRATEGIES = 1_000  # A report compares every pair.
# What reading a line raises if it holds something else.
MISREAD = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)

_RULES_KEYS = ("rows", "cols", "mines", "first_click")
# Version 1 has none of these. Each is left out of a line when it has the value given here.
_LATER_FIGURES = {
    "moves": None,
    "wasted": None,
    "retries": 0,
    "cleared": None,
    "three_bv": None,
    "efficiency": None,
    "redone": 0,
}


@attrs.frozen
class Header:
    """A line of settings. A file starts with one, and gets another when strategies are added."""

    setup: Setup
    dealer: Identity
    strategies: dict[str, Identity]


def settings_of(setup: Setup) -> dict[str, Any]:
    """Return what must match for a run to resume. The games and the time limit need not."""
    return (
        rules_json(setup.rules)
        | {"seed": setup.seed, "method": setup.method}
        | conditions_of(setup)
    )


def header_line(header: Header) -> bytes:
    """Write a line of settings."""
    setup, dealer, strategies = header.setup, header.dealer, header.strategies
    return _line(
        {
            "format": FORMAT,
            "version": VERSION,
            **settings_of(setup),
            "record": setup.record,
            "dealer": dealer_name(setup.dealer),
            "dealer_identity": dealer.text,
            "strategies": {name: one.text for name, one in strategies.items()},
            "python": dealer.python,
            "dealer_stamps": sorted(dealer.stamps),
            "stamps": {name: sorted(one.stamps) for name, one in strategies.items()},
        }
    )


def parse_header(stored: dict[str, Any]) -> Header:
    """Read a line of settings, with stand-ins for the code that it names."""
    if stored["method"] not in ("plain", "weighted"):
        raise ValueError("the method is unknown")
    if not 0 < len(stored["strategies"].keys()) <= MOST_STRATEGIES:
        raise ValueError(f"it must name 1 to {MOST_STRATEGIES:,} strategies")
    rules, start = Rules(**{key: stored[key] for key in _RULES_KEYS}), stored.get("start")
    setup = Setup(
        strategies=dict.fromkeys(stored["strategies"], _Absent("strategy")),
        rules=rules,
        seed=whole_number(stored["seed"]),
        method=stored["method"],
        dealer=_Absent(str(stored["dealer"])),
        start=None if start is None else position_from_rows(rules, start),
        boards_digest=stored.get("boards"),
        patience=whole_number(stored.get("patience", PATIENCE)),
        retries=whole_number(stored.get("retries", 0)),
        record=stored.get("record") is True,
    )

    def identity(text: object, stamps: list[str]) -> Identity:
        return Identity(str(text), frozenset(stamps), stored.get("python"))

    stamps = stored.get("stamps", {})
    return Header(
        setup,
        identity(stored.get("dealer_identity", stored["dealer"]), stored.get("dealer_stamps", [])),
        {name: identity(text, stamps.get(name, [])) for name, text in stored["strategies"].items()},
    )


class _Absent:
    """Stands in for a strategy or a dealer that a file only names."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *_: object) -> NoReturn:
        raise StrategyError(
            "a report from a file has no strategies and no dealer: run with record=True to keep "
            "the games, or call benchmark with this file as out"
        )


def game_line(seed: int, number: int, records: Round) -> bytes:
    """Write a game."""
    results = {name: _plain(record) for name, record in records.items()}
    return _line({"game": number, "seed": game_seed(seed, number), "results": results})


def parse_game(stored: dict[str, Any], seed: int) -> tuple[int, Round]:
    """Read a game's number and records."""
    number = stored["game"]
    if type(number) is not int or number < 0 or stored["seed"] != game_seed(seed, number):
        raise ValueError("a game of another benchmark")
    return number, {name: _record(result) for name, result in stored["results"].items()}


def _plain(record: Record) -> dict[str, Any]:
    plain = {
        key: value for key, value in figures_of(record).items() if value != _LATER_FIGURES.get(key)
    }
    if record.trace:
        plain |= _plain_trace(record.trace)
    if record.weighted_trace:
        plain["weighted"] = _plain_trace(record.weighted_trace)
    return plain


def _plain_trace(trace: Trace) -> dict[str, Any]:
    return {"checksum": trace.checksum} | (
        {"recording": trace.recording} if trace.recording else {}
    )


def _record(stored: dict[str, Any]) -> Record:
    score, guesses, seconds = stored["score"], stored["guesses"], stored["seconds"]
    later = {key: stored[key] for key in _LATER_FIGURES if stored.get(key) is not None}
    figures = [score, guesses, seconds, *later.values()]
    if min(figures) < 0 or not isfinite(sum(figures)) or max(score, later.get("cleared", 0)) > 1:
        raise ValueError("a figure out of range")
    return Record(
        score,
        Ending(stored["ending"]),
        guesses,
        seconds,
        str(stored.get("error") or ""),
        trace=_trace(stored),
        weighted_trace=_trace(stored.get("weighted", {})),
        **later,
    )


def _trace(stored: dict[str, Any]) -> Trace | None:
    if (checksum := stored.get("checksum")) is None:
        return None
    if type(checksum) is not int or not 0 <= checksum < 2**32:
        raise ValueError("a checksum out of range")
    return Trace(checksum, stored.get("recording"))


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode("ascii") + b"\n"
