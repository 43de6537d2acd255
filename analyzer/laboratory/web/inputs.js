/** Inputs that are tied to one key of the state, and show the library's message about it. */

/** @import { Lab } from "./lab.js" */
/** @import { Maybe } from "./dom.js" */
import { button, h, idOf, once, valueIn } from "./dom.js";

/**
 * @param {Lab} lab
 * @param {string} key
 */
export function tied(lab, key) {
  const wrong = Boolean(lab.messageFor(key));
  return {
    id: idOf(key),
    disabled: lab.offline,
    "aria-invalid": wrong,
    "aria-describedby": wrong ? `${idOf(key)}-message` : null,
  };
}

/**
 * @param {Lab} lab
 * @param {string} key
 */
export function message(lab, key) {
  const text = lab.messageFor(key);
  return text ? h("p.message", { key: `message ${key}`, id: `${idOf(key)}-message`, role: "alert" }, text) : null;
}

/**
 * Enter or leaving it makes the change, and Escape abandons it.
 * @param {Lab} lab
 * @param {string} key
 * @param {string} value
 * @param {Record<string, any>} props
 */
export function textInput(lab, key, value, props = {}) {
  return h("input", {
    ...tied(lab, key),
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    value: lab.pending.get(key) ?? value,
    oninput: (/** @type {Event} */ event) => lab.type(key, valueIn(event)),
    onchange: () => lab.change(),
    onblur: () => lab.pending.has(key) && lab.change(),
    onkeyup: (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && lab.abandon(key),
    ...props,
  });
}

/** @param {Labelled} option */
export function optionOf({ value, label }) {
  return h("option", { value }, label);
}

/**
 * @param {Lab} lab
 * @param {string} key
 * @param {string} value
 * @param {Maybe[]} options
 */
export function select(lab, key, value, options) {
  const onchange = (/** @type {Event} */ event) => lab.change([key, valueIn(event)]);
  return h("select", { ...tied(lab, key), value: lab.pending.get(key) ?? value, onchange }, options);
}

/**
 * A button that unfolds what can be added. In a menu of the browser's, each arrow key would add something.
 * @param {Lab} lab
 * @param {string} key
 * @param {{ label: string, told: string, options: Labelled[] }} list `told` names the button for a screen reader.
 * @param {(value: string) => void} add
 */
export function adder(lab, key, { label, told, options }, add) {
  const list = `adding ${key}`;
  const open = lab.open.has(list);
  function close() {
    lab.toggle(list);
    document.getElementById(idOf(key))?.focus();
  }
  /** @param {Labelled} option */
  function choice({ value, label }) {
    const onclick = once(() => {
      add(value);
      close();
    });
    return button(label, onclick, { "data-value": value });
  }
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key !== "Escape" || close();
  const props = { ...tied(lab, key), key: "adder", class: "adder", "aria-label": told, "aria-expanded": open };
  return [
    button(label, () => lab.toggle(list), { ...props, disabled: lab.offline || !options.length }),
    open && h("div.additions", { role: "group", "aria-label": told, onkeydown }, options.map(choice)),
  ];
}
