"""Opening, rewriting and saving a game's text in the lab."""

import shlex

import pytest
from support.helpers import DATA, write
from support.lab_visit import Visit

import analyzer
from analyzer.files.examples import examples

STEPS = (DATA / "lab-steps.toml").read_text("utf-8")


@pytest.fixture
def visit():
    """At once, each hits on a d6 of his skill or less. A alone does in 10 of 36 exchanges, B in 4, and both in 2."""
    visit = Visit()
    visit.change(("file", STEPS), ("a", "skill=2"), ("b", "skill=1"), ("trials", "1000"))
    assert visit.a_victory == pytest.approx(10 / 16)
    return visit


@pytest.mark.parametrize("name", examples())
@pytest.mark.slow
def test_every_game_of_the_gallery_opens_on_the_librarys_odds(name):
    visit = Visit()
    view, state = visit.change(("open game", name), ("trials", "100")), visit.state
    expected = getattr(analyzer, state.game)(state.a, state.b, exact=True, config=str(examples()[name].file))
    assert not view["problems"] and visit.a_victory == pytest.approx(expected.a_victory, abs=1e-12)


def test_every_result_follows_a_step_that_is_rewritten(visit):
    def results(view):
        middle = view["map"]["cells"][3]["text"]  # Skill 2 against 1.
        return middle, view["feel"]["figures"][0]["figure"], view["standings"]["rows"][0]["cells"][0]["text"]

    # His like ends a fight in 20 of 36 exchanges. The club (3) against the pike (4) wins 6, loses 12 and shares 12.
    assert results(visit.change(whole=True))[1:] == ("1.8", "40%")
    view = visit.change(("toml", STEPS.replace("d6", "d4")), whole=True)
    # Of 16 exchanges A alone hits in 6, B in 2 and both in 2. The club now shares 12 and loses 4.
    assert visit.a_victory == pytest.approx(6 / 10) and results(view) == ("60%", "1.3", "38%")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("foe.wounds", "foe.wonds", "did you mean 'foe.wounds'"),
        ("me.skill + edge", "me.skill / edge", "//"),
        ("edge = 0", "edge = ", "not valid TOML"),
        ("skill = 1", "skil = 1", "did you mean"),
        ('range = "1..3"', 'range = "3..1"', "1..3"),
        ("format = 1", 'roster = "gang.csv"\nformat = 1', "cannot read 'gang.csv'"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_changes_nothing(visit, old, new, said):
    address, line = visit.view["address"], STEPS[: STEPS.index(old)].count("\n") + 1
    view = visit.change(("toml", STEPS.replace(old, new)))
    assert view["address"] == address
    assert view["refused"]["toml"][0]["line"] == line and said in visit.said("toml")


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("-= 1", "-= 1 // edge", "-= 1 // edge"),
        ('"""\nif', '"""\n\n\n# A remark.\nme.x = 1\n\nfoe.wounds -= me.x % edge\nif', "% edge"),
        ('name = "Swing"', 'name = "Swing"\norder = "me.skill // edge"', "order"),
        ("[weapons.club]", '[[steps]]\nname = "Two"\ndo = "foe.wounds -= 1 // edge"\n\n[weapons.club]', "// edge"),
    ],
)
def test_a_division_by_zero_is_marked_at_its_own_line(visit, old, new, marked):
    text = STEPS.replace(old, new)
    view = visit.change(("a", "skill=2 club"), ("toml", text), whole=True)
    assert view["problems"]["toml"][0]["line"] == text[: text.index(marked)].count("\n") + 1
    assert "zero" in visit.said("toml")


def test_a_form_writes_into_the_text_and_the_text_fills_the_forms(visit):
    visit.change(("rules.edge", "2"), ("weapons.club.skill", "3"))
    assert visit.text == STEPS.replace("edge = 0", "edge = 2").replace("skill = 1", "skill = 3")
    view = visit.change(("toml", visit.text.replace("edge = 2", "edge = 1")))
    assert view["forms"]["rules"][0]["controls"][0]["value"] == "1" and visit.a_victory == pytest.approx(12 / 24)
    assert sorted(visit.edits) == ["rules.edge", "weapons.club.skill"]
    assert view["odds"]["before"]["shares"][0] == pytest.approx(10 / 16)
    visit.change(("rules.edge", ""), ("undo one", "weapons.club"))
    assert (visit.text, visit.edits) == (STEPS, [])


def test_a_passing_typo_in_a_weapons_name_costs_nothing(visit):
    visit.change(("weapons.club.skill", "2"), ("a.weapons", "club"))
    text, odds = visit.text, visit.a_victory
    visit.change(("toml", text.replace("weapons.club", "weapons.clu")))
    assert "'club'" in visit.said("a")
    visit.change(("toml", text))
    assert (visit.state.a, visit.a_victory, visit.edits) == ("skill=2 club", odds, ["weapons.club.skill"])


