"""What each question says. The numbers behind the sentences are tested in tests/questions."""

import pandas as pd
import pytest
from support.asking import book_of, tactics_of
from support.claimed import CLAIMS, FAIR, LONG
from support.helpers import DATA, write
from support.own_rules import ROLL_OFF, loaded, one_step
from support.three_gangs import SEVEN, TEN

import analyzer
from analyzer import Claim, Config, diff, feel, league, rulings, tactics, tune, words, worth
from analyzer.questions.brawl.bouts import Bouts
from analyzer.questions.brawl.tactics import omissions
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording import tactics as tactics_wording

PICK, BOTH_FALL = DATA / "verdicts/pick.toml", DATA / "verdicts/both-fall.toml"


def roster(*rows):
    return pd.DataFrame(rows, columns=["name", "fightin", "body", "points"][: len(rows[0])])


# worth


@pytest.mark.parametrize(
    ("a", "b", "field", "options", "why"),
    [
        ("F0", "F0", "body", {}, "the fight never ends"),
        ("F0", "F0", "body", {"settings": {"max_rounds": 2}}, "the fight outlasts the round limit"),
        ("axe", "knife", "wounds", {"config": BOTH_FALL}, "both fall"),
        ("knife", "sword", "modifier", {}, "no amount is enough: A is still behind"),
        ("F9", "F1", "reach", {}, "no amount is enough: A is still ahead"),
        ("hp=3", "hp=8", "body_control", {"game": "brawl", "settings": {"plan": "punch"}}, "no amount that was tried"),
    ],
)
def test_where_worth_has_no_answer_it_says_why(a, b, field, options, why):
    answer = worth(a, b, field, **options)
    assert answer["why"][0].startswith(why) and why in answer.verdict
    assert analyzer.chart(answer).texts


def test_worth_in_a_stat_that_is_better_low():
    assert worth("pick", "sword", "hit_on", config=PICK).verdict == "pick needs 1.00 less To hit to be even with sword."
    assert "is ahead, and could have 1.00 more To hit" in worth("sword", "pick", "hit_on", config=PICK).verdict


def test_both_numbers_of_a_worth_in_count_are_in_its_table():
    answer = worth("F2 knife", "F4 sword", "count", game="gang")
    more, in_all = answer["worth"][0], answer["even_at"][0]
    assert answer.verdict == f"F4 sword is worth {in_all:.2f} times F2 knife. That is {more:+.2f} on A's count of 1."


# feel


def test_feel_sets_rules_side_by_side(cli):
    write("roll-off.toml", ROLL_OFF)
    ran = cli("feel", "roll-off.toml", "--vary", "wounds=1,2", "--plot", "feel.svg")
    assert "shortest under wounds=1 (2.0 exchanges), and longest under wounds=2 (5.0" in " ".join(ran.out.split())
    with open("feel.svg", encoding="utf-8") as figure:
        assert "wounds=2" in figure.read()


def test_files_are_named_without_their_folders_and_only_common_changes_are_told():
    configs = DATA / "verdicts/edge-d100.toml", write("roll-off.toml", "wounds = 3\n" + ROLL_OFF)
    answer = feel(*configs, settings={"max_rounds": 50})
    assert "shortest under edge-d100.toml (" in answer.verdict and answer.about["changed"] == "max_rounds=50"


@pytest.mark.parametrize(("test", "why"), [("> 9", "no fight ends"), ("", "no first wound falls on one side alone")])
def test_an_empty_cell_of_feel_has_its_reason(test, why):
    answer = feel(write("odd.toml", ROLL_OFF.replace("> foe.total", test)))
    assert why in answer["why"][0] and why in answer.verdict


def test_skill_counts_most_where_a_lead_scores_most():
    verdict = feel(DATA / "verdicts/edge-together.toml", DATA / "verdicts/edge-d100.toml").verdict
    assert "least against luck under edge-d100.toml (a lead of 1 scores 51%), and most under edge-together" in verdict
    assert "wins 29% of the fights and loses 12%" in feel(DATA / "verdicts/edge-together.toml").verdict
    assert "A lead of 1 in To hit, which is better low, wins 68%" in feel(PICK).verdict


