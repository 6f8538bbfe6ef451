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
    site: float = -3.2
    """To begin with."""
    site_goal: float = 0.85
    """For each goal that it would open."""
    site_flag: float = -1.2
    """For each proven mine beside it that has no flag."""
    site_risk: float = -0.6
    """For each further mine that is expected beside it."""
    site_hidden: float = -0.8
    """If it must be opened first."""
    site_unproven: float = -1.0
    """If it is not even known to be safe."""
    site_decided: float = -0.75
    """If its neighbours are all decided, so that no news can make it better."""

    # The score of a chord, in units of the click that each of its flags costs.
    chord: float = -0.55
    """To begin with."""
    chord_goal: float = 1.1
    """For each goal that it opens."""
    chord_any_rival: float = -1.2
    """For each of those goals that a rival would open anyway."""
    chord_best_rival: float = -0.75
    """For the chance of the likeliest rival."""
    chord_site: float = 2.8
    """For the chance that it would be made sooner or later."""
    chord_zero: float = 1.2
    """For the chance that it finds an opening."""
    chord_new_site: float = 0.9
    """For each cell that it opens which will be chorded in turn."""
    chord_shared_flag: float = 0.7
    """For each later chord that will use one of its new flags."""
    chord_follow_up: float = 0.75
    """For each click that the best chord straight after it is expected to save."""
    chord_news: float = 0.3
    """If it shows a number beside an undecided cell."""

    # The score of a reveal, in the same units.
    reveal_goal: float = 0.65
    """For the chance that the cell is a goal."""
    reveal_zero: float = 1.65
    """For the chance that it is a zero."""
    reveal_site: float = 0.5
    """For the chance that it will be chorded."""
    reveal_follow_up: float = 1.1
    """For each click that a chord on it straight away is expected to save."""
    reveal_news: float = 0.5
    """If it is beside an undecided cell."""
    reveal_undecided: float = -0.09
    """For each such cell, since a number says less about many than about a few."""
    reveal_any_rival: float = -1.3
    """For the chance that a rival would open it anyway."""
    reveal_rivals: float = -0.7
    """For each rival that is expected to be chorded."""
    reveal_ready_rival: float = -0.6
    """For the chance of the likeliest rival that is safe and has no undecided neighbour."""
