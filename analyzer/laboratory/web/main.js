/** Unpacks what the file carries, draws the first finding at once, and starts the engine. */

import { choicesCard, pricesCard } from "./answers.js";
import { h, patch } from "./dom.js";
import { editor } from "./editor.js";
import { membersCard, roundsCard, storyCard } from "./fights.js";
import { galleryDialog } from "./gallery.js";
import { header, notices, progress } from "./header.js";
import { heatmapCard } from "./heatmap.js";
import { Lab } from "./lab.js";
import { glance, oddsCard, outcomesCard } from "./odds.js";
import { feelCard, weaponsCard } from "./rules.js";

/** @param {string} id */
function carried(id) {
  const base64 = document.getElementById(id)?.textContent ?? "";
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** @returns {Promise<PageData>} */
function pageData() {
  const unpacked = new Blob([carried("data")]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).json();
}

/** @param {PageData} data */
function footer({ sources, version }) {
  const from = sources.length ? `, from ${sources.join(", ")}` : "";
  const text = `Made by melee-odds ${version}${from}. The engine runs in this page, and nothing that you type leaves it.`;
  return h("footer.small", {}, text);
}

/** @param {Lab} lab */
function page(lab) {
  const results = [
    oddsCard(lab),
    heatmapCard(lab),
    roundsCard(lab),
    storyCard(lab),
    membersCard(lab),
    choicesCard(lab),
    feelCard(lab),
    pricesCard(lab),
    weaponsCard(lab),
    outcomesCard(lab),
  ];
  return [
    header(lab),
    h(
      "main",
      { class: lab.tab === "write" && "writing", "data-status": lab.status, "data-working": String(lab.working) },
      notices(lab),
      editor(lab),
      h("div.findings", {}, results),
    ),
    footer(lab.data),
    h("div.floating", {}, h("p.toast", { role: "status" }, lab.toast), progress(lab), glance(lab)),
    galleryDialog(lab),
  ];
}

const root = /** @type {HTMLElement} */ (document.getElementById("lab"));
let drawing = false;

function redraw() {
  // Taking away a field that is being typed in fires its change event, in the midst of the drawing.
  if (drawing) return queueMicrotask(redraw);
  drawing = true;
  const wasWrong = document.activeElement?.ariaInvalid === "true";
  try {
    patch(root, page(lab));
  } finally {
    drawing = false;
  }
  // A message that appears under the field in hand could lie just out of sight.
  if (!wasWrong) document.getElementById(`${document.activeElement?.id}-message`)?.scrollIntoView({ block: "nearest" });
  document.title = `${lab.view.odds.names.join(" against ")} · melee-odds lab`;
}

const lab = new Lab(await pageData(), carried("package"), redraw);
addEventListener("popstate", () => lab.followAddress());
addEventListener("beforeunload", (event) => lab.draft.typed && event.preventDefault());
lab.start();
document.getElementById("plain")?.remove();
