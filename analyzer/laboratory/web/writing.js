/** The game's text in an editor, with each mistake at its line. */

/** @import { Lab } from "./lab.js" */
import { glossary } from "./controls.js";
import { button, h, idOf, valueIn } from "./dom.js";
import { showGallery } from "./gallery.js";
import { tied } from "./inputs.js";

/** Milliseconds without typing after which the text is played. */
const PAUSE = 600;

/** @type {[string, string][]} */
const LANGUAGE = [
  ["[stats]", 'each stat with its default, as in fight = 2 or damage = "1d6". A fighter is out at 0 wounds.'],
  ["[rules], [shared]", "numbers and charts of the whole game, and values of the fight that steps may change"],
  ["[[steps]]", "one step of an exchange, with its name and what to do. Both fighters do it at once."],
  ['order = "me.speed"', "in a step: the higher acts first, and the other only if both still stand"],
  ["me.fight, foe.wounds", "a stat. Any other me.NAME is a note, which later steps of the exchange can read."],
  ["=  +=  -=  *=", "set or change a value"],
  ["if, elif, else, for", "as in Python, with for NAME in range(N)"],
  ["+ - * // %", "whole numbers, also with min, max, abs, comparisons, and, or, not"],
  ["d20, 2d6", "a fresh roll each time"],
  ["roll(N, SIDES)", "a pool of dice, with reroll=K, explode=K or compound=K if you like"],
  ["count(pool >= 5)", "reads a pool, as do sum(pool), highest(pool, K) and lowest(pool, K)"],
  ["first", "whether it is round 1. There are also me.lost, me.charging, me.surprised and me.helpers."],
  ['event("NAME")', "counts how often this line is reached in the opening exchange"],
];

let timer = 0;

/**
 * @param {HTMLElement | null} editor
 * @param {number} line From 1.
 */
function goTo(editor, line) {
  if (!(editor instanceof HTMLTextAreaElement)) return;
  const end = editor.value.split("\n", line).join("\n").length;
  editor.focus({ preventScroll: true });
  editor.setSelectionRange(end, end);
  document.getElementById(`line-${line}`)?.scrollIntoView({ block: "center", inline: "start" });
}

/**
 * The field is as large as its text, and scrolls with the numbers and the marks of its lines.
 * @param {Lab} lab
 * @param {string} text
 * @param {Set<number>} wrong
 */
function code(lab, text, wrong) {
  const lines = text.split("\n");
  function play() {
    clearTimeout(timer);
    lab.change();
  }
  /** @param {Event} event */
  function oninput(event) {
    lab.type(lab.textKey, valueIn(event));
    clearTimeout(timer);
    timer = setTimeout(play, PAUSE);
    lab.redraw();
  }
  const editor = h("textarea", {
    ...tied(lab, lab.textKey),
    "aria-label": "The game's text",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
    style: `--lines: ${lines.length + 1}; --letters: ${lines.reduce((most, line) => Math.max(most, line.length), 0) + 4}`,
    value: text,
    oninput,
    onblur: () => queueMicrotask(play),
  });
  const marks = [...wrong].map((line) =>
    h("div.wrong-line", { key: line, id: `line-${line}`, style: `--line-number: ${line}` }),
  );
  const numbers = h("pre.numbers", { "aria-hidden": true }, lines.map((_, place) => place + 1).join("\n"));
  return h("div.code", {}, h("div.sheet", {}, numbers, editor, marks));
}

/** @param {Lab} lab */
export function writingPanel(lab) {
  const { source, forms } = lab.view;
  const key = lab.textKey;
  const text = lab.drafts.get(key) ?? source.text;
  const mistakes = lab.messageFor(key).split("\n").filter(Boolean);
  const lineOf = (/** @type {string} */ mistake) => Number(/^Line (\d+): /.exec(mistake)?.[1] ?? 0);
  const told = mistakes.map((mistake) =>
    lineOf(mistake)
      ? button(mistake, () => goTo(document.getElementById(idOf(key)), lineOf(mistake)), { class: "message" })
      : h("p.message", {}, mistake),
  );
  const revert = button(
    "Go back to the last text that worked",
    () => confirm("What you have typed since then will be lost.") && lab.abandon(key),
    { class: "link" },
  );
  const stock =
    "This game has no [[steps]], so it plays the stock duel. For dice of your own, start from one that has: ";
  return [
    text.includes("[[steps]]")
      ? h("p.small", {}, "This text is the whole game. The odds follow it as you type.")
      : h("p.small", {}, stock, button("see the gallery", showGallery, { class: "link", disabled: lab.offline })),
    code(lab, text, new Set(mistakes.map(lineOf).filter(Boolean))),
    h(
      "div.mistakes",
      { id: `${idOf(key)}-message`, role: "status" },
      told,
      lab.refused.has(key) && revert,
      !mistakes.length && source.cautions.map((caution) => h("p.note", {}, caution)),
    ),
    forms.edits.length > 0 &&
      h("p.small.edited", {}, "The edits below are not in this text, and win over it. Save writes them in."),
    glossary("How to write stats and steps", LANGUAGE),
  ];
}
