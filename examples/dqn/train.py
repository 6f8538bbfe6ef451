"""Train the deep Q-learning agent. From a clone's root, run python -m examples.dqn.train."""

import sys
from collections.abc import Sequence

try:
    from examples.dqn.learner import QLearner
    from examples.learning.training import run_command
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn]"') from None


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    return run_command(QLearner, argv)


if __name__ == "__main__":
    sys.exit(main())
