"""Effects: what a fighter, a weapon or a trait adds to an exchange. All of them are house rules.

An effect is declared here and used in `rules.py`. Paths, text, rosters and the engines take it from those two places.
"""

from dataclasses import dataclass
from typing import Any

from analyzer.model.fields import Flag, Kind, Whole, setting, settings_of

ROLL, BLOW, DEFENCE = "roll", "blow", "defence"
"""The stage of an exchange at which an effect counts."""

_SIGNED, _POSITIVE = Whole(-100, 100), Whole(0, 100)


def _effect(stage: str, kind: Kind, label: str, about: str) -> Any:
    return setting(False if isinstance(kind, Flag) else 0, kind, label, "house", about, stage, optional=True)


@dataclass(frozen=True)
class Effects:
    dice: int = _effect(ROLL, _SIGNED, "Extra dice", "Added to his attack dice")
    foe_dice: int = _effect(ROLL, _SIGNED, "Foe's extra dice", "Added to the foe's attack dice")
    accuracy: int = _effect(ROLL, _SIGNED, "Accuracy", "Taken off the face that his attack dice need to hit")
    rerolls: int = _effect(ROLL, _POSITIVE, "Re-rolls", "Missed attack dice that he re-rolls once")
    parry: int = _effect(ROLL, _POSITIVE, "Parry", "Cancels this many of the foe's hits")
    score: int = _effect(ROLL, _SIGNED, "Score bonus", "Added to his total")
    keen: int = _effect(ROLL, _SIGNED, "Keen", "Taken off the margin that he needs for a critical")
    wins_draws: bool = _effect(ROLL, Flag(), "Wins draws", "He wins on equal totals, unless the foe does too")
    extra_damage: int = _effect(BLOW, _SIGNED, "Extra damage", "Added to the wounds that his blow removes")
    pierce: int = _effect(BLOW, _POSITIVE, "Pierce", "Taken off the foe's protection")
    toughness: int = _effect(DEFENCE, _SIGNED, "Toughness", "Added to his Body against a blow")
    protection: int = _effect(DEFENCE, _POSITIVE, "Protection", "Armour's save: 1 is 6+, 2 is 5+, and so on")


@dataclass(frozen=True)
class TraitEffects(Effects):
    """A trait can also add to Strength. On a fighter or a weapon, `modifier` has a meaning of its own."""

    modifier: int = _effect(BLOW, Whole(-500, 500), "Strength modifier", "Added to his blow's Strength")


STAGES = {name: declared.topic for name, declared in settings_of(TraitEffects).items()}


def effects_of(thing: Effects) -> tuple[tuple[str, int], ...]:
    """Return each effect that is not 0, with its amount."""
    declared = settings_of(TraitEffects if isinstance(thing, TraitEffects) else Effects)
    return tuple((name, int(amount)) for name in declared if (amount := getattr(thing, name)))
