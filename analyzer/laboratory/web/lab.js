/** What the page knows, and all that can happen to it. The address is the state; Python reads and writes it. */

import { Address } from "./address.js";
import { Draft } from "./draft.js";
import { Engine } from "./engine.js";
import { isName, isText, keysInTabs, TEXT } from "./keys.js";

/** Milliseconds of loading after which the page says that it is slow. */
const SLOW = 30_000;
const RESULTS = ["odds", "map", "feel", "standings"];

export class Lab {
  /** @type {"loading" | "live" | "offline"} */
  status = "loading";
  slow = false;
  working = false;
  /** After Stop, the forms follow what is typed, but no result is worked out until the next edit or Go on. */
  stopped = false;
  /** @type {number | null} How much of the step in hand is done, if that is known. */
  share = null;
  /** What went wrong that is nobody's input. */
  failure = "";
  /** @type {Set<string>} The results that are not for the address, in the order in which they come. */
  stale = new Set();
  /** The result that has been asked for by its button, until it has come or failed. */
  requested = "";
  /** @type {Map<string, string>} By control, a value that is not yet in the state. */
  pending = new Map();
  /** @type {Map<string, Message[]>} By control, why what was typed in it was refused. */
  refused = new Map();
  tab = "sides";
  /** @type {Set<string>} The keys of whatever has been unfolded. */
  open = new Set();
  toast = "";
  address = new Address();
  draft = new Draft(this.address);