def test_a_head_start_is_not_taken_for_skill():
    # In the first game A scores over 80% with no lead, and a lead of 1 adds little on a d100.
    stats = "[stats]\nskill = 0\n"
    uneven = one_step("foe.wounds -= d100 <= 10 + 60 * me.attacker + me.skill", stats)
    even = one_step("foe.wounds -= d6 <= 3 + me.skill", stats)
    luck = one_step("foe.wounds -= d6 <= 3 + 0 * me.skill", stats)
    assert (
        "least against luck under uneven.toml" in feel(write("uneven.toml", uneven), write("even.toml", even)).verdict
    )
    assert "under luck.toml (no lead of 1 helps)" in feel(write("luck.toml", luck), "even.toml").verdict


# league


def test_a_league_says_why_it_has_no_ranking():
    assert "nobody to fight" in league(roster=roster(("Solo", 3))).verdict
    assert "in every matchup the fight never ends" in league(roster=roster(("A", 3, 0), ("B", 5, 0))).verdict
    assert "in every matchup both fall" in league(config=BOTH_FALL).verdict


def test_a_tie_at_either_end_of_a_league_is_called_one():
    verdict = league(roster=roster(("Ash", 5), ("Birch", 5), ("Cedar", 3), ("Dogwood", 1), ("Elm", 1))).verdict
    assert verdict.startswith("Ash and Birch share the lead") and "Dogwood and Elm share last place" in verdict


def test_a_league_of_one_price_says_that_it_has_no_going_rate():
    notes = league(roster=roster(("Ash", 6, 3, 497), ("Birch", 3, 3, 492), ("Cedar", 1, 3, 488))).notes
    assert "no going rate, as they all cost about the same" in notes[0] and "worth" not in " ".join(notes)


# rulings


def test_rulings_that_move_nothing():
    assert "no house ruling moves" in rulings("F0", "F0").verdict


def test_a_ruling_that_makes_a_fight_even_makes_no_favourite():
    verdict = rulings("sword", "pick", config=PICK).verdict
    assert "the fight is even under weapons.sword.hit_on=0" in verdict and "favourite" not in verdict


# check and tune


def test_a_failed_claim_names_its_fighters_its_range_and_the_next_step(cli):
    write("balance.toml", CLAIMS)
    told = " ".join(cli("check").out.split())
    assert "for F6 knife (A) against F3 sword (B)" in told and "should be 40.00% to 75.00%" in told
    assert "melee-odds tune" in told


def test_a_failed_claim_on_the_feel_names_its_measure():
    config = loaded(ROLL_OFF + '[[claims]]\nname = "Brisk"\nfeel = "long"\nbetween = [0, 7]\n')
    assert "Nine fights in ten are over by round" in analyzer.check(config=config).notes[0]


@pytest.mark.slow
def test_a_simulated_claim_says_so():
    any_odds = Claim("any", TEN, SEVEN, (0, 1), game="gang")
    (simulated,) = analyzer.check(config=Config(claims=(any_odds,)), precision=0.01, jobs=1)["value"]
    close = Claim("close", TEN, SEVEN, (simulated + 0.001, 0.9), game="gang")
    small = Claim("small", "2x F3 axe", "F3 axe", (0, 1), game="gang")
    first, *_, last = analyzer.check(config=Config(claims=(close, small)), precision=0.01, jobs=1).notes
    assert first.startswith('Fails, as too close to call: "close".')
    assert last == "Simulated to ±1 in 100 (95% intervals, seed 0): 1 of 2 matchups. The rest are exact."
    assert "being too big to solve" in analyzer.check(config=Config(claims=(close,)), precision=0.01).about["simulated"]


def test_tune_speaks_only_of_what_it_tried():
    def verdict(reach, *claims):
        return tune({"weapons.sword.reach": reach}, config=Config(claims=claims)).verdict

    assert verdict("1..4", LONG, FAIR) == (
        'None of the 4 combinations tried satisfies every claim, as "long" fails in all of them; '
        'the nearest miss is weapons.sword.reach=4, but it breaks "fair", which holds now.'
    )
    assert '"long" and "fair" hold together in none of them' in verdict("1..8", LONG, FAIR)
    assert verdict("1..8", LONG).startswith("Every claim holds with weapons.sword.reach=")
    assert "already" in verdict("1..8", FAIR)


# diff

TWO = "[fighters.Rat]\nfightin = 2\nweapons = 'knife'\n[fighters.Maud]\nweapons = 'axe'\n"


def compared(old, new):
    return diff(write("old.toml", old), write("new.toml", new))


