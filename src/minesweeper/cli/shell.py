"""Writing a command for the user to copy into a shell."""

import re
import shlex
import sys

from minesweeper.helpers.wording import printable

_BARE = re.compile(r"[\w./:=+-]+")
# What keeps a meaning between double quotes in sh, cmd or PowerShell.
_LIVE_IN_QUOTES = re.compile(r'["$`!%]|\\\\|\\$')


def command_line(*words: object) -> str:
    """Return ``minesweeper`` with these arguments, quoted alike for every shell where that can be.

    >>> print(command_line("solve", "--board", "my board.txt", "--seed", 7))
    minesweeper solve --board "my board.txt" --seed 7
    """
    return printable(" ".join(["minesweeper", *(_quoted(str(word)) for word in words)]))


def _quoted(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    if not _LIVE_IN_QUOTES.search(word):
        return f'"{word}"'  # Single quotes mean nothing to cmd.
    return _for_cmd(word) if sys.platform == "win32" else shlex.quote(word)


def _for_cmd(word: str) -> str:
    """Quote for cmd: backslashes double before a quote, and a % is escaped outside the quotes."""
    pieces = (re.sub(r'(\\+)(?="|$)', r"\1\1", piece) for piece in word.split("%"))
    return "^%".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
