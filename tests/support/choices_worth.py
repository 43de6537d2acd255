"""Asking what the choices in a game of steps are worth."""

import tomli_w

from analyzer.api.session import session
from analyzer.questions.choices import choices
from analyzer.study.sweep import Sweep
from support.helpers import write


def measured(config, a="average", b="average"):
    with session(config=config, jobs=1) as work:
        return choices(Sweep.of(work.book("duel"), a, b), work.runner)


def one_blow(do, *earlier):
    """Measure a fight of one exchange. A plays `do`, and then wins with a chance of `odds` in 1,000, or else loses."""
    blow = f"if me.attacker:\n    odds = 500\n    {do}\n    if d1000 <= odds: foe.wounds -= 1\n    else: me.wounds -= 1"
    steps = [
        {"name": f"Step {number}", "order": "me.attacker", "do": text} for number, text in enumerate([*earlier, blow])
    ]
    return measured(write("game.toml", tomli_w.dumps({"stats": {"wounds": 1}, "steps": steps})))
