// Unpacks what the page carries, and runs jobs in a worker.

/** @type {{program: string, worker: string, sample: Record<string, Record<string, string>>}} */
const parts = JSON.parse(document.getElementById("parts")?.textContent ?? "");

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

async function compile() {
  const stream = new Blob([decode(parts.program)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/** The Go program, or null if this browser cannot run it. It compiles while the user chooses files. */
const compiled = compile().catch(() => null);
const workerURL = URL.createObjectURL(new Blob([parts.worker], { type: "text/javascript" }));

/**
 * Runs a job in a worker of its own, until it ends or is aborted.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @param {(checked: number) => void} [onProgress]
 * @returns {Promise<Reply>}
 */
async function runJob(job, signal, onProgress) {
  const cannotRun = new Error(
    "This browser is too old, or WebAssembly is turned off in it. Open the page in a recent Chrome, Edge or Firefox.",
  );
  const program = await compiled;
  if (!program) throw cannotRun;
  signal.throwIfAborted();
  const worker = new Worker(workerURL);
  return new Promise((resolve, reject) => {
    signal.onabort = () => reject(signal.reason);
    worker.onerror = (event) => reject(new Error(`The check broke off: ${event.message ?? "no worker may run here"}.`));
    worker.onmessage = (/** @type {MessageEvent<WorkerMessage>} */ { data }) => {
      if ("checked" in data) onProgress?.(data.checked);
      else if ("error" in data) reject(new Error(data.error));
      else resolve(data);
    };
    worker.postMessage({ program, job });
  }).finally(() => worker.terminate());
}
