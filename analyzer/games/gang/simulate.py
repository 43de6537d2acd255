"""Many gang fights at once, round by round. Each exchange draws its two pools, and then its blow."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.pool import Chances
from analyzer.dice.shelf import Shelf
from analyzer.games.duel.situations import A, B
from analyzer.games.gang import pairing, stalemates
from analyzer.games.gang.columns import SIDES
from analyzer.games.gang.pairing import BUSHWHACK, SINGLE_COMBAT, Post
from analyzer.games.gang.ranks import Ranks, Tokens
from analyzer.games.gang.script import DRAW, RESULTS, Scene, Script, harm_chances
from analyzer.games.protocol import GIVE_UP_AFTER
from analyzer.model.columns import Counts

_FIGHTS_AT_ONCE, _FIGHTERS_AT_ONCE = 100_000, 1 << 21
"""The most that are played side by side. They bound the memory."""
_EXCHANGES_AT_ONCE = 1 << 15
"""Few enough to stay in the processor's cache."""
_WORTH_DROPPING = 0.3
"""Fights that are over keep their columns until they are this share of all."""
_FIRST_CHECK = 4
"""Stalemates are looked for after this round, and whenever the number of rounds has doubled."""
_HOPELESS, _FORLORN = 1e-12, 1e-8
"""A fight with less hope than the first of a wound in a round is stopped, and is undecided.

With no round limit the second is enough: it is all but sure to be given up later, and the intervals allow for it.
"""

Flags = NDArray[np.bool_]
Lines = tuple[Ranks, Ranks]


class _Wave(NamedTuple):
    """Exchanges that share no fighter. `spots` are where each side's stand, in its flattened ranks."""

    post: Post
    spots: tuple[NDArray[np.intp], NDArray[np.intp]]


class _Tables(NamedTuple):
    """A scene, flat and in narrow types."""

    pools: NDArray[Any]
    wins_from: NDArray[Any]
    """The least lead with which A wins."""
    edges: list[Any]
    """Counted from there, most edges are the same for every pair. Such an edge is one number."""
    harms: NDArray[Any]
    faces: NDArray[Any]


def _before(count: NDArray[np.int16], places: int) -> Flags:
    """By (place, fight), whether the place is one of the first `count`."""
    before: Flags = np.arange(places, dtype=np.int16)[:, None] < count
    return before


def _as_slice(spots: NDArray[np.intp]) -> slice | None:
    """If they are all in a row, as they are in round 1."""
    first, last = int(spots[0]), int(spots[-1])
    if last - first + 1 == spots.size and (spots[1:] > spots[:-1]).all():
        return slice(first, last + 1)
    return None


def _later_wave(lines: Lines, many: int, wave: int, size: NDArray[np.int16]) -> tuple[Any, Any]:
    """The spots of a wave. Those whose foe is already out are left out."""
    few, places, fights = lines[1 - many], int(size.max()), size.size
    foes = np.flatnonzero(_before(size, places) & (few.tokens[:places] != 0))
    further_on = np.broadcast_to(few.standing, (places, fights)).take(foes)
    attackers = foes + np.multiply(further_on, wave * fights, dtype=np.intp)
    return (attackers, foes) if many == A else (foes, attackers)


class _Tally:
    def __init__(self, play: Script) -> None:
        self._play = play
        self.rounds = np.zeros((2, (play.max_rounds or GIVE_UP_AFTER) + 1), np.int64)
        self.left = [np.zeros(len(troop.line) + 1, np.int64) for troop in play.troops]
        self.left_of_loser = [np.zeros_like(left) for left in self.left]
        self.routs = [0, 0]
        self.knockouts = np.zeros(play.shape[A] * play.shape[B] * RESULTS, np.int64)
        """By pair and result."""
        self.given_up = 0

    def victories(self, winner: int, won: Flags, number: int, lines: Lines, *, rout: bool) -> None:
        (fights,) = won.nonzero()
        self.rounds[winner, number] += fights.size
        np.add.at(self.left[winner], lines[winner].standing.take(fights), 1)
        if rout:
            self.routs[winner] += fights.size
            np.add.at(self.left_of_loser[1 - winner], lines[1 - winner].standing.take(fights), 1)
        else:
            self.left_of_loser[1 - winner][0] += fights.size

    def counts(self, trials: int) -> Counts:
        by_result = self.knockouts.reshape(*self._play.shape, RESULTS)
        # By (his face, the foe's face), the foes whom each side knocked out.
        felled = by_result[..., DRAW + 1 :].sum(axis=2), by_result[..., :DRAW].sum(axis=2).T
        last = np.flatnonzero(self.rounds.any(axis=0)).max(initial=0)
        events, histograms = {"undecided": trials - int(self.rounds.sum())}, {}
        for side, (name, troop) in enumerate(zip(SIDES, self._play.troops, strict=True)):
            events[f"{name}_victory"], events[f"{name}_rout"] = int(self.rounds[side].sum()), self.routs[side]
            histograms[f"{name}_rounds"], histograms[f"{name}_left"] = self.rounds[side, : last + 1], self.left[side]
            histograms[f"{name}_losses"] = (self.left[side] + self.left_of_loser[side])[::-1]
            for fate, by_face in (("knockouts", felled[side].sum(axis=1)), ("falls", felled[1 - side].sum(axis=0))):
                histograms[f"{name}_{fate}"] = np.bincount(troop.kinds, by_face).astype(np.int64)
        return Counts(events, histograms, self.given_up)


