"""No name changes any result."""

import random

import pytest
from support.random_kit import Armoury, typed

import analyzer
from analyzer import InputError, Weapon, duel


@pytest.mark.parametrize("name", ["awl", "zax"])
@pytest.mark.parametrize("edge", [{"pierce": 3}, {"extra_damage": 1}])
def test_the_better_of_two_equally_strong_weapons_strikes_whatever_it_is_called(name, edge):
    settings = {f"weapons.{name}": Weapon(reach=2, **edge), "weapons.mace": Weapon(reach=2)}
    foe = "W2 axe+axe protection=3"
    mixed = duel(f"W2 mace+{name}", foe, settings=settings, exact=True)
    assert mixed.a_victory == duel(f"W2 {name}+{name}", foe, settings=settings, exact=True).a_victory
    assert mixed.a_victory > duel("W2 mace+mace", foe, settings=settings, exact=True).a_victory + 0.05


def renamed(armoury):
    """In place, with names that sort the other way."""
    for item in (*armoury.weapons, *armoury.traits):
        item["name"] = f"{'t' if item in armoury.traits else 'z'}x{9 - int(item['name'][-1])}"
        if "when" in item:
            item["when"] = item["when"].replace("arm0", "zx9").replace("t1", "tx8")


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_renaming_random_kit_changes_no_odds(seed):
    armoury = Armoury(random.Random(seed))
    a, b, c = (armoury.fighter(2) for _ in range(3))
    a["weapons"] = armoury.weapons[:2]

    def results():
        options = {"settings": armoury.settings | {"max_rounds": 20}}
        return [
            duel(typed(a), typed(b), exact=True, **options).a_victory,
            duel(typed(a), typed(b), trials=2000, **options).a_victory,
            analyzer.gang([typed(a), typed(c)], typed(b), exact=True, **options).a_victory,
        ]

    before = results()
    renamed(armoury)
    assert results() == pytest.approx(before, abs=1e-12)


def test_renaming_a_brawlers_action_and_kit_changes_no_odds():
    def victory(action, kit):
        fields = {"ap": 3, "damage": "2d6", "skill": "melee", "needs": kit}
        settings = {f"actions.{action}.{field}": value for field, value in fields.items()} | {f"kit.{kit}.parry": 10}
        return analyzer.brawl(f"{kit} hp=12 plan=best", "hp=12", settings=settings, exact=True).a_victory

    assert victory("bash", "zax") == pytest.approx(victory("whack", "awl"), abs=1e-12)


@pytest.mark.parametrize("name", ["F1", "b3", "W2", "R4", "average"])
@pytest.mark.parametrize("path", ["weapons.{}.reach", "traits.{}.dice"])
def test_kit_cannot_be_named_like_a_word_of_a_fighters_text(name, path):
    with pytest.raises(InputError, match=r"cannot name one of the .* not a stat such as F1"):
        duel("F1", "F3", settings={path.format(name): 3})
