"""Small games of a designer's own, written where a test runs."""

import analyzer
from support.helpers import write


def one_step(do, head="", order=""):
    """The text of a game whose one step is called Clash. With no `head`, the first line of `do` is its line 5."""
    ordered = f'order = "{order}"' if order else ""
    return f'{head}[[steps]]\nname = "Clash"\n{ordered}\ndo = """\n{do}\n"""\n'


def loaded(text, name="balance.toml"):
    return analyzer.load(write(name, text))


def equals(text, **options):
    return analyzer.duel("average", "average", config=loaded(text), jobs=1, **options)


ROLL_OFF = """
[stats]
wounds = 2
skill = 0

[[steps]]
name = "Roll"
do = "me.total = d2 + me.skill"

[[steps]]
name = "Hit"
do = "if me.total > foe.total: foe.wounds -= 1"
"""
