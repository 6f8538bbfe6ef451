"""Sphinx settings."""

import re
from importlib import import_module

from docutils import nodes
from sphinx import addnodes

import minesweeper

project = "minesweeper-kit"
release = minesweeper.__version__
copyright = "the minesweeper-kit developers"

extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx.ext.viewcode",
    "sphinx_copybutton",
]
copybutton_exclude = ".linenos, .gp, .go"  # Leave prompts and output behind.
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
    (
        "py:.*",
        r"(collections|concurrent|enum|fractions|gymnasium|numpy|os|PIL|pathlib|random|typing)\..*",
    ),
    ("py:.*", r"(Assertion|Key|Type|Value|OS|Runtime|ModuleNotFound)Error|KeyboardInterrupt"),
    ("py:.*", r"ConnectionError|UserWarning|typing_extensions\..*"),
    # Type variables and protocols that only spell out a signature.
    ("py:.*", r"(minesweeper\..*\.)?(Label|KnowledgeView|HasProbabilities)"),
    # Only the script that fits the efficient agent gives it other weights.
    ("py:class", r"minesweeper\.strategies\.efficient\.Weights"),
]

_SPECIALISTS = "efficiency env formats guessers logic puzzles render screenshots"
_PUBLIC = [
    "minesweeper",
    *(f"minesweeper.{m}" for m in _SPECIALISTS.split()),
]
_AS_WRITTEN = {
    r"\(<function all_safe>.*?<function mine_count>\)": "INFERENCE_RULES",
    r"<(?:built-in )?function (\w+)>": r"\1",
    r"tuple\[int, int\]": "Cell",
    r"[\w.~]*Callable\[\[[\w.~]*Rules, Cell, [\w.~]*Random\], [\w.~]*Board\]": "Dealer",
    r"[\w.~]*Callable\[\[[\w.~]*Position, [\w.~]*Board, Cell, [\w.~]*Random\], [\w.~]*Board\]": (
        "Redealer"
    ),
    r"[\w.~]*Callable\[\[[\w.~]*Event\], object\]": "Observer",
    r"[\w.~]*Callable\[\[[\w.~]*Analysis, [\w.~]*Random\], [\w.~]*Move \| None\]": "Guesser",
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


def _summarize(app, doctree):
    """Open each page of the API reference with a table of its names and their first sentences."""
    if not app.env.docname.startswith("reference/api/"):
        return
    entries = [d for d in doctree.findall(addnodes.desc) if isinstance(d.parent, nodes.section)]
    body = nodes.tbody()
    for entry in entries:
        signature = entry.next_node(addnodes.desc_signature)
        name = nodes.literal(text=signature.next_node(addnodes.desc_name).astext())
        link = nodes.reference("", "", name, refid=signature["ids"][0])
        texts = [
            p.astext() for p in entry.next_node(addnodes.desc_content).findall(nodes.paragraph)
        ]
        text = next(text for text in texts if not text.startswith("Bases:"))
        summary = re.split(r"(?<=\.)\s", text)[0]
        cells = nodes.paragraph("", "", link), nodes.paragraph(text=summary)
        body += nodes.row("", *[nodes.entry("", cell) for cell in cells])
    columns = nodes.colspec(colwidth=1), nodes.colspec(colwidth=3)
    page = doctree.next_node(nodes.section)
    first = page.first_child_matching_class((addnodes.desc, nodes.section))
    page.insert(first, nodes.table("", nodes.tgroup("", *columns, body, cols=2), align="left"))


def _drop_dead_source_links(app, page, template, context, doctree):
    """Drop viewcode's link to builtins, and its links back, which often name the wrong module."""
    if page.startswith("_modules/"):
        dead = r'<a class="viewcode-back".*?</a>\n|<li><a href="builtins.html">.*?</li>'
        context["body"] = re.sub(dead, "", context["body"])


def setup(app):
    """Install the hooks."""
    app.connect("doctree-read", _summarize)
    app.connect("html-page-context", _drop_dead_source_links)
    app.connect("missing-reference", _link_to_public_name)
    app.connect("autodoc-process-signature", _as_written)
