"""Long work announces itself here. Whoever owns the screen decides whether and how to show it."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float], AbstractContextManager[Advance]]

_QUIET_SECONDS = 0.7
_SECONDS_BETWEEN_LINES = 5
_BAR = "{desc} {bar} {percentage:3.0f}%, {remaining} left"


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


@contextmanager
def bar(label: str, total: float) -> Iterator[Advance]:
    """Show a bar in a terminal or a notebook. It is made only once the work has taken a while."""
    due, done, shown = time.monotonic() + _QUIET_SECONDS, 0.0, None

    def advance(amount: float) -> None:
        nonlocal done, shown
        done = min(done + amount, total)
        if shown is not None:
            shown.update(done - shown.n)
        elif time.monotonic() >= due:
            with warnings.catch_warnings(action="ignore"):  # In a notebook without ipywidgets, its text bar will do.
                from tqdm.auto import tqdm

            shown = stack.enter_context(tqdm(desc=label, total=total, initial=done, leave=False, bar_format=_BAR))

    with ExitStack() as stack:
        yield advance


def lines(say: Callable[[str], None]) -> Display:
    """Return a display for a log, which cannot redraw a bar. Now and then it says how the work in hand is going."""
    began = last_said = time.monotonic()

    @contextmanager
    def display(label: str, total: float) -> Iterator[Advance]:
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done, last_said
            done += amount
            now = time.monotonic()
            if now - last_said >= _SECONDS_BETWEEN_LINES and done < total:
                last_said = now
                say(f"{label}: {int(100 * done / total)}% done, {duration(now - began)} from the start")

        yield advance

    return display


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
    display = _display.get() or (bar if in_notebook() else None)
    if display is None:
        yield lambda amount: None
    else:
        with display(label, total) as advance:
            yield advance
