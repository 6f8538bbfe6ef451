"""What is certain, and why: sentences about cells, and the rules that combine them."""

from minesweeper.logic.inference import (
    INFERENCE_RULES,
    all_mines,
    all_safe,
    mine_count,
    overlap_bounds,
    subset_difference,
)
from minesweeper.logic.knowledge_base import InferenceRule, KnowledgeBase
from minesweeper.logic.sentence import Inference, Sentence

__all__ = [
    "INFERENCE_RULES",
    "Inference",
    "InferenceRule",
    "KnowledgeBase",
    "Sentence",
    "all_mines",
    "all_safe",
    "mine_count",
    "overlap_bounds",
    "subset_difference",
]
