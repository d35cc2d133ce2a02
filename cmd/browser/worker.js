// Runs the Go program for one job, and lends it the user's files. The page ends
// the worker after each job, or to cancel it, which frees all of its memory.

/** The Go program keeps to half of this. Should it ever not, the job ends and the tab lives. */
const maxMemory = 2 * 2 ** 30;

const tooLarge = "This evidence needs more memory than the page may use. The conform command can check it.";

/** @param {WorkerMessage} message @param {Transferable[]} [transfer] */
function tell(message, transfer = []) {
  postMessage(message, transfer);
}

/** The object that main.go calls host. @param {Job} job */
function hostOf(job) {
  // The files are read as one, end to end, which is five times as quick for small ones.
  /** @type {File[]} */
  const files = [];
  let size = 0;
  const text = JSON.stringify(job, (_, value) => {
    if (!(value?.file instanceof File)) return value;
    files.push(value.file);
    size += value.size;
    return { path: value.path, size: value.size, start: size - value.size };
  });
  const all = new Blob(files);
  // Firefox reads on if a file's size has changed, which shifts all after it. Then this is not where it was put.
  const mark = crypto.getRandomValues(new Uint8Array(8));
  const reader = new FileReaderSync();
  /** @type {Reply["written"]} */
  const written = {};
  return {
    job: text,
    /** @param {number} start @param {number} end */
    read(start, end) {
      try {
        const part = all.slice(start, end);
        const bytes = new Uint8Array(reader.readAsArrayBuffer(new Blob([part, mark])));
        return mark.every((byte, i) => byte === bytes[part.size + i]) ? bytes.subarray(0, part.size) : null;
      } catch {
        return null;
      }
    },
    /** @param {string} format */
    create(format) {
      written[format] = [];
      return written[format];
    },
    /** @param {number} checked */
    progress: (checked) => tell({ checked }),
    /** @param {string} error */
    fail: (error) => tell({ error }),
    /** @param {string} outcome */
    finish(outcome) {
      const buffers = Object.values(written).flatMap((chunks) => chunks.map((chunk) => chunk.buffer));
      tell({ outcome: JSON.parse(outcome), written }, buffers);
    },
  };
}

/** @param {WebAssembly.Module} program @param {Job} job */
async function runProgram(program, job) {
  Object.assign(self, { host: hostOf(job) });
  const go = new Go();
  // Go calls this import each time that its memory has grown.
  const grown = go.importObject.gojs["runtime.resetMemoryDataView"];
  go.importObject.gojs["runtime.resetMemoryDataView"] = (sp) => {
    if (memory.buffer.byteLength > maxMemory) tell({ error: tooLarge });
    grown(sp);
  };
  const instance = await WebAssembly.instantiate(program, go.importObject);
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  await go.run(instance);
}

// The page heeds only the first end that it is told of, so this one counts only if Go gave none.
self.onmessage = ({ data }) =>
  runProgram(data.program, data.job)
    .then(() => "the browser may be short of memory", String)
    .then((why) => tell({ error: `The check broke off: ${why}. The conform command can do it instead.` }));
