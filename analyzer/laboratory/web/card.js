/** A card of results, which says so when they are not for what the forms show. */

/** @import { Lab } from "./lab.js" */
/** @import { Maybe } from "./dom.js" */
import { h } from "./dom.js";

/**
 * @param {Lab} lab
 * @param {"odds" | "feel" | "map" | "standings"} results
 */
export function isStale(lab, results) {
  return lab.stale.has(results) || Boolean(lab.refusal) || Boolean(lab.draft.typed);
}

/**
 * @param {{ id: string, title: string, stale: boolean, tools?: Maybe[], form?: Maybe }} card
 * @param {(Maybe | Maybe[])[]} results
 */
export function card({ id, title, stale, tools = [], form }, ...results) {
  return h(
    "section.card",
    { key: id, id, class: stale && "stale", "aria-labelledby": `${id}-title` },
    h(
      "div.card-head",
      {},
      h("h2", { id: `${id}-title` }, title),
      stale && h("span.stale-mark", {}, "Out of date"),
      h("div.tools", {}, tools),
    ),
    form,
    h("div.results", {}, ...results),
  );
}
