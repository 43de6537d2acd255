/** The state's address, and its copy in the address bar. A browser limits how often that copy may be written. */

/** Milliseconds until a write that was refused is tried again. */
const RETRY = 1000;

export class Address {
  value = "";
  /** The name of this step of the history, under which its draft is kept. It is empty if the page did not make it. */
  step = "";
  #timer = 0;

  constructor() {
    this.read();
  }

  /** Takes over what the bar holds. */
  read() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.value = location.hash.slice(1);
    this.step = history.state?.step ?? "";
  }

  /** @param {string} value It becomes a new step of the history. */
  push(value) {
    this.value = value;
    this.step = `${Date.now()} ${Math.random()}`;
    this.#write("pushState");
  }

  /** @param {string} value It takes the place of this step's. */
  replace(value) {
    this.value = value;
    const stepIsStillToBeMade = this.#timer !== 0;
    this.#write(stepIsStillToBeMade ? "pushState" : "replaceState");
  }

  /** @param {"pushState" | "replaceState"} method */
  #write(method) {
    clearTimeout(this.#timer);
    try {
      history[method]({ step: this.step }, "", `#${this.value}`);
    } catch {
      // Safari and Firefox throw, where Chromium does nothing. The next line notices either.
    }
    const isWritten = location.hash.slice(1) === this.value && history.state?.step === this.step;
    this.#timer = isWritten ? 0 : setTimeout(() => this.#write("pushState"), RETRY);
  }
}
