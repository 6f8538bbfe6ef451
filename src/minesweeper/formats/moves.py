"""A move, as people and language models type it.

Only wording that is known to mean "do this" is read. Anything else, such as "do not open" or
"what if I open", fails to match, so an unforeseen phrase costs a refusal and never a wrong move.
"""

import re

from minesweeper.core import Action, Cell, Move
from minesweeper.errors import FormatError
from minesweeper.formats.files import tidy
from minesweeper.wording import quote

_MAX_CHARACTERS = 200_000
_WAY_OUT = "write one move, with its row and column from 0, such as: reveal 3 4"

_GAP = r"(?:[\s,:=()\[\]{}]|-(?!\d)){0,16}"
_NUMBER = r"\d{1,9}(?!\d|[.-]\d|%)"
_ROW, _COL = rf"(?:row|r){_GAP}{_NUMBER}", rf"(?:column|col|c){_GAP}{_NUMBER}"
_CELL = (
    rf"(?P<cell>{_ROW}{_GAP}(?:and )?{_COL}|{_COL}{_GAP}(?:and )?{_ROW}"
    rf"|(?<![\d.-]){_NUMBER}(?: ?, ?| |\] ?\[){_NUMBER})"
)
_VERBS = {
    Action.UNFLAG: r"un-?flag|unmark|(?:remove|clear) (?:the )?flag|u",
    Action.FLAG: r"(?:place|put|set) (?:a )?flag|(?<!the )(?<!\ba )flag|mark|right.?click|f",
    Action.CHORD: r"chord|(?:double|middle).?click",
    Action.REVEAL: r"reveal|open|uncover|dig|clear|probe|(?:left.?)?click|r|o",
}
_VERB = rf"(?<![^\W\d])(?P<verb>{'|'.join(_VERBS.values())})(?![^\W\d])"


def _any_of(words: str) -> str:
    """Return a pattern for a few of these words, in any order, with the gaps around them."""
    return rf"{_GAP}(?:(?:{words.replace(' ', '|')})\b{_GAP}){{0,12}}"


_FILLER_BEFORE = _any_of(
    "i we ll will shall should would like am going want choose decide recommend suggest let s us "
    "to now next please ok okay sure here is my our the a final best safest safe move answer "
    "action type cell"
)
_FILLER_BETWEEN = _any_of(
    "the a hidden safe cell square tile position coordinates mine at on from in action"
)
_VERB_FIRST = rf"{_VERB}{_FILLER_BETWEEN}{_CELL}"
_CELL_FIRST = rf"{_CELL}{_any_of('action type')}{_VERB}"

# A sentence begins, or its reasons end: "so ...", "since the 1 is satisfied, ...".
_START = (
    r"(?:^|(?<![:,])\n|[.!;] |\b(?:so|therefore|thus|hence)\b"
    r"|\b(?:since|because|given|based on)\b[^.\n]{1,200}?,(?= (?:i|we|my|the)\b))"
)
# The sentence ends, or its reasons begin.
_END = (
    r"[ )\]}]{0,8}(?:(?:as (?:a )?mine|next|now|please) ?)?"
    r"(?:$|\n|[.!:#](?!\d)|- \D|[,(]? ?(?:because|since|which|as (?:it|the)|reason|risk)\b)"
)
_STATEMENTS = [_START + _FILLER_BEFORE + order + _END for order in (_VERB_FIRST, _CELL_FIRST)]
_ONLY_A_CELL = rf"{_FILLER_BEFORE}{_CELL}{_GAP}[.!]?"
_LISTED_CELL = rf"(?m)^[-(\[ ]*(?:and |or )?[(\[]?{_CELL}[)\]., ]*$"

_THINKING = re.compile(
    r"(?s)<think(?:ing)?>.*?(?:</think(?:ing)?>|$)|\A.*</think(?:ing)?>"
    r'|"(?:reason|reasoning|thoughts?|explanation|confidence)" ?: ?(?:"(?:[^"\\]|\\.)*"|[\d.]+)'
)
_ANSWER_TAG = re.compile(r'<(?:answer|action|move)>|\\boxed|\{(?=\s*["\'])')
_MARKUP = re.compile(r"```\w*\n|</\w+>|\\[a-z]+|\bmove\.(?=\w)|[*_`\"'$\\\u2018-\u201f]")
_ANSWER = re.compile(
    r"(?m)(?:^|(?<=[.!] ))[#> ]*((?:my )?(?:final |next )?(?:answer|move|action)(?: is)? ?:)"
)
_SECOND_THOUGHT = re.compile(
    r"\b(?:wait|actually|instead|rather|oops|sorry|however|but|correction|alternatively|unless"
    r"|never ?mind|scratch|safer|better|mistake|wrong move|do not|don t)\b"
    r"|\bno[,.!]|\bno$|(?:\n|\. )or\b"
)
_UNFINISHED = re.compile(r"\b(?:to|if|or|not|never|t|cannot|avoid|can|could|would|might)[\s,]*$")
# Some programs write L(3, 4) and R(3, 4) for the mouse buttons, where R sets a flag.
_BUTTON = re.compile(
    r"(?<![^\W\d])[lr][\s,:=-]*(?:(?:cell|position|at)[\s:=]*)?[(\[{]\s*(?:\d+[\s,\]\[]{1,3}\d|r)"
    r"|\d ?[)\]}][\s,:=-]*[lr]$"
)
_OTHER_AXES = re.compile(
    r"\b(?:1|one).?(?:based|indexed)|\bfrom (?:1|one)\b|\bcol(?:umn)?,? ?row\b|\bx ?[,=:]"
)


