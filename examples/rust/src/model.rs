//! The words (G1, H1, H2), graphs and records, as types.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::canonical::utf16;

pub type Object = serde_json::Map<String, serde_json::Value>;

/// Declares enums that are written in lowercase. The variants are listed
/// alphabetically, so that the derived order is that of the words (G4, D7).
macro_rules! words {
    ($($name:ident: $($word:ident)+;)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum $name { $($word),+ }
    )+};
}

words! {
    NodeKind: Module Process Prompt Resource Server Tool;
    Level: Boundary Mfa Module Server;
    EdgeKind: Invoke Message Read Supervise;
    Provenance: Declared Observed;
    Sign: Allow Deny Hold Ungoverned Unknown Unset;
    Algorithm: Sha256 Sha384 Sha512;
}

impl Sign {
    /// H1: the enum holds the signs of all versions, and each version has only some.
    pub fn is_in(self, version: u64) -> bool {
        match self {
            Sign::Unknown => version == 1,
            Sign::Ungoverned | Sign::Unset => version > 1,
            Sign::Allow | Sign::Deny | Sign::Hold => true,
        }
    }

    /// D3.
    pub fn is_supplied(self) -> bool {
        !matches!(self, Sign::Unknown | Sign::Unset)
    }
}

impl Algorithm {
    /// H3.
    pub fn hash(self, bytes: &[u8]) -> String {
        match self {
            Algorithm::Sha256 => format!("{:x}", Sha256::digest(bytes)),
            Algorithm::Sha384 => format!("{:x}", Sha384::digest(bytes)),
            Algorithm::Sha512 => format!("{:x}", Sha512::digest(bytes)),
        }
    }
}

#[derive(Deserialize)]
pub struct Graph {
    pub schema_version: u64,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub id: String,
    pub kind: NodeKind,
    pub level: Level,
    pub labels: Object,
}

#[derive(Serialize, Deserialize)]
pub struct Edge {
    #[serde(flatten)]
    pub label: Label,
    pub provenance: Provenance,
    pub sign: Sign,
    /// G1: it never reaches any bytes.
    #[serde(skip_serializing)]
    pub weight: Option<f64>,
}

/// D1. The derived order is G4's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Label {
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
}

impl Label {
    /// D7's order.
    pub fn sort_key(&self) -> (Vec<u16>, Vec<u16>, EdgeKind) {
        (utf16(&self.from), utf16(&self.to), self.kind)
    }

    pub fn is_within(&self, ids: &HashSet<String>) -> bool {
        ids.contains(&self.from) && ids.contains(&self.to)
    }
}

/// D7. An `Option` is a member that older versions lack.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub schema_version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub algorithm: Option<Algorithm>,
    pub classes: Classes,
    pub coverage: Coverage,
    pub window: Object,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Classes {
    pub changed_sign: Vec<ChangedSign>,
    pub declared_and_observed: Vec<Label>,
    pub declared_never_observed: Vec<Label>,
    pub observed_but_undeclared: Vec<Label>,
}

#[derive(Serialize, Deserialize)]
pub struct ChangedSign {
    #[serde(flatten)]
    pub label: Label,
    pub declared_sign: Sign,
    pub observed_sign: Sign,
}

/// D4.
#[derive(Serialize, Deserialize)]
pub struct Coverage {
    pub declared_edges: usize,
    pub observed_edges: usize,
    pub declared_nodes: usize,
    pub observed_nodes: usize,
    pub nodes_in_both: usize,
    pub declared_and_observed: usize,
    pub declared_endpoint_covered: usize,
    pub observed_endpoint_declared: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared_sign_only: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_sign_only: Option<usize>,
}
