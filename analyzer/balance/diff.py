"""What a change of config does to the league's matchups and to the claims."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance import claims
from analyzer.balance.edits import Edit, edits
from analyzer.balance.uncarried import League, Uncarried, uncarried
from analyzer.errors import InputError, warn
from analyzer.games.protocol import Game
from analyzer.mechanics.protocol import FAIR
from analyzer.mechanics.steps.model import STEPS
from analyzer.questions.meetings import entrants, fixtures, meet
from analyzer.settings.catalogue import why_no_gangs
from analyzer.settings.config import Config, name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording.answer import Answer, largest_first
from analyzer.wording.formats import UNUSED, declared

_MOVED = 1e-9
_MOST_TOLD = 20
_COLUMNS = {
    "game": str,
    "situation": str,
    "a": str,
    "b": str,
    "old": float,
    "new": float,
    "change": float,
    "flips": bool,
    "b_change": float,
    "change_low": float,
    "change_high": float,
}


class _Move(NamedTuple):
    game: str
    name: str
    status: str


def _leagues(old: Rulebook, new: Rulebook) -> tuple[League, League, list[_Move]]:
    """The fighters who are in both, as they were and as they are; and who came or went."""
    before = {name_key(fighter.name): fighter for fighter in entrants(old)}
    after = {name_key(fighter.name): fighter for fighter in entrants(new)}
    moves = [_Move(new.game.name, after[name].name, "added") for name in after if name not in before]
    moves += [_Move(old.game.name, before[name].name, "removed") for name in before if name not in after]
    shared = [name for name in after if name in before]
    return League(old, [before[name] for name in shared]), League(new, [after[name] for name in shared]), moves


def _situations(old: Rulebook, new: Rulebook) -> list[str]:
    """Each config's own start, which is "", and then those that the rules or the kit of either ask about."""
    asked = (book.situation for own in (old, new) for book in own.in_each_situation().values())
    return [name for name in dict.fromkeys(asked) if not name == old.terms.start == new.terms.start]


def _matchups(old: League, new: League, situation: str, runner: Runner, fallback: Fallback) -> pd.DataFrame:
    """Those that moved, by more than the noise if they are simulated."""
    old, new = (League(replace(book, situation=situation), fighters) for book, fighters in (old, new))
    old_fights, new_fights = fixtures(*old), fixtures(*new)
    if old_fights.terms == new_fights.terms and old_fights.sides == new_fights.sides:
        return pd.DataFrame(columns=list(_COLUMNS))
    before, after = meet(*old, runner, fallback), meet(*new, runner, fallback)
    was, now = before.victory, after.victory
    change, low, high = difference = finding.difference(after.estimates, before.estimates)
    moved = np.where(finding.could_be(difference, 0), 0, np.abs(change))
    a, b = np.nonzero(np.triu(np.maximum(moved, moved.T) > _MOVED, 1))
    # Where fights can be undecided the two sides move by different amounts; the one that moved more is A.
    swap = moved[b, a] > moved[a, b] + _MOVED
    a, b = np.where(swap, b, a), np.where(swap, a, b)
    names = np.array([fighter.name for fighter in new.fighters], object)
    return pd.DataFrame(
        {
            "game": new.book.game.name,
            "situation": new.book.terms.start,
            "a": names[a],
            "b": names[b],
            "old": was[a, b],
            "new": now[a, b],
            "change": change[a, b],
            "flips": after.favourites.differ_from(before.favourites)[a, b],
            "b_change": change[b, a],
            "change_low": low[a, b],
            "change_high": high[a, b],
        }
    )


def _staged(
    config: Config, settings: Settings | None, games: Sequence[Game], *, is_old: bool
) -> Iterator[claims.Staged]:
    """An old claim may name a fighter whose row now needs new gear. It then has no old value."""
    for claim in (claim for claim in config.claims if any(claim.game == game.name for game in games)):
        try:
            yield claim, claims.stage(claim, config, settings)
        except InputError as error:
            if not is_old:
                raise
            warn(f"under the old config, {error}; so it has no old value")


def _claims(
    configs: Sequence[Config], settings: Settings | None, games: Sequence[Game], runner: Runner, fallback: Fallback
) -> pd.DataFrame:
    """The claims whose value or standing differs. Each file's claims are judged under that file."""
    tables, means = [], list[str]()
    for config, side in zip(configs, ("old", "new"), strict=True):
        staged = list(_staged(config, settings, games, is_old=side == "old"))
        outcomes = claims.judge(staged, runner, fallback)
        means += (claim.column for (claim, _), outcome in zip(staged, outcomes, strict=True) if outcome.mean)
        table = claims.tabulate(staged, outcomes)[["name", "column", "value", "holds", "worst_case"]]
        intervals = np.reshape([one.interval or (one.value, one.value) for one in outcomes], (-1, 2))
        table[f"{side}_value_low"], table[f"{side}_value_high"] = intervals.T
        table = table.astype({"name": str, "column": str, "value": float, "holds": "boolean"})
        table["copy"] = table.groupby(["name", "column"]).cumcount()
        tables.append(table.rename(columns={"value": f"{side}_value", "holds": f"{side}_holds"}))
    before, after = tables
    both = before.drop(columns="worst_case").merge(after, "outer", on=["name", "column", "copy"]).drop(columns="copy")
    ends = [column for column in both if str(column).endswith(("_low", "_high"))]
    intervals_found, both = both[ends], both.drop(columns=ends)
    both["flips"] = (both["old_holds"] != both["new_holds"]).fillna(False).astype(bool)
    both["new_worst_case"] = both.pop("worst_case").fillna("")
    same = np.isclose(both["old_value"], both["new_value"], rtol=0, atol=_MOVED, equal_nan=True)
    if fallback.simulated:
        both = both.join(intervals_found)
    declared(both, claimed=["old_value", "new_value"], means=means)
    return both[both["flips"] | ~same | both["old_holds"].isna() | both["new_holds"].isna()].reset_index(drop=True)


