"""The solver shares one exchange between states that it cannot tell apart. That must change no odds."""

import pytest

import analyzer

GAME = """
format = 1
[stats]
wounds = 9
power = 0
[[steps]]
name = "Blow"
{order}
do = "foe.wounds -= d4 - 1 + me.power{idle}"
[traits.desperate]
power = 2
when = "me.wounds <= 4 and foe.wounds > 2"
"""


@pytest.mark.parametrize(("order", "b"), [('order = "d2"', "wounds=7"), ("", "wounds=7 desperate")])
def test_odds_are_those_of_the_same_steps_when_they_read_the_wounds_idly(tmp_path, order, b):
    rows = []
    for number, idle in enumerate(("", " + (me.wounds > 99)")):
        config = tmp_path / f"{number}.toml"
        config.write_text(GAME.format(order=order, idle=idle))
        row = analyzer.duel("power=1", b, exact=True, config=config).row
        rows.append([row[name] for name in ("a_victory", "b_victory", "rounds", "a_left", "b_damage")])
    assert rows[0] == pytest.approx(rows[1], abs=1e-12)
