"""A designer's steps, played over every way that their dice can fall, as the manual words them.

Unlike the product, it hands their text to Python. `die(sides)` rolls one die, so a caller may try every way.
"""

import ast
import copy
import operator
import random
import re
from collections import Counter, defaultdict
from types import SimpleNamespace


class Pool:
    def __init__(self, faces=()):
        self.faces = sorted(faces)

    def __add__(self, other):
        return Pool(self.faces + other.faces)


for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    _compare = getattr(operator, _name)
    setattr(Pool, f"__{_name}__", lambda pool, number, compare=_compare: [compare(face, number) for face in pool.faces])


class _InPython(ast.NodeTransformer):
    def visit_BoolOp(self, node):
        return ast.Call(ast.Name("bool", ast.Load()), [self.generic_visit(node)], [])

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub) and getattr(node.target, "attr", "") == "wounds":
            node.value = ast.Call(ast.Name("max", ast.Load()), [node.value, ast.Constant(0)], [])
        return node

    def visit_Call(self, node):
        """A name that holds no pool yet is 0, and reads as an empty pool."""
        self.generic_visit(node)
        test = node.args[0] if node.args else None
        if node.func.id == "count" and isinstance(test, ast.Compare) and len(test.ops) == 2:
            ends = [ast.Constant(type(op).__name__) for op in test.ops]
            return ast.Call(ast.Name("between", ast.Load()), [test.left, *test.comparators, *ends], [])
        if node.func.id == "count" and isinstance(test, ast.Compare):
            test.left = ast.Call(ast.Name("as_pool", ast.Load()), [test.left], [])
        return node


def _between(left, pool, right, *ops):
    first, second = ({"Lt": operator.lt, "LtE": operator.le, "Gt": operator.gt, "GtE": operator.ge}[op] for op in ops)
    return sum(first(left, face) and second(face, right) for face in pool.faces)


def _compiled(text, mode):
    text = re.sub(r"\b(\d*)d(\d+)\b", lambda dice: f"sum(roll({dice[1] or 1}, {dice[2]}))", text.strip())
    return compile(ast.fix_missing_locations(_InPython().visit(ast.parse(text, mode=mode))), "step", mode)


class _Chart:
    def __init__(self, entries):
        self.entries = {int(number): entry for number, entry in entries.items()}

    def __getitem__(self, number):
        return self.entries[min(max(number, min(self.entries)), max(self.entries))]


class _Seen:
    """A fighter as one turn sees him."""

    def __init__(self, man, values, roll):
        vars(self).update(man=man, values=values, roll=roll)

    def __getattr__(self, name):
        if name == "lost":
            return self.man.full - self.values["wounds"]
        total = self.values.get(name, 0) + self.man.bonus[name]
        return total + sum(sum(self.roll(*dice).faces) for dice in self.man.dice[name] + self.man.more_dice[name])

    def __setattr__(self, name, value):
        self.values[name] = min(int(value), self.man.full) if name == "wounds" else int(value)


def _add(amounts, numbers, dice):
    for stat, amount in amounts.items():
        if isinstance(amount, str):
            count, sides, bonus = re.fullmatch(r"(\d+)d(\d+)([+-]\d+)?", amount).groups()
            dice[stat].append((int(count), int(sides)))
            amount = int(bonus or 0)
        numbers[stat] += amount


