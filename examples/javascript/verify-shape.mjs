// A6: the members that a record or an envelope has, and their types.
//
// A shape is a function that refuses a value or hands it back as plain, typed data.

import { Refusal } from "./refusal.mjs";

/** @import { Version } from "./versions.mjs" */
/**
 * @template T
 * @typedef {(value: unknown) => T} Shape
 */

/** @type {Shape<string>} */
function string(value) {
  if (typeof value !== "string") throw new Refusal("shape");
  return value;
}

/** @type {Shape<bigint>} */
function natural(value) {
  if (typeof value !== "bigint" || value < 0n) throw new Refusal("shape");
  return value;
}

/** @type {Shape<Map<unknown, unknown>>} */
function anyObject(value) {
  if (!(value instanceof Map)) throw new Refusal("shape");
  return value;
}

/**
 * @template T
 * @param {Shape<T>} element
 * @returns {Shape<T[]>}
 */
function arrayOf(element) {
  return (value) => {
    if (!Array.isArray(value)) throw new Refusal("shape");
    return value.map(element);
  };
}

/**
 * An object with these members and no others. No shape admits undefined, so a missing member fails its own.
 * @template T
 * @param {{ [Name in keyof T]: Shape<T[Name]> }} shapes
 * @returns {Shape<T>}
 */
function exactly(shapes) {
  /** @type {[string, Shape<unknown>][]} */
  const expected = Object.entries(shapes);
  return (value) => {
    const members = anyObject(value);
    if (members.size !== expected.length) throw new Refusal("shape");
    return /** @type {T} */ (Object.fromEntries(expected.map(([name, shape]) => [name, shape(members.get(name))])));
  };
}

const LABEL = { from: string, kind: string, to: string };

const CLASSES = exactly({
  changed_sign: arrayOf(exactly({ ...LABEL, declared_sign: string, observed_sign: string })),
  declared_and_observed: arrayOf(exactly(LABEL)),
  declared_never_observed: arrayOf(exactly(LABEL)),
  observed_but_undeclared: arrayOf(exactly(LABEL)),
});

const COUNTS = [
  "declared_and_observed",
  "declared_edges",
  "declared_endpoint_covered",
  "declared_nodes",
  "nodes_in_both",
  "observed_edges",
  "observed_endpoint_declared",
  "observed_nodes",
];
const SIGN_COUNTS = ["declared_sign_only", "observed_sign_only"];

const NODE = exactly({ id: string, kind: string, labels: anyObject, level: string });
const EDGE = exactly({ ...LABEL, provenance: string, sign: string });

/**
 * The members that A2 and A3 have already judged.
 * @param {Version} version
 * @returns {object}
 */
function header(version) {
  return version.namesAlgorithm ? { schema_version: natural, algorithm: string } : { schema_version: natural };
}

/**
 * @param {unknown} held
 * @param {Version} version
 */
export function shapedRecord(held, version) {
  const counts = version.countsSigns ? [...COUNTS, ...SIGN_COUNTS] : COUNTS;
  const coverage = exactly(Object.fromEntries(counts.map((name) => [name, natural])));
  return exactly({ ...header(version), classes: CLASSES, coverage, window: anyObject })(held);
}

/**
 * @param {unknown} held
 * @param {Version} version
 */
export function shapedEnvelope(held, version) {
  return exactly({ ...header(version), nodes: arrayOf(NODE), edges: arrayOf(EDGE) })(held);
}
