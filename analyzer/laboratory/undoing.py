"""Taking edits back. Gear that goes with them is also taken off whoever names it."""

from collections.abc import Iterable
from contextlib import suppress

from analyzer.errors import InputError
from analyzer.laboratory import sides
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import State
from analyzer.laboratory.texts import without_names
from analyzer.settings import paths
from analyzer.settings.paths import SIDES


def _is_whole(setup: Setup, path: str) -> bool:
    """Whether the gear of this edit has all that it needs."""
    place = setup.place_of(path)
    section = paths.gear_section(setup.game, place.section)
    if section is None or place.owner in setup.unedited.names[section.name]:
        return True
    return all(f"{section.name}.{place.owner}.{need}" in setup.state.edits for need in section.needs)


def without(setup: Setup, undone: Iterable[str]) -> State:
    """New gear cannot stay without a setting that it needs, so its other edits go with that one."""
    after = Setup(setup.designed, setup.state.without_edits(*undone))
    sound = [path for path in after.state.edits if path not in after.unknown_paths]
    after = Setup(setup.designed, after.state.without_edits(*(path for path in sound if not _is_whole(after, path))))
    gone = {name for names in setup.book.names.values() for name in names} - {
        name for names in after.book.names.values() for name in names
    }
    state = after.state
    for path, raw in state.edits.items():
        if (kept := without_names(raw, gone)) != raw:
            state = state.with_edit(path, kept) if kept else state.without_edits(path)
    for side in SIDES if gone else ():
        with suppress(InputError):  # A side that cannot be read stays as it was typed.
            state = state.with_own({side: sides.side_text(setup, side).without_gear(gone)})
    return state
