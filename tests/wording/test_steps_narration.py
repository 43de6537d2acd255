"""`--explain` shows each step by name, with its dice and what it changed."""

import re

import pytest
from support.own_rules import equals, loaded, one_step

import analyzer

# A d1 always shows 1, so the whole story is known.
CERTAIN = """
[stats]
speed = 1
wounds = 3
dazed = false

[shared]
distance = 2

[[steps]]
name = "Close in"
do = "distance -= me.attacker"

[[steps]]
name = "Swing"
order = "me.speed"
do = '''
if not me.dazed:
    force = 2d1
    event("clout")
    foe.wounds -= force
    foe.dazed = distance < 2
'''
"""


def test_a_story_has_each_step_with_its_order_dice_changes_and_events():
    story = analyzer.duel("average", "speed=2", config=loaded(CERTAIN), trials=1, explain=True).story
    assert [line.strip() for line in story[:11]] == [
        "Exchange 1",
        "Close in",
        "A: distance goes from 2 to 1.",
        "B: distance = 2.",
        "Swing",
        "A: order = 1.",
        "B: order = 2.",
        "B rolls 2d1 [1 1] (sum 2): force = 2, A loses 2 wounds, A's dazed = 1, event: clout.",
        "A does nothing.",
        "Wounds left: A 1 of 3, B 3 of 3.",
        "Exchange 2",
    ]
    assert story[-1] == "A is knocked out: B's victory."


@pytest.mark.parametrize("seed", range(5))
def test_the_dice_that_are_shown_give_the_wounds_that_are_lost(seed):
    text = one_step("foe.wounds -= count(roll(4, 6, reroll=1, explode=6) >= 4)", "[stats]\nwounds = 9\n")
    rolls = [line for line in equals(text, trials=1, seed=seed, explain=True).story if " rolls " in line]
    for line in rolls:
        faces = re.sub(r"1>", "", re.search(r"\[(.*)\]", line)[1])
        lost = re.search(r"loses (\d+)", line)
        assert sum(face in "456" for face in faces) == (int(lost[1]) if lost else 0), line
        assert len(re.findall(r"\d", faces)) == 4 + faces.count("6")
    assert rolls


def test_a_story_names_the_trait_that_counts():
    traits = '[traits.fury]\nforce = 1\nwhen = "first"\n[traits.grit]\nforce = 1\nwhen = "me.lost"\n'
    config = loaded(one_step("foe.wounds -= me.force", "[stats]\nforce = 1\n") + traits)
    story = "\n".join(analyzer.duel("fury grit", "average", config=config, trials=1, explain=True).story)
    assert "A's fury counts" in story
    assert "grit" not in story
