"""The designer's claims, checked exactly wherever the solver can.

A claim covers one or more *cases*: each combination of its `for_all`, and for a claim on prices each item too. It
is judged by the worst of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analyzer.errors import InputError, at, quote
from analyzer.games.protocol import Game
from analyzer.model.columns import Mean
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.model.warbands import WARBAND
from analyzer.questions import feel
from analyzer.questions.armoury.claims import Armouries, ItemsFound
from analyzer.questions.feel import Feel
from analyzer.questions.warband.appraisal import Effort
from analyzer.questions.warband.claims import CaseFound, Searches, estimates
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback, Values
from analyzer.study.intervals import Estimates
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

_ROUNDING = 1e-12


class Staged(NamedTuple):
    """A claim with its cases, which are ready to be fought."""

    claim: Claim
    cases: Sweep | Armouries | Searches


@dataclass(frozen=True)
class Judgement:
    """How a claim does in its worst case."""

    claim: Claim
    cases: Sweep | Armouries | Searches
    case: int
    value: float
    low: float
    high: float
    """The ends of the value's interval. Unless it was simulated, both are the value."""
    margin: float
    """How far inside the claimed range the worse of those ends lies, so that noise never makes a claim hold."""
    too_close: bool = False
    """Whether it fails only because a claimed bound lies inside the interval."""
    mean: Mean | None = None
    """What the value is the mean of, if it is no chance."""
    feel: Feel | None = None
    """For a claim on the feel, that of the worst case."""
    items: ItemsFound | None = None
    in_warbands: Sequence[CaseFound] = ()
    failing: Sequence[int] = ()
    """For a claim on prices, what was found in each case, and all the cases that fail, the worst first."""

    @property
    def holds(self) -> bool:
        return self.margin >= -_ROUNDING

    @property
    def simulated(self) -> bool:
        return self.low < self.high

    @property
    def column(self) -> str:
        return self.claim.armoury or self.claim.warband or self.claim.column

    @property
    def worst_case(self) -> dict[str, object]:
        """Return the value of each path that the claim varies, and for a claim on the armoury the `item`."""
        return {path: values[self.case] for path, values in self.cases.varied().items()}


def required(config: Config) -> Sequence[Claim]:
    """Return the config's claims. To have none is an error, so that a check cannot pass for want of them."""
    if not config.claims:
        where = f"{config.sources[0]} has no [[claims]]" if config.sources else "no config file was found"
        raise InputError(f"there are no claims to check: {where}; `melee-odds init` writes an example")
    return config.claims


def topics(config: Config) -> set[str]:
    """Return what its claims rest on besides their fights."""
    touched = {PRICES, ARMOURY} if any(claim.armoury for claim in config.claims) else set()
    return touched | {PRICES, WARBAND} if any(claim.warband for claim in config.claims) else touched


def stage(claim: Claim, config: Config, settings: Settings | None) -> Staged:
    """Check a claim's fighters and settings, and list its cases. Settings from outside win over the claim's own."""
    game = config.game(claim.game)
    with at(f"claim {quote(claim.name)}"):
        if claim.warband:
            return Staged(claim, Searches.of(claim, config, settings))
        outside = Rulebook.all_of(config, settings)[game.name]
        book = Rulebook.open(game, outside.config, claim.set).with_layer(outside.given)
        if claim.armoury:
            return Staged(claim, Armouries.of(book, claim))
        sweep = Sweep.of(book, claim.a, claim.b, claim.for_all)
        finding.vet(game, sweep.batches, exact=False, advise=False)
    return Staged(claim, sweep)


def _margins(claim: Claim, values: Values, mean: Mean | None = None) -> Values:
    """Return how far inside the claimed range each value lies. An empty value lies infinitely far outside.

    No chance can pass 0 or 1, so those are no bounds: under [0.7, 1], the worst case is the one nearest to 0.7.
    """
    least, most = claim.between
    has_upper_bound = most < 1 or mean is not None
    has_lower_bound = least > 0 or not has_upper_bound
    room_below = values - least if has_lower_bound else np.inf
    room_above = most - values if has_upper_bound else np.inf
    return np.where(np.isnan(values), -np.inf, np.minimum(room_below, room_above))


def _judge_armouries(claim: Claim, armouries: Armouries, runner: Runner) -> Judgement:
    items = armouries.found(runner)
    margins = _margins(claim, items.values)
    worst_first = np.argsort(margins, kind="stable").tolist()
    failing = [case for case in worst_first if margins[case] < -_ROUNDING]
    worst = worst_first[0]
    value = float(items.values[worst])
    return Judgement(claim, armouries, worst, value, value, value, float(margins[worst]), items=items, failing=failing)


