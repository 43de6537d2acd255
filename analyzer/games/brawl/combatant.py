"""A brawler made ready for a fight: his attributes, his kit and the actions, worked out into plain numbers.

The rules read nothing of a fighter or an action but these, so they are also what tells one fight from another.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError, at, quote, unknown
from analyzer.games.brawl import plans
from analyzer.games.brawl.model import HOLDS, KIT, MOST_AP, MOST_HP, Action, Brawler, BrawlRules, Kit, names_in
from analyzer.games.brawl.plans import USUAL_PLAN, Entry
from analyzer.model.matchups import Terms

BrawlTerms = Terms[BrawlRules, Action]


class Technique(NamedTuple):
    """An action as one brawler takes it."""

    name: str
    ap: int
    skill: int
    """With his kit, and before the handicap."""
    handicap: int
    handicap_on_held: int
    head: bool
    armed: bool
    grips: bool
    """Whether the difference in Strength counts."""
    critical: int
    """With his Luck."""
    damage: str
    bonus: int
    """All that is added to the damage dice."""
    pierce: int
    floors: bool
    winds: bool


@dataclass(frozen=True)
class Combatant:
    ap: int
    hp: int
    initiative: int
    grip: int
    unarmed: int
    """For keeping a hold."""
    parry: int
    parry_armed: int
    athletics: int
    body_control: int
    armour: int
    male: bool
    plan: tuple[Entry, ...] | None
    """None is best play."""
    repertoire: tuple[Technique, ...]
    """The actions that he may take and that his plan can come to, in the table's order."""
    has: tuple[str, ...] = field(repr=False)
    banned: tuple[str, ...] = field(repr=False)
    plan_as_written: str = field(repr=False)
    """These three only explain the rest, in warnings and listings."""

    @property
    def from_gear(self) -> Mapping[str, str]:
        """The fields that a roster's listing shows as his kit has made them."""
        return {"plan": self.plan_as_written}

    @cached_property
    def techniques(self) -> Mapping[str, Technique]:
        return {technique.name: technique for technique in self.repertoire}

    @property
    def holds(self) -> bool:
        return any(name in self.techniques for name in HOLDS)

    @property
    def floors(self) -> bool:
        return any(technique.floors for technique in self.repertoire)

    @property
    def winds(self) -> bool:
        return any(technique.winds for technique in self.repertoire)


def known(text: str, noun: str, names: Collection[str]) -> tuple[str, ...]:
    """The names in a text such as `club+boxing`, each of which must be among `names`."""
    for name in names_in(text):
        if name not in names:
            if not names:
                raise InputError(f"unknown {noun} {quote(name)}; this game has none, so define it under [kit.{name}]")
            raise unknown(noun, name, names)
    return names_in(text)


def has_kit_for(action: Action, has: Collection[str]) -> bool:
    return action.needs == "none" or action.needs in has


def _kit(brawler: Brawler, terms: BrawlTerms) -> Mapping[str, Kit]:
    every = terms.gear_in(KIT.name)
    with at("has"):
        return {name: every[name] for name in known(brawler.has, KIT.noun, every)}


def _plan(brawler: Brawler, kit: Mapping[str, Kit]) -> str:
    """His own plan if he was given one, or else his kit's."""
    if brawler.plan:
        return brawler.plan
    offered = {name: piece.plan for name, piece in kit.items() if piece.plan}
    if len(offered) > 1:
        raise InputError(f"{words.listed(offered)} each bring a plan, so he needs one of his own")
    return next(iter(offered.values()), USUAL_PLAN)


def _holding(brawler: Brawler, kit: Mapping[str, Kit]) -> str:
    in_hand = {name: piece.holding for name, piece in kit.items() if piece.holding != "nothing"}
    if len(in_hand) > 1:
        raise InputError(f"has: {words.listed(in_hand)} each say what he is holding, and he can hold only one")
    return brawler.holding if brawler.holding != "nothing" else next(iter(in_hand.values()), "nothing")


def _parries(brawler: Brawler, holding: str, rules: BrawlRules) -> tuple[int, int]:
    """His skill less the handicap, against an unarmed attack and against an armed one."""
    if holding == "nothing":
        return brawler.unarmed, brawler.unarmed - rules.parry_armed_nothing
    if holding == "melee":
        return brawler.melee - rules.parry_melee, brawler.melee - rules.parry_armed_melee
    with_gun = brawler.melee - (rules.parry_handgun if holding == "handgun" else rules.parry_rifle)
    return with_gun, with_gun


def _technique(name: str, action: Action, brawler: Brawler, kit: Sequence[Kit], rules: BrawlRules) -> Technique:
    """Return an action as this brawler does it, with his skill, his strength and the kit that helps with it."""
    helping = [piece for piece in kit if name in names_in(piece.actions)]
    armed = action.skill == "melee"
    close_combat_damage = (brawler.strength + brawler.agility + 1) // 2
    boots = action.boots if brawler.boots else 0
    return Technique(
        name=name,
        ap=action.ap,
        skill=(brawler.melee if armed else brawler.unarmed) + sum(piece.skill for piece in helping),
        handicap=action.handicap,
        handicap_on_held=rules.knee_held_handicap if action.on_held else action.handicap,
        head=action.head,
        armed=armed,
        grips=name in (*HOLDS, "escape"),
        critical=brawler.luck + action.critical,
        damage=action.damage,
        bonus=close_combat_damage + boots + sum(piece.damage for piece in helping),
        pierce=action.pierce,
        floors=bool(action.floors),
        winds=bool(action.floors and action.winds),
    )


def ready(brawler: Brawler, terms: BrawlTerms) -> Combatant:
    """Return the numbers that a brawler brings to a fight, from his attributes, his kit and his plan."""
    rules, kit = terms.rules, _kit(brawler, terms)
    ap = brawler.ap or rules.base_ap + brawler.agility // 2
    hp = brawler.hp or rules.base_hp + brawler.strength + 2 * brawler.endurance
    if ap > MOST_AP or hp > MOST_HP:
        raise InputError(f"that comes to {ap} AP and {hp} hit points; the limits are {MOST_AP} and {MOST_HP:,}")
    parry, parry_armed = _parries(brawler, _holding(brawler, kit), rules)
    parry_bonus = sum(piece.parry for piece in kit.values())

    # His repertoire is the actions that his plan names, that he has the kit for, and that are not banned to him.
    actions = terms.gear
    with at("plan"):
        written = _plan(brawler, kit)
        plan = plans.resolve(written, actions)
    plays_his_best = plan is None  # He may then take any action.
    planned = {entry.action for entry in plan or ()}
    banned = known(brawler.banned, "action", actions)
    repertoire = [
        _technique(name, action, brawler, list(kit.values()), rules)
        for name, action in actions.items()
        if (plays_his_best or name in planned) and name not in banned and has_kit_for(action, kit)
    ]
    return Combatant(
        ap=ap,
        hp=hp,
        initiative=brawler.agility + brawler.perception + brawler.luck // 2,
        grip=brawler.strength * rules.grip,
        unarmed=brawler.unarmed,
        parry=parry + parry_bonus,
        parry_armed=parry_armed + parry_bonus,
        athletics=brawler.athletics,
        body_control=brawler.body_control,
        armour=brawler.armour,
        male=brawler.male,
        plan=plan,
        repertoire=tuple(repertoire),
        has=tuple(kit),
        banned=banned,
        plan_as_written=written,
    )
