// G2: which graphs are admitted, and which fault is named first.

import { isObject, isText, normalText, textOf, write } from "./canonical.mjs";
import { Refusal, rewording } from "./refusal.mjs";
import { byUtf8, byUtf16, fieldByField, isWellFormed, leastDuplicate, nfc } from "./text.mjs";
import { EDGE_KINDS, LEVELS, PROVENANCES } from "./versions.mjs";

/** @import { Members } from "./canonical.mjs" */
/** @import { Version } from "./versions.mjs" */
/** @typedef {{ id: string, kind: string, level: string, labels: Members }} Node */
/** @typedef {{ from: string, to: string, kind: string, provenance: string, sign: string }} Edge */
/** @typedef {{ nodes: Node[], edges: Edge[] }} Graph */

/** @param {Edge} edge */
export const edgeTuple = ({ from, to, kind, provenance }) => [from, to, kind, provenance];

/**
 * Steps 1 to 7, on ids as given.
 * @param {unknown} graph
 * @param {Version} version
 * @returns {Graph}
 */
export function readGraph(graph, version) {
  if (!isObject(graph) || graph.get("schema_version") !== version.graph) throw new Refusal("invalid.schema_version");
  const givenNodes = member(graph, "nodes", isArrayOfObjects);
  const givenEdges = member(graph, "edges", isArrayOfObjects);
  const nodes = givenNodes.map((node) => readNode(node, version));
  const edges = givenEdges.map((edge) => readEdge(edge, version));

  const ids = nodes.map(({ id }) => id);
  const repeatedId = leastDuplicate(ids, byUtf8);
  if (repeatedId !== undefined) throw new Refusal("duplicate_node", [repeatedId]);

  const tuples = edges.map(edgeTuple).sort(fieldByField(byUtf8));
  const repeatedEdge = leastDuplicate(tuples, fieldByField(byUtf8));
  if (repeatedEdge) throw new Refusal("duplicate_edge", repeatedEdge);

  const known = new Set(ids);
  const dangling = tuples.flatMap((tuple) => tuple.slice(0, 2)).find((id) => !known.has(id));
  if (dangling !== undefined) throw new Refusal("dangling_edge", [dangling]);
  return { nodes, edges };
}

/**
 * Steps 8 and 9. Every id of the result is in NFC.
 * @param {Graph} graph
 * @returns {Graph}
 */
export function normalizeGraph(graph) {
  const nodes = graph.nodes.map(normalizeNode);
  const ids = nodes.map(({ id }) => id);
  const twin = leastDuplicate(ids, byUtf8);
  if (twin !== undefined) throw new Refusal("uncanonical.duplicate_id_after_nfc", [twin]);
  const edges = graph.edges.map((edge) => ({ ...edge, from: nfc(edge.from), to: nfc(edge.to) }));
  return { nodes, edges };
}

/**
 * Step 3.
 * @param {Members} node
 * @param {Version} version
 */
function readNode(node, version) {
  const id = member(node, "id", isString);
  const kind = member(node, "kind", oneOf(version.nodeKinds));
  const level = member(node, "level", oneOf(LEVELS));
  const labels = member(node, "labels", isObject);
  return { id, kind, level, labels };
}

/**
 * Step 4. The weight is checked and dropped: it never reaches any bytes (G1).
 * @param {Members} edge
 * @param {Version} version
 */
function readEdge(edge, version) {
  const from = member(edge, "from", isString);
  const to = member(edge, "to", isString);
  const kind = member(edge, "kind", oneOf(EDGE_KINDS));
  const provenance = member(edge, "provenance", oneOf(PROVENANCES));
  member(edge, "weight", isWeight);
  const sign = member(edge, "sign", oneOf(version.signs));
  return { from, to, kind, provenance, sign };
}

/**
 * Step 8.
 * @param {Node} node
 */
function normalizeNode(node) {
  requireUtf8(node.id);
  const id = nfc(node.id);
  const keys = labelKeysInOrder(node.labels);
  for (const key of keys) {
    const value = node.labels.get(key);
    requireUtf8(textOf(key));
    if (isString(value)) requireUtf8(value);
    const noBytes = () => new Refusal("uncanonical.label_value", [id, textOf(key)]);
    rewording(() => write(value), noBytes);
  }
  const twin = leastDuplicate(keys.map(normalText), byUtf16);
  if (twin !== undefined) throw new Refusal("uncanonical.duplicate_label_key", [id, twin]);
  return { ...node, id };
}

/**
 * Keys of other types come first, and are a fault; then symbols, then strings, each by bytes.
 * @param {Members} labels
 */
function labelKeysInOrder(labels) {
  const keys = [...labels.keys()];
  if (!keys.every(isText)) throw new Refusal("uncanonical.label_key");
  return keys.sort((a, b) => Number(isString(a)) - Number(isString(b)) || byUtf8(textOf(a), textOf(b)));
}

/** @param {string} text */
function requireUtf8(text) {
  if (!isWellFormed(text)) throw new Refusal("uncanonical.invalid_utf8");
}

/**
 * A member that passes its check. A missing one reads as null.
 * @template T
 * @param {Members} owner
 * @param {string} name
 * @param {(value: unknown) => value is T} isValid
 */
function member(owner, name, isValid) {
  const value = owner.get(name) ?? null;
  if (!isValid(value)) throw new Refusal(`invalid.${name}`);
  return value;
}

/** @param {unknown} value */
function isString(value) {
  return typeof value === "string";
}

/**
 * @param {unknown} value
 * @returns {value is Members[]}
 */
function isArrayOfObjects(value) {
  return Array.isArray(value) && value.every(isObject);
}

/**
 * @param {unknown} value
 * @returns {value is number | bigint | null}
 */
function isWeight(value) {
  return value === null || ((typeof value === "number" || typeof value === "bigint") && value >= 0);
}

/** @param {string[]} words */
function oneOf(words) {
  /**
   * @param {unknown} value
   * @returns {value is string}
   */
  const isWord = (value) => isString(value) && words.includes(value);
  return isWord;
}
