"""Claims on the armoury."""

import numpy as np
import pytest
from support.helpers import DATA, reference, write
from support.market import CLAIMS, SMALL

import analyzer
from analyzer import Claim, Config, InputError
from analyzer.questions import claims
from analyzer.settings.writing import config_text
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner


def judged(text, settings=None):
    return claims.check(analyzer.load(write("balance.toml", text)), settings, Runner(jobs=1), Fallback())


def test_a_claim_covers_a_weapon_that_is_added_later():
    assert all(one.holds for one in judged(CLAIMS))
    no_must_have, no_trap = judged("[weapons.power-fist]\nreach = 6\nmodifier = 5\n" + CLAIMS)
    assert not no_must_have.holds and not no_trap.holds
    assert no_must_have.worst_case == {"item": "power-fist"}


def test_a_claim_takes_the_worst_item_in_the_worst_case():
    rows = [row for row in reference("armoury.csv") if not row["config"]]
    failing = sorted((row for row in rows if float(row["banned"]) < 0.47), key=lambda row: float(row["banned"]))
    cases = {"armoury.budgets": [100, 120, 140]}
    claim = Claim("Any budget", "", "", (0.47, 1), set={"armoury.body": "3..4"}, for_all=cases, armoury="banned")
    (found,) = judged(config_text(Config(claims=(claim,))))
    assert not found.holds and found.value == pytest.approx(float(failing[0]["banned"]), abs=1e-6)
    assert found.worst_case == {"item": failing[0]["item"], "armoury.budgets": failing[0]["budget"]}
    assert [found.items.findings[case].name for case in found.failing] == [row["item"] for row in failing]


def test_an_item_that_is_not_measured_fails_a_claim_unless_the_designer_chose_the_situations():
    feint = '[traits.feint]\ndice = 1\npoints = 5\nwhen = "{}"\n'
    for found in judged(feint.format("first and not first") + CLAIMS, SMALL):
        assert not found.holds and np.isnan(found.value) and found.worst_case == {"item": "feint"}
    assert all(one.holds for one in judged(feint.format("charging") + CLAIMS, {"armoury.situations": "fair"}))


@pytest.mark.slow
def test_tune_finds_a_price_and_diff_shows_the_claim_flip():
    write("old.toml", CLAIMS)
    write("new.toml", "[weapons.sword]\npoints = 10\n" + CLAIMS)
    small = {"armoury.body": 3}
    moved = analyzer.diff("old.toml", "new.toml", game="duel", settings=small).tables["claims"].set_index("name")
    assert moved.loc["Nothing is a must-have", "old_value"] >= 0.45 > moved.loc["Nothing is a must-have", "new_value"]

    tuned = analyzer.tune({"weapons.sword.points": "10..60..10"}, config="new.toml", settings=small)
    points = int(tuned["weapons.sword.points"][0])
    for price, holds in ((points, True), (points - 10, False)):
        checked = analyzer.check(config="new.toml", settings=small | {"weapons.sword.points": price})
        assert checked["holds"].all() == holds


def test_diff_sees_a_change_that_counts_only_on_the_charge():
    fighters = '[fighters.Knight]\nweapons = "lance"\n[fighters.Squire]\nweapons = "sword"\n'
    new = (DATA / "armouries/lance.toml").read_text() + fighters
    moved = analyzer.diff(write("old.toml", new.replace("= 30", "= 3")), write("new.toml", new))
    assert set(moved["situation"]) == {"charge"}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('armoury = "baned"', "did you mean 'banned'"),
        ('armoury = "forced"\na = "sword"', "covers every item, so it takes no a"),
        ('armoury = "forced"\ncolumn = "rounds"', "takes no column"),
        ('armoury = "forced"\ngame = "brawl"', "the brawl has no armoury"),
        ('armoury = "forced"\ngame = "gang"', "the gang has no armoury"),
        ('armoury = "forced"\nset = { start = "surprise", "armoury.situations" = "fair" }', "start=surprise cannot"),
        ('armoury = "forced"\nfor_all = { body = "2..3" }', "body=2 cannot apply"),
        ('armoury = "forced"\nset = { "armoury.budgets" = 5 }', "5 buys nothing"),
        ('armory = "forced"', "did you mean 'armoury'"),
    ],
)
def test_a_claim_that_cannot_mean_what_it_says_is_refused(lines, cause):
    write("balance.toml", f"[[claims]]\nbetween = [0.45, 1]\n{lines}")
    with pytest.raises(InputError, match=cause):
        analyzer.check(config="balance.toml")
