"""The description of the duel, under any mechanic."""

from collections.abc import Mapping, Sequence

from analyzer.games.duel.engine import DuelEngine
from analyzer.games.duel.rules import fight_of
from analyzer.games.protocol import Game
from analyzer.mechanics import fighter_text, kit
from analyzer.mechanics.protocol import OUTNUMBER, Armed, Mechanic
from analyzer.model import shopping
from analyzer.model.columns import (
    BOTH_FALL,
    ENDINGS,
    OPENING,
    VERDICT_COLUMNS,
    Column,
    Mean,
    left_columns,
    rounds_column,
)
from analyzer.model.fields import Record
from analyzer.model.gear import Names
from analyzer.model.matchups import MAX_ROUNDS, A, AnyBatch, AnyMatchup, AnyTerms, B
from analyzer.model.prices import ARMOURY, PRICES, UsualBuilds
from analyzer.model.warbands import WARBAND, WARBAND_LAW, WarbandRules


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


def _armoury_section(mechanic: Mechanic) -> type[Record]:
    return shopping.armoury_section(
        mechanic.fighter,
        values=mechanic.shopping.values,
        budgets=mechanic.shopping.budgets,
        most_weapons=mechanic.shopping.most_weapons,
        most_traits=kit.MOST_TRAITS,
        situations=[*mechanic.start.kind.others(""), OUTNUMBER],
    )


class Duel(Game):
    name, title = "duel", "Duel"
    fighter_section = "fighters"
    mechanic: Mechanic

    def __init__(self, mechanic: Mechanic) -> None:
        self.mechanic = mechanic
        both_fall = [BOTH_FALL] if mechanic.can_both_fall else []
        self.columns = (
            *mechanic.events,
            *OPENING_COLUMNS,
            *VERDICT_COLUMNS,
            *both_fall,
            rounds_column("Mean exchanges", both_can_fall=mechanic.can_both_fall),
            *left_columns("wounds", topic="wounds"),
        )
        self.engine = DuelEngine(mechanic, self.columns)
        self.histograms = (*ENDINGS, "a_damage", "b_damage")
        if mechanic.can_both_fall:
            self.histograms += ("both_rounds",)
        self.fighter, self.gear_sections, self.showcase = (
            mechanic.fighter,
            mechanic.gear_sections,
            mechanic.description.showcase,
        )
        self.rule_sections = {
            **mechanic.rule_sections,
            PRICES: shopping.prices_section(mechanic.fighter, mechanic.shopping.prices),
            ARMOURY: _armoury_section(mechanic),
            WARBAND: WarbandRules,
        }
        self.matchup_settings = {"start": mechanic.start, "max_rounds": MAX_ROUNDS}
        self.laws = (*mechanic.description.laws, shopping.PRICE_LAW, shopping.LIST_LAW, WARBAND_LAW)

    def __reduce__(self) -> tuple[object, ...]:
        return Duel, (self.mechanic,)

    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        return fighter_text.read_words(words, names, self.mechanic.shorthand, self.mechanic.unnamed_weapon)

    def check_names(self, fighter: Record, names: Names) -> None:
        self.mechanic.carried(fighter, names)

    def check_terms(self, terms: AnyTerms) -> None:
        self.mechanic.check_terms(terms)

    def side(self, fighter: Record, terms: AnyTerms) -> Armed:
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
        return self.mechanic.description.stock_league(terms)

    def stock_builds(self, terms: AnyTerms) -> UsualBuilds:
        return self.mechanic.shopping.stock_builds(terms)

    def topics_among(self, fighters: Sequence[Record], sides: Sequence[Armed], terms: AnyTerms) -> set[str]:
        touched = self.mechanic.description.topics(sides, terms) | {"wounds" for side in sides if side.wounds > 1}
        return touched.union(*(self.mechanic.carried(fighter, terms.names).all_names(terms) for fighter in fighters))

    def topics(self, fighters: Sequence[Record], matchup: AnyMatchup) -> set[str]:
        return self.topics_among(fighters, matchup[1:], matchup.terms)

    def skills(self, terms: AnyTerms) -> list[str]:
        return self.mechanic.description.skills(terms)
