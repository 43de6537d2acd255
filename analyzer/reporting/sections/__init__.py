"""The report's sections, in the order of the page and of its verdicts.

A section is a line in `TOPICS`, and a module of that name with a function `write(section, request)`. Sections know
nothing of each other. One that writes nothing is left out.
"""

from typing import NamedTuple


class Topic(NamedTuple):
    name: str
    """Of its module, of its anchor in the page, and in the column `topic` of what `report` returns."""
    title: str
    seconds: float = 0.2
    """Roughly what it takes for the default game, without its figures."""


TOPICS = (
    Topic("armoury", "The armoury: traps and must-haves", seconds=0.4),
    Topic("claims", "Claims"),
    Topic("changes", "What changed"),
    Topic("reach", "What Reach is worth"),
    Topic("heatmaps", "Fightin', Reach and Body", seconds=10),
    Topic("openings", "Two weapons, and how the fight opens"),
    Topic("league", "The league"),
    Topic("gangs", "Gangs, and what numbers are worth", seconds=1),
    Topic("prices", "Fair points", seconds=1),
    Topic("tactics", "Brawl tactics", seconds=6),
    Topic("turns", "One turn of a brawl, and the choke"),
    Topic("rulings", "Which house rulings matter"),
    Topic("explorer", "Matchup explorer"),
    Topic("method", "Method"),
)
