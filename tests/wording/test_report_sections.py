"""What the report's sections say, to a reader who has never seen the config."""

import re
import warnings
from functools import cache

import pytest
from support.helpers import ROOT
from support.report_sections import asked, paragraphs, table

import analyzer
from analyzer import words
from analyzer.games.brawl import explain
from analyzer.reporting.build import lab
from analyzer.reporting.pieces import Figure, NumberedList, Request, Table
from analyzer.reporting.sections import TOPICS
from analyzer.study.effort import Effort
from analyzer.study.runner import Runner

STARTER = ROOT / "analyzer/files/starters/balance.toml"
LONG_NAMES = ROOT / "tests/data/long-names.csv"
SMALL_BRAWLERS = {"hp": 4, "ap": 4}


@cache
def of_the_starter(name):
    return asked(name, analyzer.load(STARTER), SMALL_BRAWLERS)


def sentences(section):
    return [*paragraphs(section), *(verdict.text for verdict in section.verdicts)]


@pytest.mark.parametrize("name", [topic.name for topic in TOPICS])
@pytest.mark.slow
def test_a_section_speaks_in_players_words(name):
    section = of_the_starter(name)
    for verdict in section.verdicts:
        assert len(re.findall(r"[.?](?: |$)", verdict.text)) <= 2 and not re.search(r"and \d+ more\b", verdict.text)
    headings = [heading for piece in section.pieces if isinstance(piece, Table) for heading in piece.lines[0]]
    for text in [*sentences(section), *headings]:
        outside_brackets = re.sub(r"\(\S+=\S+\)", "", text)
        assert not re.search(r"[a-z]_[a-z]|\w=\S", outside_brackets), text
        assert not re.search(r"\bpts\b|\bpoint of\b|\d\.\d+ points", text), text


@pytest.mark.parametrize("name", ["claims", "changes"])
def test_a_section_with_nothing_to_say_is_empty(name):
    assert asked(name).pieces == []


def test_the_opening_heatmap_is_the_librarys():
    (figure,) = asked("reach").opening
    cells = figure.draw().images[0].get_array()
    for fightin, advantage in ((3, 0), (6, -1), (1, 2)):
        odds = analyzer.duel(f"F{fightin} R{2 + advantage}", "F3 R2", exact=True)
        assert cells[advantage + 2, fightin - 1] == pytest.approx(odds.a_victory)


def test_an_outcome_that_cannot_happen_gets_a_sentence_for_its_heatmaps():
    # With two wounds each, one blow knocks nobody out.
    alts = {figure.path: figure.alt for figure in asked("heatmaps", {"wounds": 2}).figures}
    assert "cannot happen" in alts["figures/heatmap-ko.png"] and "cannot happen" not in alts["figures/heatmap-crit.png"]


def test_a_house_rule_for_reach_is_named_with_its_worth():
    section = asked("reach", {"duel.reach": "dice"})
    # Reach then is attack dice, so a step of it is worth exactly one.
    assert "worth 1.00 Fightin' dice" in section.verdicts[0].text
    assert all("Reach adds attack dice instead of hits" in verdict.text for verdict in section.verdicts)
    ways = {row["Setting"]: row for row in table(section, "reach-ways")}
    assert len(ways) == 5 and ways["always"]["Dice"].startswith("2.62") and "as now" in ways["dice"]["If"]


def test_a_claim_shows_its_fighters_and_its_conditions():
    master, surprise, bouncer = table(of_the_starter("claims"), "claims")
    assert (master["A"], master["B"]) == ("Fightin' 6; weapons: knife", "Fightin' 3; weapons: sword")
    assert "A surprises B" in surprise["Found"] and "each fighter has Body 2" in surprise["Found"]
    assert (
        bouncer["A"]
        == "Bouncer (Strength 8; AP 4; Hit points 4; plan: knee if the foe is held, else clinch, else punch)"
    )


def test_a_failed_claim_says_what_was_measured():
    config = analyzer.Config(claims=(analyzer.Claim("Twins differ", "axe", "axe", (0.6, 1.0)),))
    count, failure = (section := asked("claims", config)).verdicts
    assert count.text == "1 of 1 claim fails." and count.broken and failure.broken
    assert failure.text == (
        """Fails: "Twins differ". A's victory (whole fight) is 50.00% for axe (A) against axe (B), """
        "and should be 60.00% to 100%."
    )
    assert any("'melee-odds tune' finds" in text for text in paragraphs(section))


