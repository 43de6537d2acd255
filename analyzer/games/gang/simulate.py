"""Many gang fights at once, round by round. They may be of many different *bouts*: one gang against another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import grouped
from analyzer.games.gang import rules
from analyzer.games.gang.clusters import Clusters
from analyzer.games.gang.ranks import Ranks, Tokens
from analyzer.games.gang.rules import BUSHWHACK_ROUND, SINGLE_COMBAT, Morale, Place
from analyzer.games.gang.sides import gang_rules
from analyzer.games.gang.tokens import Exchanges, InPlay
from analyzer.games.length import Watch
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import Moment, first_round
from analyzer.model.matchups import A, AnyTerms, B

_FIGHTS_AT_ONCE, _FIGHTERS_AT_ONCE = 250_000, 1 << 21
"""The most that are played side by side. They bound the memory."""
_EXCHANGES_AT_ONCE = 1 << 16
"""Few enough to stay in the processor's cache."""
_WORTH_DROPPING = 0.3
"""Fights that are over keep their columns until they are this share of all."""
NOBODY = 2
"""As a winner."""

Flags = NDArray[np.bool_]
Lines = tuple[Ranks, Ranks]


def most_at_once(fighters: int) -> int:
    """Return how many fights of so many fighters may be played side by side."""
    return min(_FIGHTS_AT_ONCE, _FIGHTERS_AT_ONCE // fighters)


@dataclass
class Fights:
    """Some fights that have all come to the same round."""

    lines: Lines
    bout: NDArray[np.int32]
    going: Flags
    """Both are by fight."""
    in_play: InPlay

    @classmethod
    def side_by_side(cls, parts: Sequence["Fights"]) -> "Fights":
        a, b = (Ranks.side_by_side([part.lines[side] for part in parts]) for side in (A, B))
        a_kinds, b_kinds = (np.unique(np.concatenate([part.in_play[side] for part in parts])) for side in (A, B))
        bout, going = np.concatenate([part.bout for part in parts]), np.concatenate([part.going for part in parts])
        return cls((a, b), bout, going, (a_kinds, b_kinds))

    def drop_those_over(self) -> None:
        kept = np.flatnonzero(self.going)
        for line in self.lines:
            line.keep(kept)
        self.bout, self.going = self.bout.take(kept), np.ones(kept.size, bool)


class Tally(Protocol):
    """What is counted of some fights."""

    def exchanges(self, pairs: NDArray[np.unsignedinteger], following: Sequence[Tokens]) -> None:
        """Count some exchanges, from the pair of statuses in each and, by side, the token that it left."""

    def endings(self, winner: int, ended: Flags, number: int, fights: Fights, *, rout: bool = False) -> None:
        """Count the fights that have ended in the round of this number."""


class _Wave(NamedTuple):
    """Exchanges that share no fighter. `spots` are where each side's stand, in its flattened ranks."""

    place: Place
    spots: tuple[NDArray[np.intp], NDArray[np.intp]]


def _before(count: NDArray[np.int16], places: int) -> Flags:
    """Mark the first `count` places of each fight, by (place, fight)."""
    before: Flags = np.arange(places, dtype=np.int16)[:, None] < count
    return before


def _as_slice(spots: NDArray[np.intp]) -> slice | None:
    """Return the spots as a slice if they are all in a row, as they are in round 1."""
    first, last = int(spots[0]), int(spots[-1])
    if last - first + 1 == spots.size and (spots[1:] > spots[:-1]).all():
        return slice(first, last + 1)
    return None


def _later_wave(lines: Lines, many: int, wave: int, reached: Flags) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the spots of those in a wave who face the `reached` places, but for any whose foe is already out."""
    few, (places, fights) = lines[1 - many], reached.shape
    foes = np.flatnonzero(reached & (few.tokens[:places] != 0))
    further_on = np.broadcast_to(few.standing, (places, fights)).take(foes)
    attackers = foes + np.multiply(further_on, wave * fights, dtype=np.intp)
    return (attackers, foes) if many == A else (foes, attackers)


class Simulation:
    def __init__(
        self,
        terms: AnyTerms,
        exchanges: Exchanges,
        morale: Sequence[Sequence[Morale]],
        tally: Tally,
        rng: np.random.Generator,
    ) -> None:
        """`morale` is by side and bout."""
        self._exchanges, self._tally, self._rng = exchanges, tally, rng
        self._rules, self._start, self._max_rounds = gang_rules(terms), terms.start, terms.max_rounds
        self._tests_from = np.array([[one.tests_from for one in own] for own in morale], np.int16)
        self._fails = np.array([[one.fails for one in own] for own in morale])

    def _moment(self, number: int, place: Place) -> Moment:
        return self._exchanges.table.moment(self._start, number, place)

    def _wave_sizes(self, lines: Lines, many: int) -> list[NDArray[np.int16]]:
        return list(rules.waves(lines[many].standing, lines[1 - many].standing, self._rules))

    def _differ(self, number: int, one: Place, other: Place) -> bool:
        """Say whether the mechanic tells two places apart. If not, their exchanges can be fought together."""
        return number != BUSHWHACK_ROUND and self._moment(number, one) != self._moment(number, other)

    def _first_wave(self, lines: Lines, number: int, sizes: dict[int, list[NDArray[np.int16]]]) -> Iterator[_Wave]:
        places = min(len(line.tokens) for line in lines)
        single = (lines[A].tokens[:places] != 0) & (lines[B].tokens[:places] != 0)
        for many, own in sizes.items():
            first_of_several = Place(many, 0, is_last=False)
            if len(own) > 1 and self._differ(number, first_of_several, SINGLE_COMBAT):
                ganged_up_on = _before(own[1], places)
                single &= ~ganged_up_on
                spots = np.flatnonzero(ganged_up_on)
                yield _Wave(first_of_several, (spots, spots))
        spots = np.flatnonzero(single)
        yield _Wave(SINGLE_COMBAT, (spots, spots))

    def _waves(self, lines: Lines, number: int) -> Iterator[_Wave]:
        """Yield one round's waves, in order. Each is worked out only once the one before it has been fought."""
        may_attack = (A,) if number == BUSHWHACK_ROUND else (A, B)
        sizes = {many: self._wave_sizes(lines, many) for many in may_attack}
        yield from self._first_wave(lines, number, sizes)
        for many, own in sizes.items():
            for wave in range(1, len(own)):
                reached = _before(own[wave], int(own[wave].max()))
                last, not_last = Place(many, wave), Place(many, wave, is_last=False)
                if wave + 1 < len(own) and self._differ(number, not_last, last):
                    reached_again = _before(own[wave + 1], len(reached))
                    reached &= ~reached_again
                    yield _Wave(not_last, _later_wave(lines, many, wave, reached_again))
                place = SINGLE_COMBAT if number == BUSHWHACK_ROUND else last
                yield _Wave(place, _later_wave(lines, many, wave, reached))

    def _fight_some(self, fights: Fights, spots: list[NDArray[np.intp]], now: Moment) -> None:
        ranks = [line.tokens.ravel() for line in fights.lines]
        places = [_as_slice(own) or own for own in spots]
        tokens = [
            rank[own] if isinstance(own, slice) else rank.take(own) for rank, own in zip(ranks, places, strict=True)
        ]
        following, pairs = self._exchanges.fight(now, tokens, fights.in_play, self._rng)
        for rank, own, token in zip(ranks, places, following, strict=True):
            rank[own] = token
        self._tally.exchanges(pairs, following)

    def _round(self, fights: Fights, number: int) -> None:
        for place, spots in self._waves(fights.lines, number):
            now = self._moment(number, place)
            for start in range(0, spots[A].size, _EXCHANGES_AT_ONCE):
                self._fight_some(fights, [some[start : start + _EXCHANGES_AT_ONCE] for some in spots], now)
        for line in fights.lines:
            line.close_up()

    def _testing(self, fights: Fights, side: int) -> Flags:
        testing: Flags = fights.going & (fights.lines[side].standing <= self._tests_from[side].take(fights.bout))
        return testing

    def _routs(self, fights: Fights, number: int) -> Flags:
        """Roll the rout tests, and mark the fights that end in a flight."""
        failed = [self._testing(fights, side) for side in (A, B)]
        for fails, chances in zip(failed, self._fails, strict=True):
            (testing,) = fails.nonzero()
            fails[testing] = self._rng.random(testing.size) < chances.take(fights.bout.take(testing))
        for winner in (A, B):
            self._tally.endings(winner, failed[1 - winner] & ~failed[winner], number, fights, rout=True)
        return failed[A] ^ failed[B]

    @cached_property
    def _clusters(self) -> Clusters:
        return Clusters(self._exchanges.table)

    def _men(self, side: int, tokens: Tokens) -> list[str]:
        """Return the fighters of some tokens as the exact solver writes them."""
        statuses, wounds = self._exchanges.statuses(tokens), self._exchanges.wounds(side, tokens)
        return list(map(self._clusters.man, statuses.tolist(), wounds.tolist()))

    def _with_a_fall_to_come(self, lines: Lines, many: int, attacking: Flags) -> NDArray[np.intp]:
        """Return those of the fights that the gang `many` is attacking in, in which somebody can still fall."""
        few = lines[1 - many]
        place, fight = (_before(few.standing, len(few.tokens)) & attacking).nonzero()
        if not place.size:
            return fight
        defenders = few.tokens[place, fight]
        attackers = []  # By wave: the token of the one who attacks each defender, or 0.
        for wave, size in enumerate(self._wave_sizes(lines, many)):
            is_reached = place < size[fight]
            attacker_place = (place + wave * few.standing[fight].astype(np.intp)) * is_reached
            attackers.append(lines[many].tokens[attacker_place, fight] * is_reached)

        sample, which = grouped([defenders, *attackers], place.size)
        men = [self._men(1 - many, defenders[sample]), *(self._men(many, own[sample]) for own in attackers)]
        can_fall = np.array([self._clusters.can_fall(many, "".join(cluster)) for cluster in zip(*men, strict=True)])
        fights: NDArray[np.intp] = fight[can_fall[which]]
        return fights

    def _can_end(self, fights: Fights) -> Flags:
        """Mark the fights in which somebody can still fall, or one gang alone can flee."""
        lines, going = fights.lines, fights.going
        fails = (self._testing(fights, side) * self._fails[side].take(fights.bout) for side in (A, B))
        b_flees, a_flees, _ = rules.rout_chances(*fails)
        can_end: Flags = a_flees + b_flees > 0
        a_attacks = lines[A].standing >= lines[B].standing
        can_end[self._with_a_fall_to_come(lines, A, going & a_attacks)] = True
        can_end[self._with_a_fall_to_come(lines, B, going & ~a_attacks)] = True
        return can_end

    def _end_those_over(self, fights: Fights, number: int) -> None:
        """Count the fights that a round has ended, by a wipe-out or a rout, and mark them as over."""
        a, b = fights.lines
        a_stands, b_stands = a.standing > 0, b.standing > 0
        self._tally.endings(A, fights.going & a_stands & ~b_stands, number, fights)
        self._tally.endings(B, fights.going & b_stands & ~a_stands, number, fights)
        self._tally.endings(NOBODY, fights.going & ~a_stands & ~b_stands, number, fights)
        fights.going &= a_stands & b_stands

        # A fight that ends with both lines standing has A's emptied, so that no more exchanges are fought in it.
        if number != BUSHWHACK_ROUND and self._tests_from.any():
            fights.going &= ~self._routs(fights, number)
            a.empty(~fights.going)

    def _end_stalemates(self, fights: Fights, number: int, watch: Watch, *, somebody_fell: bool) -> None:
        """Take the watch's look after a round. If nobody has been hurt for long, end the fights that never would."""
        wounds = None
        if not somebody_fell:
            left = (self._exchanges.wounds(side, fights.lines[side].tokens) for side in (A, B))
            wounds = sum(int(own.sum(dtype=np.int64)) for own in left)
        if watch.stalled(number, int(np.count_nonzero(fights.going)), wounds):
            fights.going &= self._can_end(fights)
            fights.lines[A].empty(~fights.going)
            watch.check(int(np.count_nonzero(fights.going)))

    def _play(self, fights: Fights, numbers: Iterable[int]) -> bool:
        """Play the rounds of these numbers, and say whether any fight goes on after them."""
        watch = Watch(fights.going.size, self._max_rounds)
        for number in numbers:
            stood = [line.standing for line in fights.lines]
            self._round(fights, number)
            somebody_fell = any((line.standing != own).any() for line, own in zip(fights.lines, stood, strict=True))
            self._end_those_over(fights, number)
            if number == watch.next_look:
                self._end_stalemates(fights, number, watch, somebody_fell=somebody_fell)
            left = np.count_nonzero(fights.going)
            if not left or number == self._max_rounds:
                return False
            if left < (1 - _WORTH_DROPPING) * fights.going.size:
                fights.drop_those_over()
        return True

    def lined_up(self, lines: Sequence[Tokens], in_play: InPlay, sizes: Index) -> Fights:
        """Return so many fights of each bout. `lines` has each side's tokens, by (place, bout)."""
        shuffler = self._rng if self._rules.order == "random" else None
        a, b = (Ranks.lined_up(own, sizes, shuffler) for own in lines)
        bout = np.arange(sizes.size, dtype=np.int32).repeat(sizes)
        return Fights((a, b), bout, np.ones(bout.size, bool), in_play)

    def open(self, fights: Fights) -> bool:
        """Play the rounds in which the start counts, and say whether any fight goes on after them."""
        return self._play(fights, range(first_round(self._start), 2))

    def finish(self, fights: Fights) -> None:
        """Play out fights that have been opened, with this start or any other."""
        self._play(fights, count(2))
