"""The strongest warbands, in a game that has `[warband]` or gangs with a price."""

from functools import partial

from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.plots import charts
from analyzer.questions.market.prices import is_about_warbands
from analyzer.questions.warband.appraisal import MUST_HAVE, TRAP, Effort, appraise
from analyzer.questions.warband.setup import Warbands, share_of_settings
from analyzer.reporting.pieces import Request, Section
from analyzer.wording import warband as wording
from analyzer.wording import warband_tables
from analyzer.wording.conditions import qualified

_FIELD = {"members": "Warband", "points": "Points", "size": "Fighters", "share": "Share of the field"}
_SIZES = {"size": "Fighters", "score": "Score", "members": "Best warband", "points": "Points"}
_GANGS = {"name": "Gang", "points": "Points", "score": "Score", "legal": "Legal", "why": "Why not"}


def write(section: Section, request: Request) -> None:
    if DEFAULT_GAME not in request.books or not is_about_warbands(request.books[DEFAULT_GAME]):
        return
    try:
        asked = Warbands.open(request.config, share_of_settings(request.config, request.settings))
        found = appraise(asked, Effort(request.effort.seed), request.runner)
    except InputError as error:
        section.conclude(wording.not_measured_verdict(error))
        return
    answer = warband_tables.answer(found, asked)
    section.conclude(qualified(answer.verdict, request.books[GANG]))
    section.say(" ".join(answer.notes))
    section.table("warband", "The field", answer, headings=_FIELD)
    section.figure("warband-sizes", partial(charts.chart, answer, "sizes"), f"Chart. {wording.sizes_verdict(found)}")
    section.table("warband-sizes", "The best warband of each size", answer.tables["sizes"], most=30, headings=_SIZES)
    if found.wares:
        alt = "Chart. The forced and banned values of each fighter and item, against the line at 40%."
        section.figure("warband-prices", partial(charts.chart, answer, "prices"), alt)
        section.table("warband-prices", "Each fighter and item for sale", answer.tables["prices"], most=100)
    if found.named(TRAP) or found.named(MUST_HAVE):
        section.say("'melee-odds warband --fit' looks for fairer prices.")
    section.table("warband-gangs", "Your gangs against the field", answer.tables["gangs"], headings=_GANGS)
