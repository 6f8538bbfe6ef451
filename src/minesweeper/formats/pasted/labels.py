"""Stage 3: the numbers or letters that name the rows and columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from string import ascii_lowercase, digits

import attrs

from minesweeper.errors import FormatError
from minesweeper.formats.files import Line
from minesweeper.formats.pasted.parts import Block, Table

# A corner has three neighbours, and one is on its own edge, so the clues along an edge never count
# up to 3. People do paste a pattern such as 1 2 3, but none that counts up to 5.
_PAST_CLUES, _PAST_PATTERNS = 3, 5

_OTHER_COUNTS = (
    [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))],  # As in a spreadsheet.
    [*ascii_lowercase * 2],
    [*digits, *ascii_lowercase],
    [*digits[1:], *ascii_lowercase],
    [*digits * 100],  # Only the last digit of each number.
    [*(digits[1:] + "0") * 100],
)
_NAME = r"(?i:\b(?:(?:column|col|row)[ _]?|c|r)(?=\d))"
_ROW_LABEL = re.compile(
    rf'[\s|"]*(?P<name>{_NAME})?(?P<label>\d{{1,4}}|[a-zA-Z]{{1,2}})"?'
    r"(?P<mark>[.)] | *:\t?| *[|,;\t]| +|(?=[(\[])|$)"
)


def strip_labels(block: Block) -> Iterator[Block]:
    """Yield the block without each set of labels that it may have, and then as it is."""
    for heading, labels, rest in _headings(block):
        rest = attrs.evolve(rest, column_labels=len(labels))
        rows, indent = _row_labels(rest), len(heading) - len(heading.lstrip())
        clear = bool(rows) and indent > rows[0].end("label")
        if rows and (firsts := {labels[0], rows[0]["label"]}) != {"0", "1"}:
            bare = not (block.bordered or re.search(r"[^\d ]", heading + rows[0]["mark"]))
            as_we_print = bare and firsts == {"0"}
            own, first_column = block.own or as_we_print, indent if clear else None
            yield _without(rows, attrs.evolve(rest, own=own, first_column=first_column))
        if not clear and (_reach(labels) >= _PAST_PATTERNS or re.search(_NAME, heading)):
            yield rest
    if (rows := _row_labels(block)) and _stand_apart(rows):
        yield _without(rows, block)
    if len(block.written) > 1 and _is_cropped(block.written):
        raise only_a_part(block.written[0].number)
    yield block


def is_heading(text: str) -> bool:
    """Return whether a line can only be the labels of columns, be they of a whole board or not."""
    words = _words(text)
    runs = _column_labels(text) + [words] * (len(words) > 1 and _are_consecutive(words))
    return any(_reach(run) >= _PAST_CLUES for run in runs)


def only_a_part(number: int) -> FormatError:
    """Return the error for a picture that was cut from a larger board."""
    return FormatError(
        f"line {number}: this is only part of a board, so its odds cannot be known: give the "
        "whole board, which minesweeper review --json has for each mistake"
    )


def refuse_leftover_labels(table: Table) -> None:
    """Refuse an edge that counts, as labels do, unless the text gives the grid's size."""
    block, rows = table.block, table.rows
    if (block.header and block.header.cols) or (block.column_labels and block.row_labels):
        return
    edges = {f"line {rows[end].number}": rows[end].cells for end in (0, -1)}
    edges["the first column"] = [row.cells[0] for row in rows]
    edges["the last column"] = [row.cells[-1] for row in rows]
    for place, cells in edges.items():
        counts = all(map(str.isdecimal, cells)) and any(map(_are_consecutive, (cells, cells[::-1])))
        if counts and len(cells) > 2:
            raise FormatError(
                f"{place} may be labels or cells: remove the labels, or start with a header that "
                f"gives the size, such as {len(rows[0].cells)}x{len(rows)}"
            )


def _words(text: str) -> list[str]:
    return re.findall(r'[^\s|,;"]+', re.sub(_NAME, "", text))


def _count_from_the_start(labels: Sequence[str]) -> bool:
    labels = [label.lower().lstrip("0") or "0" for label in labels]
    return bool(labels) and (
        (labels[0] in ("0", "1") and _are_consecutive(labels))
        or any(labels == run[: len(labels)] for run in _OTHER_COUNTS)
    )


def _are_consecutive(labels: Sequence[str]) -> bool:
    if all(re.fullmatch(r"\d{1,4}", label) for label in labels):
        return all(after - before == 1 for before, after in pairwise(map(int, labels)))
    return all(len(label) == 1 for label in labels) and "".join(labels).lower() in ascii_lowercase


