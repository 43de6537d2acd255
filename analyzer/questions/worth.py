"""How much of one stat makes A even with B.

A's *lead* is his chance of victory less B's. Say that it is -0.2 with Fightin' 4, and +0.1 with Fightin' 5. It then
crosses 0 two thirds of the way between them, so an A with Fightin' 3 needs 1.67 more. The search for that crossing
has three stages, and every cell of a sweep goes through them together, so that their fights are solved together:

1. Stride the way that should close the gap, until the leader no longer leads.
2. Try the values that the strides passed over, as more of a stat can help and then hurt.
3. If the leader led at all of them, try the values the other way.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyzer import progress
from analyzer.errors import InputError, RulesFail, TooManyChoices, unknown
from analyzer.games.protocol import Game
from analyzer.games.teams import Member
from analyzer.model.columns import VERDICT
from analyzer.model.fields import Record, Whole, settings_of, with_fields
from analyzer.model.matchups import AnyMatchup, Batch
from analyzer.questions.direction import LESS, MORE, lead_step
from analyzer.questions.no_winner import NoWinner, why_nobody_wins
from analyzer.questions.search import Search
from analyzer.settings import paths
from analyzer.settings.catalogue import choices_in
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

MOST_CELLS = 100_000
_EVEN = 1e-10
_NEARBY = 10
"""Every value this near to A's own is tried, however many cells there are and however slow the game."""
_SPARE_TRIALS = 2000
"""In a game that is solved as arrays, the cells share this many more steps to look further afield."""
_AT_ONCE = 32
_LEAST_SEARCHED = 30
_GLANCE = 0.04
"""The precision of a first look at a simulated fight. It takes some 700 trials."""
_BEYOND_DOUBT = 2.5
"""Times its noise. A lead as large as that is about five standard errors from 0."""


@dataclass(frozen=True)
class Trial:
    """The odds at one value of A's stat."""

    a_victory: float
    b_victory: float
    undecided: float
    noise: float
    """The half-width of the lead's interval, which is 0 unless it was simulated."""

    @property
    def lead(self) -> float:
        return self.a_victory - self.b_victory

    @property
    def nobody_wins(self) -> bool:
        return self.a_victory + self.b_victory == 0


@dataclass(frozen=True)
class NobodyWins:
    """The search came to a value of the stat at which the fight has no winner."""

    value: int
    reason: NoWinner


@dataclass(frozen=True)
class NotEnough:
    """The leader still led at the last value that was tried."""

    value: int
    tried_all: bool
    """Whether every value up to the game's limit was tried."""


@dataclass(frozen=True)
class Amount:
    """The answer for one matchup."""

    start: int
    """A's own value of the stat. For a gang, it is the lowest of its members'."""
    a_leads: bool
    change: float = math.nan
    """What must be added to A's stat. It is NaN if there is an obstacle."""
    noise: float = 0.0
    """The half-width of the change's interval."""
    obstacle: NobodyWins | NotEnough | None = None

    @property
    def less_helps(self) -> bool:
        """Return whether A is the better for a lower stat."""
        return self.change > 0 if self.a_leads else self.change < 0


@dataclass(frozen=True)
class Worth:
    a: str
    b: str
    stat: str
    label: str
    amounts: Sequence[Amount]
    """By cell of the sweep."""
    varied: Mapping[str, np.ndarray]
    """By path, its value in each cell."""
    varied_labels: Mapping[str, str]
    trials: Mapping[int, Trial]
    """By value of the stat. It is empty if any path is varied."""
    members_differ: bool
    """Whether A is a gang whose members differ in the stat."""
    simulated: bool


def _place_of(book: Rulebook, stat: object) -> Place:
    """Return the path of A's stat of this name, which must be a whole number."""
    places = paths.stock_places(book.game).values()
    known = {place.field: place for place in places if place.owner == "a" and isinstance(place.setting.kind, Whole)}
    name = str(stat).strip().lower().removeprefix("a.")
    if book.game.mechanic:
        name = book.game.mechanic.shorthand.get(name, name)
    if name not in known:
        raise unknown(f"stat of the {book.game.name}", stat, known)
    return known[name]


def _value_of(book: Rulebook, fighter: Record, stat: str) -> int:
    """Return a fighter's stat, as it was given or else as the game works it out."""
    value = getattr(fighter, stat)
    if isinstance(value, str):
        raise InputError(f"{stat} holds dice here ({value}), so it has no steps to count")
    if value is None:
        value = getattr(book.game.side(fighter, book.terms), stat)
    return int(value)


