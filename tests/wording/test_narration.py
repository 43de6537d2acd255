"""A told duel shows real dice, adds them up rightly, and ends as often as the odds say."""

import re

import numpy as np
import pytest
from support.helpers import DATA, ENOUGH_FIGHTS, assert_count_fits, reference, settings_of

import analyzer
from analyzer import duel
from analyzer.games import STOCK_GAMES
from analyzer.settings.rulebook import Rulebook

UNDERHIVE = analyzer.load(DATA / "underhive.toml")


def stories(a, b, count=60, **options):
    return ["\n".join(duel(a, b, trials=1, explain=True, seed=seed, **options).story) for seed in range(count)]


def found(pattern, told):
    matches = re.findall(pattern, "\n".join(told))
    assert len(matches) >= 10, f"too few of {pattern} to judge"
    return matches


def test_the_dice_shown_are_the_hits_counted():
    for faces, scored in found(r"\[([^\]]*)\] (\d+) hit", stories("F6 knife", "F3 sword")):
        assert sum(face in "56" for face in faces) == int(scored)
        assert faces.count("6") == faces.count("+") == faces.count("6!")


def test_only_so_many_misses_are_rerolled():
    for faces in found(r"A rolls \[([^\]]*)\]", stories("F5 axe rerolls=2", "F5 axe")):
        misses = [die for die in faces.split() if die[0] in "1234"]
        assert sum(">" in die for die in misses) == faces.count(">") == min(len(misses), 2)


@pytest.mark.slow
def test_a_total_is_its_parts():
    told = stories("F4 whip", "F4 spear", config=UNDERHIVE) + stories("F4 axe", "F4 sword", config=UNDERHIVE)
    found("parried", told)
    found("- score 2", told)
    for hits, parts, total in found(r"rolls \[.*\] (\d+) hits?(.*) = (-?\d+)", told):
        assert int(hits) + sum(int(sign + n) for sign, n in re.findall(r"([+-]) \D*(\d+)", parts)) == int(total)


def test_a_surprised_fighter_lands_no_blow_until_he_has_won_once():
    told = stories("F3 W3 axe", "F3 W3 axe", start="surprise")
    assert all("B is surprised.\nExchange 1" in story for story in told)
    for story in told:
        wins = re.findall(r"B wins.*", story)
        assert [("lands no blow" in win) for win in wins] == [number == 0 for number in range(len(wins))]
    found("no longer surprised", told)


def test_a_bushwhack_is_a_critical_before_any_exchange():
    told = stories("F3 B4 axe", "F3 axe", start="bushwhack")
    for story in told:
        assert "A bushwhacks B: a critical without a roll.\n  Strength 8 against Body 3" in story.split("Exchange")[0]
    found(r"0 left\.\nB is knocked out", [story for story in told if "Exchange" not in story])


def test_the_chart_says_what_a_blow_needs():
    # From the chart: 3+ at a Strength 1 above Body, 5+ at 1 below, and 2+ at 2 or more above.
    needed = {(4, 3): 3, (3, 4): 5, (8, 3): 2, (6, 4): 2}
    told = stories("F3 B4 axe", "F3 B3 axe", settings={"duel.wound": "chart"})
    for strength, body, face, needs, result in found(
        r"Strength (\d) against Body (\d): \[(\d)\] needing (\d)\+: (.*)", told
    ):
        assert int(needs) == needed[int(strength), int(body)]
        assert ("is wounded" in result) == (int(face) >= int(needs))


@pytest.mark.slow
def test_armour_and_damage_are_rolled():
    told = stories("F5 chainsword", "F3 W9 axe mail", config=UNDERHIVE)
    # Mail's 5+ becomes 6+ against the chainsword's pierce of 1.
    for face, result in found(r"armour \[(\d)\] needing 6\+(.*)", told):
        assert ("saved" in result) == (face == "6")
    for story in told:
        left = 9
        for extra, face, now in re.findall(r"damage 1d3(\+1)? \[(\d)\]: B is wounded, (\d) left", story):
            left = max(left - int(face) - bool(extra), 0)
            assert int(now) == left
    found(r"damage 1d3\+1", told)


def test_a_crowded_sword_swaps_its_reach():
    told = stories("F5 W3 knife", "F3 W3 sword", settings={"duel.reach": "reversing"})
    assert set(found(r"B is crowded.*\nExchange \d+\n.*Reach (\d).*\n.*Reach (\d)", told)) == {("3", "1")}


@pytest.mark.parametrize("row", reference("kit.csv")[-6::4], ids=lambda row: row["a"])
@pytest.mark.slow
def test_stories_end_as_often_as_the_reference_says(row, many_stories):
    game, rng = STOCK_GAMES["duel"], np.random.default_rng(0)
    book = Rulebook.open(game, UNDERHIVE if row.get("config") else None, settings_of(row) | {"start": row["start"]})
    matchup = book.matchup(row["a"], row["b"])
    victories = sum(game.engine.narrate(matchup, rng)[-1].endswith("A's victory.") for _ in range(ENOUGH_FIGHTS))
    assert_count_fits(victories, ENOUGH_FIGHTS, float(row["a_victory"]))
