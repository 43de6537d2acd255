"""What a fault in a roster spoils: the fighter, gang, weapon or trait that its row gives, and nothing else.

A spoiled name stays known, so that it is never taken for a stock weapon or read as a fighter's text. A question that
needs it is refused with the row's faults, and every other question is answered.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from analyzer.errors import InputError

MOST_FAULTS_SHOWN = 100


@dataclass(frozen=True)
class Spoiled:
    """Something that a roster was meant to give, and the faults that keep it from doing so."""

    section: str
    """The section of a config that it would stand in: fighters, brawlers, gangs, weapons or traits."""
    name: str
    """It is empty if the name is unknown. The faults then stop only the questions that need the whole section."""
    faults: tuple[InputError, ...] = field(compare=False)


class SeveralFaults(InputError):
    """Bad input in more than one place. The message has a line for each."""

    faults: tuple[InputError, ...] = ()


def refuse(faults: Iterable[InputError]) -> None:
    """Raise one error for all these faults, if there are any. A fault that is found twice is told once."""
    by_message: dict[str, InputError] = {}
    for fault in faults:
        by_message.setdefault(str(fault), fault)
        if len(by_message) > MOST_FAULTS_SHOWN:
            break
    distinct = list(by_message.values())
    if not distinct:
        return
    if len(distinct) == 1:
        raise distinct[0].with_traceback(None)
    shown = distinct[:MOST_FAULTS_SHOWN]
    heading = f"{len(shown)} faults:" if shown == distinct else f"over {len(shown)} faults; the first:"
    error = SeveralFaults("\n  ".join([heading, *map(str, shown)]))
    error.faults = tuple(shown)
    raise error


def refuse_spoiled(needed: Iterable[Spoiled]) -> None:
    """Raise the faults of these, if there are any."""
    refuse(fault for spoiled in needed for fault in spoiled.faults)
