"""The values of a varied path: `1..8`, `30..90..10`, `knife,axe,sword`, or any Python iterable."""

from analyzer.errors import InputError, Where, at, quote
from analyzer.model.fields import show
from analyzer.model.ranges import first_values
from analyzer.settings.paths import Place

MOST_VALUES = 10_000


def values(place: Place, raw: object) -> list[object]:
    """Return the values to vary a path over. With None, they are its usual range."""
    with at(Where(path=place.path)):
        if raw is None:
            raw = place.setting.usual
        if raw is None:
            raise InputError("has no usual range, so give its values, as in PATH=1..8")
        parsed = first_values(raw, place.setting.kind, MOST_VALUES + 1)
        if not parsed:
            raise InputError("there are no values to vary")
        if len(parsed) > MOST_VALUES:
            raise InputError(f"a path takes at most {MOST_VALUES:,} values")
        seen = set()
        for value in parsed:
            if value in seen:
                raise InputError(f"{quote(show(value))} is given twice")
            seen.add(value)
        return parsed
