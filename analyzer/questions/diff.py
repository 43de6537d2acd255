"""What a change of config does to the league's matchups and to the claims."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError, warn
from analyzer.games.protocol import Game
from analyzer.markov.graph import Mask
from analyzer.mechanics.steps.model import STEPS
from analyzer.questions import claims
from analyzer.questions.claims import Judgement
from analyzer.questions.edits import Edit, edits
from analyzer.questions.meetings import entrants, fixtures, meet
from analyzer.questions.uncarried import League, Uncarried, uncarried
from analyzer.settings.catalogue import why_no_gangs
from analyzer.settings.config import Config, name_key
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.finding import Fallback, Values
from analyzer.study.intervals import Estimates
from analyzer.study.runner import Runner

_MOVED = 1e-9


@dataclass(frozen=True)
class Moves:
    """The matchups of one game that moved in one situation. Each array is by matchup."""

    game: str
    situation: str
    a: NDArray[np.object_]
    b: NDArray[np.object_]
    """Their names. Where fights can be undecided the two move by different amounts, and A is the one who moved more."""
    old: Values
    new: Values
    change: Estimates
    """Those three are of A's victory."""
    b_change: Values
    flips: Mask
    """Whether the favourite surely differs from the old one. To or from nobody counts too."""
    favourite: NDArray[np.int64]
    """Who it is now: 1 for A, -1 for B, and 0 for nobody."""


@dataclass(frozen=True)
class Transfer:
    """A fighter who is in only one of the two leagues."""

    game: str
    name: str
    status: Literal["added", "removed"]


@dataclass(frozen=True)
class ClaimChange:
    """A claim under each config. It is None under one that lacks it."""

    old: Judgement | None
    new: Judgement | None

    @property
    def latest(self) -> Judgement:
        judgement = self.new or self.old
        assert judgement is not None
        return judgement

    @property
    def flips(self) -> bool:
        return self.old is not None and self.new is not None and self.old.holds != self.new.holds

    @property
    def moved(self) -> bool:
        if self.old is None or self.new is None or self.flips:
            return True
        return not np.isclose(self.old.value, self.new.value, rtol=0, atol=_MOVED, equal_nan=True)


@dataclass(frozen=True)
class Diff:
    matchups_compared: Mapping[str, int]
    """By game, how many pairs of fighters are in both leagues."""
    made_up: Sequence[str]
    """The games in which the designer has no fighters, so that the league is ours."""
    moves: Sequence[Moves]
    transfers: Sequence[Transfer]
    edits: Sequence[Edit]
    uncarried: Sequence[Uncarried]
    claims: Sequence[ClaimChange]
    """Those whose value or standing differs."""
    matchups_simulated: bool
    simulated: bool


def _games_to_compare(games: Sequence[Game], old: Mapping[str, Rulebook], new: Mapping[str, Rulebook]) -> list[Game]:
    """Return the one game that was asked for, or else those that either config uses and both can play."""
    if len(games) == 1:
        return list(games)
    found = []
    for game in games:
        before, after = old[game.name], new[game.name]
        if not (before.in_use or after.in_use):
            continue
        why_not = why_no_gangs(after) or why_no_gangs(before) if game.member_game else ""
        if why_not:
            warn(f"gangs were not compared, as one of the two configs cannot play them: {why_not}")
        else:
            found.append(game)
    return found


def _shared_leagues(old: Rulebook, new: Rulebook) -> tuple[League, League, list[Transfer]]:
    """Return the fighters who are in both leagues, as they were and as they are; and those who came or went."""
    before = {name_key(fighter.name): fighter for fighter in entrants(old)}
    after = {name_key(fighter.name): fighter for fighter in entrants(new)}
    transfers = [Transfer(new.game.name, after[name].name, "added") for name in after if name not in before]
    transfers += [Transfer(old.game.name, before[name].name, "removed") for name in before if name not in after]
    shared = [name for name in after if name in before]
    return League(old, [before[name] for name in shared]), League(new, [after[name] for name in shared]), transfers


def _situations(old: Rulebook, new: Rulebook) -> list[str]:
    """Return "", which is each config's own start, and the situations that the rules or kit of either ask about."""
    books = [*old.in_each_situation().values(), *new.in_each_situation().values()]
    situations = list(dict.fromkeys(book.situation for book in books))
    if old.terms.start == new.terms.start:
        return [situation for situation in situations if situation != old.terms.start]
    return situations


