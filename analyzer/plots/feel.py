"""The feel of some rules, side by side."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analyzer.plots import parts
from analyzer.plots.canvas import BLUE, GREEN, GREY, INK, ORANGE, SMALL_PRINT, WIDTH, new_figure, plain_axes
from analyzer.plots.lettering import literal
from analyzer.questions.feel import LEADS, Edge, RuleSet
from analyzer.wording.answer import Answer

_COLOURS = (BLUE, ORANGE, GREEN, "#CC79A7", "#E69F00", "#56B4E9", INK, GREY)
_MARKERS = "osD^vP*X"
_MOST_RULE_SETS = _MOST_STATS = len(_COLOURS)
_MOST_ACROSS = 3
_DRAWN = 0.97
"""The rounds are drawn until this share of the fights that end have done so, under all the rules."""
_FAR_ROUND = 1e5
"""A curve goes on level to here, so that it reaches the edge of the panel."""


def _line(ax: Axes, number: int, x: Sequence[float], y: Sequence[float], label: str) -> None:
    """Draw the line of this number in a colour and a marker of its own."""
    every = max(len(x) // 25, 1)
    ax.plot(x, y, color=_COLOURS[number], marker=_MARKERS[number], markersize=4, markevery=every, label=label)


def _lengths(ax: Axes, named: Sequence[tuple[str, RuleSet]]) -> None:
    last_round = 3
    for number, (title, rule_set) in enumerate(named):
        over = rule_set.feel.over
        last_round = max(last_round, int((over >= _DRAWN * over[-1]).argmax()))
        _line(ax, number, [*range(over.size), _FAR_ROUND], [*over, over[-1]], literal(title, 40))
    ax.axhline(0.9, color=GREY, linestyle="--", linewidth=0.8)
    ax.set(xlim=(0, last_round), ylim=(0, 1.02), xlabel="Round", ylabel="Fights that are over")
    ax.set_title("How long fights last", fontsize=10)
    if len(named) > 1:
        ax.legend(loc="lower right", frameon=False, fontsize=SMALL_PRINT)


def _by_stat(rule_set: RuleSet) -> dict[str, list[Edge]]:
    by_stat: dict[str, list[Edge]] = {}
    for edge in rule_set.edges:
        by_stat.setdefault(edge.stat, []).append(edge)
    return by_stat


def _edges(ax: Axes, title: str, rule_set: RuleSet) -> None:
    """Draw A's score by his lead, for the stats that help most."""
    by_stat = _by_stat(rule_set)
    most_helpful = sorted(by_stat, key=lambda stat: max(edge.score for edge in by_stat[stat]))[-_MOST_STATS:]
    drawn = [edges for stat, edges in by_stat.items() if stat in most_helpful]
    for number, edges in enumerate(drawn):
        label = f"Lower {edges[0].label}" if edges[0].change < 0 else edges[0].label
        _line(ax, number, [edge.lead for edge in edges], [edge.score for edge in edges], literal(label, 20))
    ax.axhline(0.5, color=GREY, linestyle="--", linewidth=0.8)
    ax.set(xlim=(0.8, LEADS[-1] + 0.2), ylim=(0, 1.02), xlabel="A's lead in the stat")
    ax.set_title(literal(title, 30), fontsize=9)
    if drawn:
        ax.legend(loc="lower right", frameon=False, fontsize=SMALL_PRINT, ncols=2, columnspacing=0.8, handlelength=1.2)


def feel(answer: Answer) -> Axes:
    """Draw the length of fights across the top, and under it a panel of skill against luck for each set of rules."""
    every: list[tuple[str, RuleSet]] = answer.about["rule_sets"]
    named = every[:_MOST_RULE_SETS]
    across = 2 if len(named) == 4 else min(len(named), _MOST_ACROSS)
    down = math.ceil(len(named) / across)
    figure = new_figure(max(WIDTH, 2.9 * across), 2.7 + 2.6 * down)
    grid = figure.add_gridspec(1 + down, across)
    top = figure.add_subplot(grid[0, :])
    _lengths(top, named)
    for number, (title, rule_set) in enumerate(named):
        row, column = divmod(number, across)
        ax = figure.add_subplot(grid[1 + row, column])
        _edges(ax, title, rule_set)
        if column == 0:
            ax.set_ylabel("A's score")
    for ax in figure.axes:
        plain_axes(ax).yaxis.set_major_formatter(PercentFormatter(1))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))

    key = ["In a score, a fight that nobody wins is half a victory."]
    if len(every) > len(named):
        key.append(f"The first {len(named)} of {len(every)} sets of rules are drawn.")
    if any(len(_by_stat(rule_set)) > _MOST_STATS for _, rule_set in named):
        key.append(f"The {_MOST_STATS} stats that help most are drawn.")
    return parts.finish(top, answer, "How the rules feel: the length of fights, and skill against luck", " ".join(key))
