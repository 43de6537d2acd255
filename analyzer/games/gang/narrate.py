"""One gang fight, told round by round with its real dice."""

from dataclasses import dataclass

import numpy as np

from analyzer import words
from analyzer.dice.notation import Dice
from analyzer.games.gang import rules
from analyzer.games.gang.clusters import Clusters
from analyzer.games.gang.model import NERVE_DICE
from analyzer.games.gang.rules import BUSHWHACK_ROUND, Pairing
from analyzer.games.gang.sides import Fight, gang_rules
from analyzer.games.gang.table import OutcomeTable
from analyzer.games.length import LONGEST_STORY
from analyzer.mechanics.protocol import CHARGE, SURPRISE, Moment, first_round, joined, parted
from analyzer.model.matchups import A, B

_MOST_LINES = 20_000
"""A story that has grown this long stops at the end of the round."""
_NAMES = "AB"
_OPENINGS = {SURPRISE: "Each of B is surprised.", CHARGE: "A charges."}
_QUIET = 3
"""After this many rounds in a row in which nobody falls, it is worth asking whether anybody can."""


@dataclass
class _Man:
    tag: str
    name: str
    kind: int
    state: list[int]
    """His wounds come first."""

    @property
    def stands(self) -> bool:
        return self.state[0] > 0


