"""The lab in Chromium, opened as a file. Expected odds come from the public functions and the command.

Loading Pyodide takes seconds, so the tests share one page, and each starts from an address of its own.
"""

import csv
import io
import os
import shlex
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from support.helpers import DATA, write
from support.lab_browser import STAY_HERE, LabPage, numpy_wheel, served_runtime

import analyzer

CONFIG = analyzer.load(DATA / "lab.toml")
MARKUP = "</script><img src=x onerror=alert(1)>"
JUVE = 'Řehoř "the Juve", Jr'
DUEL = "game=duel&a=F6+knife&b=F3+sword&trials=10000"


@pytest.fixture(scope="module")
def runtime():
    if not numpy_wheel():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Pyodide is not installed; `make test` does that")
    with served_runtime() as address:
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
    context = browser.new_context(
        viewport={"width": 1400, "height": 1400}, permissions=["clipboard-read", "clipboard-write"]
    )
    lab = LabPage(context.new_page(), runtime)
    lab.page.goto(address)
    lab.settle()
    return lab


@pytest.fixture
def lab(loaded):
    loaded.trouble.clear()
    loaded.press("Sides", "tab")
    yield loaded
    assert not loaded.trouble


def figure(odds, name):
    line = next(line for line in odds.lines if line.column.name == name)
    return line.estimate, line.interval


def assert_shows(lab, odds):
    estimates, intervals = lab.column("estimate"), lab.column("interval")
    assert {"a_victory", "b_victory", "rounds"} < set(estimates)
    assert {name: (estimates[name], intervals[name]) for name in estimates} == {
        name: figure(odds, name) for name in estimates
    }
    assert lab.page.locator("#house-rules li").all_text_contents() == list(odds.house_rules)
    assert lab.page.locator(".story p").all_text_contents() == [line.strip() for line in odds.story]
    expect(lab.page.locator(".stale")).to_have_count(0)


def saved(lab, name):
    with lab.page.expect_download() as download:
        lab.press(name)
    return Path(download.value.path()).read_bytes()


def edit_a_duel(lab):
    lab.follow(f"{DUEL}&xs=2,5&ys=1..3")
    lab.page.select_option("#pick-b", "Mad Maud")
    lab.field("a.fightin").press("ArrowUp")
    lab.field("a.fightin").press("ArrowUp")
    lab.press("Traits", "tab")
    lab.type("add traits", "Sure Footed")
    lab.press("13 more…")
    lab.type("traits.sure-footed.parry", "1")
    lab.press("Rules", "tab")
    lab.choose("start", "surprise")
    lab.press("Sides", "tab")
    lab.choose("a.traits", "sure-footed")
    settings = {"traits.sure-footed.when": "always", "traits.sure-footed.parry": 1, "start": "surprise"}
    return "F8 knife sure-footed", "Mad Maud", settings, {"a.fightin": "2,5", "b.fightin": "1..3"}


