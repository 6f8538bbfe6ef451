"""Looking inside one object, class or module."""

import inspect
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

SCALARS = (type(None), type(...), bool, float, complex)
# Python and attrs fill these in with values that differ between processes.
_BOOKKEEPING = {"__hash__", "__annotate__", "__annotate_func__", "_abc_impl"}
_SKETCH_DEPTH = 4


def declared_identity(thing: object) -> str | None:
    """Return the text in a callable's ``identity``, unless it only took that from what it wraps."""
    if not callable(thing):
        return None
    if inspect.ismethod(thing):  # It can hold no attribute of its own.
        thing = thing.__self__
    if inspect.getattr_static(thing, "identity", None) is None:  # A wrapper may pass questions on.
        return None
    text = getattr(thing, "identity", None)
    copied = text == getattr(attributes(thing).get("__wrapped__"), "identity", None)
    return text if isinstance(text, str) and not copied and not isinstance(thing, type) else None


def definitions(namespace: Mapping[str, object]) -> Iterable[tuple[str, object]]:
    """Return what a module or a class defines, less Python's own notes on it."""
    return [
        (name, value)
        for name, value in sorted(namespace.items())
        if name not in _BOOKKEEPING
        and (not name.endswith("__") or callable(value) or isinstance(value, classmethod))
    ]


def attributes(thing: object) -> dict[str, object]:
    """Return what an object holds in its dictionary and its slots."""
    held: dict[str, object] = {}
    with suppress(AttributeError):
        held |= object.__getattribute__(thing, "__dict__")
    for kind in type(thing).__mro__:
        if "__slots__" in vars(kind):
            for name, slot in vars(kind).items():
                if inspect.ismemberdescriptor(slot):
                    with suppress(AttributeError):
                        held[name] = slot.__get__(thing)
    return held


def sketch(thing: Any, depth: int = _SKETCH_DEPTH) -> str:
    """Describe an object by its content, to put a set in an order that no address or hash sets."""
    if type(thing) in (str, bytes, int, *SCALARS):
        return hex(thing) if type(thing) is int else repr(thing)
    if isinstance(thing, type) or inspect.isroutine(thing) or not depth:
        return str(getattr(thing, "__qualname__", ""))
    if isinstance(thing, (set, frozenset)):
        return str(sorted(sketch(part, depth - 1) for part in thing))
    parts = thing if isinstance(thing, (tuple, list)) else attributes(thing).values()
    return f"{type(thing).__name__}({','.join(sketch(part, depth - 1) for part in parts)})"
