"""The chances of one expression with dice, on its own and not in a fight."""

from collections.abc import Mapping, Sequence

import numpy as np

from analyzer.errors import InputError, TooBig, Where, quote
from analyzer.mechanics.protocol import UNLIKELY
from analyzer.mechanics.steps import liveness, script, syntax
from analyzer.mechanics.steps.against import AUTO
from analyzer.mechanics.steps.cases import FAULT, Cases, Ledger
from analyzer.mechanics.steps.draws import Drawable
from analyzer.mechanics.steps.names import WOUNDS, Declared
from analyzer.mechanics.steps.program import Operation
from analyzer.mechanics.steps.turn import Context, Turn
from analyzer.mechanics.steps.uses import Uses
from analyzer.mechanics.steps.values import spread
from analyzer.model.matchups import A

_RESULT = "result #"
_IDLE_STEP = script.WrittenStep("Idle", "foe.wounds -= 0", "", script.TOSS, AUTO, "")


def chances(text: str, context: Context, given: Mapping[str, int], traits: Sequence[Operation] = ()) -> Drawable:
    """Return what an expression can come to for A, once the `traits` of a program have run on the `given` values."""
    turn = Turn(context, A, lambda _: Where("the roll"))
    turn.assign(_RESULT, turn.value(script.lone_expression(text, context.script.declared)))
    liveness.annotate(turn.operations, frozenset([_RESULT]))
    cases = Cases(given, 1, Ledger())
    try:
        cases.run([*traits, *turn.operations])
    except TooBig as error:
        raise InputError(f"its chances cannot be worked out, as {error.why}") from None
    cases.merge(frozenset([_RESULT]))

    faults = spread(cases.get(FAULT), cases.rows)
    for fault, chance in zip(faults.tolist(), cases.chance.tolist(), strict=True):
        if fault and chance > UNLIKELY:
            raise InputError(cases.ledger.faults.states[fault].cause)
    results, which = np.unique(spread(cases.get(_RESULT), cases.rows)[faults == 0], return_inverse=True)
    return Drawable(results.astype(np.int64), np.bincount(which, cases.chance[faults == 0]).astype(float))


def chances_of_plain_dice(text: str) -> Drawable:
    """Return the same with no game of steps, so that the expression can read no stat."""
    for name in Uses(syntax.expression(text, ())).reads:
        raise InputError(f"nothing gives {quote(name)}", advice="stats and dice of your own need a config with steps")
    no_game = script.checked((_IDLE_STEP,), Declared((WOUNDS,), (), (), ()))
    return chances(text, Context(no_game, {}, {}, (), with_events=False), {})
