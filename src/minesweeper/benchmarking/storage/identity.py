"""Telling whether a strategy or a dealer is the one that a stored run played."""

import sys
from contextlib import suppress
from enum import Enum, auto

import attrs

from minesweeper.analysis.odds import analyze
from minesweeper.benchmarking.experiment import Setup
from minesweeper.benchmarking.storage.contents import declared_identity
from minesweeper.benchmarking.storage.digest import Digest
from minesweeper.core.board import uniform
from minesweeper.strategies.loading.names import FileStrategy
from minesweeper.strategies.protocol import Strategy, fresh

UNIFORM = "uniform"

# For each digest that play in this process left behind, the digests that it grew from.
_worn_from: dict[str, set[str]] = {}


@attrs.frozen
class Identity:
    """Who a strategy or a dealer is."""

    text: str
    """What it declares, or else the digest of its code and state."""
    stamps: frozenset[str] = frozenset()
    """Digests of the data files and the versions of the packages that it was seen to reach."""
    python: str | None = sys.implementation.cache_tag
    """The bytecode that was digested. A file from 1.0.0 has None, as its digests prove nothing."""
    declared: bool = False
    whole: bool = True
    """False if it holds something that could not be looked into, such as a socket."""


class Likeness(Enum):
    """What two identities show."""

    SAME = auto()
    CHANGED = auto()
    UNSURE = auto()
    """Only playing stored games again can tell."""


def compare(stored: Identity, now: Identity) -> Likeness:
    """Say whether the one at hand is the one that was stored."""
    if now.declared:
        return Likeness.SAME if now.text == stored.text else Likeness.CHANGED
    if now.python != stored.python:
        return Likeness.UNSURE
    if now.text != stored.text:
        return Likeness.UNSURE if stored.text in _worn_from.get(now.text, ()) else Likeness.CHANGED
    return Likeness.SAME if now.whole and stored.stamps <= now.stamps else Likeness.UNSURE


def note_wear(before: Identity, after: Identity) -> None:
    """Remember that a change came from play alone, as when a cache fills or a counter runs."""
    if after.text != before.text:
        _worn_from.setdefault(after.text, set()).update(
            _worn_from.get(before.text, ()), [before.text]
        )


def identity_of(strategy: Strategy) -> Identity:
    """Return a strategy's identity, as it stands at the start of a game."""
    if isinstance(strategy, FileStrategy):
        strategy = strategy.strategy
    if (declared := declared_identity(strategy)) is not None:
        return Identity(declared, declared=True)
    player = strategy
    with suppress(Exception, SystemExit):  # Then each game will fail, and show why.
        player = fresh(strategy)
    return _digested(strategy, player)


def dealer_identity(setup: Setup) -> Identity:
    """Return the identity of what places the mines."""
    if setup.start is not None and setup.start.started:
        return _digested(analyze)  # Another release may draw other layouts.
    declared = UNIFORM if setup.dealer is uniform else declared_identity(setup.dealer)
    return _digested(setup.dealer) if declared is None else Identity(declared, declared=True)


def _digested(*roots: object) -> Identity:
    digest = Digest(roots)
    return Identity(digest.text, digest.stamps, whole=digest.whole)
