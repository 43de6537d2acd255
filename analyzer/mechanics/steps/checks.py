"""Checking the names in a designer's steps, and the order in which they are set and read."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from analyzer.errors import nearest, quote
from analyzer.mechanics.steps import against, syntax
from analyzer.mechanics.steps.against import AUTO
from analyzer.mechanics.steps.syntax import FOE, KEPT, ME, Call, Mistake, Name, Node, Statement

MOST_STEPS, MOST_EVENTS = 50, 20
FIRST, WOUNDS, LOST = "first", "wounds", "lost"
FACTS = (LOST, "attacker", "charging", "surprised", "helpers", "outnumbered")
TOGETHER = "together"
_COLUMNS = ("victory", "wound", "ko", "damage", "left", "points", "rounds")


class Declared(NamedTuple):
    """The names that a config gives to its steps."""

    stats: tuple[str, ...]
    rules: tuple[str, ...]
    charts: tuple[str, ...]
    shared: tuple[str, ...]


class Step(NamedTuple):
    title: str
    do: tuple[Statement, ...]
    order: Node | None
    together: bool
    """Whether both may act at once."""
    changes: frozenset[str]
    """The stats and the notes that it may change."""
    against: str = AUTO
    """Against which foes an outnumbered fighter plays it. It is AUTO only if the designer has yet to say."""
    wounds_each_foe: bool = False


class Checked(NamedTuple):
    steps: tuple[Step, ...]
    read: frozenset[str]
    """The stats and the facts."""
    changed_stats: tuple[str, ...]
    """Besides wounds."""
    changed_shared: tuple[str, ...]
    events: tuple[str, ...]
    sees_wounds: bool
    """If not, wounds are only taken, by both at once in the last step."""
    counts_helpers: bool
    """Whether a step reads `helpers` other than in `not foe.helpers`, which only means "once a round"."""


@contextmanager
def _within(step: str, part: str) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise Mistake(mistake.cause, mistake.line, step, part) from None


class _Uses:
    """What one text reads and writes."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.reads: dict[Name, set[Name]] = {}
        """Each with the writes of that name which may have come before it."""
        self.writes: dict[Statement, None] = {}
        self.charts: list[Name] = []
        self.events: list[Name] = []
        self._follow(statements, frozenset())

    def _read(self, node: Node, written: frozenset[Name]) -> None:
        nodes = list(syntax.walk(node))
        charts = [one.args[0] for one in nodes if isinstance(one, Call) and one.op == "chart"]
        for name in (one for one in nodes if isinstance(one, Name) and one.who != KEPT):
            if any(name is chart for chart in charts):
                self.charts.append(name)
            else:
                self.reads.setdefault(name, set()).update(one for one in written if one[:2] == name[:2])

    def _follow(self, statements: Sequence[Statement], written: frozenset[Name]) -> frozenset[Name]:
        for statement in statements:
            self._read(statement.value, written)
            if statement.op == "event":
                self.events.append(statement.target)
            elif statement.op == "if":
                written = self._follow(statement.body, written) | self._follow(statement.otherwise, written)
            else:
                self.writes[statement._replace(value=0, body=())] = None
                once = self._follow(statement.body, written := written | {statement.target})
                written = once if once == written else self._follow(statement.body, once)
        return written

    @property
    def targets(self) -> list[Name]:
        return [write.target for write in self.writes]


def _guess(name: Name, known: Iterable[str]) -> str:
    close = nearest(name.name, [one for one in known if one != name.name], 0.7)
    return f"; did you mean {quote(name._replace(name=close))}?" if close else ""


def _check_plain_names(uses: _Uses, declared: Declared, elsewhere: Collection[str] = ()) -> None:
    """`elsewhere` are the plain names that other steps assign."""
    given, own = (FIRST, *declared.rules, *declared.shared), [one.name for one in uses.targets if not one.who]
    for name in (name for name in uses.charts if name.name not in declared.charts):
        raise Mistake(f"{quote(name)} is no chart of [rules]{_guess(name, declared.charts)}", name.line)
    for name in (name for name in uses.reads if not name.who and name.name not in (*given, *own)):
        advice = _guess(name, [*given, *own]) or "; assign it, or declare it under [rules]"
        if name.name in declared.charts:
            raise Mistake(f"{quote(name)} is a chart; read one entry of it, as in {name}[0]", name.line)
        if name.name in (*declared.stats, *FACTS):
            advice = f"; write me.{name} or foe.{name}"
        elif name.name in elsewhere:
            advice = f"; a plain name lasts for one step, so make it a note in both: me.{name}"
        raise Mistake(f"nothing gives {quote(name)}{advice}", name.line)
    for write in uses.writes:
        name = write.target
        if name.name in (FACTS if name.who else (FIRST, *declared.rules, *declared.charts)):
            raise Mistake(f"{quote(name)} is a fact or a rule, which steps cannot change", name.line)
        if write.op == "for" and name.name in declared.shared:
            raise Mistake(f"{quote(name)} is a shared value, so a loop needs another name", name.line)
        is_own = not name.who and name.name not in declared.shared and write.op != "for"
        if is_own and not any(read[:2] == name[:2] for read in uses.reads):
            advice = f"; write me.{name} or foe.{name}" if name.name in declared.stats else _guess(name, [*given, *own])
            advice = advice or f"; for a later step, make it a note: me.{name}"
            raise Mistake(f"{quote(name)} is assigned and never read{advice}", name.line)


