/** Opening another game: one of the gallery, or a file. */

/** @import { Lab } from "./lab.js" */
import { button, h } from "./dom.js";
import { FROM_DISK } from "./keys.js";

export function showGallery() {
  document.querySelector("dialog")?.showModal();
}

function close() {
  document.querySelector("dialog")?.close();
}

/**
 * A file that has mistakes opens in the editor, where they can be mended.
 * @param {Lab} lab
 * @param {HTMLInputElement} input
 */
async function openFile(lab, input) {
  const [file] = input.files ?? [];
  if (!file) return;
  close();
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    lab.leaveThisGame();
    lab.draft.set(text.replace(/\r\n?/g, "\n"), FROM_DISK);
  } catch {
    return lab.say(`${file.name} could not be read as text. The lab opens a balance.toml that is saved as UTF-8.`);
  } finally {
    input.value = "";
  }
  lab.change();
  await lab.takeInWhatIsTyped();
  if (lab.refused.has(FROM_DISK)) lab.tab = "write";
  lab.redraw();
}

/** @param {Lab} lab */
export function galleryDialog(lab) {
  /** @param {PageData["gallery"][number]} game */
  function entry({ value, label, about }) {
    function onclick() {
      close();
      lab.leaveThisGame();
      lab.change(["open game", value]);
    }
    return h("button", { type: "button", onclick, "data-game": value }, h("b", {}, label), h("span.small", {}, about));
  }
  const onchange = (/** @type {Event} */ event) => openFile(lab, /** @type {HTMLInputElement} */ (event.target));
  return h(
    "dialog",
    { "aria-labelledby": "gallery-title" },
    h("div.card-head", {}, h("h2", { id: "gallery-title" }, "Open a game"), h("div.tools", {}, button("Close", close))),
    h("p.small", {}, "Back returns to the game that is open now."),
    h("label.file", {}, h("b", {}, "Your own balance.toml"), h("input", { id: "file", type: "file", onchange })),
    h("div.gallery", {}, lab.data.gallery.map(entry)),
  );
}
