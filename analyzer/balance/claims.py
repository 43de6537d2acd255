"""The designer's claims, checked exactly wherever the solver can."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analyzer import words
from analyzer.balance.armoury.claims import Armouries
from analyzer.errors import InputError, at, quote, warn
from analyzer.games import Games
from analyzer.model.columns import Mean
from analyzer.model.prices import ARMOURY, FORCED, PRICES
from analyzer.settings.config import Claim, Config
from analyzer.settings.paths import Settings
from analyzer.settings.phrasing import clause
from analyzer.settings.rulebook import Rulebook
from analyzer.study import feel, finding
from analyzer.study.finding import Fallback
from analyzer.study.intervals import Estimates
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared

_ROUNDING = 1e-12
_NEXT_STEP = "`melee-odds tune --vary PATH=VALUES` finds the smallest change under which every claim holds."

Staged = tuple[Claim, Sweep | Armouries]
"""A claim with its cases."""


class Outcome(NamedTuple):
    """A claim's worst case. `margin` is how far inside its range that lies, and negative outside.

    Of a simulated value it is the worse end of the interval that counts, so noise never makes a claim hold.
    """

    value: float
    margin: float
    case: int
    mean: Mean | None = None
    """What the value is the mean of, if it is no chance."""
    remark: str = ""
    """More on a failure."""
    interval: tuple[float, float] | None = None
    """If it was simulated."""
    too_close: bool = False
    """Whether it fails only because a bound lies inside that interval."""
    why: str = ""
    """If the value is empty, and its column does not say why."""

    @property
    def holds(self) -> bool:
        return self.margin >= -_ROUNDING


def required(config: Config) -> Sequence[Claim]:
    if not config.claims:
        where = f"{config.sources[0]} has no [[claims]]" if config.sources else "no config file was found"
        raise InputError(f"there are no claims to check: {where}; `melee-odds init` writes an example")
    return config.claims


def topics(config: Config) -> set[str]:
    """What its claims rest on besides their fights."""
    return {PRICES, ARMOURY} if any(claim.armoury for claim in config.claims) else set()


def stage(claim: Claim, config: Config, settings: Settings | None) -> Sweep | Armouries:
    """The claim's cases, validated. Settings from outside win over the claim's own."""
    game = config.game(claim.game)
    with at(f"claim {quote(claim.name)}"):
        outside = Rulebook.all_of(config, settings)[game.name]
        book = Rulebook.open(game, outside.config, claim.set).with_layer(outside.given)
        if claim.armoury:
            return Armouries.of(book, claim)
        sweep = Sweep.of(book, claim.a, claim.b, claim.for_all)
        finding.vet(game, sweep.batches, exact=False, advise=False)
    return sweep


def _margins(claim: Claim, values: NDArray[np.float64], mean: Mean | None = None) -> NDArray[np.float64]:
    """A bound that no chance could pass is no bound, so the worst case is the one nearest to the other."""
    low, high = claim.between
    capped = high < 1 or mean is not None
    above = values - low if low > 0 or not capped else np.inf
    below = high - values if capped else np.inf
    return np.where(np.isnan(values), -np.inf, np.minimum(above, below))


def _judge_armouries(claim: Claim, armouries: Armouries, runner: Runner) -> Outcome:
    values = armouries.values(runner)
    margins = _margins(claim, values)
    worst_first = np.argsort(margins, kind="stable").tolist()
    failing = [case for case in worst_first if margins[case] < -_ROUNDING]
    remark = armouries.name_the_failures(failing, values, runner) if failing else ""
    worst = worst_first[0]
    return Outcome(float(values[worst]), float(margins[worst]), worst, remark=remark)


def _judge_fights(claim: Claim, found: Estimates, cells: NDArray[np.intp], mean: Mean | None) -> Outcome:
    margins = np.minimum(_margins(claim, found.low, mean), _margins(claim, found.high, mean))
    least, most = claim.between
    surely_outside = ~((found.high >= least - _ROUNDING) & (found.low <= most + _ROUNDING))
    # A case that surely fails is worse than any that is too close to call.
    worst = int(np.where(surely_outside | ~surely_outside.any(), margins, np.inf).argmin())
    value, low, high = (float(values[worst]) for values in found)
    outcome = Outcome(value, float(margins[worst]), int(cells[worst]), mean)
    if low < high:
        return outcome._replace(interval=(low, high), too_close=not outcome.holds and not surely_outside[worst])
    return outcome


def _judge_feel(claim: Claim, sweep: Sweep, fallback: Fallback) -> Outcome:
    found = [feel.of(sweep.book.game, matchup, fallback) for batch in sweep.batches for matchup in batch]
    values, halves = np.transpose([(one.values[claim.column], one.half_widths.get(claim.column, 0)) for one in found])
    outcome = _judge_fights(
        claim, finding.around(values, halves), sweep.expanded.cells, feel.COLUMNS[claim.column].mean
    )
    why = found[sweep.expanded.cells.tolist().index(outcome.case)].why
    return outcome._replace(why=why)


def judge(staged: Sequence[Staged], runner: Runner, fallback: Fallback) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    fights: dict[int, tuple[Claim, Sweep]] = {}
    for number, (claim, cases) in enumerate(staged):
        if isinstance(cases, Armouries):
            outcomes[number] = _judge_armouries(claim, cases, runner)
        elif feel.is_own(claim.column):
            outcomes[number] = _judge_feel(claim, cases, fallback)
        else:
            fights[number] = claim, cases
    for game in dict.fromkeys(sweep.book.game for _, sweep in fights.values()):
        own = {number: (claim, sweep) for number, (claim, sweep) in fights.items() if sweep.book.game is game}
        batches = [batch for _, sweep in own.values() for batch in sweep.batches]
        if not game.solves_in_batches:
            matchups = (matchup for batch in batches for matchup in batch)
            found = finding.find_each(game, matchups, fallback, runner, verdict_only=False)
        else:
            found = finding.find(game, batches, fallback, runner)
        for number, (claim, sweep) in own.items():
            cells = sweep.expanded.cells
            cases_found, found = found.rows(slice(cells.size)), found.rows(slice(cells.size, None))
            outcomes[number] = _judge_fights(
                claim, cases_found.column(claim.column), cells, game.column(claim.column).mean
            )
    return [outcomes[number] for number in range(len(staged))]


def amount(value: float, outcome: Outcome) -> str:
    if np.isnan(value):
        reason = outcome.why or (outcome.mean and outcome.mean.empty)
        return f"empty, as {reason}" if reason else "not measured"
    return words.number(value, 3).removesuffix(".000") if outcome.mean else words.exact_percent(value)


class Told(NamedTuple):
    """A claim's outcome in players' words."""

    fighters: str
    measure: str
    value: str
    case: str
    """Empty if there is only one."""
    claimed: str
    failure: str
    """A sentence, or nothing."""


def settings_told(values: Mapping[str, object], games: Games) -> str:
    """In players' words, each followed by the setting for whoever would change it."""
    return words.listed((f"{clause(path, value, games)} ({path}={value})" for path, value in values.items()), 1000)


