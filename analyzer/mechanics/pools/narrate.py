"""One exchange, told with its real dice."""

from collections.abc import Sequence

import numpy as np

from analyzer.dice.notation import Dice
from analyzer.mechanics.pools import rules as duel_rules
from analyzer.mechanics.pools.arming import DuelTerms
from analyzer.mechanics.pools.rules import Attack, Blow, Fighters
from analyzer.mechanics.pools.states import STATES, Memory, Pair, after
from analyzer.mechanics.pools.wounds import save_roll, wound_roll
from analyzer.mechanics.protocol import BUSHWHACK, Moment
from analyzer.model.matchups import A, B

KEY = "Dice: 6! explodes, +4 is an extra die, 2>5 is a re-roll."


class Narrator:
    """Rolls and tells an exchange between two fighters, who go by `names`."""

    def __init__(self, fighters: Fighters, names: tuple[str, str], terms: DuelTerms, rng: np.random.Generator) -> None:
        self._fighters, self._names, self._terms, self._rules, self._rng = fighters, names, terms, terms.rules, rng

    def _attack(self, me: int, attack: Attack) -> tuple[int, str]:
        """Roll one fighter's pool. Return the hits that count, and the line that tells them."""
        pool = attack.dice.pool(self._rules)
        rolled = pool.roll(self._rng)
        parried = min(rolled.hits, pool.cancelled)
        hits, fightin = rolled.hits - parried, int(self._fighters[me].fightin)
        text = f"{self._names[me]} rolls {rolled}"
        if pool.hit_on != self._rules.hit_on:
            text += f" on {pool.hit_on}+"
        if pool.dice != fightin:
            text += f" (Fightin' {fightin} {'+' if pool.dice > fightin else '-'} {abs(pool.dice - fightin)})"
        if parried:
            text += f" - {parried} parried"
        if self._rules.reach != "dice":
            text += f" + Reach {attack.reach}"
        if attack.score:
            text += f" {'+' if attack.score > 0 else '-'} score {abs(attack.score)}"
        return hits, f"{text} = {hits + attack.reach + attack.score}"

    def _strike(self, blow: Blow, victim: str, left: int) -> tuple[int, str]:
        """Roll a blow. Return the wounds that it removes, and the line that tells it."""
        rules, rng = self._rules, self._rng
        to_wound = wound_roll(rules.wound, duel_rules.plain_pool(rules), int(blow.strength), int(blow.body))
        wounds, how = to_wound.roll(rng)
        text = f"Strength {blow.strength} against Body {blow.body}: {how}"
        if not wounds:
            return 0, f"{text}: no wound."
        if blow.protection:
            saved, how = save_roll(int(blow.protection)).roll(rng)
            text += f"; armour {how}"
            if saved:
                return 0, f"{text}: saved."
        damage = Dice(*map(int, blow.damage))
        faces = rng.integers(1, damage.sides + 1, damage.count).tolist()
        if faces:
            text += f"; damage {damage} [{' '.join(map(str, faces))}]"
        elif damage.bonus > 1:
            text += f"; damage {damage}"
        removed = duel_rules.wounds_removed(sum(faces) + damage.bonus, left)
        return removed, f"{text}: {victim} is wounded, {left - removed} left."

    def _fight(self, left: Sequence[int], pair: Pair, now: Moment) -> tuple[int | None, int, list[str]]:
        """Return the winner or None, the wounds that he removes, and the lines.

        `left` is the wounds that each has, and `pair` the numbers of their STATES, such as surprised. A fighter's
        *lead* is his hits less the foe's. His attack says from what lead he wins, and from what lead it is a critical.
        """
        attacks, bushwhack = duel_rules.attacks(self._fighters, pair, now, self._terms), now.opening == BUSHWHACK
        if bushwhack:  # Nobody rolls. A's attack then wins with a critical from a lead of 0.
            leads, lines = (0, 0), [f"{self._names[A]} bushwhacks {self._names[B]}: a critical without a roll."]
        else:
            (a_hits, a_told), (b_hits, b_told) = (self._attack(me, attacks[me]) for me in (A, B))
            leads, lines = (a_hits - b_hits, b_hits - a_hits), [f"  {a_told}", f"  {b_told}"]
        winner = next((me for me in (A, B) if leads[me] >= attacks[me].wins_from), None)
        if winner is None:
            return None, 0, [*lines, "  A draw."]

        mine, theirs = attacks[winner], attacks[1 - winner]
        totals_are_equal = leads[winner] + mine.reach + mine.score == theirs.reach + theirs.score
        wins = f"  {self._names[winner]} wins{' the draw' if totals_are_equal else ''}"
        if mine.blows is None:
            why = "he is no longer surprised" if STATES[pair[winner]].surprised else "he can only fend this foe off"
            return winner, 0, [*lines, f"{wins}, but lands no blow: {why}."]
        critical = bool(leads[winner] >= mine.critical_from)
        if not bushwhack:
            lines.append(f"{wins} with a critical." if critical else f"{wins}.")
        plain_blow, critical_blow = mine.blows
        blow = critical_blow if critical else plain_blow
        removed, told = self._strike(blow, self._names[1 - winner], left[1 - winner])
        return winner, removed, [*lines, f"  {told}"]

    def _crowding(self, before: Pair, following: Pair) -> list[str]:
        lines = []
        for name, was, state in zip(self._names, before, following, strict=True):
            if STATES[state].crowded and not STATES[was].crowded:
                lines.append(f"  {name} is crowded: the shorter weapon is inside his guard.")
            elif STATES[was].crowded and not STATES[state].crowded:
                lines.append(f"  {name} has room again.")
        return lines

    def tell(self, state: Sequence[int], now: Moment, memory: Memory) -> tuple[list[int], list[str]]:
        left, pair = list(state[:2]), (state[2], state[3])
        winner, removed, lines = self._fight(left, pair, now)
        if winner is not None:
            left[1 - winner] -= removed
        following = after(pair, winner, removed > 0, now.opening == BUSHWHACK, memory, self._rules)
        if all(left):
            lines += self._crowding(pair, following)
        return [*left, *following], lines
