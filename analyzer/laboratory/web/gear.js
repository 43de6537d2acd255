/** One section of gear: its items, each of which unfolds into a form, and a way to add another. */

/** @import { Lab } from "./lab.js" */
import { form } from "./controls.js";
import { button, h, idOf, once } from "./dom.js";
import { message, textInput } from "./inputs.js";

/**
 * @param {Lab} lab
 * @param {Item} item
 */
function itemRow(lab, { key, name, summary, edited, added, controls }) {
  // What is new since the game was opened starts unfolded, and the rest folded.
  const open = lab.open.has(key) !== added || controls.some((control) => lab.messageFor(control.key));
  const undo = button(
    added ? `Remove ${name}` : `Undo the edits to ${name}`,
    once(() => lab.change(["undo one", key])),
    {
      class: "link undo",
      disabled: lab.offline,
    },
  );
  return h(
    "li.item",
    { key, id: `item-${idOf(key)}` },
    h(
      "button.item-head",
      { type: "button", "aria-expanded": open, onclick: () => lab.toggle(key) },
      h("span.item-name", {}, name),
      edited && h("span.origin.edited", {}, added ? "new" : "edited"),
      h("span.item-summary", {}, summary),
    ),
    open && h("div.item-body", {}, form(lab, key, controls), edited && undo),
  );
}

/**
 * @param {Lab} lab
 * @param {GearForm} section
 */
function nameForm(lab, section) {
  const key = `add ${section.key}`;
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const known = new Set(section.items.map((item) => item.key));
    lab.change([key, lab.pending.get(key) ?? ""]);
    await lab.takeInWhatIsTyped();
    const added = lab.view.forms.gear
      .find((one) => one.key === section.key)
      ?.items.find((item) => !known.has(item.key));
    const row = added && document.getElementById(`item-${idOf(added.key)}`);
    row?.querySelector("button")?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }
  return h(
    "form.add",
    { key, onsubmit },
    h("label", { for: idOf(key) }, `New ${section.noun}`),
    textInput(lab, key, "", { placeholder: "Its name", onchange: null }),
    h("button", { type: "submit", disabled: lab.offline }, "Add"),
    message(lab, key),
  );
}

/**
 * @param {Lab} lab
 * @param {GearForm} section
 */
export function gearPanel(lab, section) {
  const items = section.items.map((item) => itemRow(lab, item));
  const none = `This game has no ${section.key} yet. Add one, set what it does, and give it to a side.`;
  return [items.length ? h("ul.items", {}, items) : h("p.empty", {}, none), nameForm(lab, section)];
}