def _check_at_once(uses: _Uses, declared: Declared) -> None:
    for write in (write for write in uses.writes if write.op not in ("+=", "-=")):
        name = write.target
        both = {ME, FOE} <= {one.who for one in uses.targets if one.name == name.name}
        if both if name.who else name.name in declared.shared:
            cause = f"both fighters may change {quote(name)} at once, so it takes only += and -="
            raise Mistake(f"{cause}; or give the step an order, with no ties together", name.line)


def _check_notes(number: int, every: Sequence[tuple[_Uses, _Uses]], ordered: bool, declared: Declared) -> None:
    """Of the `do` of one step. `every` has the uses of each step's `order` and `do`."""
    uses, known = every[number][1], (*declared.stats, *FACTS)
    earlier = {name.name for _, do in every[:number] for name in do.targets if name.who}
    later = {name.name for both in every[number + 1 :] for one in both for name in one.reads if name.who}
    notes = {name.name for _, do in every for name in do.targets if name.who}

    def from_other_turn(name: Name, names: Iterable[Name]) -> bool:
        return any(one.name == name.name and one.who not in ("", name.who) for one in names)

    for name, before in uses.reads.items():
        if not name.who or name.name in (*known, *earlier) or before:
            continue
        if name.name not in notes:
            advice = _guess(name, [*known, *notes]) or "; declare it under [stats], or set it in an earlier step"
            if name.name in (FIRST, *declared.rules, *declared.shared):
                advice = f"; write just {name.name}"
            raise Mistake(f"nothing gives {quote(name)}{advice}", name.line)
        if not (ordered and from_other_turn(name, uses.targets)):
            advice = "set it in an earlier step, or declare a stat, which lasts from one exchange to the next"
            if from_other_turn(name, uses.targets):
                advice = "both fighters act at once here, so make two steps: one that sets it, and one that reads it"
            raise Mistake(f"{quote(name)} is read where nothing can yet have set it; {advice}", name.line)
    for name in uses.targets:
        is_read = name.name in later or any(name in before for before in uses.reads.values())
        if name.who and name.name not in known and not is_read and not (ordered and from_other_turn(name, uses.reads)):
            advice = _guess(name, [*known, *later]) or "; to make it last for the fight, declare it under [stats]"
            raise Mistake(f"{quote(name)} is set where nothing later in the exchange can read it{advice}", name.line)


def _check_events(events: Iterable[Name]) -> None:
    for event in events:
        if event.name in _COLUMNS or event.name.endswith(("_low", "_high")):
            raise Mistake(f"the event {quote(event.name)} is named like a column; give it another name", event.line)


def _uses_of(node: Node | None) -> _Uses:
    return _Uses([] if node is None else [Statement("if", 1, value=node)])


@lru_cache(maxsize=256)
def checked(texts: tuple[tuple[str, str, str, str, str], ...], declared: Declared) -> Checked:
    """Each step is its title, `do`, `order`, `ties` and `against`. The first mistake is raised."""
    steps, every = [], []
    for title, text, order_text, ties, _ in texts:
        with _within(title, "order"):
            ranking = syntax.expression(order_text) if order_text.strip() else None
        with _within(title, "ties"):
            if ties == TOGETHER and ranking is None:
                raise Mistake("it needs an order; with none, both fighters always act at once")
        with _within(title, "do"):
            if not (statements := syntax.statements(text)):
                raise Mistake("it does nothing")
        every.append((_uses_of(ranking), uses := _Uses(statements)))
        changes = frozenset(name.name for name in uses.targets if name.who)
        steps.append(Step(title, statements, ranking, ranking is None or ties == TOGETHER, changes))

    plain = {name.name for _, do in every for name in do.targets if not name.who}
    for number, (step, (order, do)) in enumerate(zip(steps, every, strict=True)):
        with _within(step.title, "order"):
            _check_plain_names(order, declared, plain)
            _check_notes(number, [*every[:number], (order, order), *every[number:]], False, declared)
        with _within(step.title, "do"):
            _check_plain_names(do, declared, plain)
            _check_notes(number, every, step.order is not None, declared)
            _check_events(do.events)
            if step.together:
                _check_at_once(do, declared)
    footprints = [_footprint(step, *uses, declared) for step, uses in zip(steps, every, strict=True)]
    foes = against.resolved([text[-1] for text in texts], footprints)
    wounding = against.wounding_each_foe(foes, footprints)
    steps = [
        step._replace(against=foes[number], wounds_each_foe=number in wounding) for number, step in enumerate(steps)
    ]
    return _summary(steps, every, declared)


