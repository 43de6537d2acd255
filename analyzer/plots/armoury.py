"""Charts of the armoury."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import FuncNorm, TwoSlopeNorm
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from analyzer import words
from analyzer.model.prices import BANNED, FORCED, MEASURES
from analyzer.plots import cells, labels, parts
from analyzer.plots.canvas import BLUE, GREY, INK, ORANGE, new_figure
from analyzer.questions.armoury.values import EVEN, FAIR, FAULTS, LINE
from analyzer.questions.where_best import best_of
from analyzer.wording import where_best
from analyzer.wording.answer import Answer
from analyzer.wording.armoury import FAIR_IN_A_DUEL

_MEANS = {FORCED: "must take it", BANNED: "may not take it"}


def _priced_names(answer: Answer) -> list[str]:
    return [f"{name} ({words.points(points)})" for name, points in zip(answer["item"], answer["points"], strict=True)]


def _beside_the_row(ax: Axes, row: int, text: str, colour: str = GREY, weight: str = "normal") -> None:
    """Write the text just past the right edge of the axes."""
    place = ax.get_yaxis_transform()
    ax.annotate(text, (1, row), (4, 0), place, "offset points", va="center", size=9, color=colour, weight=weight)


def _lowest_value(table: pd.DataFrame, at_most: float) -> float:
    return float(np.nanmin(table[list(MEASURES)].to_numpy(), initial=at_most))


def _scale_that_jumps_at_the_line(lowest: float) -> cells.Scale:
    """Return colours that go from red to pale blue as a value reaches the line."""
    scores, shades = [lowest, LINE - 1e-9, LINE, EVEN], [0, 0.3, 0.6, 1]
    shade_of_score, score_of_shade = partial(np.interp, xp=scores, fp=shades), partial(np.interp, xp=shades, fp=scores)
    norm = FuncNorm((shade_of_score, score_of_shade), lowest, EVEN)
    return cells.victory_scale()._replace(norm=norm, text=words.percent, percent_decimals=None)


def values(answer: Answer) -> Axes:
    """Draw each item's two values against the line."""
    ax = parts.rows(_priced_names(answer))
    rows = np.arange(len(answer))
    lowest = _lowest_value(answer, at_most=LINE - 0.03) - 0.015
    ax.axvspan(lowest, LINE, color=ORANGE, alpha=0.08, linewidth=0)
    ax.axvline(LINE, color=ORANGE, linewidth=1.2)
    ax.axvline(EVEN, color=GREY, linewidth=0.8)
    for name, offset, marker, colour in ((FORCED, -0.17, "o", BLUE), (BANNED, 0.17, "D", INK)):
        ax.hlines(rows + offset, answer[name], EVEN, color=colour, linewidth=1)
        ax.plot(answer[name], rows + offset, marker, color=colour, markersize=4.5, label=f"{name}: {_MEANS[name]}")
    for row, verdict in enumerate(answer["verdict"]):
        if verdict == FAIR:
            _beside_the_row(ax, row, FAIR_IN_A_DUEL)
        else:
            _beside_the_row(ax, row, verdict, ORANGE if verdict in FAULTS.values() else GREY, "bold")
    ax.set(xlim=(lowest, EVEN + 0.03 * (EVEN - lowest)), xlabel="His score against a foe who buys as he likes")
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.locator_params(axis="x", steps=[1, 2, 5, 10], nbins=6)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize=9, columnspacing=1)
    title = "Traps and must-haves, at the fitted prices" if "old_points" in answer else "Traps and must-haves"
    key = f"Prices are in brackets. Left of the {LINE:.0%} line, forced marks a trap and banned a must-have."
    return parts.finish(ax, answer, title, key)


def budgets(answer: Answer) -> Axes:
    """Draw each item at each budget, with a panel for each value."""
    table, names = answer.tables["budgets"], _priced_names(answer)
    amounts = [words.points(budget) for budget in table["budget"].unique()]
    size = min(max(0.55 * len(amounts), 1.6), 6), max(0.27 * len(names), 1.2)
    figure = new_figure(2 * size[0] + 2.2, size[1] + 1)
    panels = figure.subplots(1, len(MEASURES), sharey=True)
    scale = _scale_that_jumps_at_the_line(_lowest_value(table, at_most=LINE - 0.05))
    for ax, name in zip(panels, MEASURES, strict=True):
        cells.draw(ax, table[name].to_numpy().reshape(len(names), -1), amounts, names, scale, size)
        ax.set_title(f"{name}: {_MEANS[name]}", fontsize=9)
        ax.set_xlabel("Budget")
    first: Axes = panels[0]
    first.invert_yaxis()
    key = f"Prices are in brackets. Red is under {LINE:.0%}. A grey cell could not be measured."
    return parts.finish(first, answer, "Each item at each budget", key)


