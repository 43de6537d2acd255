"""From checked steps to a program. Here are the rules of an exchange: who acts when, and how changes are added."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import count, takewhile
from typing import Any, NamedTuple

from analyzer.dice.readings import SUM
from analyzer.errors import quote
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.steps import checks, program, syntax
from analyzer.mechanics.steps.checks import FACTS, FIRST, LOST, WOUNDS, Checked, Declared, Step
from analyzer.mechanics.steps.program import Assign, Block, Draw, Expression, If, Names, Operation, Turn, While
from analyzer.mechanics.steps.syntax import KEPT, ME, Call, Name, Node, Statement
from analyzer.model.matchups import A, B

MOST_LOOPS = 1000
"""Times round a loop. Those of loops inside each other are multiplied."""
FULL, ORDER = "full wounds", "order"
HURT = ("A is hurt", "B is hurt")
"""The names that say who has lost a wound in this exchange, whatever healed it."""

Change = tuple[int | None, str]
"""A fighter's stat or note, or with None a shared value."""
Changes = Mapping[Change, str]
"""The name of what one turn adds to each."""


def named(side: int | None, name: str) -> str:
    return name if side is None else f"{'ab'[side]}.{name}"


def part_name(side: int, part: Part) -> str:
    """Of a fighter's own amount. With no `when` and no dice, it is the stat as steps may have changed it."""
    if part == Part(part.stat):
        return named(side, part.stat)
    joins = "" if part.joins == "+" else f" ({part.joins})"
    return named(side, f"{part.stat} d{part.sides} {part.when}{joins}")


def event_name(side: int, event: str) -> str:
    return f"{'ab'[side]}_{event} happens"


def _joined(op: str, expressions: Iterable[Expression]) -> Expression:
    return reduce(lambda one, other: (op, one, other), expressions)


class Skips(NamedTuple):
    """The steps that an outnumbered fighter does not play in one exchange."""

    side: int = A
    against: frozenset[str] = frozenset()
    """The steps with one of these as their `against`."""


NO_SKIPS = Skips()


class Program(NamedTuple):
    traits: list[Operation]
    """Before the exchange, they add the traits whose `when` holds. They roll nothing."""
    conditions: Mapping[tuple[int, str], str]
    """By side and `when`, the name that says whether he has such a trait and it counts."""
    steps: list[Operation]
    state: list[str]
    """The names of the numbers of a state, in order."""
    events: Mapping[str, str]
    """By column, the name that says whether it happened."""
    inputs: Names
    """Of `steps`."""


class _Game:
    """What all the turns of an exchange share."""

    def __init__(
        self,
        checked: Checked,
        declared: Declared,
        rules: Mapping[str, Any],
        parts: Sequence[Part],
        events: bool,
        marks_the_hurt: bool,
        skips: Skips,
    ) -> None:
        self.checked, self.declared, self.rules, self.parts, self.with_events = checked, declared, rules, parts, events
        self.marks_the_hurt, self.skips = marks_the_hurt, skips
        self._numbers: Iterator[int] = count()

    def fresh(self, name: str = "") -> str:
        return f"{name} #{next(self._numbers)}"

    def in_force(self, side: int, stat: str, sides: int) -> str:
        """The name of a stat's number, or of its number of such dice, with the traits that count."""
        conditional = any(part[:2] == (stat, sides) and part.when != ALWAYS for part in self.parts)
        return part_name(side, Part(stat, sides)) + " with traits" * conditional


