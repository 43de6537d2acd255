"""How much more of one stat makes A even with B."""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from analyzer import progress
from analyzer.errors import InputError, RulesFail, unknown
from analyzer.games.protocol import Game
from analyzer.games.teams import COPIES, Member
from analyzer.model.columns import VERDICT
from analyzer.model.fields import Whole, settings_of, with_fields
from analyzer.model.matchups import AnyMatchup, Batch
from analyzer.settings import paths
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared

MOST_CELLS = 100_000
_EVEN = 1e-10
_NEARBY = 10
"""Every value this near to A's own is tried, however many cells there are and however slow the game."""
_SPARE_PROBES = 2000
"""In a game that is solved as arrays, the cells share this many more steps to look further afield."""
_AT_ONCE, _LEAST_SEARCHED = 32, 30


class _Odds(NamedTuple):
    a_victory: float
    b_victory: float
    undecided: float
    noise: float
    """The half-width of the lead's interval, if it was simulated."""

    @property
    def lead(self) -> float:
        return self.a_victory - self.b_victory

    @property
    def endless(self) -> bool:
        return self.a_victory + self.b_victory == 0


class _Found(NamedTuple):
    amount: float
    why: str = ""
    backwards: bool = False
    """Whether it is less of the stat that helps A."""
    noise: float = 0.0
    """The half-width of the amount's interval."""


_Result = TypeVar("_Result")
_Asking = Generator[list[int], None, _Result]
"""A search yields the values that it wants solved, and goes on once they are in its `tried`."""


def field_of(book: Rulebook, field: object) -> Place:
    places = paths.stock_places(book.game).values()
    known = {place.field: place for place in places if place.owner == "a" and isinstance(place.setting.kind, Whole)}
    name = str(field).strip().lower().removeprefix("a.")
    name = book.game.mechanic.shorthand.get(name, name) if book.game.mechanic else name
    if name not in known:
        raise unknown(f"stat of the {book.game.name}", field, known)
    return known[name]


class _Search:
    """Looks for the nearest value at which the leader changes. A `way` is 1 for more of the stat, and -1 for less."""

    def __init__(self, start: int, place: Place, thorough_within: int) -> None:
        kind = place.setting.kind
        assert isinstance(kind, Whole)
        self.start, self._label, self._thorough_within = start, place.setting.label, thorough_within
        self._limits = {1: kind.high, -1: kind.low}
        # A designer's own stat has no limit to speak of, and a roll of very many dice is slow.
        furthest = max(5 * (usual[-1] - usual[0]), _LEAST_SEARCHED) if (usual := place.setting.usual) else math.inf
        self._most_steps = {way: int(min(abs(limit - start), furthest)) for way, limit in self._limits.items()}
        self.tried: dict[int, _Odds | None] = {}
        """None for a value that is past one of the game's limits."""

    def run(self) -> _Asking[_Found]:
        yield [self.start]
        own = self._odds(self.start)
        if own.endless:
            return _Found(np.nan, "the fight never ends")
        if abs(own.lead) <= _EVEN:
            return _Found(0.0)

        # 1. More of a stat usually helps, so stride in that direction. 2. Try what the strides passed over.
        way = 1 if own.lead < 0 else -1
        steps = yield from self._stride(way)
        steps = yield from self._fill_in(way, steps)
        if self._is_a_fight(way, steps):
            return self._crossing(way, steps)
        # 3. Under some rules it is less that helps.
        steps_back = yield from self._fill_in(-way, self._most_steps[-way] + 1)
        if self._is_a_fight(-way, steps_back):
            return self._crossing(-way, steps_back)._replace(backwards=True)
        return _Found(np.nan, self._why_not(way, steps))

    def _odds(self, value: int) -> _Odds:
        odds = self.tried[value]
        assert odds is not None
        return odds

    def _same_leader(self, value: int) -> bool:
        odds = self.tried[value]
        return odds is not None and odds.lead * math.copysign(1, self._odds(self.start).lead) > _EVEN

    def _is_a_fight(self, way: int, steps: int) -> bool:
        odds = self.tried.get(self.start + way * steps)
        return odds is not None and not odds.endless

    def _stride(self, way: int) -> _Asking[int]:
        """The steps to a value at which the leader no longer leads, or past the limit. Strides grow, then halve."""
        near, far = 0, self._most_steps[way] + 1
        closing = False
        while far - near > 1:
            steps = (near + far) // 2 if closing else min(near + 1 + near // 2, far - 1)
            yield [self.start + way * steps]
            if self._same_leader(self.start + way * steps):
                near = steps
            else:
                far, closing = steps, True
        return far

    def _fill_in(self, way: int, far: int) -> _Asking[int]:
        """The steps to a nearer value at which the leader no longer leads, or else `far`."""
        values = [self.start + way * steps for steps in range(1, min(far, self._thorough_within + 1))]
        for first in range(0, len(values), _AT_ONCE):
            block = values[first : first + _AT_ONCE]
            if untried := [value for value in block if value not in self.tried]:
                yield untried
            for value in block:
                if not self._same_leader(value):
                    return abs(value - self.start)
        return far

    def _crossing(self, way: int, steps: int) -> _Found:
        before, after = self._odds(self.start + way * (steps - 1)), self._odds(self.start + way * steps)
        share = min(before.lead / (before.lead - after.lead), 1)
        # The noise of the lead where it crosses 0, over its slope there.
        noise = math.hypot((1 - share) * before.noise, share * after.noise) / abs(before.lead - after.lead)
        return _Found(way * (steps - 1 + share), noise=noise)

    def _why_not(self, way: int, steps: int) -> str:
        stop = self.start + way * steps
        if self.tried.get(stop) is not None:
            return f"at {self._label} {stop} the fight never ends"
        standing = f"A is still {'behind' if way > 0 else 'ahead'} at {self._label} {stop - way}"
        at_a_limit = stop - way == self._limits[way] or stop in self.tried
        if at_a_limit and all(value in self.tried for value in range(self.start, stop, way)):
            return f"no amount is enough: {standing}"
        return f"no amount that was tried is enough: {standing}"


