"""All that the lab is asked. Every value is text as it was typed, sound or not."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from urllib.parse import urlencode

from analyzer.games import DEFAULT_GAME
from analyzer.settings.config import Config
from analyzer.settings.paths import SIDES

MOST_CHARACTERS = 1_000_000
"""In a game's text."""


def packed(text: str) -> str:
    return base64.urlsafe_b64encode(zlib.compress(text.encode(errors="replace"), 9)).decode().rstrip("=")


def unpacked(value: str) -> str:
    """Empty if it is damaged or too long."""
    try:
        inflater = zlib.decompressobj()
        text = inflater.decompress(base64.urlsafe_b64decode(f"{value}=="), 4 * MOST_CHARACTERS).decode()
    except (ValueError, zlib.error):
        return ""
    return text if inflater.eof else ""


@dataclass(frozen=True)
class State:
    """An empty field has its default."""

    game: str
    a: str
    b: str
    edits: Mapping[str, str] = field(default_factory=dict)
    """Values by path, on top of the game's text."""
    x: str = ""
    xs: str = ""
    y: str = ""
    ys: str = ""
    """The heatmap's paths, and their values."""
    show: str = ""
    trials: str = ""
    seed: str = ""
    story: str = ""
    """The seed of the fight that is told."""
    before: str = ""
    """The address of the matchup that was pinned for comparison."""
    opened: str = ""
    """Where the game's text came from: a name of the gallery, `file`, or else the page itself."""
    toml: str = ""
    """That text, if it is a file's or has been changed."""

    @classmethod
    def first(cls, game: str, config: Config) -> "State":
        """The first two of the roster, or else the game's own example."""
        chosen = config.games.get(game, config.games[DEFAULT_GAME])
        sides = chosen.showcase.sides
        if chosen.member_game:
            stronger, weaker = chosen.member_game.showcase.sides
            sides = f"2x {weaker}", f"3x {stronger}"
        names = [character.name for character in config.rosters.get(game, ())[:2]]
        a, b = *names, *sides[len(names) :]
        return cls(game, a, b)

    @classmethod
    def of(cls, pairs: Mapping[str, str], config: Config) -> "State":
        """Any pairs give a state. What is wrong with it is found when it is set up."""
        own = {name: value for name, value in pairs.items() if name in OWN_KEYS}
        edits = {name: value for name, value in pairs.items() if name not in OWN_KEYS}
        return replace(cls.first(own.pop("game", DEFAULT_GAME).strip().lower(), config), edits=edits, **own)

    @property
    def address(self) -> str:
        """What follows the # of the page's address, but for the seal of `links`."""
        own = {name: value for name in OWN_KEYS if (value := getattr(self, name)) or name in SIDES}
        last = {"toml": packed(own.pop("toml"))} if self.toml else {}
        return urlencode({**own, **self.edits, **last}, safe=",:", errors="replace")

    def text_of(self, side: str) -> str:
        return self.a if side == "a" else self.b

    def with_own(self, values: Mapping[str, str]) -> "State":
        return replace(self, edits=self.edits, **values)

    def with_edit(self, path: str, value: str) -> "State":
        return replace(self, edits={**self.edits, path: value})

    def without_edits(self, *paths: str) -> "State":
        return replace(self, edits={path: value for path, value in self.edits.items() if path not in paths})

    def matchup_only(self) -> "State":
        return State(self.game, self.a, self.b, self.edits, opened=self.opened, toml=self.toml)


OWN_KEYS = tuple(declared.name for declared in fields(State) if declared.name != "edits")
"""Any other key of an address is a path."""