class _Story:
    def __init__(self, fight: Fight, table: OutcomeTable, rng: np.random.Generator) -> None:
        self._fight, self._table, self._rng, self._rules = fight, table, rng, gang_rules(fight.terms)
        self._gangs, self._clusters = (fight.a, fight.b), Clusters(table)
        self._men = [self._line_up(side) for side in (A, B)]
        self._start = fight.terms.start
        self._morale = [rules.morale(gang.size, gang.nerve, self._rules) for gang in self._gangs]
        self.lines = [table.exchange.key] if table.exchange.key else []
        for name, men in zip(_NAMES, self._men, strict=True):
            self.lines.append(f"{name} lines up: {'; '.join(f'{man.tag} {man.name}' for man in men)}.")

    def _line_up(self, side: int) -> list[_Man]:
        names: dict[int, list[str]] = {}
        for member in sorted(self._gangs[side].members):
            names.setdefault(member.kind, []).extend([member.name] * member.number)
        line = [(kind, names[kind].pop()) for kind in self._gangs[side].line]
        if self._rules.order == "random":
            line = [line[place] for place in self._rng.permutation(len(line))]
        return [
            _Man(f"{_NAMES[side]}{place}", name, kind, self._table.starts[side][kind].tolist())
            for place, (kind, name) in enumerate(line, start=1)
        ]

    @property
    def _standing(self) -> tuple[int, int]:
        return len(self._men[A]), len(self._men[B])

    def _exchange(self, pairing: Pairing, number: int) -> None:
        a, b = men = self._men[A][pairing.fighters[A]], self._men[B][pairing.fighters[B]]
        if not (a.stands and b.stands):
            idle, out = (a, b) if a.stands else (b, a)
            self.lines.append(f"  {idle.tag} has nobody to fight: {out.tag} is already out.")
            return
        fighters, state = (a.kind, b.kind + self._table.offsets[B]), joined(np.array(a.state), np.array(b.state))
        now = self._table.moment(self._start, number, pairing.place)
        following, lines = self._table.exchange.tell(*fighters, state.tolist(), now, (a.tag, b.tag), self._rng)
        a.state, b.state = (own.tolist() for own in parted(np.array(following)))
        if number != BUSHWHACK_ROUND:
            many, wave, _ = pairing.place
            ganging_up = f": {men[many].tag} gangs up, as attacker {wave + 1}" if many is not None and wave else ""
            lines.insert(0, f"{a.tag} against {b.tag}{ganging_up}")
        lines += [f"  {man.tag} is knocked out." for man in men if not man.stands]
        self.lines += [f"  {line}" for line in lines]

    def _round(self, number: int) -> None:
        a, b = self._standing
        self.lines.append("The bushwhack" if number == BUSHWHACK_ROUND else f"Round {number}: {a} against {b}")
        pairings = rules.pairings(self._standing, self._rules, bushwhack=number == BUSHWHACK_ROUND)
        for pairing in pairings:
            self._exchange(pairing, number)
        for men in self._men:
            waiting = [man.tag for man in men[len(pairings) :]]
            if waiting:
                self.lines.append(f"  {words.listed(waiting)} must wait, with no room to attack.")
        self._men = [[man for man in men if man.stands] for men in self._men]

    def _testing(self) -> list[int]:
        return [side for side in (A, B) if self._standing[side] <= self._morale[side].tests_from]

    def _flees(self) -> int | None:
        dice, failed = Dice.parse(NERVE_DICE), []
        for side in self._testing():
            gang, faces = self._gangs[side], self._rng.integers(1, dice.sides + 1, dice.count).tolist()
            fails = rules.fails_test(sum(faces), gang.nerve)
            if fails:
                failed.append(side)
            self.lines.append(
                f"  {_NAMES[side]} has lost {gang.size - self._standing[side]} of {gang.size}, and rolls "
                f"[{' '.join(map(str, faces))}] against nerve {gang.nerve}: it {'fails' if fails else 'holds'}."
            )
        if len(failed) == 2:
            self.lines.append("  Both have failed, so neither flees.")
        return failed[0] if len(failed) == 1 else None

    def _can_end(self) -> bool:
        """Say whether one gang alone can still flee, or anybody can still fall."""
        a_fails, b_fails = (self._morale[side].fails if side in self._testing() else 0.0 for side in (A, B))
        b_flees, a_flees, _ = rules.rout_chances(a_fails, b_fails)
        if a_flees or b_flees:
            return True
        a, b = self._line(A), self._line(B)
        many, attackers, defenders = (A, a, b) if len(a) >= len(b) else (B, b, a)
        for place, defender in enumerate(defenders):
            his_attackers = attackers[place :: len(defenders)][: self._rules.most_attackers]
            if self._clusters.can_fall(many, defender + his_attackers):
                return True
        return False

    def _line(self, side: int) -> str:
        """Return those who stand, as the exact solver writes them."""
        men = self._men[side]
        return "".join(self._clusters.man(self._table.status(side, man.kind, man.state), man.state[0]) for man in men)

    def _victory(self, winner: int, how: str) -> str:
        standing = f"{self._standing[winner]} of {self._gangs[winner].size} standing"
        return f"{_NAMES[1 - winner]} {how}: {_NAMES[winner]}'s victory, with {standing}."

    def ending(self) -> str:
        """Play the fight out, adding to the lines, and say how it ended."""
        terms, latest_fall = self._fight.terms, 0
        for number in range(first_round(terms.start), LONGEST_STORY + 1):
            if opening := _OPENINGS.get(Moment.of(terms.start, number).opening):
                self.lines.append(opening)
            before = self._standing
            self._round(number)
            if self._standing != before:
                latest_fall = number
            if not any(self._standing):
                return "Both gangs are wiped out, so nobody wins."
            if not all(self._standing):
                return self._victory(A if self._men[A] else B, "is wiped out")
            fleeing = None if number == BUSHWHACK_ROUND else self._flees()
            if fleeing is not None:
                return self._victory(1 - fleeing, "flees")
            if number == terms.max_rounds:
                return f"Undecided after {words.count(number, 'round')}."
            if number - latest_fall >= _QUIET and not self._can_end():
                return "Those who face each other can never knock anybody out, and nobody will flee: undecided."
            if len(self.lines) > _MOST_LINES:
                break
        return f"The fight goes on, but its story stops here, after {words.count(number, 'round')}."


def narrate(fight: Fight, table: OutcomeTable, rng: np.random.Generator) -> list[str]:
    story = _Story(fight, table, rng)
    ending = story.ending()
    return [*story.lines, ending]