  /** @type {Map<string, "unsent" | "sent">} The pending values that were typed, rather than chosen. */
  #typed = new Map();
  /** @type {Change[]} */
  #waiting = [];
  /** @type {Change[] | null} The changes of the question whose new address is not yet known. */
  #sent = null;
  /** @type {{ test: () => boolean, resolve: () => void }[]} */
  #listeners = [];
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
    if (this.draft.typed) this.tab = "write";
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
    const hasWork = this.linkIsElsewhere || this.stale.size || this.#typed.size || this.draft.typed;
    if (hasWork && !this.working) this.resume();
    this.redraw();
  }

  get offline() {
    return this.status === "offline";
  }

  /** Whether the address names something other than what is on show. */
  get linkIsElsewhere() {
    return (this.address.value || this.data.view.address) !== this.view.address;
  }

  /** Why the forms show something that is not in the state. Empty if they do not. */
  get refusal() {
    const key = [...this.refused.keys()].find((one) => !isName(one));
    return key ? this.messageFor(key) : "";
  }

  /**
   * @param {string} key
   * @returns {Message[]} What the library says of a control. Only the game's text can have several.
   */
  messagesFor(key) {
    const { problems } = this.view;
    return this.refused.get(key) ?? (Object.hasOwn(problems, key) ? (problems[key] ?? []) : []);
  }

  /** @param {string} key */
  messageFor(key) {
    return this.messagesFor(key)[0]?.text ?? "";
  }

  // What the reader does

  /** After Back, Forward or a pasted link. */
  followAddress() {
    const hadDraft = Boolean(this.draft.typed);
    this.address.read();
    this.#forgetAll();
    this.draft.follow();
    this.requested = "";
    if (!this.offline) this.resume();
    if (hadDraft && !this.draft.typed) this.say("The text that you were writing is kept. Write can bring it back.");
    this.redraw();
  }

  /** Works out whatever is out of date. */
  resume() {
    this.stopped = false;
    this.draft.sent = false;
    this.#send(this.#unsent());
  }

  /** @param {Requested} result */
  async request(result) {
    await this.takeInWhatIsTyped();
    this.requested = result;
    this.resume();
  }

  /**
   * @param {string} key
   * @param {string} text It goes with the next change.
   */
  type(key, text) {
    this.pending.set(key, text);
    this.#typed.set(key, "unsent");
  }

  /**
   * Whatever has been typed goes first, since a tap on a phone's button does not leave the field.
   * @param {Change[]} chosen They make one step of the history.
   */
  change(...chosen) {
    for (const [key, value] of chosen) {
      this.pending.set(key, value);
      if (isName(key)) this.#typed.set(key, "sent");
      else this.#typed.delete(key);
    }
    const changes = this.offline ? [] : [...this.#unsent(), ...chosen];
    if (!changes.length) return this.redraw();
    this.stopped = false;
    this.requested = "";
    this.#send([...changes, ...this.#refusedBefore(changes)]);
  }

  /** Sends whatever has been typed, and waits until the text and the address have it. A stopped run stays stopped. */
  async takeInWhatIsTyped() {
    const changes = this.offline ? [] : this.#unsent();
    if (changes.length) this.#send(changes);
    await this.until(() => !this.#sent);
  }

  /**
   * @param {() => boolean} test It is tried now, and after each message of the engine.
   * @returns {Promise<void>}
   */
  until(test) {
    return test() ? Promise.resolve() : new Promise((resolve) => this.#listeners.push({ test, resolve }));
  }

  /** @param {string} key What was typed in this control is given up. */
  abandon(key) {
    if (isText(key)) this.draft.drop();
    this.#forget(key);
    this.redraw();
  }

  /** Before another game is opened. */
  leaveThisGame() {
    this.#forgetAll();
    this.draft.leave();
  }

  /** The changes that are not yet answered are still made, but nothing more is worked out. */
  stop() {
    this.stopped = true;
    const unanswered = [...(this.#sent ?? []), ...this.#waiting.splice(0), ...this.#unsent()];
    if (this.#sent || unanswered.length) this.#ask(unanswered);
    else this.#halt();
    this.#tellListeners();
    this.redraw();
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

  // Asking the engine

  /** @returns {Change[]} What has been typed since the last question, with the game's text first. */
  #unsent() {
    /** @type {Change[]} */
    const changes = [];
    if (this.draft.typed && !this.draft.sent) changes.push([this.draft.typed.key, this.draft.typed.text]);
    this.draft.sent = true;
    for (const [key, state] of this.#typed) {
      if (state === "sent" || isName(key)) continue;
      this.#typed.set(key, "sent");
      changes.push([key, this.pending.get(key) ?? ""]);
    }
    return changes;
  }

  /**
   * A value that was refused is tried again after other changes: a die hits on 7 once it has 8 sides.
   * @param {Change[]} changes
   * @returns {Change[]}
   */
  #refusedBefore(changes) {
    const changed = new Set(changes.map(([key]) => key));
    const isOfTheText = (/** @type {string} */ key) => key.includes(".") && !/^[ab][. ]/.test(key);
    const keys = [...this.refused.keys()].filter((key) => isOfTheText(key) && !changed.has(key));
    return keys.map((key) => [key, this.pending.get(key) ?? ""]);
  }

  /** @param {Change[]} changes Each change builds on the last one's address, so they may have to wait for that. */
  #send(changes) {
    if (!this.#sent?.length) this.#ask(changes);
    else this.#waiting.push(...changes);
    this.redraw();
  }

  /** @param {Change[]} changes */
  #ask(changes) {
    this.#sent = changes;
    this.working = true;
    this.share = null;
    this.failure = "";
    if (!this.stopped) this.stale = new Set(RESULTS);
    this.#engine.ask({
      address: this.address.value,
      changes,
      has_draft: Boolean(this.draft.typed),
      forms_only: this.stopped,
      requested: this.requested,
    });
  }

  #halt() {
    this.#engine.ask();
    this.#sent = null;
    this.working = false;
  }

  /** @param {string} key */
  #forget(key) {
    this.pending.delete(key);
    this.refused.delete(key);
    this.#typed.delete(key);
  }

  #forgetAll() {
    if (this.#sent) this.#halt();
    this.#waiting = [];
    this.pending.clear();
    this.refused.clear();
    this.#typed.clear();
  }

  // Hearing its answers

  #tellListeners() {
    for (const listener of this.#listeners.splice(0)) {
      if (listener.test()) listener.resolve();
      else this.#listeners.push(listener);
    }
  }

  /**
   * @param {Change} change
   * @param {Message[] | undefined} refusal
   */
  #settle([key, value], refusal) {
    this.refused.delete(key);
    if (isText(key)) {
      if (refusal && this.draft.typed) this.refused.set(key, refusal);
      else if (this.draft.typed?.text === value) this.draft.drop();
      else if (this.draft.typed) this.draft.typed.key = TEXT; // The file is open, and he has typed on.
    } else if (refusal && this.#typed.has(key)) {
      this.refused.set(key, refusal);
    } else {
      if (this.pending.get(key) === value) this.#forget(key);
      if (refusal) this.say(`That was not done. ${refusal[0]?.text}.`); // A choice leaves nothing to mend.
    }
  }

  /** @param {View} part The first of an answer, which has the new address and the forms. */
  #arrive(part) {
    const changes = this.#sent ?? [];
    const refusals = new Map(Object.entries(part.refused));
    this.#sent = null;
    // What was refused is forgotten when its control has gone, or has come to stand for something else.
    const stillThere = part.forms.game === this.view.forms.game ? keysInTabs(part.forms) : new Set();
    for (const key of this.refused.keys()) if (!stillThere.has(key) && !isText(key)) this.#forget(key);
    for (const change of changes) this.#settle(change, refusals.get(change[0]));

    if (part.address !== this.view.address) this.stale = new Set(RESULTS);
    const hasMoved = part.address !== (this.address.value || this.data.view.address);
    const made = changes.map(([key]) => key).filter((key) => !refusals.has(key));
    if (!hasMoved || !made.length) return;
    if (made.some(isText))
      this.address.replace(part.address); // Its draft has made the step.
    else this.address.push(part.address);
    this.draft.keepWithThisStep();
  }

  /** @param {Partial<View>} part */
  #take(part) {
    if (part.forms) this.#arrive(/** @type {View} */ (part));
    for (const name of Object.keys(part)) this.stale.delete(name);
    this.share = part.map ? part.map.cells.length / (part.map.x.values.length * part.map.y.values.length) : null;
    this.view = { ...this.view, ...part };
    if (part.forms && this.#waiting.length) this.#ask(this.#waiting.splice(0));
  }

  /**
   * The changes that were not answered are dropped, but for the game's text, which may be long work.
   * @param {string} why
   */
  #fail(why) {
    const unanswered = [...(this.#sent ?? []), ...this.#waiting.splice(0)];
    for (const [key] of unanswered) this.#forget(key);
    this.#halt();
    this.requested = "";
    if (unanswered.length && !this.offline) this.#ask([]); // The state before them is likely to be sound.
    this.failure = why;
  }

  /** @param {FromWorker} message */
  #hear(message) {
    if (message.kind === "ready") this.status = "live";
    if (message.kind === "part") this.#take(JSON.parse(message.json));
    if (message.kind === "progress" && (this.stale.has("odds") || !this.stale.size)) this.share = message.share;
    if (message.kind === "done") {
      this.working = false;
      if (!this.stopped) this.requested = "";
    }
    if (message.kind === "unavailable") {
      this.status = "offline";
      if (this.view === this.data.view) this.stale.clear();
    }
    if (message.kind === "failed" || message.kind === "crashed" || message.kind === "unavailable") {
      this.#fail(message.why);
    }
    this.#tellListeners();
    this.redraw();
  }
}
