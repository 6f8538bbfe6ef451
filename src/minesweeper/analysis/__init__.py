"""How likely each cell is to hold a mine, exactly.

The pipeline: ``lanes`` and ``clues`` settle what one or two numbers decide and split the rest into
components; ``order`` and ``sweep`` count each component's layouts; ``census`` joins them through
the mine total; ``odds`` presents the result. Cells are grid indexes until that last step.
"""
