"""A toy game, whole, in one file. In each pass both knights tilt, and one of them may be unhorsed.

A knight's weight in the pass is his skill plus his lance's length. The tilt rail takes a weight of its own, for which
both miss. So A's victory is his weight over both knights' together.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from analyzer.errors import unknown
from analyzer.games.protocol import Builds, Work
from analyzer.model.columns import ENDINGS, VERDICT_COLUMNS, Column, Counts, Mean
from analyzer.model.fields import Choice, Law, Points, Record, Text, Whole, key, setting
from analyzer.model.gear import GearSection


@dataclass(frozen=True)
class Lance(Record):
    length: int = setting(1, Whole(0, 9), "Length", "house", "Added to his skill")


class LanceName(Choice):
    def parse(self, raw):
        return key(raw)


@dataclass(frozen=True)
class Knight(Record):
    skill: int = setting(2, Whole(1, 50), "Skill", "house", "His weight in a pass")
    lance: str = setting("ash", LanceName(), "Lance", "house", "What he tilts with")
    points: float | None = setting(None, Points(), "Points", "house")
    name: str = setting("", Text(), "Name", "house")


@dataclass(frozen=True)
class JoustRules(Record):
    rail: int = setting(4, Whole(0, 20), "Rail", "house", "The weight of a miss")


class Joust:
    name = "joust"
    columns = (*VERDICT_COLUMNS, Column("passes", "Mean passes", mean=Mean(("a_rounds", "b_rounds"), "nobody falls")))
    histograms = ENDINGS
    fighter = Knight
    fighter_section = "knights"
    rule_sections: ClassVar = {"joust": JoustRules}
    gear_sections = (GearSection("lances", "lance", Lance, {"ash": Lance(1)}, needs=("length",)),)
    matchup_settings: ClassVar = {}
    laws = (Law("house", "The first to fall loses"),)
    exact_at_once = 1000

    def read_words(self, words, names):
        return [("lance", word) for word in words if word != "average"]

    def check_names(self, fighter, names):
        if fighter.lance not in names["lances"]:
            raise unknown("lance", fighter.lance, names["lances"])

    def check_terms(self, terms):
        """No lance depends on another."""

    def side(self, fighter, terms):
        return fighter.skill + terms.gear[fighter.lance].length

    def refuse_too_big(self, batch, *, exact):
        """No joust is."""

    def warnings(self, batch):
        return []

    def even_handed(self, terms):
        return True

    def stock_league(self, terms):
        return {name: {"lance": name} for name in terms.gear}

    def stock_builds(self, terms):
        return Builds({"skill": range(2, 5), "lance": list(terms.gear)}, ("skill", 10), 100)

    def topics(self, fighters, matchup):
        return {fighter.lance for fighter in fighters}

    def _chances(self, matchup):
        """That A unhorses B in one pass, that B unhorses A, and that both miss."""
        weights = np.array([matchup.a, matchup.b, matchup.terms.rules.rail])
        return weights / weights.sum()

    def identity(self, matchup):
        return f"joust {self._chances(matchup)}"

    def exact(self, batch, *, verdict_only=False):
        return np.array([(a / (a + b), b / (a + b), 0, 1 / (a + b)) for a, b, _ in map(self._chances, batch)])

    def aftermath(self, matchup):
        a, b, miss = self._chances(matchup)
        reached = np.append(0, miss ** np.arange(200))
        left = {"a_left": np.array([0, a / (a + b)]), "b_left": np.array([0, b / (a + b)])}
        return {"a_rounds": a * reached, "b_rounds": b * reached, **left}

    def simulate(self, matchup, stream, trials):
        won, going = [(0, 0)], trials
        while going:
            *falls, going = np.bincount(stream.choice(3, going, p=self._chances(matchup)), minlength=3)
            won.append(falls)
        a, b = np.array(won).T
        histograms = {"a_rounds": a, "b_rounds": b, "a_left": np.array([0, a.sum()]), "b_left": np.array([0, b.sum()])}
        return Counts({"a_victory": a.sum(), "b_victory": b.sum(), "undecided": 0}, histograms, 0)

    def narrate(self, matchup, stream):
        a, b, _ = self._chances(matchup)
        return ["A's victory." if stream.random() < a / (a + b) else "B's victory."]

    def work(self, matchup):
        return Work(1e-5, 1e-4, 1e-7)
