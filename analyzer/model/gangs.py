"""The settings of a gang fight that hold under every mechanic."""

from dataclasses import dataclass

from analyzer.model.fields import Choice, Record, Whole, setting


class _Share(Whole):
    def others(self, value: int | None) -> list[int]:
        """One per cent more or less would change nothing in most gangs."""
        return [share for share in (25, 50, 100) if share != value]


@dataclass(frozen=True)
class GangSchedule(Record):
    order: str = setting(
        "random",
        Choice.of({"random": "each gang lines up at random", "listed": "each gang lines up as it is listed"}),
        "Line-up",
        "house",
        "Whether a gang is shuffled or stands as written",
    )
    most_attackers: int = setting(3, Whole(1, 100), "Most attackers", "house", "How many can fight one foe in a round")
    rout_at: int = setting(
        100, _Share(1, 100), "Rout tests from", "house", "Per cent of a gang lost, from which it tests its nerve"
    )
