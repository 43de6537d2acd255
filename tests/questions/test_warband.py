"""The field, and the values of fighters, kit and sizes against it."""

from itertools import product

import numpy as np
import pytest
from support.helpers import DATA, reference
from support.warbands import LEVY, ONE_BLOW, QUICK, appraised, asked_of, by_name, game

import analyzer
from analyzer.questions.warband import arena, legal
from analyzer.questions.warband.appraisal import Appraiser, Effort, appraise, counters
from analyzer.questions.warband.replies import Replies
from analyzer.questions.warband.strength import Strengths
from analyzer.study import runner
from analyzer.study.runner import Runner

THREE = """
[warband]
points = 60
[fighters]
Rat = { skill = 1, points = 10 }
Man = { skill = 3, points = 20 }
Hero = { skill = 5, wounds = 2, points = 40 }
"""


@pytest.mark.slow
def test_levy_has_the_reference_values():
    found = appraised(LEVY, effort=Effort())
    assert found.scope.legal_warbands == 2197
    sizes = {str(band.size): band.score for band in found.sizes}
    for row in reference("warbands.csv"):
        if row["what"] == "field":
            assert found.field[0].members == row["members"]
            score = found.field[0].score
        elif row["what"] == "against":
            score = counters(asked_of(LEVY), row["of"], Effort(), Runner(jobs=1)).best[0].score
        else:
            score = sizes[row["of"]] if row["what"] == "size" else getattr(by_name(found)[row["of"]], row["what"])
        assert score.value == pytest.approx(float(row["score"]), abs=0.02), row


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "can_be_listed"), [(0, True), (1, True), (2, False)])
def test_no_legal_warband_beats_the_field_of_a_small_game(seed, can_be_listed, monkeypatch):
    rng = np.random.default_rng(seed)
    skills, wounds = rng.integers(1, 6, 3), rng.integers(1, 3, 3)
    prices = (14 + 3 * skills * wounds + rng.integers(0, 5, 3)).clip(21)
    fighters = [f"X{n} = {{ skill = {skills[n]}, wounds = {wounds[n]}, points = {prices[n]} }}\n" for n in range(3)]
    config = analyzer.load(game("[warband]\npoints = 80\n[fighters]\n" + "".join(fighters)))
    if not can_be_listed:
        monkeypatch.setattr(legal, "_MOST_LISTED", 1)
    found = appraised(config, effort=Effort(seed, precision=0.05))

    every = [counts for counts in product(range(4), repeat=3) if 0 < prices @ counts <= 80]
    assert found.scope.legal_warbands == (len(every) if can_be_listed else None)
    for counts in every:
        text = ", ".join(f"{count}x X{n}" for n, count in enumerate(counts) if count)
        odds = [analyzer.gang(text, band.members, exact=True, config=config) for band in found.field]
        scores = [one.a_victory + one.undecided / 2 for one in odds]
        assert np.dot(scores, [band.share for band in found.field]) < 0.52, text


def test_a_required_captain_is_no_must_have_and_is_in_every_warband():
    found = appraised(game(THREE + 'Captain = { skill = 1, points = 25, limit = "1..1" }'))
    captain = by_name(found)["Captain"]
    assert (captain.verdict, captain.banned, captain.is_required) == ("fair", None, True)
    assert all("1x Captain" in band.members for band in found.sizes)
    hero = by_name(found)["Hero"]  # With the captain he would come to 65 points.
    assert (hero.verdict, hero.forced, found.worst) == ("trap", None, 0)


def test_a_ban_takes_in_twins_and_a_limit_of_none_takes_a_fighter_off_sale():
    more = "Ace = { skill = 6, points = 10 }\nDeuce = { skill = 6, points = 10 }\nGod = { points = 1, limit = 0 }"
    wares = by_name(appraised(game(THREE + more)))
    assert wares["Ace"].verdict == wares["Deuce"].verdict == "must-have" and "God" not in wares
    assert wares["Ace"].twins == ("Deuce",) and "Deuce" not in wares["Ace"].best_without.members


def test_the_only_recruit_is_no_must_have():
    found = appraised(game("[warband]\npoints = 30\n[fighters.Man]\npoints = 10"))
    assert found.field[0].members == "3x Man" and found.wares[0].verdict == "fair"


def test_when_both_always_fall_the_larger_warband_wins():
    rules = '[stats]\nwounds = 1\n[[steps]]\nname = "Blast"\ndo = "foe.wounds -= 1"\nagainst = "first"\n'
    found = appraised(game("[warband]\npoints = 30\n[fighters.Man]\npoints = 10", rules))
    assert [band.score.value for band in found.sizes] == [0, 0, 0.5]


def test_a_game_that_nobody_can_win_is_refused():
    with pytest.raises(analyzer.InputError, match="ever had a winner"):
        appraised(game("[fighters.Man]\nskill = 0\npoints = 10"))


def test_a_warbands_text_is_a_gang_with_that_score():
    kit = """
[warband]
points = 70
[weapons]
stick = { points = 1 }
blade = { skill = 2, points = 6, limit = 1 }
[traits.plate]
wounds = 1
points = 9
[fighters]
"Maud, the Mad" = { skill = 4, points = 25, limit = 1 }
Man = { skill = 2, points = 15 }
Dog = { skill = 1, points = 12, weapons = "none" }
[gangs.Pack]
members = "3x Dog, Man weapons=blade"
"""
    config = game(kit)
    best = counters(asked_of(config), "Pack", QUICK, Runner(jobs=1))
    assert best.gang_points == 3 * 12 + 15 + 6
    odds = analyzer.gang(best.best[0].members, "Pack", trials=20_000, config=config)
    assert best.best[0].score.value == pytest.approx(odds.a_victory + odds.undecided / 2, abs=0.05)