class _Simulation:
    def __init__(self, play: Script, rng: np.random.Generator) -> None:
        self._play, self._rng, self.tally = play, rng, _Tally(play)
        self._hits = Shelf([pool.chances() for pool in play.pools])
        self._harm = Shelf([harm_chances(harm) for harm in play.harms])
        outcomes = 2 * self.tally.knockouts.size
        self._pair_type = np.min_scalar_type(outcomes) if outcomes < 1 << 16 else np.dtype(np.int32)
        self._tables = {id(scene): self._narrowed(scene) for scene in play.scenes.values()}

    def _narrowed(self, scene: Scene) -> _Tables:
        furthest = 2 * int(np.abs(scene.edges).max()) + self._hits.longest
        edges = scene.edges.astype(np.min_scalar_type(-furthest - 1))
        wins_from = edges[DRAW]
        beyond = [row if np.ptp(row) else row[0] for row in edges - wins_from]
        faces = scene.faces.reshape(2, -1).astype(np.min_scalar_type(max(self._play.shape)))
        return _Tables(self._hits.starts(scene.pools), wins_from, beyond, self._harm.starts(scene.harms.ravel()), faces)

    def _waves(self, lines: Lines, number: int) -> Iterator[_Wave]:
        """One round's, in order. Each is worked out only once the one before it has been fought."""
        attacking = (A,) if number == BUSHWHACK else (A, B)
        sizes = {
            many: list(pairing.waves(lines[many].standing, lines[1 - many].standing, self._play.rules))
            for many in attacking
        }
        places = min(len(line.tokens) for line in lines)
        single = (lines[A].tokens[:places] != 0) & (lines[B].tokens[:places] != 0)
        for many in attacking:
            if len(sizes[many]) > 1 and (min(number, self._play.last_round), Post(many, 0)) in self._play.scenes:
                ganged_up_on = _before(sizes[many][1], places)
                single &= ~ganged_up_on
                spots = np.flatnonzero(ganged_up_on)
                yield _Wave(Post(many, 0), (spots, spots))
        spots = np.flatnonzero(single)
        yield _Wave(SINGLE_COMBAT, (spots, spots))
        for many in attacking:
            for wave, size in enumerate(sizes[many][1:], start=1):
                yield _Wave(Post(many, wave), _later_wave(lines, many, wave, size))

    def _pairs(self, lines: Lines, tokens: list[Tokens]) -> NDArray[Any]:
        pairs = lines[A].faces(tokens[A]).astype(self._pair_type)
        pairs *= self._play.shape[B]
        pairs += lines[B].faces(tokens[B])
        return pairs

    def _exchanges(self, lines: Lines, spots: list[NDArray[np.intp]], tables: _Tables) -> None:
        rng = self._rng
        ranks = [line.tokens.ravel() for line in lines]
        places = [_as_slice(own) or own for own in spots]
        tokens = [
            rank[own] if isinstance(own, slice) else rank.take(own) for rank, own in zip(ranks, places, strict=True)
        ]
        pairs = self._pairs(lines, tokens)
        by_pair = pairs.astype(np.intp)

        a_hits, b_hits = (self._hits.draw(rng, pools.take(by_pair)) for pools in tables.pools)
        to_spare = a_hits - b_hits - tables.wins_from.take(by_pair)
        result = np.zeros(pairs.size, np.uint8)
        for edge in tables.edges:
            result += (to_spare >= (edge.take(by_pair) if edge.ndim else edge)).view(np.uint8)
        outcome = pairs * RESULTS + result
        removed = self._harm.draw(rng, tables.harms.take(outcome)).view(np.uint8)

        somebody_fell = np.zeros(pairs.size, bool)
        for side, (line, loses) in enumerate(zip(lines, (result < DRAW, result > DRAW), strict=True)):
            token, had, lost = tokens[side], line.wounds(tokens[side]), removed * loses.view(np.uint8)
            falls = lost >= had
            if len(self._play.troops[side].wounds) < self._play.shape[side]:
                face = tables.faces[side].take(outcome * 2 + (removed > 0))
                token = face.astype(token.dtype) * (1 << line.wound_bits) + had
            ranks[side][places[side]] = (token - lost) * (~falls).view(np.uint8)
            somebody_fell |= falls
        np.add.at(self.tally.knockouts, outcome.compress(somebody_fell), 1)

    def _round(self, lines: Lines, number: int) -> None:
        for post, spots in self._waves(lines, number):
            tables = self._tables[id(self._play.scene(number, post))]
            for start in range(0, spots[A].size, _EXCHANGES_AT_ONCE):
                self._exchanges(lines, [some[start : start + _EXCHANGES_AT_ONCE] for some in spots], tables)
        for line in lines:
            line.close_up()

    def _testing(self, lines: Lines, going: Flags) -> list[Flags]:
        troops = self._play.troops
        return [going & (line.standing <= troop.morale.tests_from) for line, troop in zip(lines, troops, strict=True)]

    def _routs(self, lines: Lines, going: Flags, number: int) -> Flags:
        """The fights that end in a flight."""
        failed = self._testing(lines, going)
        for fails, troop in zip(failed, self._play.troops, strict=True):
            (testing,) = fails.nonzero()
            fails[testing] = self._rng.random(testing.size) < troop.morale.fails
        for winner in (A, B):
            self.tally.victories(winner, failed[1 - winner] & ~failed[winner], number, lines, rout=True)
        return failed[A] ^ failed[B]

    @cached_property
    def _hopes(self) -> dict[Post, Chances]:
        return stalemates.hopes(self._play)

    def _stalemates(self, lines: Lines, going: Flags) -> Flags:
        """The fights in which no wound and no rout can be expected any more."""
        too_little = _HOPELESS if self._play.max_rounds else _FORLORN
        if min(hopes.min() for hopes in self._hopes.values()) >= too_little:
            return np.zeros_like(going)
        hope = self._hope(lines, going)
        stuck: Flags = going & (hope < too_little)
        if self._play.max_rounds is None:
            self.tally.given_up += int(np.count_nonzero(stuck & (hope > 0)))
        return stuck

    def _hope(self, lines: Lines, going: Flags) -> Chances:
        """By fight, whether anything can come of a round: the sum of its chances of a wound or a rout."""
        testing = self._testing(lines, going)
        a_fails, b_fails = (tests * troop.morale.fails for tests, troop in zip(testing, self._play.troops, strict=True))
        hope: Chances = a_fails * (1 - b_fails) + b_fails * (1 - a_fails)
        for post, spots in self._waves(lines, self._play.last_round):
            pairs = self._pairs(lines, [line.tokens.take(some) for line, some in zip(lines, spots, strict=True)])
            hope += np.bincount(spots[A] % going.size, self._hopes[post].take(pairs), going.size)
        return hope

    def play(self, fights: int) -> None:
        play, shuffle = self._play, self._play.rules.order == "random"
        a, b = (Ranks(troop, fights, self._rng, shuffle=shuffle) for troop in play.troops)
        lines, going = (a, b), np.ones(fights, bool)
        can_rout, next_check = any(troop.morale.tests_from for troop in play.troops), _FIRST_CHECK
        for number in range(play.first_round, (play.max_rounds or GIVE_UP_AFTER) + 1):
            self._round(lines, number)
            for winner in (A, B):
                won = going & (lines[1 - winner].standing == 0)
                self.tally.victories(winner, won, number, lines, rout=False)
                going &= ~won
            if can_rout and number != BUSHWHACK:
                going &= ~self._routs(lines, going, number)
                a.send_home(~going)
            if number == next_check:
                going &= ~self._stalemates(lines, going)
                a.send_home(~going)
                next_check *= 2

            still_going = np.count_nonzero(going)
            if not still_going:
                return
            if still_going < (1 - _WORTH_DROPPING) * going.size:
                (kept,) = going.nonzero()
                a.keep(kept)
                b.keep(kept)
                going = np.ones(still_going, bool)
        if play.max_rounds is None:
            self.tally.given_up += int(np.count_nonzero(going & (self._hope(lines, going) > 0)))


def simulate(play: Script, rng: np.random.Generator, trials: int) -> Counts:
    simulation = _Simulation(play, rng)
    at_once = min(_FIGHTS_AT_ONCE, _FIGHTERS_AT_ONCE // sum(len(troop.line) for troop in play.troops))
    for done in range(0, trials, at_once):
        simulation.play(min(at_once, trials - done))
    return simulation.tally.counts(trials)