def _verdict(matchups: pd.DataFrame, flipped: int, moves: Sequence[_Move], unseen: Sequence[Uncarried]) -> str:
    parts = ["No matchup of the league moved"]
    if "change_low" in matchups:
        parts = ["No matchup of the league moved by more than the noise"]
    if len(matchups):
        top = matchups.iloc[0]
        where = f" in the situation {top['situation']}" * (top["situation"] != FAIR)
        parts = [
            f"{words.count(len(matchups), 'matchup')} moved, most of all {top['a']} against {top['b']}{where} "
            f"({words.percent(top['old'])} to {words.percent(top['new'])})",
            f"{words.count(int(matchups['flips'].sum()), 'favourite')} changed",
        ]
    if flipped:
        parts.append(f"{words.count(flipped, 'claim')} flipped")
    if moves:
        parts.append(f"{words.count(len(moves), 'fighter')} came or went")
    if changed := [one.gear for one in unseen if not words.missing(one.change)]:
        parts.append(f"nobody in the league uses {words.listed(changed, 3)}, whose odds did change")
    return "; ".join(parts) + "."


def _edit_notes(edited: Sequence[Edit]) -> list[str]:
    if not edited:
        return ["No rule, gear, fighter or claim was edited."]
    told = [str(edit) for edit in edited[:_MOST_TOLD]]
    if len(edited) > len(told):
        told.append(f"and {len(edited) - len(told):,} more, in the table of edits")
    return [f"Edits: {'; '.join(told)}."]


def _flip_note(claim: Mapping[Any, Any]) -> str:
    if claim["new_holds"]:
        return f"Now holds: {claim['name']}."
    if claim["new_worst_case"]:
        return f"Now fails: {claim['name']}. The worst case is {claim['new_worst_case']}."
    return f"Now fails: {claim['name']}."


def _move_notes(moves: Sequence[_Move]) -> list[str]:
    notes = []
    for status in ("added", "removed"):
        if names := [move.name for move in moves if move.status == status]:
            notes.append(f"{status.capitalize()}: {words.listed(names, _MOST_TOLD)}.")
    return notes


def diff(
    old: Config,
    new: Config,
    games: Sequence[Game],
    settings: Settings | None,
    runner: Runner,
    fallback: Fallback | None = None,
) -> Answer:
    fallback = fallback or Fallback()
    tables, moves, unseen = list[pd.DataFrame](), list[_Move](), list[Uncarried]()
    sections_done = {STEPS}
    old_books, new_books = Rulebook.all_of(old, settings), Rulebook.all_of(new, settings)
    playable = list(games)
    for game in games:
        books = old_books[game.name], new_books[game.name]
        if len(games) > 1 and not any(book.in_use for book in books):
            continue
        if len(games) > 1 and game.member_game and (why := why_no_gangs(books[1]) or why_no_gangs(books[0])):
            warn(f"gangs were not compared, as one of the two configs cannot play them: {why}")
            playable.remove(game)
            continue
        before, after, came_or_went = _leagues(*books)
        moves += came_or_went
        situations = _situations(*books)
        tables += filter(len, (_matchups(before, after, situation, runner, fallback) for situation in situations))
        # Gear that several games share is tried in the first of them.
        sections = [section.name for section in game.gear_sections if section.name not in sections_done]
        sections_done.update(sections)
        unseen += uncarried(before, after, sections, situations, runner, fallback)
    matchups = pd.concat(tables or [pd.DataFrame(columns=list(_COLUMNS))]).astype(_COLUMNS)
    matchups = largest_first(matchups, matchups["change"].round(12))
    declared(matchups, ["old", "new"], changes=["change", "b_change"])
    matchups.attrs[UNUSED] = ["situation"] * bool((matchups["situation"] == FAIR).all())
    if not fallback.simulated:
        matchups = matchups.drop(columns=["change_low", "change_high"])
    edited = edits(old, new, games)
    moved_claims = _claims((old, new), settings, playable, runner, fallback)
    flipped = moved_claims[moved_claims["flips"]].to_dict("records")

    notes = [*_move_notes(moves), *_edit_notes(edited), *map(str, unseen[:_MOST_TOLD])]
    notes += map(_flip_note, flipped)
    if "change_low" in matchups:
        notes.append("A simulated matchup counts as moved only if the interval of its change leaves out 0.")
    more = {
        "claims": moved_claims,
        "fighters": pd.DataFrame(moves, columns=list(_Move._fields)),
        "edits": pd.DataFrame(edited, columns=list(Edit._fields)),
        "uncarried": declared(
            pd.DataFrame(unseen, columns=list(Uncarried._fields)), ["old", "new"], changes=["change"]
        ),
    }
    return Answer.of("diff", matchups, _verdict(matchups, len(flipped), moves, unseen), notes, more).with_method(
        fallback
    )
