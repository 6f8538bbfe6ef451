"""Checks of a hint's words and steps, which share no reasoning with the library."""

import re
from itertools import combinations
from random import Random

from minesweeper import HintKind, Status, analyze, hint

CELL = r"\(\d+, \d+\)"
CELLS = rf"{CELL}(?:(?:, | and ){CELL})*"
NAME = rf"(?:[Tt]he \d at {CELL}|[Tt]he cells {CELLS})"
COMPARISON = re.compile(
    rf"(?P<subject>{NAME}) (?:already has (?P<found>\d) mines?, )?(?:needs|hold) (?P<needs>\d) \w+ "
    rf"and (?P<mode>can|must) share (?:at most )?(?P<share>\w+) with (?P<other>{NAME})"
    r"(?:, which )?(?:already has (?P<other_found>\d) mines?|hold (?P<holds>\d) mines?)?"
    r"(?: and )?(?:ha\w+ (?:no room|room for only (?P<room>\d)) elsewhere)?, so "
)


def hints_of_a_game(game):
    """Follow the hints to the end, opening a safe cell in place of any guess that would lose."""
    while game.status is Status.PLAYING:
        advice = hint(game.position)
        yield game.position, advice
        assert game.apply(advice.move).changed
        if game.status is Status.LOST:
            game.undo()
            game.reveal(Random(0).choice(sorted(game.position.hidden - game.board.mines)))


def cells_in(text):
    return {(int(row), int(col)) for row, col in re.findall(r"\((\d+), (\d+)\)", text)}


def around(position, clue):
    return position.hidden.intersection(position.rules.neighbors(clue))


def ways(constraints):
    """Every set of mines that gives each set of cells its count."""
    found, decided, constraints = [frozenset()], set(), list(constraints)
    while constraints:
        cells, count = min(constraints, key=lambda one: len(one[0] - decided))
        constraints.remove((cells, count))
        new, decided = cells - decided, decided | cells
        found = [
            way.union(more)
            for way in found
            if count >= len(way & cells)
            for more in combinations(new, count - len(way & cells))
        ]
    return found


def assert_hint_is_true(advice, position, safes, mines):
    text = advice.text
    assert len(text) <= 400
    assert not re.search(r"[{}]|group|\b0 (mine|more)| ,|  ", text)
    assert advice.clues <= position.numbers().keys()
    assert advice.mines <= mines
    for words in (text, *map(str, advice.steps)):
        for number, clue in re.findall(rf"[Tt]he (\d) at ({CELL})", words):
            assert position.number(*cells_in(clue)) == int(number)
        for cells in re.findall(rf"({CELLS}) (?:is|are) safe", words):
            assert cells_in(cells) <= safes
        for cells in re.findall(rf"({CELLS}) (?:is a mine|are mines)", words):
            assert cells_in(cells) <= advice.mines
    assert ("pattern" in text) == (advice.pattern is not None)
    if advice.steps:
        assert (advice.steps[-1].cells, advice.steps[-1].count) == ({advice.move.cell}, 0)
        assert text.endswith(advice.steps[-1].text)
        assert_steps_follow(advice, position)


def assert_steps_follow(advice, position):
    """Each step follows from its numbers, the flags relied on and earlier steps, and is used."""
    mines, safes, counts = set(advice.mines & position.flags | position.known_mines), set(), []
    for place, step in enumerate(advice.steps, 1):
        assert step.clues <= advice.clues
        assert not step.cells <= mines | safes
        if step.kind is HintKind.FULL_ANALYSIS:
            continue
        given = [(around(position, clue), position.number(clue)) for clue in step.clues] + counts
        left = [(cells - mines - safes, count - len(cells & mines)) for cells, count in given]
        if step.kind is HintKind.MINE_COUNT:
            assert_count_settles(step, position, left, mines, safes)
        else:
            assert step.cells <= set().union(*[cells for cells, _ in given])
            assert {len((way | mines) & step.cells) for way in ways(left)} == {step.count}
            assert_words_fit(step, position, mines, safes)
        if 0 < step.count < len(step.cells):
            counts.append((step.cells, step.count))
        else:
            (mines if step.count else safes).update(step.cells)
        assert step is advice.steps[-1] or any(
            later.kind is HintKind.MINE_COUNT
            or any(step.cells & around(position, clue) for clue in later.clues)
            for later in advice.steps[place:]
        )


def assert_count_settles(step, position, constraints, mines, safes):
    to_find = position.rules.mines - len(mines)
    said = re.search(r"leaves (\d+) mine", step.text)
    assert (int(said[1]) if said else 0) == to_find
    touched = set().union(*[cells for cells, _ in constraints])
    free = position.hidden - mines - safes - touched
    for way in ways(constraints):
        if 0 <= (rest := to_find - len(way)) <= len(free):
            assert len(step.cells & way) == (len(step.cells & touched) if step.count else 0)
            assert not step.cells & free or rest == (len(free) if step.count else 0)


def assert_words_fit(step, position, mines, safes):
    """Every figure in the step's text is the one that a player would count."""

    def read(name, count):
        if "cells" in name:
            return cells_in(name), int(count), 0
        (clue,) = cells_in(name)
        found = len(around(position, clue) & mines)
        return around(position, clue) - mines - safes, position.number(clue) - found, found

    if said := COMPARISON.match(step.text):
        cells, needs, found = read(said["subject"], said["needs"])
        other, other_needs, other_found = read(said["other"], said["holds"])
        assert (found, needs) == (int(said["found"] or 0), int(said["needs"]))
        assert other_found == int(said["other_found"] or 0)
        share = int({"it": 1, "them": needs, "none": 0}.get(said["share"], said["share"]))
        if said["mode"] == "can":
            assert (share, needs - share) == (other_needs, len(cells - other))
        else:
            assert len(other - cells) == int(said["room"] or 0) == other_needs - share
            assert needs - share == step.count
    elif said := re.match(rf"({NAME}) touches only (\d) cell", step.text):
        assert len(around(position, *cells_in(said[1])) - safes) == int(said[2])
    elif said := re.match(rf"({NAME}) (?:already has its|touches no) (\d)?", step.text):
        _, needs, found = read(said[1], None)
        assert (needs, found) == (0, int(said[2] or min(found, 1)))
    else:
        said = re.match(
            rf"({NAME}) (already )?have (?:just enough room for )?their (\d)?", step.text
        )
        cells = cells_in(said[1])
        assert len(cells & mines if said[2] else cells - safes) == int(said[3] or 1)


def fewest_steps(position, at_most, pairs):
    """The length of the shortest proof of any safe cell by single numbers or pairs, or None."""
    odds = analyze(position)
    clues = [(around(position, clue), number) for clue, number in position.clues()]
    readings = [[one] for one in clues] + [
        [one, other]
        for one, other in combinations(clues, 2)
        if pairs and not any(one[0] & other[0] <= alike for alike in (odds.mines, odds.safes))
    ]
    states = {frozenset()}
    for length in range(1, at_most + 1):
        further = set()
        for mines in states:
            for reading in readings:
                left = [(cells - mines, count - len(cells & mines)) for cells, count in reading]
                fitting = ways(left)
                if set().union(*[cells for cells, _ in left]).difference(*fitting):
                    return length
                further.add(mines | frozenset.intersection(*fitting))
        states = further
    return None
