/** Which controls a view has, and where. */

/** The keys under which the engine speaks of the heatmap. */
export const MAP_KEYS = ["x", "xs", "y", "ys", "show", "map"];

/** The keys of the problems that belong to one card of results, and do not hold up the odds. */
export const RESULT_KEYS = [...MAP_KEYS, "feel", "standings", "choices", "armoury", "fit", "warband", "warband-fit"];

/** The keys of the game's text: as it is rewritten, and as a file gives it. */
export const [TEXT, FROM_DISK] = ["toml", "file"];

/** @param {string} key */
export function isText(key) {
  return key === TEXT || key === FROM_DISK;
}

/**
 * Whether it holds the name of gear to be added, which counts for nothing until Add is pressed.
 * @param {string} key
 */
export function isName(key) {
  return key.startsWith("add ");
}

/** @param {{ controls: Control[] }[]} forms */
function keysOf(forms) {
  return forms.flatMap(({ controls }) => controls.map(({ key }) => key));
}

/**
 * @param {Forms} forms
 * @returns {Map<string, string[]>} The keys of the controls in each tab.
 */
export function keysByTab({ sides, gear, rules, effort }) {
  const members = sides.flatMap((side) => side.members);
  const lines = members.flatMap(({ key, count }) => [count.key, `${key} text`]);
  const tabs = new Map([["sides", [...sides.map(({ key }) => key), ...lines, ...keysOf([...sides, ...members])]]]);
  for (const { key, items } of gear) tabs.set(key, [`add ${key}`, ...keysOf(items)]);
  return tabs.set("rules", keysOf([...rules, { controls: effort }])).set("write", [TEXT, FROM_DISK]);
}

/** @param {Forms} forms */
export function keysInTabs(forms) {
  return new Set([...keysByTab(forms).values()].flat());
}
