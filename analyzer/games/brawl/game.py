"""The description of the brawl."""

from collections.abc import Collection, Mapping, Sequence

from analyzer.errors import InputError, Where, at
from analyzer.games.brawl import advice, combatant, model, plans, rules
from analyzer.games.brawl.combatant import BrawlTerms, Combatant
from analyzer.games.brawl.engine import BrawlEngine
from analyzer.games.brawl.model import KIT, names_in
from analyzer.games.brawl.rules import BrawlBatch, Fight
from analyzer.games.protocol import Game
from analyzer.model.columns import ENDINGS, Column
from analyzer.model.fields import Law, Record, Setting, settings_of
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import MAX_ROUNDS
from analyzer.model.prices import Bill, UsualBuilds
from analyzer.model.showcase import Showcase

_ADVISED = 200
"""Plan warnings are looked for in this many matchups of a batch, spread evenly."""
_ATTRIBUTES = "strength", "perception", "endurance", "agility", "luck"
_SKILLS = "melee", "athletics", "body_control"
"""Besides Unarmed."""


def _title(piece: str, taken: Collection[str]) -> str:
    """A piece of kit goes by its name, unless that already means something else."""
    return f"has={piece}" if piece in taken else piece


def _bill(has: str) -> Bill:
    return {_title(piece, settings_of(model.Brawler)): 1 for piece in names_in(has)}


class Brawl(Game):
    name, title = "brawl", "Brawl"
    engine = BrawlEngine()
    showcase = Showcase(
        ("strength=7 boots", "unarmed=60"),
        "unarmed",
        range(30, 91, 20),
        fields=dict.fromkeys(("strength", "agility", "endurance"), range(1, 11))
        | dict.fromkeys(("unarmed", "melee"), range(0, 121, 10))
        | dict.fromkeys(("has", "plan")),
        rules=dict.fromkeys(("brawl.escape", "brawl.held_can_parry"))
        | dict.fromkeys(("actions.kick.ap", "actions.clinch.ap"), range(2, 8)),
        examples={"plan": tuple(plans.STOCK_PLANS), "damage": ("1d6", "1d6+2", "2d6", "2d6+2", "3d6")},
        lists={"has": "kit", "needs": "kit", "banned": "actions", "actions": "actions"},
    )
    columns: tuple[Column, ...] = rules.COLUMNS
    histograms: tuple[str, ...] = ENDINGS
    fighter: type[Record] = model.Brawler
    fighter_section = "brawlers"
    rule_sections: Mapping[str, type[Record]] = {"brawl": model.BrawlRules}
    gear_sections: tuple[GearSection, ...] = (model.ACTIONS, KIT)
    matchup_settings: Mapping[str, Setting] = {"max_rounds": MAX_ROUNDS}
    laws: tuple[Law, ...] = model.LAWS

    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        return model.read_words(words, names[KIT.name])

    def check_names(self, fighter: Record, names: Names) -> None:
        assert isinstance(fighter, model.Brawler)
        with at("plan"):
            plans.resolve(fighter.plan or plans.USUAL_PLAN, names["actions"])
        with at("banned"):
            combatant.known(fighter.banned, "action", names["actions"])
        with at("has"):
            combatant.known(fighter.has, KIT.noun, names[KIT.name])

    def check_terms(self, terms: BrawlTerms) -> None:
        kit = terms.gear_in(KIT.name)
        for name, action in terms.gear.items():
            with at(Where(path=f"actions.{name}.needs")):
                combatant.known(action.needs, KIT.noun, kit)
            # A stock action that is kept from flooring simply winds nobody.
            if action.winds and not action.floors and not model.action_settings(name)["winds"].default:
                raise InputError(
                    "only a fall winds, so it needs floors = true", where=Where(path=f"actions.{name}.winds")
                )
        for name, piece in kit.items():
            with at(Where(path=f"kit.{name}.actions")):
                combatant.known(piece.actions, "action", terms.gear)
            if piece.plan:
                with at(Where(path=f"kit.{name}.plan")):
                    plans.resolve(piece.plan, terms.gear)

    def side(self, fighter: Record, terms: BrawlTerms) -> Combatant:
        assert isinstance(fighter, model.Brawler)
        return combatant.ready(fighter, terms)

    def warnings(self, batch: BrawlBatch) -> list[str]:
        sample = (batch[number] for number in range(0, len(batch), -(-len(batch) // _ADVISED)))
        return list(dict.fromkeys(warning for fight in sample for warning in advice.plan_warnings(fight)))

    def cautions(self, side: object, terms: BrawlTerms, name: str) -> list[str]:
        assert isinstance(side, Combatant)
        return list(advice.kit_warnings(side, terms, name))

    def even_handed(self, terms: BrawlTerms) -> bool:
        return terms.rules.first == "initiative"

    def stock_league(self, terms: BrawlTerms) -> Mapping[str, Mapping[str, object]]:
        unarmed = {name: {"plan": name} for name in plans.STOCK_PLANS}
        return unarmed | {_title(piece, unarmed): {"has": piece} for piece in terms.gear_in(KIT.name)}

    def stock_builds(self, terms: BrawlTerms) -> UsualBuilds:
        attributes, skills = dict.fromkeys(_ATTRIBUTES, range(3, 8)), dict.fromkeys(_SKILLS, range(30, 71, 20))
        values: dict[str, Sequence[object]] = {**attributes, "unarmed": range(30, 71, 10), **skills}
        if pierce := max(action.pierce for action in terms.gear.values()):
            values["armour"] = 0, pierce  # Pierce counts only against armour.
        if kit := list(terms.gear_in(KIT.name)):
            # Each field is changed alone from its middle value, which is to be the brawler with no kit.
            middle = (len(kit) + 1) // 2
            values["has"] = [*kit[:middle], "none", *kit[middle:]]
        return UsualBuilds(values, ("strength", 10), 50, bills={"has": _bill})

    def topics(self, fighters: Sequence[Record], matchup: Fight) -> set[str]:
        sides = rules.as_they_meet(matchup)
        techniques = [technique for side in sides for technique in side.repertoire]
        actions = [(technique.name, matchup.terms.gear[technique.name]) for technique in techniques]
        touches = {
            "hold": any(side.holds for side in sides),
            "armour": any(side.armour for side in sides),
            model.FALL: any(side.floors for side in sides),
            model.WINDED: any(side.winds for side in sides),
            model.ON_HELD: any(action.on_held for _, action in actions),
            model.ANY_KIT: any(side.has for side in sides),
            model.ARMED: any(technique.armed for technique in techniques),
            model.OTHER_FALL: any(
                one.floors and not model.action_settings(name)["floors"].default for name, one in actions
            ),
        }
        gear = {name for side in sides for name in (*side.techniques, *side.has)}
        return gear | {topic for topic, touched in touches.items() if touched}

    def skills(self, terms: BrawlTerms) -> list[str]:
        return ["unarmed", *_SKILLS, *_ATTRIBUTES, "ap", "armour"]
