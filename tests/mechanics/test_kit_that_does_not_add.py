"""A stat's `kit`: what a weapon or a trait does to it. The values are worked out by hand from the manual's rules."""

import pytest
from support.own_rules import loaded, one_step

import analyzer
from analyzer import InputError
from analyzer.settings.writing import config_text

pytestmark = pytest.mark.filterwarnings("ignore:.*nobody can carry")

SAVES = """
[stats]
save = {save}
can_parry = true
wounds = 2
[[steps]]
do = "if d6 >= 4 and d6 < foe.save and not (foe.can_parry and d6 >= 5): foe.wounds -= 1"
[weapons.sword]
[weapons.flail]
can_parry = false
[traits.mail]
save = "4+"
"""


def game(stat, **pieces):
    """A's blow takes 20 wounds more than his stat `x`, so that its value can be read from the mean damage."""
    traits = "".join(f"[traits.{name}]\n" + lines.replace("; ", "\n") + "\n" for name, lines in pieces.items())
    return one_step("foe.wounds -= 20 + me.x", f"[stats]\nx = {stat}\nwounds = 50\n") + traits


def value(text, fighter, **settings):
    return analyzer.duel(fighter, "average", config=loaded(text), exact=True, settings=settings).a_damage - 20


def stat(kit, default=5):
    return f'{{ default = {default}, kit = "{kit}" }}'


@pytest.mark.parametrize(
    ("declared", "pieces", "expected"),
    [
        ("5", ["x = 2", 'x = "-1"', 'x = "+1d4"', 'x = "User"', 'x = "-"'], 8.5),
        (stat("replaces"), ["x = 2"], 2),
        (stat("replaces"), ["x = 0"], 0),
        (stat("replaces"), ["x = -1"], -1),
        (stat("replaces"), ['x = "-1"'], 4),
        (stat("replaces"), ['x = "4+"', 'x = "+1"', 'x = "User"', 'x = "-"', 'x = ""', "hands = 0"], 5),
        (stat("replaces", '"1d4"'), ['x = "1d8"', 'x = "+1d2"'], 6),
        (stat("replaces", '"1d4"'), ['x = "1d8"', 'x = "1d6+1"; when = "first"'], 4.5),
        (stat("replaces"), ["x = 2", 'x = 9; when = "not first"'], 2),
        (stat("lowest", 7), ['x = "4+"', "x = 5", 'x = "-1"'], 3),
        (stat("lowest", 3), ["x = 4"], 3),
        (stat("lowest", 7), ['x = 4; when = "first"', 'x = 5; when = "me.attacker"', 'x = 2; when = "me.lost"'], 4),
        (stat("highest"), ["x = 8", 'x = 9; when = "first"', 'x = 7; when = "me.attacker"', 'x = "+1"'], 10),
        ("true", ["x = false", "x = true"], 0),
        ("true", ['x = false; when = "first"', "x = true"], 0),
        ("true", ['x = false; when = "not first"'], 1),
        ("true", ["x = 0"], 1),
        ("false", ["x = true", "x = false"], 1),
    ],
)
def test_a_fighter_has_what_his_kit_gives(declared, pieces, expected):
    named = dict(zip(["one", "two", "three", "four", "five", "six"], pieces, strict=False))
    text = game(declared, **named)
    assert value(text, " ".join(named)) == pytest.approx(expected)
    assert value(config_text(loaded(text)), " ".join(named)) == pytest.approx(expected)


def test_a_setting_is_read_as_a_config_is():
    text = game(stat("replaces"), axe="x = 2")
    values = [value(text, "axe", **{"traits.axe.x": typed}) for typed in ("3", "+3", "-3", "=-3", "4+", "-")]
    assert values == pytest.approx([3, 8, 2, -3, 4, 5])


@pytest.mark.parametrize("when", ["", '; when = "first"'])
def test_two_pieces_that_both_replace_cannot_be_carried_together(when):
    with pytest.raises(InputError, match="axe and club each give x a value"):
        value(game(stat("replaces"), axe=f"x = 2{when}", club=f"x = 3{when}"), "axe club")


@pytest.mark.parametrize("text", [game(stat("lowest", '"1d4"')), game(stat("highest"), axe='x = "1d4"')])
def test_the_best_of_dice_is_refused(text):
    with pytest.raises(InputError, match="holds only numbers"):
        loaded(text)


def test_a_roll_that_would_be_added_spoils_only_the_fights_that_it_is_in():
    config = loaded(SAVES.format(save=7))
    with pytest.raises(InputError, match='kit = "lowest"'):
        analyzer.duel("sword mail", "sword", config=config)
    assert analyzer.duel("flail", "sword", config=config, exact=True).a_victory == pytest.approx(0.250, abs=5e-4)


def test_mail_saves_on_a_four():
    config = loaded(SAVES.format(save=stat("lowest", 7)))
    assert analyzer.duel("sword mail", "sword", config=config, exact=True).a_victory == pytest.approx(0.742, abs=5e-4)
