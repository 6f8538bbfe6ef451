"""Minesweeper rules, exact odds, strong agents and honest benchmarks, in pure Python."""

from minesweeper.analysis.endgame import Endgame, solve_endgame
from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.arena.benchmark import BenchmarkInterrupted, benchmark
from minesweeper.arena.conformance import check_strategy
from minesweeper.arena.controls import Autopilot, Overlay, Stopwatch, move_for_click, overlay
from minesweeper.arena.play import Result, Stop, play
from minesweeper.arena.record import Ending
from minesweeper.arena.report import Report
from minesweeper.arena.standing import Comparison, Failure, Standing
from minesweeper.arena.stored import load_report
from minesweeper.coach.hint import Hint, hint
from minesweeper.coach.review import Review, ReviewedMove, review
from minesweeper.coach.verdicts import Verdict
from minesweeper.core.board import Board, Dealer, uniform
from minesweeper.core.events import Event, GameEnded, GameStarted, MoveMade, MoveUndone, Observer
from minesweeper.core.game import Game, MoveResult
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import BEGINNER, EXPERT, INTERMEDIATE, FirstClick, Rules
from minesweeper.errors import (
    ContradictionError,
    FormatError,
    IllegalMoveError,
    MinesweeperError,
    RulesError,
    TooComplexError,
)
from minesweeper.logic.inference import InferenceRule
from minesweeper.logic.knowledge_base import KnowledgeBase
from minesweeper.logic.sentence import Inference, Sentence
from minesweeper.noguess.dealer import no_guess
from minesweeper.observers.move_logger import MoveLogger
from minesweeper.strategies.knowledge import Knowledge
from minesweeper.strategies.lookahead import Lookahead
from minesweeper.strategies.protocol import FirstOf, Strategy
from minesweeper.strategies.registry import StrategyError, load_strategy, strategy_names

__all__ = [
    "BEGINNER",
    "EXPERT",
    "INTERMEDIATE",
    "Action",
    "Analysis",
    "Autopilot",
    "BenchmarkInterrupted",
    "Board",
    "Cell",
    "Comparison",
    "ContradictionError",
    "Dealer",
    "Endgame",
    "Ending",
    "Event",
    "Failure",
    "FirstClick",
    "FirstOf",
    "FormatError",
    "Game",
    "GameEnded",
    "GameStarted",
    "Hint",
    "IllegalMoveError",
    "Inference",
    "InferenceRule",
    "Knowledge",
    "KnowledgeBase",
    "Lookahead",
    "MinesweeperError",
    "Move",
    "MoveLogger",
    "MoveMade",
    "MoveResult",
    "MoveUndone",
    "Observer",
    "Overlay",
    "Position",
    "Report",
    "Result",
    "Review",
    "ReviewedMove",
    "Rules",
    "RulesError",
    "Sentence",
    "Standing",
    "Status",
    "Stop",
    "Stopwatch",
    "Strategy",
    "StrategyError",
    "TooComplexError",
    "Verdict",
    "analyze",
    "benchmark",
    "check_strategy",
    "hint",
    "load_report",
    "load_strategy",
    "move_for_click",
    "no_guess",
    "overlay",
    "play",
    "review",
    "solve_endgame",
    "strategy_names",
    "uniform",
]
