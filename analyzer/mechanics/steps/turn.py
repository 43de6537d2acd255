"""Lowering one fighter's part of one step, his *turn*, into operations.

A turn changes no stat, note or shared value itself. It adds up a *change* for each, and reads them with its own changes
added. `lowering.py` applies the changes afterwards, which is how two fighters can act at once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from analyzer.dice.readings import SUM
from analyzer.errors import Where
from analyzer.mechanics.parts import ALWAYS, Part
from analyzer.mechanics.steps import program, tree
from analyzer.mechanics.steps.mistakes import START, Spot
from analyzer.mechanics.steps.names import FACTS, FIRST, LOST, ME, WOUNDS
from analyzer.mechanics.steps.program import FULL, Binary, Expression, Foreseen, Form, How, Operation, Subject, named
from analyzer.mechanics.steps.reader import ENDLESS_LOOP, MOST_LOOPS
from analyzer.mechanics.steps.script import Script
from analyzer.model.charts import Chart


@dataclass
class Context:
    """What all the turns of one program share."""

    script: Script
    rules: Mapping[str, int]
    charts: Mapping[str, Chart[int]]
    parts: Sequence[Part]
    """All that some fighter has."""
    with_events: bool
    _numbers: Iterator[int] = field(default_factory=count)

    def fresh(self, name: str = "") -> str:
        """Return a name that nothing else in the program has."""
        return f"{name} #{next(self._numbers)}"

    def conditional_parts(self, stat: str, sides: int) -> list[Part]:
        return [part for part in self.parts if (part.stat, part.sides) == (stat, sides) and part.when != ALWAYS]

    def in_force(self, side: int, stat: str, sides: int) -> str:
        """Return the name of a stat's number, or of its number of such dice, with the traits that count now."""
        name = program.part_name(side, Part(stat, sides))
        return f"{name} with traits" if self.conditional_parts(stat, sides) else name


