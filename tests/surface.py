"""The public surface, as lines of text. ``python -m tests.surface`` adds new ones to the record."""

import argparse
import enum
import inspect
import re
from importlib import import_module
from pathlib import Path

import attrs

from minesweeper import cli

RECORD = Path(__file__).with_name("surface.txt")
SPECIALISTS = "efficiency", "env", "formats", "guessers", "logic", "puzzles", "render"
MODULES = [
    "minesweeper",
    *(f"minesweeper.{m}" for m in SPECIALISTS),
]
MADE_BY_THE_LIBRARY = {
    "Analysis",
    "Candidate",
    "Grade",
    "Report",
    "SentenceAnalysis",
    "Strategy",
}  # Their constructors are no promise.


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def broken(before, now):
    """The recorded facts that a program could rely on, and that no longer hold."""
    return sorted(line for line in before - now if not any(_widens(line, new) for new in now))


def _widens(old, new):
    """Whether the new fact lets every call through that the old one did."""
    if " requires (" in old and " requires (" in new:
        (name, was), (other, needs) = old.split(" requires "), new.split(" requires ")
        return name == other and set(re.findall(r"\w+", needs)) <= set(re.findall(r"\w+", was))
    if "(values: None," in old:  # One value, where several may now be given.
        return new == old.replace("(values: None,", "(values: +,")
    if taken := re.fullmatch(r"(.* takes \w+)(=.*)? (by keyword|at \d+)( only)?", old):
        start, default, how, only = taken.groups()
        default = re.escape(default) if default else "(=.*)?"
        how = r"(by keyword|at \d+)" if how == "by keyword" else how
        return bool(
            re.fullmatch(f"{re.escape(start)}{default} {how}{'( only)?' if only else ''}", new)
        )
    return False


def current():
    lines = set(_commands())
    for module in map(import_module, MODULES):
        for name in module.__all__:
            lines.update(describe(f"{module.__name__}.{name}", getattr(module, name)))
    return lines


def describe(name, thing):
    """One line for each fact, so that a harmless addition removes none."""
    yield name
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        yield from _parameters(name, thing)
    elif isinstance(thing, enum.EnumMeta):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in thing)
    elif inspect.isclass(thing) and thing.__module__.startswith("minesweeper"):
        yield from _class(name, thing)
    elif isinstance(thing, int) or attrs.has(type(thing)):
        yield f"{name} = {thing!r}"


def _class(name, kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("minesweeper")]
    if issubclass(kind, BaseException):
        yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-1])
    elif inspect.isfunction(kind.__init__) and kind.__name__ not in MADE_BY_THE_LIBRARY:
        yield from _parameters(name, kind.__init__)
    for base in own:
        for member in {*vars(base), *inspect.get_annotations(base)}:
            if not member.startswith("_") or member in ("__call__", "__enter__", "__exit__"):
                value = getattr(kind, member, None)
                yield from describe(f"{name}.{member}", value if callable(value) else None)


def _parameters(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"{name} requires ({', '.join(required)})"
    for place, parameter in enumerate(parameters):
        bare = re.sub(r" at 0x\w+", "", str(parameter.replace(annotation=parameter.empty)))
        how = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"at {place}"
        only = " only" * (parameter.kind is parameter.POSITIONAL_ONLY)
        yield f"{name} takes {bare} {how}{only}"


def _commands():
    top = cli._parser()._actions
    yield from (f"minesweeper {flag}" for action in top for flag in action.option_strings)
    (commands,) = (action for action in top if isinstance(action, argparse._SubParsersAction))
    for command, parser in commands.choices.items():
        for action in parser._actions:
            for flag in action.option_strings or [action.metavar]:
                start = f"minesweeper {command} {flag}"
                yield f"{start} (values: {action.nargs}, default: {action.default})"
                yield from (f"{start} {choice}" for choice in action.choices or ())


if __name__ == "__main__":
    RECORD.write_text("\n".join(sorted(recorded() | current())) + "\n", encoding="utf-8")
