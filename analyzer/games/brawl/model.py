"""What a designer can set: actions, kit, brawlers and the brawl's rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from analyzer.dice.notation import Dice
from analyzer.errors import InputError, Where, quote, unknown
from analyzer.games.brawl.plans import BEST, KEYWORDS, STOCK_PLANS, PlanKind
from analyzer.model.fields import (
    ANY,
    Choice,
    DiceKind,
    Flag,
    Kind,
    Law,
    Origin,
    Points,
    Record,
    Setting,
    Text,
    Whole,
    key,
    setting,
    settings_of,
)
from analyzer.model.gear import GearSection

ATTRIBUTE, SKILL = Whole(0, 100), Whole(0, 1000)
HANDICAP = BONUS = Whole(-1000, 1000)
MOST_AP, MOST_HP = 60, 1000
HOLDS = ("choke", "headlock", "clinch")
NO_ATTACKS = ("stand", "escape")
HOLDING = Choice.of({"nothing": "empty hands", "melee": "a melee weapon", "handgun": "a handgun", "rifle": "a rifle"})
_ONE_WORD, _NAMING = r"[^\W_][\w'’-]*", "is one word, perhaps with hyphens"

# The topics that are no action's or kit's name, which has no spaces.
FALL, WINDED, ON_HELD = "a fall", "being winded", "a strike on the held"
ANY_KIT, ARMED, OTHER_FALL = "any kit", "an armed attack", "a fall that is no stock one"


def names_in(text: str) -> tuple[str, ...]:
    """Those of a value of `NameList`."""
    return () if text == "none" else tuple(text.split("+"))


@dataclass(frozen=True)
class NameList(Kind):
    """Names joined by +, or `none`."""

    what: str
    each_once: bool = False
    """Whether a repeat is refused, rather than dropped."""
    just_one: bool = False

    def parse(self, raw: object) -> str:
        text = Text().parse("+".join(map(str, raw)) if isinstance(raw, list | tuple) else raw)
        names = [key(name) for name in text.split("+") if key(name) not in ("", "none")]
        if self.just_one and len(names) > 1:
            raise InputError(f"must be one {self.what}, not {quote(raw)}")
        if self.each_once and (repeats := [name for name in names if names.count(name) > 1]):
            raise InputError(f"names {quote(repeats[0])} twice, and each piece counts only once")
        return "+".join(sorted(set(names))) or "none"

    def describe(self) -> str:
        return f"a {self.what}, or none" if self.just_one else f"{self.what} joined by +"


def _addition(default: Any, kind: Kind, label: str, about: str, topic: str = "") -> Any:
    """A house rule that does nothing at its default."""
    return setting(default, kind, label, "house", about, topic, optional=True)


_SKILL_TESTED = Choice.of(
    {"unarmed": "it tests Unarmed skill", "melee": "it tests Melee skill, and is an armed attack"}
)


@dataclass(frozen=True)
class Action(Record):
    """Any action that is not a stock hold, `stand` or `escape` is a strike.

    `floors`, `winds` and `on_held` are false unless given, except for the knee, which keeps all three.
    """

    ap: int = setting(4, Whole(1, MOST_AP), "AP", "core", "Cost in action points")
    handicap: int = setting(0, HANDICAP, "handicap", "core", "Taken off the skill")
    damage: str = setting("0", DiceKind(), "damage", "core", "Damage, before close combat damage is added")
    critical: int = setting(0, Whole(0, 100), "critical chance", "core", "Added to Luck for a critical")
    head: bool = setting(False, Flag(), "aimed at the head", "core", "Whether a headlock halves its handicap")
    boots: int = setting(0, Whole(0, 100), "bonus in boots", "core", "More damage in boots")
    needs: str = _addition("none", NameList("piece of kit", just_one=True), "kit needed", "The kit that it takes")
    skill: str = _addition("unarmed", _SKILL_TESTED, "skill", "The skill tested; with melee it is armed")
    pierce: int = _addition(0, Whole(0, 1000), "armour pierced", "Taken off the foe's armour")
    floors: bool | None = _addition(None, Flag(optional=True), "flooring", "Whether its damage may floor the foe")
    winds: bool | None = _addition(None, Flag(optional=True), "winding", "Whether its fall also winds him")
    on_held: bool | None = _addition(
        None, Flag(optional=True), "ease on a held foe", "Whether a held foe makes its handicap knee_held_handicap"
    )


STOCK_ACTIONS = {
    "punch": Action(3, 0, "1d6"),
    "kick": Action(4, 10, "1d6+2", boots=1),
    "knee": Action(4, 30, "1d6+2", floors=True, winds=True, on_held=True),
    "choke": Action(4, 20),
    "headlock": Action(4, 30),
    "clinch": Action(4, 10),
    "head-punch": Action(4, 30, "1d6", critical=15, head=True),
    "head-kick": Action(5, 60, "1d6+2", critical=30, head=True, boots=1),
    "stand": Action(4),
    "escape": Action(4, 0),
}
_ORIGINS: dict[str, Origin] = {
    "head-punch": "related",
    "head-kick": "related",
    "head-kick.handicap": "house",
    "stand": "related",
    "escape": "house",
}


def _fields_of(name: str) -> list[str]:
    if name == "stand":
        return ["ap", "needs"]
    return ["ap", "handicap", "needs", "skill"] if name in (*HOLDS, "escape") else list(settings_of(Action))


@lru_cache(maxsize=256)
def action_settings(name: str) -> Mapping[str, Setting]:
    action, settings = STOCK_ACTIONS.get(name, Action()), {}
    for field in _fields_of(name):
        declared, default = settings_of(Action)[field], getattr(action, field)
        if declared.default is None:
            default, declared = bool(default), replace(declared, kind=Flag())
        origin = _ORIGINS.get(f"{name}.{field}", _ORIGINS.get(name, "core"))
        settings[field] = replace(declared, default=default, origin=origin, topic=name)
    return settings


ACTIONS = GearSection(
    "actions",
    "action",
    Action,
    STOCK_ACTIONS,
    needs=("ap", "damage"),
    pattern=_ONE_WORD,
    naming=_NAMING,
    reserved=(*KEYWORDS, BEST, *STOCK_PLANS, "parry", "none"),
    own_settings=action_settings,
    carried=False,
)


@dataclass(frozen=True)
class Kit(Record):
    """A weapon or a training. An action that only its owner may take names it in `needs`."""

    holding: str = _addition("nothing", HOLDING, "holding", "What he parries with, if his hands are otherwise empty")
    parry: int = _addition(0, BONUS, "parry bonus", "Added to his skill for every parry")
    actions: str = _addition("none", NameList("actions"), "actions", "The actions that its skill and damage apply to")
    skill: int = _addition(0, BONUS, "skill bonus", "Added to his skill for those actions")
    damage: int = _addition(0, BONUS, "damage bonus", "Added to the damage of those strikes")
    plan: str | None = _addition(None, PlanKind(), "plan", "His plan, unless he is given one")


KIT = GearSection("kit", "kit", Kit, pattern=_ONE_WORD, naming=_NAMING, reserved=("none", "average"), bare=True)


@dataclass(frozen=True)
class Brawler(Record):
    """Unless they are given, `ap` and `hp` follow the attributes, and `plan` is his kit's, or else `kick, punch`."""

    strength: int = setting(5, ATTRIBUTE, "Strength", "house", "Adds to damage and hit points")
    perception: int = setting(5, ATTRIBUTE, "Perception", "house", "Adds to initiative")
    endurance: int = setting(5, ATTRIBUTE, "Endurance", "house", "Adds to hit points")
    agility: int = setting(5, ATTRIBUTE, "Agility", "house", "Adds to AP, damage and initiative")
    luck: int = setting(5, ATTRIBUTE, "Luck", "house", "The chance of a critical; adds to initiative")
    unarmed: int = setting(50, SKILL, "Unarmed skill", "house", "Attacks, escapes and empty-handed parries")
    melee: int = setting(50, SKILL, "Melee skill", "house", "Armed attacks, and parries with something in hand")
    athletics: int = setting(50, SKILL, "Athletics", "house", "Resists a choke")
    body_control: int = setting(50, SKILL, "Body control", "house", "Stays up after a knee")
    ap: int | None = setting(None, Whole(1, MOST_AP, "auto"), "AP", "house", "Action points a turn")
    hp: int | None = setting(None, Whole(1, MOST_HP, "auto"), "Hit points", "house", "Damage that knocks him out")
    armour: int = setting(0, Whole(0, 1000), "Armour", "related", "Taken off each strike's damage")
    boots: bool = setting(False, Flag(), "Boots", "core", "Kicks do more damage")
    male: bool = setting(False, Flag(), "Male", "core", "A knee winds him for longer")
    holding: str = setting("nothing", HOLDING, "Holding", "related", "Changes only the parry")
    has: str = _addition("none", NameList("kit", each_once=True), "Kit", "His weapons and training")
    plan: str | None = setting(None, PlanKind(), "Plan", "house", "What he does with his AP")
    banned: str = setting("none", NameList("actions"), "Banned actions", "house", "Actions that he may not take")
    points: float | None = setting(None, Points(), "Points", "house", "The brawler's price")
    name: str = setting("", Text(), "Name", "house")


