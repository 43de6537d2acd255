"""What the lab's page is told, asked without a browser. Expected odds come from the public functions."""

import base64
import csv
import io
import re
import shlex
import subprocess
import sys
import tarfile
from itertools import product
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from support.helpers import DATA, write
from support.lab_visit import CONFIG, Visit, cell

import analyzer
from analyzer import InputError
from analyzer.games import STOCK_GAMES
from analyzer.laboratory import findings, page, runtime

RATS, JUVE = "<b>Sump Rats</b>", 'Řehoř "the Juve", Jr'


@pytest.mark.parametrize(
    ("game", "text", "key", "value", "expected"),
    [
        ("duel", "knife F6", "a.body", "4", "F6 B4 knife"),
        ("duel", "F6 knife", "a.weapons", "axe+knife", "F6 axe+knife"),
        ("duel", "F6 knife", "a.weapons", "none", "F6"),
        ("duel", "F6 R2", "a.reach", "5", "F6 r2 reach=5"),
        ("duel", "F6 knife parry=1", "a.parry", "0", "F6 knife"),
        ("duel", "F6", "a.fightin", "", "average"),
        ("duel", "F6", "a.traits", "mail", "F6 mail"),
        ("duel", "mad maud", "a.fightin", "2", "Mad Maud fightin=2"),
        ("duel", "Mad Maud fightin=2", "a.fightin", "5", "Mad Maud"),
        ("duel", "Mad Maud", "a.weapons", "none", "Mad Maud weapons=unarmed"),
        ("brawl", "strength=7", "a.boots", "true", "strength=7 boots"),
        ("brawl", "club", "a.plan", "kick,punch", 'club plan="kick, punch"'),
        ("brawl", "Ox plan=boxer", "a.plan", "", "Ox"),
        ("gang", "F5 sword, 3x F2", "a 1 count", "4", "F5 sword, 4x F2"),
        ("gang", "F5 sword, 3x F2", "a 1 weapons", "axe", "F5 sword, 3x F2 axe"),
        ("gang", "F5 sword, 3x F2 nerve=9", "a 0 remove", "F5 sword", "3x F2 nerve=9"),
        ("gang", "F5 sword, 3x F2", "a.body", "4", "F5 B4 sword, 3x F2 B4"),
        ("gang", "F5 sword, F2", "a.count", "2", "F5 sword, F2, count=2"),
        ("gang", "F5 sword", "a add", "Mad Maud", "F5 sword, Mad Maud"),
        ("gang", RATS, "a.nerve", "5", f"{RATS} nerve=5"),
        ("gang", RATS, "a add", JUVE, f"Mad Maud, 3x {JUVE} nerve=8"),
    ],
)
@pytest.mark.slow
def test_a_form_rewrites_the_text(game, text, key, value, expected):
    visit = Visit(game, text, "average")
    view = visit.change((key, value))
    assert (visit.state.a, view["problems"], view["refused"]) == (expected, {}, {})


def test_a_setting_for_a_side_does_not_win_over_the_form():
    visit = Visit(settings={"a.body": "5", "body": "4"})
    visit.change(("a.fightin", "2"))
    assert (visit.state.a, visit.state.b, visit.edits) == ("F2 B5 knife", "F3 B4 sword", [])


def test_gear_is_added_edited_and_undone():
    visit = Visit()
    visit.change(("add weapons", "Sword 2"), ("weapons.sword-2.reach", "5"), ("a.weapons", "sword-2"))
    expected = analyzer.duel("F6 R5", "F3 sword", exact=True, config=CONFIG)
    assert visit.view["odds"]["shares"][0] == pytest.approx(expected.a_victory, abs=1e-12)
    visit.change(("add traits", "axe"))
    assert "already" in visit.said("add traits")
    visit.change(("weapons.axe.reach", "1"), ("weapons.axe.reach", "2"), ("undo one", "weapons.sword-2"))
    assert (visit.state.toml, visit.state.a, visit.view["problems"]) == ("", "F6", {})


def test_before_is_the_unedited_game_or_the_opening_or_the_pin():
    def exact(a, **settings):
        return analyzer.duel(a, "F3 sword", exact=True, config=CONFIG, settings=settings).a_victory

    visit = Visit()
    assert visit.view["odds"]["before"] is None
    assert visit.change(("a.fightin", "4"))["odds"]["before"]["shares"][0] == exact("F6 knife")
    assert visit.change(("duel.hit_on", "4"))["odds"]["before"]["shares"][0] == exact("F4 knife")
    change = exact("F4 knife", **{"duel.hit_on": 4}) - exact("F4 knife")
    assert visit.line("a_victory")["change"] == f"+{100 * change:.1f} in 100"
    pinned = visit.change(("pin odds", "yes"), ("duel.hit_on", "3"))["odds"]["before"]
    assert pinned["shares"][0] == exact("F4 knife", **{"duel.hit_on": 4})


