/** The control for each kind of setting, and a form of them. */

/** @import { Lab } from "./lab.js" */
import { button, h, idOf, once } from "./dom.js";
import { adder, message, optionOf, select, textInput, tied } from "./inputs.js";

/** @typedef {(lab: Lab, control: Control) => import("./dom.js").Tag} Widget */

const PLAIN_WORDS = new Map([
  ["true", "yes"],
  ["false", "no"],
]);

/** @type {Widget} */
export function number(lab, { key, label, value, inForce, low = 0, high = 0, step = 1 }) {
  /** @param {number} direction */
  function move(direction) {
    const now = Number.parseInt(lab.pending.get(key) || (inForce ?? value), 10);
    const next = Number.isNaN(now) ? 0 : now + direction * step;
    lab.change([key, String(Math.min(Math.max(next, low), high))]);
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    move(event.key === "ArrowUp" ? 1 : -1);
  }
  // The arrow keys do what the two buttons do, so those take no turn at Tab.
  const aside = { tabindex: -1, disabled: lab.offline };
  return h(
    "div.stepper",
    {},
    button("−", () => move(-1), { ...aside, "aria-label": `Lower ${label}` }),
    textInput(lab, key, inForce ? "" : value, {
      onkeydown,
      placeholder: inForce && `${inForce} (${value})`,
      inputmode: low < 0 ? null : "numeric",
    }),
    button("+", () => move(1), { ...aside, "aria-label": `Raise ${label}` }),
  );
}

/** @type {Widget} */
function flag(lab, { key, value }) {
  const checked = (lab.pending.get(key) ?? value) === "true";
  const onchange = () => lab.change([key, String(!checked)]);
  return h("input.switch", { ...tied(lab, key), type: "checkbox", role: "switch", checked, onchange });
}

/** @type {Widget} */
function menu(lab, { key, value, inForce, options = [] }) {
  const plain = (/** @type {string} */ word) => PLAIN_WORDS.get(word) ?? word;
  const label = (/** @type {string} */ option) =>
    inForce && option === value ? `${plain(inForce)} (${value})` : plain(option);
  return select(
    lab,
    key,
    value,
    options.map((option) => optionOf({ value: option, label: label(option) })),
  );
}

/** @type {Widget} */
function choice(lab, { key, label, value, meanings = [], takesTable }) {
  const chosen = lab.pending.get(key) ?? value;
  const listed = meanings.some((meaning) => meaning.value === value);
  const radios = meanings.map((meaning) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: idOf(key),
        value: meaning.value,
        checked: meaning.value === chosen,
        disabled: lab.offline,
        onchange: () => lab.change([key, meaning.value]),
      }),
      h("span", {}, h("b", {}, meaning.value), ` ${meaning.label}`),
    ),
  );
  const typed = listed && meanings.some((meaning) => meaning.value === chosen) ? "" : chosen;
  const placeholder = "Or chances by Strength less Body: -1:0.3, 0:0.5, 1:0.75";
  const table = takesTable && textInput(lab, key, "", { value: typed, placeholder, title: placeholder });
  return h(
    "div.choices",
    { role: "radiogroup", "aria-label": label, id: !table && idOf(key), tabindex: -1 },
    radios,
    table,
  );
}

/** @type {Widget} */
function names(lab, { key, label, names: held = [], options = [] }) {
  const hold = (/** @type {string[]} */ list) => lab.change([key, list.join("+") || "none"]);
  /** @param {number} place */
  function drop(place) {
    hold(held.toSpliced(place, 1));
    document.getElementById(idOf(key))?.focus();
  }
  const chips = held.map((name, place) =>
    button(
      name,
      once(() => drop(place)),
      { class: "chip", disabled: lab.offline, "aria-label": `Take ${name} off ${label}` },
    ),
  );
  const list = {
    label: "Add…",
    told: `Add to ${label}`,
    options: options.map((name) => ({ value: name, label: name })),
  };
  return h(
    "div.names",
    {},
    chips,
    adder(lab, key, list, (name) => hold([...held, name])),
  );
}

/** @type {Widget} */
function text(lab, { key, value, placeholder, options = [] }) {
  const list = `${idOf(key)}-examples`;
  const examples = options.map((option) => h("option", { value: option }));
  return h("div", {}, textInput(lab, key, value, { list, placeholder }), h("datalist", { id: list }, examples));
}

const WIDGETS = { number, flag, menu, choice, names, text };

/**
 * @param {string} summary
 * @param {[word: string, meaning: string][]} entries
 */
export function glossary(summary, entries, open = false) {
  const pairs = entries.flatMap(([word, meaning]) => [h("dt", {}, word), h("dd", {}, meaning)]);
  return h("details.glossary", { open }, h("summary", {}, summary), h("dl", {}, pairs));
}

/**
 * @param {Lab} lab
 * @param {Control} control
 * @param {boolean} explained Whether it has a row of its own, with its meaning and its origin.
 */
function field(lab, control, explained) {
  const { key, label, about, takes, origin = "", widget, hints = [], glossary: words = [] } = control;
  const wide =
    widget === "names" || widget === "choice" || words.length > 0 || (widget === "text" && takes.length > 30);
  const classes = [explained && "row", wide && "wide", origin === "edited" && "edited"].filter(Boolean).join(" ");
  return h(
    "div.field",
    { key, class: classes, title: explained ? null : about },
    h(
      "div.caption",
      {},
      h("label", { for: idOf(key) }, label),
      h("span.origin", { class: origin }, origin),
      explained && h("p.about", {}, about),
    ),
    WIDGETS[widget](lab, control),
    hints.map((hint) => h("p.about", {}, hint)),
    words.length > 0 && glossary("The words that it takes", words, !hints.length),
  );
}

/**
 * The main controls, and the others on demand. One that has shown stays, so that it cannot vanish under the hand.
 * @param {Lab} lab
 * @param {string} key
 * @param {Control[]} controls
 */
export function form(lab, key, controls) {
  const all = lab.open.has(`more ${key}`);
  const inUse = (/** @type {Control} */ one) =>
    one.main || lab.messageFor(one.key) || document.activeElement?.id === idOf(one.key);
  const others = controls.filter((one) => !inUse(one)).length;
  const shown = controls.filter((one) => all || inUse(one));
  const inOrder = [...shown.filter(({ compact }) => compact), ...shown.filter(({ compact }) => !compact)];
  const fields = inOrder.flatMap((one) => [field(lab, one, all || !one.compact), message(lab, one.key)]);
  const toggle = button(all ? "Fewer settings" : `${others} more…`, () => lab.toggle(`more ${key}`), {
    class: "link more",
    "aria-expanded": all,
  });
  return h("div.form", { key }, h("div.fields", {}, fields), (others > 0 || all) && toggle);
}
