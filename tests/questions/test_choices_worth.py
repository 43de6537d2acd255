"""What the choices in a designer's steps are worth, against the reference rows and against games worked out by hand."""

import subprocess
import sys
from collections import defaultdict

import pytest
import tomli_w
from support.choices_worth import measured, one_blow
from support.helpers import DATA, EXAMPLES, reference, settings_of, write

import analyzer
from analyzer.errors import InputError
from analyzer.mechanics.steps.choices.whole_fight import Option, WholeFight
from analyzer.questions.choices import NotMeasured

ROWS = defaultdict(list)
for row in reference("choices.csv"):
    if row["choice"]:
        ROWS[row["config"], row["a"], row["b"]].append(row)


@pytest.mark.parametrize(("config", "a", "b"), ROWS)
def test_reference_rows(config, a, b):
    rows = ROWS[config, a, b]
    answer = analyzer.tactics(a, b, config=DATA / config, settings=settings_of(rows[0]), jobs=1)
    table = answer.set_index(["choice", "option"])
    assert len(table) == len(rows)
    assert answer.about["score"] == pytest.approx(float(rows[0]["score"]), abs=1e-6)
    for row in rows:
        found = table.loc[row["choice"], int(row["option"])]
        assert [found["banned"], found["always"]] == pytest.approx(
            [float(row["banned"]), float(row["always"])], abs=1e-6
        )
    assert answer.groupby("choice")["used"].sum().tolist() == pytest.approx([1] * answer["choice"].nunique())


def dead(found):
    return [tuple(one.option) for one in found.options if one.is_dead]


def automatic(found):
    return [tuple(one.option) for one in found.options if one.is_automatic]


def test_a_free_bonus_is_no_real_choice():
    found = one_blow('if choose("aim"): odds = 700')
    assert (found.score, found.at_random) == pytest.approx((0.7, 0.6))
    assert [(one.used, one.banned, one.always) for one in found.options] == [
        pytest.approx((0, 0.7, 0.5)),
        pytest.approx((1, 0.5, 0.7)),
    ]
    assert (dead(found), automatic(found)) == ([("aim", 0)], [("aim", 1)])


def test_at_random_he_tosses_for_each_choice_of_a_secret_plan():
    # Half the time he takes the first, and a quarter each the second and neither: 1/2 × 0.8 + 1/4 × 0.4 + 1/4 × 0.2.
    pick = 'if choose("first"): me.odds = 8\nelif choose("second"): me.odds = 4\nelse: me.odds = 2'
    blow = "if me.attacker:\n    if d10 <= me.odds: foe.wounds -= 1\n    else: me.wounds -= 1"
    steps = [{"name": "Pick", "do": pick}, {"name": "Blow", "do": blow}]
    found = measured(write("game.toml", tomli_w.dumps({"stats": {"wounds": 1}, "steps": steps})))
    assert (found.score, found.at_random) == pytest.approx((0.8, 0.55))


def test_use_is_counted_over_the_whole_fight():
    # He hits with 2/3, and a miss costs him a wound. So he is at 2:2 once, at 2:1 with 2/3, and at 1:1 with 2/9.
    # At 1:2, which he comes to with 1/3, both wait for ever, and that counts once.
    (attack,) = measured(DATA / "choices/standoff.toml", "fight=2").choices
    times = {(cell.a_wounds, cell.b_wounds): cell.share * attack.times for cell in attack.by_wounds}
    assert times == pytest.approx({(2, 2): 1, (2, 1): 2 / 3, (1, 1): 2 / 9, (1, 2): 1 / 3})
    assert [one.used for one in attack.options] == pytest.approx([0.15, 0.85])


def test_a_good_option_that_is_seldom_offered_is_not_dead():
    # It is worth 4 fights in 100 when it comes up, and so only 0.04 in all.
    found = one_blow('if d100 == 1 and choose("gamble"): odds = 540')
    assert found.score - found.options[1].banned == pytest.approx(0.0004)
    assert dead(found) == [("gamble", 0)]


def test_a_choice_that_hardly_ever_comes_up_is_not_measured():
    found = one_blow('if d100 == 1 and d100 == 1 and choose("miracle"): odds = 1000')
    assert found.choices[0].not_measured is NotMeasured.OFF_THE_PATH
    assert dead(found) == automatic(found) == []


def test_an_option_that_is_automatic_only_when_offered_leaves_a_real_choice():
    found = one_blow(
        'side = d2\n    n = choose("n", 1, 2 + (d2 == 1))\n    odds = 900 if n == 3 else 500 + 100 * (n == side)'
    )
    assert automatic(found) == [("n", 3)]
    assert not found.choices[0].is_no_real_choice


def test_an_answer_to_what_b_never_tries_is_not_dead():
    taunt = 'if not me.attacker: me.rushes = choose("rush")'
    found = one_blow('if foe.rushes: odds = 900 if choose("riposte") else 100', taunt)
    rush, riposte = found.choices
    assert (rush.not_measured, riposte.not_measured) == (NotMeasured.ONLY_B, NotMeasured.OFF_THE_PATH)
    assert [(one.banned, one.is_in_reserve) for one in riposte.options] == [(0.5, False), (pytest.approx(0.1), True)]
    assert dead(found) == automatic(found) == []


@pytest.mark.parametrize(
    ("do", "why"),
    [
        ('odds += choose("n", 3, 3)', NotMeasured.ONE_OPTION),
        ('if me.wounds > 5: odds += choose("n", 1, 3)', NotMeasured.NEVER_OFFERED),
        ('odds = choose("n", 1, 3)', NotMeasured.DECIDED),
        ('odds = 1000 - choose("n", 0, 3)', NotMeasured.DECIDED),
    ],
)
def test_choices_of_which_nothing_can_be_said(do, why):
    found = one_blow(do)
    assert found.choices[0].not_measured is why
    assert dead(found) == automatic(found) == []


