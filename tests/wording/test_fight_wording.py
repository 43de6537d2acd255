"""What is said of one fight: its verdict, its title, its story and the house rulings that it rests on."""

import re

import pytest
from support.helpers import DATA, WASTELAND
from support.joust import Joust
from support.lab_visit import Visit

import analyzer
from analyzer import brawl, choke, duel, gang

TEN, SEVEN = "F5 W2 sword, 4x F3 axe, 5x F2 knife", "2x F4 sword, 5x F3 axe"
JOUST = analyzer.Config({"weapons.oak.skill": 1}, mechanic=Joust())


def test_the_table_of_rounds_says_when_fights_are_over():
    # A wounds in half of the rounds, and needs two wounds.
    coin = {"duel.hit_on": 1, "duel.explode_on": 0, "duel.wound": "0:0.5", "a.wins_draws": True, "fightin": 1}
    table = duel("W3", "W2", exact=True, settings=coin).tables["rounds"]
    assert table.verdict == "Half of the fights are over by round 3, and nine in ten by round 7."


def test_a_few_trials_name_no_favourite():
    assert "is the favourite" not in duel("axe", "axe", trials=25).verdict


def test_nor_do_trials_between_equals(cli):
    ran = cli("brawl", "average", "average", "--trials", "2000", "--table", "rounds")
    assert ran.out.startswith(("It is an even fight", "These trials show no favourite"))


def test_fights_in_which_both_fall_are_told():
    assert duel("oak skill3", "skill2", config=JOUST, exact=True).verdict.endswith("in 28.6% both fall.")
    for fight in (duel, gang):
        assert fight("skill=6", "skill=6", config=JOUST, explain=True, trials=100).story[-1].endswith("so nobody wins.")


def test_a_choke_that_does_not_bite_is_told():
    unmoved = {"brawl.choke_loss_passed": 0, "brawl.choke_handicap": 0}
    assert "never blacks out" in choke("athletics=100", settings=unmoved).verdict


def test_a_roll_is_told_by_its_average():
    found = analyzer.hits('count(roll(2, heavy), "hit")', config=DATA / "steps/symbols.toml")
    assert "2.667 on average" in str(found.verdict)


def test_a_gangs_title_has_its_points_and_the_kit_that_has_no_price():
    # An axeman is 3 × 10 + 3 × 4 + 25 + 20.
    odds = gang("axe", "2x axe mail", exact=True, settings={"traits.mail.protection": 1})
    assert "(87 points)" in odds.title and "(174 points, with no price for mail)" in odds.title


def test_an_outnumbered_fighters_steps_are_told():
    told = repr(gang("2x average", "average", config=DATA / "steps/knock-down.toml", exact=True))
    assert "Attack once a round, against his first foe, and Get up once a round, against his last" in told


# Stories


def test_the_command_tells_a_fight_round_by_round(cli):
    ran = cli("gang", "5x F2 knife", "F5 W2 sword", "--trials", 100, "--explain")
    assert ran.status == 0 and "(360 points)" in ran.out
    assert "Round 1: 5 against 1" in ran.out and "A4 and A5 must wait" in ran.out
    assert "too big to solve" in cli("gang", TEN, SEVEN, "--trials", 100).out


def test_a_story_tells_of_armed_attacks_and_throws():
    options = {"plan_b": "shoulder-throw", "trials": 1, "explain": True, "config": WASTELAND}
    told = "\n".join(
        line for seed in range(8) for line in brawl("club melee=30", "judo unarmed=99", seed=seed, **options).story
    )
    assert "club-swing (3 AP, 4 left) at 30%" in told
    assert "flooring A" in told
    assert "winded" not in told


def test_a_told_fight_shows_each_choice_and_its_mix():
    odds = duel("average", "average", trials=1, explain=True, config=DATA / "choices/stances.toml")
    story = "\n".join(odds.story)
    assert re.search("A chooses (not )?“lunge”", story)
    for mix in re.findall("is a mix: (.*)", story) or [""]:
        assert sum(map(int, re.findall(r"(\d+)%", mix))) == pytest.approx(100, abs=2)


# What an answer rests on


def test_the_dice_that_were_rolled_are_named(cli):
    said = cli("duel", "F1 R4", "F1 R2", "--set", "duel.sides=20", "--exact").out
    assert "rolls a d20 for each point of Fightin'. Each 5+ is a hit, and each 20 adds a die." in said


def test_the_explorer_names_its_dice_and_ends_with_one_line_of_house_rulings():
    explorer = analyzer.explore(settings={"duel.critical_on": "dice"})
    shown, _, folded = explorer.table.value.partition("</summary>")
    assert "Each 5+ is a hit" in shown and "<li>" not in shown
    assert shown.endswith(f"This rests on {folded.count('<li>')} house rulings of ours, not the game&#x27;s own")
    assert "<li>A blow wounds if" in folded and "<li>Reach" not in folded


def test_the_shell_counts_the_house_rulings_or_lists_them(cli):
    last_line = cli("duel", "F6 knife", "F3 sword", "--exact").out.splitlines()[-1]
    assert last_line == "This rests on 10 house rulings of ours, not the game's own; --rulings lists them."
    listed = cli("duel", "axe+knife", "F3 sword", "--exact", "--rulings").out
    assert "A blow wounds if its Strength rolls as many hits as Body" in listed
    assert "Two weapons re-roll only the attack dice" in listed


def test_the_lab_counts_the_house_rulings_and_words_an_edit():
    visit = Visit()
    odds = visit.view["odds"]
    assert odds["basis"] == f"This rests on {len(odds['houseRules'])} house rulings of ours, not the game's own"
    visit.change(("duel.reach", "first"))
    assert [edit["text"] for edit in visit.view["forms"]["edits"]] == ["Reach counts only in the first round"]
