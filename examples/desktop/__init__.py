"""Minesweeper in a window: ``python -m examples.desktop``."""
