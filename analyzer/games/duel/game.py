"""The duel behind the Game protocol."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.games.course import Course
from analyzer.games.duel import course, narrate, prices, shop, simulate, solve
from analyzer.games.duel.rules import fight_of, watched_fight
from analyzer.games.protocol import Game
from analyzer.mechanics import kit
from analyzer.mechanics.protocol import OUTNUMBER, Mechanic
from analyzer.model.columns import (
    BOTH_FALL,
    ENDINGS,
    OPENING,
    VERDICT_COLUMNS,
    Column,
    Counts,
    Histograms,
    Mean,
    left_columns,
    rounds_column,
)
from analyzer.model.gear import Names
from analyzer.model.matchups import MAX_ROUNDS, A, AnyBatch, AnyMatchup, AnyTerms, B
from analyzer.model.prices import ARMOURY, PRICES, Builds, Price, Shop


def _damage_column(side: str) -> Column:
    name = f"{side.lower()}_damage"
    return Column(name, f"{side}'s mean damage", OPENING, Mean((name,), "", capped=True), topic="wounds")


OPENING_COLUMNS = (
    Column("a_wound", "A wounds B", OPENING),
    Column("b_wound", "B wounds A", OPENING),
    Column("a_ko", "A knocks B out", OPENING, headline=True),
    Column("b_ko", "B knocks A out", OPENING),
    *map(_damage_column, "AB"),
)


class Duel(Game):
    name, title = "duel", "Duel"
    fighter_section = "fighters"
    solves_in_batches = True
    mechanic: Mechanic

    def __init__(self, mechanic: Mechanic) -> None:
        self.mechanic, both = mechanic, mechanic.can_both_fall
        self.columns = (
            *mechanic.events,
            *OPENING_COLUMNS,
            *VERDICT_COLUMNS,
            *[BOTH_FALL] * both,
            rounds_column("Mean exchanges", both_can_fall=both),
            *left_columns("wounds", topic="wounds"),
        )
        self.histograms = (*ENDINGS, *["both_rounds"] * both, "a_damage", "b_damage")
        self.fighter, self.gear_sections, self.showcase = mechanic.fighter, mechanic.gear_sections, mechanic.showcase
        self.rule_sections = {
            **mechanic.rule_sections,
            PRICES: prices.section(mechanic),
            ARMOURY: shop.section(mechanic),
        }
        self.matchup_settings = {"start": mechanic.start, "max_rounds": MAX_ROUNDS}
        self.laws = (*mechanic.laws, *prices.LAWS, *shop.LAWS)

    def __reduce__(self) -> tuple[Any, ...]:
        return Duel, (self.mechanic,)

    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        return kit.read_words(words, names, self.mechanic.shorthand, self.mechanic.unnamed_weapon)

    def check_names(self, fighter: Any, names: Names) -> None:
        self.mechanic.carried(fighter, names)

    def check_terms(self, terms: AnyTerms) -> None:
        self.mechanic.check_terms(terms)

    def side(self, fighter: Any, terms: AnyTerms) -> Any:
        return self.mechanic.side(fighter, terms)

    def warnings(self, batch: AnyBatch) -> list[str]:
        """A fighter whose blows never wound loses, however he fights. If neither's do, the odds say so themselves."""
        harmless = fight_of(self.mechanic, batch[0]).exchange.never_wounds(A, B) if len(batch) == 1 else []
        if len(harmless) != 1:
            return []
        return [f"{'AB'[harmless[0]]} can never wound his foe: even a critical blow of his is too weak"]

    def even_handed(self, terms: AnyTerms) -> bool:
        return self.mechanic.even_handed(terms)

    def stock_league(self, terms: AnyTerms) -> Mapping[str, Mapping[str, object]]:
        return self.mechanic.stock_league(terms)

    def stock_builds(self, terms: AnyTerms) -> Builds:
        return self.mechanic.stock_builds(terms)

    def price(self, fighter: Any, terms: AnyTerms) -> Price:
        return prices.price(self.mechanic, fighter, terms)

    def shop(self, terms: AnyTerms) -> Shop:
        return shop.shop(self.mechanic, terms)

    def topics_among(self, fighters: Sequence[Any], sides: Sequence[Any], terms: AnyTerms) -> set[str]:
        touched = self.mechanic.topics(sides, terms) | {"wounds" for side in sides if side.wounds > 1}
        return touched.union(*(self.mechanic.carried(fighter, terms.names).all_names(terms) for fighter in fighters))

    def topics(self, fighters: Sequence[Any], matchup: AnyMatchup) -> set[str]:
        return self.topics_among(fighters, matchup[1:], matchup.terms)

    def identity(self, matchup: AnyMatchup) -> str:
        terms, a, b = matchup
        start = f"{terms.start} {terms.rules_in('gang')}" if terms.start == OUTNUMBER else terms.start
        return f"duel {self.mechanic.identity(terms)} {start} {terms.max_rounds} {a} {b}"

    def stream_key(self, matchup: AnyMatchup) -> str:
        fight = fight_of(self.mechanic, matchup)
        return f"duel {fight.start.tolist()} {fight.fingerprint}"

    def solved_at_once(self, batch: AnyBatch) -> int:
        most_wounds = max(side.wounds for side in batch.sides)
        return max(self.mechanic.wound_pairs_at_once // most_wounds**2, 1)

    def exact(self, batch: AnyBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        return solve.solve(self.mechanic, batch, [column.name for column in self.columns], verdict_only=verdict_only)

    def exact_histograms(self, matchup: AnyMatchup) -> Histograms:
        return solve.histograms(fight_of(self.mechanic, matchup))

    def simulate(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Counts:
        return simulate.simulate(fight_of(self.mechanic, matchup), stream, trials)

    def skills(self, terms: AnyTerms) -> list[str]:
        return self.mechanic.skills(terms)

    def course(self, matchup: AnyMatchup) -> Course:
        return course.solved(watched_fight(self.mechanic, matchup))

    def simulated_course(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Course:
        return course.simulated(watched_fight(self.mechanic, matchup), stream, trials)

    def narrate(self, matchup: AnyMatchup, stream: np.random.Generator) -> list[str]:
        return narrate.narrate(fight_of(self.mechanic, matchup), stream)
