"""A designer's steps, rolled with real dice as the manual words them. It shares no code with the product.

Many fights are played side by side. A number is an array by fight, and a pool is one by (fight, die), with 0 for no
die. It knows the part of the language that the random games use. `steps_by_python` plays small games exactly.
"""

import ast
import operator
import re
from collections import defaultdict
from functools import cache, reduce
from itertools import pairwise

import numpy as np

from oracles.table import Dice, Fought

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Not: np.logical_not,
    ast.USub: operator.neg,
}


@cache
def parsed(text, mode="eval"):
    text = re.sub(r"\b(\d*)d(\d+)\b", lambda dice: f"sum(roll({dice[1] or 1}, {dice[2]}))", text.strip())
    return ast.parse(text, mode=mode).body


def as_pool(values):
    """A name that holds no pool yet is 0, and so reads as an empty one."""
    return values.reshape(len(values), -1) if values.size else np.zeros((len(values), 1), int)


def replaced(whole, at, part):
    """Return a copy of some numbers or pools, with others in the places `at`."""
    if whole.ndim == part.ndim == 1:
        whole = whole.copy()
        whole[at] = part
        return whole
    whole, part = as_pool(whole), as_pool(part)
    wider = np.zeros((len(whole), max(whole.shape[1], part.shape[1])), int)
    wider[:, : whole.shape[1]] = whole
    wider[at] = 0
    wider[at, : part.shape[1]] = part
    return wider


def sum_of_the_first(pool, how_many):
    """Return the sum of so many dice of each pool, from the left."""
    return (pool * (np.cumsum(pool > 0, axis=1) <= np.reshape(how_many, (-1, 1)))).sum(axis=1)


