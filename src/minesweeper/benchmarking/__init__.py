"""Measuring strategies on the same boards."""

from minesweeper.benchmarking.experiment import Ending
from minesweeper.benchmarking.report import Comparison, Failure, Report, Standing
from minesweeper.benchmarking.results import load_report
from minesweeper.benchmarking.run import BenchmarkInterrupted, benchmark, play_out

__all__ = [
    "BenchmarkInterrupted",
    "Comparison",
    "Ending",
    "Failure",
    "Report",
    "Standing",
    "benchmark",
    "load_report",
    "play_out",
]
