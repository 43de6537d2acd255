"""The description of gang fights, under any mechanic."""

from collections.abc import Mapping, Sequence
from typing import cast

from analyzer.errors import InputError
from analyzer.games.duel.game import Duel
from analyzer.games.gang import model, sides
from analyzer.games.gang.engine import GangEngine
from analyzer.games.gang.sides import Fight, Side, gang_rules
from analyzer.games.protocol import Game
from analyzer.games.teams import COPIES, FATES, MEMBERS
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.columns import BOTH_FALL, ENDINGS, VERDICT_COLUMNS, Column, Mean, rounds_column
from analyzer.model.fields import Record, settings_of
from analyzer.model.gear import Names
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import PRICES, UsualBuilds
from analyzer.model.shopping import PRICE_LAW

_SLIDERS = {
    "most_attackers": range(1, 7),
    "outnumber_dice": range(4),
    "outnumber_score": range(4),
    "rout_at": range(1, 101),
}


def _losses_column(side: str) -> Column:
    name = f"{side.lower()}_losses"
    return Column(name, f"{side}'s mean losses", mean=Mean((name,), "no fight ends", capped=True), headline=True)


class GangFight(Game):
    name, title = "gang", "Gang fight"
    fighter = model.Gang
    fighter_section = "gangs"
    mechanic: Mechanic
    member_game: Duel

    def __init__(self, duel: Duel) -> None:
        self.member_game, self.mechanic = duel, duel.mechanic
        both_fall = [BOTH_FALL] if self.mechanic.can_both_fall else []
        self.columns = (
            *VERDICT_COLUMNS,
            *both_fall,
            Column("a_rout", "A's victory by B's flight", topic="rout"),
            Column("b_rout", "B's victory by A's flight", topic="rout"),
            *map(_losses_column, "AB"),
            rounds_column("Mean rounds", both_can_fall=self.mechanic.can_both_fall),
        )
        self.engine = GangEngine(self.mechanic, self.columns)
        self.histograms = (*ENDINGS, "a_losses", "b_losses", *FATES)
        if self.mechanic.can_both_fall:
            self.histograms += ("both_rounds",)
        own = {"gang": self.mechanic.gang_rules, PRICES: duel.rule_sections[PRICES]}
        self.rule_sections = {**self.mechanic.rule_sections, **own}
        self.gear_sections, self.matchup_settings = duel.gear_sections, duel.matchup_settings
        self.laws = (*model.LAWS, *self.mechanic.description.gang_laws, *self.mechanic.description.laws, PRICE_LAW)
        sliders = {name: _SLIDERS.get(name) for name in settings_of(self.mechanic.gang_rules) if name != "order"}
        stronger, weaker = duel.showcase.sides
        self.showcase = duel.showcase._replace(
            sides=(f"{weaker} count=2", f"{stronger} count=3"),
            mapped=COPIES,
            mapped_values=range(1, 7),
            fields={MEMBERS: None, COPIES: range(1, 21), "nerve": range(13)},
            rules={"start": None} | {f"gang.{name}": values for name, values in sliders.items()},
            trials=100_000,
        )

    def __reduce__(self) -> tuple[object, ...]:
        return GangFight, (self.member_game,)

    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        """Each member is checked as a duellist, once the rosters can say who he is."""
        return [("members", " ".join(words))]

    def check_terms(self, terms: AnyTerms) -> None:
        self.member_game.check_terms(terms)

    def side(self, fighter: Record, terms: AnyTerms) -> Side:
        assert isinstance(fighter, model.Gang)
        return sides.side(fighter, terms, self.member_game)

    def even_handed(self, terms: AnyTerms) -> bool:
        return self.member_game.even_handed(terms)

    def stock_league(self, terms: AnyTerms) -> Mapping[str, Mapping[str, object]]:
        return {members: {"members": members} for members in self.mechanic.description.stock_gangs(terms)}

    def stock_builds(self, terms: AnyTerms) -> UsualBuilds:
        raise InputError(
            "a gang costs what its members do, so price them in the duel; `league --game gang` gives their going rate"
        )

    def topics(self, fighters: Sequence[Record], matchup: Fight) -> set[str]:
        terms, a, b = matchup
        members = [member.fighter for gang in cast(Sequence[model.Gang], fighters) for member in gang.members]
        touched = self.member_game.topics_among(members, (*a.kinds, *b.kinds), terms)
        return touched | {"rout"} if gang_rules(terms).rout_at < 100 else touched