def _is_of_members(book: Rulebook, stat: str) -> bool:
    """Return whether this is a stat of each member of a gang, and not of the gang itself."""
    return book.members is not None and stat not in settings_of(book.game.fighter)


class _Cell:
    """One matchup of the sweep, and what is known of it at other values of A's stat."""

    def __init__(self, book: Rulebook, a: Character, place: Place, matchup: AnyMatchup) -> None:
        self._book, self._a, self._place, self._matchup = book, a, place, matchup
        self._fighter = book.fighter(a, "a")
        self.values_of_members: list[int] = []
        if book.members and _is_of_members(book, place.field):
            members = self._fighter.members
            self.values_of_members = [_value_of(book.members, member.fighter, place.field) for member in members]
            self.start = min(self.values_of_members)
        else:
            self.start = _value_of(book, self._fighter, place.field)
        self.trials: dict[int, Trial | None] = {}
        """By value. It is None for one that is past a limit of the game."""
        self.glanced_at: set[int] = set()
        """The values whose trials show only who leads."""
        self.way = MORE
        """The way in which the search is going."""
        self.steps = 0
        """How far that way the leader first fails to lead. If he never does, it is one step past the search's end."""

    @property
    def own(self) -> Trial:
        return self._trial(self.start)

    @property
    def stop(self) -> int:
        """Return the value that the search has come to."""
        return self.value_at(self.steps)

    @property
    def has_crossed(self) -> bool:
        trial = self.trials.get(self.stop)
        return trial is not None and not trial.nobody_wins

    def _trial(self, value: int) -> Trial:
        trial = self.trials[value]
        assert trial is not None
        return trial

    def value_at(self, steps: int) -> int:
        return self.start + self.way * steps

    def limit(self) -> int:
        """Return the furthest value that the stat can have, the way that the search is going."""
        kind = self._place.setting.kind
        assert isinstance(kind, Whole)
        return kind.high if self.way == MORE else kind.low

    def most_steps(self) -> int:
        """Return how far the search may go. A designer's own stat has no limit to speak of, but many dice are slow."""
        steps, usual = abs(self.limit() - self.start), self._place.setting.usual
        if usual:
            return min(steps, max(5 * (usual[-1] - usual[0]), _LEAST_SEARCHED))
        return steps

    def leader_leads_at(self, steps: int) -> bool:
        trial = self.trials[self.value_at(steps)]
        return trial is not None and trial.lead * math.copysign(1, self.own.lead) > _EVEN

    def leader_surely_leads_at(self, value: int) -> bool:
        trial = self.trials[value]
        return trial is not None and trial.lead * math.copysign(1, self.own.lead) > _BEYOND_DOUBT * trial.noise + _EVEN

    def _side_with(self, value: int) -> object:
        """Return A with this value. A gang's members all change by as much, so those who differ stay as far apart."""
        terms = self._matchup.terms
        if not self.values_of_members:
            return self._book.with_layer({self._place.path: (self._place, value)}).side(self._a, "a", terms)
        members = []
        for (count, fighter), own in zip(self._fighter.members, self.values_of_members, strict=True):
            members.append(Member(count, with_fields(fighter, **{self._place.field: own + value - self.start})))
        return self._book.game.side(replace(self._fighter, members=members), terms)

    def matchup_at(self, value: int) -> AnyMatchup | None:
        """Return the matchup in which A has this value, or None if that is past one of the game's limits."""
        if value == self.start:
            return self._matchup
        try:
            matchup = self._matchup._replace(a=self._side_with(value))
            self._book.game.engine.refuse_too_big(Batch.of(matchup), exact=False)
        except InputError:
            return None
        return matchup

    def crossing(self) -> Amount:
        """Return where a straight line between the last two trials has a lead of 0."""
        before, after = self._trial(self.stop - self.way), self._trial(self.stop)
        slope = before.lead - after.lead
        share = min(before.lead / slope, 1)
        noise_of_lead = math.hypot((1 - share) * before.noise, share * after.noise)
        change = self.way * (self.steps - 1 + share)
        return Amount(self.start, self.own.lead > 0, change, noise_of_lead / abs(slope))

    def not_enough(self) -> NotEnough:
        last = self.stop - self.way
        at_a_limit = last == self.limit() or self.stop in self.trials
        skipped_none = all(value in self.trials for value in range(self.start, self.stop, self.way))
        return NotEnough(last, at_a_limit and skipped_none)


