"""Are my prices fair when points buy more fighters? The best warbands, as the command `warband` has them."""

import math
from collections.abc import Mapping

from analyzer import words
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.laboratory import edits, figures, prices
from analyzer.laboratory.controls import View, concluding
from analyzer.laboratory.figures import Judged
from analyzer.laboratory.setup import Setup, playable
from analyzer.model.prices import POINTS
from analyzer.questions.warband.appraisal import MUST_HAVE, TRAP, Appraisal, Effort, Warband, Ware, appraise
from analyzer.questions.warband.fit import fit_prices, price_changes
from analyzer.questions.warband.restrictions import LINE
from analyzer.questions.warband.setup import Warbands
from analyzer.study.runner import Runner
from analyzer.wording import warband as wording

_EVEN = 0.5


def has_recruits(setup: Setup) -> bool:
    """Return whether the game on show has gang fights, and kit or priced fighters to buy for them."""
    if setup.game.mechanic is None or GANG not in playable(setup.source):
        return False
    fighters = setup.config.rosters.get(DEFAULT_GAME, ())
    return prices.has_a_market(setup) or any(fighter.fields.get(POINTS) for fighter in fighters)


def _ware(ware: Ware, old_points: float) -> Judged:
    price = prices.price_in_words(ware.points, old_points, ware.is_priced)
    values = [score.value if score else math.nan for score in (ware.forced, ware.banned)]
    return Judged(ware.name, price, ware.verdict, ware.verdict in (TRAP, MUST_HAVE), wording.why(ware), values)


def _size(band: Warband, is_viable: bool) -> Judged:
    verdict = "viable" if is_viable else "not viable"
    name, price = words.count(band.size, "fighter"), f"{words.points(band.points)} points"
    return Judged(name, price, verdict, not is_viable, band.members, [band.score.value])


def _layout(found: Appraisal, asked: Warbands, old_points: Mapping[str, float]) -> View:
    wares = [_ware(ware, old_points.get(ware.name, ware.points)) for ware in found.wares]
    sizes = [_size(band, band.size in found.viable_sizes) for band in found.sizes]
    field = [(band.members, words.points(band.points), words.percent(band.share or 0, 0)) for band in found.field]
    gangs = [
        (gang.name, words.percent(gang.score.value, 0), wording.why_not_legal(gang) or "legal") for gang in found.gangs
    ]
    scale = LINE - 0.1, _EVEN
    return {
        "charts": [
            figures.chart("The best score against the field", prices.KEYS, wares, LINE, scale, decimals=0),
            figures.chart("The best score of each size", ["its best warband"], sizes, LINE, scale, decimals=0),
        ],
        "tables": [
            figures.table("The field", ("Warband", "Points", "Share"), field),
            figures.table("Your gangs against the field", ("Gang", "Score", "Legal?"), gangs),
        ],
        "warnings": [],
        "notes": [
            *wording.notes(found),
            wording.method(found.scope),
            *prices.basis(asked.topics(), asked.gang_book, asked.book),
        ],
    }


def as_priced(setup: Setup, runner: Runner) -> View:
    asked = Warbands.open(setup.config)
    found = appraise(asked, Effort(setup.effort.seed), runner)
    return concluding(wording.verdict(found), _layout(found, asked, {}))


def fitted(setup: Setup, runner: Runner) -> View:
    """Return the warbands at fitted prices, with a proposal to write them into the text."""
    asked = Warbands.open(setup.config)
    fit = fit_prices(asked, Effort(setup.effort.seed), runner)
    layout = _layout(fit.appraisal, asked, {charge.name: charge.old_points for charge in fit.charges})
    if fit.improved:
        layout["proposal"] = edits.proposal(setup, price_changes(fit, asked))
    return concluding(wording.fitted_verdict(fit), layout)