class Turn:
    """One side's turn at a step. It changes copies of the exchange's values. `at` picks out some of its fights."""

    def __init__(self, exchange, side):
        self.exchange, self.side = exchange, side
        self.values = {owner: own.copy() for owner, own in exchange.values.items()}
        self.values["own"] = exchange.zeros()

    def place_of(self, node):
        """Return whose value a name is (side 0, side 1, "shared" or this turn's "own"), and what it is called."""
        if isinstance(node, ast.Attribute):
            return (self.side if node.value.id == "me" else 1 - self.side), node.attr
        return ("shared" if node.id in self.exchange.game.shared else "own"), node.id

    def read(self, node, at):
        owner, name = self.place_of(node)
        if owner == "own" and name in self.exchange.constants:
            return np.full(at.size, self.exchange.constants[name])
        if name == "lost":
            return self.exchange.men[owner]["full"][at] - self.values[owner]["wounds"][at]
        total = self.values[owner][name][at]
        for amount, counts in self.exchange.additions[owner, name]:
            total[counts[at]] += self.value(parsed(str(amount)), at[counts[at]])
        return total

    def write(self, node, at, values):
        owner, name = self.place_of(node)
        if name == "wounds":
            values = np.minimum(values, self.exchange.men[owner]["full"][at])
        self.values[owner][name] = replaced(self.values[owner][name], at, values)

    def roll(self, at, dice, sides, reroll=0, explode=0, compound=0):
        fights, columns = self.exchange.fights[at], [np.zeros(at.size, int)]

        def die(where):
            faces = np.zeros(at.size, int)
            faces[where] = self.exchange.game.dice.roll(sides[where], fights[where])
            return faces

        for number in range(dice.max(initial=0)):
            face = die(number < dice)
            rolled_again = die((face > 0) & (face <= reroll))
            run = [np.where(rolled_again > 0, rolled_again, face)]
            goes_on_from = np.maximum(explode, compound)
            while (goes_on := (goes_on_from > 0) & (run[-1] >= goes_on_from)).any():
                run.append(die(goes_on))
            columns += [sum(run)] if np.any(compound) else run
        return np.array(columns).T

    def call(self, name, arguments, keywords, at):
        if name == "count":
            (test,) = arguments
            pool, number = as_pool(self.value(test.left, at)), self.value(test.comparators[0], at)
            return (OPERATORS[type(test.ops[0])](pool, number[:, None]) & (pool > 0)).sum(axis=1)
        first, *rest = (self.value(argument, at) for argument in arguments)
        match name:
            case "roll":
                return self.roll(at, first, *rest, **{one.arg: self.value(one.value, at) for one in keywords})
            case "sum":
                return as_pool(first).sum(axis=1)
            case "highest":
                return sum_of_the_first(-np.sort(-as_pool(first)), rest[0] if rest else 1)
            case "lowest":
                return sum_of_the_first(np.sort(as_pool(first)), rest[0] if rest else 1)
            case "abs":
                return abs(first)
        return reduce({"min": np.minimum, "max": np.maximum}[name], rest, first)

    def value(self, node, at):
        match node:
            case ast.Constant(number):
                return np.full(at.size, number)
            case ast.Name() | ast.Attribute():
                return self.read(node, at)
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](self.value(left, at), self.value(right, at))
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](self.value(operand, at)).astype(int)
            case ast.BoolOp(op, parts):
                return reduce(OPERATORS[type(op)], [self.value(part, at) for part in parts]).astype(int)
            case ast.Compare(left, ops, others):
                pairs = pairwise([self.value(part, at) for part in (left, *others)])
                holds = [OPERATORS[type(op)](*pair) for op, pair in zip(ops, pairs, strict=True)]
                return np.all(holds, axis=0).astype(int)
            case ast.IfExp(test, if_true, if_false):
                holds = self.value(test, at) != 0
                result = replaced(np.zeros(at.size, int), holds, self.value(if_true, at[holds]))
                return replaced(result, ~holds, self.value(if_false, at[~holds]))
            case ast.Subscript(ast.Name(name), index):
                chart = {int(number): entry for number, entry in self.exchange.game.rules[name].items()}
                entries = np.array([chart[number] for number in range(min(chart), max(chart) + 1)])
                return entries.take(self.value(index, at) - min(chart), mode="clip")
            case ast.Call(ast.Name(name), arguments, keywords):
                return self.call(name, arguments, keywords, at)
        raise NotImplementedError(ast.unparse(node))

    def run(self, lines, at):
        for line in lines if at.size else []:
            match line:
                case ast.Assign([target], value):
                    self.write(target, at, self.value(value, at))
                case ast.AugAssign(target, op, value):
                    amount = self.value(value, at)
                    if isinstance(op, ast.Sub) and self.place_of(target)[1] == "wounds":
                        amount = np.maximum(amount, 0)
                    self.write(target, at, OPERATORS[type(op)](self.read(target, at), amount))
                case ast.If(test, body, otherwise):
                    holds = self.value(test, at) != 0
                    self.run(body, at[holds])
                    self.run(otherwise, at[~holds])
                case ast.For(target, ast.Call(ast.Name("range"), [stop]), body):
                    times = self.value(stop, at)
                    for number in range(times.max()):
                        self.write(target, at[number < times], np.array([number]))
                        self.run(body, at[number < times])
                case ast.Expr(ast.Call(ast.Name("event"), [ast.Constant(name)])):
                    self.exchange.events[f"{'ab'[self.side]}_{name}"][at] = True
                case _:
                    raise NotImplementedError(ast.unparse(line))


