// A6 to A10: what canonical bytes must say.

import { edgeTuple } from "./admission.mjs";
import { countWithin, labelKey, labelTuple } from "./diff.mjs";
import { Refusal } from "./refusal.mjs";
import { byUtf8, byUtf16, fieldByField } from "./text.mjs";
import { shapedEnvelope, shapedRecord } from "./verify-shape.mjs";
import { EDGE_KINDS, LEVELS, PROVENANCES } from "./versions.mjs";

/** @import { Label } from "./diff.mjs" */
/** @import { Version } from "./versions.mjs" */

/**
 * @param {unknown} held
 * @param {Version} version
 */
export function checkEnvelope(held, version) {
  const { nodes, edges } = shapedEnvelope(held, version);

  checkEach("vocabulary", nodes, ({ kind, level }) => version.nodeKinds.includes(kind) && LEVELS.includes(level));
  checkEach("vocabulary", edges, ({ kind, sign }) => EDGE_KINDS.includes(kind) && version.signs.includes(sign));
  checkEach("vocabulary", edges, ({ provenance }) => PROVENANCES.includes(provenance));

  const ids = nodes.map(({ id }) => id);
  checkAscending(ids, byUtf8);
  checkAscending(edges.map(edgeTuple), fieldByField(byUtf8));

  check("membership", countWithin(edges, new Set(ids)) === edges.length);
}

/**
 * @param {unknown} held
 * @param {Version} version
 */
export function checkRecord(held, version) {
  const record = shapedRecord(held, version);
  const classes = Object.values(record.classes);
  const labels = classes.flat();
  const signPairs = record.classes.changed_sign.map((entry) => [entry.declared_sign, entry.observed_sign]);

  checkEach("vocabulary", labels, ({ kind }) => EDGE_KINDS.includes(kind));
  checkEach("vocabulary", signPairs.flat(), (sign) => version.signs.includes(sign));

  for (const entries of classes) checkAscending(entries.map(labelTuple), fieldByField(byUtf16));

  check("membership", new Set(labels.map(labelKey)).size === labels.length);
  checkEach("membership", signPairs, ([declared, observed]) => declared !== observed);
  checkEach("membership", signPairs, (pair) => !pair.includes(version.abstaining));

  checkCounts(record, version);
}

/**
 * A10. Counts are BigInts, and are never rounded through a Number.
 * @param {ReturnType<typeof shapedRecord>} record
 * @param {Version} version
 */
function checkCounts({ classes, coverage }, version) {
  const both = [...classes.declared_and_observed, ...classes.changed_sign];
  const declared = [...both, ...classes.declared_never_observed];
  const observed = [...both, ...classes.observed_but_undeclared];
  const declaredEnds = ends(declared);
  const observedEnds = ends(observed);
  const sharedEnds = [...declaredEnds].filter((id) => observedEnds.has(id));

  check("counts", coverage.declared_edges === BigInt(declared.length));
  check("counts", coverage.observed_edges === BigInt(observed.length));
  check("counts", coverage.declared_and_observed === BigInt(both.length));

  check("counts", countWithin(declared, observedEnds) <= coverage.declared_endpoint_covered);
  check("counts", countWithin(observed, declaredEnds) <= coverage.observed_endpoint_declared);
  check("counts", coverage.declared_endpoint_covered <= declared.length);
  check("counts", coverage.observed_endpoint_declared <= observed.length);

  check("counts", declaredEnds.size <= coverage.declared_nodes);
  check("counts", observedEnds.size <= coverage.observed_nodes);
  check("counts", sharedEnds.length <= coverage.nodes_in_both);
  check("counts", coverage.nodes_in_both <= coverage.declared_nodes);
  check("counts", coverage.nodes_in_both <= coverage.observed_nodes);

  if (version.countsSigns) {
    check("counts", coverage.declared_sign_only + coverage.observed_sign_only <= classes.declared_and_observed.length);
  }
}

/** @param {Label[]} labels */
function ends(labels) {
  return new Set(labels.flatMap(({ from, to }) => [from, to]));
}

/**
 * A8.
 * @template T
 * @param {T[]} items
 * @param {(a: T, b: T) => number} order
 */
function checkAscending(items, order) {
  checkEach("order", items, (item, i) => i === 0 || order(items[i - 1], item) < 0);
}

/**
 * @template T
 * @param {string} code
 * @param {T[]} items
 * @param {(item: T, index: number) => boolean} holds
 */
function checkEach(code, items, holds) {
  check(code, items.every(holds));
}

/**
 * @param {string} code
 * @param {boolean} holds
 */
function check(code, holds) {
  if (!holds) throw new Refusal(code);
}
