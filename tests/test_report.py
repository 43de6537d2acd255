import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, write
from playwright.sync_api import sync_playwright

import analyzer
from analyzer import InputError, words
from analyzer.reporting import folder

NASTY = "<script>alert(1)</script>"
# Tiny brawlers keep the solving quick.
GAME = f"""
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
    return {str(file.relative_to(path)): file.read_bytes() for file in Path(path).rglob("*") if file.is_file()}


def build(home, jobs):
    write(home / "balance.toml", GAME)
    write(home / "old.toml", GAME.replace("fightin = 6", "fightin = 1"))
    arguments = ["--config", home / "balance.toml", "--baseline", home / "old.toml", "--out", home / "out"]
    line = [sys.executable, "-m", "analyzer", "report", *arguments, "--trials", "4e5", "--jobs", str(jobs)]
    return subprocess.run(line, capture_output=True, text=True)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("report")
    return home, build(home, jobs=1)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        path = program(os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser", "chromium")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser, built):
    page, trouble = browser.new_page(), []
    address = (built[0] / "out" / "index.html").as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
    page.on("request", lambda request: request.url.startswith(("data:", address)) or trouble.append(request.url))
    page.goto(address)
    yield page
    assert not trouble
    page.close()


def test_a_broken_claim_fails_after_the_report_is_written(built):
    home, ran = built
    assert ran.returncode == 1, ran.stderr
    text = (home / "out" / "report.md").read_text()
    assert text.index("1 of 1 claim fails") < text.index("Against the baseline") < text.index("worth 2.62 Fightin'")
    assert all(
        said in text for said in ("needs Fightin' 8.2", "Overpriced: a\\|b", "960 cells of 400,000 trials, seed 0")
    )
    assert re.findall(r"^## (.*)", text, re.MULTILINE)[-1] == "Method" and NASTY not in text
    named = set(re.findall(r"(?:figures|data)/[\w-]+\.\w+", text))
    assert len(named) > 25 and named <= set(contents(home / "out"))


def test_the_same_input_gives_the_same_bytes_anywhere_on_any_jobs(built, tmp_path):
    build(tmp_path, jobs=2)
    assert contents(tmp_path / "out") == contents(built[0] / "out")


def test_names_stay_text_in_a_browser(page):
    assert NASTY in page.inner_text(".verdicts") and "<img src=x>" in page.inner_text(".verdicts")
    assert page.locator("script").count() == 2 and page.locator("b").count() == 0


def test_the_explorers_figures_are_the_librarys(page, built):
    rng, config = random.Random(0), analyzer.load(built[0] / "balance.toml")
    for _ in range(12):
        settings = {}
        for select in page.locator("select").all():
            value = rng.choice(select.locator("option").all_text_contents())
            select.select_option(label=value)
            settings[select.get_attribute("id").replace("-", ".")] = value
        odds = analyzer.duel("F3", "F3", exact=True, config=config, settings=settings)
        cells = page.locator("#explorer-odds td").all()
        assert len(cells) == 8
        for cell in cells:
            assert cell.inner_text() == words.percent(odds.row[cell.get_attribute("id").removeprefix("odds-")], 2)


def test_it_fits_a_phone_and_speaks_to_a_screen_reader(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("[...document.images].every(image => image.alt.length > 20 && image.naturalWidth > 0)")
    assert page.evaluate("[...document.querySelectorAll('select')].every(select => select.labels.length)")
    assert page.evaluate("[...document.querySelectorAll('table')].every(table => table.caption && table.tHead)")
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")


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
