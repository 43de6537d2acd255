/**
 * The game's text while it has mistakes, or has not been played yet. The address holds only texts that work, so a draft
 * is kept beside its step of the history, where Back, Forward and a reload find it again.
 */

/** @import { Address } from "./address.js" */
import { TEXT } from "./keys.js";

/** @typedef {{ key: string, text: string }} Typed `key` says whether it rewrites the game, or is a file to open. */

/** The name under which the last draft that was left behind is kept. An edit after Back would otherwise lose it. */
const LEFT = "left behind";

/** @type {Map<string, Typed | null>} It stands in for the browser's storage, where that is switched off or full. */
const inMemory = new Map();

/**
 * @param {string} name
 * @param {Typed | null} typed
 */
function keep(name, typed) {
  inMemory.set(name, typed);
  try {
    if (typed) sessionStorage.setItem(`melee-odds draft ${name}`, JSON.stringify(typed));
    else sessionStorage.removeItem(`melee-odds draft ${name}`);
  } catch {
    // Then only a reload loses it, and the page warns of that.
  }
}

/**
 * @param {string} name
 * @returns {Typed | null}
 */
function kept(name) {
  try {
    if (!inMemory.has(name))
      inMemory.set(name, JSON.parse(sessionStorage.getItem(`melee-odds draft ${name}`) ?? "null"));
  } catch {
    // There is no storage.
  }
  return inMemory.get(name) ?? null;
}

export class Draft {
  /** @type {Typed | null} */
  typed;
  /** Whether the engine has been given it. If it is still here after the answer, it has mistakes. */
  sent = false;
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.typed = kept(address.step);
  }

  get key() {
    return this.typed?.key ?? TEXT;
  }

  /** The last draft that was left behind, unless there is one in hand. */
  get left() {
    return this.typed ? null : kept(LEFT);
  }

  /**
   * The first keystroke makes a step of the history, which the text takes over once it plays.
   * @param {string} text
   */
  set(text, key = this.key) {
    if (!this.typed) this.#address.push(this.#address.value);
    this.typed = { key, text };
    this.sent = false;
    this.keepWithThisStep();
  }

  keepWithThisStep() {
    keep(this.#address.step, this.typed);
  }

  /** It has become the game, or has been given up. */
  drop() {
    this.typed = null;
    this.keepWithThisStep();
  }

  /** The page goes on without it. It stays with its step. */
  leave() {
    if (this.typed) keep(LEFT, this.typed);
    this.typed = null;
  }

  /** Takes up the draft of the step that Back or Forward has led to, if that has one. */
  follow() {
    this.leave();
    this.typed = kept(this.#address.step);
    this.sent = false;
    if (this.typed?.text === kept(LEFT)?.text) this.discardLeft();
  }

  discardLeft() {
    keep(LEFT, null);
  }
}
