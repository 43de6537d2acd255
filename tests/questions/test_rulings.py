import pytest
from support.asking import rulings_of
from support.helpers import DATA


def by_change(found):
    return {(one.path, one.value): one for one in found.alternatives}


def test_every_house_ruling_is_tried_and_the_largest_move_comes_first():
    found = rulings_of("F6 knife", "F3 sword")
    top = found.alternatives[0]
    assert (top.path, top.value, top.flips) == ("duel.critical_on", "dice", False)
    assert top.change.value == pytest.approx(0.337445748 - 0.279121627)
    assert {value for path, value in by_change(found) if path == "duel.wound"} == {"opposed-strict", "chart", "2d6"}
    assert "duel.hit_on" not in {one.path for one in found.alternatives}
    assert any("draw" in ruling for ruling in found.not_varied)


def test_a_ruling_that_changes_the_favourite():
    found = by_change(rulings_of("plan=clincher", "male", game="brawl"))
    assert found["brawl.escape", "test"].a_victory.value == pytest.approx(0.4770899, abs=1e-6)
    assert found["brawl.escape", "test"].flips and not found["brawl.escape", "never"].flips


def test_a_fight_that_becomes_even_has_no_favourite():
    # Without the point of To hit that the sword gives, it is the same as the pick against no armour.
    found = by_change(rulings_of("sword", "pick", config=DATA / "verdicts/pick.toml"))
    twins = found["weapons.sword.hit_on", "0"]
    assert (twins.a_victory.value, twins.flips, twins.favourite) == (pytest.approx(0.5), True, 0)


def test_no_ruling_moves_a_fight_in_which_nobody_rolls():
    assert not any(one.change.value for one in rulings_of("F0", "F0").alternatives)


def test_a_small_gang_fight_is_solved_under_every_ruling():
    assert not rulings_of("2x F3 axe", "F3 axe", game="gang").simulated


@pytest.mark.slow
def test_a_gang_fight_that_is_slow_to_solve_is_simulated_and_noise_decides_nothing():
    # The two gangs are alike, so every ruling leaves the fight even, and all that seems to change is noise.
    gang = "F2 W2 knife, F3 W2 axe, F4 sword, F5 unarmed"
    found = rulings_of(gang, gang, game="gang")
    assert found.simulated and found.favourite in (0, None)
    assert not any(one.moves or one.flips or one.favourite for one in found.alternatives)
