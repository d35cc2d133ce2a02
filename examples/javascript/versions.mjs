// Group H, versions and hashes, with the vocabulary of G1.

import { createHash } from "node:crypto";
import { Refusal } from "./refusal.mjs";

export const LEVELS = ["mfa", "module", "boundary", "server"];
export const EDGE_KINDS = ["invoke", "read", "message", "supervise"];
export const PROVENANCES = ["declared", "observed"];
export const ALGORITHMS = ["sha256", "sha384", "sha512"];

/**
 * A row of H1.
 * @typedef {object} Version
 * @property {number} graph
 * @property {number} record
 * @property {string[]} nodeKinds
 * @property {string[]} signs
 * @property {string} abstaining
 * @property {boolean} countsSigns whether `coverage` has the two `sign_only` counts
 * @property {boolean} namesAlgorithm
 */

/** @type {Version} */
const v1 = {
  graph: 1,
  record: 1,
  nodeKinds: ["server", "tool", "resource", "prompt", "process", "module"],
  signs: ["allow", "deny", "hold", "unknown"],
  abstaining: "unknown",
  countsSigns: false,
  namesAlgorithm: false,
};
const v2 = {
  ...v1,
  graph: 2,
  record: 2,
  signs: ["allow", "deny", "hold", "ungoverned", "unset"],
  abstaining: "unset",
  countsSigns: true,
};
const v3 = { ...v2, graph: 3, record: 3, namesAlgorithm: true };
const v4 = { ...v3, graph: 4, nodeKinds: [...v3.nodeKinds, "resource_template"] };

export const VERSIONS = [v1, v2, v3, v4];

/** @param {number} number */
export function graphVersion(number) {
  const version = VERSIONS.find(({ graph }) => graph === number);
  if (!version) throw new RangeError(`there is no graph version ${number}`);
  return version;
}

/**
 * H2: the algorithm to use.
 * @param {Version} version
 * @param {string} [asked]
 */
export function chooseAlgorithm(version, asked) {
  const algorithm = asked ?? "sha256";
  const allowed = version.namesAlgorithm ? ALGORITHMS : ["sha256"];
  if (!allowed.includes(algorithm)) throw new Refusal("invalid.algorithm");
  return algorithm;
}

/**
 * H3. A string is hashed as UTF-8.
 * @param {string} algorithm
 * @param {string | Uint8Array} bytes
 */
export function digest(algorithm, bytes) {
  return createHash(algorithm).update(bytes).digest("hex");
}
