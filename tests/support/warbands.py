"""Small games of warbands, and the question about them as a typed result."""

import analyzer
from analyzer.questions.warband.appraisal import Effort, appraise
from analyzer.questions.warband.setup import Warbands
from analyzer.study.runner import Runner
from support.helpers import DATA, write

LEVY = DATA / "warbands" / "levy.toml"
QUICK = Effort(precision=0.02, search=0.1)

ONE_BLOW = """
[stats]
skill = 3
wounds = 1

[[steps]]
name = "Strike"
do = "if d6 <= me.skill: foe.wounds -= 1"
"""


def game(text, rules=ONE_BLOW):
    """Return the path of a config in which each fighter strikes one blow a round, both at once."""
    write("game.toml", rules + text)
    return "game.toml"


def asked_of(config, settings=None, roster=None):
    return Warbands.open(analyzer.load(config, roster), settings)


def appraised(config, settings=None, effort=QUICK):
    return appraise(asked_of(config, settings), effort, Runner(jobs=1))


def by_name(found):
    return {ware.name: ware for ware in found.wares}
