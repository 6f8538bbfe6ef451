"""The best few moves of a position, and what each wins when it is played out."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from random import Random
from textwrap import fill

import attrs

from minesweeper import (
    Analysis,
    Candidate,
    FirstOf,
    Lookahead,
    Move,
    Position,
    Standing,
    benchmark,
    rank_moves,
)
from minesweeper.cli.progress import show_progress
from minesweeper.render import percent, plural

_WIDTH = 80


@attrs.frozen
class Playouts:
    """How each candidate did on the same layouts, with ``lookahead`` playing on."""

    games: int
    seed: int
    standings: Sequence[Standing]


def top_candidates(analysis: Analysis, most: int) -> list[Candidate]:
    """Return the ranking, cut short or filled up with the safest of the other cells."""
    position, risks = analysis.position, analysis.probabilities
    ranked = list(rank_moves(position))[:most]
    listed = {candidate.cell for candidate in ranked}
    others = [cell for cell in risks if cell not in listed and risks[cell] < 1]
    if extra := nsmallest(most - len(ranked), others, key=risks.__getitem__):
        first, *rest = ranked
        return [first, *rank_moves(position, cells=[one.cell for one in rest] + extra)]
    return ranked


def play_out(
    position: Position, candidates: Sequence[Candidate], games: int, seed: int, workers: int
) -> Playouts:
    """Play weighted games that start with each candidate."""
    players = {str(one.cell): FirstOf(_Opening(one.move), Lookahead()) for one in candidates}
    with show_progress(games) as progress:
        report = benchmark(
            players,
            position.rules,
            games=games,
            seed=seed,
            workers=workers,
            method="weighted",
            progress=progress,
            start=position,
        )
    return Playouts(games, seed, list(report.strategies.values()))


@attrs.frozen
class _Opening:
    """A strategy that makes one reveal, and abstains from then on."""

    move: Move

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        is_made = position.number(self.move.cell) is not None
        return [] if is_made else position.unflag_first([self.move])


def table(candidates: Sequence[Candidate], playouts: Playouts | None) -> Iterator[str]:
    """Yield a line of figures for each candidate, with its reason under it."""

    def line(rank: object, cell: object, *figures: str, played: str) -> str:
        return (
            f"{rank:>3}  {cell!s:<11}{''.join(f'{text:>9}' for text in figures)}  {played}".rstrip()
        )

    def chance(value: float | None) -> str:
        return "-" if value is None else percent(value)

    heading = "played out (95% interval)" if playouts else ""
    yield line("", "cell", "risk", "progress", "score", "wins", played=heading)
    for rank, one in enumerate(candidates):
        played = ""
        if playouts:
            standing = playouts.standings[rank]
            played = f"{standing.win_rate:.1%} ({standing.low:.1%} to {standing.high:.1%})"
        score = "-" if one.score is None else f"{one.score:.3f}"
        figures = percent(one.risk), chance(one.progress), score, chance(one.win_probability)
        yield line(rank + 1, one.cell, *figures, played=played)
        yield fill(one.reason, _WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 7)
    if playouts:
        games = plural(playouts.games, "weighted game")
        yield f"\nEach was played out by lookahead, in {games} on seed {playouts.seed}."


def as_json(candidates: Sequence[Candidate], playouts: Playouts | None) -> list[dict[str, object]]:
    """Return the same figures as :func:`table`, unrounded."""

    def played(rank: int) -> dict[str, object] | None:
        if playouts is None:
            return None
        standing = playouts.standings[rank]
        rates = {"win_rate": standing.win_rate, "low": standing.low, "high": standing.high}
        return {"games": playouts.games, "seed": playouts.seed, **rates}

    return [attrs.asdict(one) | {"playouts": played(rank)} for rank, one in enumerate(candidates)]
