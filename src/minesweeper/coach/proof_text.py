"""A proof in plain words."""

from collections.abc import Set

from minesweeper.coach.proof import Proof
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.helpers.wording import listed, plural
from minesweeper.logic.sentence import Inference, Sentence

# Steps before these last ones are summed up, and so are longer lists of numbers.
_STEPS_SPELLED_OUT = 4
_CLUES_NAMED = 4


def in_words(position: Position, proof: Proof) -> str:
    """Write the proof as a few sentences, ending with the safe cell."""
    skipped, steps = proof.steps[:-_STEPS_SPELLED_OUT], proof.steps[-_STEPS_SPELLED_OUT:]
    sentences = []
    if proof.pattern_name:
        shown = "-".join(str(position.number(clue)) for clue in proof.pattern)
        reduced = "" if shown == proof.pattern_name else ", once the known mines are subtracted"
        sentences.append(f"this uses the {proof.pattern_name} pattern{reduced}")
    if skipped:
        mines = {cell for step in skipped for cell in step.conclusion.known_mines}
        safes = {cell for step in skipped for cell in step.conclusion.known_safes}
        sentences.append(f"other numbers show that {_verdict(mines, safes)}")
    for step in steps:
        sentences += [_group(position, p) for p in step.premises if len(p.clues) > 1]
        safes = {proof.cell} if step is steps[-1] else set(step.conclusion.known_safes)
        verdict = _verdict(step.conclusion.known_mines, safes)
        sentences.append(f"{_grounds(position, step)}, so {verdict}")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def _grounds(position: Position, step: Inference) -> str:
    if step.rule == "mine count":
        return _by_count(position, step)
    if len(step.premises) == 1:
        return _by_one(position, step.premises[0])
    return _by_two(position, step)


def _by_one(position: Position, premise: Sentence) -> str:
    name = _name(position, premise)
    if len(premise.clues) > 1:
        return f"{name} is {'full' if premise.count else 'empty'}"
    number = position.number(min(premise.clues)) or 0
    if premise.count:
        return f"{name} touches only {plural(number, 'cell')} that can hold a mine"
    return (
        f"{name} already touches {plural(number, 'known mine')}"
        if number
        else f"{name} touches no mine"
    )


def _by_two(position: Position, step: Inference) -> str:
    low, high = step.premises
    first, second = _name(position, high), _name(position, low)
    needs = f"{first} needs {_need(position, high)}"
    if high.cells < low.cells:
        where = f" among {listed(sorted(high.cells))}" if len(high.clues) == 1 else ""
        return f"{needs}{where}, which is all that {second} needs"
    limit = f"{needs} and can share at most {low.count} with {second}"
    if step.conclusion.count:
        return limit
    own = _verdict(high.cells - low.cells, set())
    return f"{limit}. That means {own} and the shared cells give {second} all it needs"


def _by_count(position: Position, step: Inference) -> str:
    *parts, total = step.premises
    found = position.rules.mines - total.count
    if not total.count:
        return "the mine count is used up by the mines that are certain"
    left = f"the mine count leaves {plural(total.count, 'mine')} to find"
    left += f" besides the {found:,} that {'is' if found == 1 else 'are'} certain" if found else ""
    taken = sum(part.count for part in parts)
    if not parts:
        return f"{left}, in as many cells"
    around = f"the cells around {_numbers(position, step.clues)}"
    if taken == total.count:
        return f"{left}, and {around} must hold {'it' if taken == 1 else 'them all'}"
    return f"{left}, but {around} hold only {taken:,}, and the rest fill every other cell"


def _group(position: Position, premise: Sentence) -> str:
    mines = plural(premise.count, "mine")
    return (
        f"together, {_numbers(position, premise.clues)} put {mines} in {_name(position, premise)}"
    )


def _name(position: Position, premise: Sentence) -> str:
    if len(premise.clues) == 1:
        return _numbers(position, premise.clues)
    return f"the group {{{', '.join(map(str, sorted(premise.cells)))}}}"


def _need(position: Position, premise: Sentence) -> str:
    found_some = len(premise.clues) == 1 and position.number(min(premise.clues)) != premise.count
    return plural(premise.count, "more mine" if found_some else "mine")


def _numbers(position: Position, clues: Set[Cell]) -> str:
    if len(clues) > _CLUES_NAMED:
        return f"{len(clues):,} of the numbers"
    return listed(f"the {position.number(clue)} at {clue}" for clue in sorted(clues))


def _verdict(mines: Set[Cell], safes: Set[Cell]) -> str:
    kinds = ((mines, "is a mine", "are mines"), (safes, "is safe", "are safe"))
    return ", and ".join(
        f"{listed(sorted(cells))} {one if len(cells) == 1 else many}"
        for cells, one, many in kinds
        if cells
    )