def _wounded(statements: Sequence[Statement]) -> Iterator[str]:
    """Yield ME or FOE for each line that may lower his wounds. `+=` may only if it holds a minus."""
    for statement in statements:
        if statement.target.who and statement.target.name == WOUNDS:
            has_minus = any(isinstance(node, Call) and node.op == "-" for node in syntax.walk(statement.value))
            if statement.op != "+=" or has_minus:
                yield statement.target.who
        yield from _wounded((*statement.body, *statement.otherwise))


def _footprint(step: Step, order: _Uses, do: _Uses, declared: Declared) -> against.Footprint:
    read = {name[:2] for name in (*order.reads, *do.reads) if name.who}
    written = {name[:2] for name in do.targets if name.who}
    notes = {name for _, name in read | written} - {*declared.stats, *FACTS}
    foe_names = {name for who, name in read | written if who == FOE}
    wounded = set(_wounded(step.do))
    return against.Footprint(
        has_order=step.order is not None,
        notes=frozenset(notes),
        notes_set=frozenset(note for note in notes if (ME, note) in written),
        foe_notes_read=frozenset(note for note in notes if (FOE, note) in read),
        touches_foe_note=not notes.isdisjoint(foe_names),
        compares_notes=any({(ME, note), (FOE, note)} <= read for note in notes),
        foe_names=frozenset(foe_names),
        takes_own_wounds=ME in wounded,
        takes_foe_wounds=FOE in wounded,
    )


def _summary(steps: Sequence[Step], every: Sequence[tuple[_Uses, _Uses]], declared: Declared) -> Checked:
    reads = [name for both in every for uses in both for name in uses.reads]
    read = frozenset(name.name for name in reads if name.who or name.name == FIRST)
    writes = [write for _, do in every for write in do.writes]
    changed = {(bool(write.target.who), write.target.name) for write in writes}
    events = tuple(dict.fromkeys(event.name for _, do in every for event in do.events))
    if len(steps) > MOST_STEPS or len(events) > MOST_EVENTS:
        raise Mistake(f"a game has at most {MOST_STEPS} steps and {MOST_EVENTS} events", 1, steps[-1].title, "do")
    only_taken = all(write.op == "-=" for write in writes if write.target.who and write.target.name == WOUNDS)
    only_last = steps[-1].order is None and not any(WOUNDS in step.changes for step in steps[:-1])
    return Checked(
        tuple(steps),
        read,
        tuple(stat for stat in declared.stats if (True, stat) in changed and stat != WOUNDS),
        tuple(name for name in declared.shared if (False, name) in changed),
        events,
        not (only_taken and only_last and read.isdisjoint((WOUNDS, LOST))),
        any(_counts_helpers(step.do) or _reads_helpers(step.order or 0) for step in steps),
    )


def _reads_helpers(node: Node) -> bool:
    match node:
        case Call("==", (Name("foe", "helpers"), 0)):
            return False
        case Call(_, args):
            return any(map(_reads_helpers, args))
    return isinstance(node, Name) and bool(node.who) and node.name == "helpers"


def _counts_helpers(statements: Sequence[Statement]) -> bool:
    return any(_reads_helpers(one.value) or _counts_helpers((*one.body, *one.otherwise)) for one in statements)


@lru_cache(maxsize=1024)
def condition(text: str, declared: Declared) -> tuple[Node, Mapping[str, Name]]:
    """A trait's `when`, and the stats and facts that it reads."""
    node = syntax.expression(text)
    uses, known = _uses_of(node), (*declared.stats, *FACTS)
    if any(syntax.is_pool(one) for one in syntax.walk(node)):
        raise Mistake("it can roll no dice; roll them in a step")
    _check_plain_names(uses, declared)
    for name in (name for name in uses.reads if name.who and name.name not in known):
        raise Mistake(f"{quote(name)} is no stat and no fact{_guess(name, known)}")
    return node, {name.name: name for name in uses.reads if name.who or name.name == FIRST}