class Game:
    """`config` is a balance.toml as a dict, with bare defaults. A fighter is his own stats and his traits' names."""

    def __init__(self, config, die):
        self.config, self.die = config, die
        self.steps = [
            (
                _compiled(step["do"], "exec"),
                _compiled(step["order"], "eval") if "order" in step else None,
                step.get("ties"),
            )
            for step in config["steps"]
        ]
        self.whens = {
            name: _compiled(one["when"], "eval") for name, one in config.get("traits", {}).items() if "when" in one
        }
        self.rules = {
            name: _Chart(one) if isinstance(one, dict) else one for name, one in config.get("rules", {}).items()
        }
        self.rules |= config.get("dice", {})

    def _die(self, sides):
        """`sides` is their number, or the list of the faces."""
        return sides[self.die(len(sides)) - 1] if isinstance(sides, list) else self.die(sides)

    def roll(self, dice, sides, reroll=0):
        faces = []
        for _ in range(dice):
            face = self._die(sides)
            faces.append(self._die(sides) if reroll and face <= reroll else face)
        return Pool(faces)

    def man(self, stats, traits):
        man = SimpleNamespace(stats=Counter(), dice=defaultdict(list), traits=traits)
        _add({"wounds": 1, **self.config["stats"], **stats}, man.stats, man.dice)
        for name in (name for name in traits if name not in self.whens):
            _add(self.config["traits"][name], man.stats, man.dice)
        man.full = man.stats["wounds"]
        return man

    def _names(self, side, values, shared):
        def as_pool(pool):
            return pool if isinstance(pool, Pool) else Pool()

        names = defaultdict(int, self.rules | shared)
        names.update(bool=bool, min=min, max=max, abs=abs, range=range, roll=self.roll, as_pool=as_pool)
        names.update(first=self.first, true=1, false=0, event=lambda name: self.events.add(f"{'ab'[side]}_{name}"))
        names["count"] = lambda of, symbol="": " ".join(as_pool(of).faces).split().count(symbol) if symbol else sum(of)
        names["between"] = lambda left, pool, *rest: _between(left, as_pool(pool), *rest)
        names["matches"] = lambda pool: max(Counter(as_pool(pool).faces).values(), default=0)
        names["sum"] = lambda pool: sum(as_pool(pool).faces)
        names["highest"] = lambda pool, dice=1: sum(as_pool(pool).faces[::-1][: max(dice, 0)])
        names["lowest"] = lambda pool, dice=1: sum(as_pool(pool).faces[: max(dice, 0)])
        names["me"], names["foe"] = (_Seen(self.men[who], values[who], self.roll) for who in (side, 1 - side))
        return names

    def _act(self, code, sides):
        changes = Counter()
        for side in sides:
            values = [dict(own) for own in self.values]
            exec(code, {}, names := self._names(side, values, self.shared))
            for who in (0, 1):
                changes.update({(who, name): value - self.values[who][name] for name, value in values[who].items()})
            changes.update({(None, name): names[name] - value for name, value in self.shared.items()})
        for (who, name), change in changes.items():
            (self.shared if who is None else self.values[who])[name] += change
        for man, values in zip(self.men, self.values, strict=True):
            values["wounds"] = min(values["wounds"], man.full)
        return all(values["wounds"] > 0 for values in self.values)

    def _turns(self, order, ties):
        if order is None:
            return [(0, 1)]
        a, b = (eval(order, {}, self._names(side, self.values, self.shared)) for side in (0, 1))
        if a == b and ties == "together":
            return [(0, 1)]
        return [(0,), (1,)] if a > b or (a == b and self.die(2) == 1) else [(1,), (0,)]

    def exchange(self, men, shared, first, facts, plays=lambda side, step: True):
        """It changes the men and the shared values, and gives the events."""
        self.men, self.shared, self.first, self.events = men, shared, first, set()
        self.values = [Counter({**man.stats, **own}) for man, own in zip(men, facts, strict=True)]
        for man in men:
            man.bonus, man.more_dice = Counter(), defaultdict(list)
        counting = [
            [
                name
                for name in man.traits
                if name in self.whens and eval(self.whens[name], {}, self._names(side, self.values, shared))
            ]
            for side, man in enumerate(men)
        ]
        for man, names in zip(men, counting, strict=True):
            for name in names:
                _add(
                    {stat: amount for stat, amount in self.config["traits"][name].items() if stat != "when"},
                    man.bonus,
                    man.more_dice,
                )
        for (code, order, ties), step in zip(self.steps, self.config["steps"], strict=True):
            playing = tuple(side for side in (0, 1) if plays(side, step))
            turns = self._turns(order, ties) if len(playing) == 2 else [playing]
            if not all(self._act(code, sides) for sides in turns):
                break
        for man, values in zip(men, self.values, strict=True):
            man.stats = Counter({name: values[name] for name in man.stats})
        return self.events

    def duel(self, a, b, start="fair", max_rounds=1000):
        """What happened, as the names of columns, and how many rounds it took."""
        men, shared = [self.man(*a), self.man(*b)], dict(self.config.get("shared", {}))
        for number in range(1, max_rounds + 1):
            opening = start if number == 1 else "fair"
            facts = {"attacker": 1, "charging": int(opening == "charge")}, {"surprised": int(opening == "surprise")}
            events = self.exchange(men, shared, number == 1, facts)
            stands = [man.stats["wounds"] > 0 for man in men]
            if number == 1:
                happened = events | {f"{'ba'[side]}_ko" for side in (0, 1) if not stands[side]}
                happened |= {f"{'ba'[side]}_wound" for side, man in enumerate(men) if man.stats["wounds"] < man.full}
            if not all(stands):
                ending = {"a_victory"} if stands[0] else {"b_victory"} if stands[1] else {"undecided", "both_fall"}
                return happened | ending, number
        return happened | {"undecided"}, max_rounds

    def _from(self, men, shared, opening, first):
        """Return a `play` of one exchange, for `every_way`. It gives the men and the shared values that follow."""
        facts = {"attacker": 1, "charging": int(opening == "charge")}, {"surprised": int(opening == "surprise")}

        def play(die):
            self.die = die
            after, shared_after = [copy.copy(man) for man in men], dict(shared)
            self.exchange(after, shared_after, first, facts)
            return after, shared_after

        return play

    def chances_of_endings(self, a, b, start, max_rounds, most):
        """The exact chance of each ending, or None if the dice of some exchange can fall in more than `most` ways."""
        going = [([self.man(*a), self.man(*b)], dict(self.config.get("shared", {})), 1.0)]
        endings, ways_from = Counter(), {}
        for number in range(1, max_rounds + 1):
            following = {}
            for men, shared, chance in going:
                state = _state(men, shared), number == 1
                if state not in ways_from:
                    play = self._from(men, shared, start if number == 1 else "fair", number == 1)
                    ways_from[state] = every_way(play, most)
                if ways_from[state] is None:
                    return None
                for (after, shared_after), share in ways_from[state]:
                    a_stands, b_stands = (man.stats["wounds"] > 0 for man in after)
                    if a_stands and b_stands:
                        following.setdefault(_state(after, shared_after), [after, shared_after, 0])[2] += chance * share
                    else:
                        endings["a_victory" if a_stands else "b_victory" if b_stands else "both_fall"] += chance * share
            going = list(following.values())
        return endings

    def _pairing(self, men, number, start, many, wave, attackers):
        opening = start if number == 1 else "fair"
        facts = {"attacker": 1, "charging": int(opening == "charge")}, {"surprised": int(opening == "surprise")}
        facts[many]["helpers"], facts[1 - many]["outnumbered"] = wave, int(attackers > 1)

        def plays(side, step):
            return side == many or {"each": True, "first": wave == 0, "last": wave == attackers - 1}[step["against"]]

        self.exchange(men, dict(self.config.get("shared", {})), number == 1, facts, plays)

    def gang_fight(self, a, b, start="fair", max_rounds=1000, most_attackers=3):
        """The names of the columns that happened, with the gangs lined up as listed. Every step has its `against`."""
        lines = [[self.man(*one) for one in gang] for gang in (a, b)]
        for number in range(1, max_rounds + 1):
            many = int(len(lines[1]) > len(lines[0]))
            few = lines[1 - many]
            attacking = lines[many][: most_attackers * len(few)]
            for place, man in enumerate(attacking):
                wave, faced = divmod(place, len(few))
                if few[faced].stats["wounds"] > 0:
                    men = [man, few[faced]] if many == 0 else [few[faced], man]
                    self._pairing(men, number, start, many, wave, len(attacking[faced :: len(few)]))
            lines = [[man for man in line if man.stats["wounds"] > 0] for line in lines]
            if not all(lines):
                return {"a_victory"} if lines[0] else {"b_victory"} if lines[1] else {"undecided", "both_fall"}
        return {"undecided"}


def _state(men, shared):
    return *(tuple(sorted(man.stats.items())) for man in men), tuple(sorted(shared.items()))


def _likely_ways(play, tries=8):
    """One over the chance of a random way is, on average, the number of ways (Knuth, 1975)."""
    rng, ways = random.Random(0), []

    def die(sides):
        ways[-1] *= sides
        return rng.randint(1, sides)

    for _ in range(tries):
        ways.append(1)
        play(die)
    return sum(ways) / tries


def every_way(play, most):
    """Each result of `play(die)` with its chance, or None if there seem to be over `most` ways for the dice to fall."""
    if _likely_ways(play) > most:
        return None
    waiting, found = [()], []
    while waiting:
        faces, chance = list(waiting.pop()), [1.0, 0]

        def die(sides, faces=faces, chance=chance):
            if chance[1] == len(faces):
                waiting.extend((*faces, face) for face in range(2, sides + 1))
                faces.append(1)
            chance[:] = chance[0] / sides, chance[1] + 1
            return faces[chance[1] - 1]

        found.append((play(die), chance[0]))
        if len(found) + len(waiting) > most:
            return None
    return found
