"""Duellists, weapons, traits and the duel's settings."""

import re
from dataclasses import dataclass

from analyzer.dice.notation import Dice
from analyzer.errors import InputError, Where, quote
from analyzer.mechanics import kit
from analyzer.mechanics.kit import HANDS, NO_TRAITS, UNARMED, Loadout, TraitList
from analyzer.mechanics.parts import ALWAYS
from analyzer.mechanics.pools import conditions
from analyzer.mechanics.pools.conditions import WhenKind
from analyzer.mechanics.pools.effects import ROLL, STAGES, Effects, TraitEffects, effects_of
from analyzer.mechanics.pools.wounds import WoundFunction, WoundKind, WoundRule
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, STARTS, SURPRISE
from analyzer.model.fields import ANY, Choice, DiceKind, Flag, Law, Points, Record, Setting, Text, Whole, setting
from analyzer.model.gangs import GangSchedule
from analyzer.model.warbands import Grouped, Limited


class _DamageKind(DiceKind):
    def parse(self, raw: object) -> str:
        text = super().parse(raw)
        if Dice.parse(text).mean < 0:
            raise InputError(f"must not be negative, as {quote(raw)} is")
        return text

    def describe(self) -> str:
        return "a number, or dice such as 1d3"


# A dataclass takes the fields of its last base first. So a weapon's and a fighter's stats come before their effects.
@dataclass(frozen=True)
class _WeaponStats(Record):
    reach: int = setting(0, Whole(0, 500), "Reach", "core", "Added to the hits")
    modifier: int = setting(0, Whole(-500, 500), "Strength modifier", "house", "Added to Body for a blow's Strength")
    damage: str = setting("1", _DamageKind(), "Damage", "house", "Wounds that its blow removes", optional=True)
    strength: int | None = setting(
        None, Whole(0, 500, "none"), "Strength", "house", "Replaces Body + modifier, as for a pistol", optional=True
    )
    hands: int = setting(1, HANDS, "Hands", "house", "Hands that it takes", optional=True)
    points: float | None = setting(None, Points(), "Points", "house", "Its price, with its traits", optional=True)
    traits: str = setting(NO_TRAITS, TraitList(), "Traits", "house", "Its special rules", optional=True)


@dataclass(frozen=True)
class Weapon(Limited, Effects, _WeaponStats):
    """Its damage and its blow effects count only if it is the weapon that strikes."""


@dataclass(frozen=True)
class _TraitStats(Record):
    when: str = setting(ALWAYS, WhenKind(), "Condition", "house", "When its effects count", optional=True)
    hands: int = setting(0, HANDS, "Hands", "house", "Hands that it takes, as a shield does", optional=True)
    points: float | None = setting(None, Points(), "Points", "house", "Its price, if it is for sale", optional=True)


