"""Settings that trade time for quality."""

from operator import index as as_int


def checked_effort(name: str, value: int, least: int = 0) -> int:
    """Return a setting of effort as a plain int, or refuse it by name."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is a whole number, not {value!r}")
    if value < least:
        raise ValueError(f"{name} is a whole number from {least}, not {value}")
    return as_int(value)
