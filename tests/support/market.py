"""Asking the questions about prices for their typed results."""

import analyzer
from analyzer.questions.armoury.appraisal import appraise, fit_prices
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.cost import flat_prices
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

SMALL = {"armoury.fightin": "2,4,6", "armoury.body": 3, "armoury.most_weapons": 1}
FIST = {"weapons.power-fist.reach": 6, "weapons.power-fist.modifier": 5, "armoury.budgets": "100,120"}
CLAIMS = """
[[claims]]
name = "Nothing is a must-have"
armoury = "banned"
between = [0.45, 1]

[[claims]]
name = "Nothing is a trap"
armoury = "forced"
between = [0.45, 1]
"""


def book_of(config=None, settings=None, game="duel"):
    return Rulebook.all_of(analyzer.load(config) if config else analyzer.Config(), settings)[game]


def appraised(config=None, settings=None):
    return appraise(Armoury.open(book_of(config, settings)), Runner(jobs=1), Fallback())


def fitted(config=None, settings=None):
    return fit_prices(Armoury.open(book_of(config, settings)), Runner(jobs=1), Fallback())


def costed(config=None, settings=None, *, vary=None, anchor=None, game="duel"):
    return flat_prices(book_of(config, settings, game), vary, anchor, Runner(jobs=1), Fallback())


def by_name(found):
    return {item.name: item for item in found.items}


def verdicts(found):
    return {item.name: item.verdict for item in found.items}