def _worst_of(claim: Claim, found: Estimates, mean: Mean | None = None) -> tuple[int, Values, bool]:
    """Return the number of the worst case, every case's margin, and whether the worst is only too close to call."""
    least, most = claim.between
    margins = np.minimum(_margins(claim, found.low, mean), _margins(claim, found.high, mean))
    may_hold = (found.high >= least - _ROUNDING) & (found.low <= most + _ROUNDING)
    # A case that surely fails is worse than any that is too close to call.
    contenders = margins if may_hold.all() else np.where(may_hold, np.inf, margins)
    worst = int(contenders.argmin())
    return worst, margins, bool(margins[worst] < -_ROUNDING and may_hold[worst])


def _judge_estimates(claim: Claim, sweep: Sweep, found: Estimates, mean: Mean | None) -> Judgement:
    """Judge a claim by its column's value in each matchup of the sweep, batch after batch."""
    worst, margins, too_close = _worst_of(claim, found, mean)
    case = int(sweep.expanded.cells[worst])
    return Judgement(claim, sweep, case, *found.at(worst), float(margins[worst]), too_close, mean)


def _judge_warbands(claim: Claim, searches: Searches, runner: Runner, fallback: Fallback) -> Judgement:
    """Judge a claim on warbands. Its scores have their own usual precision, since there are so many of them."""
    effort = Effort(fallback.seed, fallback.precision) if fallback.precision_is_given else Effort(fallback.seed)
    cases = searches.found(effort, runner)
    fallback.searched_for_warbands = True
    found = estimates(cases)
    worst, margins, too_close = _worst_of(claim, found)
    failing = [case for case in np.argsort(margins, kind="stable").tolist() if margins[case] < -_ROUNDING]
    margin = float(margins[worst])
    return Judgement(claim, searches, worst, *found.at(worst), margin, too_close, in_warbands=cases, failing=failing)


def _judge_feel(claim: Claim, sweep: Sweep, fallback: Fallback) -> Judgement:
    feels = [feel.feel_of(sweep.book.game, matchup, fallback) for batch in sweep.batches for matchup in batch]
    values = np.array([one.values[claim.column] for one in feels])
    half_widths = np.array([one.half_widths.get(claim.column, 0) for one in feels])
    judgement = _judge_estimates(claim, sweep, finding.around(values, half_widths), feel.COLUMNS[claim.column].mean)
    by_case = dict(zip(sweep.expanded.cells.tolist(), feels, strict=True))
    return replace(judgement, feel=by_case[judgement.case])


def _judge_odds(
    game: Game, staged: Sequence[tuple[Claim, Sweep]], runner: Runner, fallback: Fallback
) -> list[Judgement]:
    """Judge some claims on the odds of one game, whose fights are all solved together."""
    batches = [batch for _, sweep in staged for batch in sweep.batches]
    if game.engine.solves_in_batches:
        found = finding.find(game, batches, fallback, runner)
    else:  # Each fight is slow, so it pays to find those that two claims share.
        matchups = (matchup for batch in batches for matchup in batch)
        found = finding.find_each(game, matchups, fallback, runner, verdict_only=False)
    judgements, start = [], 0
    for claim, sweep in staged:
        stop = start + sweep.expanded.cells.size
        own = found.rows(slice(start, stop)).column(claim.column)
        judgements.append(_judge_estimates(claim, sweep, own, game.column(claim.column).mean))
        start = stop
    return judgements


def judge(staged: Sequence[Staged], runner: Runner, fallback: Fallback) -> list[Judgement]:
    """Return a judgement for each claim, in their order."""
    by_number: dict[int, Judgement] = {}
    on_odds: dict[Game, dict[int, tuple[Claim, Sweep]]] = {}
    for number, (claim, cases) in enumerate(staged):
        if isinstance(cases, Armouries):
            by_number[number] = _judge_armouries(claim, cases, runner)
        elif isinstance(cases, Searches):
            by_number[number] = _judge_warbands(claim, cases, runner, fallback)
        elif feel.only_feel_has(claim.column):
            by_number[number] = _judge_feel(claim, cases, fallback)
        else:
            on_odds.setdefault(cases.book.game, {})[number] = claim, cases
    for game, own in on_odds.items():
        by_number.update(zip(own, _judge_odds(game, list(own.values()), runner, fallback), strict=True))
    return [by_number[number] for number in range(len(staged))]


def check(config: Config, settings: Settings | None, runner: Runner, fallback: Fallback) -> list[Judgement]:
    """Judge all the claims of a config, and pass on the games' warnings about their fighters."""
    staged = [stage(claim, config, settings) for claim in required(config)]
    for _, cases in staged:
        if isinstance(cases, Sweep):
            finding.vet(cases.book.game, cases.batches, exact=False)
    return judge(staged, runner, fallback)
