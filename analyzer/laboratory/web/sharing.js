/** Taking things out of the lab: a link, the game's text, and files. */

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
 * A link that the page doubts, or could not open, is passed on as it came. Its next reader is then warned too.
 * @param {Lab} lab
 * @returns {Promise<Taken>}
 */
async function link(lab) {
  await lab.takeInWhatIsTyped();
  if (lab.refusal || lab.draft.typed) return { text: "", note: `A link would lack what you typed. ${lab.refusal}` };
  const address = lab.offline && lab.linkIsElsewhere ? lab.address.value : lab.view.address;
  if (address !== lab.address.value) lab.address.replace(address);
  const notes = [
    lab.view.doubt && "It is the link that you opened, and carries the same warning.",
    location.protocol === "file:" && "Elsewhere, put its part from the # on after the file's own address.",
  ];
  return { text: new URL(`#${address}`, location.href).href, note: notes.filter(Boolean).join(" ") };
}

/**
 * Nothing keeps the text from being saved, so that no work is lost.
 * @param {Lab} lab
 * @returns {Promise<Taken>}
 */
async function toml(lab) {
  await lab.takeInWhatIsTyped();
  const { file, heading } = lab.view.source;
  const draft = lab.draft.typed?.text;
  if (draft !== undefined) {
    const hasHeading = draft.startsWith(heading.slice(0, heading.indexOf("\n")));
    return { text: hasHeading ? draft : heading + draft, note: "It is the text as it stands, with its mistakes." };
  }
  return { text: file, note: lab.refusal && `It lacks one value that you typed. ${lab.refusal}.` };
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
  return copy(lab, link(lab), { done: "The link is copied.", withheld });
}

/** @param {Lab} lab */
export function copyToml(lab) {
  const withheld = "The browser withholds the clipboard, so use Save.";
  return copy(lab, toml(lab), { done: "The game is copied.", withheld });
}

/** @param {Lab} lab */
export async function saveToml(lab) {
  const { text, note } = await toml(lab);
  download("balance.toml", text);
  lab.say(`The game is saved as balance.toml. ${note}`);
}