class Exchange:
    """One exchange in each of some fights. `play` changes the `men`, who are A's and B's, and what they share."""

    def __init__(self, game, men, shared, number, start, facts=({}, {})):
        self.game, self.men, self.shared = game, men, shared
        self.fights, self.everywhere = men[0]["fight"], np.arange(len(men[0]))
        self.constants = {**game.rules, "first": int(number == 1), "true": 1, "false": 0}
        self.events = defaultdict(lambda: np.zeros(self.fights.size, bool))

        opening = start if number == 1 else "fair"
        roles = {"attacker": 1, "charging": opening == "charge"}, {"surprised": opening == "surprise"}
        self.values = {0: self.zeros(), 1: self.zeros(), "shared": self.zeros()}
        self.values["shared"].update(shared)
        for side, man in enumerate(men):
            for name, value in {**{stat: man[stat] for stat in game.stats}, **roles[side], **facts[side]}.items():
                self.values[side][name] = np.zeros(self.fights.size, int) + value

        self.additions = defaultdict(list)
        """By side and stat, the amounts that are added whenever it is read, each with the fights in which it counts."""
        for side in (0, 1):
            for stat, dice in game.dice_stats.items():
                self.additions[side, stat].append((dice, np.ones(self.fights.size, bool)))
        counting = [(side, name, self.counts(side, name)) for side in (0, 1) for name in game.conditional]
        for side, name, counts in counting:
            for stat, amount in game.traits[name].items():
                self.additions[side, stat].append((amount, counts))

    def zeros(self):
        return defaultdict(lambda: np.zeros(self.fights.size, int))

    def counts(self, side, trait):
        holds = Turn(self, side).value(parsed(self.game.traits[trait]["when"]), self.everywhere)
        return (holds != 0) & (self.men[side][f"has {trait}"] != 0)

    def act(self, step, acting):
        """Let each side take its turn where it is `acting`. Both start from the same values, and their changes add."""
        both_stand = (self.values[0]["wounds"] > 0) & (self.values[1]["wounds"] > 0)
        turns = [Turn(self, side) for side in (0, 1)]
        for turn, acts in zip(turns, acting, strict=True):
            turn.run(parsed(step["do"], "exec"), np.flatnonzero(acts & both_stand))
        for owner, values in self.values.items():
            by_a, by_b = (turn.values[owner] for turn in turns)
            for name in {*by_a, *by_b}:
                values[name] = by_a[name] + by_b[name] - values[name]
        for side, man in enumerate(self.men):
            self.values[side]["wounds"] = np.minimum(self.values[side]["wounds"], man["full"])

    def lead(self, step, both_play):
        """Return a number that is above 0 where A goes first, below 0 where B does, and 0 where they go together."""
        lead = np.zeros(self.fights.size, int)
        if "order" in step:
            at = np.flatnonzero(both_play & (self.values[0]["wounds"] > 0) & (self.values[1]["wounds"] > 0))
            a, b = (Turn(self, side).value(parsed(step["order"]), at) for side in (0, 1))
            lead[at] = a - b
            if step.get("ties") != "together":
                lead[at[a == b]] = self.game.dice.rng.choice([-1, 1], (a == b).sum())
        return lead

    def play(self, plays=lambda side, step: True):
        for step in self.game.steps:
            a_plays, b_plays = plays(0, step), plays(1, step)
            lead = self.lead(step, a_plays & b_plays)
            self.act(step, (a_plays & (lead >= 0), b_plays & (lead <= 0)))
            self.act(step, (lead < 0, lead > 0))
        for side, man in enumerate(self.men):
            for stat in self.game.stats:
                man[stat] = self.values[side][stat]
        self.shared.update({name: self.values["shared"][name] for name in self.shared})


def _note_the_endings(fought, a_stands, b_stands):
    fought.happened.update(a_victory=a_stands & ~b_stands, b_victory=b_stands & ~a_stands)
    fought.happened.update(both_fall=~a_stands & ~b_stands, undecided=a_stands == b_stands)


