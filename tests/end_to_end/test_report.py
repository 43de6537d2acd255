import csv
import io
import json
import os
import random
import re
import statistics
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from support.helpers import ROOT, write
from support.lab_visit import Visit

import analyzer
from analyzer import InputError, words
from analyzer.reporting import folder

NASTY = "<script>alert(1)</script>"
TRIALS = 2000
# Tiny brawlers keep the solving quick.
GAME = f"""
start = "surprise"
hp = 5
ap = 4

[weapons."</script><b>pike"]
reach = 4

[fighters."{NASTY}"]
fightin = 6
weapons = "sword"
points = 10

[fighters."a|b"]
points = 90

[fighters."Jörð & \\"Co\\" #1"]
wounds = 2
weapons = "knife"

[fighters.Average]
weapons = "axe"
points = 50

[[claims]]
name = "<img src=x> knives beat swords"
a = "knife"
b = "sword"
between = [0.5, 1]
"""


def contents(path):
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in Path(path).rglob("*") if file.is_file()}


def configs(home):
    write(home / "balance.toml", GAME)
    write(home / "old.toml", GAME.replace("fightin = 6", "fightin = 1").replace("[0.5, 1]", "[0, 1]"))
    return home / "balance.toml", home / "old.toml"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("report")
    config, old = configs(home)
    arguments = ["--config", config, "--baseline", old, "--out", home / "out", "--trials", str(TRIALS), "--jobs", "1"]
    return home, subprocess.run(
        [sys.executable, "-m", "analyzer", "report", *arguments], capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        path = program(os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser", "chromium")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@contextmanager
def opened(browser, home):
    """Yield the report's page, and a list that gathers its console messages, dialogs and requests for anything else."""
    page, trouble = browser.new_page(), []
    address = (home / "out" / "index.html").as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
    page.on(
        "request", lambda request: request.url.startswith(("data:", "blob:", address)) or trouble.append(request.url)
    )
    page.goto(address)
    yield page, trouble
    page.close()


@pytest.fixture(scope="module")
def shared_page(browser, built):
    with opened(browser, built[0]) as page_and_trouble:
        yield page_and_trouble


@pytest.fixture
def page(shared_page):
    """The page takes seconds to load, so the tests that only look at it share one."""
    page, trouble = shared_page
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    yield page
    assert not trouble


@pytest.fixture
def own_page(browser, built):
    with opened(browser, built[0]) as (page, trouble):
        yield page
        assert not trouble


def test_a_broken_claim_fails_after_the_report_is_written(built):
    home, ran = built
    assert ran.returncode == 1, ran.stderr
    text = (home / "out" / "report.md").read_text("utf-8")
    assert text.index("1 of 1 claim fails") < text.index("Against the baseline") < text.index("worth 2.62 Fightin'")
    assert "needs Fightin' 8.2" in text and "most overpriced is a\\|b" in text
    assert "64 cells of 2,000 trials, seed 0" in text
    assert re.findall(r"^## (.*)", text, re.MULTILINE)[-1] == "Method" and NASTY not in text
    named = set(re.findall(r"(?:figures|data)/[\w-]+\.\w+", text))
    assert len(named) > 25 and named <= set(contents(home / "out"))


@pytest.mark.filterwarnings("ignore::analyzer.OddsWarning")
def test_the_same_input_gives_the_same_bytes_anywhere_on_any_jobs(built, tmp_path, monkeypatch):
    monkeypatch.setattr("analyzer.study.runner.Runner._worth_workers", lambda self, *_: self.cores_here() > 1)
    config, old = configs(tmp_path)
    verdicts = analyzer.report(tmp_path / "out", config=config, baseline=old, trials=TRIALS, jobs=2)
    assert contents(tmp_path / "out") == contents(built[0] / "out")
    assert list(verdicts) == ["topic", "sentence", "broken"] and verdicts["broken"][0]
    assert not verdicts.about["holds"]


def test_names_stay_text_in_a_browser(page):
    assert NASTY in page.inner_text(".verdicts") and "<img src=x>" in page.inner_text(".verdicts")
    assert page.locator("script").count() == 4 and page.locator("b").count() == 0


def chosen(page):
    return {name: page.input_value(f"#explorer-{name}") for name in ("a", "b", "start")}


def shown_odds(page):
    return dict(page.eval_on_selector_all("#explorer-odds td", "cells => cells.map(c => [c.id.slice(5), c.innerText])"))


def test_the_explorers_figures_are_the_librarys(own_page, built):
    rng, config = random.Random(0), analyzer.load(built[0] / "balance.toml")
    names = [fighter.name for fighter in config.rosters["duel"]]
    assert own_page.locator("#explorer-a option").all_text_contents() == names
    assert chosen(own_page)["start"] == "surprise"
    for start in ["fair", "surprise", "bushwhack", "charge"] * 3:
        a, b = rng.choice(names), rng.choice(names)
        for name, value in (("a", a), ("b", b), ("start", start)):
            own_page.select_option(f"#explorer-{name}", value)
        odds, shown = analyzer.duel(a, b, start=start, exact=True, config=config), shown_odds(own_page)
        assert len(shown) == 12 and shown == {name: words.percent(odds.row[name], 2) for name in shown}


def test_the_explorer_keeps_its_matchup_in_the_address(own_page):
    wanted = {"a": 'Jörð & "Co" #1', "b": NASTY, "start": "bushwhack"}
    for name, value in wanted.items():
        own_page.select_option(f"#explorer-{name}", value)
    odds = shown_odds(own_page)
    assert own_page.inner_text("#explorer-a-about") == "Wounds 2; weapons: knife"
    own_page.click("nav a")
    link = own_page.url
    own_page.reload()
    assert (chosen(own_page), shown_odds(own_page)) == (wanted, odds)
    own_page.goto(link.replace("bushwhack", "%3Cb%3Eambush"))
    assert "“<b>ambush”" in own_page.inner_text("#explorer-notice")
    assert chosen(own_page) == wanted | {"start": "surprise"}


def test_the_lab_stands_beside_the_page_and_takes_up_the_explorers_matchup(page, built):
    assert page.locator("header a").get_attribute("href") == "lab.html"
    analyzer.lab(out="lab.html", config=built[0] / "balance.toml")
    assert (built[0] / "out" / "lab.html").read_bytes() == Path("lab.html").read_bytes()
    for name, value in (("a", 'Jörð & "Co" #1'), ("b", "a|b"), ("start", "charge")):
        page.select_option(f"#explorer-{name}", value)
    file, _, address = page.get_attribute("#explorer-lab", "href").partition("#")
    visit = Visit(config=analyzer.load(built[0] / "balance.toml"))
    view = visit.go(address)
    assert file.endswith("lab.html") and not view["doubt"] and not view["problems"]
    assert (visit.state.a, visit.state.b, visit.edits) == ('Jörð & "Co" #1', "a|b", ["start"])
    assert 'start = "charge"' in visit.text


def test_it_opens_on_the_verdicts_and_the_heatmap_of_where_each_weapon_is_best(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    box = page.locator("img").first.bounding_box()
    assert "in each situation" in page.locator("img").first.get_attribute("alt") and box["y"] + box["height"] <= 768
    assert page.locator(".verdicts li").first.inner_text().startswith("1 of 1 claim fails")


def test_each_evidence_link_leads_to_its_verdict_and_what_shows_it(page):
    links = page.eval_on_selector_all(
        ".verdicts a",
        """links => links.map(link => {
            const target = document.querySelector(link.hash);
            const evidence = target.parentElement.querySelector(":scope > :is(figure, .table, details)");
            return [link.previousSibling.data.trim(), target.textContent, evidence !== null];
        })""",
    )
    assert len(links) > 8
    for verdict, target, has_evidence in links:
        assert verdict == target and has_evidence, verdict


def test_every_table_can_be_downloaded_from_the_page_alone(page, built):
    tables = {Path(name).name for name in contents(built[0] / "out") if name.endswith(".csv")}
    page.wait_for_selector("a[download='heatmaps.csv'][href^='blob:']")  # It is large, and so packed.
    inside = "a[download]:is([href^='data:'], [href^='blob:'])"
    assert set(page.eval_on_selector_all(inside, "links => links.map(link => link.download)")) == tables
    for name in ("heatmaps.csv", "duel-league.csv"):
        with page.expect_download() as download:
            page.click(f"a[download='{name}']")
        saved = download.value.path().read_text("utf-8-sig")
        assert saved == (built[0] / "out/data" / name).read_text("utf-8")
    assert 'Jörð & "Co" #1' in [row["name"] for row in csv.DictReader(saved.splitlines())]


def test_it_fits_a_phone_and_speaks_to_a_screen_reader(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("[...document.images].every(image => image.alt.length > 20 && image.naturalWidth > 0)")
    assert page.evaluate("[...document.querySelectorAll('select')].every(select => select.labels.length)")
    assert page.evaluate("[...document.querySelectorAll('table')].every(table => table.caption && table.tHead)")
    assert page.eval_on_selector_all("a[href^='#']", "links => links.every(link => document.querySelector(link.hash))")


def test_on_a_phone_a_figure_scrolls_rather_than_shrink_its_labels(page):
    page.set_viewport_size({"width": 360, "height": 700})
    figures = page.eval_on_selector_all(
        "figure",
        """figures => figures.map(figure => {
            const image = figure.querySelector("img");
            const saysSwipe = figure.querySelector(".swipe").clientHeight > 0;
            return [image.clientWidth, Number(image.getAttribute("width")), saysSwipe];
        })""",
    )
    for shown, natural, says_swipe in figures:
        # The labels are 9 points, and a figure's full width is 104 pixels to the inch.
        assert 9 / 72 * 104 * shown / natural >= 8.4 and says_swipe == (shown > 360)
    assert sum(shown <= 360 for shown, _, _ in figures) > len(figures) / 2


def test_in_print_each_figure_stays_on_one_page_with_the_words_before_it(own_page):
    pixels_a_millimetre = 96 / 25.4
    own_page.emulate_media(media="print")
    own_page.set_viewport_size({"width": round(180 * pixels_a_millimetre), "height": 1000})  # A4, inside its margins.
    runs = own_page.eval_on_selector_all(
        ".run:has(figure)", "runs => runs.map(run => [getComputedStyle(run).breakInside, run.offsetHeight])"
    )
    assert len(runs) > 20 and all(rule == "avoid" and height < 267 * pixels_a_millimetre for rule, height in runs)
    assert own_page.locator("h3 + figure, h2 + p + figure, h3 + p + figure").count() > 5
    assert own_page.locator(".run > :is(h2, h3):last-child").count() == 0
    own_page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert own_page.get_by_text("Sides of each die").first.is_visible()


def test_on_a4_no_type_is_under_6_points_and_nothing_runs_off_the_page(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})  # 180 mm.
    images = page.eval_on_selector_all(
        "img",
        """images => images.map(image => [
            image.getBoundingClientRect().width,
            parseFloat(getComputedStyle(image).getPropertyValue("--least")),
            image.getBoundingClientRect().right,
        ])""",
    )
    # test_paper.py checks that a figure's smallest type has 6 points at the width --least.
    assert len(images) > 20 and all(shown >= least and right <= 680 for shown, least, right in images)
    sizes = "all => Math.min(...all.map(one => parseFloat(getComputedStyle(one).fontSize)))"
    assert page.eval_on_selector_all("main *", sizes) >= 8  # Pixels, of which a point has 4/3.


def test_on_a_phone_a_wide_table_has_a_shadow_at_the_edge_where_it_goes_on(page):
    page.set_viewport_size({"width": 360, "height": 700})
    tables = page.locator(".table:visible").all()
    for hidden, has_a_shadow in ((range(50, 10_000), True), ([0], False)):
        table = next(one for one in tables if one.evaluate("one => one.scrollWidth - one.clientWidth") in hidden)
        picture = Image.open(io.BytesIO(table.screenshot())).convert("L")
        at_the_edge = statistics.median(picture.getpixel((picture.width - 2, y)) for y in range(2, picture.height - 2))
        assert (at_the_edge < 220) == has_a_shadow


OLD = {"index.html": b"old", "figures/stale.png": b"old", "figures/kept.png": b"old"}
NEW = {"index.html": b"new", "figures/kept.png": b"new", "data/more.csv": b"new"}


def test_a_new_report_removes_its_own_stale_files_and_no_others():
    folder.publish(Path("out"), OLD, [])
    write("out/figures/mine.png", "mine")
    write("precious.csv", "mine")
    manifest = json.loads(Path("out/manifest.json").read_text())
    write("out/manifest.json", json.dumps(manifest | {"files": [*manifest["files"], "../precious.csv"]}))
    folder.publish(Path("out"), NEW, [])
    assert set(contents("out")) == {*NEW, "figures/mine.png", "manifest.json"} and Path("precious.csv").exists()


def test_a_file_that_no_report_wrote_is_not_overwritten():
    write("site/index.html", "my home page")
    with pytest.raises(InputError, match="which no report wrote"):
        analyzer.report("site")
    with pytest.raises(InputError, match="is a file"):
        analyzer.report("site/index.html/report")


@pytest.mark.parametrize("moves", range(8))
def test_an_interrupted_report_leaves_the_last_one_whole(monkeypatch, moves):
    folder.publish(Path("out"), OLD, [])
    before, real, left = contents("out"), os.replace, iter(range(moves))

    def replace(source, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(KeyboardInterrupt):
        folder.publish(Path("out"), NEW, [])
    assert contents("out") == before


def test_the_sample_is_small_and_whole():
    sample = ROOT / "reports" / "sample"
    files = contents(sample)
    assert sum(map(len, files.values())) < 2_000_000
    assert set(re.findall(r"\]\((.*?)\)", files["report.md"].decode())) == set(files) - {"report.md"}


def test_the_workflows_pass_actionlint(program, cli):
    assert cli("init", "--ci").status == 0
    ran = subprocess.run(
        [program("actionlint"), ".github/workflows/balance.yml", ROOT / ".github/workflows/ci.yml"],
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stdout) == (0, "")
