/** Taking things out of the lab: a link, the config, and files. */

/** @import { Lab } from "./lab.js" */

/**
 * @param {string} name
 * @param {Blob | string | null} content
 */
export function download(name, content) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content ?? ""]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Without a byte order mark, a spreadsheet garbles names that are not ASCII.
 * @param {string} csv
 */
export function forSpreadsheets(csv) {
  return /\P{ASCII}/u.test(csv) ? `\ufeff${csv}` : csv;
}

/** @typedef {{ text: string, note: string }} Taken If there is no text, the note says why. */

/**
 * @param {Lab} lab
 * @returns {Promise<Taken>}
 */
async function link(lab) {
  lab.change();
  if (!(await lab.answered())) return { text: "", note: "The last edit has not been made." };
  if (lab.refusal) return { text: "", note: `A link would lack what you typed. ${lab.refusal}` };
  const onFile = "Elsewhere, put its part from the # on after the file's own address.";
  return {
    text: new URL(`#${lab.view.address}`, location.href).href,
    note: location.protocol === "file:" ? onFile : "",
  };
}

/**
 * A text that has mistakes is given as it stands, so that no work is lost.
 * @param {Lab} lab
 * @returns {Promise<Taken>}
 */
async function toml(lab) {
  if (!lab.offline && (lab.drafts.size || lab.working || !lab.view.toml)) lab.change(["export", ""]);
  const answered = await lab.answered();
  const draft = lab.drafts.get(lab.textKey);
  if (draft)
    return { text: draft, note: "It is the text as it stands, with its mistakes, and without the forms' edits." };
  if (answered && lab.view.toml && !lab.refusal) return { text: lab.view.toml, note: "" };
  const [problem = "The engine has not answered."] = Object.values(lab.view.problems);
  return { text: "", note: lab.refusal || problem };
}

/**
 * Safari lends the clipboard only during the press, so it is handed the promise of the text.
 * A browser may also withhold it, as on a plain http host.
 * @param {Lab} lab
 * @param {Promise<Taken>} taken
 * @param {{ done: string, withheld: string }} words
 */
async function copy(lab, taken, { done, withheld }) {
  lab.say("");
  const blob = taken.then(({ text }) =>
    text ? new Blob([text], { type: "text/plain" }) : Promise.reject(new Error()),
  );
  blob.catch(() => null);
  let copied = true;
  try {
    // eslint-disable-next-line no-restricted-properties -- The rule is about document.write.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  } catch {
    copied = false;
  }
  const { text, note } = await taken;
  lab.say(text && copied ? `${done} ${note}` : `Nothing was copied. ${text ? withheld : note}`);
}

/** @param {Lab} lab */
export function copyLink(lab) {
  const withheld = "The browser withholds the clipboard, so copy the link from the address bar.";
  const taken = link(lab).then((found) => {
    if (found.text && lab.address.value !== lab.view.address && !lab.offline) lab.address.set(lab.view.address, true);
    return found;
  });
  return copy(lab, taken, { done: "The link is copied.", withheld });
}

/** @param {Lab} lab */
export function copyToml(lab) {
  const withheld = "The browser withholds the clipboard, so use Save.";
  return copy(lab, toml(lab), { done: "The game is copied.", withheld });
}

/** @param {Lab} lab */
export async function saveToml(lab) {
  const { text, note } = await toml(lab);
  if (text) download("balance.toml", text);
  lab.say(text ? `The game is saved as balance.toml. ${note}` : `Nothing was saved. ${note}`);
}
