"""The lab in Chromium and Firefox. Expected odds come from the public functions and the command.

Loading Pyodide takes seconds, so the tests share one page, and each starts from an address of its own.
"""

import csv
import io
import itertools
import json
import os
import random
import re
import shlex
import tomllib
from functools import reduce
from operator import getitem
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from support.firefox import firefox
from support.helpers import DATA, write
from support.lab_browser import MODULES, STAY_HERE, LabPage, numpy_wheel, runtime_files, served
from support.lab_visit import Visit

import analyzer
from analyzer.laboratory import runtime as pinned
from analyzer.laboratory.saving import HEADING
from analyzer.words import percent

CONFIG = analyzer.load(DATA / "lab.toml")
MARKUP = "</script><img src=x onerror=alert(1)>"
VISITS = itertools.count()
JUVE = 'Řehoř "the Juve", Jr'
DUEL = "game=duel&a=F6+knife&b=F3+sword&trials=10000"
STEPS = (DATA / "lab-steps.toml").read_text("utf-8")


@pytest.fixture(scope="module")
def files():
    if not numpy_wheel():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Pyodide is not installed; `make test` does that")
    return runtime_files()


@pytest.fixture(scope="module")
def runtime(files):
    with served(files) as address:
        yield address


@pytest.fixture(scope="module")
def address(runtime, tmp_path_factory):
    return analyzer.lab(out=tmp_path_factory.mktemp("lab") / "lab.html", config=CONFIG, runtime=runtime).as_uri()


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        path = program(os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser", "chromium")
        yield playwright.chromium.launch(executable_path=path, args=STAY_HERE)


@pytest.fixture(scope="module")
def loaded(browser, address, runtime):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    lab = LabPage(context.new_page(), runtime)
    lab.page.goto(address)
    lab.settle()
    return lab


@pytest.fixture
def lab(loaded):
    loaded.trouble.clear()
    loaded.page.set_viewport_size({"width": 1400, "height": 1400})
    loaded.follow(f"trials=1&xs=1&ys={next(VISITS)}")  # Only the map's one cell is new, and the rest is kept.
    loaded.press("Sides", "tab")
    yield loaded
    assert not loaded.trouble


def figure(odds, name):
    line = next(line for line in odds.lines if line.column.name == name)
    return line.estimate, line.interval


def headline(odds):
    return f"{odds.a_victory:.2%}"


def assert_shows(lab, odds):
    estimates, intervals = lab.column("estimate"), lab.column("interval")
    assert {"a_victory", "b_victory", "rounds"} < set(estimates)
    assert {name: (estimates[name], intervals[name]) for name in estimates} == {
        name: figure(odds, name) for name in estimates
    }
    rulings = lab.page.locator("#house-rules li").all_text_contents()
    assert all(whole.startswith(told) for whole, told in zip(odds.house_rules, rulings, strict=True))
    assert f"{len(rulings) or 'no'} house ruling" in lab.page.inner_text("#odds .results > :last-child")
    assert "".join(lab.page.locator("#dice").all_text_contents()) == odds.dice_in_words
    assert lab.page.locator(".story p").all_text_contents() == [line.strip() for line in odds.story]
    expect(lab.page.locator(".stale, .notice")).to_have_count(0)


def edit_a_duel(lab):
    lab.follow(f"{DUEL}&xs=2,5&ys=1..3")
    lab.page.select_option("#pick-b", "Mad Maud")
    lab.field("a.fightin").press("ArrowUp")
    lab.field("a.fightin").press("ArrowUp")
    lab.press("Traits", "tab")
    lab.type("add traits", "Sure Footed")
    expect(lab.field("traits.sure-footed.dice")).to_be_in_viewport()
    lab.type("traits.sure-footed.parry", "1")
    lab.press("Rules", "tab")
    lab.choose("start", "surprise")
    lab.press("Sides", "tab")
    lab.add("a.traits", "sure-footed")
    settings = {"traits.sure-footed.when": "always", "traits.sure-footed.parry": 1, "start": "surprise"}
    return "F8 knife sure-footed", "Mad Maud", settings, {"a.fightin": "2,5", "b.fightin": "1..3"}


def edit_a_gang_fight(lab):
    lab.follow("game=gang&a=F3&b=9x+F2+knife&trials=10000&xs=3&ys=2,3")
    lab.page.select_option("#pick-a", "<b>Sump Rats</b>")
    lab.settle()
    lab.type("a 1 count", "5")
    lab.press("Edit F2 knife")
    lab.type("b 0 body", "4")
    lab.add("b add", "Mad Maud")
    lab.press("Rules", "tab")
    lab.type("gang.rout_at", "50")
    a, b = f"Mad Maud, 5x {JUVE} nerve=8", "9x F2 B4 knife, Mad Maud"
    return a, b, {"gang.rout_at": 50}, {"a.fightin": "3", "b.fightin": "2,3"}


def edit_a_brawl(lab):
    """Many hit points, and a plan that looks at them, need more bits than a browser's numpy indexes with."""
    vary = {"a.plan": "boxer; club-swing if foe_hp > 20, kick", "b.hp": "30,600"}
    lab.follow(f"game=brawl&a=Ox&b=Eel&trials=10000&x=a.plan&xs={quote(vary['a.plan'])}&y=b.hp&ys=30,600")
    lab.field("b.boots").click()
    lab.type("b.unarmed", "80")
    lab.press("Actions", "tab")
    lab.unfold("club-swing")
    lab.type("actions.club-swing.damage", "2d6")
    return "Ox", "Eel unarmed=80 boots", {"actions.club-swing.damage": "2d6"}, vary


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
@pytest.mark.parametrize(
    ("game", "edit"), [("duel", edit_a_duel), ("gang", edit_a_gang_fight), ("brawl", edit_a_brawl)]
)
def test_the_odds_are_the_librarys_after_edits_from_the_link_and_from_the_toml(lab, cli, game, edit):
    a, b, settings, vary = edit(lab)
    options = {"config": CONFIG, "settings": settings}
    odds = getattr(analyzer, game)(a, b, trials=10_000, explain=True, beside_exact=game != "gang", **options)
    assert_shows(lab, odds)
    if odds.exact_row:
        assert lab.column("figure") == {line.column.name: line.exact for line in odds.lines}

    link = lab.copied("Copy link")
    lab.follow(DUEL)
    lab.follow(link.partition("#")[2])
    assert_shows(lab, odds)

    how = {"exact": True} if game == "duel" else {"trials": 10_000}
    grid = analyzer.grid(a, b, vary, game=game, **how, **options)
    cells = list(csv.DictReader(io.StringIO(lab.saved("Save CSV").decode("utf-8-sig"))))
    for name in ("a_victory", "rounds"):
        assert [float(cell[name]) for cell in cells] == pytest.approx(list(grid[name]), abs=1e-12)

    toml = lab.copied("Copy as TOML")
    write("balance.toml", toml)
    _, *words = shlex.split(toml.splitlines()[1].removeprefix("#"))
    (row,) = cli(*words, "--format", "json").rows
    assert [row[name] for name in lab.column("estimate")] == [odds.row[name] for name in lab.column("estimate")]


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
@pytest.mark.parametrize(
    ("game", "a", "b", "settings"),
    [
        ("duel", "F9 W25 mr. pointy", "F8 W20 axe+knife mail", {"duel.reach": "closing"}),
        ("duel", "F200 B100 axe+knife", "F210 B90 sword", {"duel.wound": "opposed"}),
        ("gang", "30x F3 axe, 10x Mad Maud", "50x F2 sword", {"gang.rout_at": "50", "start": "bushwhack"}),
        ("brawl", "hp=1000 ap=12 plan=strangler", "hp=1000 plan=clincher", {}),
    ],
)
def test_big_fights_come_out_the_same_with_32_bit_indices(lab, game, a, b, settings):
    lab.follow(urlencode({"game": game, "a": a, "b": b, "trials": 1000, "xs": 9, "ys": 9, **settings}))
    odds = getattr(analyzer, game)(a, b, trials=1000, config=CONFIG, settings=settings)
    intervals = lab.column("interval")
    assert intervals == {name: figure(odds, name)[1] for name in intervals}
    expect(lab.page.locator(".stale, .notice")).to_have_count(0)


def test_a_cell_leads_to_its_matchup_by_keyboard_and_back_returns(lab):
    lab.follow(DUEL)
    lab.page.locator(".cells [aria-current=true]").focus()
    for key in ("ArrowLeft", "ArrowUp", "ArrowUp", "Enter"):
        lab.page.keyboard.press(key)
    lab.settle()
    there = analyzer.duel("F5 knife", "F5 sword", exact=True, config=CONFIG)
    assert lab.page.inner_text("#a-victory") == headline(there)
    expect(lab.page.locator(".cells [aria-current=true]")).to_be_focused()
    expect(lab.page.locator(".cells [aria-current=true]")).to_have_text(f"{there.a_victory:.0%}")
    picture = Image.open(io.BytesIO(lab.saved("Save picture")))
    assert picture.width > 1000 and len(picture.getcolors(10**6)) > 64
    lab.travel("history.back()")
    expect(lab.field("a")).to_have_value("F6 knife")
    expect(lab.field("b.fightin")).to_have_value("3")


def test_bad_input_is_told_beside_its_field_and_loses_nothing(lab):
    lab.follow(f"{DUEL}&weapons.knife.reach=2")
    odds, address = lab.column("estimate"), lab.page.url
    lab.type("a.wounds", "0")
    expect(lab.message("a.wounds")).to_have_text("A's Wounds: must be a whole number from 1 to 100, not '0'")
    expect(lab.field("a.wounds")).to_have_value("0")
    expect(lab.page.locator("#odds .stale-mark")).to_be_visible()
    assert (lab.column("estimate"), lab.page.url) == (odds, address)
    lab.field("a.wounds").press("Escape")
    expect(lab.page.locator(".stale, .message")).to_have_count(0)


def test_a_damaged_link_can_be_mended_and_its_names_stay_text(lab):
    lab.follow(f"game=duel&a={quote(MARKUP)}&b=F3+kni&trials=1000&{quote('<b>x</b>')}=1")
    expect(lab.page.locator(".notice.doubt")).to_contain_text("'<b>x</b>=1' was left out")
    lab.press("Show me")
    expect(lab.field("b")).to_be_focused()
    lab.type("b", "F3 knife")
    assert MARKUP in lab.page.inner_text("#verdict") and not lab.page.locator("img, .stale, .notice").count()


def start_long_work(lab):
    lab.page.evaluate("location.hash = 'game=brawl&a=hp%3D900&b=hp%3D900&trials=1e9&xs=50&ys=50'")
    lab.page.wait_for_selector("progress[value]")


def test_stop_keeps_what_was_typed_needs_no_network_and_saving_does_not_start_the_work_again(lab, files):
    start_long_work(lab)
    away = {name: files.pop(name) for name in list(files)}  # The server now has nothing.
    try:
        lab.field("a.strength").fill("9")
        lab.press("Stop")
    finally:
        files.update(away)
    expect(lab.field("a")).to_have_value("strength=9 hp=900")
    expect(lab.page.locator("#odds .stale-mark")).to_be_visible()

    lab.field("b.strength").fill("many")
    assert '"strength=9 hp=900" "hp=900"' in lab.copied("Copy as TOML")
    expect(lab.page.locator(".toast")).to_contain_text("lacks one value")
    lab.field("b.strength").press("Escape")
    assert b"[kit.club]" in lab.saved("Save")
    expect(lab.page.locator(".notice.stopped")).to_be_visible()

    lab.follow(DUEL)
    assert_shows(
        lab, analyzer.duel("F6 knife", "F3 sword", trials=10_000, explain=True, beside_exact=True, config=CONFIG)
    )


def test_a_fatal_error_starts_the_engine_again_and_keeps_the_text(lab):
    lab.press("Write", "tab")
    deep = STEPS.replace("-= 1", f"-= {'(' * 190}1{')' * 190}")
    lab.write(deep)
    assert lab.text == deep
    expect(lab.page.locator(".notice.failed, .mistakes .message")).to_have_count(1)
    lab.write(STEPS)
    assert lab.page.inner_text("#a-victory") == "50.00%"
    lab.trouble.clear()  # Pyodide logs its end.


def test_each_text_is_a_step_of_the_history_and_a_draft_outlasts_back_forward_and_a_reload(lab):
    texts = [lab.text, STEPS, STEPS.replace("d6", "d8"), STEPS.replace("foe.wounds", "foe.wonds")]
    for text in texts[1:]:
        lab.write(text)
    for text in reversed(texts[:-1]):
        lab.travel("history.back()")
        assert lab.text == text
    lab.travel("history.go(3)")
    lab.page.reload()
    lab.settle()
    assert lab.text == texts[-1]
    expect(lab.page.locator("#line-14")).to_be_attached()

    lab.travel("history.back()")
    lab.write(STEPS.replace("d6", "d10"))  # Forward now leads nowhere.
    lab.press("Bring it back")
    assert lab.text == texts[-1]


def test_write_keeps_its_place_and_its_indent(lab):
    lab.press("Write", "tab")
    lab.write("# A remark.\n" * 100 + STEPS)
    editor, frame = lab.field("toml"), lab.page.locator(".code")
    editor.evaluate("field => { field.selectionStart = field.selectionEnd = field.value.indexOf('-= 1') + 4; }")
    editor.focus()
    frame.evaluate("frame => new Promise(done => { frame.onscrollend = done; frame.scrollTop = 900; })")
    lab.press("Sides", "tab")
    lab.press("Write", "tab")
    assert frame.evaluate("frame => frame.scrollTop") == 900
    editor.focus()
    lab.page.keyboard.type("\nif first:\nfoe.wounds -= 1")
    assert "    foe.wounds -= 1\n    if first:\n        foe.wounds -= 1\n" in lab.text


def test_a_random_run_of_forms_typing_back_and_forward_loses_no_comment_and_no_value(lab):
    """Beside the page, a list holds what each step of the history should have: its comments and its values."""
    chance, keys = random.Random(32), ["rules.edge", "weapons.club.skill", "weapons.pike.skill"]
    lab.open(
        write("balance.toml", STEPS.replace("[weapons.club]\nskill = 1", "[weapons]\nclub = { skill = 1 } # Oak."))
    )
    lab.follow(lab.page.url.partition("#")[2].partition("&")[2] + "&trials=100&xs=1&ys=1")
    lab.press("Weapons", "tab")
    for weapon in ("club", "pike"):
        lab.unfold(weapon)
    steps, here = (
        [{"comments": ["# Oak.", "# Added to"], "values": dict(zip(keys, (0, 1, 2), strict=True)), "slip": ""}],
        0,
    )
    for turn in range(24):
        now, move = steps[here], chance.choice(["form", "form", "comment", "slip", "back", "forward"])
        if move in ("back", "forward"):
            there = min(max(here + (-1 if move == "back" else 1), 0), len(steps) - 1)
            if there != here:
                lab.travel(f"history.{move}()")
            here = there
        elif now["slip"]:  # The mended text takes over its draft's step.
            lab.write(lab.text.replace(now["slip"], f"# Mended {turn}.\n"))
            steps[here] = now | {"slip": "", "comments": [*now["comments"], f"# Mended {turn}."]}
        else:
            if move == "form":
                key = chance.choice(keys)
                value = chance.choice([other for other in range(4) if other != now["values"][key]])
                lab.press(key.partition(".")[0].title(), "tab")
                lab.type(key, str(value))
                step = now | {"values": now["values"] | {key: value}}
            elif move == "comment":
                lab.write(lab.text.replace("[rules]", f"# Remark {turn}.\n[rules]"))
                step = now | {"comments": [*now["comments"], f"# Remark {turn}."]}
            else:
                lab.write(lab.text.replace("[rules]", f"slip {turn}\n[rules]"))
                step = now | {"slip": f"slip {turn}\n"}
            steps[here + 1 :] = [step]
            here += 1
        now, text = steps[here], lab.text
        assert all(comment in text for comment in now["comments"]) and now["slip"] in text
        table = tomllib.loads(text.replace(now["slip"], "") if now["slip"] else text)
        assert {key: reduce(getitem, key.split("."), table) for key in keys} == now["values"]


def test_a_cell_of_traits_by_weapons_opens_the_fight_that_it_shows(lab):
    kit = "weapons.maul.reach=3&weapons.maul.hands=2&traits.shield.parry=1&traits.shield.hands=1"
    lab.follow(f"game=duel&a=F4+sword+shield&b=F3&trials=100&{kit}&x=a.weapons&xs=maul&y=a.traits&ys=none")
    shown = lab.page.inner_text("#cell-0-0")
    lab.page.click("#cell-0-0")
    lab.settle()
    expect(lab.field("a")).to_have_value("F4 maul")
    assert f"{float(lab.page.inner_text('#a-victory')[:-1]):.0f}%" == shown


def test_save_csv_waits_for_a_value_that_is_still_being_typed(lab):
    lab.follow(f"{DUEL}&xs=2&ys=3")
    lab.field("xs").fill("4,5")
    assert [row["a.fightin"] for row in csv.DictReader(io.StringIO(lab.saved("Save CSV").decode()))] == ["4", "5"]
    lab.field("xs").fill("4..")
    assert lab.saved("Save CSV").count(b"\n") == 3
    expect(lab.page.locator(".toast")).to_contain_text("without the last change")


def test_every_tab_fits_a_phone_and_names_its_controls(lab):
    lab.follow(f"game=gang&a={quote(MARKUP)}&b=F3&trials=1000&start=charge&xs=3&ys=3")
    lab.page.set_viewport_size({"width": 340, "height": 700})
    nameless = (
        "all => all.filter(one => !one.labels.length && !one.ariaLabel && !one.matches('button:not(:empty)')).length"
    )
    for tab in lab.page.get_by_role("tab").all():
        tab.click()
        assert lab.page.evaluate("document.documentElement.scrollWidth") <= 340
        assert lab.page.eval_on_selector_all("input, select, button", nameless) == 0


def exact(a, b="F3 sword", **settings):
    return headline(analyzer.duel(a, b, exact=True, config=CONFIG, settings=settings))


def test_a_mechanic_that_is_typed_gives_the_librarys_odds_and_so_do_its_link_and_its_file(lab, cli):
    lab.press("Open…")
    lab.page.click("[data-game=opposed-d20]")
    lab.press("Write", "tab")
    editor, good = lab.field("toml"), lab.page.inner_text("#verdict")
    expect(editor).to_have_value(re.compile(r"\[\[steps\]\]"))
    editor.fill(STEPS.replace("foe.wounds", "foe.wonds"))
    lab.page.click("button.message:has-text('Line 14: ')")
    assert editor.evaluate("field => field.value.slice(0, field.selectionStart)").endswith("foe.wonds -= 1")
    expect(lab.page.locator("#line-14")).to_be_in_viewport()
    expect(lab.page.locator("#odds .stale-mark")).to_be_visible()
    assert lab.page.inner_text("#verdict") == good and "lack what you typed" in lab.tap("Copy link")
    assert b"foe.wonds" in lab.saved("Save")

    editor.fill(STEPS)
    lab.page.wait_for_selector("#dice:has-text('Swing')")
    lab.settle()
    story, text = lab.page.locator("#story").bounding_box(), editor.locator("xpath=../..").bounding_box()
    assert story["x"] > text["x"] + text["width"] and story["y"] < text["y"] + text["height"]
    # Skill 3 against 2: of 36 exchanges, A alone hits in 12, B alone in 6, and both in 6.
    assert lab.page.inner_text("#a-victory") == "50.00%" and lab.page.inner_text("#b-victory") == "25.00%"
    expect(lab.page.locator("#feel [data-column=sudden] dd")).to_have_text("75%")
    expect(lab.page.locator("#standings")).to_contain_text("pike is best everywhere")
    odds = analyzer.duel(
        "skill=3", "average", trials=100_000, explain=True, beside_exact=True, config=DATA / "lab-steps.toml"
    )
    assert_shows(lab, odds)

    link, file = lab.copied("Copy link"), write("balance.toml", lab.saved("Save").decode())
    lab.follow(DUEL)
    lab.follow(link.partition("#")[2])
    assert_shows(lab, odds)
    lab.follow(DUEL)
    lab.open(file)
    assert_shows(lab, odds)
    _, *words = shlex.split(Path(file).read_text().splitlines()[1].removeprefix("#"))
    assert cli(*words, "--format", "json").rows[0]["a_victory"] == odds.a_victory


def test_a_file_with_mistakes_opens_in_the_editor_and_plays_once_it_is_mended(lab):
    Path("balance.toml").write_bytes(STEPS.replace("skill = 1", "skil = 1").replace("\n", "\r\n").encode("utf-8-sig"))
    lab.open("balance.toml")
    expect(lab.message("file")).to_contain_text("Line 18: ")
    lab.field("file").fill(STEPS)
    lab.page.wait_for_selector("h1:has-text('From a file')")
    lab.settle()
    assert lab.page.inner_text("#a-victory") == "50.00%"
    expect(lab.field("toml")).to_be_focused()


def test_the_first_press_of_either_copy_has_what_was_typed_without_enter(lab):
    lab.follow(DUEL)
    lab.field("a.fightin").fill("2")
    assert "a=F2+knife" in lab.copied("Copy link")
    lab.field("a.fightin").fill("many")
    assert lab.tap("Copy link").startswith("Nothing was copied")
    lab.field("a.fightin").fill("4")
    lab.press("Copy as TOML")
    expect(lab.page.locator(".toast")).to_contain_text("The game is copied")
    assert '"F4 knife" "F3 sword"' in lab.page.evaluate("navigator.clipboard.readText()")


def test_a_link_that_is_cut_or_is_for_other_rules_says_so(lab, runtime):
    lab.follow(DUEL)
    address = lab.copied("Copy link").partition("#")[2]
    lab.follow(address[: address.index("&b=")])
    expect(lab.page.locator(".notice.doubt")).to_contain_text("not whole")
    assert lab.copied("Copy link").endswith(address[: address.index("&b=")])
    # These two were sealed outside the browser.
    lab.follow(Visit().view["address"])
    expect(lab.page.locator(".notice")).to_have_count(0)
    lab.follow(Visit(config=analyzer.Config()).view["address"])
    expect(lab.page.locator(".notice.doubt")).to_contain_text("another version")


def test_a_cell_with_members_on_one_axis_leads_to_its_own_odds(lab):
    lab.follow("game=gang&a=F3&b=F4+axe&trials=100&x=a.fightin&xs=8&y=a.members&ys=2x+F1")
    lab.page.click("#cell-0-0")
    lab.settle()
    expect(lab.field("a")).to_have_value("2x F8")
    there = analyzer.gang("2x F8", "F4 axe", exact=True, config=CONFIG)
    expect(lab.page.locator("#cell-0-0")).to_have_text(f"{there.a_victory:.0%}")
    assert lab.page.inner_text("#a-victory") == headline(there)


def test_cells_of_a_mixed_gangs_map_keep_its_members_and_the_map(lab):
    lab.follow("game=gang&a=F5+sword,+2x+F2&b=F3&trials=100&x=a+number&xs=1,3&y=b+number&ys=1")
    cells = lab.page.locator(".cells button").all_inner_texts()
    for cell, text in (("#cell-0-0", "F5 sword"), ("#cell-1-0", "F5 sword, 2x F2")):
        lab.page.click(cell)
        lab.settle()
        assert (lab.field("a").input_value(), lab.page.locator(".cells button").all_inner_texts()) == (text, cells)


def test_edits_hold_while_the_browser_refuses_to_change_its_address(lab):
    lab.follow(DUEL)
    lab.page.evaluate("() => { history.pushState = () => { throw new DOMException('', 'SecurityError'); }; }")
    lab.type("a.fightin", "2")
    lab.type("a.body", "4")
    expect(lab.field("a")).to_have_value("F2 B4 knife")
    assert lab.page.inner_text("#a-victory") == exact("F2 B4 knife") and "F2+B4" in lab.copied("Copy link")
    lab.page.evaluate("delete history.pushState")
    expect(lab.page).to_have_url(re.compile(r"a=F2\+B4\+knife"))


def test_how_reach_counts_comes_first_and_the_maps_menus_are_short(lab):
    lab.follow(DUEL)
    lab.press("Rules", "tab")
    first = lab.page.locator(".rules .field").first
    expect(first.get_by_role("radio")).to_have_count(5)
    first.get_by_text("Reach counts only in the first round").click()
    lab.settle()
    assert lab.page.inner_text("#a-victory") == exact("F6 knife", **{"duel.reach": "first"})
    options = lab.field("x").locator("option")
    assert options.count() < 40 and "duel.reach" in options.evaluate_all("all => all.map(one => one.value)")
    lab.press("List every setting")
    assert options.count() > 100
    lab.press("List fewer settings")


def test_auto_steps_from_the_value_in_force_and_the_plan_in_use_is_told(lab):
    lab.follow("game=brawl&a=average&b=Ox&trials=100&xs=50&ys=50")
    expect(lab.page.locator(".side.b")).to_contain_text(re.compile(r"In use: club-swing\..*club-swing \(3 AP\)"))
    expect(lab.page.locator(".side.a")).not_to_contain_text("club-swing (")
    lab.page.click(".side.a .more")
    expect(lab.field("a.hp")).to_have_attribute("placeholder", "30 (auto)")  # 15, Strength 5 and twice Endurance 5.
    lab.press("Raise Hit points")
    expect(lab.field("a")).to_have_value("hp=31")
    lab.press("Fewer settings")


def test_slips_in_a_list_of_gear_cost_nothing(lab):
    lab.follow("game=duel&a=F6+axe%2Bknife+mail&b=F3&trials=100")
    lab.field("b.weapons").press("ArrowDown")
    expect(lab.field("a.traits")).to_be_disabled()  # He has the only one.
    lab.add("a.weapons", "sword")
    expect(lab.page.locator(".toast")).to_contain_text("That was not done")
    expect(lab.page.locator(".stale, .notice")).to_have_count(0)
    assert (lab.field("a").input_value(), lab.field("b").input_value()) == ("F6 axe+knife mail", "F3")


def test_a_double_click_removes_one_member(lab):
    lab.follow("game=gang&a=F2,+F3,+F4&b=F3&trials=100&xs=1&ys=1")
    lab.page.locator(".side.a .remove").first.hover()
    for count in (1, 2):  # The list is drawn again between the two.
        lab.page.mouse.down(click_count=count)
        lab.page.mouse.up(click_count=count)
        lab.settle()
    expect(lab.field("a")).to_have_value("F3, F4")


def test_undo_all_takes_new_gear_off_a_side(lab):
    lab.follow("game=duel&a=F6+pike&b=F3&trials=100&weapons.pike.reach=4&duel.hit_on=4")
    lab.press("Undo all")
    expect(lab.field("a")).to_have_value("F6")
    assert lab.text == (DATA / "lab.toml").read_text("utf-8")
    expect(lab.page.locator(".stale, .notice")).to_have_count(0)


def test_the_armoury_is_the_commands_and_its_fitted_prices_are_applied_and_undone(lab):
    spoon = DATA / "armouries" / "spoon.toml"
    lab.open(spoon)
    lab.ask("armoury", "Check the prices")
    expected = analyzer.armoury(config=spoon)
    expect(lab.page.locator("#answer-armoury .verdict")).to_have_text(expected.verdict)
    values = [text.rpartition(" ")[2] for text in lab.page.locator("#answer-armoury .value").all_text_contents()]
    assert values == [percent(value) for value in expected[["forced", "banned"]].to_numpy().ravel()]

    lab.ask("armoury", "Fit the prices")
    fitted = analyzer.armoury(config=spoon, fit=True)
    expect(lab.page.locator("#answer-fit .verdict")).to_have_text(fitted.verdict)
    lab.press("Apply these prices")
    assert list(analyzer.armoury(config=write("balance.toml", lab.text))["points"]) == list(fitted["points"])
    lab.press("Undo")
    assert lab.text == spoon.read_text("utf-8")
    expect(lab.page.locator(".stale, .notice")).to_have_count(0)


def test_the_warbands_agree_with_the_commands_within_the_error_and_fit_a_phone(lab):
    config = DATA / "lab-warband.toml"
    lab.open(config)
    lab.ask("warband", "Check the prices")
    expected = analyzer.warband(config=config, seed=1)
    prices, rows = expected.tables["prices"], lab.page.locator("#answer-warband .chart").first
    assert rows.locator(".judgement").all_text_contents() == list(prices["verdict"])
    values = [float(text.rpartition(" ")[2].strip("<%")) / 100 for text in rows.locator(".value").all_text_contents()]
    # Five standard errors of a difference between two runs are 3.6 half-widths, and the page shows whole per cent.
    within = 3.6 * expected.about["error"] + 0.005
    assert values == pytest.approx(list(prices[["forced", "banned"]].to_numpy().ravel()), abs=within)
    lab.page.set_viewport_size({"width": 340, "height": 700})
    assert lab.page.evaluate("document.documentElement.scrollWidth") <= 340


def test_choices_are_told_as_tactics_tells_them(lab):
    text = STEPS.replace("if d6 <= me.skill + edge:", 'me.aim = choose("aim")\nif d6 <= me.skill + edge + me.aim:')
    config = write("balance.toml", f'{HEADING}melee-odds duel "skill=1" "club" --trials 100\n{text}')
    lab.open(config)
    expect(lab.field("b")).to_have_value("club")  # A saved file opens on its own sides.
    expected = analyzer.tactics("skill=1", "club", config=config)
    assert "'aim'" in expected.verdict
    expect(lab.page.locator("#choices .verdict")).to_have_text(expected.verdict)


@pytest.fixture(scope="module")
def hosted(files, tmp_path_factory):
    """A page with its runtime beside it, as files for a host."""
    page = analyzer.lab(out=tmp_path_factory.mktemp("hosted") / "lab.html", config=CONFIG, runtime="pyodide/")
    return {"lab.html": page.read_bytes()} | {f"pyodide/{name}": data for name, data in files.items()}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("pyodide.asm.wasm", None, "pyodide.asm.wasm is missing: its server answered 404"),
        ("pyodide.asm.wasm", b"\0asm", "pyodide.asm.wasm is damaged"),
        ("pyodide.mjs", b"console.error('It ran')", "pyodide.mjs is damaged"),
        ("pyodide-lock.json", b"{}", "does not list numpy"),
        (".whl", b"", ".whl is damaged"),
    ],
)
def test_a_runtime_that_cannot_start_gets_its_true_cause(browser, hosted, name, content, said):
    changed = {key: content if key.endswith(name) else data for key, data in hosted.items()}
    with served({key: data for key, data in changed.items() if data is not None}) as host, browser.new_page() as page:
        lab = LabPage(page, host)
        page.goto(f"{host}lab.html")
        assert said in page.inner_text(".notice.offline") and "It ran" not in lab.trouble


