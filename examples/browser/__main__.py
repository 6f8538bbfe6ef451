"""Serve the page."""

import argparse

try:
    from examples.browser.server import create_app
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[examples]"') from None


def main() -> None:
    """Serve until interrupted."""
    parser = argparse.ArgumentParser(prog="python -m examples.browser", description="Minesweeper.")
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    args = parser.parse_args()
    if not 0 <= args.port <= 65_535:
        parser.error(f"a port is from 0 to 65535, not {args.port}")
    # debug=False outranks FLASK_DEBUG, whose debugger would let a client run code.
    create_app().run(args.host, args.port, debug=False, load_dotenv=False)


if __name__ == "__main__":
    main()
