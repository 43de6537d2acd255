"""Random games that use the whole language of steps."""

import tomli_w

from analyzer import InputError, load
from support.helpers import write

COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


class _Writer:
    def __init__(self, rng, explodes, gangs):
        self.gangs = gangs
        self.rng, self.explodes, self.notes, self.own, self.pools = rng, explodes, [], [], []

    def one_of(self, *ways):
        way = self.rng.choice(ways)
        return way() if callable(way) else way

    def small(self):
        """From 0 to 2."""
        return self.one_of("1", "1", "2", lambda: f"{self.name()} % 3")

    def roll(self):
        options = self.one_of("", "", ", reroll=1", lambda: f", reroll={self.small()}")
        options += self.one_of("", ", explode=3", ", compound=3") if self.explodes else ""
        return f"roll({self.small()}, {self.one_of('3', '3', lambda: f'3 + {self.small()}')}{options})"

    def pool(self):
        return self.one_of(self.roll, *self.pools * 3, lambda: f"({self.roll()} if {self.name()} else {self.roll()})")

    def name(self):
        stats = ["skill", "luck", "wounds", "lost", "attacker", "charging", "surprised", *self.notes * 3]
        stats += ["helpers", "outnumbered"] if self.gangs else []
        plain = ["first", "edge", "gap", "1", "2", "true", *self.own * 3]
        return self.one_of(
            lambda: f"{self.one_of('me', 'foe')}.{self.rng.choice(stats)}", lambda: self.rng.choice(plain)
        )

    def dice(self):
        return self.one_of(
            "d2",
            "d3",
            "2d2",
            "me.damage",
            lambda: f"count({self.pool()} {self.rng.choice(COMPARISONS)} {self.one_of('2', self.name)})",
            lambda: f"{self.one_of('sum', 'highest', 'lowest')}({self.pool()})",
            lambda: f"{self.one_of('highest', 'lowest')}({self.pool()}, {self.small()})",
        )

    def number(self, depth=2, dice=True):
        if not depth:
            return self.dice() if dice and self.rng.random() < 0.25 else self.name()

        def part():
            return self.number(self.rng.randrange(depth), dice)

        return self.one_of(
            part,
            lambda: f"({part()} {self.rng.choice(['+', '+', '-', '*', *COMPARISONS])} {part()})",
            lambda: f"(({part()} + 0) {self.one_of('and', 'or')} ({part()} + 0))",
            lambda: f"({part()} {self.one_of('//', '%')} {self.one_of('2', '-2', lambda: f'(1 + abs({part()}))')})",
            lambda: f"({part()} {self.one_of('<', '<=')} {part()} {self.one_of('<=', '!=')} {part()})",
            lambda: f"({part()} if {part()} else {part()})",
            lambda: f"{self.one_of('min', 'max')}({part()}, {part()})",
            lambda: f"({self.one_of('not ', '-')}{part()})",
            lambda: f"table[{part()}]",
        )

    def named(self, names, name, line):
        names.append(name)
        return [line]

    def lines(self, ordered, depth=2):
        def inner():
            return [f"    {line}" for line in self.lines(ordered, depth - 1)]

        who, number = self.one_of("me", "foe"), self.number
        ways = [
            lambda: [f"foe.wounds -= {number()}"],
            lambda: [f"{who}.wounds {self.rng.choice(['+=', '-=', '='][: 2 + ordered])} {number(1)}"],
            lambda: [f"me.luck {self.one_of('=', '*=')} {number()} % 2"],
            lambda: self.named(self.own, "x", f"x {self.one_of('=', '=', '+=', '*=')} {number()}"),
            lambda: self.named(self.notes, "n", f"me.n {self.one_of('=', '+=')} {number()}"),
            lambda: self.named(self.pools, "p", f"p = {self.roll()}"),
            lambda: [f'event("{self.one_of("hit", "miss")}")'],
        ]
        if not self.gangs:
            ways.append(lambda: [f"gap += ({number(1)}) * (gap == 0) % 2", "gap -= gap > 1"])
        if depth:
            ways += 2 * [
                lambda: [f"if {number()}:", *inner()],
                lambda: [f"if {number()}:", *inner(), f"elif {number(1)}:", *inner(), "else:", *inner()],
                lambda: [*self.named(self.own, "i", f"for i in range({self.small()}):"), *inner()],
            ]
        return [line for _ in range(self.rng.randint(1, 1 + depth)) for line in self.one_of(*ways)]

    def step(self, last):
        step, self.own, self.pools = {}, [], []
        if self.rng.random() < 0.5:
            step = {"order": self.number(1), "ties": self.one_of("toss", "together")}
        if self.gangs:
            step["against"] = self.one_of("first", "last", "each")
        lines = self.lines(step.get("ties") == "toss", self.rng.randint(0, 2))
        used = [*dict.fromkeys(self.own), *["highest(p) - count(p >= 2)"][: len(self.pools)]]
        used += ["me.n", "d2"][not self.notes :] if last else []
        return step | {"do": "\n".join([*lines, *([f"foe.wounds -= ({' + '.join(used)}) % 3"] if used else [])])}


def game(rng, *, explodes=True, gangs=False):
    """A config, which is also written to balance.toml; two fighters for the oracle; and the same as text."""
    while True:
        writer = _Writer(rng, explodes, gangs)
        config = {
            "stats": {"skill": 1, "luck": 0, "damage": "1d2", "wounds": 3},
            "rules": {"edge": 2, "table": {"-1": 2, "0": 0, "1": 1, "2": -1}},
            "shared": {"gap": 0},
            "traits": {
                "keen": {"skill": 1, "damage": "1d2-1", "when": writer.number(1, dice=False)},
                "tough": {"wounds": 1},
            },
        }
        count = rng.randint(1, 3)
        config["steps"] = [writer.step(number == count - 1) for number in range(count)]
        try:
            load(write("balance.toml", tomli_w.dumps(config)))
        except InputError:  # Its notes are out of order, say.
            continue
        men = [
            (
                {"skill": rng.randint(0, 3), "wounds": rng.randint(2, 4)},
                rng.sample(["keen", "tough"], rng.randint(0, 2)),
            )
            for _ in "ab"
        ]
        texts = [" ".join([*(f"{stat}={value}" for stat, value in stats.items()), *traits]) for stats, traits in men]
        return config, men, texts