class Turn:
    """Each method adds to `operations` what must be run before its result can be used, such as a roll of dice."""

    def __init__(
        self, context: Context, side: int, place: Callable[[Spot], Where], *, bare: bool = False, plan: str = ""
    ) -> None:
        """A `bare` turn sees the stats without the traits that have a `when`, as such a `when` itself does.

        A turn whose choices are secret takes them from the `plan` of that name, which is made before either acts.
        """
        self._plan = plan
        self._context, self._side, self._place, self._bare = context, side, place, bare
        self.operations: list[Operation] = []
        self.changes: dict[Subject, str] = {}
        """By what he may change, the name of the amount that he adds to it."""
        self.working: dict[str, str] = {}
        """By the program's name for each plain number that he assigns, the designer's."""
        self.events: dict[str, str] = {}
        self._own_names: dict[str, str] = {}
        self._spot = START
        self._times_round: list[Expression] = []
        """Of the loops that the present line stands in."""
        self._loops: tuple[str, ...] = ()
        """The names of those loops, and of any `while`, from the outermost."""
        self._rolled_in: dict[str, tuple[str, ...]] = {}
        """By a held pool, the loops around the latest line that rolls it."""
        self._foreseen: dict[str, list[Foreseen]] = defaultdict(list)
        """By a held pool, its readings so far. Each of its draws has this very list, and so gets the later ones."""

    @property
    def own_names(self) -> list[str]:
        """All the names that start this turn at 0."""
        return [*self._own_names.values(), *self.changes.values()]

    # Adding operations

    def assign(self, target: str, value: Expression) -> str:
        self.operations.append(program.Assign(target, value, place=self._place(self._spot)))
        return target

    def _draw(self, target: str, form: Form, args: Sequence[Expression]) -> str:
        foreseen = self._foreseen[target] if form.how is How.HOLD else []
        self.operations.append(program.Draw(target, form, tuple(args), foreseen, place=self._place(self._spot)))
        return target

    @contextmanager
    def _adding_to(self, operations: list[Operation]) -> Iterator[None]:
        outer, self.operations = self.operations, operations
        yield
        self.operations = outer

    @contextmanager
    def _inside(self, loop: program.While) -> Iterator[None]:
        self._loops += (loop.mask,)
        with self._adding_to(loop.body):
            yield
        self._loops = self._loops[:-1]

    def _branch(self, test: Expression) -> program.If:
        """Return an `if` whose two branches are still empty. It is not yet among the operations."""
        return program.If(self._context.fresh(), test, [], [], place=self._place(self._spot))

    # Names

    def _subject(self, name: tree.Name) -> Subject | None:
        """Return whose value a name is, or None for a rule or for one of the turn's own names."""
        if name.who:
            return Subject(self._side if name.who == ME else 1 - self._side, name.name)
        return Subject(None, name.name) if name.name in self._context.script.declared.shared else None

    def _own(self, name: str) -> str:
        """Return the program's name for a value that lasts only for this turn."""
        if name not in self._own_names:
            self._own_names[name] = self._context.fresh(name)
        return self._own_names[name]

    def _change(self, subject: Subject) -> str:
        if subject not in self.changes:
            self.changes[subject] = self._context.fresh(subject.name)
        return self.changes[subject]

    def _current(self, subject: Subject) -> Expression:
        """Return a value as the step found it, with his own change."""
        return Binary("+", named(*subject), self.changes[subject]) if subject in self.changes else named(*subject)

    def _stat(self, side: int, stat: str) -> Expression:
        """Return a stat with the traits that count, and with a fresh roll of any dice in it."""
        context = self._context
        value: Expression = context.in_force(side, stat, 0)
        for sides in sorted({part.sides for part in context.parts if part.stat == stat and part.sides}):
            roll = context.in_force(side, stat, sides), sides, 0, 0, 0
            value = Binary("+", value, self._draw(context.fresh(), Form(How.FRESH, SUM, dice=(None,)), roll))
        return value

    def _name(self, name: tree.Name) -> Expression:
        subject = self._subject(name)
        if subject is None:
            if name.name in self._context.rules:
                return self._context.rules[name.name]
            return FIRST if name.name == FIRST else self._own(name.name)
        if subject.side is None:
            return self._current(subject)
        if subject.name == LOST:
            return Binary("-", named(subject.side, FULL), self._current(Subject(subject.side, WOUNDS)))
        if subject.name in FACTS or subject in self.changes or self._bare:
            return self._current(subject)
        return self._stat(subject.side, subject.name)

    # Numbers and pools

    def value(self, node: tree.Number) -> Expression:
        match node:
            case int():
                return node
            case tree.Name():
                return self._name(node)
            case tree.Arithmetic(op, left, right):
                return Binary(op, self.value(left), self.value(right))
            case tree.Absolute(value):
                return program.Absolute(self.value(value))
            case tree.Conditional():
                return self._conditional(node)
            case tree.ChartEntry(chart, number):
                return program.Lookup(self._context.charts[chart], self.value(number))
            case tree.Keep(slot, value):
                return self.assign(self._own(f"kept {slot}"), self.value(value))
            case tree.Kept(slot):
                return self._own(f"kept {slot}")
            case tree.Read():
                return self._reading(node)
            case tree.Choice():
                return self._choice(node)

    def _choice(self, node: tree.Choice) -> Expression:
        low, high = self.value(node.low), self.value(node.high)
        fresh, place = self._context.fresh, self._place(node.spot)
        plan = self._plan or fresh("plan")
        choose = program.Choose(fresh(node.name), plan, node.name, low, high, node.is_yes_or_no, place=place)
        if not self._plan:  # In the open he decides here and now, so his plan is just this choice.
            self.operations.append(program.Decide(fresh(), {self._side: program.Planning(plan, [choose])}, place=place))
        self.operations.append(choose)
        return choose.target

    def _conditional(self, node: tree.Conditional) -> Expression:
        """Return one of two values. If either rolls dice, it takes an `if`, so that only the chosen one does."""
        branch = self._branch(self.value(node.test))
        with self._adding_to(branch.body):
            if_true = self.value(node.if_true)
        with self._adding_to(branch.otherwise):
            if_false = self.value(node.if_false)
        if not branch.body and not branch.otherwise:
            return program.Conditional(branch.test, if_true, if_false)
        result = self._context.fresh()
        with self._adding_to(branch.body):
            self.assign(result, if_true)
        with self._adding_to(branch.otherwise):
            self.assign(result, if_false)
        self.operations.append(branch)
        return result

    def _roll(self, target: str, pool: tree.Roll | tree.Joined, form: Form, numbers: Sequence[tree.Number] = ()) -> str:
        rolls = pool.rolls if isinstance(pool, tree.Joined) else (pool,)
        arguments = [*(argument for roll in rolls for argument in roll.arguments), *numbers]
        form = form._replace(dice=tuple(roll.own for roll in rolls))
        return self._draw(target, form, [self.value(argument) for argument in arguments])

    def _hold(self, target: str, pool: tree.NewPool) -> str:
        if not isinstance(pool, tree.EitherRoll):
            self._rolled_in[target] = self._loops
            return self._roll(target, pool, Form(How.HOLD))
        branch = self._branch(self.value(pool.test))
        with self._adding_to(branch.body):
            self._hold(target, pool.if_true)
        with self._adding_to(branch.otherwise):
            self._hold(target, pool.if_false)
        self.operations.append(branch)
        return target

    def _reading(self, node: tree.Read) -> Expression:
        result, pool = self._context.fresh(), node.pool
        if isinstance(pool, tree.Roll | tree.Joined):
            return self._roll(result, pool, Form(How.FRESH, node.kind, node.symbol), node.numbers)
        held = self._own(pool.name) if isinstance(pool, tree.Name) else self._hold(self._context.fresh(), pool)
        form, numbers = Form(How.READ, node.kind, node.symbol), tuple(map(self.value, node.numbers))
        is_rolled_each_time = self._rolled_in.get(held, ())[: len(self._loops)] == self._loops
        can_vary = any(not isinstance(number, int) for number in numbers)
        self._foreseen[held].append(Foreseen(form, numbers, repeats=can_vary and not is_rolled_each_time))
        self._draw(result, form, (held, *numbers))
        self._draw(held, form._replace(how=How.LEARN), (held, *numbers, result))
        return result

    # Statements

    def statements(self, statements: Sequence[tree.Statement]) -> None:
        for statement in statements:
            self._spot = statement.spot
            match statement:
                case tree.Assignment():
                    self._assignment(statement)
                case tree.PoolAssignment(_, target, pool):
                    self._hold(self._own(target.name), pool)
                case tree.If():
                    self._if(statement)
                case tree.For():
                    self._for(statement)
                case tree.While():
                    self._while(statement)
                case tree.Event(_, name) if self._context.with_events:
                    event = program.event_name(self._side, name)
                    self.operations.append(program.Event(event, name in self._context.script.recurring_events))
                    self.events[event] = name

    def _assignment(self, statement: tree.Assignment) -> None:
        value, operator = self.value(statement.value), statement.op.removesuffix("=")
        subject = self._subject(statement.target)
        if subject is None:
            own = self._own(statement.target.name)
            self.working[own] = statement.target.name
            self.assign(own, Binary(operator, own, value) if operator else value)
            return
        is_wounds = subject.side is not None and subject.name == WOUNDS
        if is_wounds and operator == "-":
            value = Binary("max", value, 0)  # Armour never heals.
        if operator in ("+", "-"):
            change = Binary(operator, self._change(subject), value)
        else:
            new_value = Binary("*", self._current(subject), value) if operator else value
            change = Binary("-", new_value, named(*subject))
        if is_wounds and operator != "-":
            change = Binary("min", change, Binary("-", named(subject.side, FULL), named(*subject)))
        self.assign(self._change(subject), change)

    def _if(self, statement: tree.If) -> None:
        branch = self._branch(self.value(statement.test))
        with self._adding_to(branch.body):
            self.statements(statement.body)
        with self._adding_to(branch.otherwise):
            self.statements(statement.otherwise)
        self.operations.append(branch)

    def _times(self, wanted: Expression) -> str:
        """Return the name of the times round a loop. A fight fails if that, with the loops around it, is too many."""
        times = self.assign(self._context.fresh(), Binary("max", wanted, 0))
        in_all = program.joined("*", Binary("min", times, MOST_LOOPS + 1), *self._times_round)
        failure = program.Failure(ENDLESS_LOOP)
        return self.assign(times, program.Conditional(Binary(">", in_all, MOST_LOOPS), failure, times))

    def _name_changes_in(self, body: tuple[tree.Statement, ...]) -> None:
        """Name every change of a loop now. What a later line changes, an earlier one must see the next time round."""
        for node in tree.walk(body):
            subject = self._subject(node.target) if isinstance(node, tree.Assignment) else None
            if subject:
                self._change(subject)

    def _while(self, statement: tree.While) -> None:
        """Add a loop. Its test may roll or choose, so it is worked out before the loop and at the end of each turn."""
        going = self.assign(self._context.fresh(), self.value(statement.test))
        loop = program.While(self._context.fresh(), going, [], place=self._place(statement.spot))
        self._name_changes_in(statement.body)
        with self._inside(loop):
            self.statements(statement.body)
            self._spot = statement.spot
            self.assign(going, self.value(statement.test))
        self.operations.append(loop)

    def _for(self, statement: tree.For) -> None:
        start = self.value(statement.start)
        if not isinstance(start, int):  # The loop may change what it was worked out from.
            start = self.assign(self._context.fresh(), start)
        stop = self.value(statement.stop)
        times = self._times(Binary("-", stop, start) if start else stop)
        done = self.assign(self._context.fresh(), 0)
        loop = program.While(self._context.fresh(), Binary("<", done, times), [], place=self._place(self._spot))
        self._name_changes_in(statement.body)
        self._times_round.append(times)
        with self._inside(loop):
            self.assign(self._own(statement.target.name), Binary("+", done, start) if start else done)
            self.assign(done, Binary("+", done, 1))
            self.statements(statement.body)
        self._times_round.pop()
        self.operations.append(loop)
