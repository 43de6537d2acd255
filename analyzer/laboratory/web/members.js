/** The members of a team: a line for each, which unfolds into his form, and a way to add another. */

/** @import { Lab } from "./lab.js" */
import { form, number } from "./controls.js";
import { button, h, idOf, once } from "./dom.js";
import { adder, message, textInput } from "./inputs.js";

/**
 * @param {Lab} lab
 * @param {SideForm} side
 * @param {Member} member
 */
function line(lab, side, { key, count, text, controls }) {
  const open = lab.open.has(key) || controls.some((control) => lab.messageFor(control.key));
  function remove() {
    lab.change([`${key} remove`, text]);
    document.getElementById(idOf(`${side.key} add`))?.focus();
  }
  return h(
    "li.member",
    { key },
    h(
      "div.member-head",
      {},
      h("label.unseen", { for: idOf(count.key) }, `How many of ${text}`),
      number(lab, { ...count, label: `the count of ${text}` }),
      textInput(lab, `${key} text`, text, { "aria-label": `Member of ${side.key.toUpperCase()}, as text` }),
      button("Edit", () => lab.toggle(key), { class: "link", "aria-expanded": open, "aria-label": `Edit ${text}` }),
      button("×", once(remove), {
        class: "remove",
        disabled: lab.offline || side.members.length === 1,
        "aria-label": `Remove ${text}`,
      }),
    ),
    message(lab, count.key),
    message(lab, `${key} text`),
    open && form(lab, key, controls),
  );
}

/**
 * @param {Lab} lab
 * @param {SideForm} side
 */
export function memberList(lab, side) {
  if (!side.members.length) return [];
  const key = `${side.key} add`;
  const list = {
    label: "Add a member…",
    told: `Add a member to ${side.key.toUpperCase()}`,
    options: lab.view.forms.recruits,
  };
  const lines = side.members.map((member) => line(lab, side, member));
  return [
    h("ul.members", {}, lines),
    h(
      "div.names",
      {},
      adder(lab, key, list, (value) => lab.change([key, value])),
    ),
  ];
}