def _moves(old: League, new: League, situation: str, runner: Runner, fallback: Fallback) -> Moves | None:
    """Return the matchups that moved, by more than the noise if they are simulated. Return None if none did."""
    old_book, new_book = replace(old.book, situation=situation), replace(new.book, situation=situation)
    old_fights, new_fights = fixtures(old_book, old.fighters), fixtures(new_book, new.fighters)
    if old_fights.terms == new_fights.terms and old_fights.sides == new_fights.sides:
        return None
    before, after = meet(old_book, old.fighters, runner, fallback), meet(new_book, new.fighters, runner, fallback)
    change = finding.difference(after.estimates, before.estimates)
    # By (fighter, foe): how far his chance of victory moved. A pair is taken once, if either's did.
    distance = np.where(finding.could_be(change, 0), 0, np.abs(change.value))
    first, second = np.nonzero(np.triu(np.maximum(distance, distance.T) > _MOVED, 1))
    if not first.size:
        return None

    second_moved_more = distance[second, first] > distance[first, second] + _MOVED
    a, b = np.where(second_moved_more, second, first), np.where(second_moved_more, first, second)
    names = np.array([fighter.name for fighter in new.fighters], object)
    return Moves(
        game=new_book.game.name,
        situation=new_book.terms.start,
        a=names[a],
        b=names[b],
        old=before.victory[a, b],
        new=after.victory[a, b],
        change=Estimates(change.value[a, b], change.low[a, b], change.high[a, b]),
        b_change=change.value[b, a],
        flips=after.favourites.differ_from(before.favourites)[a, b],
        favourite=after.favourites.likeliest[a, b],
    )


def _staged_claims(
    config: Config, settings: Settings | None, games: Sequence[Game], *, is_old: bool
) -> list[claims.Staged]:
    """Return the claims on these games. An old one may name a fighter who now needs new gear, and is then left out."""
    names, staged = [game.name for game in games], []
    for claim in config.claims:
        if claim.game not in names:
            continue
        try:
            staged.append(claims.stage(claim, config, settings))
        except InputError as error:
            if not is_old:
                raise
            warn(f"under the old config, {error}; so it has no old value")
    return staged


def _paired(old: Sequence[Judgement], new: Sequence[Judgement]) -> list[ClaimChange]:
    """Pair each new claim with the first old one of the same name and column that is still free."""
    unmatched, pairs = list(old), []
    for now in new:
        was = next((one for one in unmatched if (one.claim.name, one.column) == (now.claim.name, now.column)), None)
        unmatched = [one for one in unmatched if one is not was]
        pairs.append(ClaimChange(was, now))
    return pairs + [ClaimChange(was, None) for was in unmatched]


def diff(
    old: Config, new: Config, games: Sequence[Game], settings: Settings | None, runner: Runner, fallback: Fallback
) -> Diff:
    """Compare the leagues of the games that either config uses, and each file's claims under that file."""
    old_books, new_books = Rulebook.all_of(old, settings), Rulebook.all_of(new, settings)
    used = _games_to_compare(games, old_books, new_books)
    compared, moves, transfers, unused_gear = {}, [], [], list[Uncarried]()
    sections_tried = {STEPS}  # Steps are stored as gear, but nobody carries one, so they are never tried.
    for game in used:
        before, after, came_or_went = _shared_leagues(old_books[game.name], new_books[game.name])
        compared[game.name] = math.comb(len(after.fighters), 2)
        transfers += came_or_went
        situations = _situations(before.book, after.book)
        for situation in situations:
            if moved := _moves(before, after, situation, runner, fallback):
                moves.append(moved)
        # Gear that several games share is tried in the first of them.
        sections = [section.name for section in game.gear_sections if section.name not in sections_tried]
        sections_tried.update(sections)
        unused_gear += uncarried(before, after, sections, situations, runner, fallback)
    matchups_simulated = fallback.simulated > 0  # It is read now, before the claims add to the count.

    old_claims = claims.judge(_staged_claims(old, settings, used, is_old=True), runner, fallback)
    new_claims = claims.judge(_staged_claims(new, settings, used, is_old=False), runner, fallback)
    return Diff(
        matchups_compared=compared,
        made_up=[game.name for game in used if not new.rosters.get(game.name)],
        moves=moves,
        transfers=transfers,
        edits=edits(old, new, games),
        uncarried=unused_gear,
        claims=[change for change in _paired(old_claims, new_claims) if change.moved],
        matchups_simulated=matchups_simulated,
        simulated=fallback.simulated > 0,
    )
