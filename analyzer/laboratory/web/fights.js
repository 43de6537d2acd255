/** How long fights last, who falls in them, and one of them told in full. */

/** @import { Lab } from "./lab.js" */
import { card, isStale } from "./card.js";
import { button, h, idOf } from "./dom.js";
import { message } from "./inputs.js";

/** With more bars than this, only some have room for a label. */
const MOST_LABELS = 10;

/** @param {Bar[]} bars */
function chart(bars) {
  const tallest = Math.max(...bars.map(({ a, b }) => a + b));
  const widest = Math.max(...bars.map(({ label }) => label.length));
  const every = Math.ceil(bars.length / (widest > 3 ? MOST_LABELS / 2 : MOST_LABELS));
  const height = (/** @type {number} */ share) => `height: ${(85 * share) / tallest}%`;
  const columns = bars.map(({ label, a, b, total, told }, place) =>
    h(
      "li",
      { title: told },
      h("span.unseen", {}, told),
      h(
        "div.stack",
        { "aria-hidden": true },
        bars.length <= MOST_LABELS && h("span.total", {}, total),
        h("span.b", { style: height(b) }),
        h("span.a", { style: height(a) }),
      ),
      h("span.round", { "aria-hidden": true }, (bars.length - 1 - place) % every === 0 && label),
    ),
  );
  const key = (/** @type {string} */ side) =>
    h("span.key", { key: side }, h("i", { class: side }), `${side.toUpperCase()} wins`);
  return [
    h("ol.rounds", {}, columns),
    h("p.small.legend", {}, h("span", {}, "The round in which it ends"), key("a"), key("b")),
  ];
}

/** @param {Lab} lab */
export function roundsCard(lab) {
  const { verdict, bars } = lab.view.odds.rounds;
  return card(
    { id: "rounds", title: "How long does it last?", stale: isStale(lab, "odds") },
    h("p", {}, verdict),
    bars.length > 0 && chart(bars),
  );
}

/** @param {Lab} lab */
export function storyCard(lab) {
  const { lines, next } = lab.view.story;
  const another = button("Tell another", () => lab.change(["story", next]), {
    id: idOf("story"),
    disabled: lab.offline,
  });
  const indents = lines.map((line) => line.length - line.trimStart().length);
  const told = lines.map((line, at) =>
    h(
      "p",
      { class: indents[at] ? "within" : indents[at + 1] && "heading", style: `--indent: ${indents[at]}` },
      line.trim(),
    ),
  );
  return card(
    {
      id: "story",
      title: "One fight",
      stale: isStale(lab, "odds"),
      tools: [another],
      form: message(lab, "story"),
    },
    h("div.story", { key: next, tabindex: 0, role: "group", "aria-label": "The fight" }, told),
  );
}

/** @param {Lab} lab */
export function membersCard(lab) {
  const { members } = lab.view.odds;
  const headings = ["Fighter", "Falls", "Knockouts"].map((text) => h("th", { scope: "col" }, text));
  const rows = members.map(({ side, name, falls, knockouts }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("b.letter", { class: side }, side.toUpperCase()), name),
      h("td", {}, falls),
      h("td", {}, knockouts),
    ),
  );
  if (!members.length) return null;
  return card(
    { id: "members", title: "Who falls, and who does the work?", stale: isStale(lab, "odds") },
    h("table.outcomes", {}, h("tbody", {}, h("tr.heads", {}, headings), rows)),
    h("p.small", {}, "For each one of them: his chance to fall, and how many foes he knocks out on average."),
  );
}
