"""HTML for notebooks. Every text is escaped, so that a user's stays text."""

import html
from collections.abc import Iterable, Sequence

from analyzer.settings.catalogue import changes_in_brief, rests_on


def tagged(tag: str, *texts: str) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)


def rows(head: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    lines = [tagged("th", *head), *(tagged("td", *line) for line in body)]
    return "".join(f"<tr>{cells}</tr>" for cells in lines)


def table(head: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    return f"<table>{rows(head, body)}</table>"


def in_notebook(inner: str) -> str:
    """Wrap the HTML so that MathJax leaves it alone. It would take a name between dollar signs for a formula."""
    return f'<div class="melee-odds tex2jax_ignore mathjax_ignore">{inner}</div>'


def rulings(house_rules: Sequence[str], changed: str) -> str:
    """Return one line, which opens to the list and to the designer's own changes."""
    own = tagged("p", f"Your own changes: {changes_in_brief(changed)}") if changed else ""
    return f"<details>{tagged('summary', rests_on(house_rules))}<ul>{tagged('li', *house_rules)}</ul>{own}</details>"
