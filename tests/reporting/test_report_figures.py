"""Drawing the report's figures."""

import io
from functools import partial

import numpy as np
import pytest
from PIL import Image

import analyzer
from analyzer.plots import cells, charts
from analyzer.plots.grids import heatmaps
from analyzer.reporting import drawing
from analyzer.reporting.pieces import Figure


def drawn(draw, cores=1):
    (one,) = drawing.draw([Figure("figures/one.png", "", draw)], cores, lambda count: None)
    return one


def test_a_heatmaps_cells_and_its_colour_bar_keep_their_exact_colours():
    vary = {"a.fightin": range(1, 9), "b.fightin": range(1, 9)}
    frame = analyzer.grid("axe", "axe", vary, exact=True)
    image = Image.open(io.BytesIO(drawn(partial(heatmaps, frame, list(vary), "a_victory")).png))
    found = np.array([colour for _, colour in image.convert("RGB").getcolors()])
    wanted = 255 * cells.victory_scale().colours([*frame["a_victory"], *np.linspace(0.02, 0.98, 60)])[:, :3]
    distances = np.abs(wanted[:, None] - found).max(axis=-1)
    assert image.mode == "P" and distances.min(axis=1).max() < 1  # Only the rounding to whole numbers is left.


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.slow
def test_letters_that_no_font_has_are_warned_of_once_from_any_process(cores):
    config = analyzer.Config(
        claims=(analyzer.Claim("\U00031349", "axe", "axe", (0.0, 1.0)),)
    )  # A very rare Han letter.
    with pytest.warns(analyzer.OddsWarning, match="figures/one.png: no installed font") as warned:
        drawn(partial(charts.chart, analyzer.check(config=config)), cores)
    assert len(warned) == 1
