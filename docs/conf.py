"""Sphinx settings."""

import re
from importlib import import_module

import minesweeper

project = "minesweeper-kit"
release = minesweeper.__version__
copyright = "the minesweeper-kit developers"

extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]
html_theme = "furo"
html_title = f"{project} {release}"
exclude_patterns = ["_build"]

autodoc_default_options = {"members": True, "special-members": "__call__"}
autodoc_member_order = "bysource"
add_module_names = False
python_use_unqualified_type_names = True
maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

nitpicky = True
# The build needs no network, so names from other projects are shown without a link.
nitpick_ignore_regex = [
    ("py:.*", r"(collections|concurrent|fractions|gymnasium|numpy|os|pathlib|random|typing)\..*"),
    ("py:.*", r"(Assertion|Key|Type|Value|OS|Runtime|ModuleNotFound)Error|KeyboardInterrupt"),
]

_SPECIALISTS = "efficiency", "env", "formats", "guessers", "logic", "puzzles", "render"
_PUBLIC = [
    "minesweeper",
    *(f"minesweeper.{m}" for m in _SPECIALISTS),
]
_AS_WRITTEN = {
    r"\(<function all_safe>.*?<function mine_count>\)": "INFERENCE_RULES",
    r"<(?:built-in )?function (\w+)>": r"\1",
    r"tuple\[int, int\]": "Cell",
}


def _link_to_public_name(app, env, node, text):
    """Resolve a name, wherever it is defined or used, to the module that exports it."""
    name = node["reftarget"]
    if name.startswith("minesweeper."):
        name = name.rpartition(".")[2]
    for module in _PUBLIC:
        if name.partition(".")[0] in import_module(module).__all__:
            domain, target = env.get_domain("py"), f"{module}.{name}"
            return domain.resolve_xref(env, node["refdoc"], app.builder, "obj", target, node, text)
    return None


def _as_written(app, what, name, thing, options, signature, returns):
    """Show defaults and aliases as a user would type them."""

    def tidy(text):
        for pattern, written in _AS_WRITTEN.items():
            text = text and re.sub(pattern, written, text)
        return text

    return tidy(signature), tidy(returns)


def setup(app):
    """Install the hooks."""
    app.connect("missing-reference", _link_to_public_name)
    app.connect("autodoc-process-signature", _as_written)
