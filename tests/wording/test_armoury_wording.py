"""The sentences, tables and figures of the armoury, of where each weapon is best, and of flat prices."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support.helpers import DATA, EXAMPLES, write
from support.market import CLAIMS, FIST, SMALL, appraised, by_name, costed
from support.report_sections import asked, paragraphs

import analyzer
from analyzer import OddsWarning
from analyzer.questions.armoury import values
from analyzer.questions.where_best import Circumstance, WhereBest
from analyzer.reporting import build
from analyzer.reporting.sections import TOPICS
from analyzer.wording import armoury, cost, where_best

LANCE = DATA / "armouries/lance.toml"
FIST_LINES = "[weapons.power-fist]\nreach = 6\nmodifier = 5\n"
SMALL_OPTIONS = [f"--set={path}={value}" for path, value in SMALL.items()]


def test_a_fair_armoury_is_called_fair_in_a_duel():
    answer = analyzer.armoury()
    assert list(answer.columns) == ["item", "points", "forced", "banned", "verdict", "why"]
    assert answer.verdict.startswith("At these prices all 3 items are fair in a duel, with no trap and no must-have")
    assert answer.verdict.endswith("That is for one fighter against one, from a fair start.")


def test_a_value_of_a_stat_that_is_a_trap_is_named():
    answer = analyzer.armoury(settings=SMALL | {"prices.wounds": 60, "armoury.budgets": 150})
    assert "Among the stats, Wounds 2 is a trap." in answer.verdict


def test_a_must_have_says_what_it_beats_and_a_trap_what_is_taken_instead():
    answer = analyzer.armoury(settings=FIST | SMALL | {"a.parry": 1, "traits.mail.protection": 1})
    why = answer.set_index("item")["why"]
    assert why["axe"] == "players take power-fist instead"
    assert re.fullmatch("it beats .*sword.*, the next best", why["power-fist"])
    assert "power-fist is a must-have" in answer.verdict
    assert "Counted as free, for want of a price: power-fist." in answer.notes
    assert any(note.endswith("a.parry=1.") for note in answer.notes)
    assert any(note.startswith("Not for sale, for want of points: mail.") for note in answer.notes)


def test_a_trap_that_the_best_lists_have_is_not_said_to_be_passed_over():
    found = by_name(appraised(DATA / "armouries/lance.toml", {"weapons.lance.points": 60, "weapons.knife.points": 0}))
    assert armoury.why(found["knife"]).startswith("players give it only to throwaway fighters")


def test_an_item_that_no_budget_can_pay_for_says_so():
    found = by_name(appraised(settings=SMALL | {"weapons.sword.points": 9000, "weapons.axe.points": 9000}))
    assert armoury.why(found["axe"]) == "no budget can pay for it"
    assert armoury.why(found["knife"]) == "no budget can pay for a list without it"


def test_a_loose_budget_is_warned_of_by_the_answer_and_by_a_claim():
    with pytest.warns(OddsWarning, match="a budget of 162 buys the best of everything"):
        analyzer.armoury(settings=SMALL | {"armoury.budgets": "161,162"})
    with pytest.warns(OddsWarning, match="measures nothing"):
        analyzer.check(config=write("balance.toml", CLAIMS), settings={"armoury.budgets": 500})


def test_the_rulebook_has_stats_rules_in_words_and_points():
    lance = analyzer.armoury(config=LANCE).tables["rulebook"].set_index("item").loc["lance"]
    assert (lance["reach"], lance["points"]) == ("2", 10)
    assert lance["rules"].startswith("Couched: ") and "+30" in lance["rules"] and "charg" in lance["rules"]


def test_markdown_is_rounded_for_people(cli):
    cli("armoury", "--config", LANCE, "--out", "armoury.md")
    assert "21.05%" in Path("armoury.md").read_text("utf-8")  # The mean of the knife's 0.237204 and 0.183828.


@pytest.mark.slow
def test_the_command_prints_the_best_lists_and_draws_each_table(cli):
    ran = cli("armoury", *SMALL_OPTIONS, "--rulings")
    assert "The best list at each budget" in ran.out and "(prices.fightin)" in ran.out
    by_budget = cli("armoury", *SMALL_OPTIONS, "--table=budgets", "--format=csv", "--plot=budgets.svg")
    assert list(by_budget.frame.columns) == ["item", "budget", "forced", "banned"]
    assert "Each item at each budget" in Path("budgets.svg").read_text("utf-8")


@pytest.mark.slow
def test_the_figures_show_the_values():
    idle = {"traits.lunge.when": "first and won_last", "traits.lunge.points": 1}
    answer = analyzer.armoury(settings=SMALL | FIST | idle)
    lines = {line.get_label().partition(":")[0]: line.get_xdata() for line in analyzer.chart(answer).lines}
    assert np.array_equal(lines["banned"], answer["banned"], equal_nan=True)
    assert [0.45, 0.45] in [list(line) for line in lines.values()]
    forced = analyzer.chart(answer, "budgets").images[0].get_array().filled(np.nan)
    assert np.array_equal(forced.ravel(), answer.tables["budgets"]["forced"], equal_nan=True)
    scores = analyzer.chart(answer, "matchups").images[0].get_array()
    assert scores[3, 0] > 0.9 and scores[0, 3] == pytest.approx(1 - scores[3, 0])
    drawn = analyzer.chart(answer, "situations").images[0].get_array()
    assert sorted(drawn.ravel()) == pytest.approx(sorted(answer.tables["situations"]["score"]))


@pytest.mark.slow
def test_a_fit_gives_a_program_the_rows_and_a_person_the_lines(cli):
    limp = ["--set=traits.limp.dice=-3", "--set=traits.limp.points=5"]
    lunge = ["--set=traits.lunge.when=first and not first", "--set=traits.lunge.points=7"]
    ran = cli("armoury", "--fit", "--format=csv", *SMALL_OPTIONS, *limp, *lunge)
    assert ran.frame["old_points"].tolist() == [15, 20, 40, 5, 7] and ran.frame["points"].dtype == int
    assert "Even when free, limp is a trap" in ran.err
    lines = tomllib.loads(ran.err[ran.err.index("[weapons.knife]") :])
    pasted = [item["points"] for section in lines.values() for item in section.values()]
    assert pasted == ran.frame["points"].tolist()[:4]


# Claims and the report


def test_a_failed_claim_names_the_item_and_says_why(cli):
    write("balance.toml", (DATA / "armouries/twins.toml").read_text() + CLAIMS)
    ran = cli("check")
    said = " ".join(ran.out.split())
    assert ran.status == 1
    assert "That makes power-fist a must-have: it, or its twin power-claw, beats" in said
    assert "It also fails for power-claw (1.2%)." in said  # The mean of 0.018205 and 0.006021.


def test_a_claim_says_which_item_is_not_measured():
    write("balance.toml", '[traits.feint]\ndice = 1\npoints = 5\nwhen = "first and not first"\n' + CLAIMS)
    assert "feint is not measured" in analyzer.check(config="balance.toml", settings=SMALL).notes[0]


@pytest.mark.parametrize("gear", ["", FIST_LINES], ids=["stock", "power fist"])
@pytest.mark.slow
def test_the_report_has_the_verdict_fails_by_name_and_measures_once(cli, gear, monkeypatch):
    monkeypatch.setattr(build, "TOPICS", [topic for topic in TOPICS if topic.name in ("claims", "armoury")])
    measured, measure = [], values._measure
    monkeypatch.setattr(values, "_measure", lambda *given, **more: measured.append(more) or measure(*given, **more))
    write("balance.toml", gear + CLAIMS)
    ran = cli("report", "--jobs=1")
    page = Path("reports/report.md").read_text("utf-8")
    assert ran.status == (1 if gear else 0)
    for text in (" ".join(ran.out.split()), page):
        assert ("power-fist is a must-have" if gear else "all 3 items are fair in a duel") in text
    assert "differs from" in page and ("It has no price" in page) == bool(gear)
    assert Path("reports/data/armoury-lists.csv").exists()
    assert sum("near" not in more for more in measured) == 1


@pytest.mark.slow
def test_a_report_with_no_claim_on_it_tells_of_the_armoury_without_warning_or_failing():
    section = asked("armoury", {"weapons.power-fist.reach": 6, "weapons.power-fist.modifier": 5})
    assert "power-fist is a must-have" in section.verdicts[0].text
    assert not any(verdict.broken for verdict in section.verdicts)
    assert any(text.startswith("Beware: a budget of 140") for text in paragraphs(section))
    for settings, cause in (({"armoury.fightin": "1..200"}, "14,400 builds"), ({"prices.base": 50}, "buys nothing")):
        (verdict,) = asked("armoury", settings).verdicts
        assert "not measured" in verdict.text and cause in verdict.text


# Where each weapon is best


@pytest.mark.parametrize(
    ("scores", "told"),
    [
        ([[0.4, 0.4], [0.6, 0.6]], "sword is best everywhere, and axe is best nowhere."),
        ([[0.5, 0.4], [0.5, 0.6]], "sword is best wherever they do not all tie, and axe is best nowhere."),
        ([[0.4, 0.6], [0.6, 0.4]], "none everywhere. The best are axe when charging and sword from a fair start."),
        ([[0.3, 0.97], [0.7, 0.98], [0.5, 0.9]], "At most, axe can come within 2 in 100 of the top."),
        ([[0.5, 0.51], [0.5, 0.5]], "in each situation, all their mean scores are within 2 in 100."),
    ],
)
def test_the_verdict_on_where_each_weapon_is_best(scores, told):
    found = WhereBest(
        ["axe", "sword", "club"][: len(scores)], [Circumstance(), Circumstance("charge")], np.array(scores)
    )
    assert where_best.verdict(found).endswith(told)


def test_the_shell_gives_that_verdict_with_the_table(cli):
    ran = cli("armoury", "--table=situations", "--config", EXAMPLES / "distance.toml")
    assert "no weapon is best anywhere" in ran.out


# Flat prices


def test_a_stat_in_which_lower_is_better_is_priced_by_the_step_down():
    verdict = cost.verdict(costed(DATA / "faults/pick.toml"))
    assert verdict.startswith("If a step down in To hit costs 10 points") and "a step down in Save 2." in verdict


def test_fights_in_which_both_fall_are_not_said_never_to_end():
    found = costed(DATA / "faults/both-fall.toml")
    said = " ".join([cost.verdict(found), *cost.notes(found)])
    assert "as both fall" in said and "never end" not in said


def test_an_item_with_no_price_is_named_and_drawn_as_a_dash():
    whip = {"weapons.whip.reach": 4, "weapons.whip.modifier": -2, "body": 2}
    answer = analyzer.cost(settings=whip, vary={"weapons": "knife,axe,sword,whip"})
    assert "No price is low enough for whip: it settles fights by itself." in answer.notes
    assert any(note.startswith("4 builds can never win: Fightin' 2 whip, whip") for note in answer.notes)
    assert "–" in [text.get_text() for text in analyzer.chart(answer).texts]


@pytest.mark.slow
def test_the_sentences_need_neither_pandas_nor_scipy():
    program = """
import sys
from analyzer.wording import armoury, cost, prices, where_best
assert not {"pandas", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