def _reach(labels: Sequence[str]) -> int:
    """Return the highest label. A letter is as clear a sign as a high number."""
    return max(int(label[-4:]) if label.isdecimal() else _PAST_PATTERNS for label in labels)


def _column_labels(text: str) -> list[list[str]]:
    """Return the labels that a line may hold: its words, its characters, or all but a corner."""
    words = _words(text)
    if len(words) == 1 and (len(words[0]) > 1 or text.strip() == text):
        return [run for run in [list(words[0])] if len(run) > 1 and _count_from_the_start(run)]
    found = [words] * _count_from_the_start(words)
    after_corner = words[1:]
    if len(after_corner) > 2 and _count_from_the_start(after_corner):
        found += [after_corner] * (_reach(after_corner) >= _PAST_CLUES)
    return found


def _headings(block: Block) -> Iterator[tuple[str, list[str], Block]]:
    """Yield each line that may label the columns, with its labels and the rest of the block."""
    written = block.written
    found = [
        (labels, line, written[:above])
        for above, line in enumerate(written[:3])
        for labels in _column_labels(line.text)
        if all(_has_digits(written[above - place], place, labels) for place in range(1, above + 1))
    ]
    if not found and written and is_heading(written[-1].text):
        found = [(labels, written[-1], []) for labels in _column_labels(written[-1].text)]
    for labels, line, higher in found:
        repeated_below = written[-1:] if _words(written[-1].text) == _words(line.text) else []
        heading = {line, *higher, *repeated_below}
        rest = attrs.evolve(block, lines=[other for other in block.lines if other not in heading])
        if rest.written:
            yield line.text, labels, rest


def _has_digits(line: Line, place: int, units: list[str]) -> bool:
    """Return whether a line holds the tens (place 1) or hundreds of numbers written downwards."""
    first = int(units[0] == "1")
    columns = range(first, first + len(units))
    expected = "".join(str(col // 10**place % 10) for col in columns).lstrip("0")
    written = "".join(_words(line.text)).lstrip("0")
    return bool(expected) and written in (expected, "".join(dict.fromkeys(expected)))


def _starts(lines: list[Line]) -> list[re.Match[str]]:
    found = [match for line in lines if (match := _ROW_LABEL.match(line.text))]
    return found if len(found) == len(lines) else []


def _row_labels(block: Block) -> list[re.Match[str]]:
    """Return the label that starts each row, if they count the rows, upwards or downwards."""
    found = _starts(block.written)
    labels = [match["label"] for match in found]
    return found if _count_from_the_start(labels) or _count_from_the_start(labels[::-1]) else []


def _stand_apart(labels: list[re.Match[str]]) -> bool:
    """Tell row labels from a first column of clues, when no heading vouches for them."""
    if len(labels) < 2:
        return False
    if labels[0]["name"] or _reach([match["label"] for match in labels]) >= _PAST_PATTERNS:
        return True
    mark = min((match["mark"].strip(" ") or match["mark"] for match in labels), key=len)
    rests = [match.string[match.end() :].strip(" |") for match in labels]
    return all(mark not in rest and len(rest) > 1 for rest in rests)


def _without(labels: list[re.Match[str]], block: Block) -> Block:
    """Blank out the row labels, at both ends, so that the cells stay in their columns."""
    names = [match["label"] for match in labels]
    rests = [match.string[match.end() :] for match in labels]
    ends = [
        re.search(rf"(?<=[ |]){name} *$", rest) for name, rest in zip(names, rests, strict=True)
    ]
    if all(ends) and _reach(names) >= _PAST_CLUES:
        rests = [end.string[: end.start()] for end in ends if end]
        rests = [rest.rstrip().removesuffix("|") for rest in rests] if block.bordered else rests
    barred = not block.bordered and all(match["mark"].endswith("|") for match in labels)
    border = "|" * (barred and all(rest.rstrip().endswith("|") for rest in rests))
    lines = [
        Line(line.number, border.rjust(match.end()) + rest)
        for line, match, rest in zip(block.written, labels, rests, strict=True)
    ]
    return attrs.evolve(block, lines=lines, row_labels=len(labels))


def _is_cropped(lines: list[Line]) -> bool:
    """Return whether the rows and the columns are labelled, but not both from the start."""
    columns, rows = _words(lines[0].text), [match["label"] for match in _starts(lines[1:])]
    return (
        bool(rows and columns)
        and _are_consecutive(columns)
        and _are_consecutive(rows)
        and not (_count_from_the_start(columns) and _count_from_the_start(rows))
        and all(len(_words(line.text)) > len(columns) > 1 for line in lines[1:])
    )
