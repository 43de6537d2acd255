import io
import threading

import pandas as pd
import pytest
from PIL import Image
from support.helpers import DATA, reference, write

import analyzer
from analyzer import progress
from analyzer.api import fights


@pytest.mark.slow
def test_a_field_with_no_control_shows_in_the_fighters_label():
    gang = pd.DataFrame({"name": ["Lanky"], "fightin": [2], "weapons": ["knife"], "reach": [4], "points": [35]})
    explorer = analyzer.explore("Lanky", "F3 sword modifier=1", roster=gang)
    explorer.controls["a.weapons"].value = "axe"
    assert explorer.odds.a == "Fightin' 2, Body 3, Wounds 1, axe, reach=4"
    assert explorer.odds.b == "Fightin' 3, Body 3, Wounds 1, sword, modifier=1"
    assert explorer.odds.a_victory == analyzer.duel("F2 R4", "F3 sword modifier=1", exact=True).a_victory


def test_so_does_a_default_of_the_designers():
    explorer = analyzer.explore("boots", game="brawl", config=analyzer.Config({"hp": 4, "b.luck": 9}))
    assert "boots=true" in explorer.odds.a and "hp=4" in explorer.odds.a and "luck=9" not in explorer.odds.a
    assert "luck=9" in explorer.odds.b


def test_it_takes_the_keywords_of_duel_and_brawl():
    keywords = {"start": "surprise", "trials": 2000, "seed": 3}
    explorer = analyzer.explore("axe", "knife", explain=True, show="a_ko", jobs=1, **keywords)
    assert explorer.controls["start"].value == "surprise"
    assert explorer.odds.a_victory == analyzer.duel("axe", "knife", **keywords).a_victory
    assert "B is surprised" in explorer.table.value


def test_it_offers_best_play():
    truth = next(row for row in reference("brawl.csv") if row["plan_a"] == "best")
    explorer = analyzer.explore(truth["a"], truth["b"], game="brawl", plan_a="best", plan_b=truth["plan_b"])
    assert explorer.odds.a_victory == pytest.approx(float(truth["a_victory"]), abs=1e-6)
    assert ("best", "best") in explorer.controls["b.plan"].options


@pytest.mark.slow
def test_kit_has_controls_only_in_a_game_that_has_some():
    assert "a.traits" not in analyzer.explore().controls
    explorer = analyzer.explore("axe", "axe", config=DATA / "underhive.toml")
    explorer.controls["a.traits"].value = "mail"
    assert explorer.odds.a_victory == pytest.approx(0.6)  # A third of B's wounds are saved: 1 against 2/3.


@pytest.mark.slow
def test_the_odds_come_before_the_heatmap_and_an_interrupt_leaves_its_mark(monkeypatch):
    explorer = analyzer.explore()
    assert explorer.frame is not None and not explorer.stale
    assert explorer.table.value.index("Whole fight") < explorer.table.value.index("Opening combat")

    def interrupted(*arguments, **keywords):
        seen.append((explorer.table.value, explorer.status.value))
        raise KeyboardInterrupt

    seen = []
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fights, "grid", interrupted)
        explorer.controls["duel.critical_on"].value = "dice"
    ((table, status),) = seen
    assert "33.74%" in table and "Working" in status
    assert explorer.stale and "Interrupted" in explorer.status.value

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fights, "duel", interrupted)
        explorer.controls["a.body"].value = 5
    assert explorer.odds is None and explorer.table._dom_classes

    explorer.controls["a.body"].value = 4
    assert not explorer.stale and not explorer.table._dom_classes


@pytest.mark.slow
def test_the_heatmap_marks_the_present_matchup_even_off_its_usual_axes():
    def mark():
        pixels = Image.open(io.BytesIO(explorer.picture.value)).convert("RGB")
        return min(x for x in range(pixels.width) for y in range(0, pixels.height, 9) if pixels.getpixel((x, y)) == box)

    box, explorer = (0x7B, 0x1F, 0xA2), analyzer.explore("F2 knife")
    before = mark()
    explorer.controls["a.fightin"].value = 11
    assert mark() > before + 200
    present = explorer.frame.query("`a.fightin` == 11 and `b.fightin` == 3")
    assert present["a_victory"].item() == pytest.approx(explorer.odds.a_victory)


@pytest.mark.slow
def test_a_gang_fight_is_exact_while_it_is_small():
    explorer = analyzer.explore("F2 knife", "F5 W2 sword", game="gang")
    explorer.controls["a.count"].value = 5
    assert explorer.odds.a_victory == pytest.approx(0.134765443, abs=1e-8)  # From the reference gang fights.
    explorer.controls["b.members"].value = "3x F5 sowrd"
    assert "did you mean &#x27;sword" in explorer.table.value

    large = analyzer.explore("F5 W2 sword, 4x F3 axe, 5x F2 knife", "2x F4 sword, 5x F3 axe", game="gang")
    assert large.odds.a_victory == pytest.approx(0.597, abs=0.007)
    assert "95% interval" in large.table.value


