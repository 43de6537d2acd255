/** The two sides: each as text, as a pick from the roster, and as a form. */

/** @import { Lab } from "./lab.js" */
import { form } from "./controls.js";
import { button, h, idOf, valueIn } from "./dom.js";
import { message, optionOf, textInput } from "./inputs.js";
import { memberList } from "./members.js";

/**
 * @param {Lab} lab
 * @param {SideForm} side
 */
function picker(lab, { key, picked }) {
  const onchange = (/** @type {Event} */ event) => lab.change([key, valueIn(event)]);
  return h(
    "select.picker",
    {
      id: `pick-${key}`,
      "aria-label": `Pick side ${key.toUpperCase()} from the roster`,
      disabled: lab.offline,
      value: picked,
      onchange,
    },
    h("option", { value: "", disabled: true }, "Roster…"),
    lab.view.forms.roster.map((name) => optionOf({ value: name, label: name })),
  );
}

/**
 * @param {Lab} lab
 * @param {SideForm} side
 */
function sideCard(lab, side) {
  const { key, text, controls } = side;
  const letter = key.toUpperCase();
  return h(
    "section.side",
    { key, class: key, "aria-label": `Side ${letter}` },
    h(
      "div.side-head",
      {},
      h("label.badge", { class: key, for: idOf(key) }, letter),
      textInput(lab, key, text, { class: "side-text", "aria-label": `Side ${letter}, as text` }),
      lab.view.forms.roster.length > 0 && picker(lab, side),
    ),
    message(lab, key),
    memberList(lab, side),
    form(lab, key, controls),
  );
}

/** @param {Lab} lab */
export function sidesPanel(lab) {
  const swap = button("⇅ Swap sides", () => lab.change(["swap sides", ""]), {
    class: "link swap",
    disabled: lab.offline,
  });
  const [a, b] = lab.view.forms.sides.map((side) => sideCard(lab, side));
  return [a, swap, b];
}
