/** What the rules are like, whoever B is: their feel, and where each weapon is best. */

/** @import { Lab } from "./lab.js" */
import { card, isStale } from "./card.js";
import { colourOf } from "./colours.js";
import { h } from "./dom.js";
import { message } from "./inputs.js";

/** @param {{ name?: string, label: string, figure: string }[]} figures */
function tiles(figures) {
  const each = figures.map(({ name, label, figure }) =>
    h("div", { "data-column": name }, h("dt", {}, label), h("dd", {}, figure)),
  );
  return h("dl.tiles", {}, each);
}

/** @param {Feel} feel */
function leadsTable({ leads, stats }) {
  const heads = ["A lead in", ...leads.map((lead) => `of ${lead}`)].map((text) => h("th", { scope: "col" }, text));
  const rows = stats.map(({ stat, label, scores }) =>
    h(
      "tr",
      { "data-stat": stat },
      h("th", { scope: "row" }, label),
      scores.map((score) => h("td", {}, score)),
    ),
  );
  return [
    h("p.small", {}, "How far skill beats luck: his score with a lead in each stat that helps him."),
    h("div.scroll", {}, h("table.outcomes.narrow", {}, h("tbody", {}, h("tr.heads", {}, heads), rows))),
  ];
}

/** @param {Lab} lab */
export function feelCard(lab) {
  const { feel } = lab.view;
  const failure = message(lab, "feel");
  if (!feel && !failure) return null;
  return card(
    { id: "feel", title: "How do the rules feel?", stale: isStale(lab, "feel"), form: failure },
    feel && [
      h("p.small", {}, feel.who),
      tiles(feel.figures),
      ...(feel.stats.length > 0 ? leadsTable(feel) : []),
      ...feel.notes.map((note) => h("p.small", {}, note)),
    ],
  );
}

/** @param {Standings} standings */
function table({ situations, rows, method }) {
  const heads = situations.map((name) => h("th", { scope: "col" }, name));
  const body = rows.map(({ weapon, cells }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, weapon),
      cells.map(({ text, shade, best }) =>
        h(
          "td",
          { class: best && "best", style: `background: ${colourOf("a", shade)}` },
          text,
          best && h("span.unseen", {}, ", best"),
        ),
      ),
    ),
  );
  const about =
    "The mean score of an average fighter with it, against one with each other weapon. A fight with no winner counts half. The best is boxed.";
  return [
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": "Table of weapons" },
      h("table.standings", {}, h("thead", {}, h("tr", {}, h("td"), heads)), h("tbody", {}, body)),
    ),
    h("p.small", {}, `${about} ${method}`),
  ];
}

/** @param {Lab} lab */
export function weaponsCard(lab) {
  const { standings } = lab.view;
  const failure = message(lab, "standings");
  if (!standings && !failure) return null;
  return card(
    { id: "standings", title: "Where is each weapon best?", stale: isStale(lab, "standings"), form: failure },
    standings && h("p", {}, standings.verdict),
    standings?.rows.length ? table(standings) : null,
  );
}
