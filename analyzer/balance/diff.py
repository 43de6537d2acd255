"""What a change of config does to the league's matchups and to the claims."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance import claims
from analyzer.balance.meetings import entrants, favourite, fixtures, meet
from analyzer.games.protocol import Game
from analyzer.settings import paths
from analyzer.settings.config import Config, name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study.answer import Answer, largest_first
from analyzer.study.runner import Runner

_MOVED = 1e-9
_COLUMNS = {"game": str, "a": str, "b": str, "old": float, "new": float, "change": float, "flips": bool}


def _league(old: Rulebook, new: Rulebook, runner: Runner) -> tuple[pd.DataFrame, list[tuple[str, str, str]]]:
    """The matchups that moved, and who came or went."""
    game = old.game.name
    before, after = ({name_key(fighter.name): fighter for fighter in entrants(book)} for book in (old, new))
    moves = [(game, after[name].name, "added") for name in after if name not in before]
    moves += [(game, before[name].name, "removed") for name in before if name not in after]
    shared = [name for name in after if name in before]
    fields = [(old, [before[name] for name in shared]), (new, [after[name] for name in shared])]
    first, second = (fixtures(book, fighters) for book, fighters in fields)
    if first.terms == second.terms and first.sides == second.sides:
        return pd.DataFrame(columns=list(_COLUMNS)), moves
    was, now = (meet(book, fighters, runner).victory for book, fighters in fields)
    moved = np.abs(now - was)
    a, b = np.nonzero(np.triu(np.maximum(moved, moved.T) > _MOVED, 1))
    # Where fights can be undecided the two sides move by different amounts; the one that moved more is A.
    swap = moved[b, a] > moved[a, b] + _MOVED
    a, b = np.where(swap, b, a), np.where(swap, a, b)
    names = np.array([after[name].name for name in shared], object)
    flips = favourite(was[a, b], was[b, a]) != favourite(now[a, b], now[b, a])
    values = game, names[a], names[b], was[a, b], now[a, b], now[a, b] - was[a, b], flips
    table = pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)))
    table["b_change"] = now[b, a] - was[b, a]
    return table, moves


def _claims(
    configs: Sequence[Config], settings: Settings | None, games: Sequence[Game], runner: Runner
) -> pd.DataFrame:
    """The claims whose value or standing differs. Each file's claims are judged under that file."""
    tables = []
    for config, side in zip(configs, ("old", "new"), strict=True):
        staged = [(c, claims.stage(c, config, settings)) for c in config.claims if c.game in [g.name for g in games]]
        table = claims.tabulate(staged, claims.judge(staged, runner))[["name", "column", "value", "holds"]]
        table = table.astype({"name": str, "column": str, "value": float, "holds": "boolean"})
        table["copy"] = table.groupby(["name", "column"]).cumcount()
        tables.append(table.rename(columns={"value": f"{side}_value", "holds": f"{side}_holds"}))
    both = tables[0].merge(tables[1], "outer", on=["name", "column", "copy"]).drop(columns="copy")
    both["flips"] = (both["old_holds"] != both["new_holds"]).fillna(False).astype(bool)
    same = np.isclose(both["old_value"], both["new_value"], rtol=0, atol=_MOVED, equal_nan=True)
    return both[both["flips"] | ~same | both["old_holds"].isna() | both["new_holds"].isna()].reset_index(drop=True)


def diff(old: Config, new: Config, games: Sequence[Game], settings: Settings | None, runner: Runner) -> Answer:
    tables, moves = [], []
    for game in games:
        before, after = (Rulebook.open(game, config, paths.for_game(game, settings)) for config in (old, new))
        moved, came_or_went = _league(before, after, runner)
        tables += [moved] * bool(len(moved))
        moves += came_or_went
    table = pd.concat(tables or [pd.DataFrame(columns=[*_COLUMNS, "b_change"])]).astype(_COLUMNS | {"b_change": float})
    table = largest_first(table, table["change"].round(12))
    fighters = pd.DataFrame(moves, columns=["game", "name", "status"])
    changed = _claims((old, new), settings, games, runner)
    flipped = changed[changed["flips"]]

    parts = ["No matchup of the league moved"]
    if len(table):
        top = table.iloc[0]
        parts = [
            f"{words.count(len(table), 'matchup')} moved, most of all {top['a']} against {top['b']} "
            f"({words.percent(top['old'])} to {words.percent(top['new'])})",
            f"{words.count(int(table['flips'].sum()), 'favourite')} changed",
        ]
    parts += [f"{words.count(len(flipped), 'claim')} flipped"] * bool(len(flipped))
    parts += [f"{words.count(len(fighters), 'fighter')} came or went"] * bool(len(fighters))
    notes = [
        f"{status.capitalize()}: {words.listed(names, 20)}."
        for status in ("added", "removed")
        if (names := list(fighters["name"][fighters["status"] == status]))
    ]
    notes += [f"Now {'holds' if row['new_holds'] else 'fails'}: {row['name']}." for row in flipped.to_dict("records")]
    return Answer.of("diff", table, "; ".join(parts) + ".", notes, {"claims": changed, "fighters": fighters})
