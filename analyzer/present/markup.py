"""HTML for notebooks. Every text is escaped, so that a user's stays text."""

import html
from collections.abc import Iterable, Sequence


def tagged(tag: str, *texts: str) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)


def rows(head: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    return "".join(f"<tr>{cells}</tr>" for cells in (tagged("th", *head), *(tagged("td", *line) for line in body)))


def table(head: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    return f"<table>{rows(head, body)}</table>"


def in_notebook(inner: str) -> str:
    """MathJax would take a name between dollar signs for a formula."""
    return f'<div class="melee-odds tex2jax_ignore mathjax_ignore">{inner}</div>'
