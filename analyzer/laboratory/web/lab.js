/** What the page knows, and all that can happen to it. The address is the state; Python reads and writes it. */

import { Address } from "./address.js";
import { Engine } from "./engine.js";
import { FROM_DISK, isName, isText, keysInTabs, TEXT } from "./keys.js";

/** Milliseconds of loading after which the page says that it is slow. */
const SLOW = 30_000;
const RESULTS = ["odds", "feel", "map", "standings"];

export class Lab {
  /** @type {"loading" | "live" | "offline"} */
  status = "loading";
  slow = false;
  working = false;
  stopped = false;
  /** @type {number | null} How much of the step in hand is done, if that is known. */
  share = null;
  /** What went wrong that is nobody's input. */
  failure = "";
  /** @type {Set<string>} The results that are not for the address, in the order in which they come. */
  stale = new Set();
  /** @type {Map<string, string>} By control, a value that is not yet in the state. */
  drafts = new Map();
  /** @type {Map<string, string>} By control, why its typed draft was refused. */
  refused = new Map();
  tab = "sides";
  /** @type {Set<string>} The keys of whatever has been unfolded. */
  open = new Set();
  toast = "";
  address = new Address();

  /** @type {Map<string, "unsent" | "sent">} The drafts that were typed, rather than chosen. */
  #typed = new Map();
  /** @type {Change[]} */
  #waiting = [];
  /** @type {Change[] | null} The changes of the question whose new address is not yet known. */
  #sent = null;
  /** @type {((answered: boolean) => void)[]} */
  #listeners = [];
  /** Whether the last step of the history was typed in the game's text. */
  #writing = false;
  #toastTimer = 0;
  #slowTimer = 0;
  #engine;

  /**
   * @param {PageData} data
   * @param {Uint8Array} archive
   * @param {() => void} redraw
   */
  constructor(data, archive, redraw) {
    this.data = data;
    this.view = data.view;
    this.redraw = redraw;
    this.#engine = new Engine(data, archive, (message) => this.#hear(message));
  }

