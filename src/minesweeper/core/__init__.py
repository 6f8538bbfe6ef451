"""The rules of the game: boards, positions, moves, events and the game itself."""

from minesweeper.core.board import Board, Dealer, uniform
from minesweeper.core.events import Event, GameEnded, GameStarted, MoveMade, MoveUndone, Observer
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
    "Cell",
    "Dealer",
    "Event",
    "FirstClick",
    "Game",
    "GameEnded",
    "GameStarted",
    "Move",
    "MoveMade",
    "MoveResult",
    "MoveUndone",
    "Observer",
    "Position",
    "Rules",
    "Status",
    "uniform",
]
