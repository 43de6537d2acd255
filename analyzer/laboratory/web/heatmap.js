/** The heatmap: the choice of its axes, and its cells, each of which leads to its own matchup. */

/** @import { Lab } from "./lab.js" */
import { card, isStale } from "./card.js";
import { colourOf, STOPS } from "./colours.js";
import { button, h, idOf } from "./dom.js";
import { message, optionOf, select, textInput } from "./inputs.js";
import { MAP_KEYS } from "./keys.js";
import { picture } from "./picture.js";
import { download, forSpreadsheets } from "./sharing.js";

/** Labels that take more than this stand upright. */
const MOST_LETTERS_ACROSS = 42;
const ARROWS = new Map([
  ["ArrowLeft", { across: -1, up: 0 }],
  ["ArrowRight", { across: 1, up: 0 }],
  ["ArrowUp", { across: 0, up: 1 }],
  ["ArrowDown", { across: 0, up: -1 }],
]);

/**
 * A value from a link that is none of the options still shows.
 * @param {Lab} lab
 * @param {string} key
 * @param {string} value
 * @param {OptionGroup[]} groups
 */
function groupedSelect(lab, key, value, groups) {
  const known = groups.some(({ options }) => options.some((option) => option.value === value));
  const optgroups = groups.map(({ label, options }) => h("optgroup", { label }, options.map(optionOf)));
  return select(lab, key, value, [...optgroups, !known && optionOf({ value, label: value })]);
}

/** @param {Lab} lab */
function axesForm(lab) {
  const { axes, paths, show, columns } = lab.view.forms.heatmap;
  const all = lab.open.has("every path");
  const rows = axes.map(({ key, path, values, auto }) => {
    const offered = paths
      .map(({ label, options }) => ({
        label,
        options: options.filter((one) => all || one.useful || one.value === path),
      }))
      .filter(({ options }) => options.length);
    const label = key === "x" ? "Across" : "Up";
    return h(
      "div.axis",
      { key },
      h("label", { for: idOf(key) }, label),
      groupedSelect(lab, key, path, offered),
      textInput(lab, `${key}s`, values, {
        placeholder: auto,
        "aria-label": `Values ${label.toLowerCase()}`,
        title: "Values, as in 1..8, 30..90..10 or knife,axe",
      }),
    );
  });
  const every = button(all ? "List fewer settings" : "List every setting", () => lab.toggle("every path"), {
    class: "link",
  });
  const shown = h(
    "div.axis",
    {},
    h("label", { for: idOf("show") }, "Show"),
    groupedSelect(lab, "show", show, columns),
    every,
  );
  return h(
    "div.axes",
    {},
    rows,
    shown,
    MAP_KEYS.map((key) => message(lab, key)),
  );
}

/**
 * @param {Lab} lab
 * @param {Heatmap} map
 * @param {number} across
 * @param {number} up
 */
function cellAt(lab, { x, y, cells, scale }, across, up) {
  const cell = cells[across * y.values.length + up];
  const [xValue = "", yValue = ""] = [x.values[across], y.values[up]];
  const told = `${x.label} ${xValue}, ${y.label} ${yValue}: ${cell?.told ?? "not worked out yet"}`;
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const move = ARROWS.get(event.key);
    if (!move) return;
    event.preventDefault();
    document.getElementById(`cell-${across + move.across}-${up + move.up}`)?.focus();
  }
  function go() {
    if (!lab.offline) lab.change(["cell", JSON.stringify({ [x.key]: xValue, [y.key]: yValue })]);
  }
  const props = {
    id: `cell-${across}-${up}`,
    style: cell && `background: ${colourOf(scale, cell.shade)}`,
    title: told,
    tabindex: across === Math.max(x.here, 0) && up === Math.max(y.here, 0) ? 0 : -1,
    "aria-label": told,
    "aria-current": across === x.here && up === y.here,
    onkeydown,
  };
  return h("td", {}, button(cell?.text ?? "", go, props));
}

/**
 * @param {Lab} lab
 * @param {Heatmap} map
 */
function plot(lab, map) {
  const { x, y, ends, scale } = map;
  const rows = y.values.map((value, up) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, value),
      x.values.map((_, across) => cellAt(lab, map, across, up)),
    ),
  );
  const crowded = x.values.length * Math.max(...x.values.map((value) => value.length)) > MOST_LETTERS_ACROSS;
  const heads = x.values.map((value) => h("th", { scope: "col" }, h("span", {}, value)));
  const foot = h("tr", { class: crowded && "upright" }, h("td"), heads);
  const table = h(
    "table.cells",
    { "aria-label": map.title, style: `--across: ${x.values.length}` },
    h("tbody", {}, rows.reverse()),
    h("tfoot", {}, foot),
  );
  const [low, high] = ends;
  const ramp = h("i", { style: `background: linear-gradient(to right, ${STOPS[scale].join(", ")})` });
  return [
    h("div.plot", {}, h("p.y-label", {}, y.label), h("div.scroll", {}, table), h("p.x-label", {}, x.label)),
    h("p.small.legend", {}, h("span", {}, map.title), h("span.ramp", {}, low, ramp, high)),
    h("p.small", {}, lab.offline ? map.method : `${map.method} Choose a cell to go to its matchup.`),
    ...map.notes.map((note) => h("p.note", {}, note)),
  ];
}

/**
 * The press may have ended the typing of a value, so the map for that is waited for.
 * @param {Lab} lab
 * @param {(map: Heatmap) => unknown} save
 */
async function whenDrawn(lab, save) {
  await lab.takeInWhatIsTyped();
  await lab.until(() => !lab.working || Boolean(!lab.stale.has("map") && lab.view.map?.whole));
  const { map } = lab.view;
  if (!map?.whole) return lab.say("Nothing was saved, as the map has not been worked out.");
  if (isStale(lab, "map")) lab.say("The map is saved as it is shown, which is without the last change.");
  save(map);
}

/** @param {Lab} lab */
export function heatmapCard(lab) {
  const { map } = lab.view;
  const csv = (/** @type {Heatmap} */ whole) => download("heatmap.csv", forSpreadsheets(whole.csv));
  const png = async (/** @type {Heatmap} */ whole) => download("heatmap.png", await picture(whole));
  const tools = map
    ? [button("Save CSV", () => whenDrawn(lab, csv)), button("Save picture", () => whenDrawn(lab, png))]
    : [button("Draw it", () => lab.resume(), { disabled: lab.offline })];
  const stale = isStale(lab, "map");
  return card({ id: "heatmap", title: "What if?", stale, tools, form: axesForm(lab) }, map && plot(lab, map));
}