def _stat(book: Rulebook, fighter: Any, field: str) -> int:
    """As it was given, or else as the game works it out."""
    given = getattr(fighter, field)
    if isinstance(given, str):
        raise InputError(f"{field} holds dice here ({given}), so it has no steps to count")
    return int(getattr(book.game.side(fighter, book.terms), field) if given is None else given)


class _Cell:
    """One matchup of the sweep, and the search for its answer."""

    def __init__(self, book: Rulebook, a: Character, place: Place, matchup: AnyMatchup, thorough_within: int) -> None:
        self._book, self._a, self._place, self._matchup = book, a, place, matchup
        self._typed, self._of_members = book.fighter(a, "a"), list[int]()
        if book.members and place.field not in settings_of(book.game.fighter):
            self._of_members = [_stat(book.members, member.fighter, place.field) for member in self._typed.members]
        start = min(self._of_members) if self._of_members else _stat(book, self._typed, place.field)
        self.search = _Search(start, place, thorough_within)
        self.found = _Found(np.nan)
        self._asking = self.search.run()
        self.asked = next(self._asking)

    @property
    def members_differ(self) -> bool:
        return len(set(self._of_members)) > 1

    def _side(self, value: int) -> Any:
        """The members of a team all change by the same amount, so those who differ stay as far apart."""
        if not self._of_members:
            book = self._book.with_layer({self._place.path: (self._place, value)})
            return book.side(self._a, "a", self._matchup.terms)
        members = [
            Member(count, with_fields(fighter, **{self._place.field: own + value - self.search.start}))
            for (count, fighter), own in zip(self._typed.members, self._of_members, strict=True)
        ]
        return self._book.game.side(replace(self._typed, members=members), self._matchup.terms)

    def matchup(self, value: int) -> AnyMatchup | None:
        """None if that value is past one of the game's limits."""
        if value == self.search.start:
            return self._matchup
        try:
            matchup = self._matchup._replace(a=self._side(value))
            self._book.game.refuse_too_big(Batch.of(matchup), exact=False)
        except InputError:
            return None
        return matchup

    def go_on(self) -> None:
        """Ask for the next values, or for none once the answer is `found`."""
        try:
            self.asked = next(self._asking)
        except StopIteration as done:
            self.asked, self.found = [], done.value