def matchups(answer: Answer) -> Axes:
    """Draw each weapon against each."""
    table = answer.tables["matchups"]
    names = list(table["a"].unique())
    (ax,) = parts.matrix_axes(names)
    scores = parts.square(names, table["a"], table["b"], table["score"])
    reach = max(float(np.nanmax(np.abs(scores - EVEN), initial=0)), 0.1)
    scale = cells.victory_scale()._replace(norm=TwoSlopeNorm(EVEN, EVEN - reach, EVEN + reach))
    parts.matrix(ax, names, scores, scale, "The weapon's score")
    ax.set(xlabel="Foe's weapon", ylabel="Weapon")
    title = f"Each weapon against each, at {words.points(table['budget'].iloc[0])} points a fighter"
    key = "Every fighter has no other kind of weapon, and any stats and traits; one that needs a partner looks weak."
    return parts.finish(ax, answer, title, key)


def situations(answer: Answer) -> Axes:
    """Draw where each weapon is best."""
    table, title = answer.tables["situations"], "Where each weapon is best"
    names, places = list(table["item"].unique()), list(table["situation"].unique())
    if len(names) < 2:
        return parts.nothing(answer, title, answer.about["where_best"])
    scores = table["score"].to_numpy().reshape(len(names), -1)
    size = min(max(0.5 * len(places), 3), 8), max(0.3 * len(names), 1.4)
    ax = new_figure(size[0] + 2.3, size[1] + 1).subplots()
    image = cells.draw(ax, scores, places, names, cells.victory_scale(), size)
    for row, column in np.argwhere(best_of(scores)):
        ax.add_patch(Rectangle((column - 0.46, row - 0.44), 0.92, 0.88, fill=False, color=INK, linewidth=1.8))
    ax.invert_yaxis()
    cells.colour_bar(image, [ax], cells.victory_scale(), "Score")
    return parts.finish(ax, answer, f"{title}. {answer.about['where_best']}", where_best.KEY)


def ranges(answer: Answer) -> Axes:
    """Draw a bar around each price."""
    table = answer.tables["ranges"]
    ax, rows = parts.rows(table["item"]), np.arange(len(table))
    low, high = (table[end].to_numpy(float, na_value=np.nan) for end in ("fair_from", "fair_to"))
    fair = ~np.isnan(low)
    ax.barh(rows[fair], (high - low + 1)[fair], 0.6, low[fair] - 0.5, color="#c6dbef", edgecolor="#9ecae1")
    ax.plot(table["points"][fair], rows[fair], "o", color=BLUE, markersize=5)
    ax.plot(table["points"][~fair], rows[~fair], "X", color=ORANGE)
    for row, (first, last) in enumerate(zip(low, high, strict=True)):
        _beside_the_row(ax, row, "none" if np.isnan(first) else f"{first:,.0f} to {last:,.0f}")
    ax.set(xlabel="Points", xlim=(-1, None))
    key = "A dot is the price, and its bar the prices at which it passes while the others stay. A cross does not pass."
    return parts.finish(ax, answer, "How firm each price is", key)


def stats(answer: Answer) -> Axes:
    """Draw the score of a player who must take each value of each stat."""
    table, title = answer.tables["stats"], "Whether any value of a stat is a trap"
    if table.empty:
        return parts.nothing(answer, title, "Builds do not differ in their stats.")
    ax = parts.rows(
        f"{labels.label(table, stat)} {value}" for stat, value in zip(table["stat"], table["value"], strict=True)
    )
    forced = table["forced"].fillna(0)
    bars = ax.barh(range(len(table)), forced, color=np.where(forced < LINE, ORANGE, BLUE).tolist())
    ax.bar_label(bars, [words.percent(value) for value in table["forced"]], padding=3, fontsize=9)
    ax.axvline(LINE, color=ORANGE, linewidth=1.2)
    ax.set(xlim=(0, 0.58), xlabel="The score of a player who must take it")
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    return parts.finish(ax, answer, title, f"Left of the {LINE:.0%} line is a trap.")