@dataclass(frozen=True)
class _Searcher:
    """The stages of the search. Each takes many cells, and leaves its result in their `steps`."""

    game: Game
    runner: Runner
    fallback: Fallback
    thorough_within: int
    """No value is passed over within this many steps of A's own."""
    glance: Fallback | None
    """How to see quickly whether the leader still leads, if the odds at most values are not wanted."""

    def try_values(self, wanted: Sequence[tuple[_Cell, int]]) -> None:
        """Fill in each cell's trial at the value beside it."""
        playable = []
        for cell, value in wanted:
            if value not in cell.trials:
                cell.trials[value] = None
                if matchup := cell.matchup_at(value):
                    playable.append((cell, value, matchup))
        if self.glance:
            self._solve([(cell, value, one) for cell, value, one in playable if value != cell.start], self.glance)
            for cell, value, _ in playable:
                if cell.leader_surely_leads_at(value):
                    cell.glanced_at.add(value)
        self._solve(
            [(cell, value, one) for cell, value, one in playable if value not in cell.glanced_at], self.fallback
        )

    def look_closely(self, cells: Sequence[_Cell]) -> None:
        """Find the odds just short of each crossing in full, since the answer is worked out from them."""
        wanted = []
        for cell in cells:
            value = cell.stop - cell.way
            if cell.has_crossed and value in cell.glanced_at and (matchup := cell.matchup_at(value)):
                wanted.append((cell, value, matchup))
        self._solve(wanted, self.fallback)

    def _solve(self, wanted: Sequence[tuple[_Cell, int, AnyMatchup]], fallback: Fallback) -> None:
        """A value at which a designer's rules fail is past a limit, unless it is A's own. Halving finds which it is."""
        if not wanted:
            return
        try:
            found = finding.find_each(self.game, [matchup for _, _, matchup in wanted], fallback, self.runner)
        except (RulesFail, TooManyChoices):
            if any(value == cell.start for cell, value, _ in wanted):
                raise
            if len(wanted) > 1:
                middle = len(wanted) // 2
                self._solve(wanted[:middle], fallback)
                self._solve(wanted[middle:], fallback)
            return
        won, lost, undecided = (found.column(name) for name in VERDICT)
        noise = finding.half_width(won) + finding.half_width(lost)
        rows = np.transpose([won.value, lost.value, undecided.value, noise]).tolist()
        for (cell, value, _), row in zip(wanted, rows, strict=True):
            cell.trials[value] = Trial(*row)

    def stride(self, cells: Sequence[_Cell]) -> None:
        searches = {cell: Search(cell.most_steps()) for cell in cells}
        going = [cell for cell in cells if not searches[cell].done]
        with progress.task("Closing in", len(going)) as advance:
            while going:
                self.try_values([(cell, cell.value_at(searches[cell].next_steps)) for cell in going])
                for cell in going:
                    search = searches[cell]
                    search.learn(has_changed=not cell.leader_leads_at(search.next_steps))
                advance(sum(searches[cell].done for cell in going))
                going = [cell for cell in going if not searches[cell].done]
        for cell, search in searches.items():
            cell.steps = search.unchanged_at + 1

    def fill_in(self, cells: Sequence[_Cell]) -> None:
        """Try the values short of each cell's `steps`, nearest first, up to one where the leader does not lead."""
        for first in range(1, self.thorough_within + 1, _AT_ONCE):
            end = min(first + _AT_ONCE, self.thorough_within + 1)
            blocks = {cell: range(first, min(end, cell.steps)) for cell in cells}
            self.try_values([(cell, cell.value_at(steps)) for cell, block in blocks.items() for steps in block])
            for cell, block in blocks.items():
                cell.steps = next((steps for steps in block if not cell.leader_leads_at(steps)), cell.steps)

    def look_back(self, cells: Sequence[_Cell]) -> None:
        """Try the other way. A cell that has no crossing there either goes back to where it had stopped."""
        stopped = {cell: cell.steps for cell in cells}
        for cell in cells:
            cell.way = -cell.way
            cell.steps = cell.most_steps() + 1
        self.fill_in(cells)
        for cell in cells:
            if not cell.has_crossed:
                cell.way, cell.steps = -cell.way, stopped[cell]

    def amounts(self, cells: Sequence[_Cell]) -> list[Amount]:
        """Return the answer for each cell, once the search is over."""
        winless = {}
        for cell in cells:
            trial = cell.trials.get(cell.stop)
            if trial is not None and trial.nobody_wins and (matchup := cell.matchup_at(cell.stop)):
                winless[cell] = matchup
        reasons = why_nobody_wins(self.game, list(winless.values()), self.runner, self.fallback)
        reason_of = dict(zip(winless, reasons, strict=True))

        amounts = []
        for cell in cells:
            a_leads = cell.own.lead > _EVEN
            if cell in reason_of:
                amounts.append(Amount(cell.start, a_leads, obstacle=NobodyWins(cell.stop, reason_of[cell])))
            elif cell.steps == 0:
                amounts.append(Amount(cell.start, a_leads, change=0.0))
            elif cell.has_crossed:
                amounts.append(cell.crossing())
            else:
                amounts.append(Amount(cell.start, a_leads, obstacle=cell.not_enough()))
        return amounts


