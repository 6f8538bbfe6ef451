"""What a function's compiled code says, and what it reaches outside itself.

The source is not used: the file may have been edited since it was imported, and code typed at a
prompt has none.
"""

import dis
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

# Code that uses one of these names can reach code that it does not name.
_EVALUATORS = {"__import__", "eval", "exec", "globals"}
_LOADERS = {"exec_module", "import_module", "load_strategy", "run_path"}
_ATTRIBUTE_READS = ("LOAD_ATTR", "LOAD_METHOD")


class Import(NamedTuple):
    """An import statement inside a function."""

    module: str
    names: tuple[str, ...] | None
    level: int


def meaning(code: CodeType) -> tuple[object, ...]:
    """Return all that decides what code does. Comments, layout and the file's name do not."""
    return (
        code.co_code,
        code.co_consts,
        code.co_names,
        code.co_varnames,
        code.co_freevars,
        code.co_argcount,
        code.co_kwonlyargcount,
        code.co_flags,
        getattr(code, "co_exceptiontable", b""),
    )


def global_names(code: CodeType) -> list[str]:
    """Return the global names that code reads."""
    reads = ("LOAD_GLOBAL", "LOAD_NAME")
    return sorted({step.argval for step in _steps(code) if step.opname in reads})


def imports(code: CodeType) -> Iterator[Import]:
    """Yield the imports that code makes when it runs."""
    steps = list(_steps(code))
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            yield Import(step.argval, names.argval, level.argval)


def is_dynamic(code: CodeType) -> bool:
    """Return whether code may look up other code by a name that it works out as it runs."""
    attributes = {step.argval for step in _steps(code) if step.opname in _ATTRIBUTE_READS}
    return bool((_EVALUATORS | _LOADERS).intersection(global_names(code)) or _LOADERS & attributes)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and then those of the functions inside it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)
