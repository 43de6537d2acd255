"""Whether the designer's claims hold."""

from dataclasses import replace

from analyzer.errors import warn
from analyzer.questions.claims import check
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.catalogue import why_no_gangs
from analyzer.settings.config import Config
from analyzer.wording import claims as wording
from analyzer.wording.method import simulation_note

_WHAT_THEY_ARE = (
    "A claim is something that the designer wants to stay true of the game. One that covers several cases is "
    "judged by the worst of them. A stat that is not named is average."
)


def _checked(section: Section, config: Config, request: Request) -> None:
    games, runner, fallback = config.games, request.runner, request.fallback()
    judgements = check(config, request.settings, runner, fallback)
    for warning in wording.warnings(judgements):
        warn(warning)
    failed = [judgement for judgement in judgements if not judgement.holds]

    section.conclude(wording.verdict(judgements, with_names=False), broken=bool(failed))
    for judgement in failed:
        section.conclude(wording.failure(judgement, games), broken=True)
        section.say(wording.more_on_failure(judgement))
    section.say(_WHAT_THEY_ARE, wording.NEXT_STEP if failed else "", simulation_note(fallback))
    answer = wording.answer(judgements, games).with_method(fallback).signed(*request.books.values())
    shown = wording.table_in_words(judgements, games)
    section.table("claims", "Each claim and its fighters", answer, len(answer), shown)
    section.chart("claims", answer)


def write(section: Section, request: Request) -> None:
    config = request.config
    on_gangs = [claim for claim in config.claims if claim.game == "gang"]
    why_not = why_no_gangs(request.books["duel"]) if on_gangs and "duel" in request.books else ""
    if why_not:
        section.conclude(wording.unchecked_on_gangs(len(on_gangs), why_not), broken=True)
        config = replace(config, claims=tuple(claim for claim in config.claims if claim not in on_gangs))
    if config.claims:
        _checked(section, config, request)
