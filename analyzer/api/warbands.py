"""The answer about warbands: gangs that are bought with points."""

from functools import partial
from typing import Unpack

from analyzer.api.fights import Count
from analyzer.api.public import public
from analyzer.api.session import Options, session
from analyzer.errors import InputError
from analyzer.model.warbands import WARBAND
from analyzer.questions.warband.appraisal import Appraisal, Effort, appraise, counters
from analyzer.questions.warband.fit import fit_prices
from analyzer.questions.warband.setup import Warbands
from analyzer.settings.fighters import Spec
from analyzer.study.runner import Runner
from analyzer.wording import warband_tables
from analyzer.wording.answer import Answer


def _appraised_later(asked: Warbands, effort: Effort, runner: Runner) -> Appraisal:
    with runner:
        return appraise(asked, effort, runner)


@public
def warband(
    *,
    points: float | str | None = None,
    against: Spec | None = None,
    fit: bool = False,
    seed: Count = 0,
    precision: float | str | None = None,
    effort: Count = 1,
    **options: Unpack[Options],
) -> Answer:
    """The strongest warbands that `points` can buy, or the best `against` one gang. Tables: `prices`, `sizes`, `gangs`.

    With `fit`, the same at the fairest whole prices that a search finds, and `about["lines"]` is their TOML.
    `precision` is that of the scores (±0.008 unless given), and `effort` multiplies the fights that the search plays.
    """
    if fit and against is not None:
        raise InputError("fit and against cannot be used together: prices are fitted to the field, not to one gang")
    with session(**options) as work:
        given = {} if points is None else {f"{WARBAND}.points": points}
        asked, how_hard = Warbands.open(work.config, work.settings | given), Effort.parse(seed, precision, effort)
        if fit:
            return warband_tables.fitted_answer(fit_prices(asked, how_hard, work.runner), asked)
        if against is None:
            return warband_tables.answer(appraise(asked, how_hard, work.runner), asked)
        found = counters(asked, against, how_hard, work.runner)
        return warband_tables.counters_answer(found, asked, partial(_appraised_later, asked, how_hard, work.runner))
