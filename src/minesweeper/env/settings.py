"""The settings that both environments take, as objects or as plain values from a config file."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from typing import Any

import attrs

from minesweeper.core.board import Dealer
from minesweeper.core.rules import LEVELS, Rules
from minesweeper.errors import RulesError

RENDER_MODES = ["ansi", "rgb_array"]


def _finite(reward: float) -> float:
    if not isinstance(reward, Real) or not isfinite(reward):
        raise ValueError(f"a reward is a finite number, not {reward!r}")
    return float(reward)


@attrs.frozen(kw_only=True)
class Rewards:
    """What a step pays. Each step earns exactly one of the four.

    >>> Rewards(safe=0)
    Rewards(win=1.0, loss=-1.0, safe=0.0, masked=-0.1)

    Raises:
        ValueError: If a reward is not a finite number.
    """

    win: float = attrs.field(default=1.0, converter=_finite)
    """For opening the last safe cell."""
    loss: float = attrs.field(default=-1.0, converter=_finite)
    """For revealing a mine."""
    safe: float = attrs.field(default=0.1, converter=_finite)
    """For any other reveal of a hidden cell, however many cells it opens."""
    masked: float = attrs.field(default=-0.1, converter=_finite)
    """For choosing a cell that is already open, which changes nothing."""


def rules_from(rules: Rules | str | Mapping[str, Any], **changes: Any) -> Rules:
    """Return the rules that are given or named, with those changes that are not None."""
    if isinstance(rules, str):
        if rules.lower() not in LEVELS:
            raise RulesError(f"a level is beginner, intermediate or expert, not {rules!r}")
        rules = LEVELS[rules.lower()]
    elif isinstance(rules, Mapping):
        rules = Rules(**rules)
    elif not isinstance(rules, Rules):
        raise TypeError(f'rules are Rules, such as EXPERT, or a name, "expert", not {rules!r}')
    given = {name: value for name, value in changes.items() if value is not None}
    return attrs.evolve(rules, **given)


def rewards_from(rewards: Rewards | Mapping[str, float] | None) -> Rewards:
    """Return the rewards that are given, with the default for any that is left out."""
    if isinstance(rewards, Rewards):
        return rewards
    if not isinstance(rewards, Mapping | None):
        raise TypeError(f'rewards are Rewards, or a dict such as {{"safe": 0}}, not {rewards!r}')
    return Rewards(**rewards or {})


def check_settings(dealer: Dealer, render_mode: str | None, **switches: bool) -> None:
    """Refuse a bad setting among those that are used as they come."""
    if not callable(dealer):
        raise TypeError(f"a dealer is a function, such as no_guess, not {dealer!r}")
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"a render mode is ansi or rgb_array, not {render_mode!r}")
    for name, switch in switches.items():
        if switch not in (True, False):  # The text "false" would count as true.
            raise TypeError(f"{name} is True or False, not {switch!r}")
