"""Gangs for the tests of the balance answers, and the reference's odds of some small ones."""

from analyzer.settings.config import Character
from support.helpers import reference

TEN, SEVEN = "F5 W2 sword, 4x F3 axe, 5x F2 knife", "2x F4 sword, 5x F3 axe"
GANGS = {"Mob": "4x F2 knife", "Axes": "2x F3 axe", "Duke": "F4 sword"}
ROSTERS = {"gang": tuple(Character(name, {"members": members}) for name, members in GANGS.items())}
EXACT = {(row["a"], row["b"]): float(row["a_victory"]) for row in reference("gang.csv") if not row["settings"]}