class Game:
    """`config` is a balance.toml as a dict, with bare defaults. A fighter is his own stats and his traits' names."""

    def __init__(self, config, seed, count):
        self.count, self.dice = count, Dice(np.random.default_rng(seed), count)
        self.steps, self.rules = config["steps"], config.get("rules", {})
        self.shared, self.traits = config.get("shared", {}), config.get("traits", {})
        self.conditional = [name for name, trait in self.traits.items() if "when" in trait]
        self.dice_stats = {name: value for name, value in config["stats"].items() if isinstance(value, str)}
        self.stats = {"wounds": 1, **config["stats"], **dict.fromkeys(self.dice_stats, 0)}

    def man(self, stats, traits):
        """Return one fighter, with a record for each fight."""
        values = {**self.stats, **stats}
        for name in set(traits) - set(self.conditional):
            values |= {stat: values[stat] + amount for stat, amount in self.traits[name].items()}
        values |= {f"has {name}": name in traits for name in self.conditional}
        values |= {"full": values["wounds"], "fight": np.arange(self.count)}
        man = np.zeros(self.count, [(name, int) for name in values])
        for name, value in values.items():
            man[name] = value
        return man

    def duels(self, a, b, start="fair", max_rounds=1000):
        fought, men = Fought(self.count), [self.man(*a), self.man(*b)]
        shared = {name: np.full(self.count, value) for name, value in self.shared.items()}
        left = np.array([man["wounds"] for man in men])
        fought.wounds.append(left.copy())
        for number in range(1, max_rounds + 1):
            exchange = Exchange(self, men, shared, number, start)
            exchange.play()
            fought.rounds[exchange.fights] = number
            left[:, exchange.fights] = [man["wounds"] for man in men]
            fought.wounds.append(left.copy())
            if number == 1:
                fought.happened.update(exchange.events)
                for side, foe in zip("ab", men[::-1], strict=True):
                    fought.happened[f"{side}_ko"] = foe["wounds"] <= 0
                    fought.happened[f"{side}_wound"] = foe["wounds"] < foe["full"]
            going = (men[0]["wounds"] > 0) & (men[1]["wounds"] > 0)
            if not going.any():
                break
            men, shared = [man[going] for man in men], {name: values[going] for name, values in shared.items()}
        _note_the_endings(fought, *(left > 0))
        fought.dice = self.dice.rolled
        return fought

    def _wave(self, lines, many, sizes, wave, number, start, most_attackers):
        """Play a wave's exchanges in the fights in which the side `many` has more men. `sizes` are 0 in the others."""
        few = 1 - many
        fight, faced = np.nonzero(lines[few]["wounds"] > 0)
        attacking, foes = np.minimum(sizes[many], most_attackers * sizes[few])[fight], sizes[few][fight]
        place = wave * foes + faced
        fight, faced, place, attacking, foes = (
            one[place < attacking] for one in (fight, faced, place, attacking, foes)
        )
        places = {many: (fight, place), few: (fight, faced)}
        facts = {many: {"helpers": wave}, few: {"outnumbered": faced + foes < attacking}}
        is_his_turn = {"each": True, "first": wave == 0, "last": place + foes >= attacking}

        men = [lines[side][places[side]] for side in (0, 1)]
        shared = {name: np.full(fight.size, value) for name, value in self.shared.items()}
        exchange = Exchange(self, men, shared, number, start, facts)
        exchange.play(lambda side, step: side == many or is_his_turn[step["against"]])
        for side in (0, 1):
            lines[side][places[side]] = men[side]

    def gang_fights(self, a, b, start="fair", max_rounds=1000, most_attackers=3):
        """The gangs line up as listed, and every step has its `against`. A line is by (fight, place)."""
        lines = [np.stack([self.man(*one) for one in gang], axis=1) for gang in (a, b)]
        for number in range(1, max_rounds + 1):
            sizes = np.array([(line["wounds"] > 0).sum(axis=1) for line in lines])
            for many, has_more in enumerate([sizes[0] >= sizes[1], sizes[1] > sizes[0]]):
                for wave in range(most_attackers):
                    self._wave(lines, many, sizes * has_more, wave, number, start, most_attackers)
            lines = [np.take_along_axis(line, np.argsort(line["wounds"] <= 0, kind="stable"), 1) for line in lines]
        fought = Fought(self.count)
        _note_the_endings(fought, *((line["wounds"] > 0).any(axis=1) for line in lines))
        return fought
