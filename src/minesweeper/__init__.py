"""Minesweeper rules, exact odds, strong agents and honest benchmarks, in pure Python."""

from minesweeper.analysis.endgame.solve import Endgame, solve_endgame
from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.analysis.sentences import SentenceAnalysis, analyze_sentences
from minesweeper.benchmarking.experiment import Ending
from minesweeper.benchmarking.reporting.report import Report
from minesweeper.benchmarking.reporting.standings import Comparison, Failure, Standing
from minesweeper.benchmarking.run import BenchmarkInterrupted, benchmark
from minesweeper.benchmarking.storage.reader import load_report
from minesweeper.coach.grade import Grade, Verdict, grade
from minesweeper.coach.hint import Hint, hint
from minesweeper.coach.hint_step import HintKind, HintStep
from minesweeper.coach.review import Review, ReviewedMove, review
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
    StrategyError,
    TooComplexError,
)
from minesweeper.frontend.autopilot import Autopilot
from minesweeper.frontend.clicks import move_for_click
from minesweeper.frontend.overlay import Overlay, overlay
from minesweeper.frontend.stopwatch import Stopwatch
from minesweeper.guessers.candidate import Candidate
from minesweeper.guessers.protocol import Guesser
from minesweeper.guessers.ranking import rank_moves
from minesweeper.logic.knowledge_base import InferenceRule, KnowledgeBase
from minesweeper.logic.sentence import Inference, Sentence
from minesweeper.observers.move_logger import MoveLogger
from minesweeper.playing.check_inference_rule import check_inference_rule
from minesweeper.playing.check_strategy import check_strategy
from minesweeper.playing.loop import Result, Stop, play
from minesweeper.puzzles.dealer import no_guess
from minesweeper.strategies.exact import ExactStrategy
from minesweeper.strategies.loading.names import load_strategy, strategy_names
from minesweeper.strategies.lookahead import Lookahead
from minesweeper.strategies.protocol import FirstOf, Strategy
from minesweeper.version import __version__

# isort: off
# These agents import from this module, as a user's would, so they come last and in this order.
from minesweeper.strategies.knowledge import Knowledge
from minesweeper.strategies.basic import Basic
from minesweeper.strategies.random_cell import RandomCell
from minesweeper.strategies.safest import Safest

# isort: on

__all__ = [
    "BEGINNER",
    "EXPERT",
    "INTERMEDIATE",
    "Action",
    "Analysis",
    "Autopilot",
    "Basic",
    "BenchmarkInterrupted",
    "Board",
    "Candidate",
    "Cell",
    "Comparison",
    "ContradictionError",
    "Dealer",
    "Endgame",
    "Ending",
    "Event",
    "ExactStrategy",
    "Failure",
    "FirstClick",
    "FirstOf",
    "FormatError",
    "Game",
    "GameEnded",
    "GameStarted",
    "Grade",
    "Guesser",
    "Hint",
    "HintKind",
    "HintStep",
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
    "RandomCell",
    "Report",
    "Result",
    "Review",
    "ReviewedMove",
    "Rules",
    "RulesError",
    "Safest",
    "Sentence",
    "SentenceAnalysis",
    "Standing",
    "Status",
    "Stop",
    "Stopwatch",
    "Strategy",
    "StrategyError",
    "TooComplexError",
    "Verdict",
    "__version__",
    "analyze",
    "analyze_sentences",
    "benchmark",
    "check_inference_rule",
    "check_strategy",
    "grade",
    "hint",
    "load_report",
    "load_strategy",
    "move_for_click",
    "no_guess",
    "overlay",
    "play",
    "rank_moves",
    "review",
    "solve_endgame",
    "strategy_names",
    "uniform",
]
