"""Charts of the balance answers."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analyzer import words
from analyzer.plots import cells, grids, labels, parts
from analyzer.plots.canvas import BLUE, GREY, INK, ORANGE, WIDTH, figure_of, new_figure, plain_axes
from analyzer.settings.phrasing import sentence_case
from analyzer.wording.answer import Answer, largest_first
from analyzer.wording.formats import MEANS, cell

_MOST_ROWS = 24
_MOST_CLAIMS = 40


def _worth_by_path(answer: Answer, title: str) -> Axes:
    about = answer.about
    label = f"Change in {about['label']}"
    frame = answer.to_frame().rename(columns={"worth": label}).assign(a=about["a"], b=about["b"])
    return grids.heatmaps(frame, about["varied"], label, title, parts.footnote(answer))


def worth(answer: Answer) -> Axes:
    """Draw both sides' victories as A's stat changes or, if paths are varied, the change that he needs in each cell."""
    label, tried = answer.about["label"], answer.tables["tried"]
    title = f"The change in {label} that makes A even with B"
    if answer["worth"].isna().all():
        return parts.nothing(answer, title)
    if answer.about["varied"]:
        return _worth_by_path(answer, title)
    stat, start, change, even_at = answer.iloc[0][["field", "from", "worth", "even_at"]]
    nearby = tried[(tried[stat] - start).abs() <= 2 * abs(change) + 2]
    ax = plain_axes(new_figure(WIDTH, 3.4).subplots())
    ax.plot(nearby[stat], nearby["a_victory"], "o-", color=BLUE, label="A's victory")
    ax.plot(nearby[stat], nearby["b_victory"], "s--", color=ORANGE, label="B's victory")
    ax.axvline(even_at, color=INK, linewidth=1, label=f"Even at {even_at:.2f} ({change:+.2f})")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel=f"A's {label}", ylabel="Chance (whole fight)", ylim=(0, 1.02))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize=9)
    return parts.finish(ax, answer, title)


def _prices(ax: Axes, table: pd.DataFrame) -> None:
    """Draw each price against its worth. Each fighter has a row, so that no name can hide another."""
    parts.rows(table["name"], ax)
    rows = np.arange(len(table))
    if table["fair_points"].notna().any():
        ax.hlines(rows, table["points"], table["fair_points"], color="#b0b0b0", linewidth=2)
        ax.plot(table["fair_points"], rows, "|", color=INK, markersize=11, markeredgewidth=2, label="worth")
    for price, colour, marker in (("", GREY, "o"), ("bargain", BLUE, "^"), ("overpriced", ORANGE, "v")):
        these = (table["price"] == price).to_numpy()
        if these.any():
            label = f"price: {price}" if price else "price"
            ax.plot(table["points"][these], rows[these], marker, color=colour, label=label, clip_on=False)
    ax.set(xlabel="Points", xlim=(0, None))
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, fontsize=9, columnspacing=0.8)


def league(answer: Answer) -> Axes:
    names, pairs = list(answer["name"]), answer.tables["matrix"]
    if pairs.empty:
        return parts.nothing(answer, "The league")
    priced, key = answer.to_frame().dropna(subset="points"), ""
    if len(priced) > _MOST_ROWS:
        key = f"Of {len(priced):,} prices, the {_MOST_ROWS} furthest from the going rate are drawn."
        priced = largest_first(priced, priced["fair_points"] - priced["points"])[:_MOST_ROWS].sort_index()
    ax, *below = parts.matrix_axes(names, below=parts.rows_height(priced["name"]) + 0.4 if len(priced) else 0)
    values = parts.square(names, pairs["a"], pairs["b"], pairs["a_victory"])
    parts.matrix(ax, names, values, cells.victory_scale(), "Victory over the foe (whole fight)")
    ax.set(xlabel="Foe", ylabel="Best first")
    for panel in below:
        _prices(panel, priced)
    has_worth = priced["fair_points"].notna().any()
    return parts.finish(ax, answer, "The league, and each price against its worth" if has_worth else "The league", key)


def cost(answer: Answer) -> Axes:
    matchups = answer.tables["matchups"]
    if matchups.empty or answer["points"].isna().all():
        return parts.nothing(answer, "Flat prices")
    ax, side = parts.stacked([parts.rows_height(answer["item"]), 3.2])
    parts.rows((labels.label(answer, item) for item in answer["item"]), ax)
    bars = ax.barh(range(len(answer)), answer["points"].fillna(0), color=BLUE)
    ax.bar_label(bars, [words.number(points, 1) for points in answer["points"]], padding=3, fontsize=9)
    ax.set(xlabel="Points (a stat: for each step)")
    ax.margins(x=0.2)
    some, worst = matchups[:: -(-len(matchups) // 6000)], answer.tables["worst"]
    side.scatter(some["predicted"], some["actual"], 6, BLUE, alpha=0.3, linewidths=0, rasterized=True, label="matchups")
    side.scatter(worst["predicted"], worst["actual"], 22, ORANGE, marker="x", label="worst misses")
    side.plot([0, 1], [0, 1], color=INK, linewidth=1)
    plain_axes(side).set(xlabel="A's victory, as the points predict it", ylabel="A's real share of victories")
    for axis in (side.xaxis, side.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    side.legend(frameon=False, fontsize=9, loc="upper left")
    item, points = answer.about["anchor"]
    return parts.finish(ax, answer, f"Flat prices, with {labels.label(answer, item)} at {points:g}")


def rulings(answer: Answer) -> Axes:
    """Draw a bar for each other ruling, from A's present chance of victory to what it would be."""
    title = f"How far each {answer.about['noun']} moves the odds"
    base = answer.about["a_victory"]
    moved = answer[answer["change"] != 0][:_MOST_ROWS]
    if moved.empty:
        return parts.nothing(answer, title)

    alternatives = moved["setting"] + "=" + moved["value"]
    ax = parts.rows(sentence_case(labels.label(answer, alternative)) for alternative in alternatives)
    colours = np.where(moved["change"] > 0, BLUE, ORANGE).tolist()
    hatches = np.where(moved["flips"], "///", "").tolist()
    bars = ax.barh(range(len(moved)), moved["change"], left=base, color=colours, hatch=hatches, edgecolor="white")
    texts = [words.number(change * 100, 1, signed=True) for change in moved["change"]]
    ax.bar_label(bars, texts, padding=3, fontsize=9)
    ax.axvline(base, color=INK, linewidth=1)

    room = 1.45 * moved["change"].abs().max()  # The numbers stand beyond the bars.
    ax.set(xlabel=f"A's victory; now {words.percent(base)}", xlim=(base - room, base + room))
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    lowest_chance, highest_chance = max(base - room, 0), min(base + room, 1)
    ax.set_xticks([tick for tick in ax.get_xticks() if lowest_chance <= tick <= highest_chance])
    ax.xaxis.set_major_formatter(PercentFormatter(1))

    key = ["The numbers are fights in 100."]
    if moved["flips"].any():
        key.append("Hatched bars make or unmake a favourite.")
    if len(answer) > len(moved):
        key.append(f"{words.count(len(answer) - len(moved), 'other alternative')}: less or no effect.")
    return parts.finish(ax, answer, title, " ".join(key))