def test_a_failed_claim_on_the_armoury_names_the_item():
    claim = analyzer.Claim("No must-have", "", "", (0.45, 1.0), armoury="banned")
    config = analyzer.Config({"weapons.fist.reach": 6, "weapons.fist.modifier": 5}, claims=(claim,))
    with warnings.catch_warnings(action="ignore", category=analyzer.OddsWarning):
        section = asked("claims", config)
    assert "The score of a player who may not take fist is" in section.verdicts[1].text
    assert "That makes fist a must-have" in paragraphs(section)[0]


def test_a_game_that_cannot_go_into_the_lab_says_why():
    config = analyzer.Config({"duel.wound": lambda strength, body: 0.5})
    none = lab(Request(config, {}, {}, Effort(), Runner(jobs=1)))
    assert not none.page and "function" in none.why_not


def test_the_pricing_verdict_is_short_and_its_section_names_everyone():
    section, league = asked("league", analyzer.load(roster=LONG_NAMES)), analyzer.league(roster=LONG_NAMES)
    mispriced = league[league["price"] != ""]
    (verdict,) = section.verdicts
    assert verdict.text.startswith(f"{len(mispriced)} of the duel's 12 priced fighters") and len(mispriced) > 6
    assert verdict.text.count(".") == 1
    assert {row["Fighter"] for row in table(section, "duel-mispriced")} == set(mispriced["name"])
    assert [row["Fighter"] for row in table(section, "duel-outclassed")] == list(league.tables["dominated"]["name"])
    assert "His score is" in paragraphs(section)[0] and "His rating" in paragraphs(section)[0]


def test_every_ruling_that_changes_a_favourite_is_listed():
    rulings = analyzer.rulings("F4 knife+knife", "F4 axe")
    flips = rulings[rulings["flips"]]
    listed = {row["Setting"] for row in table(of_the_starter("rulings"), "flips") if "two knives" in row["A against B"]}
    assert listed == set(flips["setting"] + "=" + flips["value"]) and listed


@pytest.mark.slow
def test_plans_are_put_in_plain_words():
    assert explain.plan("clincher") == "Knee if the foe is held; failing that, clinch; failing that, punch."
    assert explain.plan("boxer") == "Punch, as often as he can."
    assert explain.plan("kick if not foe_prone and ap >= 5 and foe_hp < 10, punch") == (
        "Kick if the foe is not on the ground and he has at least 5 AP left and the foe has under 10 hit points; "
        "failing that, punch."
    )
    section = of_the_starter("tactics")
    assert all(row["What he does"] == explain.plan(row["Plan"]) for row in table(section, "plans"))
    assert explain.PRIORITY_LIST in paragraphs(section) and any(
        isinstance(piece, NumberedList) for piece in section.pieces
    )


@pytest.mark.slow
def test_why_a_plan_wins_follows_the_rules_in_force():
    settings = SMALL_BRAWLERS | {"actions.clinch.ap": 1, "actions.clinch.handicap": -50, "brawl.escape": "never"}
    section = asked("tactics", settings)
    assert "'clincher'" in section.verdicts[0].text
    # Without its clinch, the clincher never holds, and so only punches.
    boxer = analyzer.brawl("plan=boxer", "plan=best", exact=True, settings=settings)
    (why,) = (text for text in paragraphs(section) if text.startswith("Against a foe who plays perfectly"))
    assert f"{words.percent(boxer.a_victory)} without 'clinch'" in why
    # It always hits, 5% of the time with a critical; half of the rest are parried: 52.5%.
    assert re.search("costs 1 of his 4 AP, and takes hold 5[23]% ", why) and "He cannot escape." in why


@pytest.mark.slow
def test_no_two_files_of_the_report_share_a_name():
    sections = [of_the_starter(topic.name) for topic in TOPICS]
    paths = [piece.path for section in sections for piece in section.pieces if isinstance(piece, Figure | Table)]
    assert len(paths) == len(set(paths))
