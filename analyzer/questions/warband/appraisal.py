"""The whole result about warbands at some prices. Every score in it is from fresh fights, which picked no winner."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analyzer.games.gang.bouts import Gangs
from analyzer.markov.graph import Mask
from analyzer.model.warbands import FIGHTERS, Span
from analyzer.questions.market.recruits import Quota
from analyzer.questions.warband import uses
from analyzer.questions.warband.arena import Arena, Mix
from analyzer.questions.warband.field import Field
from analyzer.questions.warband.legal import ROUNDING, Bands
from analyzer.questions.warband.restrictions import FREE, LINE, Restrictions
from analyzer.questions.warband.search import Search, Settled, thorough
from analyzer.questions.warband.setup import OwnGang, Warbands
from analyzer.questions.warband.strength import Strengths
from analyzer.settings.fighters import Spec
from analyzer.study.effort import parse_precision, parse_seed, whole
from analyzer.study.intervals import Estimate, Z, wilson
from analyzer.study.runner import Runner

FAIR, TRAP, MUST_HAVE, NOT_MEASURED = "fair", "trap", "must-have", "not measured"
PRECISION = 0.008
"""The usual half-width of a score's 95% interval."""
_SLACK = 0.03
"""If warbands are too many to list, other seeds settle on fields that move a value by up to about this much."""
_FIRST_FIGHTS = 250
_ASSORTED = 30
_COUNTERS, _ROUNDS_FOR_COUNTERS = 10, 5
_MOST_EFFORT = 1000


class Effort(NamedTuple):
    seed: int = 0
    precision: float = PRECISION
    search: float = 1
    """How many times the usual fights the search plays."""

    @classmethod
    def parse(cls, seed: object, precision: object, search: object = 1) -> "Effort":
        wanted = PRECISION if precision is None else parse_precision(precision)
        return cls(parse_seed(seed), wanted, whole("effort", search, 1, _MOST_EFFORT))


class Warband(NamedTuple):
    members: str
    """A gang's text."""
    points: float
    size: int
    score: Estimate
    share: float | None = None
    """Of the field."""


@dataclass(frozen=True)
class Ware:
    """What is found about a fighter or an item that is for sale."""

    name: str
    is_fighter: bool
    points: float
    is_priced: bool
    verdict: str
    forced: Estimate | None
    banned: Estimate | None
    """Each is at most 50%, and None if no legal warband meets the restriction or the ware is idle."""
    best_with: Warband | None
    best_without: Warband | None
    spends_a_third: bool
    """Whether `best_with` does. If not, it has as many as is legal."""
    is_required: bool
    """Whether no warband could do without it at any price."""
    twins: tuple[str, ...]


class GangFinding(NamedTuple):
    """One of the designer's own gangs."""

    name: str
    points: float | None
    size: int
    is_for_sale: bool
    """Whether all its members can be bought."""
    is_too_dear: bool
    is_wrong_size: bool
    broken_quotas: Sequence[Quota]
    score: Estimate
    """Against the field."""
    of_the_strongest: Estimate
    """The strongest warband's score against it."""

    @property
    def is_legal(self) -> bool:
        return self.is_for_sale and not (self.is_too_dear or self.is_wrong_size or self.broken_quotas)


@dataclass(frozen=True, eq=False)
class Scope:
    """What was searched."""

    points: float
    has_stated_points: bool
    size: Span
    source: str
    recruits: int
    legal_warbands: int | None
    """How many there are, unless they are too many to list."""
    situations: Mapping[str, float]
    left_out: Sequence[str]
    set_aside: Mapping[str, str]
    unpriced_fighters: Sequence[str]
    seed: int
    error: float
    """The half-width of the 95% interval of a score near 50%."""
    slack: float = 0
    """How much further a value may be out, because the search may have missed a better warband."""


@dataclass(frozen=True, eq=False)
class Appraisal:
    scope: Scope
    field: Sequence[Warband]
    """The largest share first. That one is called the strongest."""
    best_reply: Warband
    """The best that was found against the field. It scores about 50% if the search has settled."""
    wares: Sequence[Ware]
    sizes: Sequence[Warband]
    """The best of each size that is legal, smallest first. No score is above 50%."""
    gangs: Sequence[GangFinding]

    def named(self, verdict: str) -> list[Ware]:
        return [ware for ware in self.wares if ware.verdict == verdict]

    @property
    def viable_sizes(self) -> list[int]:
        return [band.size for band in self.sizes if band.score.value >= LINE]

    @property
    def worst(self) -> float:
        """The lowest value of any ware. One that no warband can pay for, or do without, counts as 0."""
        values = [0.5]
        for ware in self.wares:
            values += [value.value for value in (ware.forced, ware.banned) if value]
            if (ware.verdict == TRAP and not ware.forced) or (ware.verdict == MUST_HAVE and not ware.banned):
                values.append(0)
        return min(values)


