"""The report's sections, in the order of the page and of its verdicts.

A section is a line in `TOPICS`, and a module of that name with a function `write(section, request)`. Sections know
nothing of each other. One that writes nothing is left out.
"""

from typing import NamedTuple


class Topic(NamedTuple):
    name: str
    """Of its module, of its anchor in the page, and in the column `topic` of what `report` returns."""
    title: str
    game: str = ""
    """It is written only if the config has this game."""
    seconds: float = 0.2
    """Roughly what it takes for the default game, without its figures."""


TOPICS = (
    Topic("warband", "Warbands: hordes or elites?", "gang"),
    Topic("situations", "Where each weapon is best", "duel"),
    Topic("armoury", "The armoury: traps and must-haves", "duel", seconds=1),
    Topic("claims", "Claims"),
    Topic("changes", "What changed"),
    Topic("feel", "How the fights feel"),
    Topic("choices", "Do the choices matter?", "duel"),
    Topic("reach", "What Reach is worth", "duel"),
    Topic("heatmaps", "Stat against stat", "duel", seconds=0.5),
    Topic("openings", "How the fight opens", "duel"),
    Topic("league", "The league"),
    Topic("gangs", "Gangs, and what numbers are worth", "duel"),
    Topic("prices", "Flat prices", seconds=1),
    Topic("tactics", "Brawl tactics", "brawl", seconds=3),
    Topic("turns", "One turn of a brawl, and the choke", "brawl"),
    Topic("rulings", "Which rules decide a fight"),
    Topic("explorer", "Matchup explorer", "duel"),
    Topic("method", "Method"),
)
