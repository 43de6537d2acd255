"""Charts of the choices in a designer's steps: what each option is worth, and what best play does."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from analyzer.errors import quote
from analyzer.plots import cells, parts
from analyzer.plots.canvas import BLUE, ORANGE, WIDTH, wrapped
from analyzer.wording.answer import Answer

_MOST_OPTIONS, _MOST_MAPS = 40, 6
_BAR = 0.38
_PANEL = (WIDTH - 1.5, 2.4)
"""The width and the height of a map's cells, in inches."""


def options(answer: Answer) -> Axes:
    title, shown = "What each of A's options is worth", answer.head(_MOST_OPTIONS)
    if shown.empty:
        return parts.nothing(answer, title)
    ax = parts.rows(f"{choice}: {name}" for choice, name in zip(shown["choice"], shown["option_name"], strict=True))
    losses = 100 * (answer.about["score"] - shown[["banned", "always"]])
    for column, label, colour, offset in (
        ("banned", "if he never takes it", BLUE, -_BAR / 2),
        ("always", "if he always does", ORANGE, _BAR / 2),
    ):
        bars = ax.barh(np.arange(len(shown)) + offset, losses[column], _BAR, color=colour, label=label)
        ax.bar_label(bars, fmt="%.2f", padding=3, fontsize=8.5)
    ax.set(xlabel="Fights in 100 that A loses", xlim=(0, 1.2 * np.nanmax(losses.to_numpy(), initial=0.1)))
    ax.figure.set_size_inches(WIDTH, 1.3 + 0.38 * max(len(shown), 3))  # type: ignore[union-attr]
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, fontsize=9)
    key = f"The first {len(shown)} of {len(answer):,} options." if len(shown) < len(answer) else ""
    return parts.finish(ax, answer, title, key)


def _map(ax: Axes, choice: str, rows: pd.DataFrame, *, is_yes_or_no: bool) -> None:
    across, up = (range(rows[side].min(), rows[side].max() + 1) for side in ("b_wounds", "a_wounds"))
    means = np.full((len(up), len(across)), np.nan)
    means[rows["a_wounds"] - up.start, rows["b_wounds"] - across.start] = rows["mean"]
    if is_yes_or_no:
        scale, label = cells.chance_scale(np.ones(1))._replace(norm=Normalize(0, 1)), "How often A says yes"
    else:
        scale, label = cells.number_scale(means), "The number that A picks, on average"
    image = cells.draw(ax, means, across, up, scale, _PANEL)
    cells.colour_bar(image, [ax], scale, label)
    ax.set_title(wrapped(quote(choice), 45), fontsize=10)
    ax.set(xlabel="B's wounds left", ylabel="A's wounds left")


def policy(answer: Answer) -> Axes:
    title = "What best play does"
    by_choice = list(answer.tables["wounds"].groupby("choice", sort=False))
    if not by_choice:
        return parts.nothing(answer, title, "Under best play A makes no choice in this fight.")
    shown = by_choice[:_MOST_MAPS]
    panels = parts.stacked([_PANEL[1] + 0.9] * len(shown))
    for ax, (choice, rows) in zip(panels, shown, strict=True):
        _map(ax, str(choice), rows, is_yes_or_no=choice in answer.about["yes_or_no"])
    key = "A cell averages all the situations with those wounds. In a grey one, A does not make the choice."
    if len(shown) < len(by_choice):
        key += f" These are the first {len(shown)} of {len(by_choice)} choices."
    return parts.finish(panels[0], answer, title, key)
