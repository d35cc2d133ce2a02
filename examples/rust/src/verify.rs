//! Group A: verifying held bytes.
//!
//! A derived deserialiser is lenient. It takes an array for a struct, `{"allow":null}`
//! for `"allow"` and `null` for a missing member, and it passes over unknown members.
//! So the typed value is written again, and must give the very bytes that are held.
//! That one comparison is both A5 and A6.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::canonical::encode;
use crate::model::*;
use crate::{require, Result};

/// What the bytes were found to be.
#[derive(Serialize)]
pub struct Verified {
    pub kind: &'static str,
    pub schema_version: u64,
    pub algorithm: Algorithm,
}

#[derive(Deserialize)]
struct Header {
    schema_version: u64,
    algorithm: Option<Algorithm>,
}

pub fn verify(bytes: &[u8], hash: &str) -> Result<Verified> {
    let held: Object = serde_json::from_slice(bytes)?; // A1
    let is_record = held.contains_key("classes");
    let held = serde_json::Value::Object(held);
    let header = Header::deserialize(&held)?;
    let version = header.schema_version;
    require((1..=3).contains(&version), "A2: an unknown version")?;
    let named = header.algorithm.is_some();
    require(named == (version == 3), "A3: only version 3 names a digest")?;
    let algorithm = header.algorithm.unwrap_or(Algorithm::Sha256);
    require(algorithm.hash(bytes) == hash, "A4: the hash differs")?;

    if is_record {
        let record = Record::deserialize(&held)?;
        require_same(&encode(&record)?, bytes)?;
        check_classes(&record.classes, version)?;
        check_counts(&record.classes, &record.coverage, version)?;
    } else {
        let graph = Graph::deserialize(&held)?;
        require_same(&envelope(&graph, header.algorithm)?, bytes)?;
        check_graph(&graph)?;
    }
    Ok(Verified {
        kind: if is_record { "diff" } else { "graph" },
        schema_version: version,
        algorithm,
    })
}

fn require_same(written: &str, held: &[u8]) -> Result<()> {
    require(written.as_bytes() == held, "A5, A6: not the canonical form")
}

/// G3: the one object whose members are not sorted.
fn envelope(graph: &Graph, algorithm: Option<Algorithm>) -> Result<String> {
    let version = graph.schema_version;
    let algorithm = match algorithm {
        Some(algorithm) => format!(r#""algorithm":{},"#, encode(&algorithm)?),
        None => String::new(),
    };
    let (nodes, edges) = (encode(&graph.nodes)?, encode(&graph.edges)?);
    Ok(format!(
        r#"{{"schema_version":{version},{algorithm}"nodes":{nodes},"edges":{edges}}}"#
    ))
}

fn require_ascending<K: Ord>(keys: impl Iterator<Item = K>) -> Result<()> {
    let keys = Vec::from_iter(keys);
    require(keys.windows(2).all(|k| k[0] < k[1]), "A8: out of order")
}

/// A7 to A9 for an envelope.
fn check_graph(graph: &Graph) -> Result<()> {
    require_ascending(graph.nodes.iter().map(|node| &node.id))?;
    require_ascending(graph.edges.iter().map(|e| (&e.label, e.provenance)))?;
    let ids = HashSet::from_iter(graph.nodes.iter().map(|node| node.id.clone()));
    for edge in &graph.edges {
        require(edge.sign.is_in(graph.schema_version), "A7: a foreign sign")?;
        require(edge.label.is_within(&ids), "A9: an edge names no node")?;
    }
    Ok(())
}

/// The labels of each class, in the order of their names.
fn labels(classes: &Classes) -> [Vec<&Label>; 4] {
    [
        Vec::from_iter(classes.changed_sign.iter().map(|entry| &entry.label)),
        Vec::from_iter(&classes.declared_and_observed),
        Vec::from_iter(&classes.declared_never_observed),
        Vec::from_iter(&classes.observed_but_undeclared),
    ]
}

/// A7 to A9 for a record.
fn check_classes(classes: &Classes, version: u64) -> Result<()> {
    for entry in &classes.changed_sign {
        let (d, o) = (entry.declared_sign, entry.observed_sign);
        require(d.is_in(version) && o.is_in(version), "A7: a foreign sign")?;
        let changed = d != o && d.is_supplied() && o.is_supplied();
        require(changed, "A9: a sign that did not change")?;
    }
    let mut seen = HashSet::new();
    for class in labels(classes) {
        require_ascending(class.iter().map(|label| label.sort_key()))?;
        let all_new = class.into_iter().all(|label| seen.insert(label));
        require(all_new, "A9: a label is in two classes")?;
    }
    Ok(())
}

/// A10.
fn check_counts(classes: &Classes, counts: &Coverage, version: u64) -> Result<()> {
    let [changed, same, only_declared, only_observed] = labels(classes);
    let both = [changed, same].concat();
    let declared = [both.clone(), only_declared].concat();
    let observed = [both.clone(), only_observed].concat();
    let (declared_ends, observed_ends) = (ends(&declared), ends(&observed));
    let shared_ends = declared_ends.intersection(&observed_ends).count();
    let covered = |labels: &[&Label], ends| {
        labels.iter().filter(|label| label.is_within(ends)).count()..=labels.len()
    };
    let sign_counts_fit = match (counts.declared_sign_only, counts.observed_sign_only) {
        (None, None) => version == 1,
        (Some(d), Some(o)) => {
            version > 1 && d.saturating_add(o) <= classes.declared_and_observed.len()
        }
        _ => false,
    };
    require(
        counts.declared_edges == declared.len()
            && counts.observed_edges == observed.len()
            && counts.declared_and_observed == both.len()
            && covered(&declared, &observed_ends).contains(&counts.declared_endpoint_covered)
            && covered(&observed, &declared_ends).contains(&counts.observed_endpoint_declared)
            && declared_ends.len() <= counts.declared_nodes
            && observed_ends.len() <= counts.observed_nodes
            && shared_ends <= counts.nodes_in_both
            && counts.nodes_in_both <= counts.declared_nodes.min(counts.observed_nodes)
            && sign_counts_fit,
        "A10: the counts contradict the classes",
    )
}

fn ends(labels: &[&Label]) -> HashSet<String> {
    let ends = labels.iter().flat_map(|label| [&label.from, &label.to]);
    ends.cloned().collect()
}
