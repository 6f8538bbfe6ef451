"""Measuring strategies on the same boards.

``run`` checks the settings, and has ``workers`` share out the games. ``referee`` plays each one and
returns its record. ``statistics`` sums the records for the ``report``, and ``results`` stores them.
``resuming`` decides whether stored games are those of the same strategies.
"""

from minesweeper.benchmarking.experiment import Ending
from minesweeper.benchmarking.report import Disagreement, Report
from minesweeper.benchmarking.results import load_report
from minesweeper.benchmarking.run import BenchmarkInterrupted, benchmark, play_out
from minesweeper.benchmarking.statistics import Comparison, Failure, Standing

__all__ = [
    "BenchmarkInterrupted",
    "Comparison",
    "Disagreement",
    "Ending",
    "Failure",
    "Report",
    "Standing",
    "benchmark",
    "load_report",
    "play_out",
]
