/** The answers that are worked out on request: whether the prices are fair, and whether the choices matter. */

/** @import { Lab } from "./lab.js" */
import { card } from "./card.js";
import { button, h } from "./dom.js";
import { message } from "./inputs.js";

/**
 * @param {Chart} chart
 * @param {ChartRow} row
 */
function chartRow({ keys, line }, { name, detail, verdict, isAFault, why, marks }) {
  const left = (/** @type {number | null} */ share) => `left: ${100 * (share ?? 0)}%`;
  const drawn = marks.map(({ at }, key) => at !== null && h("i.mark", { class: `key-${key}`, style: left(at) }));
  const values = marks.map(({ text }, key) =>
    h("span.value", { class: `key-${key}` }, h("span.unseen", {}, `${keys[key]}: `), text),
  );
  return h(
    "li",
    { class: isAFault && "fault", "data-item": name },
    h("p.what", {}, h("b", {}, name), " ", h("span.small", {}, detail)),
    h("div.track", { "aria-hidden": true }, h("i.line", { style: left(line.at) }), drawn),
    h("p.values", {}, values),
    h("p.judgement", {}, verdict),
    why && h("p.why.small", {}, why),
  );
}

/** @param {Chart} chart */
function chartOf(chart) {
  const { caption, keys, ends, line, rows } = chart;
  if (!rows.length) return [];
  const legend = keys.map((text, key) => h("span.key", {}, h("i.mark", { class: `key-${key}` }), text));
  const scale = `${caption}, from ${ends[0]} to ${ends[1]}. The line is at ${line.text}.`;
  return [
    h("p.small.legend", {}, h("span", {}, scale), legend),
    h(
      "ul.chart",
      {},
      rows.map((row) => chartRow(chart, row)),
    ),
  ];
}

/** @param {Table} table */
function tableOf({ caption, heads, rows, open }) {
  if (!rows.length) return null;
  const head = heads.map((text) => h("th", { scope: "col" }, text));
  const body = rows.map(([name, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      cells.map((text) => h("td", {}, text)),
    ),
  );
  return h(
    "details.fold",
    { key: caption, open },
    h("summary", {}, caption),
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": caption },
      h("table.outcomes.narrow", {}, h("tbody", {}, h("tr.heads", {}, head), body)),
    ),
  );
}

/**
 * @param {Lab} lab
 * @param {Proposal} proposal
 * @param {boolean} isApplied
 */
function proposalOf(lab, { apply, undo }, isApplied) {
  const write = (/** @type {unknown[]} */ changes) => () => lab.change(["take proposal", JSON.stringify(changes)]);
  const disabled = lab.offline;
  return isApplied
    ? h("p.proposal", {}, "These prices are now in the game's text. ", button("Undo", write(undo), { disabled }))
    : h("p.proposal", {}, button("Apply these prices", write(apply), { class: "primary", disabled }));
}

/**
 * @param {Lab} lab
 * @param {Requested} name
 * @returns {{ answer: Answer, isApplied: boolean, isStale: boolean } | null} Unless it was for another game altogether.
 */
function lastAnswer(lab, name) {
  const answer = lab.view[name];
  const subject = lab.view.offers[name];
  if (!answer || !subject || answer.opened !== lab.view.source.opened) return null;
  const isApplied = answer.proposal?.leadsTo === subject;
  return { answer, isApplied, isStale: (answer.subject !== subject && !isApplied) || Boolean(lab.draft.typed) };
}

/**
 * @param {Lab} lab
 * @param {Requested} name
 */
function section(lab, name) {
  const last = lastAnswer(lab, name);
  if (!last) return null;
  const { answer, isApplied, isStale } = last;
  const notes = answer.notes.filter(Boolean).map((note) => h("p.small", {}, note));
  return h(
    "div.answer",
    { key: name, id: `answer-${name}`, class: isStale && "stale" },
    isStale && h("span.stale-mark", {}, "Out of date"),
    h(
      "div.results",
      {},
      h("p.verdict", {}, answer.verdict),
      answer.proposal && !isStale && proposalOf(lab, answer.proposal, isApplied),
      answer.warnings.filter(Boolean).map((warning) => h("p.note", {}, warning)),
      answer.charts.flatMap(chartOf),
      answer.tables.map(tableOf),
      h("details.fold", {}, h("summary", {}, "How to read this"), notes),
    ),
  );
}

/**
 * @param {Lab} lab
 * @param {Requested} name
 * @param {string} label
 * @returns Its button, unless the answer on show is up to date.
 */
function asker(lab, name, label) {
  const last = lastAnswer(lab, name);
  if (!lab.view.offers[name] || (last && !last.isStale)) return null;
  const disabled = lab.offline || (lab.requested === name && lab.working);
  return button(label, () => lab.request(name), { key: name, disabled });
}

/** @type {{ title: string, about: string, check: Requested, fit: Requested }[]} */
const WAYS_TO_JUDGE = [
  {
    title: "One against one",
    about: "Two players buy the best fighters that the budgets allow. Is any weapon or trait a trap, or a must-have?",
    check: "armoury",
    fit: "fit",
  },
  {
    title: "In warbands",
    about: "Points that are saved buy more fighters. Which warband is the strongest, and do hordes beat elites?",
    check: "warband",
    fit: "warband-fit",
  },
];

/**
 * @param {Lab} lab
 * @param {(typeof WAYS_TO_JUDGE)[number]} way
 */
function pricesPart(lab, { title, about, check, fit }) {
  if (!lab.view.offers[check]) return null;
  const fitIsNewer = lastAnswer(lab, fit)?.isStale === false && lastAnswer(lab, check)?.isStale;
  const sections = [!fitIsNewer && section(lab, check), section(lab, fit)].filter(Boolean);
  const tools = [asker(lab, check, "Check the prices"), asker(lab, fit, "Fit the prices")];
  return h(
    "section.way",
    { key: check, id: `prices-${check}`, "aria-label": title },
    h("div.card-head", {}, h("h3", {}, title), h("div.tools", {}, tools)),
    message(lab, check),
    message(lab, fit),
    sections.length ? sections : h("p.small", {}, `${about} It can take a minute or more.`),
  );
}

/** @param {Lab} lab */
export function pricesCard(lab) {
  const parts = WAYS_TO_JUDGE.map((way) => pricesPart(lab, way)).filter(Boolean);
  return parts.length ? card({ id: "prices", title: "Are my prices fair?", stale: false }, parts) : null;
}

/** @param {Lab} lab */
export function choicesCard(lab) {
  if (!lab.view.offers.choices) return null;
  const tools = [!lab.working && asker(lab, "choices", "Work it out")];
  return card(
    { id: "choices", title: "Do the choices matter?", stale: false, tools },
    message(lab, "choices"),
    section(lab, "choices") ?? h("p.small", {}, "What best play does, and which options are dead or automatic."),
  );
}