@pytest.mark.slow
def test_noise_is_seldom_told_as_a_change(monkeypatch):
    """Athletics counts only in a choke, and nobody chokes. Two 95% intervals lie apart by chance once in 180 times."""
    monkeypatch.setattr(findings, "QUICK_TO_SOLVE", 0)
    visit, told = Visit("brawl", "average", "average"), []
    for athletics in range(20):
        visit.change(("a.athletics", str(athletics)), ("pin odds", "yes"), ("a.athletics", str(100 + athletics)))
        told.append(visit.line("a_victory")["change"])
    assert sum(change.endswith("in 100") for change in told) <= 2 and "too small to tell" in told
    visit.change(("a.unarmed", "90"))
    assert visit.line("a_victory")["change"].startswith("+")


@pytest.mark.slow
def test_each_game_is_found_as_it_was_left():
    visit = Visit()
    visit.change(("a.fightin", "2"), ("duel.hit_on", "4"), ("game", "brawl"), ("trials", "1,000"))
    assert (visit.state.a, visit.state.b) == ("Ox", "Eel")
    visit.change(("game", "duel"))
    assert (visit.state.a, visit.edits) == ("F2 knife", ["duel.hit_on"])


@pytest.mark.parametrize(
    ("address", "key", "said"),
    [
        ("game=dual", "game", "did you mean 'duel'"),
        ("a=F6+kni", "a", "did you mean 'knife'"),
        ("b=", "b", "the text is empty"),
        ("trials=1e99", "trials", "whole number"),
        ("seed=-1", "seed", "whole number"),
        ("game=gang&a=0x+F3", "a", "count"),
        ("x=a.fighting", "x", "did you mean 'a.fightin'"),
        ("y=a.fightin", "y", "varied twice"),
        ("xs=8..1", "xs", "did you mean '1..8'"),
        ("x=duel.hit_on&xs=5..9", "xs", "from 1 to sides (6)"),
        ("xs=1..30&ys=1..30", "ys", "the limit is 400"),
        ("show=victory", "show", "Unknown duel column"),
    ],
)
def test_a_damaged_link_gets_a_message_at_its_field_and_is_kept(address, key, said):
    visit = Visit()
    view = visit.go(address)
    assert list(view["problems"]) == [key] and said in visit.said(key)
    assert set(parse_qsl(address, keep_blank_values=True)) <= set(parse_qsl(view["address"], keep_blank_values=True))


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("duel.hit_on=lots", "whole number"),
        ("duel.hit_on=7", "from 1 to sides (6)"),
        ("game=brawl&duel.hit_on=7", "from 1 to sides (6)"),
        ("duel.hit", "did you mean"),
        ("a.body=lots", "whole number"),
        ("%ff%=%", "There is no setting"),
    ],
)
def test_a_setting_of_a_link_that_cannot_be_made_is_told_and_the_others_are_made(address, said):
    visit = Visit()
    address += "&trials=100&weapons.axe.reach=4"
    view = visit.go(address)
    assert "was left out" in view["doubt"] and said in view["doubt"]
    assert (visit.edits, view["address"]) == (["weapons.axe.reach"], address)


def test_a_refused_change_changes_nothing():
    visit = Visit()
    address = visit.view["address"]
    view = visit.change(("a.fightin", "many"))
    assert view["address"] == address and "whole number from 0 to 500" in visit.said("a.fightin")


@pytest.mark.parametrize(
    ("game", "a", "b", "vary", "how"),
    [
        ("duel", "Mad Maud", "F3 sword", {"a.weapons": "knife,axe", "duel.hit_on": "4..6"}, {"exact": True}),
        ("brawl", "Ox", "Eel", {"a.armour": "0,2", "actions.club-swing.ap": "2..4"}, {"trials": 2000}),
        ("brawl", "hp=9", "hp=9", {"a.armour": "0,2", "b.unarmed": "50,60"}, {"exact": True}),
        ("gang", RATS, "9x F2", {"a.count": "2,3", "weapons.axe.points": "5,9"}, {"trials": 2000}),
    ],
)
@pytest.mark.slow
def test_the_heatmaps_file_is_the_grids(game, a, b, vary, how):
    (x, xs), (y, ys) = vary.items()
    view = Visit(game, a, b, x=x, xs=xs, y=y, ys=ys).change(whole=True)
    analyzer.save(analyzer.grid(a, b, vary, game=game, config=CONFIG, **how), "grid.csv")
    expected = Path("grid.csv").read_text("utf-8")
    assert list(csv.reader(io.StringIO(view["map"]["csv"]))) == list(csv.reader(io.StringIO(expected)))


