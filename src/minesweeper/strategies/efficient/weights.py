"""What each feature of a play is worth.

The values are fitted to self-play on classic Expert, and ``tests/benchmarks/fit_efficient.py`` can
tune them further. The features overlap, so a value says little apart from the others.
"""

import attrs


@attrs.frozen(kw_only=True)
class Weights:
    """The terms are explained in ``forecast``. A *rival* is another site that would open a cell."""

    shared_risk: float = 1.1
    """How much less likely than independent cells two risky neighbours are to be both clear."""

    # The log odds that a site is chorded in the end.
    site: float = -3.38
    """To begin with."""
    site_isolated: float = 0.94
    """For each isolated number that it would open."""
    site_flag: float = -1.21
    """For each proven mine beside it that has no flag."""
    site_risk: float = -0.86
    """For each further mine that is expected beside it."""
    site_hidden: float = -0.83
    """If it must be opened first."""
    site_unproven: float = -1.52
    """If it is not even known to be safe."""
    site_decided: float = -1.01
    """If its neighbours are all decided, so that no news can make it better."""

    # The score of a chord, in units of the click that each of its flags costs.
    chord: float = -0.41
    """To begin with."""
    chord_isolated: float = 1.06
    """For each isolated number that it opens."""
    chord_any_rival: float = -1.13
    """For each of those that a rival would open anyway."""
    chord_best_rival: float = -0.89
    """For the chance of the likeliest rival."""
    chord_site: float = 3.17
    """For the chance that it would be made sooner or later."""
    chord_zero: float = 1.36
    """For the chance that it finds an opening."""
    chord_new_site: float = 0.96
    """For each cell that it opens which will be chorded in turn."""
    chord_shared_flag: float = 0.69
    """For each later chord that will use one of its new flags."""
    chord_follow_up: float = 0.82
    """For each click that the best chord straight after it is expected to save."""
    chord_news: float = 0.35
    """If it shows a number beside an undecided cell."""

    # The score of a reveal, in the same units.
    reveal_isolated: float = 0.71
    """For the chance that the cell is an isolated number."""
    reveal_zero: float = 1.71
    """For the chance that it is a zero."""
    reveal_site: float = 0.31
    """For the chance that it will be chorded."""
    reveal_follow_up: float = 1.16
    """For each click that a chord on it straight away is expected to save."""
    reveal_news: float = 0.54
    """If it is beside an undecided cell."""
    reveal_undecided: float = -0.1
    """For each such cell, since a number says less about many than about a few."""
    reveal_any_rival: float = -1.32
    """For the chance that a rival would open it anyway."""
    reveal_rivals: float = -0.82
    """For each rival that is expected to be chorded."""
    reveal_ready_rival: float = -0.88
    """For the chance of the likeliest rival that is safe and has no undecided neighbour."""
