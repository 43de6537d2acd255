"""A state as a link, which tells whether it is whole, and which version of the game it was made for.

The seal comes first, so that no cut can take it off: `made=GAME.SUM`. GAME is the digest of the game, and SUM that of
the rest of the link. A link with no seal, such as the report's, opens too.
"""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl

from analyzer import words
from analyzer.errors import InputError
from analyzer.laboratory.library import Library
from analyzer.laboratory.state import State, unpacked

SEAL = "made"
_ASK_AGAIN = "What you see may not be what was sent, so ask for the link again."


class Link(NamedTuple):
    state: State
    doubt: str = ""
    """Why its odds may not be those that its sender saw."""


def _sum(pairs: Sequence[tuple[str, str]]) -> str:
    """Of the decoded pairs, since mail programs encode a link anew."""
    return hashlib.sha256(ascii(list(pairs)).encode()).hexdigest()[:6]


def sealed(state: State, library: Library) -> str:
    address, game = state.address, library.source(state.opened, state.toml).digest
    return f"{SEAL}={game}.{_sum(parse_qsl(address, keep_blank_values=True))}&{address}"


def _idle_gear(state: State, library: Library) -> str:
    """An edit to gear that was since renamed brings in new gear, which nobody carries."""
    setup = library.setup(state)
    if not setup.sweep:
        return ""
    places = (place for path in state.edits if (place := setup.place_of(path)).section in setup.book.names)
    touched = setup.sweep.topics()
    idle = {
        place.owner: None for place in places if place.owner not in (*setup.unedited.names[place.section], *touched)
    }
    return f"The link edits {words.listed(idle)}, which this game does not have and neither side uses." if idle else ""


def read(address: str, library: Library) -> Link:
    """Any text gives a state."""
    pairs = parse_qsl(address, keep_blank_values=True)
    given = {name.strip().lower(): value for name, value in pairs}
    game, whole = "", "game" not in given or "a" not in given or "b" in given
    if pairs and (pairs[0][0] == SEAL or SEAL.startswith(address)):
        game, _, checksum = given.pop(pairs[0][0]).partition(".")
        whole = checksum == _sum(pairs[1:])
    cut = f"This link is not whole: it was cut short or changed after it was copied. {_ASK_AGAIN}"
    try:
        if "toml" in given and not (text := unpacked(given["toml"])):
            return Link(library.first(""), f"{cut} The rules in it are lost, so this is the page's own game.")
        given |= {"toml": text} if "toml" in given else {}
        source = library.source(given.get("opened", ""), given.get("toml", ""))
    except InputError as error:
        cause = str(error).partition("\n")[0]
        lost = f"The game in this link cannot be read ({cause}), so this is the page's own game."
        return Link(library.first(""), lost if whole else f"{cut} {lost}")
    state = State.of(given, source.config)
    if not whole:
        return Link(state, cut)
    if game == source.digest:
        return Link(state)
    other = "This link was made for another version of the game, so its sender may have seen other odds." * bool(game)
    return Link(state, f"{other} {_idle_gear(state, library)}".strip())