def test_diff_tells_its_edits_and_who_came_or_went():
    notes = compared(TWO + "[fighters.Slip]\n", TWO + "[fighters.Cy]\n[duel]\nwound = 'chart'\n").notes
    assert notes[:2] == ["Added: Cy.", "Removed: Slip."] and "duel.wound from opposed to chart; " in notes[2]


def test_diff_says_when_it_compared_nothing():
    assert compared(TWO, TWO.replace("Rat", "Mouse")).verdict.startswith("No matchup was compared")
    brawlers = "[brawlers.Ann]\nhp = 2\n[brawlers.Bea]\nhp = 2\n"
    verdict = compared(TWO + brawlers, TWO.replace("Rat", "Mouse") + brawlers).verdict
    assert verdict.startswith("No matchup that was compared moved; none of the duel was compared")


def test_diff_tells_of_gear_that_nobody_uses():
    whip = TWO + "[weapons.whip]\nreach = {}\n"
    assert "nobody in the league uses weapons.whip, whose odds did" in compared(whip.format(4), whip.format(1)).verdict
    boxers = 'hp = 5\n[brawlers.One]\nplan = "punch"\n[brawlers.Two]\nplan = "punch"\n'
    notes = compared(boxers, boxers + '[actions.bite]\nap = 1\ndamage = "1d6"\n').notes
    assert "No fighter who was compared uses actions.bite, so its effect is not measured." in notes


def test_both_sides_changes_are_printed_as_so_many_in_100(cli):
    with_axe, with_knife = (analyzer.duel(f"F2 {arm}", "axe", exact=True).a_victory for arm in ("axe", "knife"))
    ran = cli("diff", write("old.toml", TWO), write("new.toml", TWO + "[weapons.knife]\nreach = 2"))
    (line,) = (line for line in ran.out.splitlines() if "in 100" in line)
    assert f"+{(with_axe - with_knife) * 100:.2f} in 100" in line and f"-{(with_axe - with_knife) * 100:.2f}" in line


# tactics


def test_tactics_says_what_would_make_an_idle_action_useful():
    settings = {"b.banned": "knee+choke+headlock+clinch", "a.banned": "knee+choke+headlock+clinch+head-kick"}
    answer = tactics("hp=8 ap=3", "hp=8 ap=3", settings=settings, jobs=1)
    table = answer.tables["break_even"].set_index("setting")
    assert (
        "knee at no AP or handicap" in answer.verdict
        and f"kick at {table['value']['actions.kick.ap']} AP" in answer.verdict
    )
    assert table["why"]["actions.kick.handicap"] == "no handicap is low enough"


def test_a_break_even_that_is_too_big_to_solve_says_so(monkeypatch):
    monkeypatch.setattr("analyzer.games.brawl.graph.MOST_SITUATIONS", 20)
    only_strikes = {"banned": "knee+choke+headlock+clinch+kick+head-punch", "unarmed": 40}
    table = tactics("hp=5 ap=12", "hp=6 ap=12", settings=only_strikes, jobs=1).tables["break_even"].set_index("setting")
    assert "too big to solve" in table["why"]["actions.head-kick.ap"]


def test_a_brawl_that_is_cut_short_is_not_said_never_to_end():
    sturdy = "hp=60 ap=3 banned=knee+choke+headlock+clinch"
    verdict = tactics(sturdy, sturdy, settings={"max_rounds": 1}, break_even=False, jobs=1).verdict
    assert verdict == "With best play on both sides the fight outlasts the round limit."


@pytest.mark.slow
def test_a_step_that_hurts_the_strongest_plan_is_said_to():
    found = tactics_of("hp=14", "hp=14", with_break_evens=False)
    sweep = Sweep.of(book_of(game="brawl"), "hp=14", "hp=14")
    omitted = omissions(sweep, found.strongest.plan, Runner(jobs=1))
    assert "better still without 'knee if the foe is held'" in tactics_wording.plan_verdict(found, omitted)
    without = analyzer.brawl("hp=14", "hp=14", plan_a="clinch, punch", plan_b="best", exact=True).a_victory
    why = tactics_wording.why_it_wins(found.strongest, omitted, Bouts(sweep, Runner(jobs=1)).fight())
    assert f"'knee if the foe is held' hurts it: without that, it would win {words.percent(without)}" in why
