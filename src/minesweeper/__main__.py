"""``python -m minesweeper``."""

from minesweeper.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
