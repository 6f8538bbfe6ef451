"""Counting the layouts that fit some clues.

The pipeline: ``bit_boards`` and ``clues`` settle what one or two numbers decide, and split the rest
into components. ``group_order``, ``layout_graph`` and ``path_counts`` count the layouts of each
``component``. ``mine_total`` joins them. Cells are grid indexes throughout.
"""
