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
  ['repeat = "me.hits"', "in a step: it is played again for as long as this holds for either fighter"],
  ["if, elif, else, for, while", "as in Python, with for NAME in range(N)"],
  ['choose("parry")', 'the fighter decides, yes or no, and plays best. choose("NAME", LOW, HIGH) picks a number.'],
  ["+ - * // %", "whole numbers, also with min, max, abs, comparisons, and, or, not"],
  ["d20, 2d6", "a fresh roll each time"],
  ["roll(N, SIDES)", "a pool of dice, with reroll=K, explode=K or compound=K if you like"],
  ["count(pool >= 5)", "reads a pool, as do sum(pool), highest(pool, K) and lowest(pool, K)"],
  ["[dice]", 'dice of your own, by their faces, as in fate = [-1, 0, 1] or red = ["", "hit", "hit hit"]'],
  ["roll(2, red) + roll(1, blue)", 'one pool of several kinds of dice. count(pool, "hit") counts a symbol.'],
  ["matches(pool)", "the most dice that show the same number. count(3 <= pool <= 4) counts a range."],
  ["first", "whether it is round 1. There are also me.lost, me.charging, me.surprised and me.helpers."],
  ['event("NAME")', "counts how often this line is reached in the opening exchange"],
];

let timer = 0;

/** Where the reader was in the text. The editor is made anew each time that its tab is chosen. */
const place = { top: 0, left: 0, start: 0, end: 0 };

/** @param {HTMLElement} frame */
function goBackToThePlace(frame) {
  frame.querySelector("textarea")?.setSelectionRange(place.start, place.end);
  frame.scrollTo(place.left, place.top);
}

/**
 * A new line starts with the indent of the last, and with one more after `if …:` and its like.
 * @param {InputEvent} event
 */
function keepIndent(event) {
  if (event.inputType !== "insertLineBreak") return;
  const { value, selectionStart } = /** @type {HTMLTextAreaElement} */ (event.target);
  const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
  const opensABlock = /^\s*(if|elif|else|for|while)\b.*:\s*$/.test(line);
  const indent = line.slice(0, line.length - line.trimStart().length) + (opensABlock ? "    " : "");
  if (!indent) return;
  event.preventDefault();
  document.execCommand("insertText", false, `\n${indent}`); // No other way leaves Ctrl+Z working.
}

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
    lab.draft.set(valueIn(event));
    clearTimeout(timer);
    timer = setTimeout(play, PAUSE);
    lab.redraw();
  }
  /** @param {FocusEvent} event */
  function onblur(event) {
    const { selectionStart, selectionEnd } = /** @type {HTMLTextAreaElement} */ (event.target);
    Object.assign(place, { start: selectionStart, end: selectionEnd });
    queueMicrotask(play);
  }
  /** @param {Event} event */
  function onscroll(event) {
    const { scrollTop, scrollLeft } = /** @type {HTMLElement} */ (event.target);
    Object.assign(place, { top: scrollTop, left: scrollLeft });
  }
  const editor = h("textarea", {
    ...tied(lab, lab.draft.key),
    "aria-label": "The game's text",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
    style: `--lines: ${lines.length + 1}; --letters: ${lines.reduce((most, line) => Math.max(most, line.length), 0) + 4}`,
    value: text,
    oninput,
    onbeforeinput: keepIndent,
    onblur,
  });
  const marks = [...wrong].map((line) =>
    h("div.wrong-line", { key: line, id: `line-${line}`, style: `--line-number: ${line}` }),
  );
  const numbers = h("pre.numbers", { "aria-hidden": true }, lines.map((_, index) => index + 1).join("\n"));
  return h("div.code", { onscroll, whenMade: goBackToThePlace }, h("div.sheet", {}, numbers, editor, marks));
}

/** @param {Lab} lab */
function leftBehind(lab) {
  const { left } = lab.draft;
  if (!left) return null;
  const bringBack = () => {
    lab.draft.set(left.text, left.key);
    lab.draft.discardLeft();
    lab.change();
  };
  const discard = () => {
    lab.draft.discardLeft();
    lab.redraw();
  };
  return h(
    "p.small.note",
    {},
    "You left a text that had a mistake. ",
    button("Bring it back", bringBack, { class: "link", disabled: lab.offline }),
    " or ",
    button("discard it", discard, { class: "link" }),
  );
}

/** @param {Lab} lab */
export function writingPanel(lab) {
  const { source } = lab.view;
  const { key, typed } = lab.draft;
  const text = typed?.text ?? source.text;
  const mistakes = lab.messagesFor(key);
  const told = mistakes.map(({ text: mistake, line }) =>
    line
      ? button(mistake, () => goTo(document.getElementById(idOf(key)), line), { class: "message" })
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
    leftBehind(lab),
    text.includes("[[steps]]")
      ? h("p.small", {}, "This text is the whole game. The odds follow it as you type, and the forms write into it.")
      : h("p.small", {}, stock, button("see the gallery", showGallery, { class: "link", disabled: lab.offline })),
    code(lab, text, new Set(mistakes.flatMap(({ line }) => line ?? []))),
    h(
      "div.mistakes",
      { id: `${idOf(key)}-message`, role: "status" },
      told,
      typed && (lab.refused.has(key) || Boolean(lab.failure)) && revert,
      !mistakes.length && source.cautions.map((caution) => h("p.note", {}, caution)),
    ),
    glossary("How to write stats and steps", LANGUAGE),
  ];
}
