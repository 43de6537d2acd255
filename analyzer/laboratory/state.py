"""All that the lab is asked, and its form in the page's address. Every value is text, sound or not."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from urllib.parse import urlencode

from analyzer.games import DEFAULT_GAME
from analyzer.settings.config import Config
from analyzer.settings.paths import SIDES

MOST_CHARACTERS = 1_000_000
"""The limit on a game's text."""
FROM_DISK = "file"
"""What `opened` is for a text that came from the reader's own file."""
TEXT, AS_OPENED = "toml", "as-opened"
"""The keys of an address whose values are packed."""


def packed(text: str, like: str = "") -> str:
    """Return a text compressed, in letters that an address may hold. What it shares with `like` takes no room."""
    deflater = zlib.compressobj(9, zdict=like.encode(errors="replace"))
    data = deflater.compress(text.encode(errors="replace")) + deflater.flush()
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def unpacked(value: str, like: str = "") -> str:
    """Return the text that was packed, or nothing if it is damaged or too long."""
    inflater = zlib.decompressobj(zdict=like.encode(errors="replace"))
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(f"{value}=="), 4 * MOST_CHARACTERS).decode()
    except (ValueError, zlib.error):
        return ""
    return text if inflater.eof else ""


@dataclass(frozen=True)
class State:
    """A game, two sides and a heatmap. An empty field has its default."""

    game: str
    a: str
    b: str
    x: str = ""
    xs: str = ""
    y: str = ""
    ys: str = ""
    """The heatmap's paths, and their values."""
    show: str = ""
    map_a: str = ""
    map_b: str = ""
    """The sides that the heatmap is drawn for, once one of its cells has led to others."""
    trials: str = ""
    seed: str = ""
    story: str = ""
    """The seed of the fight that is told."""
    before: str = ""
    """The address of the matchup that was pinned for comparison."""
    opened: str = ""
    """Where the game's text came from: a name of the gallery, FROM_DISK, or else the page itself."""
    as_opened: str = ""
    """A file's text as it was opened, once it has been changed. It serves only to tell what has changed."""
    toml: str = ""
    """The game's text, if it is a file's or has been changed."""

    @classmethod
    def first(cls, game: str, config: Config) -> "State":
        """Return the state with the first two of the roster, or else with the game's own example."""
        chosen = config.games.get(game, config.games[DEFAULT_GAME])
        sides = chosen.showcase.sides
        if chosen.member_game:
            stronger, weaker = chosen.member_game.showcase.sides
            sides = f"2x {weaker}", f"3x {stronger}"
        names = [character.name for character in config.rosters.get(game, ())[:2]]
        a, b = *names, *sides[len(names) :]
        return cls(game, a, b)

    @property
    def address(self) -> str:
        """What follows the # of the page's address, but for the seal that `links` puts in front."""
        values = {key: getattr(self, field) for key, field in _FIELDS.items()}
        if self.as_opened:
            values[AS_OPENED] = packed(self.as_opened, like=self.toml)
        if self.toml:
            values[TEXT] = packed(self.toml)
        given = {key: value for key, value in values.items() if value or key in SIDES}
        return urlencode(given, safe=",:", errors="replace")

    def text_of(self, side: str) -> str:
        return self.a if side == "a" else self.b

    def with_values(self, values: Mapping[str, str]) -> "State":
        """Return the state with other values for some keys of its address."""
        return replace(self, **{_FIELDS[key]: value for key, value in values.items()})

    def with_text_of(self, other: "State") -> "State":
        return replace(self, opened=other.opened, as_opened=other.as_opened, toml=other.toml)

    def matchup_only(self) -> "State":
        return State(self.game, self.a, self.b, opened=self.opened, toml=self.toml)


_FIELDS = {field.name.replace("_", "-"): field.name for field in fields(State)}
"""By key of an address. The hyphen keeps a key apart from any stat that a designer may declare."""
OWN_KEYS = tuple(_FIELDS)
"""Any other key of an address is a setting's path."""
