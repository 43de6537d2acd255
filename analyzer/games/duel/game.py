"""The duel behind the Game protocol."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.games.duel import arming, exact, loadouts, model, narrate, prices, rules, shop, simulate, stock, topics
from analyzer.games.duel.arming import DuelBatch, Duellist, DuelMatchup, DuelTerms
from analyzer.games.duel.columns import COLUMNS
from analyzer.games.duel.script import script
from analyzer.games.duel.situations import A, B
from analyzer.games.protocol import Builds, Work
from analyzer.games.shop import ARMOURY, PRICES, Price, Shop
from analyzer.model.columns import ENDINGS, Column, Counts, Histograms
from analyzer.model.fields import Law, Record, Setting
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import MAX_ROUNDS


class Duel:
    name = "duel"
    columns: tuple[Column, ...] = COLUMNS
    histograms: tuple[str, ...] = ENDINGS
    fighter: type[Record] = model.Fighter
    fighter_section = "fighters"
    rule_sections: Mapping[str, type[Record]] = {"duel": model.DuelRules, PRICES: prices.Prices, ARMOURY: shop.Armoury}
    gear_sections: tuple[GearSection, ...] = (model.WEAPONS, model.TRAITS)
    matchup_settings: Mapping[str, Setting] = {"start": model.START, "max_rounds": MAX_ROUNDS}
    laws: tuple[Law, ...] = (*model.LAWS, *prices.LAWS, *shop.LAWS)
    exact_at_once = 50_000

    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        return loadouts.read_words(words, names)

    def check_names(self, fighter: model.Fighter, names: Names) -> None:
        loadouts.carried(fighter.weapons, fighter.traits, names)

    def check_terms(self, terms: DuelTerms) -> None:
        arming.check_armoury(terms)

    def side(self, fighter: model.Fighter, terms: DuelTerms) -> Duellist:
        duellist = arming.arm(fighter, terms)
        rules.check_pools(duellist, terms.rules)
        return duellist

    def refuse_too_big(self, batch: DuelBatch, *, exact: bool) -> None:
        """The only limit is on pools, and `side` has checked it."""

    def warnings(self, batch: DuelBatch) -> list[str]:
        """A fighter whose blows never wound loses, however he fights. If neither's do, the odds say so themselves."""
        if len(batch) > 1:
            return []
        scenes = script(batch[0]).play.scenes
        blows = [[scene.rolls[me].harms for scene in scenes if scene.rolls[me].harms] for me in (A, B)]
        harmless = [side for side, harms in zip("AB", blows, strict=True) if not any(map(any, filter(None, harms)))]
        if len(harmless) != 1:
            return []
        return [f"{harmless[0]} can never wound his foe: even a critical blow of his is too weak"]

    def even_handed(self, terms: DuelTerms) -> bool:
        return terms.start == "fair"

    def stock_league(self, terms: DuelTerms) -> Mapping[str, Mapping[str, object]]:
        return stock.league(terms)

    def stock_builds(self, terms: DuelTerms) -> Builds:
        return stock.builds(terms)

    def price(self, fighter: model.Fighter, terms: DuelTerms) -> Price:
        return prices.price(fighter, terms)

    def shop(self, terms: DuelTerms) -> Shop:
        return shop.shop(terms)

    def topics(self, fighters: Sequence[model.Fighter], matchup: DuelMatchup) -> set[str]:
        return topics.topics(fighters, (matchup.a, matchup.b), matchup.terms)

    def identity(self, matchup: DuelMatchup) -> str:
        return f"duel {script(matchup).play}"

    def exact(self, batch: DuelBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        return exact.solve(batch)

    def aftermath(self, matchup: DuelMatchup) -> Histograms:
        return exact.aftermath(matchup)

    def simulate(self, matchup: DuelMatchup, stream: np.random.Generator, trials: int) -> Counts:
        return simulate.simulate(matchup, stream, trials)

    def narrate(self, matchup: DuelMatchup, stream: np.random.Generator) -> list[str]:
        return narrate.narrate(matchup, stream)

    def work(self, matchup: DuelMatchup) -> Work:
        terms, a, b = matchup
        steps = min(terms.max_rounds or 0, 200) + a.wounds + b.wounds
        return Work(1e-6 + 1e-8 * a.wounds * b.wounds * steps, 2e-4, 3e-9 * (a.wounds + b.wounds))