  start() {
    this.status = "loading";
    this.slow = false;
    this.failure = "";
    clearTimeout(this.#slowTimer);
    this.#slowTimer = setTimeout(() => {
      this.slow = true;
      this.redraw();
    }, SLOW);
    this.#engine.start();
    if (!this.working && (this.linkIsElsewhere || this.stale.size || this.#typed.size)) this.resume();
    this.redraw();
  }

  get offline() {
    return this.status === "offline";
  }

  /** Whether the address names something other than what is on show. */
  get linkIsElsewhere() {
    return (this.address.value || this.data.view.address) !== this.view.address;
  }

  /** A file that has mistakes is still being opened while they are mended. */
  get textKey() {
    return this.drafts.has(FROM_DISK) ? FROM_DISK : TEXT;
  }

  /** Why the forms show something that is not in the state. Empty if they do not. */
  get refusal() {
    return [...this.refused].find(([key]) => !isName(key))?.[1] ?? "";
  }

  /** After Back, Forward or a pasted link. */
  followAddress() {
    this.address.read();
    this.#writing = false;
    this.forgetDrafts();
    if (!this.offline) this.#ask([]);
    this.redraw();
  }

  /** Works out whatever is out of date. */
  resume() {
    this.#ask(this.#unsent());
    this.redraw();
  }

  /**
   * @param {string} key
   * @param {string} text It goes with the next change.
   */
  type(key, text) {
    this.drafts.set(key, text);
    this.#typed.set(key, "unsent");
  }

  /**
   * Whatever has been typed goes first, since a tap on a phone's button does not leave the field.
   * @param {Change[]} chosen They make one step of the history.
   */
  change(...chosen) {
    for (const [key, value] of chosen) {
      this.drafts.set(key, value);
      if (isName(key)) this.#typed.set(key, "sent");
      else this.#typed.delete(key);
    }
    const changes = this.offline ? [] : [...this.#unsent(), ...chosen];
    // Each change builds on the last one's address, so it waits for that.
    if (this.#sent) this.#waiting.push(...changes);
    else if (changes.length) this.#ask(changes);
    this.redraw();
  }

  /** @returns {Promise<boolean>} Once every change has been made or refused; false if the work was cut off first. */
  answered() {
    return this.#sent ? new Promise((resolve) => this.#listeners.push(resolve)) : Promise.resolve(true);
  }

  /** @param {string} key */
  abandon(key) {
    this.#forget(key);
    this.redraw();
  }

  forgetDrafts() {
    this.#waiting = [];
    for (const key of this.drafts.keys()) this.#forget(key);
  }

  stop() {
    this.#cutOff();
    this.stopped = true;
    this.redraw();
  }

  /**
   * @param {string} key
   * @returns {string} The library's message about a control.
   */
  messageFor(key) {
    return this.refused.get(key) ?? (Object.hasOwn(this.view.problems, key) ? (this.view.problems[key] ?? "") : "");
  }

  /** @param {string} key */
  toggle(key) {
    if (!this.open.delete(key)) this.open.add(key);
    this.redraw();
  }

  /** @param {string} text It stays for as long as it takes to read. */
  say(text) {
    this.toast = text;
    clearTimeout(this.#toastTimer);
    if (text) this.#toastTimer = setTimeout(() => this.say(""), 2500 + 60 * text.length);
    this.redraw();
  }

  /** @returns {Change[]} */
  #unsent() {
    const keys = [...this.#typed.keys()].filter((key) => this.#typed.get(key) === "unsent" && !isName(key));
    for (const key of keys) this.#typed.set(key, "sent");
    return keys.map((key) => [key, this.drafts.get(key) ?? ""]);
  }

  /** @param {string} key */
  #forget(key) {
    this.drafts.delete(key);
    this.refused.delete(key);
    this.#typed.delete(key);
  }

  /** @param {boolean} answered */
  #tellListeners(answered) {
    for (const listener of this.#listeners.splice(0)) listener(answered);
  }

  /** The changes that were not answered are dropped, but for the game's text, which may be long work. */
  #cutOff() {
    this.#engine.ask();
    for (const [key] of [...(this.#sent ?? []), ...this.#waiting.splice(0)]) {
      if (isText(key)) this.#typed.set(key, "unsent");
      else this.#forget(key);
    }
    this.#sent = null;
    this.working = false;
    this.#tellListeners(false);
  }

  /** @param {Change[]} changes */
  #ask(changes) {
    this.#sent = changes;
    this.working = true;
    this.stopped = false;
    this.share = null;
    this.failure = "";
    this.stale = new Set(RESULTS);
    this.#engine.ask({ address: this.address.value, changes });
  }

  /**
   * @param {View} part The first of an answer, which has the new address and the forms.
   * @returns {string} What the user must be told of it.
   */
  #arrive(part) {
    const changes = this.#sent ?? [];
    const refusals = new Map(Object.entries(part.refused));
    this.#sent = null;
    // What was refused is forgotten when its control has gone, or has come to stand for something else.
    const stillThere = part.forms.game === this.view.forms.game ? keysInTabs(part.forms) : new Set();
    for (const key of this.refused.keys()) if (!stillThere.has(key) && !isText(key)) this.#forget(key);
    let { told } = part;
    for (const [key, value] of changes) {
      const why = refusals.get(key);
      this.refused.delete(key);
      if (why && this.#typed.has(key)) this.refused.set(key, why);
      else if (this.drafts.get(key) === value) this.#forget(key);
      // A choice that is refused leaves nothing to mend.
      if (why && !this.refused.has(key)) told = `That was not done. ${why}.`;
    }
    if (changes.length && part.address !== this.view.address) {
      const writing = changes.every(([key]) => key === TEXT);
      this.address.set(part.address, writing && this.#writing);
      this.#writing = writing;
    }
    return told;
  }

  /** @param {Partial<View>} part */
  #take(part) {
    const told = part.forms && this.#arrive(/** @type {View} */ (part));
    for (const name of Object.keys(part)) this.stale.delete(name);
    this.share = part.map ? part.map.cells.length / (part.map.x.values.length * part.map.y.values.length) : null;
    this.view = { ...this.view, ...part };
    if (part.forms && this.#waiting.length) this.#ask(this.#waiting.splice(0));
    else if (part.forms) this.#tellListeners(true);
    if (told) this.say(told);
  }

  /** @param {FromWorker} message */
  #hear(message) {
    if (message.kind === "ready") this.status = "live";
    if (message.kind === "part") this.#take(JSON.parse(message.json));
    if (message.kind === "progress" && this.stale.has("odds")) this.share = message.share;
    if (message.kind === "done") this.working = false;
    if (message.kind === "failed" || message.kind === "unavailable") {
      this.#cutOff();
      this.failure = message.why;
    }
    if (message.kind === "unavailable") {
      this.status = "offline";
      if (this.view === this.data.view) this.stale.clear();
    }
    this.redraw();
  }
}
