"""How the odds were found, and every rule with its origin."""

import pandas as pd

from analyzer.reporting.pieces import Request, Section
from analyzer.settings import catalogue
from analyzer.version import __version__

_HEADINGS = {"meaning": "Rule", "typed": "Setting", "origin": "Origin"}


def write(section: Section, request: Request) -> None:
    section.say(
        f"Odds are exact, unless their section says that they are simulated. Made by melee-odds {__version__}.",
        catalogue.ORIGINS,
    )
    for game, book in request.books.items():
        rules = pd.DataFrame(catalogue.own_rules(book))
        unused = rules.pop("unused")
        shown = rules[~unused]
        shown = shown.assign(typed=(shown["setting"] + " = " + shown["value"]).where(shown["setting"] != "", ""))
        section.table(f"{game}-rules", f"The {game}'s rules", rules, len(rules), shown, _HEADINGS)
