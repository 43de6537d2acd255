"""The feel of some rules, side by side."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analyzer.plots import labels, parts
from analyzer.plots.canvas import BLUE, GREEN, GREY, INK, ORANGE, SMALL_PRINT, WIDTH, new_figure, plain_axes
from analyzer.plots.lettering import literal
from analyzer.study.feel import LEADS
from analyzer.wording.answer import Answer

_COLOURS = (BLUE, ORANGE, GREEN, "#CC79A7", "#E69F00", "#56B4E9", INK, GREY)
_MARKERS = "osD^vP*X"
_MOST_RULES, _MOST_STATS, _MOST_ACROSS = 8, 8, 3
_DRAWN = 0.97
"""The rounds are drawn until this share of the fights that end have done so, under all the rules."""


def _style(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)], "markersize": 4}


def _lengths(ax: Axes, answer: Answer, names: list[str]) -> None:
    table, series, last = answer.tables["rounds"], np.array(answer.about["series"]["rounds"]), 3
    for number, name in enumerate(names):
        rounds, over = table[series == name][["round", "over"]].to_numpy().T
        last = max(last, rounds[(over >= _DRAWN * over[-1]).argmax()])
        ax.plot(
            [*rounds, 1e5],
            [*over, over[-1]],
            label=literal(name, 40),
            markevery=max(len(over) // 25, 1),
            **_style(number),
        )
    ax.axhline(0.9, color=GREY, linestyle="--", linewidth=0.8)
    ax.set(xlim=(0, last), ylim=(0, 1.02), xlabel="Round", ylabel="Fights that are over")
    ax.set_title("How long fights last", fontsize=10)
    if len(names) > 1:
        ax.legend(loc="lower right", frameon=False, fontsize=SMALL_PRINT)


def _edge(ax: Axes, answer: Answer, name: str) -> None:
    table = answer.tables["edge"][np.array(answer.about["series"]["edge"], str) == name]
    drawn = table.groupby("stat")["a_victory"].max().sort_values(kind="stable").index[-_MOST_STATS:]
    for number, (stat, rows) in enumerate(table[table["stat"].isin(drawn)].groupby("stat", sort=False)):
        ax.plot(rows["lead"], rows["a_victory"], label=literal(labels.label(table, str(stat)), 20), **_style(number))
    ax.axhline(0.5, color=GREY, linestyle="--", linewidth=0.8)
    ax.set(xlim=(0.8, LEADS[-1] + 0.2), ylim=(0, 1.02), xlabel="A's lead in the stat")
    ax.set_title(literal(name, 30), fontsize=9)
    if len(table):
        ax.legend(loc="lower right", frameon=False, fontsize=SMALL_PRINT, ncols=2, columnspacing=0.8, handlelength=1.2)


def feel(answer: Answer) -> Axes:
    every = list(dict.fromkeys(answer.about["series"]["rounds"]))
    names = every[:_MOST_RULES]
    across = 2 if len(names) == 4 else min(len(names), _MOST_ACROSS)
    down = math.ceil(len(names) / across)
    figure = new_figure(max(WIDTH, 2.9 * across), 2.7 + 2.6 * down)
    grid = figure.add_gridspec(1 + down, across)
    _lengths(first := figure.add_subplot(grid[0, :]), answer, names)
    for number, name in enumerate(names):
        _edge(ax := figure.add_subplot(grid[1 + number // across, number % across]), answer, name)
        ax.set_ylabel("" if number % across else "A's victory")
    for ax in figure.axes:
        plain_axes(ax).yaxis.set_major_formatter(PercentFormatter(1))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    key = f"The first {len(names)} of {len(every)} sets of rules are drawn." * (len(every) > len(names))
    if answer.tables["edge"].groupby(np.array(answer.about["series"]["edge"]))["stat"].nunique().max() > _MOST_STATS:
        key = f"{key} The {_MOST_STATS} stats that help most are drawn.".strip()
    return parts.finish(first, answer, "How the rules feel: the length of fights, and skill against luck", key)
