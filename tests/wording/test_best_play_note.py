"""Every answer serves a game that has choices, and says that it assumes best play."""

import pytest
from support.helpers import DATA, write
from support.report_sections import asked, paragraphs, table

import analyzer
from analyzer.plots.parts import footnote
from analyzer.settings.writing import config_text
from analyzer.wording.method import BEST_PLAY

# One blow decides it. A wild swing wins on 1 to 2 + power of a d6, and a careful one on 1 to 3.
GAME = """
[stats]
power = { default = 0, range = "0..2" }
wounds = 1

[prices]
power = 5

[armoury]
budgets = "5,10"

[rules]
careful = 3

[[steps]]
name = "Swing"
against = "each"
order = "d2"
do = '''
need = 2 + me.power if choose("wild") else careful
if d6 <= need:
    foe.wounds -= 1
else:
    me.wounds -= 1
'''

[weapons.club]
power = 1
points = 5

[weapons.axe]
power = 2
points = 10

[[claims]]
a = "axe"
b = "club"
between = [0.55, 1]
"""
COMMANDS = [
    "duel axe club --trials 100 --explain",
    "grid axe club --vary a.power=0..1 --exact",
    "gang 2x_axe club --exact",
    "feel",
    "worth club axe --in power",
    "league",
    "cost",
    "rulings axe club",
    "armoury",
    "check",
    "tune --vary rules.careful=2..3",
    "diff balance.toml balance.toml",
    "tactics axe club",
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_each_answer_says_it_once(cli, command):
    write("balance.toml", GAME)
    ran = cli(*(word.replace("_", " ") for word in command.split()), "--jobs", "1")
    assert (ran.status, " ".join(ran.out.split()).count(BEST_PLAY)) == (0, 1)


def test_a_game_with_no_choice_does_not(cli):
    write("balance.toml", GAME.replace('choose("wild")', "me.power"))
    assert "best play" not in cli("duel", "axe", "club", "--exact").out + cli("league").out


def test_figures_say_it_too():
    config = write("balance.toml", GAME)
    grid = analyzer.grid("axe", "club", {"a.power": [0, 1], "b.power": [0, 1]}, config=config, exact=True)
    odds, league = analyzer.duel("axe", "club", config=config, exact=True), analyzer.league(config=config)
    for ax in (analyzer.heatmaps(grid, ["a.power", "b.power"]), analyzer.chart(odds), analyzer.chart(league)):
        assert BEST_PLAY in " ".join(ax.figure.figure.get_supxlabel().split())


def test_only_a_gang_fight_rests_on_the_ruling_about_pairings():
    def has_the_ruling(house_rules):
        return any("pairing were fought to the end" in rule for rule in house_rules)

    config = write("balance.toml", GAME)
    assert has_the_ruling(analyzer.gang("2x axe", "club", config=config, exact=True).house_rules)
    assert has_the_ruling(analyzer.league(game="gang", config=config).about["house_rules"])
    assert not has_the_ruling(analyzer.duel("axe", "club", config=config, exact=True).house_rules)
    plain = write("plain.toml", GAME.replace('choose("wild")', "me.power"))
    assert not has_the_ruling(analyzer.gang("2x axe", "club", config=plain, exact=True).house_rules)


def test_the_reports_section_has_the_scores_worked_by_hand():
    section = asked("choices", analyzer.load(write("balance.toml", GAME.replace("power = 1", "power = 2"))))
    # Whoever acts first swings. Wild, he wins 4 in 6, and careful 3 in 6. So careful, A scores (3/6 + 2/6) / 2.
    rows = [(row["Option"], row["Banned"], row["Always"], row["Verdict"]) for row in table(section, "choices")]
    assert rows == [("no", "50.00%", "41.67%", "dead"), ("yes", "41.67%", "50.00%", "automatic")]
    assert section.verdicts[0].text.startswith("Between average fighters with the club, with best play")
    assert [row["Play"] for row in table(section, "policy")] == ["yes"]
    assert all(figure.draw().figure for figure in section.figures) and len(section.figures) == 2


def test_a_repeat_is_written_back_and_shown_in_the_report():
    config = analyzer.load(DATA / "choices/strike-or-parry.toml")
    again = analyzer.load(write("again.toml", config_text(config)))
    assert again.mechanic == config.mechanic
    assert 'repeat = "me.hits or me.criticals"' in config_text(config)
    assert any("again while me.hits or me.criticals" in text for text in paragraphs(asked("method", config)))


def test_the_chart_of_the_rounds_says_it():
    odds = analyzer.duel("axe", "club", config=write("balance.toml", GAME), exact=True)
    assert BEST_PLAY in footnote(odds.tables["rounds"])
