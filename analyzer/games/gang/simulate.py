"""Many gang fights at once, round by round."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import count
from threading import get_ident
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import grouped
from analyzer.games.gang import rules
from analyzer.games.gang.positions import Rounds
from analyzer.games.gang.ranks import Ranks, Tokens
from analyzer.games.gang.rules import BUSHWHACK_ROUND, SINGLE_COMBAT, Place
from analyzer.games.gang.sides import Fight, gang_rules
from analyzer.games.gang.table import Kinds, OutcomeTable
from analyzer.games.gang.tokens import Exchanges, Outgrown
from analyzer.games.length import Watch
from analyzer.mechanics.protocol import Mechanic, Moment, first_round
from analyzer.model.columns import Counts
from analyzer.model.matchups import A, AnyTerms, B

_FIGHTS_AT_ONCE, _FIGHTERS_AT_ONCE = 100_000, 1 << 21
"""The most that are played side by side. They bound the memory."""
_EXCHANGES_AT_ONCE = 1 << 15
"""Few enough to stay in the processor's cache."""
_WORTH_DROPPING = 0.3
"""Fights that are over keep their columns until they are this share of all."""
_NOBODY = 2
"""As a winner."""

Flags = NDArray[np.bool_]
Lines = tuple[Ranks, Ranks]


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


class _Tally:
    def __init__(self, fight: Fight, exchanges: Exchanges) -> None:
        self._exchanges = exchanges
        self._rounds: list[list[int]] = []
        """By round and winner."""
        self._left = [np.zeros((2, side.size + 1), np.int64) for side in (fight.a, fight.b)]
        """By side, whether it won, and how many of it stood at the end."""
        self._routs = [0, 0]
        self.falls = np.zeros((2, exchanges.room[A] * exchanges.room[B]), np.int64)
        """By the side of the one who fell, and the pair of statuses in that exchange."""

    def endings(self, winner: int, ended: Flags, number: int, lines: Lines, *, rout: bool = False) -> None:
        (fights,) = ended.nonzero()
        self._rounds += [[0, 0, 0] for _ in range(len(self._rounds), number + 1)]
        self._rounds[number][winner] += fights.size
        if rout:
            self._routs[winner] += fights.size
        for side, left in enumerate(self._left):
            if rout or side == winner:
                left[int(side == winner)] += np.bincount(lines[side].standing.take(fights), minlength=left.shape[1])
            else:
                left[0, 0] += fights.size

    def counts(self, trials: int) -> Counts:
        rounds, table = np.array(self._rounds, np.int64).T, self._exchanges.table
        falls = self.falls.reshape(2, *self._exchanges.room)
        events = {"undecided": trials - int(rounds[:_NOBODY].sum()), "both_fall": int(rounds[_NOBODY].sum())}
        histograms = {"both_rounds": rounds[_NOBODY]}
        for side, name in enumerate("ab"):
            events[f"{name}_victory"], events[f"{name}_rout"] = int(rounds[side].sum()), self._routs[side]
            histograms[f"{name}_rounds"], histograms[f"{name}_left"] = rounds[side], self._left[side][1]
            histograms[f"{name}_losses"] = self._left[side].sum(0)[::-1]
            kinds = [kind for kind, *_ in table.statuses[side].states][: self._exchanges.room[side]]
            for fate, fallen in (("falls", side), ("knockouts", 1 - side)):
                by_status = falls[fallen].sum(axis=1 - side)[: len(kinds)]
                histograms[f"{name}_{fate}"] = np.bincount(kinds, by_status).astype(np.int64)
        return Counts(events, histograms)


