"""The answers that the lab works out on request. Expected values come from the public functions."""

import json

import pytest
from support.helpers import DATA, write
from support.lab_visit import Visit

import analyzer
from analyzer.laboratory.session import Question
from analyzer.words import percent

SPOON = DATA / "armouries" / "spoon.toml"
WARBAND = DATA / "lab-warband.toml"
PARRY = DATA / "choices" / "strike-or-parry.toml"


def visit_to(config, a="average", b="average"):
    return Visit(a=a, b=b, config=analyzer.load(config), trials="100", xs="2", ys="2")


def rows_of(answer):
    (chart,) = answer["charts"]
    return [(row["name"], row["verdict"], *(mark["text"] for mark in row["marks"])) for row in chart["rows"]]


@pytest.mark.slow
def test_the_armoury_waits_to_be_asked_and_is_then_the_commands():
    visit = visit_to(SPOON)
    assert "armoury" not in visit.change(whole=True)
    shown, expected = visit.change(whole=True, requested="armoury")["armoury"], analyzer.armoury(config=SPOON)
    assert shown["verdict"] == expected.verdict and "spoon" in expected.verdict
    columns = expected[["item", "verdict", "forced", "banned"]].itertuples(index=False)
    assert rows_of(shown) == [(item, told, percent(forced), percent(banned)) for item, told, forced, banned in columns]
    assert visit.change(("a.body", "4"))["offers"]["armoury"] == shown["subject"]
    assert visit.change(("weapons.spoon.points", "1"))["offers"]["armoury"] != shown["subject"]


@pytest.mark.slow
def test_fitted_prices_are_written_into_the_text_and_taken_out_again():
    visit, expected = visit_to(SPOON), analyzer.armoury(config=SPOON, fit=True)
    shown = visit.change(whole=True, requested="fit")["fit"]
    assert shown["verdict"] == expected.verdict
    view = visit.change(("take proposal", json.dumps(shown["proposal"]["apply"])))
    assert view["offers"]["fit"] == shown["proposal"]["leadsTo"] and visit.text.startswith("# A useless weapon")
    assert list(analyzer.armoury(config=write("balance.toml", visit.text))["points"]) == list(expected["points"])
    visit.change(("take proposal", json.dumps(shown["proposal"]["undo"])))
    assert visit.text == SPOON.read_text("utf-8")


def test_an_armoury_that_cannot_be_measured_says_why_and_leaves_the_odds():
    visit = Visit(xs="2", ys="2")
    visit.change(("armoury.budgets", "1"), whole=True, requested="armoury")
    assert list(visit.view["problems"]) == ["armoury"] and "buys nothing" in visit.said("armoury")
    assert not Visit("brawl", "hp=5", "hp=5").view["offers"]


@pytest.mark.slow
def test_a_duels_choices_are_measured_unasked_as_tactics_measures_them():
    parts = visit_to(PARRY, "wounds=3", "wounds=3").session.parts(Question(""))
    shown = next(part["choices"] for part in parts if "choices" in part)
    expected = analyzer.tactics("wounds=3", "wounds=3", config=PARRY)
    options, *plays = shown["tables"]
    assert shown["verdict"] == expected.verdict
    assert [row[2] for row in options["rows"]] == [f"{score:.1%}" for score in expected["banned"]]
    assert [row[2] for table in plays for row in table["rows"]] == list(expected.tables["policy"]["play"])


@pytest.mark.slow
def test_the_warbands_are_the_commands_and_a_fit_writes_the_fighters_prices():
    visit, expected = visit_to(WARBAND), analyzer.warband(config=WARBAND)
    shown = visit.change(whole=True, requested="warband")["warband"]
    assert shown["verdict"] == expected.verdict and "armoury" not in visit.view["offers"]
    assert [row["verdict"] for row in shown["charts"][0]["rows"]] == list(expected.tables["prices"]["verdict"])

    fitted = visit.change(whole=True, requested="warband-fit")["warband-fit"]
    visit.change(("take proposal", json.dumps(fitted["proposal"]["apply"])), forms_only=True)
    ogre = analyzer.load(write("balance.toml", visit.text)).named("duel", "Ogre").fields["points"]
    assert ogre < 30 and fitted["charts"][0]["rows"][2]["detail"] == f"30 → {ogre:g} points"
    visit.change(("take proposal", json.dumps(fitted["proposal"]["undo"])), forms_only=True)
    assert visit.text == WARBAND.read_text("utf-8")
