"""Train the supervised agent. From a clone's root, run python -m examples.supervised.train."""

import sys
from collections.abc import Sequence

try:
    from examples.learning.training import run_command
    from examples.supervised.learner import SupervisedLearner
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn]"') from None


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    return run_command(SupervisedLearner, argv)


if __name__ == "__main__":
    sys.exit(main())
