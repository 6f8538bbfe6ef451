"""Making sure that stored games belong to the benchmark that is about to use them."""

from contextlib import closing

from minesweeper.benchmarking.deals import dealer_name
from minesweeper.benchmarking.experiment import Ending, Record, Setup
from minesweeper.benchmarking.storage.identity import UNIFORM, Identity, Likeness, compare
from minesweeper.benchmarking.storage.lines import Header, settings_of
from minesweeper.benchmarking.storage.reader import StoredGames
from minesweeper.benchmarking.traces import same_play
from minesweeper.benchmarking.workers.dispatch import Workers
from minesweeper.errors import FormatError
from minesweeper.helpers.wording import printable

# A change that shows in one game in twenty escapes a sample of this size once in 170 times.
SAMPLE_SIZE = 100
# These can come from a network or a busy machine, and then say nothing of the strategy.
_ACCIDENTS = (Ending.RAISED, Ending.TIMED_OUT)


def check_settings(stored: StoredGames, setup: Setup) -> None:
    """Refuse a file from other settings."""
    found = settings_of(stored.first.setup)
    for key, wanted in settings_of(setup).items():
        if found[key] != wanted:
            brief = key not in ("start", "boards")
            raise _other_settings(
                stored, f"{key} {found[key]!r}, not {wanted!r}" if brief else f"a change of {key}"
            )
    if setup.record and not stored.first.setup.record:
        raise _other_settings(stored, "its moves were not recorded")


def check_players(stored: StoredGames, wanted: Header, workers: Workers, redo_failed: bool) -> None:
    """Refuse a file unless its dealer, and each strategy that it names too, is the same one."""
    setup, was = wanted.setup, stored.first.dealer
    dealer = compare(was, wanted.dealer)
    if dealer is Likeness.CHANGED or (was.text == UNIFORM) != (wanted.dealer.text == UNIFORM):
        old, new = dealer_name(stored.first.setup.dealer), dealer_name(setup.dealer)
        if old != new:
            raise _other_settings(stored, f"dealer {old!r}, not {new!r}")
        raise _refusal(stored, "the code or settings of the dealer changed", "dealer", was)
    known = [name for name in setup.strategies if name in stored.headers]
    likeness = {name: compare(stored.identity(name), wanted.strategies[name]) for name in known}
    for name in known:
        if likeness[name] is Likeness.CHANGED:
            cause = f"the code or settings of {name} changed"
            raise _refusal(stored, cause, "strategy", stored.identity(name))
    if dealer is Likeness.UNSURE and not known:
        cause = "none of its strategies is here to show that the dealer is the same"
        raise _refusal(stored, cause, "dealer", was)
    for name in known:
        if Likeness.UNSURE not in (dealer, likeness[name]):
            continue
        if difference := _first_difference(stored, setup, name, workers, redo_failed):
            if likeness[name] is Likeness.SAME:
                raise _refusal(stored, difference, "dealer", was)
            raise _refusal(stored, difference, "strategy", stored.identity(name))


def _first_difference(
    stored: StoredGames, setup: Setup, name: str, workers: Workers, redo_failed: bool
) -> str | None:
    """Play a sample of a strategy's stored games, and say which goes differently, if any."""
    sample = _sample(stored, name, redo_failed)
    tasks = [setup.task(number, (name,)) for number in sample]
    with closing(workers.play(setup, tasks, len(tasks))) as batches:
        for batch in batches:
            for number, played in batch.items():
                if not same_play(sample[number], again := played[name]):
                    error = again.error.rpartition("\n")[2]
                    return f"{name} plays game {number} differently now{error and f': {error}'}"
    return None


def _sample(stored: StoredGames, name: str, redo_failed: bool) -> dict[int, Record]:
    """Return games from all through the file, of those that will be kept."""
    kept = range(stored.count(name))
    numbers = [n for n in kept if not stored.failed(name, n)] if redo_failed else kept
    size = min(len(numbers), SAMPLE_SIZE)
    picked = [numbers[place * len(numbers) // size] for place in range(size)]
    sample = {number: stored.round(number)[name] for number in picked}
    return {n: record for n, record in sample.items() if record.ending not in _ACCIDENTS} or sample


def _other_settings(stored: StoredGames, change: str) -> FormatError:
    return FormatError(
        f"{stored.name} is from other settings ({printable(change)}): choose another file"
    )


def _refusal(stored: StoredGames, cause: str, role: str, was: Identity) -> FormatError:
    return FormatError(
        f"{stored.name} cannot be resumed: {printable(cause)}. Choose another "
        f"{'file or name' if role == 'strategy' else 'file'}. Or, if it is the same {role} but is "
        f"remote, random or keeps a counter, say so with the attribute identity = {was.text!r}"
    )
