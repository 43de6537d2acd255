/**
 * The page's end of the worker: it starts it, asks it one question at a time, and replaces it if it is stuck or
 * has crashed. It keeps the runtime's files, so that a new worker needs no network.
 */

/** Milliseconds that a worker may stay in one step while a message waits. Only ending it can cut a step short. */
const PATIENCE = { forQuestion: 4000, forStop: 500 };

/** @param {string} source */
function addressOf(source) {
  // A blob has the page's origin, so it can load a runtime from beside the page. From a file it would not start.
  if (location.protocol.startsWith("http")) return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return `data:text/javascript,${encodeURIComponent(source)}`;
}

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {ToWorker} */
  #latest = { id: 0 };
  #ready = false;
  #watch = 0;
  #script;
  /** @type {ToWorker} */
  #start;
  #listener;

  /**
   * @param {PageData} data
   * @param {Uint8Array} archive
   * @param {(message: FromWorker) => void} listener Hears of the loading, and the answers to the latest question.
   */
  constructor(data, archive, listener) {
    this.#script = addressOf(data.worker);
    const { core, wheels, hashes } = data.runtime;
    const runtime = { core: new URL(core, location.href).href, wheels: new URL(wheels, location.href).href, hashes };
    this.#start = { id: 0, runtime, archive };
    this.#listener = listener;
  }

  start() {
    this.#endWatch();
    this.#worker?.terminate();
    this.#ready = false;
    this.#worker = new Worker(this.#script, { type: "module" });
    this.#worker.onmessage = (event) => this.#hear(event.data);
    this.#worker.onerror = ({ message }) =>
      this.#listener({ id: 0, kind: "unavailable", why: `The browser did not run its worker. ${message ?? ""}` });
    this.#worker.postMessage(this.#start);
  }

  /** @param {Question} [question] With none, the work in hand stops. */
  ask(question) {
    this.#latest = { id: this.#latest.id + 1, question };
    if (this.#ready) this.#send();
  }

  #send() {
    this.#worker?.postMessage(this.#latest);
    const isAStop = this.#latest.question?.forms_only ?? true;
    if (isAStop) this.#endWatch();
    this.#watch ||= setTimeout(() => this.start(), isAStop ? PATIENCE.forStop : PATIENCE.forQuestion);
  }

  #endWatch() {
    clearTimeout(this.#watch);
    this.#watch = 0;
  }

  /** @param {FromWorker} message */
  #hear(message) {
    if (message.kind === "ready") {
      this.#ready = true;
      this.#start.files = message.files;
      if (this.#latest.question) this.#send();
    }
    if (message.kind === "crashed") this.start();
    if (message.kind === "done" && message.id === this.#latest.id) this.#latest = { id: message.id };
    const current = message.id === this.#latest.id;
    if (message.kind === "heard") {
      if (current) this.#endWatch();
    } else if (current || message.kind === "ready" || message.kind === "unavailable") {
      this.#listener(message);
    }
  }
}
