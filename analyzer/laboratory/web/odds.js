/** Who wins, now and before; and the table of every outcome. */

/** @import { Lab } from "./lab.js" */
import { card, isStale } from "./card.js";
import { button, h } from "./dom.js";

/**
 * @param {Odds} odds
 * @param {string} side
 */
function victoryOf(odds, side) {
  return /** @type {Line} */ (odds.lines.find(({ name }) => name === `${side}_victory`));
}

/** @param {Shares} shares */
function bar([a, b, undecided]) {
  const parts = Object.entries({ a, undecided, b });
  const spans = parts.map(([name, share]) => h("span", { key: name, class: name, style: `width: ${100 * share}%` }));
  return h("div.bar", { "aria-hidden": true }, spans);
}

/**
 * @param {Odds} odds
 * @param {string} side
 */
function score(odds, side) {
  const place = side === "a" ? 0 : 1;
  const [name, price] = [odds.names[place], odds.prices[place]];
  const { figure, interval } = victoryOf(odds, side);
  return h(
    "div.score",
    { key: side, class: side },
    h("p.who", {}, h("span.badge", { class: side }, side.toUpperCase()), h("span.name", {}, name)),
    h("p.figure", { id: `${side}-victory` }, figure),
    h("p.small", {}, [odds.exact ? "exact" : `95% interval ${interval}`, price].filter(Boolean).join(" · ")),
  );
}

/** @param {Odds} odds */
function comparison(odds) {
  if (!odds.before) return null;
  const [a, b] = [victoryOf(odds, "a"), victoryOf(odds, "b")];
  return h(
    "div.before",
    { id: "before" },
    h("div.before-bar", {}, h("span", {}, a.before), bar(odds.before.shares), h("span", {}, b.before)),
    h("p", {}, h("b", {}, "Before: "), `${odds.before.told}. `, h("b.change", {}, `Change for A: ${a.change}.`)),
  );
}

/** @param {Odds} odds */
function houseRules({ houseRules: rules, basis }) {
  if (!rules.length) return h("p.small", { id: "basis" }, basis);
  return h(
    "details.house-rules",
    {},
    h("summary", { id: "basis" }, basis),
    h(
      "ul",
      { id: "house-rules" },
      rules.map((rule) => h("li", {}, rule)),
    ),
  );
}

/** @param {Lab} lab */
export function oddsCard(lab) {
  const { odds, forms } = lab.view;
  const stale = isStale(lab, "odds");
  const pin = button(
    forms.pinned ? "Unpin" : "Pin to compare",
    () => lab.change(["pin odds", forms.pinned ? "" : "yes"]),
    {
      disabled: lab.offline,
      title: "Keep these odds, and compare later ones with them",
    },
  );
  return card(
    { id: "odds", title: "Who wins?", stale, tools: [pin] },
    h("p.verdict", { id: "verdict", "aria-live": "polite" }, odds.verdict),
    h("div.scores", {}, score(odds, "a"), score(odds, "b")),
    bar(odds.shares),
    comparison(odds),
    odds.notes.map((note) => h("p.note", {}, note)),
    odds.dice && h("p.small", { id: "dice" }, odds.dice),
    houseRules(odds),
  );
}

/** @param {Lab} lab */
export function outcomesCard(lab) {
  const { lines, exact, before, method } = lab.view.odds;
  const simulated = lines.some(({ estimate }) => estimate);
  /** @type {[heading: string, field: keyof Line, shown: boolean][]} */
  const possible = [
    ["Exact", "figure", exact],
    ["Simulated", "estimate", simulated],
    ["95% interval", "interval", simulated],
    ["Before", "before", Boolean(before)],
    ["Change", "change", Boolean(before)],
  ];
  const columns = possible.filter(([, , shown]) => shown);
  const row = (/** @type {Line} */ line) =>
    h(
      "tr",
      { "data-column": line.name },
      h("th", { scope: "row" }, line.label),
      columns.map(([, field]) => h("td", { class: field }, line[field])),
    );
  const spans = [...new Set(lines.map(({ span }) => span))];
  const groups = spans.map((span) =>
    h(
      "tbody",
      {},
      h(
        "tr.heads",
        {},
        [span, ...columns.map(([heading]) => heading)].map((text) => h("th", { scope: "col" }, text)),
      ),
      lines.filter((line) => line.span === span).map(row),
    ),
  );
  return card(
    { id: "outcomes", title: "Every outcome", stale: isStale(lab, "odds") },
    h("div.scroll", { tabindex: 0, role: "group", "aria-label": "Table of outcomes" }, h("table.outcomes", {}, groups)),
    h("p.small", {}, method),
  );
}

/**
 * The odds in one line, for a screen on which the forms push them out of sight.
 * @param {Lab} lab
 */
export function glance(lab) {
  const { odds } = lab.view;
  const onclick = () => document.getElementById("odds")?.scrollIntoView();
  return h(
    "button.glance",
    { type: "button", class: isStale(lab, "odds") && "stale", onclick, title: "Go to the odds" },
    h("span.a", {}, `A ${victoryOf(odds, "a").figure}`),
    bar(odds.shares),
    h("span.b", {}, `${victoryOf(odds, "b").figure} B`),
  );
}