def test_suggested_values_keep_to_what_the_game_takes_and_stay_put():
    visit = Visit(x="duel.hit_on")
    assert visit.change(whole=True)["map"]["x"] == {
        "key": "duel.hit_on",
        "label": "Hits on",
        "values": ["3", "4", "5", "6"],
        "here": 2,
    }
    assert visit.change(("b.fightin", "8"), whole=True)["map"]["y"]["values"] == [str(n) for n in range(1, 9)]
    assert visit.change(("b.fightin", "9"), whole=True)["map"]["y"]["values"] == [str(n) for n in range(9, 17)]


def test_the_copied_toml_keeps_claims_and_its_command_keeps_a_sides_settings(cli):
    visit = Visit(a=JUVE, b="F3\nsword", settings={"a.fightin": "7"}, seed="3")
    saved = visit.view["source"]["file"]
    write("balance.toml", saved)
    assert analyzer.load("balance.toml").claims == CONFIG.claims
    _, *words = shlex.split(saved.splitlines()[1].removeprefix("#"))
    expected = analyzer.duel("F7 knife", "F3 sword", trials=2000, seed=3, config=CONFIG)
    assert cli(*words, "--format", "json").rows[0]["a_victory"] == expected.a_victory


def test_every_game_has_a_showcase_whose_lists_name_its_gear():
    for game in STOCK_GAMES.values():
        assert set(game.showcase.lists.values()) == {section.name for section in game.gear_sections}


def test_python_objects_open_as_text():
    fighter = analyzer.Fighter(fightin=5, weapons="axe", name="Big Al")
    assert page.opening(analyzer.Config(), None, "duel", fighter, "knife").state.a == 'F5 axe name="Big Al"'
    assert page.opening(CONFIG, None, "gang", [(2, analyzer.Fighter(fightin=5)), "axe"], RATS).state.a == "2x F5, axe"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["F3"], "both sides, or neither"),
        (["F3 spoon", "F3"], "unknown weapon 'spoon'"),
        (["--out", "lab.txt"], "must end in"),
        (["--runtime", "javascript:alert(1)"], "runtime must be"),
        (["--runtime", "https://"], "runtime must be"),
        (["--set", "duel.hit_on=9"], "from 1 to sides"),
    ],
)
def test_bad_input_writes_nothing(cli, arguments, said):
    ran = cli("lab", *arguments)
    assert ran.status == 2 and said in ran.err and not list(Path().iterdir())


def test_a_function_cannot_travel():
    with pytest.raises(InputError, match=r"duel\.wound: a Python function"):
        analyzer.lab(settings={"duel.wound": lambda strength, body: 0.5})


