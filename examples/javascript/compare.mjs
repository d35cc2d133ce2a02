// Group B: comparing replayed bodies.

import { append, carriedBy, readBody } from "./body.mjs";
import { quote } from "./canonical.mjs";
import { Decimal } from "./json.mjs";

/** @import { Form } from "./body.mjs" */
/** @import { Json } from "./json.mjs" */

/**
 * @param {string} baseline
 * @param {string} candidate
 * @param {"ordered" | "unordered"} engine
 * @param {string[]} [ignore]
 */
export function compare(baseline, candidate, engine, ignore) {
  const comparison = new Comparison(engine, new Set(ignore));
  comparison.values(readBody(baseline), readBody(candidate), "$");
  return { differences: [...comparison.differences], absorbed: [...comparison.absorbed] };
}

class Comparison {
  /** @type {Set<string>} */
  differences = new Set();
  /** @type {Set<string>} */
  absorbed = new Set();

  /**
   * @param {"ordered" | "unordered"} engine
   * @param {Set<string>} ignore
   */
  constructor(engine, ignore) {
    this.engine = engine;
    this.ignore = ignore;
  }

  /**
   * B2. What one side lacks is undefined, which is not null (B11).
   * @param {Json | undefined} a
   * @param {Json | undefined} b
   * @param {string} path
   */
  values(a, b, path) {
    if (a === b || this.ignore.has(path)) return;
    if (a instanceof Map && b instanceof Map) {
      for (const key of keysOfEither(a, b)) this.values(a.get(key), b.get(key), path + step(key));
    } else if (Array.isArray(a) && Array.isArray(b)) {
      if (this.engine === "ordered") this.sequences(a, b, path);
      else this.multisets(a, b, path);
    } else if (typeof a === "string" && typeof b === "string") {
      this.unequalStrings(a, b, path);
    } else if (!(a instanceof Decimal && b instanceof Decimal && a.exact === b.exact)) {
      this.differences.add(path);
    }
  }

  /**
   * B3 and B4.
   * @param {string} a
   * @param {string} b
   * @param {string} path
   */
  unequalStrings(a, b, path) {
    const [left, right] = [carriedBy(a), carriedBy(b)];
    if (left.document && right.document) this.values(left.document, right.document, path);
    else if (left.form && right.form) this.forms(left.form, right.form, path);
    else this.differences.add(path);
  }

  /**
   * B5.
   * @param {Form} a
   * @param {Form} b
   * @param {string} path
   */
  forms(a, b, path) {
    for (const key of keysOfEither(a, b)) {
      const at = path + step(key);
      if (!this.ignore.has(at) && valuesOf(a, key) !== valuesOf(b, key)) this.differences.add(at);
    }
  }

  /**
   * B6.
   * @param {Json[]} a
   * @param {Json[]} b
   * @param {string} path
   */
  sequences(a, b, path) {
    for (let i = 0; i < Math.max(a.length, b.length); i++) this.values(a[i], b[i], `${path}[${i}]`);
  }

  /**
   * B7 and B15.
   * @param {Json[]} a
   * @param {Json[]} b
   * @param {string} path
   */
  multisets(a, b, path) {
    const inOrder = new Comparison("ordered", this.ignore);
    inOrder.sequences(a, b, path);
    if (inOrder.differences.size === 0) return;

    const [left, right] = leftovers(a, b);
    if (left.length === 0 && right.length === 0) this.absorbed.add(path);
    for (let n = 0; n < Math.max(left.length, right.length); n++) {
      // Past the end of either list there is no index, and so no element.
      this.values(a[left[n]], b[right[n]], `${path}[${left[n] ?? right[n]}]`);
    }
  }
}

/**
 * B7: the indexes left on each side when each element of `a` has cancelled the first of `b` that it agrees with.
 * @param {Json[]} a
 * @param {Json[]} b
 */
function leftovers(a, b) {
  /** @type {Map<string, number[]>} */
  const uncancelled = new Map();
  // Listed backwards, so that pop() gives the first.
  for (let j = b.length - 1; j >= 0; j--) append(uncancelled, fingerprint(b[j]), j);
  const left = [...a.keys()].filter((i) => uncancelled.get(fingerprint(a[i]))?.pop() === undefined);
  const right = [...uncancelled.values()].flat().sort((i, j) => i - j);
  return [left, right];
}

/**
 * A text that two values share exactly when they agree under `unordered` with nothing ignored (B8).
 * Trying every pair instead would take time exponential in the depth of nested arrays.
 * @param {Json} value
 * @returns {string}
 */
function fingerprint(value) {
  if (value instanceof Map) return bag("object", [...value], ([key, member]) => quote(key) + fingerprint(member));
  if (Array.isArray(value)) return bag("array", value, fingerprint);
  if (value instanceof Decimal) return value.exact;
  if (typeof value !== "string") return String(value);
  const { document, form } = carriedBy(value);
  if (document) return `document ${fingerprint(document)}`;
  if (form) return bag("form", [...form.keys()], (key) => quote(key) + valuesOf(form, key));
  return quote(value);
}

/**
 * The fingerprint of items whose order does not count.
 * @template T
 * @param {string} name
 * @param {T[]} items
 * @param {(item: T) => string} print
 */
function bag(name, items, print) {
  return `${name}(${items.map(print).sort().join(",")})`;
}

/**
 * A form key's values, in their order, as one text.
 * @param {Form} form
 * @param {string} key
 */
function valuesOf(form, key) {
  return JSON.stringify(form.get(key) ?? []);
}

/**
 * @param {Map<string, unknown>} a
 * @param {Map<string, unknown>} b
 */
function keysOfEither(a, b) {
  return new Set([...a.keys(), ...b.keys()]);
}

/**
 * B2 and B14.
 * @param {string} key
 */
function step(key) {
  return key === "" || /[.[\]"]/.test(key) ? `[${quote(key)}]` : `.${key}`;
}