def parse_move(text: str) -> Move:
    """Read one move, as a person or a language model types it.

    The row comes first unless the two are named, and both count from 0. A cell alone is a reveal.

    >>> from minesweeper.formats import parse_move
    >>> parse_move("3 4"), parse_move("f 3,4"), parse_move("Open column 4, row 3.")
    (Move.reveal((3, 4)), Move.flag((3, 4)), Move.reveal((3, 4)))
    >>> parse_move("The 1 at (0, 0) has its mine, so I will reveal (1, 1).")
    Move.reveal((1, 1))

    Args:
        text: The move, alone, as JSON, or among its reasons. If a line starts with ``Move:`` or
            ``Answer:``, the moves that are weighed before it do not count.

    Returns:
        The move, with no reason or risk. Whether its cell is on the board is for the game to say.

    Raises:
        FormatError: If the text holds no move, more than one, or one that it takes back.
    """
    words = _plain_words(text)
    if axes := _OTHER_AXES.search(words):
        raise FormatError(f"{quote(axes[0])} may count cells in another way: {_WAY_OUT}")
    marked = _ANSWER.search(words)
    answer = words[marked.start(1) :] if marked else words
    if _BUTTON.search(answer):
        raise FormatError(
            f"R and L are ambiguous, as R may be a reveal or a right click: {_WAY_OUT}"
        )
    if cell := re.fullmatch(_ONLY_A_CELL, answer):
        verbs = [verb for verb in re.findall(_VERB, words) if len(verb) > 1]  # F may be a cell.
        if any(_action(verb) is not Action.REVEAL for verb in verbs):
            raise FormatError(f"{_cell(cell)} may be meant to open or to flag: {_WAY_OUT}")
        return Move.reveal(_cell(cell))
    stated = next(filter(None, (re.search(pattern, answer) for pattern in _STATEMENTS)), None)
    if stated is None or _UNFINISHED.search(answer[: stated.start()][-20:]):
        raise FormatError(f"{quote(text.strip())} is not a clear move: {_WAY_OUT}")
    _refuse_other_moves(stated, answer)
    return _move(stated)


def _plain_words(text: str) -> str:
    """Return the text in lower case, without its markup or a model's private reasoning."""
    if not isinstance(text, str):
        raise TypeError(f"a move is parsed from text, not {type(text).__name__}")
    if len(text) > _MAX_CHARACTERS:
        raise FormatError(f"the text is over {_MAX_CHARACTERS:,} characters long: {_WAY_OUT}")
    text = _ANSWER_TAG.sub("\nanswer: ", _THINKING.sub("", tidy(text).lower()))
    text = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", text).replace("\N{EM DASH}", " - ")
    lines = (" ".join(line.split()) for line in _MARKUP.sub(" ", text).split("\n"))
    return "\n".join(filter(None, lines))


def _refuse_other_moves(stated: re.Match[str], answer: str) -> None:
    """Refuse a move if the answer also offers another, or goes on to doubt it."""
    move = _move(stated)
    others = [other.cell for other in map(_move, re.finditer(_VERB_FIRST, answer)) if other != move]
    others += sorted(set(map(_cell, re.finditer(_LISTED_CELL, answer))) - {move.cell})
    if others:
        raise FormatError(
            f"there is more than one move, at {move.cell} and {others[0]}: {_WAY_OUT}"
        )
    if doubt := _SECOND_THOUGHT.search(answer, stated.end("cell")):
        raise FormatError(f"{quote(doubt[0].strip())} may take the move back: {_WAY_OUT}")


def _move(match: re.Match[str]) -> Move:
    return Move(_action(match["verb"]), _cell(match))


def _action(verb: str) -> Action:
    return next(action for action, pattern in _VERBS.items() if re.fullmatch(pattern, verb))


def _cell(match: re.Match[str]) -> Cell:
    first, second = map(int, re.findall(r"\d+", match["cell"]))
    return (second, first) if match["cell"].startswith("c") else (first, second)