def test_a_weapon_that_a_form_adds_can_be_named_in_the_text(visit):
    visit.change(("add weapons", "Maul"), ("weapons.maul.skill", "2"))
    view = visit.change(("toml", f'{visit.text}\n[fighters.Ox]\nweapons = "maul"\n'), ("a", "Ox"))
    assert not view["refused"] and visit.a_victory == pytest.approx(20 / 26)  # Skill 4 against 1.


def test_sides_that_a_new_text_has_no_room_for_wait_until_they_are_replaced():
    visit = Visit(a="F5 axe")
    visit.change(("toml", STEPS))
    assert visit.said("a") and visit.state.a == "F5 axe"
    assert not visit.change(("first sides", ""))["problems"] and visit.a_victory == pytest.approx(12 / 24)


def test_no_form_writes_behind_a_text_that_has_mistakes(visit):
    visit.change(("rules.edge", "1"), ("a.skill", "3"), has_draft=True)
    assert "mend that first" in visit.said("rules.edge") and (visit.text, visit.state.a) == (STEPS, "skill=3")


def test_the_saved_file_has_the_edits_and_keeps_every_comment_whatever_the_layout(visit, cli):
    text = STEPS.replace("[weapons.club]\nskill = 1", "[weapons]\nclub = { skill = 1 }  # Blunt.")
    text = text.replace("[weapons.pike]", '[weapons."Épée"]  # French.')
    changes = ("rules.edge", "1"), ("weapons.club.skill", "-1"), ("weapons.épée.skill", "0"), ("a.weapons", "club")
    saved = visit.change(("toml", text), *changes, ("b.weapons", "épée"))["source"]["file"]
    edited = text.replace("edge = 0", "edge = 1").replace("skill = 1 }", "skill = -1 }")
    assert saved.split("\n", 2)[2] == edited.replace("\nskill = 2", "\nskill = 0")
    write("balance.toml", saved)
    _, *words = shlex.split(saved.splitlines()[1].removeprefix("#"))
    assert words[:3] == ["duel", "skill=2 club", "skill=1 épée"]
    exact = cli(*words[:3], "--exact", "--format", "json").rows[0]["a_victory"]
    assert exact == pytest.approx(8 / 20) == visit.a_victory  # Each hits in 2 of 6.


@pytest.mark.parametrize(
    ("game", "a", "b", "state"),
    [
        ("duel", 'Řehoř "the Juve", Jr', "F3 W2 sword", {"trials": "", "seed": "4"}),
        ("gang", "F5 sword, 2x F2", "<b>Sump Rats</b> nerve=5", {"trials": "100"}),
    ],
)
def test_a_saved_file_opens_again_on_its_own_sides(game, a, b, state):
    visit = Visit(game, a, b, **state)
    saved = visit.view["source"]["file"]
    view = visit.change(("open game", "pool"), ("file", saved), forms_only=True)
    again = visit.state
    assert (again.game, again.a, again.b, again.trials, again.seed) == (
        game,
        a,
        b,
        state["trials"],
        state.get("seed", ""),
    )
    assert view["source"]["file"] == saved


def test_a_file_that_the_last_release_saved_keeps_the_settings_of_its_sides(visit):
    heading = "# Save this as balance.toml. In its folder, this command gives the lab's odds:\n"
    visit.change(("file", f'{heading}#   melee-odds duel "club" "average" --set "b.skill=1" --trials 500\n{STEPS}'))
    assert (visit.state.a, visit.state.b, visit.text) == ("club", "skill=1", STEPS)


def test_a_die_of_ones_own_has_a_form_that_writes_its_faces(visit):
    text = STEPS.replace("[stats]", '[dice]\nblade = ["", "", "hit"]  # Steel.\n\n[stats]')
    text = text.replace("d6 <= me.skill + edge", 'count(roll(me.skill, blade), "hit") + edge')
    visit.change(("toml", text))
    assert visit.a_victory == pytest.approx(10 / 19)  # Of 27 exchanges, A alone hits in 10, B in 4, and both in 5.
    visit.change(("file", text), ("a", "skill=2"), ("b", "skill=1"), ("trials", "100"), ("dice.blade", "-, hit"))
    assert visit.text == text.replace('["", "", "hit"]', '["", "hit"]') and visit.edits == ["dice.blade"]
    assert visit.a_victory == pytest.approx(3 / 7)  # Of 8, A alone hits in 3, B in 1, and both in 3.
    visit.change(("undo all", ""))
    assert visit.text == text


def test_a_file_that_names_rosters_keeps_its_comments_in_the_page():
    write("gang.csv", "name,fightin,weapons\nAl,5,pike\n")
    write("kit.csv", "weapon,reach\npike,4\n")
    text = '# Ours.\nroster = ["gang.csv", "kit.csv"]\n\n[fighters.Bo]  # The boss.\nweapons = "pike"\n'
    visit = Visit(a="Al", b="Bo", config=analyzer.load(write("balance.toml", text)))
    assert visit.text.startswith('# Ours.\n\n[fighters.Bo]  # The boss.\nweapons = "pike"\n')
    assert visit.a_victory == pytest.approx(analyzer.duel("F5 R4", "R4", exact=True).a_victory, abs=1e-12)