class _Simulation:
    def __init__(self, fight: Fight, exchanges: Exchanges, rng: np.random.Generator) -> None:
        self._fight, self._exchanges, self._rng, self.tally = fight, exchanges, rng, _Tally(fight, exchanges)
        self._rules = gang_rules(fight.terms)
        self._morale = [rules.morale(side, self._rules) for side in (fight.a, fight.b)]

    def _moment(self, number: int, place: Place) -> Moment:
        return self._exchanges.table.exchange.simplest(Moment.of(self._fight.terms.start, number, *place))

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

    def _fight_some(self, lines: Lines, spots: list[NDArray[np.intp]], now: Moment) -> None:
        ranks = [line.tokens.ravel() for line in lines]
        places = [_as_slice(own) or own for own in spots]
        tokens = [
            rank[own] if isinstance(own, slice) else rank.take(own) for rank, own in zip(ranks, places, strict=True)
        ]
        following, pairs = self._exchanges.fight(now, tokens, self._rng)
        for rank, own, token, falls in zip(ranks, places, following, self.tally.falls, strict=True):
            rank[own] = token
            np.add.at(falls, pairs.compress(token == 0), 1)

    def _round(self, lines: Lines, number: int) -> None:
        for place, spots in self._waves(lines, number):
            now = self._moment(number, place)
            for start in range(0, spots[A].size, _EXCHANGES_AT_ONCE):
                self._fight_some(lines, [some[start : start + _EXCHANGES_AT_ONCE] for some in spots], now)
        for line in lines:
            line.close_up()

    def _testing(self, lines: Lines, going: Flags) -> list[Flags]:
        return [going & (line.standing <= own.tests_from) for line, own in zip(lines, self._morale, strict=True)]

    def _routs(self, lines: Lines, going: Flags, number: int) -> Flags:
        """Roll the rout tests, and mark the fights that end in a flight."""
        failed = self._testing(lines, going)
        for fails, morale in zip(failed, self._morale, strict=True):
            (testing,) = fails.nonzero()
            fails[testing] = self._rng.random(testing.size) < morale.fails
        for winner in (A, B):
            self.tally.endings(winner, failed[1 - winner] & ~failed[winner], number, lines, rout=True)
        return failed[A] ^ failed[B]

    @cached_property
    def _exact(self) -> Rounds:
        return Rounds(self._fight, self._exchanges.table)

    def _men(self, side: int, tokens: Tokens) -> list[str]:
        """Return the fighters of some tokens as the exact solver writes them."""
        statuses, wounds = self._exchanges.statuses(tokens), self._exchanges.wounds(side, tokens)
        return list(map(self._exact.man, statuses.tolist(), wounds.tolist()))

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
        can_fall = np.array([self._exact.can_fall(many, "".join(cluster)) for cluster in zip(*men, strict=True)])
        fights: NDArray[np.intp] = fight[can_fall[which]]
        return fights

    def _can_end(self, lines: Lines, going: Flags) -> Flags:
        """Mark the fights in which somebody can still fall, or one gang alone can flee."""
        fails = (tests * own.fails for tests, own in zip(self._testing(lines, going), self._morale, strict=True))
        b_flees, a_flees, _ = rules.rout_chances(*fails)
        can_end: Flags = a_flees + b_flees > 0
        a_attacks = lines[A].standing >= lines[B].standing
        can_end[self._with_a_fall_to_come(lines, A, going & a_attacks)] = True
        can_end[self._with_a_fall_to_come(lines, B, going & ~a_attacks)] = True
        return can_end

    def _still_going(self, lines: Lines, going: Flags, number: int, watch: Watch) -> Flags:
        """Count the fights that a round has ended, by a wipe-out, a rout or a stalemate, and mark the others."""
        a, b = lines
        a_stands, b_stands = a.standing > 0, b.standing > 0
        self.tally.endings(A, going & a_stands & ~b_stands, number, lines)
        self.tally.endings(B, going & b_stands & ~a_stands, number, lines)
        self.tally.endings(_NOBODY, going & ~a_stands & ~b_stands, number, lines)
        going = going & a_stands & b_stands

        # A fight that ends with both lines standing has A's emptied, so that no more exchanges are fought in it.
        if number != BUSHWHACK_ROUND and any(morale.tests_from for morale in self._morale):
            going &= ~self._routs(lines, going, number)
            a.empty(~going)
        if number == watch.next_look:
            wounds = sum(int(self._exchanges.wounds(side, lines[side].tokens).sum(dtype=np.int64)) for side in (A, B))
            if watch.stalled(number, int(np.count_nonzero(going)), wounds):
                going &= self._can_end(lines, going)
                a.empty(~going)
                watch.check(int(np.count_nonzero(going)))
        return going

    def play(self, fights: int) -> None:
        terms = self._fight.terms
        shuffler = self._rng if self._rules.order == "random" else None
        a, b = (Ranks(self._fight.sides[side].line, self._exchanges.fresh[side], fights, shuffler) for side in (A, B))
        going, watch = np.ones(fights, bool), Watch(fights, terms.max_rounds)
        for number in count(first_round(terms.start)):
            self._round((a, b), number)
            going = self._still_going((a, b), going, number, watch)
            left = np.count_nonzero(going)
            if not left or number == terms.max_rounds:
                return
            if left < (1 - _WORTH_DROPPING) * going.size:
                kept = np.flatnonzero(going)
                a.keep(kept)
                b.keep(kept)
                going = np.ones(left, bool)


@lru_cache(maxsize=2)
def _kept(mechanic: Mechanic, terms: AnyTerms, kinds: Kinds, thread: int) -> list[Exchanges]:
    """Return the rows that earlier fights of these kinds built. They change in place, so each thread has its own."""
    return [Exchanges(OutcomeTable(mechanic, terms, kinds))]


def simulate(mechanic: Mechanic, fight: Fight, rng: np.random.Generator, trials: int) -> Counts:
    kept = _kept(mechanic, fight.terms, (fight.a.kinds, fight.b.kinds), get_ident())
    stream = rng.bit_generator.state
    at_once = min(_FIGHTS_AT_ONCE, _FIGHTERS_AT_ONCE // (fight.a.size + fight.b.size))
    while True:
        simulation = _Simulation(fight, kept[0], rng)
        try:
            for done in range(0, trials, at_once):
                simulation.play(min(at_once, trials - done))
            return simulation.tally.counts(trials)
        except Outgrown:  # The same draws give the same fights with wider tokens, so it starts again.
            kept[0], rng.bit_generator.state = Exchanges(kept[0].table), stream
