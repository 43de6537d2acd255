/** Runs analyzer.laboratory.session on Pyodide. It knows nothing of the games. */

/** @typedef {{ next(): IteratorResult<string>, destroy(): void }} Parts */
/** @typedef {{ serve(request: string, report: (share: number) => void): Parts }} Session */

const START = `
from pathlib import Path
from analyzer.laboratory.session import Session
Session(Path("payload.json").read_text("utf-8"))
`;

/** @type {Session | undefined} */
let session;
let latest = 0;

/**
 * @param {FromWorker} message
 * @param {Transferable[]} transfer
 */
function tell(message, transfer = []) {
  postMessage(message, transfer);
}

/** Why the engine cannot start, in words for the page. */
class Cause extends Error {}

const LOCK = "pyodide-lock.json";
const fromNetwork = fetch.bind(globalThis);

/**
 * The browser checks the hash. It does not say why a request failed, so a second one, unchecked, finds that out.
 * @param {string} url
 * @param {string} sha256 In hexadecimal. If it is empty, any content will do.
 */
async function checked(url, sha256) {
  const bytes = (sha256.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  const integrity = sha256 && `sha256-${btoa(String.fromCharCode(...bytes))}`;
  const response = await fromNetwork(url, { integrity }).catch(() => null);
  if (response?.ok) return response.arrayBuffer();
  const again = await fromNetwork(url, { cache: "reload" }).catch(() => null);
  if (!again)
    throw new Cause(`${url} could not be fetched: there is no network, or its server does not let this page read it.`);
  if (!again.ok) throw new Cause(`${url} is missing: its server answered ${again.status}.`);
  throw new Cause(`${url} is damaged, or is not the file that this page was made for, so it was not run.`);
}

/**
 * @param {Runtime} runtime
 * @returns {Promise<Files>}
 */
async function fetched({ core, wheels, hashes }) {
  const files = new Map();
  /** @type {(url: string, sha256: string) => Promise<void>} */
  const keep = async (url, sha256) => void files.set(url, await checked(url, sha256));
  async function keepNumpy() {
    const lock = await new Response(files.get(core + LOCK)).json().catch(() => null);
    const numpy = lock?.packages?.numpy;
    if (!numpy?.sha256) throw new Cause(`${core}${LOCK} is damaged, or does not list numpy.`);
    await keep(new URL(numpy.file_name, wheels).href, numpy.sha256);
  }
  await Promise.all(
    Object.entries(hashes).map(([name, sha256]) => keep(core + name, sha256).then(name === LOCK ? keepNumpy : null)),
  );
  return files;
}

/** @param {ArrayBuffer | undefined} script */
function imported(script) {
  return import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(script))}`);
}

/**
 * Pyodide only logs it if its WebAssembly does not start, and then waits for ever.
 * @returns {Promise<never>}
 */
function failureOfWasm() {
  const { instantiate } = WebAssembly;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (response, imports) => {
      const started = instantiate(await (await response).arrayBuffer(), imports);
      started.catch(reject);
      return started;
    };
  });
}

/**
 * Pyodide is given the files that were checked, and no way to fetch others.
 * @param {Runtime} runtime
 * @param {Files} files
 * @param {Uint8Array} archive
 * @returns {Promise<Session>}
 */
async function load({ core, wheels }, files, archive) {
  globalThis.fetch = async (url) =>
    new Response(files.get(String(url)), { status: files.has(String(url)) ? 200 : 404 });
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await imported(files.get(`${core}pyodide.mjs`));
  const createPyodideModule = (await imported(files.get(`${core}pyodide.asm.mjs`))).default;
  const options = { indexURL: core, packageBaseUrl: wheels, packages: ["numpy"], createPyodideModule };
  const pyodide = await Promise.race([failureOfWasm(), loadPyodide(options)]);
  pyodide.unpackArchive(archive, "bztar");
  return pyodide.runPython(START);
}

/**
 * @param {number} id
 * @param {Runtime} runtime
 * @param {Uint8Array} archive
 * @param {Files} [known] They are handed to the page once they have served, for the next worker.
 */
async function start(id, runtime, archive, known) {
  if (!globalThis.WebAssembly) throw new Cause("This browser has WebAssembly turned off.");
  const files = known ?? (await fetched(runtime));
  session = await load(runtime, files, archive);
  tell({ id, kind: "ready", files }, [...files.values()]);
}

/** Lets a waiting message in. */
function pause() {
  return new Promise((resume) => setTimeout(resume));
}

/**
 * Sends one part after another, until there is a newer question.
 * @param {number} id
 * @param {Question} question
 */
async function answer(id, question) {
  if (!session) return;
  const parts = session.serve(JSON.stringify(question), (share) => tell({ id, kind: "progress", share }));
  while (id === latest) {
    const part = parts.next();
    if (part.done) break;
    tell({ id, kind: "part", json: part.value });
    await pause();
  }
  parts.destroy();
  tell({ id, kind: "done" });
}

/** @param {unknown} error */
function lastLine(error) {
  return String(error).trim().split("\n").at(-1) ?? "";
}

/** @param {unknown} error */
function whyNotLoaded(error) {
  return error instanceof Cause
    ? error.message
    : `Its files came, but did not start in this browser (${lastLine(error)}).`;
}

/**
 * Python goes on after an exception of its own. Any other error, such as a stack that has overflowed, is its end.
 * @param {unknown} error
 */
function tellFailure(error) {
  if (error instanceof Error && error.name === "PythonError") {
    tell({ id: latest, kind: "failed", why: lastLine(error) });
  } else {
    const why = "That was too much for the engine, which has been started again. Is something nested very deeply?";
    tell({ id: latest, kind: "crashed", why });
  }
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  const { id, runtime, archive, files, question } = data;
  latest = id;
  tell({ id, kind: "heard" });
  if (runtime && archive) {
    start(id, runtime, archive, files).catch((error) => tell({ id, kind: "unavailable", why: whyNotLoaded(error) }));
  } else if (question) {
    answer(id, question).catch(tellFailure);
  }
});
