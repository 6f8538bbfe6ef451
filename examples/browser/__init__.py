"""Minesweeper in a browser: ``python -m examples.browser``."""
