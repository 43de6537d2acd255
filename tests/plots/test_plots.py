import warnings
from itertools import combinations
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import font_manager, pyplot
from support.helpers import ROOT

import analyzer
from analyzer import InputError, grid, heatmap, heatmaps
from analyzer.plots import cells, lettering

DICE = {"a.fightin": range(1, 6), "b.fightin": range(1, 4)}


def texts(figure):
    return " ".join(text.get_text() for text in figure.findobj(mpl.text.Text)).replace("\n", " ")


def test_a_heatmap_puts_each_value_in_its_cell():
    frame = grid("knife", "axe", DICE, trials=2000, seed=3, settings={"duel.wound": "chart"})
    ax = heatmap(frame.sample(frac=1, random_state=0), x="a.fightin", y="b.fightin", value="a_victory")
    assert np.array_equal(
        ax.images[0].get_array(), frame.pivot(index="b.fightin", columns="a.fightin", values="a_victory")
    )
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.images[0].get_clim()) == ("A's Fightin'", "B's Fightin'", (0, 1))
    assert next(t.get_text() for t in ax.texts if t.get_position() == (4, 0)) == f"{frame['a_victory'][12]:.0%}"
    for words in ("2,000 trials", "seed 3", "duel.wound=chart", "whole fight"):
        assert words in texts(ax.figure)


def test_the_break_even_line_runs_between_the_right_cells():
    # A knife needs 2.7 more dice than an axe of Fightin' 1, so the line runs between 3 and 4 dice.
    ax = heatmap(
        grid("knife", "axe", {"a.fightin": range(1, 7), "b.fightin": [1]}, exact=True), "a.fightin", "b.fightin"
    )
    assert [segment.tolist() for segment in ax.collections[0].get_segments()] == [[[2.5, -0.5], [2.5, 0.5]]]


def test_facets_share_one_scale_and_say_what_a_column_covers():
    vary = DICE | {"a.weapons": ["knife", "sword"], "b.body": [2, 3, 4]}
    frame = grid("F3", "axe", vary, exact=True)
    panels = [ax for ax in heatmaps(frame, list(vary), "a_ko").figure.axes if ax.images]
    assert {ax.images[0].get_clim() for ax in panels} == {(0, frame["a_ko"].max())}
    assert panels[3].get_title() == "A's Weapons: sword\nB's Body: 3"
    part = frame[(frame["a.weapons"] == "sword") & (frame["b.body"] == 3)]
    assert np.array_equal(panels[3].images[0].get_array().T.ravel(), part["a_ko"])
    assert "opening combat" in texts(panels[0].figure)
    brawls = grid("average", "average", {"a.agility": [4, 6], "a.strength": [4, 6]}, game="brawl", trials=100)
    assert "A knocks B out (whole fight)" in texts(heatmap(brawls, "a.agility", "a.strength", "a_ko").figure)
    with pytest.raises(InputError, match="never averages"):
        heatmap(frame, "a.fightin", "b.fightin")


def test_a_heatmap_draws_into_given_axes_and_drops_numbers_that_do_not_fit():
    _, ax = pyplot.subplots()
    frame = grid("F3", "F3", {"a.fightin": range(60), "b.fightin": range(60)}, exact=True)
    assert heatmap(frame, "a.fightin", "b.fightin", "rounds", ax=ax) is ax
    assert len(ax.texts) == 1


def test_one_path_gives_a_line_with_its_band():
    frame = grid("knife", "axe", {"a.fightin": range(1, 9)}, trials=300)
    ax = heatmaps(frame, ["a.fightin"])
    assert list(ax.lines[0].get_ydata()) == list(frame["a_victory"])
    assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == frame["a_victory_high"].max()


SCALES = {
    "victory": cells.victory_scale(),
    "chance": cells.chance_scale(np.array([0.5])),
    "number": cells.number_scale(np.array([-1.0, 1.0])),
    "change": cells.change_scale(np.array([0.5])),
}


