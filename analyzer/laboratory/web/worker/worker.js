/** Runs analyzer.laboratory.session on Pyodide. It knows nothing of the games. */

/** @typedef {{ next(): IteratorResult<string>, destroy(): void }} Parts */
/** @typedef {{ serve(request: string, report: (share: number) => void): Parts }} Session */

const START = `
from pathlib import Path
from analyzer.laboratory.session import Session
Session(Path("payload.json").read_text("utf-8"))
`;

/** @type {Promise<Session> | undefined} */
let session;
let latest = 0;

/** @param {FromWorker} message */
function tell(message) {
  postMessage(message);
}

/**
 * @param {string} runtime
 * @param {Uint8Array} archive
 * @returns {Promise<Session>}
 */
async function load(runtime, archive) {
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: runtime, packageBaseUrl: runtime, packages: ["numpy"] });
  pyodide.unpackArchive(archive, "zip");
  return pyodide.runPython(START);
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
  const loaded = await session;
  if (!loaded) return;
  const parts = loaded.serve(JSON.stringify(question), (share) => tell({ id, kind: "progress", share }));
  try {
    while (id === latest) {
      const part = parts.next();
      if (part.done) break;
      tell({ id, kind: "part", json: part.value });
      await pause();
    }
  } finally {
    parts.destroy();
  }
  tell({ id, kind: "done" });
}

/** @param {unknown} error */
function lastLine(error) {
  return String(error).trim().split("\n").at(-1) ?? "";
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  const { id, runtime, archive, question } = data;
  latest = id;
  tell({ id, kind: "heard" });
  if (runtime && archive) {
    session = load(runtime, archive);
    session.then(
      () => tell({ id, kind: "ready" }),
      (error) => tell({ id, kind: "unavailable", why: lastLine(error) }),
    );
  } else if (question) {
    answer(id, question).catch((error) => tell({ id, kind: "failed", why: lastLine(error) }));
  }
});
