"""Charts of one matchup's further tables."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analyzer.plots import parts
from analyzer.plots.canvas import BLUE, GREY, ORANGE, WIDTH, new_figure, plain_axes
from analyzer.wording.answer import Answer
from analyzer.wording.formats import cell

_DRAWN = 0.999
"""The rounds are drawn until this share of the table has ended."""
_MOST_BARS = 40
_MOST_FIGHTERS = 20
_ENDINGS = (("A wins", BLUE, "-"), ("B wins", ORANGE, "--"), ("Both fall", GREY, ":"))


def _by_winner(label: str, numbers: list[np.ndarray], chances: list[np.ndarray]) -> Axes:
    """Draw the chances of each ending in _ENDINGS, as bars side by side, or as lines if there would be too many."""
    ax = plain_axes(new_figure(WIDTH, 3.2).subplots())
    as_bars = max(map(len, numbers)) <= _MOST_BARS
    width = 0.8 / len(chances)
    for place, (x, y, (ending, colour, style)) in enumerate(zip(numbers, chances, _ENDINGS, strict=False)):
        if as_bars:
            ax.bar(x - 0.4 + (place + 0.5) * width, y, width, color=colour, label=ending)
        else:
            ax.step(x, y, where="mid", color=colour, label=ending, linestyle=style)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel=label, ylabel="Chance", ylim=(0, None))
    ax.set_xlim(min(map(min, numbers)) - 0.6, max(map(max, numbers)) + 0.6)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return ax


def rounds(answer: Answer) -> Axes:
    ended = answer.drop(columns="round").sum(axis=1).cumsum().to_numpy()
    if not ended[-1]:
        return parts.nothing(answer, "When the fight ends")
    table = answer[: int((ended >= _DRAWN * ended[-1]).argmax()) + 1]
    numbers = table["round"].to_numpy()
    chances = [table[name].to_numpy() for name in table.columns[1:] if name != "both_fall" or table[name].any()]
    label = "The round in which the fight ends"
    if numbers[0] == 0:
        label += " (0 is the bushwhack)"
    ax = _by_winner(label, [numbers] * len(chances), chances)
    return parts.finish(ax, answer, answer.verdict)


def left(answer: Answer) -> Axes:
    if not answer["chance"].any():
        return parts.nothing(answer, "What the winner has left")
    sides = [answer[answer["winner"] == side] for side in "ab"]
    label = f"{answer.about['unit'].capitalize()} that the winner has left"
    ax = _by_winner(label, [side["left"].to_numpy() for side in sides], [side["chance"].to_numpy() for side in sides])
    return parts.finish(ax, answer, answer.verdict)


def fighters(answer: Answer) -> Axes:
    table, key = answer.to_frame(), ""
    if len(table) > _MOST_FIGHTERS:
        key = f"Of {len(table):,} fighters, the {_MOST_FIGHTERS} with the most knockouts are drawn."
        table = table.nlargest(_MOST_FIGHTERS, "knockouts").sort_index()
    names = [
        f"{side.upper()}: {name}" if count == 1 else f"{side.upper()}: {count}x {name}"
        for side, name, count in zip(table["side"], table["name"], table["count"], strict=True)
    ]
    colours = np.where(table["side"] == "a", BLUE, ORANGE).tolist()
    falls, knockouts = parts.stacked([parts.rows_height(names)] * 2)
    for ax, column in ((falls, "falls"), (knockouts, "knockouts")):
        bars = parts.rows(names, ax).barh(range(len(table)), table[column], color=colours)
        texts = [cell(table, row, column) for row in table.to_dict("records")]
        ax.bar_label(bars, texts, padding=3, fontsize=9)
    falls.set(xlabel="Each one's chance to fall", xlim=(0, 1.25), xticks=[0, 0.5, 1])
    falls.xaxis.set_major_formatter(PercentFormatter(1))
    knockouts.set(xlabel="Each one's mean knockouts", xlim=(0, 1.25 * (table["knockouts"].max() or 1)))
    return parts.finish(falls, answer, "Who falls, and who does the work", key)
