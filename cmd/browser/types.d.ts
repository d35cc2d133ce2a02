// What the page, the worker and the Go program say to each other.

type Field = "evidence" | "keys" | "previous";

/** A file or a folder that the user chose. A file's path starts with the item's name. */
interface Item {
  name: string;
  files: { path: string; size: number; file: File }[];
}

/** See Form in internal/records/browser. */
interface Form {
  evidence: Item[];
  keys: Item[];
  previous: Item[];
  trusted: string[];
  pasted: string;
  hash: string;
  from: string;
  to: string;
  expect: string;
  exclude: string;
  noSignature: boolean;
  noHash: boolean;
}

/** See Outcome in internal/records/browser. */
interface Outcome {
  command: "history" | "verify";
  verdict: "passed" | "failed" | "incomplete";
  advice: string[];
  offers: { file: string; keys: string[] }[];
  records: string[];
  notPassed: string[];
}

/** A check of the form or, with the name of a record, the drawing of that one. */
interface Job {
  form: Form;
  record?: string;
}

/** The end of a job, with the chunks of each file that it wrote, by format. */
interface Reply {
  outcome: Outcome;
  written: Record<string, Uint8Array<ArrayBuffer>[]>;
}

type WorkerMessage = { checked: number } | { error: string } | Reply;

/** From Go's wasm_exec.js. */
declare class Go {
  importObject: { gojs: Record<string, (sp: number) => void> };
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** From filter.js in internal/render/page. */
declare function addFilter(scope: Element): void;
