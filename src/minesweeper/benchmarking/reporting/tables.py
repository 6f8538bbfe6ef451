"""Laying a report out for people, as text and as HTML."""

from collections.abc import Iterator, Mapping
from html import escape

from minesweeper.benchmarking.experiment import Ending
from minesweeper.benchmarking.reporting.standings import Standing
from minesweeper.core.rules import Rules
from minesweeper.helpers.wording import plural, printable

# A paragraph, or a table whose first row is its header.
Block = str | list[list[str]]

_GAMES_SHOWN = 5
_FAILURES_SHOWN = 3
_CAUSES = {
    Ending.PROVABLE_MINE: "opened a provable mine",
    Ending.NEEDLESS_GUESS: "guessed while a safe cell existed",
    Ending.WORSE_ODDS: "took worse odds than it had to",
    Ending.BAD_LUCK: "bad luck",
    Ending.UNJUDGED: "too complex to judge",
    Ending.STALLED: "stalled",
    Ending.ILLEGAL_MOVE: "moved illegally",
    Ending.RAISED: "raised an error",
}


def heading(rules: Rules, games: int, method: str, seed: int) -> Block:
    """Say what was played."""
    return f"{rules}: {plural(games, f'{method} game')}, seed {seed}"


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