def told(claim: Claim, cases: Sweep | Armouries, outcome: Outcome, games: Games) -> Told:
    varied = {path: values[outcome.case] for path, values in cases.varied().items()}
    if isinstance(cases, Armouries):
        verb = "must" if claim.armoury == FORCED else "may not"
        fighters, measure = "", f"The score of a player who {verb} take {varied.pop('item')}"
    else:
        fighters, measure = (
            f"{cases.a.name} (A) against {cases.b.name} (B)",
            feel.column(cases.book.game, claim.column).title,
        )
    value, claimed = amount(outcome.value, outcome), " to ".join(amount(end, outcome) for end in claim.between)
    if outcome.interval:
        value = "simulated at " + " to ".join(amount(end, outcome) for end in outcome.interval)
    case = f"at worst, when {settings_told(varied, games)}" if varied else ""
    opening = f'Fails{", as too close to call" * outcome.too_close}: "{claim.name}".'
    found = " ".join(filter(None, [f"{measure} is {value}", fighters and f"for {fighters}", case]))
    failure = f"{opening} {found}, and should be {claimed}.{' A finer --precision may settle it.' * outcome.too_close}"
    return Told(fighters, measure, value, case, claimed, "" if outcome.holds else failure)


def tabulate(staged: Sequence[Staged], outcomes: Sequence[Outcome]) -> pd.DataFrame:
    rows = []
    for (claim, sweep), outcome in zip(staged, outcomes, strict=True):
        case = ";".join(f"{path}={values[outcome.case]}" for path, values in sweep.varied().items())
        column = claim.armoury or claim.column
        rows.append((claim.name, outcome.value, outcome.holds, *map(float, claim.between), column, case))
    columns = ["name", "value", "holds", "low", "high", "column", "worst_case"]
    table = pd.DataFrame(rows, columns=columns).astype({"holds": bool})
    if any(outcome.interval for outcome in outcomes):
        intervals = [outcome.interval or (outcome.value, outcome.value) for outcome in outcomes]
        table["value_low"], table["value_high"] = zip(*intervals, strict=True)
        table["too_close"] = [outcome.too_close for outcome in outcomes]
    means = [column for column, outcome in zip(table["column"], outcomes, strict=True) if outcome.mean]
    return declared(table, claimed=["value", "low", "high", "old_value", "new_value"], means=means)


def check(config: Config, settings: Settings | None, runner: Runner, fallback: Fallback | None = None) -> Answer:
    """`about["failures"]` has a sentence for each claim that fails."""
    fallback = fallback or Fallback()
    staged = [(claim, stage(claim, config, settings)) for claim in required(config)]
    for _, cases in staged:
        if isinstance(cases, Sweep):
            finding.vet(cases.book.game, cases.batches, exact=False)
    outcomes = judge(staged, runner, fallback)
    armouries = [cases for _, cases in staged if isinstance(cases, Armouries)]
    for warning in dict.fromkeys(warning for cases in armouries for warning in cases.warnings(runner)):
        warn(warning)
    table = tabulate(staged, outcomes)
    broken = [f'"{name}"' for name in table["name"][~table["holds"]]]
    if broken:
        fail = "fails" if len(broken) == 1 else "fail"
        if close := sum(outcome.too_close for outcome in outcomes):
            fail += ", as too close to call" if close == len(broken) else f" ({close} as too close to call)"
        verdict = f"{len(broken)} of {words.count(len(table), 'claim')} {fail}: {words.listed(broken, 4)}."
    else:
        verdict = "The claim holds." if len(table) == 1 else f"All {len(table)} claims hold."
    each = [told(*pair, outcome, config.games) for pair, outcome in zip(staged, outcomes, strict=True)]
    failures = [
        f"{one.failure} {outcome.remark}".strip() for one, outcome in zip(each, outcomes, strict=True) if one.failure
    ]
    notes = [*failures, _NEXT_STEP * bool(failures)]
    return Answer.of("check", table, verdict, notes, failures=failures, outcomes=outcomes, told=each).with_method(
        fallback
    )