class _Turn:
    """One fighter's part of one step. His changes are kept apart, and what he reads has them added."""

    def __init__(self, game: _Game, side: int, place: Callable[[int], str], *, with_traits: bool = True) -> None:
        self._game, self._side, self._place, self._with_traits = game, side, place, with_traits
        self._own: dict[tuple[str, str], str] = {}
        self.changes: dict[Change, str] = {}
        self._line, self._loops = 1, list[str]()

    def _subject(self, name: Name) -> Change | None:
        if name.who in ("", KEPT):
            return (None, name.name) if not name.who and name.name in self._game.declared.shared else None
        return self._side if name.who == ME else 1 - self._side, name.name

    def _local(self, name: Name) -> str:
        return self._own.setdefault((name.who, name.name), self._game.fresh(name.name))

    def _change(self, subject: Change) -> str:
        return self.changes.setdefault(subject, self._game.fresh(subject[1]))

    def _current(self, subject: Change) -> Expression:
        return ("+", named(*subject), self.changes[subject]) if subject in self.changes else named(*subject)

    def _draw(self, into: list[Operation], how: str, args: Sequence[Expression], reading: str, target: str = "") -> str:
        into.append(Draw(target := target or self._game.fresh(), how, tuple(args), reading, place=self._here))
        return target

    @property
    def _here(self) -> str:
        return self._place(self._line)

    def _assign(self, into: list[Operation], target: str, value: Expression) -> str:
        into.append(Assign(target, value, place=self._here))
        return target

    def _name(self, name: Name, into: list[Operation]) -> Expression:
        game = self._game
        if (subject := self._subject(name)) is None:
            return FIRST if name[:2] == ("", FIRST) else game.rules.get(name.name, self._local(name))
        side, stat = subject
        if side is not None and stat == LOST:
            return "-", named(side, FULL), self._current((side, WOUNDS))
        if side is None or stat in FACTS or subject in self.changes or not self._with_traits:
            return self._current(subject)
        value: Expression = game.in_force(side, stat, 0)
        for sides in sorted({part.sides for part in game.parts if part.stat == stat} - {0}):
            dice = game.in_force(side, stat, sides), sides, 0, 0, 0, 0
            value = "+", value, self._draw(into, program.FRESH, dice, SUM)
        return value

    def _either(self, node: Call, into: list[Operation], lower: Callable[[Node, list[Operation]], Any]) -> Any:
        """The test and the value either way, and the operations that each takes."""
        test, body, otherwise = self.value(node.args[0], into), list[Operation](), list[Operation]()
        return test, lower(node.args[1], body), lower(node.args[2], otherwise), body, otherwise

    def _hold(self, node: Node, into: list[Operation], target: str) -> None:
        assert isinstance(node, Call)
        if node.op == "roll":
            self._draw(into, program.HOLD, [self.value(arg, into) for arg in node.args], "", target)
        else:
            test, _, _, body, otherwise = self._either(node, into, lambda one, own: self._hold(one, own, target))
            into.append(If(self._game.fresh(), test, body, otherwise, place=self._here))

    def _read(self, node: Call, into: list[Operation]) -> str:
        pool, number = node.args
        if isinstance(pool, Call) and pool.op == "roll":
            return self._draw(into, program.FRESH, [self.value(arg, into) for arg in (*pool.args, number)], node.kind)
        held = self._local(pool) if isinstance(pool, Name) else self._game.fresh()
        if not isinstance(pool, Name):
            self._hold(pool, into, held)
        args = held, self.value(number, into)
        value = self._draw(into, program.READ, args, node.kind)
        self._draw(into, program.LEARN, (*args, value), node.kind, held)
        return value

    def value(self, node: Node, into: list[Operation]) -> Expression:
        """Dice are drawn by operations of their own, which are added `into` the list."""
        match node:
            case Name():
                return self._name(node, into)
            case Call("read"):
                return self._read(node, into)
            case Call("chart", (Name() as chart, entry)):
                return "chart", self._game.rules[chart.name], self.value(entry, into)
            case Call("keep", (Name() as kept, value)):
                return self._assign(into, self._local(kept), self.value(value, into))
            case Call("if"):
                test, one, other, body, otherwise = self._either(node, into, self.value)
                if not (body or otherwise):
                    return "if", test, one, other
                result = self._assign(body, self._game.fresh(), one)
                self._assign(otherwise, result, other)
                into.append(If(self._game.fresh(), test, body, otherwise, place=self._here))
                return result
            case Call(op, args):
                return op, *(self.value(arg, into) for arg in args)
        return node

    def _set(self, statement: Statement, into: list[Operation]) -> None:
        op, name = statement.op[0], statement.target
        if syntax.is_pool(statement.value):
            return self._hold(statement.value, into, self._local(name))
        value = self.value(statement.value, into)
        if (subject := self._subject(name)) is None:
            self._assign(into, self._local(name), value if op == "=" else (op, self._local(name), value))
        elif op in "+-":
            taken = op == "-" and bool(name.who) and name.name == WOUNDS
            self._assign(into, change := self._change(subject), (op, change, ("max", value, 0) if taken else value))
        else:
            value = value if op == "=" else ("*", self._current(subject), value)
            self._assign(into, self._change(subject), ("-", value, named(*subject)))
        if subject and name.who and name.name == WOUNDS and op != "-":
            lost = "-", named(subject[0], FULL), named(*subject)
            self._assign(into, self._change(subject), ("min", self._change(subject), lost))

    def _loop(self, statement: Statement, into: list[Operation]) -> None:
        fresh, body = self._game.fresh, list[Operation]()
        times = self._assign(into, fresh(), ("max", self.value(statement.value, into), 0))
        in_all = _joined("*", [("min", times, MOST_LOOPS + 1), *self._loops])
        limit = ("fail", ValueError(f"it loops over {MOST_LOOPS:,} times, which is the limit"))
        self._assign(into, times, ("if", (">", in_all, MOST_LOOPS), limit, times))
        done = self._assign(into, fresh(), 0)
        into.append(While(fresh(), ("<", done, times), body, place=self._here))
        self._assign(body, self._local(statement.target), done)
        self._assign(body, done, ("+", done, 1))
        for inner in _all(statement.body):  # What a later line changes, an earlier one sees the next time round.
            if inner.op.endswith("=") and (subject := self._subject(inner.target)):
                self._change(subject)
        self._loops.append(times)
        body += self.statements(statement.body)
        self._loops.pop()

    def statements(self, statements: Sequence[Statement]) -> list[Operation]:
        into: list[Operation] = []
        for statement in statements:
            self._line = statement.line
            if statement.op == "if":
                test, place = self.value(statement.value, into), self._here
                branches = self.statements(statement.body), self.statements(statement.otherwise)
                into.append(If(self._game.fresh(), test, *branches, place=place))
            elif statement.op == "for":
                self._loop(statement, into)
            elif statement.op != "event":
                self._set(statement, into)
            elif self._game.with_events:
                self._assign(into, event_name(self._side, statement.target.name), 1)
        return into

    def told(self, step: Step) -> Turn:
        assigned = (one for one in _all(step.do) if one.op.endswith("=") and not syntax.is_pool(one.value))
        own = {self._local(one.target): (None, one.target.name) for one in assigned if not self._subject(one.target)}
        return Turn(step.title, self._side, own | {name: subject for subject, name in self.changes.items()})


