/** The tabs in which the question is built, and under them the list of what has changed in the game. */

/** @import { Lab } from "./lab.js" */
import { form } from "./controls.js";
import { button, h, idOf, once } from "./dom.js";
import { gearPanel } from "./gear.js";
import { keysByTab } from "./keys.js";
import { sidesPanel } from "./sides.js";
import { writingPanel } from "./writing.js";

/** @param {Lab} lab */
function rulesPanel(lab) {
  const { rules, effort, origins } = lab.view.forms;
  const groups = [...rules, { key: "effort", title: "Simulation", controls: effort }];
  const sections = groups.map(({ key, title, controls }) =>
    h("section.rules", { key }, h("h3", {}, title), form(lab, `rules ${key}`, controls)),
  );
  return [...sections, h("p.small", {}, origins)];
}

/** @param {Lab} lab */
function tabsOf(lab) {
  const keys = keysByTab(lab.view.forms);
  const tabs = [
    { key: "sides", title: "Sides", panel: () => sidesPanel(lab) },
    ...lab.view.forms.gear.map((one) => ({ key: one.key, title: one.title, panel: () => gearPanel(lab, one) })),
    { key: "rules", title: "Rules", panel: () => rulesPanel(lab) },
    { key: "write", title: "Write", panel: () => writingPanel(lab) },
  ];
  return tabs.map((tab) => ({ ...tab, keys: keys.get(tab.key) ?? [] }));
}

/**
 * @param {Lab} lab
 * @param {string} key
 * @returns {(() => void) | null} What leads to the key's control, if it has one.
 */
export function wayTo(lab, key) {
  const tab = tabsOf(lab).find(({ keys }) => keys.includes(key))?.key;
  if (!tab && !["game", "story"].includes(key)) return null;
  return () => {
    lab.tab = tab ?? lab.tab;
    lab.redraw();
    document.getElementById(idOf(key))?.focus();
  };
}

/** @param {Lab} lab */
function editList(lab) {
  const { edits } = lab.view.forms;
  const disabled = lab.offline;
  const chips = edits.map(({ key, text }) =>
    h(
      "li",
      { key },
      button(
        text,
        once(() => lab.change(["undo one", key])),
        { class: "chip", disabled, "aria-label": `Undo ${text}` },
      ),
    ),
  );
  const undoAll = button("Undo all", () => lab.change(["undo all", ""]), { class: "link", disabled });
  const head = h("div.card-head", {}, h("h3", {}, "Edits to the game"), undoAll);
  return edits.length > 0 && h("section.edits", { id: "edits" }, head, h("ul", {}, chips));
}

/** @param {Lab} lab */
export function editor(lab) {
  const tabs = tabsOf(lab);
  const chosen = Math.max(
    tabs.findIndex(({ key }) => key === lab.tab),
    0,
  );
  /** @param {number} place */
  function choose(place) {
    lab.tab = tabs.at(place % tabs.length)?.key ?? lab.tab;
    lab.redraw();
    document.getElementById(`tab-${lab.tab}`)?.focus();
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "ArrowLeft") choose(chosen - 1);
    if (event.key === "ArrowRight") choose(chosen + 1);
  }
  const heads = tabs.map(({ key, title, keys }, place) =>
    button(title, () => choose(place), {
      key,
      id: `tab-${key}`,
      role: "tab",
      class: keys.some((one) => lab.messageFor(one)) && "troubled",
      tabindex: place === chosen ? 0 : -1,
      "aria-selected": place === chosen,
      "aria-controls": "panel",
    }),
  );
  const tab = tabs[chosen];
  return h(
    "section.card.editor",
    { "aria-label": "The sides and the rules" },
    h("div.tabs", { role: "tablist", onkeydown }, heads),
    h(
      "div.panel",
      { key: tab?.key, id: "panel", role: "tabpanel", "aria-labelledby": `tab-${tab?.key}` },
      tab?.panel(),
    ),
    editList(lab),
  );
}
