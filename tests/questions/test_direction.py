import pytest
from support.helpers import DATA
from support.own_rules import loaded, one_step

import analyzer
from analyzer.questions.direction import LESS, MORE, NEITHER, helpful_step
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner


def direction(config, stat):
    book = Rulebook.open(config.game("duel"), config)
    average = book.character("average")
    return helpful_step(book, average, average, stat, Runner(jobs=1), Fallback())


@pytest.mark.parametrize(
    ("stat", "helps"), [("hit_on", LESS), ("save", LESS), ("pierce", MORE), ("stealth", NEITHER), ("wounds", MORE)]
)
def test_a_roll_that_is_needed_is_better_low(stat, helps):
    # With a save of 7 nothing is saved, so one more pierce adds nothing, but one less would let the foe save.
    assert direction(analyzer.load(DATA / "verdicts/pick.toml"), stat) == helps


def test_a_stat_that_counts_only_from_its_third_step():
    game = one_step("foe.wounds -= d6 <= 2 + (me.curse <= -3)", "[stats]\ncurse = 0\n")
    assert direction(loaded(game), "curse") == LESS
