"""Gangs, and the settings of gang fights."""

from dataclasses import dataclass
from typing import Any

from analyzer.games.teams import COUNT, MembersKind
from analyzer.model.fields import Law, Points, Record, Text, Whole, setting

NERVE_DICE = "2d6"


@dataclass(frozen=True)
class Gang(Record):
    """`members` is text such as "F5 W2 sword, 3x Juve", or a list of texts, Fighters and (count, fighter) pairs."""

    members: Any = setting("", MembersKind(), "Members", "house", "The fighters, in the order in which they are listed")
    count: int = setting(1, COUNT, "Number", "house", "That many copies of the gang as it is written")
    nerve: int = setting(7, Whole(0, 12), "Nerve", "house", "A rout test fails if 2D6 is above it", "rout")
    points: float | None = setting(None, Points(), "Points", "house", "Its price, if not the sum of its members'")
    name: str = setting("", Text(), "Name", "house")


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
    Law("house", "In a gang's charge, each of A charges", "charge", optional=True),
)
