"""A chain of inferences, written out so that each step can be checked by itself."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from minesweeper.logic.history import Link
from minesweeper.logic.labels import Label
from minesweeper.logic.sentence import Inference, Sentence, cite, outcome


class Proof(list[Inference[Label]]):
    """Inferences in order. They print one to a line, and make a table in a notebook."""

    def __str__(self) -> str:
        return "\n".join(f"{n}. {step}" for n, step in enumerate(self, 1)) or "no proof"

    def _repr_html_(self) -> str | None:
        rows = [_row("th", ["step"], ["rule"], ["from"], ["it follows that"])]
        for n, step in enumerate(self, 1):
            rows.append(
                _row("td", [str(n)], [step.rule], map(cite, step.premises), [outcome(step)])
            )
        return f"<table>{''.join(rows)}</table>" if self else None


def written_out(chain: Sequence[Link[Label]]) -> Proof[Label]:
    """Return the chain with nothing taken for granted, and no sentence reached twice."""
    first_to_reach: dict[Sentence[Label], Inference[Label]] = {}
    for link in chain:
        for step in _steps(link):
            first_to_reach.setdefault(step.conclusion, step)
    needed, backwards = {link.conclusion for link in chain[-1:]}, []
    for step in reversed(first_to_reach.values()):
        if step.conclusion in needed:
            needed.update(step.premises)
            backwards.append(step)
    return Proof(reversed(backwards))


def _steps(link: Link[Label]) -> Iterator[Inference[Label]]:
    """Yield a step for each premise that known cells drop out of, and then the link's own."""
    if len(link.premises) == 1:  # One sentence and its known cells read well as one step.
        (only,) = link.premises
        yield Inference(link.rule, [only.source, *only.facts], link.conclusion)
        return
    for premise in link.premises:
        if premise.facts:
            yield Inference("known cells", [premise.source, *premise.facts], premise.reduced)
    yield Inference(link.rule, [premise.reduced for premise in link.premises], link.conclusion)


def _row(tag: str, *columns: Iterable[str]) -> str:
    texts = ("<br>".join(escape(str(line)) for line in column) for column in columns)
    cells = "".join(f'<{tag} style="text-align: left">{text}</{tag}>' for text in texts)
    return f"<tr>{cells}</tr>"