def _cells(sweep: Sweep, place: Place) -> list[_Cell]:
    batches, cell_numbers = sweep.expanded
    in_batches = (matchup for batch in batches for matchup in batch)
    matchups = dict(zip(cell_numbers.tolist(), in_batches, strict=True))
    return [_Cell(book, sweep.a, place, matchups[number]) for number, book in enumerate(sweep.books())]


def _helpful_way(sweep: Sweep, place: Place, runner: Runner, fallback: Fallback) -> int:
    """Return the way in which the stat helps A in the first cell. For gangs, their first members fight a duel."""
    if place.setting.origin != "yours":  # Ours are better high, but under odd rules that stage 3 is there for.
        return MORE
    book, a, b = next(sweep.books()), sweep.a, sweep.b
    if book.members:
        if not _is_of_members(book, place.field):
            return MORE
        first_a, first_b = book.fighter(a, "a").members[0], book.fighter(b, "b").members[0]
        book = book.members
        a, b = book.character(first_a.fighter), book.character(first_b.fighter)
    return lead_step(book, a, b, place.field, runner, replace(fallback))


def worth(sweep: Sweep, stat: object, runner: Runner, fallback: Fallback, *, with_trials: bool = True) -> Worth:
    """Return the answer for each cell. Unless it is `with_trials`, the odds at values but A's own may be left out."""
    game, place = sweep.book.game, _place_of(sweep.book, stat)
    finding.vet(game, sweep.batches, exact=False)
    cells = _cells(sweep, place)
    # Best play is solved for each value on its own, so a game with choices gains nothing by the arrays.
    is_solved_as_arrays = game.engine.solves_in_batches and not choices_in(sweep.book)
    spare_trials = _SPARE_TRIALS // len(cells) if is_solved_as_arrays else 0
    all_are_simulated = not fallback.cases
    glance = Fallback(fallback.seed, _GLANCE, cases=0) if all_are_simulated and not with_trials else None
    searcher = _Searcher(game, runner, fallback, _NEARBY + spare_trials, glance)

    searcher.try_values([(cell, cell.start) for cell in cells])
    uneven = [cell for cell in cells if abs(cell.own.lead) > _EVEN]
    helpful_way = _helpful_way(sweep, place, runner, fallback)
    harmful_way = LESS if helpful_way == MORE else MORE
    for cell in uneven:
        cell.way = helpful_way if cell.own.lead < 0 else harmful_way
    searcher.stride(uneven)
    searcher.fill_in(uneven)
    searcher.look_back([cell for cell in uneven if not cell.has_crossed])
    searcher.look_closely(uneven)

    trials = {} if sweep.axes else cells[0].trials
    return Worth(
        a=sweep.a.name,
        b=sweep.b.name,
        stat=place.field,
        label=place.setting.label,
        amounts=searcher.amounts(cells),
        varied=sweep.varied(),
        varied_labels=sweep.labels,
        trials={
            value: trial for value in sorted(trials) if (trial := trials[value]) and value not in cells[0].glanced_at
        },
        members_differ=any(len(set(cell.values_of_members)) > 1 for cell in cells),
        simulated=fallback.simulated > 0,
    )