def _solve(game: Game, asked: Sequence[tuple[_Cell, int, AnyMatchup]], runner: Runner, fallback: Fallback) -> None:
    """A value at which a designer's own rules fail is past a limit, unless it is the fighter's own."""
    try:
        found = finding.find_each(game, (matchup for _, _, matchup in asked), fallback, runner)
    except RulesFail:
        if any(value == cell.search.start for cell, value, _ in asked):
            raise
        for half in (asked[: len(asked) // 2], asked[len(asked) // 2 :]) if len(asked) > 1 else ():
            _solve(game, half, runner, fallback)
        return
    won, lost, undecided = (found.column(name) for name in VERDICT)
    noise = finding.half_width(won) + finding.half_width(lost)
    solved = np.transpose([won.value, lost.value, undecided.value, noise]).tolist()
    for (cell, value, _), odds in zip(asked, solved, strict=True):
        cell.search.tried[value] = _Odds(*odds)


def _solve_asked(game: Game, cells: Sequence[_Cell], runner: Runner, fallback: Fallback) -> None:
    for cell in cells:
        cell.search.tried |= dict.fromkeys(cell.asked)
    asked = [(cell, value, matchup) for cell in cells for value in cell.asked if (matchup := cell.matchup(value))]
    _solve(game, asked, runner, fallback)


def _verdict(sweep: Sweep, place: Place, cells: Sequence[_Cell]) -> str:
    a, b, label = sweep.a.name, sweep.b.name, place.setting.label
    found, starts = [cell.found for cell in cells], {cell.search.start for cell in cells}
    known = [one for one in found if not math.isnan(one.amount)]
    if not known:
        return f"No change of {label} was found that makes {a} even with {b}: {found[0].why}."
    low, high = min(one.amount for one in known), max(one.amount for one in known)
    gaps = len(found) - len(known)
    if place.field == COPIES and len(starts) == 1 and (low or high):
        copies = dict.fromkeys(f"{min(starts) + amount:.2f}" for amount in (low, high))
        some = f", in the {len(known):,} of {len(found):,} cases that have an answer" if gaps else ""
        return f"{b} is worth {' to '.join(copies)} times {a}{some}."
    if high - low >= 0.005:
        unanswered = f"; in {gaps:,} of {len(found):,} cases there is no answer" if gaps else ""
        return f"To be even with {b}, {a} needs from {low:+.2f} to {high:+.2f} {label}{unanswered}."
    some = f", in the {len(known):,} of {len(found):,} cases that have an answer" if gaps else ""
    if low == 0:
        return f"{a} is already even with {b}{some}."
    if all(abs(one.amount) <= one.noise for one in known):
        return f"{a} is too close to even with {b} to call{some}."
    if known[0].backwards:
        standing, way = ("ahead", "more") if low > 0 else ("behind", "less")
        return f"{a} is {standing}, and would be even with {b} with {abs(low):.2f} {way} {label}{some}."
    if low > 0:
        return f"{a} needs {low:.2f} more {label} to be even with {b}{some}."
    return f"{a} is ahead, and could give up {-low:.2f} {label} and still be even with {b}{some}."


def _cells(sweep: Sweep, place: Place) -> list[_Cell]:
    game = sweep.book.game
    batches, order = sweep.expanded
    finding.vet(game, batches, exact=False)
    matchups = dict(zip(order.tolist(), (matchup for batch in batches for matchup in batch), strict=True))
    thorough_within = _NEARBY
    if game.solves_in_batches:
        thorough_within += _SPARE_PROBES // order.size
    return [_Cell(book, sweep.a, place, matchups[number], thorough_within) for number, book in enumerate(sweep.books())]


def worth(sweep: Sweep, field: object, runner: Runner, fallback: Fallback | None = None) -> Answer:
    place, fallback = field_of(sweep.book, field), fallback or Fallback()
    cells = searching = _cells(sweep, place)
    with progress.task("Closing in", len(cells)) as advance:
        while searching:
            _solve_asked(sweep.book.game, searching, runner, fallback)
            for cell in searching:
                cell.go_on()
            advance(sum(not cell.asked for cell in searching))
            searching = [cell for cell in searching if cell.asked]

    found, label = [cell.found for cell in cells], place.setting.label
    table = pd.DataFrame(
        {
            **sweep.varied(),
            "worth": [one.amount for one in found],
            "why": [one.why for one in found],
            "field": place.field,
            "from": [cell.search.start for cell in cells],
        }
    )
    tried = {} if sweep.axes else cells[0].search.tried
    rows = sorted(
        (value, odds.a_victory, odds.b_victory, odds.undecided) for value, odds in tried.items() if odds is not None
    )
    tables = {"tried": declared(pd.DataFrame(rows, columns=[place.field, *VERDICT]), VERDICT)}
    declared(table, decimals={"worth": 3}, labels=sweep.labels)
    if fallback.simulated:
        noise = [one.noise for one in found]
        table["worth_low"], table["worth_high"] = table["worth"] - noise, table["worth"] + noise
    notes = []
    if any(cell.members_differ for cell in cells):
        notes.append(f"Every member's {label} changes by the same amount, and the tables follow the lowest.")
    if any(one.backwards for one in found):
        notes.append(f"Under these rules more {label} can do A harm.")
    about: dict[str, Any] = {
        "label": label,
        "varied": [axis.path for axis, _ in sweep.axes],
        "a": sweep.a.name,
        "b": sweep.b.name,
    }
    return Answer.of("worth", table, _verdict(sweep, place, cells), notes, tables, **about).with_method(fallback)