def test_the_pinned_files_pass_but_another_numpy_does_not_and_no_other_server_can_be_reached(
    browser, files, runtime, monkeypatch
):
    """The CDN's two folders are stood in for. Pyodide's own lock file names another numpy than the tests have."""
    lock = (MODULES / "pyodide" / "pyodide-lock.json").read_bytes()
    wheel = {json.loads(lock)["packages"]["numpy"]["file_name"]: numpy_wheel().read_bytes()}
    with served(files | {"pyodide-lock.json": lock}) as core, served(wheel) as wheels, browser.new_page() as page:
        monkeypatch.setattr(pinned, "_CDN", pinned._CDN._replace(core=core, wheels=wheels))
        page.goto(analyzer.lab().resolve().as_uri())
        assert re.search(r"numpy-\S+\.whl is damaged", page.inner_text(".notice.offline"))
        reaches = "url => fetch(url).then(() => true, () => false)"
        assert [page.evaluate(reaches, f"{host}pyodide.mjs") for host in (core, runtime)] == [True, False]


def test_with_no_network_it_says_so_and_still_shows_and_saves_its_game(browser, address, runtime):
    with browser.new_page() as page:
        page.context.route(f"{runtime}**", lambda route: route.abort())
        page.goto(f"{address}#{DUEL}")
        assert re.search("there is no network.* not the one in your link", page.inner_text(".notice.offline"))
        assert (
            page.inner_text("#a-victory") == exact("Mad Maud", MARKUP) and page.locator(".cells button").count() == 64
        )
        expect(page.locator("#field-a")).to_be_disabled()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save", exact=True).click()
        assert analyzer.load(download.value.path()).claims == CONFIG.claims


