// G3 to G5: a graph's bytes.

import { edgeTuple, normalizeGraph, readGraph } from "./admission.mjs";
import { object, writeMembers } from "./canonical.mjs";
import { behind } from "./refusal.mjs";
import { byUtf8, fieldByField } from "./text.mjs";
import { chooseAlgorithm, digest, graphVersion } from "./versions.mjs";

/** G3. */
export const ENVELOPE_ORDER = ["schema_version", "algorithm", "nodes", "edges"];

/**
 * @param {number} schemaVersion
 * @param {unknown} graph
 * @param {string} [askedAlgorithm]
 */
export function encodeGraph(schemaVersion, graph, askedAlgorithm) {
  const version = graphVersion(schemaVersion);
  const algorithm = chooseAlgorithm(version, askedAlgorithm);
  const given = behind("uncanonical.invalid_graph.", () => readGraph(graph, version));
  const { nodes, edges } = normalizeGraph(given);

  // G4: by UTF-8, unlike object keys and the diff record's entries.
  nodes.sort((a, b) => byUtf8(a.id, b.id));
  edges.sort((a, b) => fieldByField(byUtf8)(edgeTuple(a), edgeTuple(b)));

  const envelope = object({ schema_version: version.graph, nodes: nodes.map(object), edges: edges.map(object) });
  if (version.namesAlgorithm) envelope.set("algorithm", algorithm);
  const names = ENVELOPE_ORDER.filter((name) => envelope.has(name));
  const bytes = writeMembers(names.map((name) => [name, envelope.get(name)]));
  return { bytes, hash: digest(algorithm, bytes) };
}
