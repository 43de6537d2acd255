"""The report is about the designer's game: its sections, its stats, and no others."""

import re
from functools import cache

import pytest
from support.helpers import DATA, EXAMPLES, write
from support.report_sections import asked, paragraphs, table

import analyzer
from analyzer.reporting.pieces import Code, Table
from analyzer.reporting.sections import TOPICS

# Both strike at once, and hit on a d6 at or under their Prowess. One hit is the end.
OWN = """
[stats]
prowess = { default = 3, range = "2..4" }
lance = false

[[steps]]
name = "Swing"
do = "foe.wounds -= d6 <= me.prowess + 3 * me.lance * me.charging"
"""
KIT = "[weapons.pike]\nlance = true\n[weapons.sword]\nprowess = 1\n"
STOCK_WORDS = r"Fightin|\bBody\b|[Bb]rawl|[Bb]ushwhack|\bAP\b|\bknife\b"


def own(text=OWN):
    return analyzer.load(write("balance.toml", text))


def sections_of(verdicts):
    return re.findall(r'<h2 id="(\w+)"', verdicts.about["path"].read_text("utf-8"))[1:]


@pytest.mark.slow
def test_a_report_on_a_game_of_the_gallery_has_his_stats_and_no_word_of_ours(tmp_path):
    verdicts = analyzer.report("out", config=EXAMPLES / "highest-die.toml", trials=1000, jobs=1)
    text = (tmp_path / "out/report.md").read_text("utf-8")
    assert verdicts.about["holds"] and not re.search(STOCK_WORDS, text)
    assert {"claims", "feel", "heatmaps", "league", "gangs", "method"} <= set(sections_of(verdicts))
    assert not re.search(r"\d\.\d{5}", text) and (tmp_path / "out/lab.html").exists()
    assert all((tmp_path / "out" / path).exists() for path in re.findall(r"(?:figures|data)/[\w-]+\.\w+", text))


DUEL_ONLY = {"situations", "armoury", "reach", "heatmaps", "openings", "gangs", "explorer"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "absent", "foreign"),
    [
        ('[fighters.Juve]\nfightin = 2\n[fighters.Boss]\nweapons = "axe"', {"tactics", "turns"}, r"[Bb]rawl|\bAP\b"),
        ("hp = 3\nap = 4\n[brawlers.Tiny]\n[brawlers.Small]\nhp = 4", DUEL_ONLY, r"Fightin|Reach|\bduel|gang"),
    ],
    ids=["duellists", "brawlers"],
)
def test_a_config_of_one_game_gets_no_word_of_the_other(text, absent, foreign):
    config = own(text)
    sections = [asked(topic.name, config) for topic in TOPICS]
    unasked = {"claims", "changes", "choices", "warband"}
    assert {section.name for section in sections if not section.pieces} == absent | unasked
    for section in sections:
        cells = [cell for piece in section.pieces if isinstance(piece, Table) for line in piece.lines for cell in line]
        told = [*paragraphs(section), *(verdict.text for verdict in section.verdicts), *cells]
        assert not [one for one in told if re.search(foreign, one)], section.name


def test_his_heatmap_has_his_stat_on_its_axes_and_the_odds_worked_by_hand():
    ax = asked("heatmaps", own()).figures[0].draw()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("A's Prowess", "B's Prowess")
    # A wins if he hits and B misses, among the exchanges in which either hits.
    for a, b in ((2, 4), (3, 3), (4, 2)):
        assert ax.images[0].get_array()[b - 2, a - 2] == pytest.approx(a * (6 - b) / (36 - (6 - a) * (6 - b)))


def test_feel_is_told_in_one_sentence():
    # Both miss one time in four, so a fight lasts 4/3 exchanges.
    (verdict,) = asked("feel", own()).verdicts
    assert "lasts 1.3 exchanges on average, and nobody is hurt in 25% of the exchanges" in verdict.text


def test_each_weapon_is_best_where_its_rule_counts():
    section = asked("situations", own(OWN + KIT))
    best = {row["Situation"]: row for row in table(section, "situations")}
    # A charging pike hits for certain, so he wins 2 cases in 6 and both fall in 4.
    assert (best["Charging"]["Best"], best["Charging"]["Score"]) == ("pike", "66.67%")
    # 4 in 6 against 3 in 6: of 30 cases, he wins 12 and both fall in 12.
    assert (best["Fair"]["Best"], best["Fair"]["Score"]) == ("sword", "60.00%") and section.opening


def test_his_steps_are_listed_and_the_prices_that_he_lacks_are_not():
    section = asked("method", own())
    assert next(piece.text for piece in section.pieces if isinstance(piece, Code)).startswith("foe.wounds -= d6")
    assert not [row for row in table(section, "duel-rules") if ".prowess" in row["Setting"]]
    assert not [row for row in table(section, "gang-rules") if re.search("surprise|bushwhack", row["Rule"])]


