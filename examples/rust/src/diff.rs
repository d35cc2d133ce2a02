//! Groups G and D: the record of two version 3 graphs.

use std::collections::{HashMap, HashSet};

use crate::canonical::{encode, nfc};
use crate::model::*;
use crate::{require, Result};

pub const VERSION: u64 = 3;

/// The bytes of the record that sets the observed graph against the declared one.
pub fn diff(
    declared: &Graph,
    observed: &Graph,
    window: Object,
    algorithm: Algorithm,
) -> Result<String> {
    let declared = admit(declared, Provenance::Declared)?;
    let observed = admit(observed, Provenance::Observed)?;

    let mut labels = Vec::from_iter(declared.signs.keys().chain(observed.signs.keys()));
    labels.sort_by_cached_key(|label| label.sort_key()); // D7
    labels.dedup();

    // D2.
    let mut classes = Classes::default();
    let (mut declared_sign_only, mut observed_sign_only) = (0, 0);
    for label in labels.into_iter().cloned() {
        match (declared.signs.get(&label), observed.signs.get(&label)) {
            (_, None) => classes.declared_never_observed.push(label),
            (None, _) => classes.observed_but_undeclared.push(label),
            (Some(&d), Some(&o)) if d != o && d.is_supplied() && o.is_supplied() => {
                classes.changed_sign.push(ChangedSign {
                    label,
                    declared_sign: d,
                    observed_sign: o,
                })
            }
            (Some(d), Some(o)) => {
                declared_sign_only += usize::from(d.is_supplied() && !o.is_supplied());
                observed_sign_only += usize::from(o.is_supplied() && !d.is_supplied());
                classes.declared_and_observed.push(label);
            }
        }
    }

    let coverage = Coverage {
        declared_edges: declared.signs.len(),
        observed_edges: observed.signs.len(),
        declared_nodes: declared.ids.len(),
        observed_nodes: observed.ids.len(),
        nodes_in_both: declared.ids.intersection(&observed.ids).count(),
        declared_and_observed: classes.declared_and_observed.len() + classes.changed_sign.len(),
        declared_endpoint_covered: declared.edges_within(&observed),
        observed_endpoint_declared: observed.edges_within(&declared),
        declared_sign_only: Some(declared_sign_only),
        observed_sign_only: Some(observed_sign_only),
    };
    encode(&Record {
        schema_version: VERSION,
        algorithm: Some(algorithm),
        classes,
        coverage,
        window,
    })
}

/// What the record needs of a graph, in NFC.
#[derive(Default)]
struct Admitted {
    ids: HashSet<String>,
    signs: HashMap<Label, Sign>,
}

impl Admitted {
    fn edges_within(&self, other: &Admitted) -> usize {
        let labels = self.signs.keys();
        labels.filter(|label| label.is_within(&other.ids)).count()
    }
}

/// G2 and D6, apart from what the types already ensure.
fn admit(graph: &Graph, side: Provenance) -> Result<Admitted> {
    require(graph.schema_version == VERSION, "G2: not version 3")?;
    let mut admitted = Admitted::default();
    for node in &graph.nodes {
        encode(&node.labels)?;
        require(admitted.ids.insert(nfc(&node.id)), "G2: an id is repeated")?;
    }
    // Endpoints are matched to ids as given, before NFC.
    let given = HashSet::from_iter(graph.nodes.iter().map(|node| node.id.clone()));
    for edge in &graph.edges {
        require(edge.sign.is_in(VERSION), "H1: another version's sign")?;
        require(edge.weight.unwrap_or(0.0) >= 0.0, "G1: a negative weight")?;
        require(edge.provenance == side, "D6: the other side's edge")?;
        require(edge.label.is_within(&given), "G2: an edge dangles")?;
        let label = Label {
            from: nfc(&edge.label.from),
            to: nfc(&edge.label.to),
            kind: edge.label.kind,
        };
        let twin = admitted.signs.insert(label, edge.sign);
        require(twin.is_none(), "G2: an edge is repeated")?;
    }
    Ok(admitted)
}
