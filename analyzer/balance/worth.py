"""How much more of one stat makes A even with B."""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer import progress
from analyzer.errors import InputError, unknown
from analyzer.games.fields import Whole
from analyzer.games.protocol import AnyMatchup, Batch
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study import solving
from analyzer.study.answer import Answer
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

MOST_CELLS = 100_000
_EVEN = 1e-10
_USUAL_PROBES = 8


class _Probe(NamedTuple):
    lead: float
    endless: bool


def field_of(book: Rulebook, field: object) -> Place:
    places = paths.stock_places(book.game).values()
    known = {place.field: place for place in places if place.owner == "a" and isinstance(place.setting.kind, Whole)}
    name = str(field).strip().lower().removeprefix("a.")
    if name not in known:
        raise unknown(f"stat of the {book.game.name}", field, known)
    return known[name]


def _search(start: int, place: Place) -> Generator[int, _Probe | None, tuple[float, str]]:
    """Yields values to try, and is sent how they fare, or None past a limit. Strides grow, and then halve."""
    kind, label = place.setting.kind, place.setting.label
    assert isinstance(kind, Whole)
    before = yield start
    assert before is not None
    if before.endless:
        return np.nan, "the fight never ends"
    if abs(before.lead) <= _EVEN:
        return 0.0, ""
    way = 1 if before.lead < 0 else -1
    near, far, after = 0, (kind.high - start if way > 0 else start - kind.low) + 1, None
    closing = False
    while far - near > 1:
        step = (near + far) // 2 if closing else min(near + 1 + near // 2, far - 1)
        probe = yield start + way * step
        if probe is not None and probe.lead * way < -_EVEN:
            near, before = step, probe
        else:
            far, after, closing = step, probe, True
    if after is None:
        standing = "behind" if way > 0 else "ahead"
        return np.nan, f"no amount is enough: A is still {standing} at {label} {start + way * near}"
    if after.endless:
        return np.nan, f"at {label} {start + way * far} the fight never ends"
    return way * (near + min(before.lead / (before.lead - after.lead), 1)), ""


class _Cell:
    def __init__(self, book: Rulebook, a: Character, place: Place, matchup: AnyMatchup) -> None:
        self._book, self._a, self._place, self._matchup = book, a, place, matchup
        given = getattr(book.fighter(a, "a"), place.field)
        self.start: int = getattr(matchup.a, place.field) if given is None else given
        self.search = _search(self.start, place)
        self.asked = next(self.search)

    def matchup(self) -> AnyMatchup | None:
        if self.asked == self.start:
            return self._matchup
        book = self._book.with_layer({self._place.path: (self._place, self.asked)})
        try:
            matchup = self._matchup._replace(a=book.side(self._a, "a", self._matchup.terms))
            book.game.refuse_too_big(Batch.of(matchup), exact=True)
        except InputError:
            return None
        return matchup


def _verdict(sweep: Sweep, label: str, table: pd.DataFrame) -> str:
    a, b, known = sweep.a.name, sweep.b.name, table["worth"].dropna()
    if known.empty:
        return f"No change of {label} makes {a} even with {b}: {table['why'].iloc[0]}."
    low, high = known.min(), known.max()
    if high - low >= 0.005:
        gaps = f"; in {len(table) - len(known):,} of {len(table):,} cases there is no answer" * (
            len(known) < len(table)
        )
        return f"To be even with {b}, {a} needs from {low:+.2f} to {high:+.2f} {label}{gaps}."
    some = f", in the {len(known):,} of {len(table):,} cases that have an answer" * (len(known) < len(table))
    if low == 0:
        return f"{a} is already even with {b}{some}."
    if low > 0:
        return f"{a} needs {low:.2f} more {label} to be even with {b}{some}."
    return f"{a} is ahead, and could give up {-low:.2f} {label} and still be even with {b}{some}."


def worth(sweep: Sweep, field: object, runner: Runner) -> Answer:
    game, place = sweep.book.game, field_of(sweep.book, field)
    batches, order = sweep.expanded
    solving.vet(game, batches, exact=True)
    runner.announce(_USUAL_PROBES * sum(solving.seconds(game, batch) for batch in batches), order.size)
    matchups = dict(zip(order.tolist(), (matchup for batch in batches for matchup in batch), strict=True))
    cells = {number: _Cell(book, sweep.a, place, matchups[number]) for number, book in enumerate(sweep.books())}
    found: list[tuple[float, str]] = [(np.nan, "")] * len(cells)
    tried: list[tuple[Any, ...]] = []
    starts = [cell.start for cell in cells.values()]
    with progress.task("Closing in", len(cells)) as advance:
        while cells:
            asked = {number: matchup for number, cell in cells.items() if (matchup := cell.matchup())}
            odds = solving.verdicts(game, solving.solve_each(game, asked.values(), runner)).T.tolist()
            probes = {n: _Probe(won - lost, won + lost == 0) for n, (won, lost, _) in zip(asked, odds, strict=True)}
            if not sweep.axes and odds:
                tried.append((cells[0].asked, *odds[0]))
            for number, cell in list(cells.items()):
                try:
                    cell.asked = cell.search.send(probes.get(number))
                except StopIteration as done:
                    found[number] = done.value
                    del cells[number]
                    advance(1)

    amounts, reasons = zip(*found, strict=True)
    table = pd.DataFrame({**sweep.varied(), "worth": amounts, "why": reasons, "field": place.field, "from": starts})
    curve = pd.DataFrame(sorted(tried), columns=[place.field, "a_victory", "b_victory", "undecided"])
    varied = [axis[0].path for axis in sweep.axes]
    label = place.setting.label
    return Answer.of(
        "worth",
        table,
        _verdict(sweep, label, table),
        (),
        {"tried": curve},
        label=label,
        varied=varied,
        a=sweep.a.name,
        b=sweep.b.name,
    )
