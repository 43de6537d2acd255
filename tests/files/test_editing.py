"""One value changes in a TOML text, and nothing else does. Each expected text was written out beforehand."""

import pytest

from analyzer.files.editing import with_value, without

TEXT = """\
# A game.
format = 1

# The rules.
[duel]  # Of duels.
hit_on = 4   # Easy.

# The weapons.
[weapons."Power Sword"]
reach=2

# The traits.
[traits.mail]
protection = 2
"""


@pytest.mark.parametrize(
    ("keys", "value", "old", "new"),
    [
        (("duel", "hit_on"), 5, "4   # Easy.", "5   # Easy."),
        (("duel", "sides"), 8, "# Easy.\n", "# Easy.\nsides = 8\n"),
        (("start",), "charge", "format = 1\n", 'format = 1\nstart = "charge"\n'),
        (("weapons", "power-sword", "wins_draws"), True, "reach=2\n", "reach=2\nwins_draws = true\n"),
        (("weapons", "épée", "reach"), 3, "reach=2\n", 'reach=2\n\n[weapons."épée"]\nreach = 3\n'),
        (("gang", "rout_at"), 50, "protection = 2\n", "protection = 2\n\n[gang]\nrout_at = 50\n"),
    ],
)
def test_a_value_is_written_where_a_person_would_put_it(keys, value, old, new):
    assert with_value(TEXT, keys, value) == TEXT.replace(old, new)


@pytest.mark.parametrize(
    ("keys", "added"),
    [(("duel", "sides"), 2), (("start",), 1), (("weapons", "pike", "reach"), 2), (("gang", "rout_at"), 1)],
)
def test_taking_out_what_was_added_gives_the_text_back(keys, added):
    assert without(with_value(TEXT, keys, 3), keys[:added]) == TEXT


@pytest.mark.parametrize(
    ("text", "keys", "value", "expected"),
    [
        ("[w]\naxe = { reach = 2 }  # A.\n", "w axe reach", 3, "[w]\naxe = { reach = 3 }  # A.\n"),
        ("w.axe.reach = 2  # A.", "w axe dice", 1, "w.axe.reach = 2  # A.\nw.axe.dice = 1\n"),
        (
            "[d]\nx = 1\n\n[d.chart]  # A.\n0 = 4  # B.\n",
            "d chart",
            {"0": 5},
            "[d]\nx = 1\nchart = { 0 = 5 }\n\n# A.\n# B.\n",
        ),
        ('[a]\nx = [\n"#1",  # A.\n]\n', "a x", "b", '[a]\nx = "b"\n# A.\n'),
        ("# Top.\n\n# Next.\n[a]\n", "x", 1, "# Top.\nx = 1\n\n# Next.\n[a]\n"),
        (
            '[[s]]\nname = "A b"\ndo = """\n[x]\n"""\n[[s]]\nname = "C"\n',
            "s a-b do",
            "y",
            '[[s]]\nname = "A b"\ndo = "y"\n[[s]]\nname = "C"\n',
        ),
    ],
)
def test_other_layouts_keep_their_comments(text, keys, value, expected):
    assert with_value(text, tuple(keys.split()), value) == expected


def test_a_line_that_goes_leaves_its_comment():
    assert without(TEXT, ("duel", "hit_on")) == TEXT.replace("hit_on = 4   # Easy.", "# Easy.")
