"""The settings of a gang fight that hold under every mechanic."""

from dataclasses import dataclass

from analyzer.model.fields import ANY, Choice, Record, Whole, setting


class _Share(Whole):
    def others(self, value: int | None) -> list[int]:
        """Return other round shares, since one per cent more or less would change nothing in most gangs."""
        return [share for share in (25, 50, 100) if share != value]


_ORDER = Choice.of({"random": "each gang lines up at random", "listed": "each gang lines up as it is listed"})
_ATTACKERS = Whole(1, 100).saying({ANY: "at most {} can fight one foe in a round"})
_LOSSES = _Share(1, 100).saying({"100": "no gang routs", ANY: "a gang tests its nerve once it has lost {}%"})


@dataclass(frozen=True)
class GangSchedule(Record):
    order: str = setting("random", _ORDER, "Line-up", "house", "Whether a gang is shuffled or stands as written")
    most_attackers: int = setting(3, _ATTACKERS, "Most attackers", "house", "How many can fight one foe in a round")
    rout_at: int = setting(
        100, _LOSSES, "Rout tests from", "house", "Per cent of a gang lost, from which it tests its nerve"
    )
