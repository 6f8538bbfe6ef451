"""The note under the board: a hint or the agent's last move, in words and marked cells."""

from typing import Any

from minesweeper import Action, Hint, HintKind, Move, Status

Fields = dict[str, Any]

# What the legend calls the ring on a hint's cell. Every other kind proves that the cell is safe.
_TARGETS: dict[HintKind | None, str] = {
    HintKind.FIRST_CLICK: "Start here",
    HintKind.WRONG_FLAG: "Wrong flag",
    HintKind.FIFTY_FIFTY: "50/50 guess",
    HintKind.GUESS: "Best guess",
    HintKind.ESTIMATE: "Rough guess",
}
_DEEDS = {
    Action.REVEAL: "opened",
    Action.FLAG: "flagged",
    Action.UNFLAG: "took the flag off",
    Action.CHORD: "opened the cells around",
}


def note_on_hint(advice: Hint) -> Fields:
    """Return a hint's words, the cells to mark, and the steps of its proof."""
    return {
        "speaker": "hint",
        "kind": advice.kind,
        "message": advice.text,
        "target": advice.move.cell,
        "clues": sorted(advice.clues),
        "mines": sorted(advice.mines),
        "legend": {
            "target": _TARGETS.get(advice.kind, "Safe"),
            "clue": f"{advice.pattern} pattern" if advice.pattern else "Clue",
            "mine": "Mine",
            "step": "This step",
        },
        "steps": [
            {"message": step.text, "clues": sorted(step.clues), "cells": sorted(step.cells)}
            for step in advice.steps
        ],
    }


def note_on_ai_move(move: Move, status: Status) -> Fields:
    """Return the story of a move by the agent, which left the game with this status."""
    deed = "hit a mine at" if status is Status.LOST else _DEEDS[move.action]
    if move.risk:
        why = move.reason[:1].upper() + move.reason[1:]
        story = f"The AI had to guess, and {deed} {move.cell}. The risk was {move.risk:.1%}. {why}."
    else:
        story = f"The AI {deed} {move.cell}, because {move.reason}."
    return {
        "speaker": "ai",
        "kind": move.kind,
        "message": story,
        "target": move.cell,
        "legend": {"target": "The AI's move"},
    }
