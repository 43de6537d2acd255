/** The bar at the top, and the notices under it: what the engine is doing, and why the odds are out of date. */

/** @import { Lab } from "./lab.js" */
/** @import { Maybe } from "./dom.js" */
import { button, h, idOf } from "./dom.js";
import { wayTo } from "./editor.js";
import { showGallery } from "./gallery.js";
import { isName, isText, RESULT_KEYS } from "./keys.js";
import { copyLink, copyToml, saveToml } from "./sharing.js";

/** @param {Lab} lab */
function games(lab) {
  const { forms } = lab.view;
  const chosen = lab.pending.get("game") ?? forms.game;
  const buttons = forms.games.map(({ value, label }) =>
    button(label, () => lab.change(["game", value]), {
      id: value === chosen ? idOf("game") : null,
      disabled: lab.offline,
      "aria-pressed": value === chosen,
    }),
  );
  return h("div.games", { role: "group", "aria-label": "Game" }, buttons);
}

/** @param {Lab} lab */
function status(lab) {
  const text = { loading: "Loading the engine…", live: "Live", offline: "No engine" }[lab.status];
  return h("p.status", { class: lab.status, role: "status" }, text);
}

/** @param {Lab} lab */
export function header(lab) {
  return h(
    "header",
    {},
    h("h1", {}, h("span", {}, "melee-odds lab "), lab.view.source.title),
    games(lab),
    status(lab),
    h(
      "div.tools",
      {},
      button("Open…", showGallery, { disabled: lab.offline }),
      button("Save", () => saveToml(lab)),
      button("Copy as TOML", () => copyToml(lab)),
      button("Copy link", () => copyLink(lab), { class: "primary" }),
    ),
  );
}

/**
 * @param {string} kind
 * @param {string} lead
 * @param {string} text
 * @param {Maybe} action
 */
function notice(kind, lead, text, action = null) {
  return h("div.notice", { key: kind, class: kind }, h("p", {}, h("b", {}, `${lead} `), text), action);
}

/** @param {Lab} lab */
function offline(lab) {
  const which = lab.linkIsElsewhere
    ? "The page shows the finding that it was made with, and not the one in your link."
    : "The page still shows the finding that it was made with.";
  const text = `${lab.failure} ${lab.view === lab.data.view ? which : ""}`;
  return notice(
    "offline",
    "The engine could not be loaded.",
    text,
    button("Try again", () => lab.start()),
  );
}

/** @param {Lab} lab */
function slow(lab) {
  const text = "The network may be slow or blocked. Until it comes, the page shows the finding that it was made with.";
  return notice(
    "slow",
    "The engine is still loading.",
    text,
    button("Try again", () => lab.start()),
  );
}

/** @param {Lab} lab */
function wrongInput(lab) {
  const keys = [...lab.refused.keys(), ...Object.keys(lab.view.problems)];
  const key = keys.find((one) => !RESULT_KEYS.includes(one) && !isName(one));
  if (!key || (isText(key) && lab.tab === "write")) return null;
  const text = lab.messageFor(key);
  if (key === "odds") return notice("wrong", "These odds cannot be worked out here:", text);
  const show = wayTo(lab, key);
  const isASide = ["a", "b"].includes(key) && !lab.refused.has(key);
  const actions = [
    show && button("Show me", show),
    isASide && button("Use the game's own sides", () => lab.change(["first sides", ""])),
  ];
  return notice("wrong", "The odds wait for this to be mended:", text, h("div.tools", {}, actions));
}

/** @param {Lab} lab */
export function notices(lab) {
  const again = (/** @type {string} */ label) => button(label, () => lab.resume());
  const waiting = lab.status === "loading" && lab.working;
  return h(
    "div.notices",
    { role: "status" },
    lab.offline && offline(lab),
    lab.status === "loading" && lab.slow && slow(lab),
    waiting &&
      !lab.slow &&
      notice("waiting", "One moment.", "Your matchup will be worked out as soon as the engine has loaded."),
    lab.status === "live" && lab.failure && notice("failed", "Something went wrong:", lab.failure, again("Try again")),
    lab.stopped && notice("stopped", "Stopped.", "The rest has not been worked out.", again("Go on")),
    lab.view.doubt && notice("doubt", "Take care.", lab.view.doubt),
    wrongInput(lab),
  );
}

/**
 * Its style keeps it unseen for a moment, so that quick work does not make it flash.
 * @param {Lab} lab
 */
export function progress(lab) {
  if (!lab.working || lab.stopped || lab.status !== "live") return null;
  const rest = lab.requested && !lab.stale.size ? "Working out the answer" : "Working out the rest";
  const label = lab.stale.has("odds") ? "Working out the odds" : rest;
  const meter = h("progress", { key: String(lab.share === null), "aria-label": label, value: lab.share ?? undefined });
  return h(
    "div.progress",
    {},
    h("span", {}, `${label}…`),
    meter,
    button("Stop", () => lab.stop()),
  );
}