def test_in_a_notebook_a_control_that_moves_during_the_heatmap_fades_the_odds_at_once(monkeypatch):
    mapping, may_go_on, grid = threading.Event(), threading.Event(), fights.grid

    def slow_grid(*arguments, **keywords):
        mapping.set()
        assert may_go_on.wait(30)
        return grid(*arguments, **keywords)

    explorer = analyzer.explore("hp=9 unarmed=90", "hp=9", game="brawl")
    monkeypatch.setattr(progress, "in_notebook", lambda: True)
    monkeypatch.setattr(fights, "grid", slow_grid)
    explorer.controls["a.strength"].value = 6
    assert mapping.wait(30) and "(A) is the favourite" in explorer.table.value and not explorer.table._dom_classes

    explorer.controls["a.unarmed"].value = 20
    assert explorer.table._dom_classes and explorer.stale
    may_go_on.set()
    assert 20 in set(explorer.frame["a.unarmed"]) and not explorer.stale
    assert "(B) is the favourite" in explorer.table.value and not explorer.table._dom_classes


@pytest.mark.slow
def test_number_counts_every_fighter_and_does_not_multiply_a_list():
    def exact(a):
        return pytest.approx(analyzer.gang(a, "2x F3 axe", exact=True).a_victory, abs=1e-12)

    explorer = analyzer.explore("F5 sword, 2x F2", "F3 axe count=2", game="gang")
    members, number = explorer.controls["a.members"], explorer.controls["a.count"]
    assert (number.value, explorer.controls["b.count"].value) == (3, 2)
    assert explorer.odds.a_victory == exact("F5 sword, 2x F2")
    number.value = 1
    number.value = 4
    assert members.value == explorer.odds.a == "F5 sword, 3x F2"
    assert explorer.odds.a_victory == exact("F5 sword, 3x F2")
    cell = explorer.frame.query("`a.count` == 2 and `b.count` == 2")
    assert cell["a.members"].item() == "F5 sword, F2"
    assert cell["a_victory"].item() == pytest.approx(exact("F5 sword, F2").expected, abs=0.025)  # 5 standard errors.
    members.value = "2x F4"
    assert number.value == 2 and explorer.odds.a_victory == exact("2x F4")


@pytest.mark.slow
def test_a_gang_of_python_fighters_keeps_their_stats_when_its_number_moves():
    explorer = analyzer.explore([(2, analyzer.Fighter(fightin=5, name="Al"))], "F3", game="gang")
    explorer.controls["a.count"].value = 1
    expected = analyzer.duel("F5", "F3", exact=True).a_victory
    assert explorer.odds.a_victory == pytest.approx(expected)
    assert explorer.frame["a_victory"].iloc[0] == pytest.approx(expected, abs=0.025)


def test_it_has_sliders_for_a_designers_stats_and_rules_and_names_his_steps():
    explorer = analyzer.explore("skill=2", "skill=1", config=DATA / "lab-steps.toml")
    # At once, each hits on a d6 of his skill or less. A alone does in 10 of 36 exchanges, B in 4, and both in 2.
    assert explorer.odds.a_victory == pytest.approx(10 / 16)
    explorer.controls["rules.edge"].value = 1
    assert explorer.odds.a_victory == pytest.approx(12 / 24)  # Now 12, 6 and 6.
    assert explorer.frame.query("`a.skill` == 2 and `b.skill` == 1")["a_victory"].item() == pytest.approx(12 / 24)
    assert "plays the step Swing" in explorer.table.value and "no house ruling" in explorer.table.value

    rolled = analyzer.explore("skill=1d3", "skill=1", config=DATA / "lab-steps.toml")
    assert rolled.odds.a_victory == pytest.approx(10 / 16) and rolled.frame is None


def test_a_slider_keeps_its_ranges_step_and_a_flag_has_a_box():
    stats = '[stats]\nskill = { default = 30, range = "10..90..20" }\nshield = false\n'
    config = write(
        "balance.toml", f'{stats}[[steps]]\nname = "Blow"\ndo = "foe.wounds -= d100 <= me.skill - 10 * foe.shield"'
    )
    explorer = analyzer.explore("average", "skill=40", config=config)
    assert (explorer.controls["a.skill"].step, explorer.controls["b.skill"].step) == (20, 10)
    explorer.controls["a.shield"].value = True
    # Each now hits in 3 of 10: A alone in 21 of the 51 in 100 exchanges in which anybody does.
    assert explorer.odds.a_victory == pytest.approx(21 / 51) and "Shield" in explorer.odds.a
    assert explorer.table.layout.max_height is None  # A limit cut off the line on house rulings.
