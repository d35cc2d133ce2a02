// Group D: the diff record.

import { normalizeGraph, readGraph } from "./admission.mjs";
import { encodeValue, isObject, object } from "./canonical.mjs";
import { behind, Refusal } from "./refusal.mjs";
import { byUtf16, fieldByField } from "./text.mjs";
import { chooseAlgorithm, digest, graphVersion } from "./versions.mjs";

/** @import { Edge } from "./admission.mjs" */
/** @import { Version } from "./versions.mjs" */
/** @typedef {{ from: string, to: string, kind: string }} Label */
/** @typedef {Label & { declared_sign?: string, observed_sign?: string }} Entry */
/** @typedef {{ ids: Set<string>, edges: Map<string, Edge> }} Side one graph, with its edges under their label keys */

/** @param {Label} label */
export const labelTuple = ({ from, to, kind }) => [from, to, kind];

/**
 * D1, as a Map key. An id may hold any character, so no separator could join the fields.
 * @param {Label} label
 */
export const labelKey = (label) => JSON.stringify(labelTuple(label));

/**
 * @param {number} schemaVersion the graphs' version
 * @param {unknown} declaredGraph
 * @param {unknown} observedGraph
 * @param {unknown} options
 * @param {string} [askedAlgorithm]
 */
export function diff(schemaVersion, declaredGraph, observedGraph, options, askedAlgorithm) {
  const version = graphVersion(schemaVersion);
  const algorithm = chooseAlgorithm(version, askedAlgorithm);

  // D6, in its order. A window without bytes is found last, when the record is encoded.
  if (!isObject(options) || [...options.keys()].some((key) => key !== "window")) throw new Refusal("invalid.opts");
  const declared = behind("declared.", () => admit(declaredGraph, "declared", version));
  const observed = behind("observed.", () => admit(observedGraph, "observed", version));
  if (!options.has("window")) throw new Refusal("missing.window");
  const window = options.get("window");
  if (!isObject(window)) throw new Refusal("uncanonical.label_value");

  const record = object({
    classes: classify(declared, observed, version),
    coverage: coverage(declared, observed, version),
    schema_version: version.record,
    window,
  });
  if (version.namesAlgorithm) record.set("algorithm", algorithm);
  const bytes = encodeValue(record);
  return { bytes, hash: digest(algorithm, bytes) };
}

/**
 * @param {unknown} graph
 * @param {string} provenance
 * @param {Version} version
 * @returns {Side}
 */
function admit(graph, provenance, version) {
  const { nodes, edges } = normalizeGraph(readGraph(graph, version));
  if (edges.some((edge) => edge.provenance !== provenance)) throw new Refusal("invalid.provenance");
  return {
    ids: new Set(nodes.map(({ id }) => id)),
    edges: new Map(edges.map((edge) => [labelKey(edge), edge])),
  };
}

/**
 * D2.
 * @param {Side} declared
 * @param {Side} observed
 * @param {Version} version
 */
function classify(declared, observed, version) {
  /** @type {Entry[]} */
  const agreed = [];
  /** @type {Entry[]} */
  const changed = [];
  for (const [d, o] of inBoth(declared, observed)) {
    if (isSigned(d, version) && isSigned(o, version) && d.sign !== o.sign) {
      changed.push({ ...labelOf(d), declared_sign: d.sign, observed_sign: o.sign });
    } else {
      agreed.push(labelOf(d));
    }
  }
  return object({
    changed_sign: ascending(changed),
    declared_and_observed: ascending(agreed),
    declared_never_observed: ascending(onlyIn(declared, observed)),
    observed_but_undeclared: ascending(onlyIn(observed, declared)),
  });
}

/**
 * D4.
 * @param {Side} declared
 * @param {Side} observed
 * @param {Version} version
 */
function coverage(declared, observed, version) {
  const both = inBoth(declared, observed);
  const counts = object({
    declared_edges: declared.edges.size,
    observed_edges: observed.edges.size,
    declared_nodes: declared.ids.size,
    observed_nodes: observed.ids.size,
    nodes_in_both: [...declared.ids].filter((id) => observed.ids.has(id)).length,
    declared_and_observed: both.length,
    declared_endpoint_covered: countWithin([...declared.edges.values()], observed.ids),
    observed_endpoint_declared: countWithin([...observed.edges.values()], declared.ids),
  });
  if (version.countsSigns) {
    counts.set("declared_sign_only", both.filter(([d, o]) => isSigned(d, version) && !isSigned(o, version)).length);
    counts.set("observed_sign_only", both.filter(([d, o]) => isSigned(o, version) && !isSigned(d, version)).length);
  }
  return counts;
}

/**
 * How many labels have both ends among `ids`.
 * @param {Label[]} labels
 * @param {Set<string>} ids
 */
export function countWithin(labels, ids) {
  return labels.filter(({ from, to }) => ids.has(from) && ids.has(to)).length;
}

/**
 * The declared and the observed edge of each label that both graphs have.
 * @param {Side} declared
 * @param {Side} observed
 */
function inBoth(declared, observed) {
  return [...declared.edges].flatMap(([key, edge]) => {
    const partner = observed.edges.get(key);
    return partner ? [[edge, partner]] : [];
  });
}

/**
 * @param {Side} side
 * @param {Side} other
 */
function onlyIn(side, other) {
  return [...side.edges].filter(([key]) => !other.edges.has(key)).map(([, edge]) => labelOf(edge));
}

/**
 * D3.
 * @param {Edge} edge
 * @param {Version} version
 */
function isSigned(edge, version) {
  return edge.sign !== version.abstaining;
}

/**
 * D8: nothing else of an edge enters the record.
 * @param {Edge} edge
 */
function labelOf({ from, to, kind }) {
  return { from, to, kind };
}

/**
 * D7.
 * @param {Entry[]} entries
 */
function ascending(entries) {
  return entries.sort((a, b) => fieldByField(byUtf16)(labelTuple(a), labelTuple(b))).map(object);
}