@dataclass(frozen=True, eq=False)
class Counters:
    """The best warbands against one gang."""

    scope: Scope
    gang: str
    gang_points: float | None
    best: Sequence[Warband]
    """Best first."""


def _as_a_value(score: Estimate, slack: float) -> Estimate:
    """Return a score against the field that was found as one against the true field, which is never above 50%."""
    value = min(score.value, 0.5)
    return Estimate(value, max(min(score.low, 0.5) - slack, 0), min(max(score.high, value) + slack, 1))


class Appraiser:
    """It keeps what does not depend on prices, so that it can appraise one game at several."""

    def __init__(self, asked: Warbands, effort: Effort, runner: Runner, foe: OwnGang | None = None) -> None:
        self._effort, self._runner = effort, runner
        self._others = [foe] if foe else asked.own_gangs
        self.arena = Arena(asked, [gang.side for gang in self._others], effort.seed, runner)
        self._used: Mask | None = None
        self._idle = uses.idle_wares(asked)
        search = self.search(asked, Restrictions.none(asked.legal))
        self._left_out = self.arena.leave_out_one_sided(search.assorted(_ASSORTED))

    def restrictions(self, asked: Warbands) -> Restrictions:
        if self._used is None:
            self._used = uses.in_use(asked, self._runner)
        return Restrictions.of(asked.legal, asked.recruits, uses.at_its_prices(asked, self._used))

    def search(self, asked: Warbands, restrictions: Restrictions, strengths: Strengths | None = None) -> Search:
        strengths = strengths or Strengths.before_any_fight(
            asked.recruits, asked.legal, has_duels=self.arena.duels.are_quick
        )
        return Search(restrictions, self.arena, strengths, self._effort.search)

    def _scores(self, gangs: Gangs, foes: Mix) -> list[Estimate]:
        """Return scores from fresh fights. A few first ones only say how many each needs: few, if it is lopsided."""
        rough = self.arena.against(gangs, foes, np.full(len(gangs.lines), _FIRST_FIGHTS)) / _FIRST_FIGHTS
        nearer_even = np.minimum(np.minimum(rough, 1 - rough) + 0.04, 0.5)
        needed = nearer_even * (1 - nearer_even) * (Z / self._effort.precision) ** 2
        fights = np.ceil(needed).astype(np.int64).clip(100)
        found = wilson(self.arena.against(gangs, foes, fights), fights)
        return [found.at(number) for number in range(fights.size)]

    def scored(self, asked: Warbands, bands: Bands, foes: Mix) -> list[Warband]:
        """Return these warbands with their scores. One that is given twice is scored once."""
        distinct, which = np.unique(bands, axis=0, return_inverse=True)
        costs, sizes = asked.legal.costs(distinct).round(6).tolist(), asked.legal.sizes(distinct).tolist()
        scores = self._scores(self.arena.gangs(distinct), foes)
        found = list(map(Warband, map(asked.text, distinct.tolist()), costs, sizes, scores))
        return [found[number] for number in which.ravel()]

    def _scope(self, asked: Warbands) -> Scope:
        legal, recruits = asked.legal, asked.recruits
        return Scope(
            points=asked.points,
            has_stated_points=asked.has_stated_points,
            size=legal.size,
            source=recruits.source,
            recruits=len(recruits),
            legal_warbands=None if legal.every_band is None else len(legal.every_band),
            situations=self.arena.chances,
            left_out=self._left_out,
            set_aside=recruits.set_aside,
            unpriced_fighters=recruits.unpriced,
            seed=self._effort.seed,
            error=self._effort.precision,
        )

    def _ware(
        self, asked: Warbands, restrictions: Restrictions, number: int, best: Mapping[int, Warband], slack: float
    ) -> Ware:
        item, legal = asked.recruits.wares[number], asked.legal
        best_with, best_without = best.get(restrictions.forced[number]), best.get(restrictions.banned[number])
        is_required = not best_without and legal.cheapest(legal.size, among=~restrictions.barred[:, number]) is None
        forced = _as_a_value(best_with.score, slack) if best_with else None
        banned = _as_a_value(best_without.score, slack) if best_without else None
        lowest_forced = forced.value if forced else 0
        lowest_banned = banned.value if banned else 0.5 if is_required else 0
        if self._idle[number]:
            verdict, forced, banned = NOT_MEASURED, None, None
        elif min(lowest_forced, lowest_banned) >= LINE:
            verdict = FAIR
        else:
            verdict = TRAP if lowest_forced < lowest_banned else MUST_HAVE
        return Ware(
            name=item.name,
            is_fighter=item.section == FIGHTERS,
            points=float(asked.charges[number]),
            is_priced=item.points is not None,
            verdict=verdict,
            forced=forced,
            banned=banned,
            best_with=best_with,
            best_without=best_without,
            spends_a_third=restrictions.spends_a_third(number),
            is_required=is_required,
            twins=tuple(asked.recruits.wares[twin].name for twin in item.twins if twin != number),
        )

    def _gangs(self, asked: Warbands, field: Field) -> list[GangFinding]:
        if not self._others:
            return []
        gangs, legal, findings = self.arena.own_gangs([gang.side for gang in self._others]), asked.legal, []
        scores = self._scores(gangs, field.mix(self.arena))
        of_the_gangs = self._scores(gangs, Mix(self.arena.gangs(field.bands[:1]), np.ones(1)))
        for gang, score, (value, low, high) in zip(self._others, scores, of_the_gangs, strict=True):
            points = asked.cost(gang)
            counts = legal.towards_quotas[list(gang.members or ())].sum(axis=0)
            is_broken = (counts < legal.least) | (counts > legal.most) if gang.members else []
            finding = GangFinding(
                name=gang.name,
                points=points,
                size=gang.side.size,
                is_for_sale=gang.members is not None,
                is_too_dear=points is not None and points > legal.points + ROUNDING,
                is_wrong_size=not legal.size.least <= gang.side.size <= legal.size.most,
                broken_quotas=[asked.recruits.quotas[quota] for quota in np.flatnonzero(is_broken).tolist()],
                score=score,
                of_the_strongest=Estimate(1 - value, 1 - high, 1 - low),
            )
            findings.append(finding)
        return findings

    def settled(self, asked: Warbands) -> Settled:
        """Search from the beginning, so that the same prices and seed always give the same field."""
        self.arena.restart("field")
        search, legal = self.search(asked, self.restrictions(asked)), asked.legal
        own = [gang.members for gang in self._others if gang.members and len(gang.members) <= legal.places]
        search.begin_with(legal.padded(own))
        return search.field(thorough(legal))

    def appraisal(self, asked: Warbands, settled: Settled) -> Appraisal:
        restrictions, field, _ = settled
        leaders = settled.best()
        scored = self.scored(asked, np.vstack([field.bands, *leaders.values()]), field.mix(self.arena))
        members, best = scored[: len(field.bands)], dict(zip(leaders, scored[len(field.bands) :], strict=True))
        by_size = (best[number] for number in restrictions.sized.tolist() if number in best)
        numbers = range(len(asked.recruits.wares))
        surely_beaten_by = best[FREE].score.low - 0.5
        slack = max(_SLACK if asked.legal.every_band is None else 0, surely_beaten_by)
        return Appraisal(
            scope=replace(self._scope(asked), slack=slack),
            field=[band._replace(share=share) for band, share in zip(members, field.shares.tolist(), strict=True)],
            best_reply=best[FREE],
            wares=[
                self._ware(asked, restrictions, number, best, slack) for number in numbers if asked.is_on_sale(number)
            ],
            sizes=[band._replace(score=_as_a_value(band.score, slack)) for band in by_size],
            gangs=self._gangs(asked, field),
        )

    def counters(self, asked: Warbands) -> Counters:
        (foe,) = self._others
        mix, search = Mix(self.arena.own_gangs([foe.side]), np.ones(1)), self.search(asked, self.restrictions(asked))
        replies = search.replies(mix, _ROUNDS_FOR_COUNTERS)
        replies.race(thorough(asked.legal).last_heats)
        best = self.scored(asked, replies.bands[replies.ranked()[:_COUNTERS]], mix)
        return Counters(self._scope(asked), foe.name, asked.cost(foe), sorted(best, key=lambda band: -band.score.value))


def appraise(asked: Warbands, effort: Effort, runner: Runner) -> Appraisal:
    """Return the field, and how every ware, every size and each of the designer's gangs does against it.

    The runner keeps it, since several claims and the report may all ask for the same.
    """
    kept: dict[Hashable, Appraisal] = runner.kept.setdefault(__name__, {})
    if (asked.key, effort) not in kept:
        appraiser = Appraiser(asked, effort, runner)
        kept[asked.key, effort] = appraiser.appraisal(asked, appraiser.settled(asked))
    return kept[asked.key, effort]


def counters(asked: Warbands, gang: Spec, effort: Effort, runner: Runner) -> Counters:
    """Return the best warbands against one gang, which need not be legal."""
    return Appraiser(asked, effort, runner, asked.gang(gang)).counters(asked)
