"""The report's largest figures, shrunk to A4. Their type is measured on the figure itself."""

import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.text import Text

import analyzer
from analyzer.plots import canvas, cells, parts
from analyzer.plots.grids import heatmaps
from analyzer.reporting import drawing
from analyzer.reporting.pieces import Figure

PIXELS_A_MILLIMETRE = 96 / 25.4


def main_heatmaps():
    vary = {"a.fightin": "1..8", "b.fightin": "1..8", "b.body": "2..4", "a.reach": "0..4"}
    return heatmaps(analyzer.grid("average", "average", vary, exact=True), list(vary), "a_victory")


def league_of_20():
    names = [f"The fighter with number {number}" for number in range(20)]
    (ax,) = parts.matrix_axes(names)
    parts.matrix(ax, names, np.linspace(0, 1, 400).reshape(20, 20), cells.victory_scale(), "Score")
    canvas.caption(canvas.figure_of(ax), "A league", "", "Exact odds.")
    return ax


@pytest.mark.slow
@pytest.mark.parametrize(("draw", "numbers"), [(main_heatmaps, 15 * 64), (league_of_20, 400)])
def test_a_large_figure_fits_a_page_with_all_its_numbers_in_type_of_6_points(draw, numbers):
    made = []
    (drawn,) = drawing.draw([Figure("figures/one.png", "", lambda: made.append(draw()) or made[0])], 1, lambda _: None)
    figure, (width, height, least) = canvas.figure_of(made[0]), drawn.picture
    outlines = [one for ax in figure.axes for one in ax.collections if isinstance(one, PathCollection)]
    assert sum(len(one.get_offsets()) for one in outlines) + sum(len(ax.texts) for ax in figure.axes) == numbers
    sizes = [one.get_sizes()[0] ** 0.5 for one in outlines]
    sizes += [text.get_fontsize() for text in figure.findobj(Text) if text.get_text()]
    assert min(sizes) * least / (96 * figure.get_figwidth()) >= 6
    assert least <= 180 * PIXELS_A_MILLIMETRE and least * height / width <= 230 * PIXELS_A_MILLIMETRE
