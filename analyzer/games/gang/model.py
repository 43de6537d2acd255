"""Gangs, and the settings of gang fights."""

from dataclasses import dataclass
from typing import Any

from analyzer.games.teams import COUNT, MembersKind
from analyzer.model.fields import Choice, Law, Points, Record, Text, Whole, setting

NERVE_DICE = "2d6"


class _Share(Whole):
    def others(self, value: int | None) -> list[int]:
        """One per cent more or less would change nothing in most gangs."""
        return [share for share in (25, 50, 100) if share != value]


@dataclass(frozen=True)
class Gang(Record):
    """`members` is text such as "F5 W2 sword, 3x Juve", or a list of texts, Fighters and (count, fighter) pairs."""

    members: Any = setting("", MembersKind(), "Members", "house", "The fighters, in the order in which they are listed")
    count: int = setting(1, COUNT, "Number", "house", "That many copies of the gang as it is written")
    nerve: int = setting(7, Whole(0, 12), "Nerve", "house", "A rout test fails if 2D6 is above it", "rout")
    points: float | None = setting(None, Points(), "Points", "house", "Its price, if not the sum of its members'")
    name: str = setting("", Text(), "Name", "house")


@dataclass(frozen=True)
class GangRules(Record):
    order: str = setting(
        "random", Choice("random", "listed"), "Line-up", "house", "Whether a gang is shuffled or stands as written"
    )
    most_attackers: int = setting(3, Whole(1, 100), "Most attackers", "house", "How many can fight one foe in a round")
    outnumber_dice: int = setting(
        1, Whole(0, 100), "Dice for ganging up", "house", "More attack dice for each friend who fought that foe first"
    )
    outnumber_score: int = setting(
        1, Whole(0, 100), "Score for ganging up", "house", "More score for each friend who fought that foe first"
    )
    strikes_back: str = setting(
        "all", Choice("all", "first"), "Strikes back at", "house", "The foes on whom an outnumbered fighter lands blows"
    )
    rout_at: int = setting(
        100, _Share(1, 100), "Rout tests from", "house", "Per cent of a gang lost, from which it tests its nerve"
    )


LAWS = (
    Law("house", "Gangs fight with no map: those still standing keep their order, and close ranks between rounds"),
    Law("house", "The two lines pair off in order, and the larger gang's spare fighters go round again, in waves"),
    Law("house", "Exchanges are fought wave by wave, and a fighter whose foe is already out sits the round out"),
    Law(
        "house",
        "A gang that has lost enough rolls 2D6 after every round, and flees if it alone rolls above its nerve",
        "rout",
        optional=True,
    ),
    Law("house", "A gang's nerve is 7 unless it is given", "rout", optional=True),
    Law("house", "In a gang, each of B is surprised until he himself wins an exchange", "surprise"),
    Law(
        "house",
        "Each bushwhacker lands a critical on the foe whom he faces, for as many waves as may fight",
        "surprise",
    ),
    Law("house", "In a gang's charge, each of A charges", "charge", optional=True),
)