@pytest.mark.parametrize("name", SCALES)
def test_numbers_are_legible_on_every_colour(name):
    # WCAG 2's formula for contrast, and its highest level, AAA.
    _, ax = pyplot.subplots()
    scale = SCALES[name]
    values = np.append(np.linspace(scale.norm.vmin, scale.norm.vmax, 23), np.nan).reshape(4, 6)
    image = cells.draw(ax, values, range(6), range(4), scale, (5, 3))
    for text, colour in zip(ax.texts, image.to_rgba(values).reshape(-1, 4), strict=True):
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour[:3])
        assert text.get_color() == "black" and (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) / 0.05 >= 7


def test_every_row_of_a_tall_heatmap_labels_its_x_axis():
    vary = DICE | {"b.body": [2, 3], "a.reach": [1, 2, 3]}
    panels = [ax for ax in heatmaps(grid("F3", "axe", vary, exact=True), list(vary)).figure.axes if ax.images]
    assert len(panels) == 6
    for ax in panels:
        assert ax.get_xlabel() == "A's Fightin'" and [tick.get_text() for tick in ax.get_xticklabels()] == list("12345")


def test_a_line_that_hardly_moves_looks_flat():
    # Reach is worth 2.56 to 2.72 dice, as test_worth.py finds.
    low, high = analyzer.chart(analyzer.worth("R1", "R2", "fightin", vary={"fightin": range(1, 9)})).get_ylim()
    assert low <= 0 and high > 2.72


def league_of_long_names():
    return analyzer.league(roster=ROOT / "tests/data/long-names.csv")


@pytest.mark.slow
def test_twelve_long_names_stand_whole_and_clear_of_each_other():
    league = league_of_long_names()
    figure = analyzer.chart(league).figure
    assert isinstance(figure, mpl.figure.Figure)  # Programs call its savefig.
    with warnings.catch_warnings(action="ignore"):  # This machine may have no font for the CJK names.
        figure.draw_without_rendering()
        for ax in (ax for ax in figure.axes if len(ax.get_yticks()) == 12):
            names = ax.get_yticklabels()
            for name, label in zip(league["name"], names, strict=True):
                assert "".join(label.get_text().split()).endswith("".join(name.split()))
            boxes = [artist.get_window_extent() for artist in (*names, ax, *filter(None, [ax.get_legend()]))]
            assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert sum(len(ax.get_yticks()) == 12 for ax in figure.axes) == 2


def test_names_that_must_be_cut_stay_apart():
    names = [f"Bartholomew Ironhand of the Northern Sump the {age}" for age in ("Elder", "Younger")]
    elder, younger = lettering.distinct(names, 34)
    assert elder.endswith("the Elder") and younger.endswith("the Younger") and len(younger) == 34
    twins = [f"{'x' * 30}{middle}{'x' * 30}" for middle in "ab"]
    assert lettering.distinct(twins, 34) == twins
    assert lettering.wrapped("宮本武蔵" * 3, 12) == "宮本武蔵宮本\n武蔵宮本武蔵"


def test_cjk_names_use_an_installed_font():
    if not any("cjk" in path.lower() for path in font_manager.findSystemFonts()):
        pytest.skip("no CJK font is installed")
    with warnings.catch_warnings(action="error"):  # A missing letter is a warning.
        analyzer.save(analyzer.chart(league_of_long_names()), "league.png")


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
@pytest.mark.slow
def test_figures_are_saved_the_same_each_time(suffix, start):
    for name in "ab":
        analyzer.save(heatmap(grid("knife", "axe", DICE, exact=True), *DICE), f"{name}.{suffix}")
    assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()
    assert Path(f"a.{suffix}").read_bytes().startswith(start)


def test_prices_that_predict_no_matchup_are_drawn_as_their_verdict():
    # Every die hits, so more dice or Reach settle a fight by themselves.
    prices = analyzer.cost(settings={"duel.hit_on": 1, "duel.explode_on": 0, "duel.reach": "reversing"})
    assert prices.tables["matchups"].empty and "No prices fit" in texts(analyzer.chart(prices).figure)
