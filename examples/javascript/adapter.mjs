// The adapter (docs/protocol.md): one request a line on stdin, one answer a line on stdout.
//
//     conform run -- node adapter.mjs
//
// To test your own implementation, copy this file, point `ops` at your code and claim only what it does.

import { createInterface } from "node:readline";
import { encodeValue } from "./canonical.mjs";
import { compare } from "./compare.mjs";
import { diff } from "./diff.mjs";
import { encodeGraph } from "./envelope.mjs";
import { Refusal } from "./refusal.mjs";
import { verify } from "./verify.mjs";

/** @type {Record<string, (request: any) => object>} */
const ops = {
  describe: () => ({
    name: "example-javascript",
    version: "1.0.0",
    ops: Object.keys(ops).filter((op) => op !== "describe"),
    schema_versions: [1, 2, 3, 4],
    features: [
      ...["bigint", "float", "bytes", "atom", "map", "opaque"],
      ...["untyped", "refusal_codes", "ordered", "unordered", "strict_verify", "strict_compare"],
    ],
  }),
  encode_value: (r) => ({ bytes: encodeValue(build(r.value)) }),
  encode_graph: (r) => encodeGraph(r.schema_version, build(r.graph), r.algorithm),
  diff: (r) => diff(r.schema_version, build(r.declared), build(r.observed), build(r.options), r.algorithm),
  verify: (r) => verify(typeof r.bytes === "string" ? Buffer.from(r.bytes) : fromHex(r.bytes.$bytes), r.hash),
  compare: (r) => compare(r.baseline, r.candidate, r.arrays, r.ignore),
};

/** @type {Record<string, (content: any) => unknown>} */
const tags = {
  $int: (digits) => (Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits)),
  // JavaScript has no whole float: 1.0 is the integer 1.
  $float: (text) => (Number.isInteger(Number(text)) ? (Number(text) < 0 ? -0.5 : 0.5) : Number(text)),
  // Each byte outside ASCII becomes a lone surrogate of its own, so different bytes stay different.
  $bytes: (hex) => Array.from(fromHex(hex), (b) => String.fromCharCode(b < 0x80 ? b : 0xdc00 + b)).join(""),
  $atom: (name) => Symbol.for(name),
  $map: (/** @type {unknown[][]} */ pairs) => new Map(pairs.map(([key, value]) => [build(key), build(value)])),
  $opaque: (kind) => (kind === "function" ? () => {} : new Date(0)),
};

/** @param {string} hex */
const fromHex = (hex) => Buffer.from(hex, "hex");

/**
 * Builds the host value that a request describes. Objects become Maps.
 * @param {unknown} json
 * @returns {unknown}
 */
function build(json) {
  if (Array.isArray(json)) return json.map(build);
  if (json === null || typeof json !== "object") return json;
  const members = Object.entries(json);
  if (members.length === 1 && Object.hasOwn(tags, members[0][0])) return tags[members[0][0]](members[0][1]);
  return new Map(members.map(([key, value]) => [key, build(value)]));
}

/** @param {{ op: string }} request */
function answer(request) {
  if (!Object.hasOwn(ops, request.op)) return { error: `unknown op ${request.op}` };
  try {
    return ops[request.op](request);
  } catch (error) {
    if (!(error instanceof Refusal)) return { error: String(error) };
    // An ill-formed subject is never compared, and not every JSON reader takes a lone surrogate.
    const subject = error.subject?.map((text) => Buffer.from(text).toString());
    return { refusal: { code: error.code, subject } };
  }
}

for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
  const request = JSON.parse(line);
  process.stdout.write(`${JSON.stringify({ id: request.id, ...answer(request) })}\n`);
}
