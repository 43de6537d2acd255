"""Claims on the armoury, in every command that judges claims."""

from pathlib import Path

import pytest
from support.helpers import ROOT, reference, write
from support.report_sections import asked, paragraphs

import analyzer
from analyzer import Claim, Config, InputError, OddsWarning
from analyzer.balance.armoury import values
from analyzer.reporting import build
from analyzer.reporting.sections import TOPICS
from analyzer.settings.writing import config_text

CLAIMS = """
[[claims]]
name = "Nothing is a must-have"
armoury = "banned"
between = [0.45, 1]

[[claims]]
name = "Nothing is a trap"
armoury = "forced"
between = [0.45, 1]
"""
FIST = "[weapons.power-fist]\nreach = 6\nmodifier = 5\n"


@pytest.mark.slow
def test_an_unpriced_power_fist_fails_the_claim_by_name(cli):
    write("balance.toml", CLAIMS)
    assert cli("check").status == 0
    write("balance.toml", FIST + CLAIMS)
    ran = cli("check")
    said = " ".join(ran.out.split())
    assert ran.status == 1
    assert "That makes power-fist a must-have: it beats" in said and "It has no price" in said
    assert "house rulings of ours" in said
    assert cli("check", "--format=json").rows[0]["worst_case"] == "item=power-fist"


@pytest.mark.parametrize("gear", ["", FIST], ids=["stock", "power fist"])
@pytest.mark.slow
def test_the_report_has_the_verdict_fails_by_name_and_measures_once(cli, gear, monkeypatch):
    monkeypatch.setattr(build, "TOPICS", [topic for topic in TOPICS if topic.name in ("claims", "armoury")])
    measured, measure = [], values.measure
    monkeypatch.setattr(values, "measure", lambda *given, **more: measured.append(more) or measure(*given, **more))
    write("balance.toml", gear + CLAIMS)
    ran = cli("report", "--jobs=1")
    page = Path("reports/report.md").read_text("utf-8")
    assert ran.status == (1 if gear else 0)
    for text in (" ".join(ran.out.split()), page):
        assert ("power-fist is a must-have" if gear else "all 3 items are fair") in text
    assert "differs from" in page
    assert Path("reports/data/armoury-lists.csv").exists()
    assert sum("advance" in more for more in measured) == 1  # Only a whole measure shows progress.


@pytest.mark.slow
def test_a_report_with_no_claim_on_it_tells_of_the_armoury_without_warning_or_failing():
    section = asked("armoury", {"weapons.power-fist.reach": 6, "weapons.power-fist.modifier": 5})
    assert "power-fist is a must-have" in section.verdicts[0].text
    assert not any(verdict.broken for verdict in section.verdicts)
    assert any(text.startswith("Beware: a budget of 140") for text in paragraphs(section))
    for settings, cause in (({"armoury.fightin": "1..200"}, "14,400 builds"), ({"prices.base": 50}, "buys nothing")):
        (verdict,) = asked("armoury", settings).verdicts
        assert "not measured" in verdict.text and cause in verdict.text


def test_a_claim_takes_the_worst_item_in_the_worst_case():
    rows = [row for row in reference("armoury.csv") if not row["config"]]
    worst = min(rows, key=lambda row: float(row["banned"]))
    cases = {"armoury.budgets": [100, 120, 140]}
    claim = Claim("Any budget", "", "", (0.47, 1), set={"armoury.body": "3..4"}, for_all=cases, armoury="banned")
    write("balance.toml", config_text(Config(claims=(claim,))))
    answer = analyzer.check(config="balance.toml")
    (row,) = answer.to_dict("records")
    assert row["value"] == pytest.approx(float(worst["banned"]), abs=1e-6)
    assert (row["holds"], row["column"]) == (False, "banned")
    assert row["worst_case"] == f"item={worst['item']};armoury.budgets={worst['budget']}"
    assert answer.notes[0].endswith("It also fails for axe (46.8%).")


@pytest.mark.slow
def test_tune_finds_a_price_and_diff_shows_the_claim_flip():
    write("old.toml", CLAIMS)
    write("new.toml", "[weapons.sword]\npoints = 10\n" + CLAIMS)
    small = {"armoury.body": 3}
    moved = analyzer.diff("old.toml", "new.toml", game="duel", settings=small)
    assert "Now fails: Nothing is a must-have" in " ".join(moved.notes)
    assert "item=sword" in " ".join(moved.notes)

    tuned = analyzer.tune({"weapons.sword.points": "10..60..10"}, config="new.toml", settings=small)
    points = int(tuned["weapons.sword.points"][0])
    for price, holds in ((points, True), (points - 10, False)):
        checked = analyzer.check(config="new.toml", settings=small | {"weapons.sword.points": price})
        assert checked["holds"].all() == holds


def test_a_claim_on_a_loose_budget_is_warned_of():
    write("balance.toml", CLAIMS)
    with pytest.warns(OddsWarning, match="measures nothing"):
        analyzer.check(config="balance.toml", settings={"armoury.budgets": 500})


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


@pytest.mark.slow
def test_the_underhive_example_is_balanced_and_varied():
    config = analyzer.load(ROOT / "analyzer/files/starters/examples/underhive.toml")
    answer = analyzer.armoury(config=config)
    weapons = set(answer.tables["matchups"]["a"])
    assert len(weapons) >= 10 and set(answer["verdict"]) == {"fair"}
    assert answer.tables["stats"]["forced"].min() >= 0.45
    situations = answer.tables["situations"].pivot(index="item", columns="situation", values="score")
    assert set(situations.idxmax()) == weapons
    points = answer.set_index("item")["points"]
    assert points[["knife", "club", "axe", "spear", "sword", "chainsword"]].is_monotonic_increasing
