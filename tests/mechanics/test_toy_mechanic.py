"""A new mechanic is its own code and nothing else. The expected values are worked out from the joust's two dice."""

import pytest
from support.helpers import assert_simulation_fits
from support.joust import Joust

import analyzer

CONFIG = analyzer.Config({"weapons.ash.points": 0, "weapons.oak.skill": 1, "weapons.oak.points": 10}, mechanic=Joust())


def one_pass(a, b):
    """A's victory, B's and that both fall, for knights with one wound."""
    a, b = a / 6, b / 6
    ends = 1 - (1 - a) * (1 - b)
    return a * (1 - b) / ends, b * (1 - a) / ends, a * b / ends


def test_a_duel_is_solved_simulated_and_told():
    odds = analyzer.duel("oak skill3", "ash", config=CONFIG, exact=True)
    assert (odds.a_victory, odds.b_victory, odds.both_fall) == pytest.approx(one_pass(4, 2))
    assert (odds.undecided, odds.rounds) == pytest.approx((2 / 7, 9 / 7))
    assert odds.tables["rounds"].iloc[0].tolist() == pytest.approx([1, 4 / 9, 1 / 9, 2 / 9])

    pair = "oak wounds=3", "wounds=4"
    simulated = analyzer.duel(*pair, config=CONFIG, trials=50_000, explain=True)
    assert_simulation_fits(simulated, analyzer.duel(*pair, config=CONFIG, exact=True).row)
    assert simulated.story[1].startswith("  A rolls")


def test_when_both_are_sure_to_fall_nobody_wins():
    for fight in (analyzer.duel, analyzer.gang):
        for effort in ({"exact": True}, {"trials": 100}):
            odds = fight("skill=6", "skill=6", config=CONFIG, explain=True, **effort)
            assert (odds.a_victory, odds.b_victory, odds.undecided, odds.both_fall, odds.rounds) == (0, 0, 1, 1, 1)


def test_a_gang_fight_is_solved_and_simulated():
    # The champion fells the first, who has an even chance to fell him too. If not, the second has the same.
    odds = analyzer.gang("2x skill=3", "skill=6", config=CONFIG, exact=True)
    assert (odds.a_victory, odds.b_victory, odds.both_fall) == pytest.approx((1 / 2, 1 / 4, 1 / 4))
    pair = "2x ash, oak wounds=2", "oak, wounds=3"
    assert_simulation_fits(
        analyzer.gang(*pair, config=CONFIG, trials=50_000), analyzer.gang(*pair, config=CONFIG, exact=True).row
    )


def test_a_grid_over_its_kit_is_solved_and_drawn():
    frame = analyzer.grid("oak", "ash", {"weapons.oak.skill": "0..3", "b.skill": "1,5"}, config=CONFIG, exact=True)
    truth = [one_pass(2 + bonus, foe)[0] for bonus in range(4) for foe in (1, 5)]
    assert list(frame["a_victory"]) == pytest.approx(truth)
    assert analyzer.heatmap(frame, "weapons.oak.skill", "b.skill", "both_fall").get_xlabel() == "Oak's Skill"


def test_its_league_counts_a_double_knockout_as_half():
    matrix = analyzer.league(config=CONFIG).tables["matrix"].set_index(["a", "b"])
    assert matrix.loc["oak", "ash"].tolist() == pytest.approx(one_pass(3, 2))


def test_its_armoury_finds_a_lance_that_is_dearer_than_the_skill_that_it_gives():
    def verdicts(price):
        settings = {"prices.skill": 10, "armoury.budgets": 30, "weapons.oak.points": price}
        return list(analyzer.armoury(config=CONFIG, settings=settings)["verdict"])

    assert verdicts(10) == ["fair", "fair"]
    assert verdicts(25)[1] == "trap"
