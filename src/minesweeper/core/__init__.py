"""The rules of the game: boards, positions, moves, events and the game itself."""

from minesweeper.core.board import Board, Dealer, Redealer, uniform
from minesweeper.core.events import (
    BoardRedealt,
    Event,
    GameEnded,
    GameStarted,
    LifeLost,
    MoveMade,
    MoveUndone,
    Observer,
)
from minesweeper.core.fragment import Fragment
from minesweeper.core.game import Game, MoveResult
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import BEGINNER, EXPERT, INTERMEDIATE, LEVELS, FirstClick, Rules

__all__ = [
    "BEGINNER",
    "EXPERT",
    "INTERMEDIATE",
    "LEVELS",
    "Action",
    "Board",
    "BoardRedealt",
    "Cell",
    "Dealer",
    "Event",
    "FirstClick",
    "Fragment",
    "Game",
    "GameEnded",
    "GameStarted",
    "LifeLost",
    "Move",
    "MoveMade",
    "MoveResult",
    "MoveUndone",
    "Observer",
    "Position",
    "Redealer",
    "Rules",
    "Status",
    "uniform",
]
