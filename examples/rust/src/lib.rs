//! A writer of version 3 connectome diff records, and a verifier of versions 1 to 3.
//! Rule ids such as V4 are those of docs/format.md.

pub mod canonical;
pub mod diff;
pub mod model;
pub mod verify;

/// Why an input was refused.
#[derive(Debug)]
pub struct Refusal(pub String);

pub type Result<T> = std::result::Result<T, Refusal>;

/// Input that does not fit our types is refused like any other fault. That is
/// how another version's word, such as `resource_template`, is turned away.
impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Refusal(error.to_string())
    }
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Refusal(otherwise.into()))
}
