"""Laying a report out for people, as text and as HTML."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

from minesweeper.benchmarking.experiment import Ending, Setup
from minesweeper.benchmarking.reporting.standings import Comparison, Standing
from minesweeper.helpers.wording import plural, printable

# A paragraph, or a table whose first row is its header.
Block = str | list[list[str]]

_GAMES_SHOWN = 5
_FAILURES_SHOWN = 3
_MOST_STRATEGIES_IN_PAIRS = 3
_CAUSES = {
    Ending.PROVABLE_MINE: "opened a provable mine",
    Ending.NEEDLESS_GUESS: "guessed while a safe cell existed",
    Ending.WORSE_ODDS: "took worse odds than it had to",
    Ending.BAD_LUCK: "bad luck",
    Ending.UNJUDGED: "too complex to judge",
    Ending.STALLED: "stalled",
    Ending.ILLEGAL_MOVE: "moved illegally",
    Ending.RAISED: "raised an error",
    Ending.ABSTAINED: "abstained",
    Ending.TIMED_OUT: "timed out",
}


def heading(setup: Setup, games: int) -> Block:
    """Say what was played."""
    where = " from a position" if setup.start else " on given boards" if setup.boards_digest else ""
    return f"{setup.rules}: {plural(games, f'{setup.method} game')}{where}, seed {setup.seed}"


def standings(strategies: Mapping[str, Standing]) -> Block:
    """Give each strategy's figures."""
    header = ["strategy", "win rate", "95% interval", "guesses/game", "CPU ms/game", "slowest ms"]
    return [header] + [
        [
            printable(name),
            f"{one.win_rate:.2%}",
            f"{one.low:.2%} to {one.high:.2%}",
            f"{one.guesses_per_game:.2f}",
            f"{1000 * one.seconds_per_game:,.2f}",
            f"{1000 * one.slowest_seconds:,.1f} (game {one.slowest_game})",
        ]
        for name, one in strategies.items()
    ]


def comparisons(strategies: Mapping[str, Standing], pairs: Sequence[Comparison]) -> Block:
    """Compare every pair of a few strategies, or else each with the best."""
    if len(strategies) <= _MOST_STRATEGIES_IN_PAIRS:
        return "\n".join(map(str, pairs))
    best = max(
        strategies, key=lambda name: (strategies[name].win_rate, strategies[name].cleared or 0)
    )
    against = [pair for pair in pairs if best in (pair.first, pair.second)]
    against.sort(key=lambda pair: abs(pair.difference))
    return "\n".join([f"Each against the best, {printable(best)}:", *map(str, against)])


def play_styles(strategies: Mapping[str, Standing]) -> Block:
    """Say how far each strategy got, and in how many clicks. An empty column is left out."""
    each = strategies.values()
    columns = {
        "board cleared (95% interval)": [_share(one.cleared, one.cleared_interval) for one in each],
        "3BV/click in wins": [_share(one.efficiency, one.efficiency_interval) for one in each],
        "wasted moves/game": [_rate(one.wasted_per_game) for one in each],
        "retries/game": [_rate(one.retries_per_game) for one in each],
    }
    filled = [[title, *cells] for title, cells in columns.items() if set(cells) != {"-"}]
    names = ["strategy", *map(printable, strategies)]
    return [list(row) for row in zip(names, *filled, strict=True)] if filled else ""


def _share(mean: float | None, interval: tuple[float, float] | None) -> str:
    if mean is None:
        return "-"
    return f"{mean:.1%}" + (f" ({interval[0]:.1%} to {interval[1]:.1%})" if interval else "")


def _rate(mean: float | None) -> str:
    return f"{mean:,.2f}" if mean else "-"


def losses(strategies: Mapping[str, Standing]) -> Block:
    """Say why games were lost."""
    rows = [
        [printable(name), cause, f"{count:,}", _first_of(one.examples[ending], count)]
        for name, one in strategies.items()
        for ending, cause in _CAUSES.items()
        if (count := one.endings[ending])
    ]
    return [["strategy", "why it lost", "games", "game numbers"], *rows] if rows else ""


def _first_of(numbers: tuple[int, ...], count: int) -> str:
    return ", ".join(map(str, numbers[:_GAMES_SHOWN])) + ", ..." * (count > _GAMES_SHOWN)


def failures(strategies: Mapping[str, Standing]) -> Iterator[Block]:
    """Show each strategy's first few distinct errors, with the games that repeat them."""
    for name, one in strategies.items():
        if one.redone:
            yield f"{printable(name)} played {plural(one.redone, 'failed game')} again."
        if not one.failed:
            continue
        yield f"{printable(name)} failed in {plural(one.failed, 'game')}, counted as lost."
        earliest = {failure.error: failure for failure in reversed(one.failures)}
        for failure in sorted(earliest.values(), key=lambda f: f.game)[:_FAILURES_SHOWN]:
            options = ", weighted=True" * failure.after_redraw
            replay = f"report.replay({name!r}, {failure.game}{options})"
            lines = [f"  {printable(line)}" for line in failure.error.split("\n")]
            yield "\n".join([f"Game {failure.game}, seed {failure.seed}, {replay}:", *lines])


def as_text(blocks: list[Block]) -> str:
    """Join the blocks, with tables in aligned columns."""
    return "\n\n".join(b if isinstance(b, str) else _aligned(b) for b in blocks if b)


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def as_html(blocks: list[Block]) -> str:
    """Join the blocks as HTML, in which names and errors stay text."""
    return "\n".join(
        f"<pre>{escape(b)}</pre>" if isinstance(b, str) else _table(b) for b in blocks if b
    )


def _table(rows: list[list[str]]) -> str:
    def line(tag: str, row: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>"

    body = "".join(line("td", row) for row in rows[1:])
    return f"<table><thead>{line('th', rows[0])}</thead><tbody>{body}</tbody></table>"