_FIRST = Choice.of({"initiative": "initiative decides who goes first", "a": "A goes first", "b": "B goes first"})
_IGNORES_ARMOUR = Flag().saying({"true": "a critical ignores armour", "false": "armour counts against a critical"})
_PARRIES = Whole(0, MOST_AP).saying({"0": "parries are unlimited", ANY: "parries are limited to {} a turn"})
_HELD_PARRY = Flag().saying({"true": "a held fighter can parry", "false": "a held fighter cannot parry"})
_ESCAPE = Choice.of(
    {
        "opposed": "an escape needs the holder to fail a test too",
        "test": "one passed test escapes a hold",
        "never": "a hold cannot be escaped",
    }
)
_HALVES = Choice.of(
    {"head": "a headlock halves the handicap of head strikes", "all": "a headlock halves every handicap"}
)


@dataclass(frozen=True)
class BrawlRules(Record):
    first: str = setting("initiative", _FIRST, "Goes first", "related", "Who has the first turn")
    base_ap: int = setting(
        5,
        Whole(1, MOST_AP).saying({ANY: "a brawler has {} AP plus half his Agility"}),
        "Base AP",
        "house",
        "AP are this plus half of Agility",
    )
    base_hp: int = setting(
        15,
        Whole(1, MOST_HP).saying({ANY: "hit points are {} plus Strength plus twice Endurance"}),
        "Base hit points",
        "house",
        "Hit points are this plus Strength plus twice Endurance",
    )
    critical_multiplier: int = setting(
        2,
        Whole(1, 10).saying({ANY: "a critical multiplies damage by {}"}),
        "Critical multiplier",
        "house",
        "Times damage on a critical",
    )
    critical_ignores_armour: bool = setting(
        True, _IGNORES_ARMOUR, "Criticals ignore armour", "house", "Whether a critical ignores armour", "armour"
    )
    parries_per_turn: int = setting(
        0, _PARRIES, "Parries a turn", "house", "Parries tried in one of the foe's turns (0: no limit)"
    )
    held_can_parry: bool = setting(
        False, _HELD_PARRY, "Held can parry", "house", "Whether a held fighter parries", "hold"
    )
    escape: str = setting("opposed", _ESCAPE, "Escape", "house", "What it takes to escape a hold", "hold")
    grip: int = _addition(
        0,
        Whole(0, 100).saying({ANY: "each point of Strength over the foe's adds {} to a hold or an escape"}),
        "Grip",
        "Skill for a hold or an escape, for each point of Strength over the foe's",
        "hold",
    )
    headlock_halves: str = setting(
        "head", _HALVES, "Headlock halves", "house", "Which handicaps a headlock halves", "headlock"
    )
    parry_melee: int = setting(
        10,
        HANDICAP.saying({ANY: "a parry with a melee weapon has a handicap of {}"}),
        "Parry handicap, melee",
        "related",
        "Parrying with a melee weapon",
    )
    parry_handgun: int = setting(
        15,
        HANDICAP.saying({ANY: "a parry with a handgun has a handicap of {}"}),
        "Parry handicap, handgun",
        "related",
        "Parrying with a handgun",
    )
    parry_rifle: int = setting(
        20,
        HANDICAP.saying({ANY: "a parry with a rifle has a handicap of {}"}),
        "Parry handicap, rifle",
        "related",
        "Parrying with a rifle",
    )
    parry_armed_nothing: int = setting(
        10,
        HANDICAP.saying({ANY: "parrying a weapon with empty hands has a handicap of {}"}),
        "Armed parry handicap, bare hands",
        "related",
        "Parrying an armed attack with empty hands",
        ARMED,
    )
    parry_armed_melee: int = setting(
        0,
        HANDICAP.saying({ANY: "parrying a weapon with a melee weapon has a handicap of {}"}),
        "Armed parry handicap, melee",
        "related",
        "Parrying an armed attack with a melee weapon",
        ARMED,
    )
    knee_held_handicap: int = setting(
        0,
        HANDICAP.saying({ANY: "a knee on a held foe has a handicap of {}"}),
        "Knee handicap, foe held",
        "core",
        "A knee on a held foe",
        ON_HELD,
    )
    knee_fall_handicap: int = setting(
        2,
        Whole(-100, 100).saying({ANY: "each point of a knee's damage adds {} to the handicap to stay up"}),
        "Fall handicap",
        "core",
        "Handicap to stay up, for each point of a knee's damage",
        FALL,
    )
    knee_winded_die: int = setting(
        3,
        Whole(1, 10).saying({ANY: "a knee winds for 1d{} turns"}),
        "Winded die",
        "core",
        "Sides of the die for turns winded",
        WINDED,
    )
    knee_winded_male: int = setting(
        1,
        Whole(0, 10).saying({ANY: "being male adds {} to the turns winded"}),
        "Winded, male",
        "core",
        "More turns winded if male",
        WINDED,
    )
    choke_handicap: int = setting(
        20,
        Whole(-100, 100).saying({ANY: "each earlier turn of a choke adds {} to the Athletics handicap"}),
        "Choke handicap",
        "core",
        "Athletics handicap for each earlier turn of a choke",
        "choke",
    )
    choke_loss_failed: int = setting(
        2,
        Whole(1, MOST_AP).saying({ANY: "a failed test against a choke costs {} AP"}),
        "Choke loss",
        "core",
        "AP lost on a failed test",
        "choke",
    )
    choke_loss_passed: int = setting(
        1,
        Whole(0, MOST_AP).saying({ANY: "a passed test against a choke costs {} AP"}),
        "Choke loss, resisted",
        "core",
        "AP lost on a passed test",
        "choke",
    )
    choke_wake: str = setting(
        "2d10",
        DiceKind().saying({ANY: "waking from a choke takes {} rounds"}),
        "Rounds to wake",
        "core",
        "Rounds from blackout to waking",
        "choke",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if Dice.parse(self.choke_wake).totals()[0][0] < 0:
            raise InputError(f"{self.choke_wake} can be a negative number of rounds", where=Where(path="choke_wake"))


LAWS = (
    Law("related", "A test passes on a D100 at or below the skill less the handicap"),
    Law("related", "Initiative is Agility + Perception + half of Luck + D6, rolled once"),
    Law("related", "Close combat damage is half of Strength + Agility, rounded up"),
    Law("related", "A passed attack roll at or below Luck plus the action's critical chance is a critical"),
    Law("related", "A critical cannot be parried, and a prone fighter cannot parry"),
    Law("related", "At 0 hit points a fighter is out (the game says dead; it counts as a KO)"),
    Law("core", "A parry is automatic and costs no AP"),
    Law("core", "A victim of a knee who fails a Body Control test is prone and winded", FALL),
    Law("core", "A choked fighter with no AP left blacks out", "choke"),
    Law("house", "A test has no automatic success or failure"),
    Law("house", "Half of Luck is rounded down for initiative, and ties are rolled again"),
    Law("house", "AP are fixed at the start of a turn, and unspent AP are lost"),
    Law("house", "Both start within range, and nobody moves"),
    Law("house", "Attributes left out are 5, and skills 50"),
    Law("house", "A knee floors only if it did damage after armour, and the fall ends any hold", FALL),
    Law("house", "A new winded count replaces the old only if larger; half the AP are lost, rounded down", WINDED),
    Law("house", "A prone fighter can only stand or escape, and can still be attacked", FALL),
    Law("house", "There is one hold at most; a held fighter can only escape, or strike out of a choke", "hold"),
    Law("house", "A choke bites at the start of the victim's turn, and its loss resets when it ends", "choke"),
    Law("house", "Death and waking are counted from the blackout", "choke"),
    Law("house", "Bonuses from kit add up, and none helps a holder's test against an escape", ANY_KIT, optional=True),
    Law("house", "An armed attack tests Melee, and its wielder may still take unarmed actions", ARMED, optional=True),
    Law("house", "Any other strike that floors does so by the knee's test", OTHER_FALL, optional=True),
)


def _pieces(words: list[str], kit: Sequence[str]) -> list[str]:
    """The kit that some bare words name. A name of several words may be written with spaces."""
    longest = max((name.count("-") + 1 for name in kit), default=1)
    pieces, start = [], 0
    while start < len(words):
        stops = range(min(start + longest, len(words)), start, -1)
        if stop := next((stop for stop in stops if key(" ".join(words[start:stop])) in kit), None):
            pieces.append(key(" ".join(words[start:stop])))
        elif (word := words[start].lower()) in settings_of(Brawler):
            example = "club" if word == "has" else 7
            raise InputError(f"{words[start]} needs a value, as in {word}={example}")
        elif word != "average":
            raise unknown("word", words[start], ["average", *kit, *settings_of(Brawler)])
        start = stop or start + 1
    return pieces


def read_words(words: list[str], kit: Sequence[str]) -> list[tuple[str, object]]:
    """Bare words name kit, but for `average`, which says nothing, and the flags, which the caller has taken."""
    pieces = _pieces([part for word in words for part in word.split("+") if part] or words, kit)
    return [("has", pieces)] if pieces else []