def edit_a_gang_fight(lab):
    lab.follow("game=gang&a=F3&b=9x+F2+knife&trials=10000&xs=3&ys=2,3")
    lab.page.select_option("#pick-a", "<b>Sump Rats</b>")
    lab.settle()
    lab.type("a 1 count", "5")
    lab.press("Edit F2 knife")
    lab.type("b 0 body", "4")
    lab.choose("b add", "Mad Maud")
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
def test_the_odds_are_the_librarys_after_edits_after_a_reload_and_from_the_toml(lab, cli, game, edit):
    a, b, settings, vary = edit(lab)
    options = {"config": CONFIG, "settings": settings}
    odds = getattr(analyzer, game)(a, b, trials=10_000, explain=True, beside_exact=game == "duel", **options)
    assert_shows(lab, odds)
    if odds.exact_row:
        assert lab.column("figure") == {line.column.name: line.exact for line in odds.lines}

    lab.page.reload()
    lab.settle()
    assert_shows(lab, odds)

    how = {"exact": True} if game == "duel" else {"trials": 10_000}
    grid = analyzer.grid(a, b, vary, game=game, **how, **options)
    cells = list(csv.DictReader(io.StringIO(saved(lab, "Save CSV").decode("utf-8-sig"))))
    for name in ("a_victory", "rounds"):
        assert [float(cell[name]) for cell in cells] == pytest.approx(list(grid[name]), abs=1e-12)

    lab.press("Copy as TOML")
    lab.press("Close")
    toml = lab.page.evaluate("navigator.clipboard.readText()")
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
    assert lab.page.inner_text("#a-victory") == figure(there, "a_victory")[0]
    expect(lab.page.locator(".cells [aria-current=true]")).to_be_focused()
    expect(lab.page.locator(".cells [aria-current=true]")).to_have_text(f"{there.a_victory:.0%}")
    picture = Image.open(io.BytesIO(saved(lab, "Save picture")))
    assert picture.width > 1000 and len(picture.getcolors(10**6)) > 64
    lab.travel("history.back()")
    expect(lab.field("a")).to_have_value("F6 knife")
    expect(lab.field("b.fightin")).to_have_value("3")


def test_bad_input_is_told_beside_its_field_and_loses_nothing(lab):
    lab.follow(f"{DUEL}&weapons.knife.reach=2")
    odds, address = lab.column("estimate"), lab.page.url
    lab.type("a.wounds", "0")
    expect(lab.message("a.wounds")).to_have_text("a.wounds: must be a whole number from 1 to 100, not '0'")
    expect(lab.field("a.wounds")).to_have_value("0")
    expect(lab.page.locator("#odds .stale-mark")).to_be_visible()
    assert (lab.column("estimate"), lab.page.url) == (odds, address)
    lab.field("a.wounds").press("Escape")
    expect(lab.page.locator(".stale, .message")).to_have_count(0)


def test_a_damaged_link_can_be_mended_and_its_names_stay_text(lab):
    lab.follow(f"game=duel&a={quote(MARKUP)}&b=F3&trials=1000&duel.hit_on=lots&{quote('<b>x</b>')}=1")
    lab.press("Show me")
    expect(lab.field("duel.hit_on")).to_be_focused()
    expect(lab.message("duel.hit_on")).to_contain_text("not 'lots'")
    lab.type("duel.hit_on", "4")
    lab.press("Undo <b>x</b>=1")
    assert MARKUP in lab.page.inner_text("#verdict") and not lab.page.locator("img, .stale").count()


def test_long_work_shows_progress_and_can_be_stopped(lab):
    lab.follow(DUEL)
    lab.page.evaluate("location.hash = 'game=brawl&a=hp%3D900&b=hp%3D900&trials=1e9'")
    lab.page.wait_for_function("document.querySelector('progress')?.value > 0")
    lab.press("Stop")
    expect(lab.page.locator(".notice.stopped")).to_be_visible()
    expect(lab.page.locator("#odds .stale-mark")).to_be_visible()
    lab.travel("history.back()")
    assert_shows(
        lab, analyzer.duel("F6 knife", "F3 sword", trials=10_000, explain=True, beside_exact=True, config=CONFIG)
    )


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
    lab.page.set_viewport_size({"width": 1400, "height": 1400})


def test_with_no_network_it_says_so_and_still_shows_its_finding(browser, address, runtime):
    page = browser.new_page()
    page.context.route(f"{runtime}**", lambda route: route.abort())
    page.goto(f"{address}#{DUEL}")
    expect(page.locator(".notice.offline")).to_contain_text("not the one in your link")
    odds = analyzer.duel("Mad Maud", MARKUP, exact=True, config=CONFIG)
    assert page.inner_text("#a-victory") == figure(odds, "a_victory")[0] and page.locator(".cells button").count() == 64
    expect(page.locator("#field-a")).to_be_disabled()
    page.close()