def test_two_options_that_stand_in_for_each_other_are_not_dead():
    found = one_blow('n = choose("n", 1, 4)\n    odds = 300 if n == 1 else 600 if n < 4 else 550')
    assert dead(found) == [("n", 1), ("n", 4)]
    assert found.stand_ins == [[Option("n", 2), Option("n", 3)]]


def test_circles_that_are_too_big_to_solve_are_followed_to_the_same_shares(monkeypatch):
    solved = measured(DATA / "choices/luck.toml", "wounds=1", "wounds=1")
    monkeypatch.setattr("analyzer.markov.chain.MOST_IN_A_CYCLE", 1)
    followed = measured(DATA / "choices/luck.toml", "wounds=1", "wounds=1")
    assert [one.used for one in followed.options] == pytest.approx([one.used for one in solved.options])


def test_best_play_that_is_too_big_is_not_sent_to_the_simulator(monkeypatch):
    monkeypatch.setattr("analyzer.markov.levels.MOST_IN_A_CYCLE", 0)
    with pytest.raises(InputError, match="write a rule in place of the choice"):
        measured(DATA / "choices/standoff.toml")


def test_two_choices_that_stand_in_for_each_other_are_both_real():
    found = one_blow('high = d2 == 1\n    if choose("left") or choose("right"): odds += 100 if high else -100')
    assert found.stand_ins == [[Option("left", 1), Option("right", 1)]]
    assert dead(found) == automatic(found) == []
    assert not any(choice.is_no_real_choice for choice in found.choices)


def test_a_choice_that_changes_nothing_makes_no_difference():
    found = one_blow('if choose("shout"): odds += 0')
    assert found.choices[0].makes_no_difference


def test_the_policy_is_told_in_the_designers_names_with_the_changes_of_his_turn():
    policy = analyzer.tactics("average", "average", config=DATA / "choices/strike-or-parry.toml").tables["policy"]
    # The commonest parry is with his one hit, which the line before the choice has spent.
    first = policy[policy["choice"] == "parry"].iloc[0]
    assert first["situation"] == (
        "line 12, me.wounds=6, foe.wounds=6, me.criticals=0, me.hits=0, foe.criticals=0, foe.hits=1"
    )
    assert "#" not in "".join(policy["situation"])


def test_a_mix_is_told_with_its_chances():
    # Matching pennies, in which a match on yes wins with 0.9 and on no with 0.6: he says yes 0.6 / 1.5 of the time.
    test = "me.high == foe.high and d10 <= 6 + 3 * me.high"
    blow = f"if me.attacker:\n    if {test}: foe.wounds -= 1\n    else: me.wounds -= 1"
    steps = [{"name": "Pick", "do": 'me.high = choose("high")'}, {"name": "Blow", "do": blow}]
    config = write("game.toml", tomli_w.dumps({"stats": {"wounds": 1}, "steps": steps}))
    answer = analyzer.tactics("average", "average", config=config)
    assert answer.tables["policy"]["play"].tolist() == ["no 60%, yes 40%"]
    assert answer.tables["wounds"]["mean"].tolist() == pytest.approx([0.4])


def test_people_are_shown_yes_and_no_and_programs_numbers(cli):
    arguments = "tactics", "fight=2", "average", "--config", str(DATA / "choices/standoff.toml")
    assert "attack  yes" in cli(*arguments).out
    assert "attack,1," in cli(*arguments, "--format", "csv").out
    assert "me.wounds=1, foe.wounds=2" in cli(*arguments, "--table", "policy").out


def test_the_cache_keeps_each_restricted_game(tmp_path, monkeypatch):
    options = {"config": DATA / "choices/standoff.toml", "cache": tmp_path / "cache", "jobs": 1}
    first = analyzer.tactics("fight=2", "average", **options)
    other = analyzer.tactics("fight=2 wounds=3", "average", **options)
    assert other["banned"].tolist() != first["banned"].tolist()
    monkeypatch.delattr(WholeFight, "score_under")
    assert analyzer.tactics("fight=2", "average", **options).equals(first)


@pytest.mark.parametrize(
    ("keywords", "cause"), [({"game": "gang"}, "of a duel"), ({"plans": "kick"}, "only the brawl")]
)
def test_what_only_another_game_has_is_refused(keywords, cause):
    with pytest.raises(InputError, match=cause):
        analyzer.tactics("average", "average", config=DATA / "choices/standoff.toml", **keywords)


@pytest.mark.slow
def test_the_result_and_its_sentences_need_no_pandas_and_no_scipy():
    script = "import sys, analyzer.wording.choices\nassert not {'pandas', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_in_the_gallerys_stances_a_longer_weapon_changes_what_is_best_and_no_option_is_dead():
    def opening_stance(found):
        lunge, guard = (choice.situations[0].play[1] for choice in found.choices)
        shares = {"lunge": lunge, "guard": (1 - lunge) * guard, "cut": (1 - lunge) * (1 - guard)}
        return max(shares, key=shares.get)

    def cost_of_never_lunging(found):
        return found.score - found.choices[0].options[1].banned

    # The steps only compare reach, so these three are all the kinds of matchup.
    short, level, long = (measured(EXAMPLES / "stances.toml", a, "sword") for a in ("dagger", "sword", "spear"))
    assert (opening_stance(short), opening_stance(long)) == ("lunge", "guard")
    assert cost_of_never_lunging(short) > 4 * cost_of_never_lunging(long)
    for found in (short, level, long):
        assert min(found.score - max(one.banned, one.always) for one in found.options) > 0.03
