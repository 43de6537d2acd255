"""Charts of single fights, pools, sequences, chokes and tactics."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analyzer import words
from analyzer.plots import cells, labels, parts
from analyzer.plots.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    SMALL_PRINT,
    WIDTH,
    caption,
    figure_of,
    new_figure,
    plain_axes,
)
from analyzer.wording.answer import Answer
from analyzer.wording.odds import Odds


def odds(result: Odds) -> Axes:
    columns = [column for column in result.columns if not column.mean]
    ax = parts.rows(column.title for column in columns)
    values = np.array([result.row[column.name] for column in columns])
    colours = [{"a_": BLUE, "b_": ORANGE}.get(column.name[:2], GREY) for column in columns]
    errors = None
    if result.method != "exact":
        lows = np.array([result.row[f"{column.name}_low"] for column in columns])
        highs = np.array([result.row[f"{column.name}_high"] for column in columns])
        errors = np.abs([values - lows, highs - values])
    bars = ax.barh(range(len(columns)), values, xerr=errors, color=colours, ecolor=INK)
    ax.bar_label(bars, [line.estimate or line.exact for line in map(result.line, columns)], padding=4, fontsize=9)
    ax.set(xlim=(0, 1.25), xticks=np.linspace(0, 1, 5), xlabel="Chance")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    frame = result.to_frame()
    caption(figure_of(ax), f"The {result.game}", labels.fighters(frame), labels.footnote(frame).replace(" a cell", ""))
    return ax


def hits(answer: Answer) -> Axes:
    likely = answer[(answer["at_least"] >= 1e-3) & (answer["chance"].cumsum() >= 1e-4)]
    ax = plain_axes(new_figure(WIDTH, 3.2).subplots())
    bars = ax.bar(likely["hits"], likely["chance"], color=BLUE)
    if len(likely) <= 9:
        ax.bar_label(bars, [words.percent(chance) for chance in likely["chance"]], padding=2, fontsize=SMALL_PRINT)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="Result" if "roll" in answer.about else "Hits", ylabel="Chance")
    return parts.finish(ax, answer, answer.verdict)


def sequences(answer: Answer) -> Axes:
    title, best = "The most damaging sequence for each AP budget", answer.tables["budgets"]
    if best.empty:
        return parts.nothing(answer, title)
    ax = parts.rows(
        f"{budget} AP: {sequence}" for budget, sequence in zip(best["budget"], best["sequence"], strict=True)
    )
    ax.bar_label(ax.barh(range(len(best)), best["damage"], color=BLUE), fmt="%.2f", padding=4, fontsize=9)
    ax.set(xlabel="Mean damage in one turn", xlim=(0, 1.18 * (best["damage"].max() or 1)))
    return parts.finish(ax, answer, title, "B only parries.")


def choke(answer: Answer) -> Axes:
    ax = plain_axes(new_figure(WIDTH, 3.6).subplots())
    for name, label, colour, style in (
        ("unconscious", "Has blacked out", BLUE, "-"),
        ("dead", "Dead, if never released", ORANGE, "--"),
        ("awake", "Awake, if released at the blackout", GREEN, ":"),
    ):
        ax.step(answer["turn"], answer[name], where="post", label=label, color=colour, linestyle=style, linewidth=2)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="The victim's turn", ylabel="Chance by that turn", ylim=(-0.02, 1.02))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False, fontsize=9)
    return parts.finish(ax, answer, f"An unbroken choke on {answer.about['b']}")


def tactics(answer: Answer) -> Axes:
    # A plan that only one side has the kit for leaves an empty row or column. Both lists end with best play.
    plans_a, plans_b = list(answer["plan_a"].unique()), list(answer["plan_b"].unique())
    names, actions = list(dict.fromkeys([*plans_a[:-1], *plans_b])), answer.tables["actions"]
    ax, below = parts.matrix_axes(names, below=parts.rows_height(actions["action"]))
    values = parts.square(names, answer["plan_a"], answer["plan_b"], answer["a_victory"])
    parts.matrix(ax, names, values, cells.victory_scale(), "A's victory (whole fight)")
    ax.set(xlabel="B's plan", ylabel="A's plan")

    losses = actions["loss"] * 100
    bars = parts.rows(actions["action"], below).barh(range(len(actions)), losses, color=BLUE)
    below.bar_label(bars, fmt="%.2f", padding=3, fontsize=9)
    below.set(xlabel="Fights in 100 that A loses by a ban on the action")
    below.set_xlim(min(1.3 * losses.min(), 0), max(1.25 * losses.max(), 0.1))
    return parts.finish(ax, answer, "Plan against plan, and each action's worth")
