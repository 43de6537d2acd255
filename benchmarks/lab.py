"""The lab's answer to an edit, in Chromium, against the library's time for the same work."""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measuring import against
from playwright.sync_api import sync_playwright

import analyzer
from analyzer.questions.where_best import where_best
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.lab_browser import STAY_HERE, LabPage, runtime_files, served

EDITS = 15
# From the change of the field until the page has drawn the whole answer, by the browser's clock.
TIMED_EDIT = """([field, value]) => new Promise(done => {
    const main = document.querySelector("main"), began = performance.now();
    field.value = value;
    for (const name of ["input", "change"]) field.dispatchEvent(new Event(name));
    new MutationObserver(() => done((performance.now() - began) / 1000))
        .observe(main, {attributeFilter: ["data-working"]});
})"""


def library(modifier: int) -> float:
    """What the page shows: a million duels with their exact odds, one of them told, 64 exact cells, the feel
    and where each weapon is best.
    """
    began = time.perf_counter()
    options = {"settings": {"weapons.knife.modifier": modifier}, "jobs": 1}
    analyzer.duel("F6 knife", "F3 sword", explain=True, beside_exact=True, **options)
    analyzer.grid("F6 knife", "F3 sword", {"a.fightin": "1..8", "b.fightin": "1..8"}, exact=True, **options)
    analyzer.feel(fighter="F6 knife", **options)
    where_best(Rulebook.all_of(analyzer.Config(), options["settings"])["duel"], Runner(jobs=1), Fallback())
    return time.perf_counter() - began


def main() -> None:
    names = (os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser")
    with served(runtime_files()) as runtime, tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        written = analyzer.lab("F6 knife", "F3 sword", out=Path(folder) / "lab.html", runtime=runtime)
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, names))), args=STAY_HERE
        )
        lab = LabPage(browser.new_page(), runtime)
        began = time.perf_counter()
        lab.page.goto(written.as_uri())
        lab.page.wait_for_selector("#verdict")
        shown = time.perf_counter() - began
        lab.settle()
        live = time.perf_counter() - began
        print(f"The lab: {written.stat().st_size / 1e3:.0f} kB, shown after {shown:.2f} s, live after {live:.1f} s")

        lab.press("Weapons", "tab")
        lab.unfold("knife")
        field = lab.field("weapons.knife.modifier").element_handle()
        in_page, in_library = [], []
        for modifier in range(1, EDITS + 1):  # Each is new to both, so neither has the answer kept.
            in_page.append(lab.page.evaluate(TIMED_EDIT, [field, str(modifier)]))
            in_library.append(library(modifier))
        assert lab.page.locator(".cells button:not(:empty)").count() == 64 and not lab.page.locator(".stale").count()
    page_time, library_time = median(in_page), median(in_library)
    print(f"  An edit to a duel: {page_time * 1e3:.0f} ms in the page, {library_time * 1e3:.1f} ms in the library")
    against("The page's time over the library's", page_time / library_time, at_most=20)


if __name__ == "__main__":
    main()