def _all(statements: Sequence[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from _all((*statement.body, *statement.otherwise))


_STANDING = (">", ("min", named(A, WOUNDS), named(B, WOUNDS)), 0)


def _turn(game: _Game, step: Step, side: int) -> tuple[Block, Changes]:
    turn = _Turn(game, side, lambda line: syntax.place(step.title, "do", line))
    return Block(turn.statements(step.do), turn.told(step)), turn.changes


def _added(game: _Game, step: Step, *turns: Changes) -> list[Operation]:
    """The changes of one turn or of two, with the wounds last."""
    operations: list[Operation] = []
    for side, name in sorted(dict.fromkeys(one for turn in turns for one in turn), key=lambda one: one[1] == WOUNDS):
        changes = [turn[side, name] for turn in turns if (side, name) in turn]
        value = _joined("+", [named(side, name), *changes])
        if side is not None and name == WOUNDS:
            value = "min", ("max", value, 0), named(side, FULL)
            if game.marks_the_hurt:
                losses = [("<", change, 0) for change in changes]
                operations.append(Assign(HURT[side], _joined("max", [HURT[side], *losses])))
        operations.append(Assign(named(side, name), value, place=f"step {quote(step.title)}"))
    return operations


def _in_order(game: _Game, step: Step, order: Node) -> list[Operation]:
    """A acts if he leads, then B, and then A if he did not. So three turns serve for either order."""
    operations, lead, place = list[Operation](), game.fresh(), syntax.place(step.title, ORDER, 1)
    ranks = game.fresh(ORDER), game.fresh(ORDER)
    for side, rank in enumerate(ranks):
        body: list[Operation] = []
        body.append(Assign(rank, _Turn(game, side, lambda line: place).value(order, body), place=place))
        operations.append(Block(body, Turn(step.title, side, {rank: (None, ORDER)})))
    (a, a_changes), (b, b_changes), (a_later, later_changes) = (_turn(game, step, side) for side in (A, B, A))
    standing = _STANDING if WOUNDS in step.changes else 1
    operations.append(Assign(lead, ("-", (">", *ranks), ("<", *ranks))))
    if step.together:
        spent = [*_added(game, step, a_changes), *(Assign(change, 0) for change in a_changes.values())]
        first, pending = [a, If(game.fresh(), (">", lead, 0), spent)], a_changes
    else:
        toss = [Draw(lead, program.COIN, (1, 2, 0, 0, 0, 0), SUM), Assign(lead, ("-", 3, ("*", lead, 2)))]
        operations.append(If(game.fresh(), ("==", lead, 0), toss))
        first, pending = [a, *_added(game, step, a_changes)], {}
    return [
        Block(operations),
        If(game.fresh(), (">=", lead, 0), first),
        If(game.fresh(), standing, [b, *_added(game, step, pending, b_changes)]),
        If(game.fresh(), ("*", ("<", lead, 0), standing), [a_later, *_added(game, step, later_changes)]),
    ]


def _step(game: _Game, step: Step) -> list[Operation]:
    if step.against in game.skips.against:
        alone, changes = _turn(game, step, 1 - game.skips.side)
        return [alone, *_added(game, step, changes)]
    if step.order is not None:
        return _in_order(game, step, step.order)
    (a, a_changes), (b, b_changes) = (_turn(game, step, side) for side in (A, B))
    return [a, b, *_added(game, step, a_changes, b_changes)]


def _steps(game: _Game, steps: Sequence[Step]) -> list[Operation]:
    """Up to the first step that may put a fighter out, and then the rest if both still stand."""
    upto = next((number for number, step in enumerate(steps) if WOUNDS in step.changes), len(steps)) + 1
    operations, wounds = [one for step in steps[:upto] for one in _step(game, step)], program.names_in(_STANDING)
    # What comes before the first look at anybody's wounds is the same at any wounds, and is solved once for all.
    blind = list(takewhile(lambda one: wounds.isdisjoint(program.needs([one])), operations))
    rest = [If(game.fresh(), _STANDING, _steps(game, steps[upto:]))] if steps[upto:] else []
    return [*([Block(blind)] if blind else []), *operations[len(blind) :], *rest]


def _with_traits(side: int, parts: Sequence[Part], conditions: Mapping[tuple[int, str], str]) -> Expression:
    """Return a stat's number, or its number of one kind of dice, with those of these parts whose `when` holds."""
    counting: dict[str, list[Expression]] = {"+": [], "min": [], "max": [], "off": []}
    for part in parts:
        counting[part.joins].append(("*", part_name(side, part), conditions[side, part.when]))
    terms = [part_name(side, Part(parts[0].stat, parts[0].sides)), *counting["+"]]
    terms += [_joined(best, counting[best]) for best in ("min", "max") if counting[best]]
    total = _joined("+", terms)
    if counting["off"]:
        total = "if", _joined("+", counting["off"]), 0, total
    return total


def _traits(game: _Game) -> tuple[list[Operation], dict[tuple[int, str], str]]:
    operations, conditions = list[Operation](), dict[tuple[int, str], str]()
    for side in (A, B):
        for when in dict.fromkeys(part.when for part in game.parts if part.when != ALWAYS):
            amounts = (("!=", part_name(side, part), 0) for part in game.parts if part.when == when)
            place, body = f"a trait's when, {quote(when)}", list[Operation]()
            turn = _Turn(game, side, lambda line, place=place: place, with_traits=False)  # type: ignore[misc]
            holds = turn.value(checks.condition(when, game.declared)[0], body)
            body.append(Assign(conditions.setdefault((side, when), game.fresh()), ("!=", holds, 0), place=place))
            operations.append(If(game.fresh(), _joined("+", amounts), body))
        for stat, sides in dict.fromkeys(part[:2] for part in game.parts if part.when != ALWAYS):
            conditional = [part for part in game.parts if part[:2] == (stat, sides) and part.when != ALWAYS]
            total = _with_traits(side, conditional, conditions)
            operations.append(Assign(game.in_force(side, stat, sides), total))
    return operations, conditions


def can_heal(checked: Checked) -> bool:
    """Return whether some step may give wounds back, as anything but `-=` can."""
    statements = (statement for step in checked.steps for statement in _all(step.do))
    return any(one.op in ("=", "+=", "*=") and one.target.name == WOUNDS for one in statements)


def lowered(
    checked: Checked,
    declared: Declared,
    rules: Mapping[str, Any],
    parts: Sequence[Part],
    *,
    with_events: bool,
    marks_the_hurt: bool = False,
    skips: Skips = NO_SKIPS,
) -> Program:
    """`parts` are all that some fighter has."""
    game = _Game(checked, declared, rules, parts, with_events, marks_the_hurt, skips)
    (traits, conditions), steps = _traits(game), _steps(game, checked.steps)
    own = [named(side, stat) for side in (A, B) for stat in checked.changed_stats]
    state = [named(A, WOUNDS), named(B, WOUNDS), *own, *checked.changed_shared]
    if marks_the_hurt:
        state += HURT
        steps = [*(Assign(name, 0) for name in HURT), *steps]
    events = {f"{'ab'[side]}_{name}": event_name(side, name) for name in checked.events for side in (A, B)}
    wanted = frozenset([*state, *(events.values() if with_events else ())])
    program.annotate(steps, wanted)
    inputs = program.needs(steps, wanted) | set(state)
    program.annotate(traits, inputs | set(conditions.values()))
    return Program(traits, conditions, steps, state, events if with_events else {}, inputs)