@dataclass(frozen=True)
class Trait(Grouped, TraitEffects, _TraitStats):
    """A named set of effects: a shield, armour, a skill or a weapon's special rule."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(condition.subject == "critical" for condition in conditions.parse(self.when)):
            for effect, _ in effects_of(self):
                if STAGES[effect] == ROLL:
                    raise InputError(
                        f"'critical' is known only at the blow, but {effect} changes the roll before it",
                        where=Where(path="when"),
                        advice="put that in a trait of its own",
                    )


STOCK_WEAPONS = {"knife": Weapon(1, points=15), "axe": Weapon(2, points=20), "sword": Weapon(3, points=40)}
SHORTHAND = {"f": "fightin", "b": "body", "w": "wounds"}
WEAPONS, TRAITS = kit.sections(Weapon, Trait, [*SHORTHAND, "r"], stock_weapons=STOCK_WEAPONS, a_weapon_needs=("reach",))


def unnamed_weapon(word: str) -> Weapon | None:
    """Return the weapon that a word such as `R2` stands for, which has that Reach."""
    found = re.fullmatch(r"r([-+−]?[0-9][0-9.]*)", word)
    return Weapon(found[1]) if found else None  # type: ignore[arg-type]  # A record parses its fields.


@dataclass(frozen=True)
class _FighterStats(Record):
    fightin: int = setting(3, Whole(0, 500), "Fightin'", "house", "Attack dice")
    body: int = setting(3, Whole(0, 500), "Body", "house", "Strength of blows, and resistance to them")
    wounds: int = setting(1, Whole(1, 100), "Wounds", "house", "Wounds that it takes to knock the fighter out")
    weapons: str = setting(UNARMED, Loadout(), "Weapons", "house", "What the fighter holds")
    traits: str = setting(NO_TRAITS, TraitList(), "Traits", "house", "His armour, shield and skills", optional=True)
    reach: int | None = setting(None, Whole(0, 500, "auto"), "Reach", "core", "Overrides the longest weapon's Reach")
    modifier: int | None = setting(
        None, Whole(-500, 500, "auto"), "Strength modifier", "house", "Overrides the weapons' modifier"
    )
    two_weapons: bool | None = setting(None, Flag(optional=True), "Second weapon", "core", "Overrides the re-roll")
    points: float | None = setting(None, Points(), "Points", "house", "The fighter's price")
    name: str = setting("", Text(), "Name", "house")


@dataclass(frozen=True)
class Fighter(Limited, Effects, _FighterStats):
    """A duellist. `reach`, `modifier` and `two_weapons` override what the weapons give; effects add to theirs."""


_SIDES = Whole(2, 100).saying({ANY: "the dice have {} sides"})
_HIT_ON = Whole(1, 100).saying({ANY: "a die hits on {}+"})
_EXPLODE_ON = Whole(0, 100, "top").saying(
    {"top": "a die explodes on its top face", "0": "dice never explode", ANY: "a die explodes on {}+"}
)
_MARGIN = Whole(1, 500).saying({ANY: "a win by {} is a critical"})
_CRITICAL_ON = Choice.of(
    {"total": "Reach counts towards a critical", "dice": "Reach does not count towards a critical"}
)
_STRIKES_WITH = Choice.of(
    {"strongest": "the stronger of two weapons strikes", "longest": "the longer of two weapons strikes"}
)
_REROLL = Choice.of(
    {"attack-dice": "two weapons re-roll only the attack dice", "all-dice": "two weapons re-roll the extra dice too"}
)
_REROLL_EXPLODES = Flag().saying({"true": "re-rolled dice can explode", "false": "re-rolled dice cannot explode"})
_REACH = Choice.of(
    {
        "always": "Reach counts in every exchange",
        "first": "Reach counts only in the first round",
        "closing": "Reach stops counting once the shorter weapon closes in",
        "reversing": "the two swap their Reach once the shorter weapon closes in",
        "dice": "Reach adds attack dice instead of hits",
    },
    {
        "closing": "it closes in by winning an exchange, and stays there until it loses one",
        "reversing": "they swap back when the longer weapon wins an exchange",
    },
)
_REACH_CAP = Whole(0, 500, "none").saying(
    {"none": "any lead in Reach counts", ANY: "a lead in Reach counts only up to {}"}
)
_CLOSES_ON = Choice.of(
    {
        "win": "a shorter weapon closes in only by winning an exchange",
        "draw": "a shorter weapon closes in on a draw too",
    }
)
_STRIKES_BACK = Choice.of(
    {
        "all": "an outnumbered fighter strikes back at every foe",
        "first": "an outnumbered fighter strikes back only at his first foe",
    }
)


@dataclass(frozen=True)
class DuelRules(Record):
    sides: int = setting(6, _SIDES, "Sides of a die", "core", "Sides of each die in a pool")
    hit_on: int = setting(5, _HIT_ON, "Hits on", "core", "The lowest face that is a hit")
    explode_on: int | None = setting(
        None, _EXPLODE_ON, "Explodes on", "core", "The lowest face that adds a die (top face; 0: never)"
    )
    critical_margin: int = setting(3, _MARGIN, "Critical margin", "core", "A win by this much is a critical")
    critical_multiplier: int = setting(
        2,
        Whole(1, 10).saying({ANY: "a critical multiplies Strength by {}"}),
        "Critical multiplier",
        "core",
        "Times Strength on a critical",
    )
    critical_on: str = setting(
        "total", _CRITICAL_ON, "Critical counted on", "house", "Whether Reach counts towards a critical"
    )
    wound: WoundRule = setting("opposed", WoundKind(), "Wound rule", "house", "How a blow's Strength becomes a wound")
    strikes_with: str = setting(
        "strongest", _STRIKES_WITH, "Strikes with", "house", "Whose modifier two weapons use", "two"
    )
    reroll: str = setting("attack-dice", _REROLL, "Re-rolls", "house", "Which misses two weapons re-roll", "two")
    reroll_explodes: bool = setting(
        True, _REROLL_EXPLODES, "Re-rolls explode", "house", "Whether a re-roll can explode", "reroll"
    )
    reach: str = setting(
        "always",
        _REACH,
        "Reach counts",
        "core",
        "How Reach counts; every way but always is a house rule",
        optional=True,
    )
    reach_cap: int | None = setting(
        None, _REACH_CAP, "Reach cap", "house", "The most by which Reach can exceed the foe's", optional=True
    )
    closes_on: str = setting(
        "win", _CLOSES_ON, "Closes in on", "house", "What gets a shorter weapon inside the guard", "crowding"
    )
    charge_dice: int = setting(
        1,
        Whole(0, 100).saying({ANY: "a charge adds {} to the attack dice"}),
        "Charge dice",
        "house",
        "More attack dice for a charge",
        "charge",
    )

    @property
    def crowding(self) -> bool:
        """Whether a shorter weapon can get inside the guard of a longer one."""
        return self.reach in ("closing", "reversing")

    def __post_init__(self) -> None:
        super().__post_init__()
        if callable(self.wound):
            object.__setattr__(self, "wound", WoundFunction(self.wound))
        if self.hit_on > self.sides:
            cause = f"must be from 1 to sides ({self.sides}), not {self.hit_on}"
            raise InputError(cause, where=Where(path="hit_on"))
        lowest = max(2, self.hit_on)
        if self.explode_on and not lowest <= self.explode_on <= self.sides:
            cause = f"must be 0 (never) or from {lowest} to {self.sides}, not {self.explode_on}"
            raise InputError(cause, where=Where(path="explode_on"))


@dataclass(frozen=True)
class GangRules(GangSchedule):
    outnumber_dice: int = setting(
        1,
        Whole(0, 100).saying({ANY: "each friend who fought the foe first adds {} to the attack dice"}),
        "Dice for ganging up",
        "house",
        "More attack dice for each friend who fought that foe first",
    )
    outnumber_score: int = setting(
        1,
        Whole(0, 100).saying({ANY: "each friend who fought the foe first adds {} to the score"}),
        "Score for ganging up",
        "house",
        "More score for each friend who fought that foe first",
    )
    strikes_back: str = setting(
        "all", _STRIKES_BACK, "Strikes back at", "house", "The foes on whom an outnumbered fighter lands blows"
    )


START = Setting(
    "fair",
    Choice.of(
        STARTS,
        {
            SURPRISE: "the first time that B wins an exchange, he lands no blow",
            BUSHWHACK: "A lands a critical without a roll, and B is then surprised",
            CHARGE: "A has more attack dice in the first exchange",
        },
    ),
    "Start",
    "core",
    "How the fight opens; the charge is a house rule",
)

LAWS = (
    Law("core", "Total is hits plus the longest weapon's Reach; the higher total lands one blow"),
    Law("core", "A blow's Strength is Body plus the weapon's modifier"),
    Law("core", "With two weapons, each attack die that misses is re-rolled once", "two"),
    Law("core", "A surprised fighter who wins lands no blow, and stops being surprised", "surprise"),
    Law("core", "A bushwhacker wins without a roll and lands a critical; the victim is then surprised", "surprise"),
    Law("house", "Extra dice hit and explode in turn, without limit; zero dice score zero hits", "pool"),
    Law("house", "Equal totals are a draw, and no blow lands"),
    Law("house", "A blow of Strength 0 or less never wounds"),
    Law("house", "Exchanges repeat until one fighter has no wounds left"),
    Law("house", "Stats left out are Fightin' 3, Body 3 and 1 wound"),
    Law("house", "Bare hands have Reach 0 and modifier 0, and never count as a second weapon"),
    Law(
        "house",
        "The effects of a fighter, his weapons and his traits add up; only one weapon strikes",
        "effects",
        optional=True,
    ),
    Law(
        "house",
        "A trait's conditions are read just before the exchange, and critical at the blow",
        "when",
        optional=True,
    ),
    Law(
        "house",
        "Armour saves a wound on a D6 of 7 less protection, plus pierce; a 1 always fails",
        "save",
        optional=True,
    ),
    Law("house", "An unsaved wound removes the weapon's damage plus extra damage, at least 1", "damage", optional=True),
    Law(
        "house",
        "A fighter whom a shorter weapon closes in on is crowded until he wins an exchange",
        "crowding",
        optional=True,
    ),
    Law("house", "In a charge, A has more attack dice in the first exchange", "charge", optional=True),
)

GANG_LAWS = (
    Law("house", "In a gang, each of B is surprised until he himself wins an exchange", "surprise"),
    Law(
        "house",
        "Each bushwhacker lands a critical on the foe whom he faces, for as many waves as may fight",
        "surprise",
    ),
)
