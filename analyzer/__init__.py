"""Simulated and exact odds, heatmaps and balance answers for tabletop close combat.

Names load on first use, so that a single duel does not wait for pandas or matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from analyzer.version import __version__ as __version__

_HOMES = {
    "api.answers": ("check", "cost", "diff", "league", "rulings", "tactics", "tune", "worth"),
    "api.explorer": ("explore",),
    "api.fights": ("brawl", "choke", "duel", "gang", "grid", "hits", "sequences"),
    "api.labs": ("lab",),
    "api.listings": ("init", "roster", "rules"),
    "api.outputs": ("chart", "heatmap", "heatmaps", "save"),
    "api.reports": ("report",),
    "api.session": ("load",),
    "api.shopping": ("armoury",),
    "errors": ("InputError", "OddsWarning"),
    "games.brawl.kit": ("Kit",),
    "games.brawl.model": ("Action", "Brawler", "BrawlRules"),
    "mechanics.pools.model": ("DuelRules", "Fighter", "GangRules", "Trait", "Weapon"),
    "games.gang.model": ("Gang",),
    "settings.config": ("Claim", "Config"),
    "present.answer": ("Answer",),
    "present.odds": ("Odds",),
}

if TYPE_CHECKING:
    from analyzer.api.answers import check as check
    from analyzer.api.answers import cost as cost
    from analyzer.api.answers import diff as diff
    from analyzer.api.answers import league as league
    from analyzer.api.answers import rulings as rulings
    from analyzer.api.answers import tactics as tactics
    from analyzer.api.answers import tune as tune
    from analyzer.api.answers import worth as worth
    from analyzer.api.explorer import explore as explore
    from analyzer.api.fights import brawl as brawl
    from analyzer.api.fights import choke as choke
    from analyzer.api.fights import duel as duel
    from analyzer.api.fights import gang as gang
    from analyzer.api.fights import grid as grid
    from analyzer.api.fights import hits as hits
    from analyzer.api.fights import sequences as sequences
    from analyzer.api.labs import lab as lab
    from analyzer.api.listings import init as init
    from analyzer.api.listings import roster as roster
    from analyzer.api.listings import rules as rules
    from analyzer.api.outputs import chart as chart
    from analyzer.api.outputs import heatmap as heatmap
    from analyzer.api.outputs import heatmaps as heatmaps
    from analyzer.api.outputs import save as save
    from analyzer.api.reports import report as report
    from analyzer.api.session import load as load
    from analyzer.api.shopping import armoury as armoury
    from analyzer.errors import InputError as InputError
    from analyzer.errors import OddsWarning as OddsWarning
    from analyzer.games.brawl.kit import Kit as Kit
    from analyzer.games.brawl.model import Action as Action
    from analyzer.games.brawl.model import Brawler as Brawler
    from analyzer.games.brawl.model import BrawlRules as BrawlRules
    from analyzer.games.gang.model import Gang as Gang
    from analyzer.mechanics.pools.model import DuelRules as DuelRules
    from analyzer.mechanics.pools.model import Fighter as Fighter
    from analyzer.mechanics.pools.model import GangRules as GangRules
    from analyzer.mechanics.pools.model import Trait as Trait
    from analyzer.mechanics.pools.model import Weapon as Weapon
    from analyzer.present.answer import Answer as Answer
    from analyzer.present.odds import Odds as Odds
    from analyzer.settings.config import Claim as Claim
    from analyzer.settings.config import Config as Config
else:
    __all__ = ["__version__", *(name for names in _HOMES.values() for name in names)]

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"analyzer.{home}"), name)
        raise AttributeError(f"module 'analyzer' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
