"""Plumbing that knows nothing of Minesweeper."""
