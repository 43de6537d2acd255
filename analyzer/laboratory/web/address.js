/** The state's address, and its copy in the address bar. A browser limits how often that copy may be written. */

/** Milliseconds until a write that was refused is tried again. */
const RETRY = 1000;

export class Address {
  value = location.hash.slice(1);
  #timer = 0;

  /** Takes over what the bar holds. */
  read() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.value = location.hash.slice(1);
  }

  /**
   * @param {string} value
   * @param {boolean} sameStep Whether it carries on the last step of the history.
   */
  set(value, sameStep) {
    const method = sameStep && !this.#timer ? "replaceState" : "pushState";
    clearTimeout(this.#timer);
    this.value = value;
    try {
      history[method](null, "", `#${value}`);
    } catch {
      // Safari and Firefox throw, where Chromium does nothing. The next line notices either.
    }
    this.#timer = location.hash === `#${value}` ? 0 : setTimeout(() => this.set(value, false), RETRY);
  }
}
