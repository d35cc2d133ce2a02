// Group A: verifying held bytes. Each rule is applied to the whole record before the next.

import { normalText, write, writeMembers } from "./canonical.mjs";
import { ENVELOPE_ORDER } from "./envelope.mjs";
import { readJson } from "./json.mjs";
import { Refusal, rewording } from "./refusal.mjs";
import { checkEnvelope, checkRecord } from "./verify-content.mjs";
import { ALGORITHMS, digest, VERSIONS } from "./versions.mjs";

/** @import { JsonObject } from "./json.mjs" */
/** @import { Version } from "./versions.mjs" */

// Despite its name, `ignoreBOM` keeps a byte-order mark in the text, where it fails A1.
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/**
 * @param {Uint8Array} bytes
 * @param {string} claimedHash
 */
export function verify(bytes, claimedHash) {
  const { text, held } = readObject(bytes);
  const isRecord = held.has("classes");
  const { number, version } = readVersion(held, isRecord);
  const algorithm = readAlgorithm(held, version);
  if (digest(algorithm, bytes) !== claimedHash) throw new Refusal("hash");
  checkCanonical(text, held, isRecord);
  if (isRecord) checkRecord(held, version);
  else checkEnvelope(held, version);
  return { kind: isRecord ? "diff" : "graph", schema_version: number, algorithm };
}

/**
 * A1.
 * @param {Uint8Array} bytes
 */
function readObject(bytes) {
  const text = decode(bytes);
  const held = readJson(text)?.value;
  if (!(held instanceof Map)) throw new Refusal("json");
  return { text, held };
}

/** @param {Uint8Array} bytes */
function decode(bytes) {
  try {
    return utf8.decode(bytes);
  } catch (error) {
    throw error instanceof TypeError ? new Refusal("json") : error;
  }
}

/**
 * A2.
 * @param {JsonObject} held
 * @param {boolean} isRecord
 */
function readVersion(held, isRecord) {
  for (const version of VERSIONS) {
    const number = isRecord ? version.record : version.graph;
    if (held.get("schema_version") === BigInt(number)) return { number, version };
  }
  throw new Refusal("version");
}

/**
 * A3.
 * @param {JsonObject} held
 * @param {Version} version
 */
function readAlgorithm(held, version) {
  if (!version.namesAlgorithm) {
    if (held.has("algorithm")) throw new Refusal("algorithm");
    return "sha256";
  }
  const named = ALGORITHMS.find((name) => name === held.get("algorithm"));
  if (!named) throw new Refusal("algorithm");
  return named;
}

/**
 * A5: the content is written again, and must give the same text. A repeated member is written once, so it shows too.
 * @param {string} text
 * @param {JsonObject} held
 * @param {boolean} isRecord
 */
function checkCanonical(text, held, isRecord) {
  const uncanonical = () => new Refusal("uncanonical");
  const rewritten = rewording(() => (isRecord ? write(held) : rewriteEnvelope(held)), uncanonical);
  if (rewritten !== text) throw uncanonical();
}

/**
 * The members that G3 names are put in its order; an unknown one keeps its place, and is left to A6.
 * @param {JsonObject} held
 */
function rewriteEnvelope(held) {
  const known = ENVELOPE_ORDER.filter((name) => held.has(name));
  let next = 0;
  const names = [...held.keys()].map((name) => (known.includes(name) ? known[next++] : name));
  return writeMembers(names.map((name) => [normalText(name), held.get(name)]));
}
