"""Opening, rewriting and saving a game's text in the lab."""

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
    view, state = visit.change(("open", name), ("trials", "100")), visit.state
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
    assert view["refused"]["toml"].startswith(f"Line {line}: ") and said in view["refused"]["toml"]


def test_so_is_a_mistake_that_only_a_fight_comes_to(visit):
    view = visit.change(("toml", STEPS.replace("-= 1", "-= 1 // edge")), whole=True)
    assert view["problems"]["toml"].startswith("Line 14: ") and "zero" in view["problems"]["toml"]


def test_sides_and_edits_that_the_new_text_has_no_room_for_give_way():
    visit = Visit(edits={"duel.hit_on": "4"})
    view = visit.change(("toml", STEPS))
    assert not view["problems"] and not visit.state.edits and "no 'F6 knife'" in view["told"]


def test_what_is_typed_last_wins(visit):
    visit.change(("rules.edge", "2"), ("toml", STEPS.replace("edge = 0", "edge = 1")))
    assert visit.a_victory == pytest.approx(12 / 24)


def test_the_saved_file_has_the_edits_and_keeps_the_comments(visit):
    changes = ("rules.edge", "1"), ("add traits", "Slow"), ("traits.slow.skill", "-1"), ("a.traits", "slow")
    saved = visit.change(*changes, ("export", ""))["toml"]
    assert "edge = 1  # Added to everybody's skill." in saved
    odds = analyzer.duel(visit.state.a, visit.state.b, exact=True, config=write("balance.toml", saved))
    assert odds.a_victory == pytest.approx(8 / 20) == visit.a_victory  # Each hits in 2 of 6.
    again = visit.change(("file", saved), ("export", ""))["toml"]
    assert again.count("melee-odds duel") == 1