def test_a_game_whose_steps_change_a_shared_value_has_no_gangs():
    (why,) = asked("gangs", analyzer.load(DATA / "steps/distance.toml")).pieces
    assert "change the shared distance" in why.text


def test_an_armoury_with_no_prices_gets_no_verdict():
    section = asked("armoury", own(OWN + KIT))
    assert not section.verdicts and "has a price yet" in paragraphs(section)[0]


@cache
def stock_armoury():
    return asked("armoury")


@pytest.mark.slow
def test_each_price_is_drawn_inside_the_bar_of_its_range():
    section = stock_armoury()
    (figure,) = (one for one in section.figures if one.path == "figures/armoury-ranges.png")
    _, *rows = (line.split(",") for line in section.files["data/armoury-ranges.csv"].decode().splitlines())
    bars = [(bar.get_x() + 0.5, bar.get_x() + bar.get_width() - 0.5) for bar in figure.draw().patches]
    assert bars == [(int(low), int(high)) for _, _, low, high in rows] and len(bars) == 3
    assert all(low <= price <= high for price, (low, high) in zip((15, 20, 40), bars, strict=True))


@pytest.mark.slow
def test_each_kind_of_price_has_its_own_word():
    priced = analyzer.load(roster=DATA / "long-names.csv")
    armoury, league, prices = (
        section.verdicts[0].text for section in (stock_armoury(), asked("league", priced), asked("prices", priced))
    )
    assert "are fair" in armoury and "going rate" in league and "flat prices" in prices
    assert "fair" not in league + prices
    assert "another number of dice here than for an average fighter" in " ".join(paragraphs(asked("prices")))


def test_a_change_that_shows_only_in_a_charge_is_reported():
    fighters = '[fighters.Knight]\nweapons = "pike"\n[fighters.Guard]\nweapons = "sword"\n'
    old = own(OWN + KIT + fighters)
    section = asked("changes", own((OWN + KIT + fighters).replace("3 * me.lance", "me.lance")), baseline=old)
    assert [row["Setting"] for row in table(section, "edits")] == ["steps.swing.do"]
    assert {row["Situation"] for row in table(section, "changes")} == {"charge"}


PRICED = OWN.replace("lance = false", "lance = false\n[prices]\nprowess = 10") + KIT.replace(
    "true", "true\npoints = 30"
)


def test_no_verdict_judges_fighters_that_were_made_up():
    for name in ("league", "rulings"):
        section = asked(name, own(PRICED))
        assert not section.verdicts and any("made up" in text for text in paragraphs(section))
    with_fighters = own(PRICED + "[fighters.Ann]\nweapons = 'sword'\n[fighters.Bea]\nprowess = 4\n")
    assert asked("league", with_fighters).verdicts and asked("rulings", with_fighters).verdicts


def test_a_fight_that_becomes_even_has_no_new_favourite():
    fighters = "[fighters.Ann]\nweapons = 'sword'\n[fighters.Bea]\n"
    game = OWN + "[weapons.sword]\nprowess = 1\n" + fighters
    section = asked("rulings", own(game))
    assert "would make a fight even" in section.verdicts[0].text
    assert [row["Favourite then"] for row in table(section, "flips")] == ["nobody"]
    section = asked("changes", own(game.replace("prowess = 1", "prowess = 0")), baseline=own(game))
    assert "none has a new favourite, and 2 became even" in section.verdicts[0].text  # Fair, and charging.
    assert table(section, "changes")[0]["The favourite becomes"] == "nobody"


@pytest.mark.slow
def test_a_weapon_that_a_roster_adds_is_a_change(tmp_path, monkeypatch, cli):
    monkeypatch.setattr("analyzer.reporting.build.TOPICS", [topic for topic in TOPICS if topic.name == "changes"])
    config, roster = write("balance.toml", OWN + KIT), write("more.csv", "Weapon,Prowess\nMaul,2\n")
    analyzer.report("out", config=config, baseline=config, roster=roster, jobs=1)
    assert cli("report", "--baseline", config, "--roster", roster, "--out", "shell", "--jobs", 1).status == 0
    for folder in ("out", "shell"):
        assert "weapons.maul,added,,prowess=2" in (tmp_path / folder / "data/edits.csv").read_text()


def test_a_figure_calls_nothing_changed_that_is_his_own_game():
    def footnote(settings):
        return asked("heatmaps", own(PRICED), settings).figures[0].draw().figure.get_supxlabel()

    assert "Changed" not in footnote({})
    assert "Changed: weapons.sword.prowess=2." in footnote({"weapons.sword.prowess": 2})