def test_the_designers_gangs_are_checked_against_every_limit():
    gangs = (
        '[gangs]\nFine.members = "3x Man"\nDear.members = "2x Hero"\nOdd.members = "skill=6"\nMany.members = "2x Cat"'
    )
    found = appraised(game(THREE + "Cat = { skill = 2, points = 15, limit = 1 }\n" + gangs))
    fine, dear, odd, many = found.gangs
    assert fine.is_legal and dear.is_too_dear and not odd.is_for_sale
    assert [quota.name for quota in many.broken_quotas] == ["Cat"]


@pytest.mark.slow
def test_a_game_with_choices_has_warbands():
    text = (DATA / "choices" / "stances.toml").read_text("utf-8")
    people = "\n[warband]\npoints = 20\n[fighters]\nOne.points = 10\nDear.points = 20\n"
    found = appraised(game(people, text))
    assert found.field[0].members == "2x One" and by_name(found)["Dear"].verdict == "trap"


def test_a_seed_gives_the_same_answer_from_the_cache():
    asked = asked_of(game(THREE))
    answers = []
    for cache in (None, "kept", "kept"):
        with Runner(jobs=1, cache=cache) as runner:
            answers.append(appraise(asked, QUICK, runner).sizes)
    assert answers[0] == answers[1] == answers[2]


def test_a_value_is_less_sure_when_the_warbands_are_too_many_to_list(monkeypatch):
    listed = by_name(appraised(game(THREE)))
    monkeypatch.setattr(legal, "_MOST_LISTED", 1)
    for name, bred in by_name(appraised(game(THREE))).items():
        assert bred.forced.value == pytest.approx(listed[name].forced.value, abs=0.06)
        assert bred.forced.high - bred.forced.value >= 0.03


@pytest.mark.slow
def test_the_search_finds_a_horde_whose_kit_counts_only_in_a_horde(monkeypatch):
    # Alone, a man with a net is a man who has wasted a point. In a pack he always hits.
    rules = ONE_BLOW.replace("me.skill:", "me.skill + me.net * me.helpers:").replace("skill = 3", "skill = 3\nnet = 0")
    market = """
[warband]
points = 77
recruits = "builds"
[prices]
base = -1
skill = 2
wounds = 9
[armoury]
skill = "1..5"
wounds = "1..3"
[traits]
net = { net = 5, points = 1 }
drill = { skill = 1, points = 2 }
"""
    config = game(market, rules)
    every = appraised(config, effort=Effort(precision=0.02))
    monkeypatch.setattr(legal, "_MOST_LISTED", 1)
    bred = appraised(config, effort=Effort(precision=0.02, search=0.5))
    assert every.scope.legal_warbands and not bred.scope.legal_warbands
    for listed, found in zip(every.sizes, bred.sizes, strict=True):
        assert found.score.value == pytest.approx(listed.score.value, abs=0.07)


def test_trying_every_kit_finds_two_items_that_work_only_together_and_in_a_pack():
    # Only the third man on one foe gains, and only if he has both. He then wounds twice more in every round.
    rules = ONE_BLOW + '[[steps]]\nname = "Trap"\ndo = "foe.wounds -= 2 * me.net * me.fork * (me.helpers == 2)"\n'
    market = """
[warband]
points = 36
recruits = "builds"
[prices]
base = 10
[armoury]
skill = "1..1"
wounds = "2..2"
most_traits = 2
[traits]
net = { net = 1, points = 1 }
fork = { fork = 1, points = 1 }
drill = { skill = 1, points = 2 }
"""
    asked = asked_of(game(market, rules.replace("skill = 3", "skill = 1\nnet = 0\nfork = 0")))
    foe = asked.gang("skill=2 wounds=9")
    appraiser = Appraiser(asked, Effort(), Runner(jobs=1), foe)
    foes = arena.Mix(appraiser.arena.own_gangs([foe.side]), np.ones(1))
    blind = Strengths.before_any_fight(asked.recruits, asked.legal, has_duels=False)
    replies = Replies(appraiser.restrictions(asked), appraiser.arena, foes, blind, 1)
    replies.try_every_kit()
    best = asked.text(replies.bands[replies.ranked()[0]].tolist())
    assert best.startswith(("3x net+fork", "2x net+fork"))


@pytest.mark.slow
@pytest.mark.parametrize("fury", ["3 * (me.wounds <= 1)", "2 * me.lost"])
def test_recruits_who_differ_only_in_wounds_each_fight_as_themselves(fury):
    rules = ONE_BLOW.replace("me.skill:", f"me.skill - 2 + {fury}:")
    people = "[warband]\npoints = 30\n[fighters]\nLad = { wounds = 2, points = 10 }\nOx = { wounds = 4, points = 16 }"
    config = game(people, rules)
    for band in counters(asked_of(config), "Ox, Lad", Effort(), Runner(jobs=1)).best:
        odds = analyzer.gang(band.members, "Ox, Lad", exact=True, config=config)
        assert band.score.value == pytest.approx(odds.a_victory + odds.undecided / 2, abs=0.02), band.members


@pytest.mark.slow
def test_two_workers_find_what_one_does(monkeypatch):
    monkeypatch.setattr(legal, "_MOST_LISTED", 1)
    monkeypatch.setattr(runner, "WORTH_WORKERS", 0)
    monkeypatch.setattr(runner, "_WORTH_STARTED_WORKERS", 0)
    monkeypatch.setattr(arena, "most_at_once", lambda fighters: 300)
    asked, answers = asked_of(game(THREE)), []
    for jobs in (1, 2):
        with Runner(jobs=jobs) as own:
            answers.append(appraise(asked, QUICK, own).sizes)
    assert answers[0] == answers[1]
