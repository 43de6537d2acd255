"""A state as a link, which tells whether it is whole, and which version of the game it was made for.

The seal comes first, so that no cut can take it off: `made=GAME.SUM`. GAME is the digest of the game, and SUM that of
the rest of the link. A link with no seal, such as the report's, opens too.

A link may also hold settings, as in `start=charge`. They are written into the game's text, or into a side's.
"""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import parse_qsl

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory import changes, edits, wording
from analyzer.laboratory.library import Library
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import AS_OPENED, FROM_DISK, OWN_KEYS, TEXT, State, unpacked
from analyzer.settings import paths

SEAL = "made"
NOT_WHOLE = (
    "This link is not whole: it was cut short or changed after it was copied. "
    "What you see may not be what was sent, so ask for the link again."
)
_OTHER_VERSION = "This link was made for another version of the game, so its sender may have seen other odds."


class Link(NamedTuple):
    setup: Setup
    doubts: Sequence[str] = ()
    """Why its odds may not be those that its sender saw."""


def _sum(pairs: Sequence[tuple[str, str]]) -> str:
    """Return a checksum of the decoded pairs, since mail programs encode a link anew."""
    return hashlib.sha256(ascii(list(pairs)).encode()).hexdigest()[:6]


def sealed(setup: Setup) -> str:
    address = setup.state.address
    return f"{SEAL}={setup.source.digest}.{_sum(parse_qsl(address, keep_blank_values=True))}&{address}"


def _take_the_seal(address: str, pairs: Sequence[tuple[str, str]], given: dict[str, str]) -> tuple[str, bool]:
    """Remove a link's seal from `given`. Return the digest of its sender's game, and whether all of the link came."""
    is_cut_off_in_the_seal = SEAL.startswith(address)
    if pairs and (pairs[0][0] == SEAL or is_cut_off_in_the_seal):
        digest, _, checksum = given.pop(pairs[0][0]).partition(".")
        return digest, checksum == _sum(pairs[1:])
    # With no seal, the only sign of a cut is that the link names side A and not side B.
    ends_after_side_a = "game" in given and "a" in given and "b" not in given
    return "", not ends_after_side_a


def read(address: str, library: Library) -> Link:
    """Return what an address opens on. Any text gives something."""
    if not address:
        return Link(library.opening)
    pairs = parse_qsl(address, keep_blank_values=True)
    given = {name.strip().lower(): value for name, value in pairs}
    digest, is_whole = _take_the_seal(address, pairs, given)
    doubts = [] if is_whole else [NOT_WHOLE]

    # The rules are those packed in the link, or those of the earlier version of a game that it was made for.
    if TEXT in given:
        given[TEXT] = unpacked(given[TEXT])
        if not given[TEXT]:
            return Link(library.opening, [NOT_WHOLE, "The rules in it are lost, so this is the page's own game."])
    elif earlier := library.earlier_text(given.get("opened", ""), digest):
        given |= {"opened": FROM_DISK, TEXT: earlier}
    given[AS_OPENED] = unpacked(given.get(AS_OPENED, ""), like=given.get(TEXT, ""))
    try:
        plain = library.setup(state_of(given, library))
    except InputError as error:
        cause = str(error).partition("\n")[0]
        lost = f"The game in this link cannot be read ({cause}), so this is the page's own game."
        return Link(library.opening, [*doubts, lost])

    # Its settings go on top of those rules.
    setup, left_out = with_sound_settings(plain, {key: raw for key, raw in given.items() if key not in OWN_KEYS})
    if is_whole and digest != plain.source.digest:
        if digest:
            doubts.append(_OTHER_VERSION)
        doubts += _idle_gear(plain, setup)
    return Link(setup, [*doubts, *left_out])


def state_of(given: Mapping[str, str], library: Library) -> State:
    """Return the state of some keys of an address, with their texts unpacked. Sides that it lacks are the first."""
    own = {key: value for key, value in given.items() if key in OWN_KEYS}
    own["game"] = own.get("game", DEFAULT_GAME).strip().lower()
    if own.get(TEXT) and not library.has(own.get("opened", "")):
        own["opened"] = FROM_DISK
    state = State("", "", "").with_values(own)
    first = State.first(state.game, library.source(state).config)
    return replace(state, a=own.get("a", first.a), b=own.get("b", first.b))


def with_sound_settings(setup: Setup, settings: Mapping[str, str]) -> tuple[Setup, list[str]]:
    """Return the setup with as many of the settings as can be made, and a sentence on each that cannot."""
    settings = {path: raw for path, raw in settings.items() if not _is_for_another_games_side(setup, path)}
    with suppress(InputError):
        return changes.with_settings(setup, settings), []
    left_out = []
    for path, raw in settings.items():
        try:
            setup = changes.with_settings(setup, {path: raw})
        except InputError as error:
            left_out.append(f"The setting {quote(f'{path}={raw}')} was left out. {wording.plain(setup.book, error)}.")
    return setup, left_out


def _is_for_another_games_side(setup: Setup, path: str) -> bool:
    with suppress(InputError):
        return setup.place_of(path).part == "fighter" and not paths.find(setup.game, path)
    return False


def _idle_gear(plain: Setup, setup: Setup) -> list[str]:
    """Return a doubt if the link's settings bring in gear that nobody carries, as they do if it was since renamed."""
    if setup is plain or not setup.sweep:
        return []
    known, used = edits.new_gear_in(plain), setup.sweep.topics()
    added = [gear for gear in edits.new_gear_in(setup) if gear not in known and gear.section in setup.book.names]
    idle = [gear.name for gear in added if gear.name not in used]
    if not idle:
        return []
    return [f"The link edits {words.listed(idle)}, which this game does not have and neither side uses."]
