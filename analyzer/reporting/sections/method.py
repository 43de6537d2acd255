"""How the odds were found, the designer's steps, and every rule with its origin."""

import pandas as pd

from analyzer.mechanics.steps.mechanic import Steps
from analyzer.mechanics.steps.model import STEPS
from analyzer.mechanics.steps.script import TOSS
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.reporting.pieces import Code, Request, Section
from analyzer.settings import catalogue
from analyzer.settings.rulebook import Rulebook
from analyzer.version import __version__

_HEADINGS = {"meaning": "Rule", "typed": "Setting", "origin": "Origin"}


def _steps(section: Section, book: Rulebook, mechanic: Steps) -> None:
    section.heading("The steps of an exchange")
    for name, step in book.terms.gear_in(STEPS).items():
        who = "Both act at once"
        if step.order:
            ties = "toss a coin" if step.ties == TOSS else "act at once"
            who = f"The higher in {step.order} acts first, and equals {ties}"
        if step.repeat:
            who += f". It is played again while {step.repeat} holds for either"
        section.say(f"{mechanic.design.titles.get(name, name)}. {who}:")
        section.pieces.append(Code(step.do))


def _of_free_stats(rules: pd.DataFrame) -> "pd.Series[bool]":
    """Mark the price and the range of each stat that has no price. No build buys it, so they say nothing."""
    free = [path.partition(".")[2] for path in rules["setting"][rules["value"] == "none"] if path.startswith(PRICES)]
    return rules["setting"].isin([f"{section}.{stat}" for section in (PRICES, ARMOURY) for stat in free])


def write(section: Section, request: Request) -> None:
    section.say(
        f"Odds are exact, unless their section says that they are simulated. Made by melee-odds {__version__}.",
        catalogue.ORIGINS,
    )
    for game, book in request.books.items():
        rules = pd.DataFrame(catalogue.own_rules(book))
        is_unused = rules.pop("unused")
        is_step = rules["setting"].str.startswith(f"{STEPS}.")  # The steps are shown as code, further down.
        shown = rules[~(is_unused | is_step | _of_free_stats(rules))]
        shown = shown.assign(typed=(shown["setting"] + " = " + shown["value"]).where(shown["setting"] != "", ""))
        section.table(f"{game}-rules", f"The {game}'s rules", rules, len(rules), shown, _HEADINGS)
    if isinstance(request.config.mechanic, Steps):
        _steps(section, request.books["duel"], request.config.mechanic)
