"""Whether the designer's claims hold."""

from dataclasses import replace

import pandas as pd

from analyzer import words
from analyzer.balance import claims
from analyzer.balance.claims import Told
from analyzer.model.fields import show
from analyzer.reporting import conditions, people
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.catalogue import why_no_gangs
from analyzer.settings.config import Claim
from analyzer.study.sweep import Sweep


def _line(claim: Claim, told: Told, request: Request) -> dict[str, str]:
    line = {"Claim": claim.name, "Holds": "NO" if told.failure else "yes", "A": "", "B": ""}
    setting = [f"{path}={show(value)}" for path, value in claim.set.items()]
    if not claim.armoury:
        sweep = claims.stage(claim, request.config, request.settings)
        assert isinstance(sweep, Sweep)
        line |= {"A": people.introduced(sweep.book, sweep.a, "a"), "B": people.introduced(sweep.book, sweep.b, "b")}
        setting = conditions.of_claim(claim, sweep.book)
    where = f"where {conditions.told(setting, request.config)}" if setting else ""
    found = "; ".join(filter(None, [f"{told.measure}: {told.value}", where, told.case]))
    return line | {"Found": found, "Claimed": told.claimed}


def write(section: Section, request: Request) -> None:
    if "duel" in request.books and (why := why_no_gangs(request.books["duel"])):
        playable = tuple(claim for claim in request.config.claims if claim.game != "gang")
        if unchecked := len(request.config.claims) - len(playable):
            section.conclude(f"{words.count(unchecked, 'claim')} on gangs cannot be checked: {why}.", broken=True)
            request = request._replace(config=replace(request.config, claims=playable))
    if not request.config.claims:
        return
    answer = claims.check(request.config, request.settings, request.runner, request.fallback())
    each: list[Told] = answer.signed(*request.books.values()).about["told"]
    if failed := sum(bool(told.failure) for told in each):
        section.conclude(
            f"{failed} of {words.count(len(each), 'claim')} {'fails' if failed == 1 else 'fail'}.", broken=True
        )
    else:
        section.conclude(answer.verdict)
    for told, outcome in zip(each, answer.about["outcomes"], strict=True):
        if told.failure:
            section.conclude(told.failure, broken=True)
            section.say(outcome.remark)
    section.say(
        "A claim is something that the designer wants to stay true of the game. One that covers several cases is "
        "judged by the worst of them. A stat that is not named is average.",
        "'melee-odds tune' finds the smallest change under which every claim holds." * bool(failed),
        answer.about.get("simulated", ""),
    )
    shown = pd.DataFrame([_line(claim, told, request) for claim, told in zip(request.config.claims, each, strict=True)])
    section.table("claims", "Each claim and its fighters", answer, len(answer), shown)
    section.chart("claims", answer)