def test_the_main_path_in_firefox_from_a_host_that_gives_the_wrong_types(program, hosted, tmp_path):
    path = program(os.environ.get("FIREFOX", "firefox-esr"), "firefox", "firefox-esr")
    with served(hosted) as host, firefox(path, tmp_path) as page:

        def shows(figure):
            page.wait_for("main[data-status=live][data-working=false] #odds:not(.stale) #a-victory", figure)

        page.go(f"{host}lab.html#{DUEL}")
        shows(exact("F6 knife"))
        page.click("#tab-write")
        step = "foe.wounds -= d6 <= me.skill + 1"
        page.type("#field-toml", f'format = 1\nstats.skill = 2\n[[steps]]\nname = "X"\ndo = "{step}"')
        page.wait_for(".notice.wrong button:last-child", "Use the game's own sides")  # It has no knife.
        page.click(".notice.wrong button:last-child")
        shows("40.00%")  # Skill 4 against 3: of 36 exchanges, A alone hits in 12, B alone in 6, and both in 12.
        page.click("#tab-sides")
        page.type('[id="field-a.skill"]', "1")
        page.click("header .primary")
        page.wait_for(".toast", "The link is copied.")
        link = page.pasted()
        page.click("header .tools :nth-child(2)")
        saved = page.downloaded("balance.toml")
        page.go(f"{host}lab.html#{DUEL}")
        shows(exact("F6 knife"))
        page.go(link)
        shows("25.00%")  # Skill 2 against 3.
        assert analyzer.duel("skill=1", "average", exact=True, config=saved).a_victory == pytest.approx(0.25)
        assert not page.trouble
