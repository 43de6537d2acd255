"""Gang fights behind the Game protocol."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError
from analyzer.games.duel import prices, topics
from analyzer.games.duel.game import Duel
from analyzer.games.duel.model import LAWS as DUEL_LAWS
from analyzer.games.duel.model import DuelRules
from analyzer.games.gang import bands, model, narrate, simulate, size
from analyzer.games.gang.bands import Band, Fight, GangBatch, GangTerms, gang_rules
from analyzer.games.gang.columns import COLUMNS, HISTOGRAMS
from analyzer.games.gang.exact import Solution
from analyzer.games.gang.script import identity, script
from analyzer.games.protocol import Builds, Work
from analyzer.games.shop import PRICES, Price
from analyzer.model.columns import Column, Counts, Histograms
from analyzer.model.fields import Law, Record, Setting
from analyzer.model.gear import GearSection, Names

_STOCK_GANGS = ("2x F5 sword", "3x F4 sword", "4x F4 axe", "5x F3 axe", "7x F2 knife")


class GangFight:
    name = "gang"
    columns: tuple[Column, ...] = COLUMNS
    histograms: tuple[str, ...] = HISTOGRAMS
    fighter: type[Record] = model.Gang
    fighter_section = "gangs"
    rule_sections: Mapping[str, type[Record]] = {"duel": DuelRules, "gang": model.GangRules, PRICES: prices.Prices}
    gear_sections: tuple[GearSection, ...] = Duel.gear_sections
    matchup_settings: Mapping[str, Setting] = Duel.matchup_settings
    laws: tuple[Law, ...] = (*model.LAWS, *DUEL_LAWS, *prices.LAWS)
    exact_at_once = 1

    def __init__(self, duel: Duel) -> None:
        self.member_game = duel

    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        return [("members", " ".join(words))]

    def check_names(self, fighter: model.Gang, names: Names) -> None:
        """Each member is checked as a duellist, once the rosters can say who he is."""

    def check_terms(self, terms: GangTerms) -> None:
        self.member_game.check_terms(terms)

    def side(self, fighter: model.Gang, terms: GangTerms) -> Band:
        return bands.muster(fighter, terms, self.member_game.side)

    def price(self, fighter: model.Gang, terms: GangTerms) -> Price:
        return bands.price(fighter, terms)

    def refuse_too_big(self, batch: GangBatch, *, exact: bool) -> None:
        for fight in batch:
            size.refuse_too_big(fight, exact=exact)

    def warnings(self, batch: GangBatch) -> list[str]:
        return []

    def even_handed(self, terms: GangTerms) -> bool:
        return self.member_game.even_handed(terms)

    def stock_league(self, terms: GangTerms) -> Mapping[str, Mapping[str, object]]:
        return {members: {"members": members} for members in _STOCK_GANGS}

    def stock_builds(self, terms: GangTerms) -> Builds:
        raise InputError(
            "a gang costs what its members do, so price them in the duel; `league --game gang` gives gangs' fair points"
        )

    def topics(self, fighters: Sequence[model.Gang], matchup: Fight) -> set[str]:
        terms, a, b = matchup
        members = [member.fighter for gang in fighters for member in gang.members]
        touched = topics.topics(members, (*a.kinds, *b.kinds), terms)
        if gang_rules(terms).rout_at < 100:
            touched.add("rout")
        return touched

    def identity(self, matchup: Fight) -> str:
        return identity(script(matchup))

    def exact(self, batch: GangBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        rows = (Solution(script(fight)).columns() for fight in batch)
        return np.array([[row[column.name] for column in self.columns] for row in rows])

    def aftermath(self, matchup: Fight) -> Histograms:
        return Solution(script(matchup)).histograms()

    def simulate(self, matchup: Fight, stream: np.random.Generator, trials: int) -> Counts:
        return simulate.simulate(script(matchup), stream, trials)

    def narrate(self, matchup: Fight, stream: np.random.Generator) -> list[str]:
        return narrate.narrate(matchup, stream)

    def work(self, matchup: Fight) -> Work:
        wounds = sum(band.kinds[kind].wounds for band in (matchup.a, matchup.b) for kind in band.line)
        setup = 5e-3 + 1e-6 * size.pairings(matchup)
        return Work(setup + size.solving_seconds(matchup), setup, 6e-8 * wounds)
