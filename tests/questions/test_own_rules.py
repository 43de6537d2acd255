"""Every balance question serves a designer's steps. The game is small enough to work by hand."""

from itertools import product

import pytest
from support.helpers import write
from support.own_rules import loaded

import analyzer

GAME = """
[stats]
skill = { default = 2, range = "1..4" }

[rules]
help = 1
bonus = 0

[[steps]]
name = "Swing"
do = "foe.wounds -= d6 <= me.skill + bonus + help * me.helpers"

[weapons.stick]

[weapons.sword]
skill = 1

[fighters.Novice]
skill = 1

[fighters.Guard]

[fighters.Master]
skill = 3
weapons = "sword"
"""
CLAIM = '[[claims]]\nname = "Luck counts"\na = "Novice"\nb = "Master"\nbetween = [0.09, 0.2]\n'


def wins(a, b):
    """Both strike at once. A hits and B misses, among the exchanges in which either hits."""
    return a * (6 - b) / (36 - (6 - a) * (6 - b))


def test_a_grid_covers_a_stats_range_and_his_rules(cli):
    write("balance.toml", GAME)
    ran = cli(
        "grid", "average", "sword", "--vary", "a.skill", "--vary", "rules.bonus=0,1", "--exact", "--format", "csv"
    )
    found = ran.frame.set_index(["a.skill", "rules.bonus"])["a_victory"].to_dict()
    assert found == pytest.approx({(a, more): wins(a + more, 3 + more) for a, more in product(range(1, 5), (0, 1))})


def test_worth_counts_in_his_stat():
    assert analyzer.worth("Novice", "Master", "skill", config=loaded(GAME))["worth"][0] == pytest.approx(3)


def test_a_league_counts_a_fight_in_which_both_fall_as_half_a_win():
    skills = {"Novice": 1, "Guard": 2, "Master": 4}
    scores = {
        name: sum(0.5 + (wins(own, other) - wins(other, own)) / 2 for other in skills.values() if other != own) / 2
        for name, own in skills.items()
    }
    assert analyzer.league(config=loaded(GAME)).set_index("name")["score"].to_dict() == pytest.approx(scores)


def prices(text):
    return analyzer.cost(config=loaded(text)).set_index("item")["points"]


def test_a_weapon_that_adds_one_step_costs_about_one_step():
    assert prices(GAME)[["skill", "stick", "sword"]].tolist() == pytest.approx([10, 0, 10], abs=1)


def test_a_roll_that_is_better_low_has_a_negative_price():
    found = prices(GAME.replace("d6 <= me.skill +", "d6 >= me.skill + 1 -"))
    assert found["skill"] == -10 and found["sword"] < 0 < found["wounds"]


def test_prices_are_anchored_on_a_stat_that_counts():
    found = prices(GAME.replace("[stats]", "[stats]\ncharm = 1").replace("+ bonus", "+ bonus + 0 * me.charm"))
    assert (found["charm"], found["skill"]) == (0, 10)


def test_every_weapon_and_trait_is_priced_though_some_cannot_be_carried_together():
    many = "".join(f"{name} = 2\n" for name in "pqrs")
    text = GAME.replace("[stats]\n", f"[stats]\n{many}").replace("d6 <=", "d20 <= me.p + me.q + me.r + me.s +")
    kit = "[weapons.pike]\nskill = 2\nhands = 2\n[traits.dirk]\nskill = 1\nhands = 1\n[traits.fan]\nhands = 1\n"
    found = prices(text.replace("[weapons.sword]", f"{kit}[weapons.sword]"))
    assert found[["pike", "sword", "dirk", "fan"]].tolist() == pytest.approx([2 * found["skill"], 10, 10, 0], abs=1.5)


def test_rulings_move_each_of_his_rules():
    found = analyzer.rulings("Guard", "Master", config=loaded(GAME)).set_index(["setting", "value"])["a_victory"]
    assert found["rules.bonus"].to_dict() == pytest.approx({"-1": wins(1, 3), "1": wins(3, 5)})
    assert found["rules.help"].tolist() == pytest.approx([wins(2, 4)] * 2)


def test_tune_finds_the_change_that_makes_his_claim_hold(cli):
    # The novice wins 1/13 of his fights, and 1/7 against a master whose sword adds nothing.
    write("balance.toml", GAME + CLAIM)
    assert cli("check").status == 1
    ran = cli("tune", "--vary", "weapons.sword.skill=0..2", "--vary", "rules.help=0..2", "--format", "json")
    assert ran.status == 0 and [(row["weapons.sword.skill"], row["rules.help"]) for row in ran.rows] == [(0, 1)]


def test_diff_shows_an_edit_to_a_step_and_what_it_moved():
    old, new = write("old.toml", GAME), write("new.toml", GAME.replace("d6 <=", "d6 <"))
    answer = analyzer.diff(old, new)
    (edit,) = answer.tables["edits"].to_dict("records")
    assert edit["path"] == "steps.swing.do" and "d6 <= me" in edit["old"] and "d6 < me" in edit["new"]
    fair = answer[answer["situation"] == "fair"].set_index(["a", "b"])
    assert fair.loc[("Master", "Guard"), ["old", "new"]].tolist() == pytest.approx([wins(4, 2), wins(3, 1)])


def test_a_step_can_be_set_like_any_other_path():
    settings = {"steps.swing.order": "me.skill"}
    odds = analyzer.duel("Master", "Guard", config=loaded(GAME), settings=settings, exact=True)
    assert odds.a_victory == pytest.approx((4 / 6) / (1 - 2 / 6 * 4 / 6))


def test_the_second_of_two_attackers_has_help():
    odds = analyzer.gang("2x Guard", "Guard", config=loaded(GAME), settings={"max_rounds": 1}, exact=True)
    # The first hits 2 times in 6, and failing that the second 3 times in 6. B strikes once, so he cannot take both.
    assert (odds.a_victory, odds.both_fall) == pytest.approx((2 / 6 + 4 / 6 * 3 / 6, 0))
    assert "points" not in odds.title


@pytest.mark.slow
def test_counts_are_the_same_alone_on_any_jobs_and_from_the_cache(monkeypatch):
    def grid(text=GAME, skills="1..3", **options):
        found = analyzer.grid("average", "sword", {"a.skill": skills}, config=loaded(text), trials=5000, **options)
        return found["a_victory"].tolist()

    plain = grid(jobs=1)
    assert grid(jobs=1, skills="2") == plain[1:2] and grid(jobs=1, seed=1) != plain
    assert grid(jobs=1, cache="cache") == grid(jobs=1, cache="cache") == plain
    for edited in (GAME.replace("d6", "d8"), GAME.replace("bonus = 0", "bonus = 1")):
        assert grid(edited, jobs=1, cache="cache") == grid(edited, jobs=1) != plain
    monkeypatch.setattr("analyzer.study.runner.Runner._worth_workers", lambda self, *_: self.cores_here() > 1)
    assert grid(jobs=2) == plain
