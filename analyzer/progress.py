"""Long work announces itself here. Whoever owns the screen decides whether and how to show it."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float], AbstractContextManager[Advance]]

QUIET_SECONDS = 0.7
"""Work that ends sooner shows no bar."""


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


@contextmanager
def _notebook_bar(label: str, total: float) -> Iterator[Advance]:
    from IPython.display import HTML, display

    began = time.monotonic()
    done, due, handle = 0.0, began + QUIET_SECONDS, None

    def advance(amount: float) -> None:
        nonlocal done, due, handle
        done += amount
        if (now := time.monotonic()) < due or done <= 0:
            return
        due = now + 0.25
        left = duration((now - began) * max(total - done, 0) / done)
        bar = HTML(f'<progress value="{done}" max="{total}"></progress> {html.escape(label)}, {left} left')
        if handle is None:
            handle = display(bar, display_id=True)
        else:
            handle.update(bar)

    try:
        yield advance
    finally:
        if handle is not None:
            handle.update(HTML(""))


_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def task(label: str, total: float) -> Iterator[Advance]:
    """Yield a function to call with each amount of `total` as it gets done."""
    display = _display.get() or (_notebook_bar if in_notebook() else None)
    if display is None:
        yield lambda amount: None
    else:
        with display(label, total) as advance:
            yield advance