@pytest.mark.slow
def test_the_page_is_small_and_what_it_carries_runs_on_numpy_alone():
    crowd = write("crowd.csv", "name,fightin\n" + "".join(f"Ganger {number},3\n" for number in range(2000)))
    written = analyzer.lab(config=DATA / "underhive.toml", roster=crowd)
    assert written.stat().st_size < 1_000_000
    (package,) = re.findall(r'id="package">\s*(\S+?)\s*<', written.read_text("utf-8"))
    with tarfile.open(fileobj=io.BytesIO(base64.b64decode(package))) as archive:
        archive.extractall("carried", filter="data")
    script = """
import os, sys
sys.path.insert(0, ".")
allowed = {*sys.stdlib_module_names, "numpy", "analyzer", "tomli", "tomli_w", "tomlkit"} - {"sqlite3"}
class Only:
    def find_spec(self, name, *rest):
        if name.partition(".")[0] not in allowed and not name.startswith("_"):
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Only())
from analyzer.laboratory import session
for module in (session, sys.modules["tomli_w"]):
    assert os.path.realpath(module.__file__).startswith(os.path.realpath("."))
lab = session.Session(open("payload.json").read())
for address in ("game=duel", "game=gang", "game=brawl", "game=brawl&a=plan%3Dbest", "opened=opposed-d20"):
    question = session.Question(address + "&trials=100&xs=3&ys=3&max_rounds=90")
    view = {name: one for part in lab.parts(question) for name, one in part.items()}
    print(view["problems"] or view["map"]["whole"])
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd="carried", capture_output=True, text=True)
    assert ran.stdout.splitlines() == ["True"] * 5, ran.stderr


def test_the_tests_run_on_the_pyodide_that_the_page_asks_for():
    assert f'"pyodide": "{runtime.PYODIDE}"' in (DATA.parents[1] / "package.json").read_text()


def controls(visit):
    forms = visit.view["forms"]
    groups = [*forms["sides"], *forms["rules"], *(item for section in forms["gear"] for item in section["items"])]
    return {control["key"]: control for group in groups for control in group["controls"]}


@pytest.mark.parametrize("game", STOCK_GAMES)
def test_every_choice_and_every_setting_of_gear_or_rules_has_a_sentence(game):
    found = controls(Visit(game, "average", "average"))
    meanings = [meaning for control in found.values() for meaning in control.get("meanings", ())]
    assert meanings and all(len(meaning["label"].split()) >= 2 for meaning in meanings)
    assert not [key for key, control in found.items() if not control["about"]]


def test_the_designers_settings_are_not_the_readers_nor_house_rulings():
    visit = Visit()
    assert controls(visit)["duel.wound"]["origin"] == "designer's" and not visit.view["forms"]["edits"]
    rulings = visit.view["odds"]["houseRules"]
    assert rulings and not [one for one in rulings if "Strength rolls" in one or re.search(r"\w\.\w", one)]
    assert f" {len(rulings)} " in visit.view["odds"]["basis"]
    visit.change(("duel.reach", "first"))
    assert controls(visit)["duel.reach"]["origin"] == "edited"
    assert visit.edits == ["duel.reach"]


@pytest.mark.parametrize(
    ("game", "text", "title"),
    [
        ("duel", "F6 axe+knife mail", "Fightin' 6 with axe, knife and mail"),
        ("duel", "Mad Maud body=4", "Mad Maud with Body 4"),
        ("brawl", "strength=7 boots", "Strength 7 with boots"),
        ("gang", "Mad Maud, 3x F2 nerve=9", "Mad Maud + 3 × Fightin' 2, Nerve 9"),
    ],
)
def test_headlines_are_in_players_words(game, text, title):
    assert Visit(game, text, "average").view["odds"]["names"][0] == title


def test_brawls_are_exact_and_can_play_best():
    expected = analyzer.brawl("hp=12", "hp=12", plan_a="best", exact=True)
    odds = Visit("brawl", "hp=12 plan=best", "hp=12", analyzer.Config()).view["odds"]
    assert odds["exact"] and odds["shares"][0] == pytest.approx(expected.a_victory, abs=1e-12)


@pytest.mark.parametrize(("game", "a"), [("duel", "F5 W2 axe"), ("brawl", "strength=7")])
def test_the_feel_is_the_commands(game, a):
    view = Visit(game, a, "average", analyzer.Config(), xs="1", ys="1").change(whole=True)
    shown = {one["name"]: one["figure"] for one in view["feel"]["figures"]}
    (row,) = analyzer.feel(fighter=a, game=game).to_dict("records")
    assert (shown["rounds"], shown["long"]) == (f"{row['rounds']:.1f}", f"{row['long']:.0f}")
    assert shown["quiet"] == f"{row['quiet']:.0%}"


def test_a_setting_of_one_side_leaves_the_two_of_the_feel_alike():
    edited = Visit(a="F3", settings={"a.wounds": "3", "b.fightin": "9"}).change(whole=True)["feel"]
    assert edited == Visit(a="F3 W3").change(whole=True)["feel"]


def test_a_new_weapon_joins_the_table_of_where_each_is_best():
    visit = Visit(config=analyzer.Config())
    visit.change(whole=True)
    rows = visit.change(("add weapons", "pike"), whole=True)["standings"]["rows"]
    fair = {row["weapon"]: row["cells"][0]["text"] for row in rows}
    against = [analyzer.duel("sword", foe, exact=True).a_victory for foe in ("knife", "axe", "R0")]
    assert "pike" in fair and fair["sword"] == f"{sum(against) / 3:.0%}"


@pytest.mark.parametrize(
    ("x", "xs", "y", "ys"),
    [
        ("a.fightin", "2,6", "a.members", "F1 axe;2x F1"),
        ("a.members", "F1 axe;2x F1", "fightin", "2,6"),
        ("a.fightin", "2,6", "a number", "1,3"),
        ("a.count", "1,2", "a number", "1,2"),
        ("a.fightin", "2,6", "fightin", "3,4"),
    ],
)
@pytest.mark.slow
def test_each_cell_of_a_gangs_map_in_turn_leads_to_its_own_odds_and_leaves_the_map_as_it_is(x, xs, y, ys):
    visit = Visit("gang", "F5 sword, F2", "F4 axe", x=x, xs=xs, y=y, ys=ys)
    drawn = visit.change(whole=True)["map"]
    places = list(product(drawn["x"]["values"], drawn["y"]["values"]))
    for values, row in zip(places, csv.DictReader(io.StringIO(drawn["csv"])), strict=True):
        view = visit.change(cell(**dict(zip((x, y), values, strict=True))), whole=True)
        odds = view["odds"]
        assert view["map"]["cells"] == drawn["cells"]
        assert odds["exact"] and odds["shares"][0] == pytest.approx(float(row["a_victory"]), abs=1e-12)


def test_a_gangs_map_opens_on_its_numbers_which_do_not_multiply_its_list():
    visit = Visit("gang", "F5 sword, 2x F2", "F3", xs="", ys="")
    assert [axis["path"] for axis in visit.view["forms"]["heatmap"]["axes"]] == ["a number", "b number"]
    visit.change(("a number", "5"))
    assert visit.state.a == "F5 sword, 4x F2"


def test_a_warning_about_a_sides_text_is_shown_once():
    view = Visit("gang", "F5 sword, mail", "F3", xs="1", ys="1").change(whole=True)
    assert ["is one more fighter" in note for note in view["odds"]["notes"]].count(True) == 1


def test_the_two_changes_of_a_cell_are_checked_together():
    """He cannot hold a shield and a maul, so the one must go as the other comes."""
    config = analyzer.load(DATA / "underhive.toml")
    visit = Visit(a="F4 sword shield", config=config)
    two_handed = next(
        path.split(".")[1] for path, value in config.settings.items() if path.endswith("hands") and value == 2
    )
    view = visit.change(cell(**{"a.weapons": two_handed, "a.traits": "none"}))
    expected = analyzer.duel(f"F4 {two_handed}", "F3 sword", exact=True, config=config).a_victory
    assert not view["refused"] and visit.a_victory == pytest.approx(expected, abs=1e-12)


def test_a_change_of_side_draws_the_map_for_the_new_side():
    visit = Visit("gang", "F5 sword, 2x F2", "F3", x="a number", xs="1,3", y="b number", ys="1")
    assert visit.change(cell(**{"a number": "1", "b number": "1"}), whole=True)["map"]["x"]["here"] == 0
    assert "Fightin' 9" in visit.change(("a", "2x F9"), whole=True)["map"]["sides"]


def test_skill_is_measured_in_what_the_fighter_uses():
    def leads(visit):
        return {row["stat"]: row["scores"] for row in visit.change(whole=True)["feel"]["stats"]}

    clubman = leads(Visit("brawl", "hp=12 club", "hp=5", xs="50", ys="50"))
    ahead = analyzer.brawl("hp=12 club melee=54", "hp=12 club", exact=True, config=CONFIG)
    assert list(clubman) == ["melee"] and clubman["melee"][3] == f"{ahead.a_victory:.0%}"

    text = (DATA / "lab-steps.toml").read_text("utf-8").replace("[stats]", "[stats]\nmove = 4")
    text = text.replace("+ edge", "+ edge + 0 * me.move")
    visit = Visit(a="average", b="average", config=analyzer.load(write("balance.toml", text)), xs="1", ys="1")
    assert leads(visit)["skill"][0] == "62%"  # Of 24 deciding exchanges, 3 against 2 wins 12 and shares 6.
    assert "move" not in leads(visit)


@pytest.mark.parametrize("game", STOCK_GAMES)
def test_a_new_piece_of_each_kind_of_gear_is_written_and_taken_out_again(game):
    visit = Visit(game, "average", "average")
    text = visit.text
    for section in [section["key"] for section in visit.view["forms"]["gear"]]:
        assert not visit.change((f"add {section}", f"new {section}"), forms_only=True)["refused"]
        assert f"[{section}.new-{section}]" in visit.text
    visit.change(("undo all", ""), forms_only=True)
    assert visit.text == text


@pytest.mark.parametrize(("game", "key"), [("duel", "a.fightin"), ("brawl", "b.unarmed"), ("gang", "a.nerve")])
def test_each_side_has_its_form(game, key):
    visit = Visit(game, "average", "average", trials="100")
    assert key in controls(visit) and all(one["controls"] for one in visit.view["forms"]["sides"][0]["members"])