def _claim(ax: Axes, table: pd.DataFrame, number: int, row: Mapping[Hashable, Any]) -> None:
    """Draw one claim: its range as a band, and its value as a mark."""
    top, value = 1.0, cell(table, row, "value")
    if row["column"] in table.attrs.get(MEANS, ()):  # A mean is no chance, so its row has a scale of its own.
        top = 1.25 * np.nanmax([row["high"], row["value"], row.get("old_value", 0), 1])
        value = f"mean {value}"
    ax.barh(number, (row["high"] - row["low"]) / top, 0.55, row["low"] / top, color="#c6dbef", edgecolor="#9ecae1")
    if "old_value" in row:
        ax.plot(row["old_value"] / top, number, "o", color=GREY, markerfacecolor="white", clip_on=False)
    marker, colour, standing = ("o", BLUE, "holds") if row["holds"] else ("X", ORANGE, "FAILS")
    if row.get("too_close"):
        standing = "TOO CLOSE"
    ax.plot(row["value"] / top, number, marker, color=colour, clip_on=False)
    ax.annotate(f"{value}\n{standing}", (1, number), (8, 0), textcoords="offset points", va="center", fontsize=9)


def claims(answer: Answer) -> Axes:
    """Draw the claims of `check` or `tune`, those that fail first. For `tune`, show where each stood before."""
    table = answer.tables.get("claims", answer)
    table = table.iloc[np.argsort(table["holds"].to_numpy(), kind="stable")[:_MOST_CLAIMS]]
    ax = parts.rows(table["name"])
    figure_of(ax).set_figheight(max(figure_of(ax).get_figheight(), 0.9 + 0.42 * len(table)))
    for number, row in enumerate(table.to_dict("records")):
        _claim(ax, table, number, row)
    ax.set(xlim=(0, 1), xticks=[0, 0.5, 1], xlabel="Chance, in the worst case")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    key = "Bands are the claimed ranges."
    if "old_value" in table:
        key += " Hollow dots are before the change."
    if table.attrs.get(MEANS):
        key += " A mean is drawn to a scale of its own."
    return parts.finish(ax, answer, answer.verdict, key)


def _gains(moved: pd.DataFrame) -> pd.DataFrame:
    """Return each matchup twice, once for each fighter, with the change in his victories."""
    of_game = " (" + moved["game"] + ")" if moved["game"].nunique() > 1 else ""
    a, b = moved["a"] + of_game, moved["b"] + of_game
    as_a = pd.DataFrame({"game": moved["game"], "fighter": a, "foe": b, "gain": moved["change"]})
    as_b = pd.DataFrame({"game": moved["game"], "fighter": b, "foe": a, "gain": moved["b_change"]})
    return pd.concat([as_a, as_b], ignore_index=True)


def diff(answer: Answer) -> Axes:
    title = "What the change does to each matchup"
    if answer.empty:
        return parts.nothing(answer, title)
    # The rows come largest first, so of a pair that moved in several situations the first is kept.
    pairs = answer.assign(a=np.minimum(answer["a"], answer["b"]), b=np.maximum(answer["a"], answer["b"]))
    gains = _gains(answer[~pairs.duplicated(["game", "a", "b"])])
    key = "Each pair is shown where it moved most." if answer["situation"].nunique() > 1 else ""

    by_fighter = gains.groupby("fighter")
    names = list(by_fighter["gain"].sum().round(9).sort_values(ascending=False, kind="stable").index)
    values = parts.square(names, gains["fighter"], gains["foe"], gains["gain"])
    games = by_fighter["game"].first()[names].to_numpy(object)
    have_met = (games[:, None] == games) & ~np.eye(len(names), dtype=bool)
    values[have_met & np.isnan(values)] = 0

    (ax,) = parts.matrix_axes(names)
    parts.matrix(ax, names, values, cells.change_scale(values), "Change in the fighter's victories, in 100 fights")
    ax.set(xlabel="Foe", ylabel="Fighter, biggest gain first")
    return parts.finish(ax, answer, title, key)
