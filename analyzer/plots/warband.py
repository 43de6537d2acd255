"""Charts of warbands."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analyzer import words
from analyzer.model.prices import BANNED, FORCED
from analyzer.plots import parts
from analyzer.plots.canvas import BLUE, GREY, INK, ORANGE, WIDTH, new_figure, plain_axes
from analyzer.questions.warband.appraisal import FAIR
from analyzer.questions.warband.restrictions import LINE
from analyzer.wording.answer import Answer

_MOST_ROWS = 60
_MEANS = {FORCED: "spends a third on it", BANNED: "has none"}


def _legend_above(ax: Axes) -> None:
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=9, columnspacing=1)


def _beside_the_row(ax: Axes, row: int, text: str, *, is_a_fault: bool = False) -> None:
    colour, weight = (ORANGE, "bold") if is_a_fault else (GREY, "normal")
    place = ax.get_yaxis_transform()
    ax.annotate(text, (1, row), (4, 0), place, "offset points", va="center", size=9, color=colour, weight=weight)


def sizes(answer: Answer) -> Axes:
    """Draw the score of the best warband of each size. After a fit, also draw it at the old prices."""
    table, before = answer.tables["sizes"], answer.tables.ready.get("old_sizes")
    ax = new_figure(WIDTH, 3).subplots()
    is_viable = table["score"] >= LINE
    for these, colour, label in ((is_viable, BLUE, "viable"), (~is_viable, ORANGE, "not viable")):
        if these.any():
            ax.bar(table["size"][these], table["score"][these], 0.75, color=colour, label=label)
    if before is not None and answer.about["improved"]:
        ax.plot(
            before["size"], before["score"], "o-", color=INK, markersize=3.5, linewidth=1, label="at the old prices"
        )
    ax.axhline(LINE, color=GREY, linewidth=1, linestyle="--")
    ax.set(ylim=(0, 0.52), xlabel="Fighters in the warband", ylabel="Best score against the field")
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    plain_axes(ax)
    _legend_above(ax)
    key = f"A size is viable from {LINE:.0%}, and none can score above 50%."
    return parts.finish(ax, answer, f"Hordes or elites, at {words.points(answer.about['points'])} points", key)


def _worst_first(table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows in their order, but only the worst if they are too many to draw."""
    lowest = table[[FORCED, BANNED]].min(axis=1).fillna(0)
    return table.loc[lowest.nsmallest(_MOST_ROWS).index].sort_index()


def values(answer: Answer) -> Axes:
    """Draw each ware's two values against the line."""
    table = _worst_first(answer.tables["prices"])
    if table.empty:
        return parts.nothing(answer, "Traps and must-haves in warbands", "No fighter and no item is for sale.")
    ax = parts.rows(
        f"{name} ({words.points(points)})" for name, points in zip(table["item"], table["points"], strict=True)
    )
    rows = np.arange(len(table))
    lowest = max(float(np.nanmin(table[[FORCED, BANNED]].to_numpy(), initial=LINE - 0.05)), 0.02) - 0.02
    ax.axvspan(lowest, LINE, color=ORANGE, alpha=0.08, linewidth=0)
    ax.axvline(LINE, color=ORANGE, linewidth=1.2)
    ax.axvline(0.5, color=GREY, linewidth=0.8)
    for name, offset, marker, colour in ((FORCED, -0.17, "o", BLUE), (BANNED, 0.17, "D", INK)):
        ax.hlines(rows + offset, table[name], 0.5, color=colour, linewidth=1)
        ax.plot(table[name], rows + offset, marker, color=colour, markersize=4.5, label=f"{name}: {_MEANS[name]}")
    for row, verdict in enumerate(table["verdict"]):
        _beside_the_row(ax, row, verdict, is_a_fault=verdict != FAIR)
    ax.set(xlim=(lowest, 0.51), xlabel="Best score against the field")
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.locator_params(axis="x", steps=[1, 2, 5, 10], nbins=6)
    _legend_above(ax)
    key = f"Prices are in brackets. Left of the {LINE:.0%} line, forced marks a trap and banned a must-have."
    return parts.finish(ax, answer, "Traps and must-haves in warbands", key)


def changes(answer: Answer) -> Axes:
    """Draw each price before and after a fit."""
    table = answer.tables["changes"]
    table = table.loc[(table["points"] - table["old_points"]).abs().nlargest(_MOST_ROWS).index].sort_index()
    ax = parts.rows(table["item"])
    rows = np.arange(len(table))
    ax.hlines(rows, table["old_points"], table["points"], color="#b0b0b0", linewidth=2)
    ax.plot(table["old_points"], rows, "o", color=GREY, markerfacecolor="white", markersize=7, label="before")
    ax.plot(table["points"], rows, "o", color=BLUE, markersize=4.5, label="fitted")
    for row, (old, new) in enumerate(zip(table["old_points"], table["points"], strict=True)):
        _beside_the_row(ax, row, words.points(new) if old == new else f"{words.points(old)} to {words.points(new)}")
    ax.set(xlabel="Points")
    _legend_above(ax)
    worst = f"{words.percent(answer.about['old_worst'], 0)} to {words.percent(answer.about['worst'], 0)}"
    key = f"The worst value goes from {worst}." if answer.about["improved"] else "No better prices were found."
    return parts.finish(ax, answer, "Prices, before and after the fit", key)


def _scores(answer: Answer, table: pd.DataFrame, names: str, title: str) -> Axes:
    if table.empty:
        return parts.nothing(answer, title, "The game has no gangs of its own.")
    table = table.head(_MOST_ROWS)
    ax = parts.rows(table[names])
    bars = ax.barh(np.arange(len(table)), table["score"], 0.6, color=BLUE)
    ax.bar_label(bars, [words.percent(score, 0) for score in table["score"]], padding=3, fontsize=9)
    ax.axvline(0.5, color=GREY, linewidth=0.8)
    ax.set(xlim=(0, 1.15), xticks=[0, 0.5, 1], xlabel="Score")
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    return parts.finish(ax, answer, title)


def gangs(answer: Answer) -> Axes:
    return _scores(answer, answer.tables["gangs"], "name", "Your gangs against the field")


def main(answer: Answer) -> Axes:
    """Draw the counters to a gang, or the fitted prices, or else the sizes."""
    if "against" in answer.about:
        return _scores(answer, answer.to_frame(), "members", f"The best warbands against {answer.about['against']}")
    return changes(answer) if "changes" in answer.tables else sizes(answer)


def prices(answer: Answer) -> Axes:
    return changes(answer) if "changes" in answer.tables else values(answer)
