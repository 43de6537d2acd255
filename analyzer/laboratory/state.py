"""All that the lab is asked, as its address holds it. Every value is text as it was typed, sound or not."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from urllib.parse import parse_qsl, urlencode

from analyzer.games import DEFAULT_GAME
from analyzer.settings.config import Config


@dataclass(frozen=True)
class State:
    """An empty field has its default."""

    game: str
    a: str
    b: str
    edits: Mapping[str, str] = field(default_factory=dict)
    """Values by path, on top of the designer's config."""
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

    @classmethod
    def first(cls, game: str, config: Config) -> "State":
        """The first two of the roster, or else the game's own example."""
        a, b = config.games.get(game, config.games[DEFAULT_GAME]).showcase.sides
        names = [character.name for character in config.rosters.get(game, ())[:2]]
        return cls(game, names[0] if names else a, names[1] if len(names) > 1 else b)

    @classmethod
    def read(cls, address: str, config: Config) -> "State":
        """Any text gives a state. What is wrong with it is found when it is set up."""
        pairs = {name.strip().lower(): value for name, value in parse_qsl(address, keep_blank_values=True)}
        own = {name: pairs.pop(name) for name in OWN_KEYS if name in pairs}
        game = own.pop("game", DEFAULT_GAME).strip().lower()
        return replace(cls.first(game, config), edits=pairs, **own)

    @property
    def address(self) -> str:
        """What follows the # of the page's address."""
        own = {name: getattr(self, name) for name in OWN_KEYS}
        given = {name: value for name, value in own.items() if value or name in ("a", "b")}
        return urlencode({**given, **self.edits}, safe=",:", errors="replace")

    def text_of(self, side: str) -> str:
        return self.a if side == "a" else self.b

    def with_own(self, values: Mapping[str, str]) -> "State":
        return replace(self, edits=self.edits, **values)

    def with_edit(self, path: str, value: str) -> "State":
        return replace(self, edits={**self.edits, path: value})

    def without_edits(self, *paths: str) -> "State":
        return replace(self, edits={path: value for path, value in self.edits.items() if path not in paths})

    def matchup_only(self) -> "State":
        return State(self.game, self.a, self.b, self.edits)


OWN_KEYS = tuple(declared.name for declared in fields(State) if declared.name != "edits")
"""Any other key of an address is a path."""
