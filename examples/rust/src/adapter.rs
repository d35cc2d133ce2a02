//! The adapter of docs/protocol.md: a request a line on stdin, an answer a line on stdout.

use std::error::Error;
use std::io::{stdin, stdout, Write};

use connectome::model::{Algorithm, Graph, Object};
use connectome::{canonical, diff, verify, Refusal};
use serde::Deserialize;
use serde_json::{json, Value};

#[derive(Deserialize)]
struct DiffRequest {
    declared: Graph,
    observed: Graph,
    options: Options,
    algorithm: Option<Algorithm>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)] // D6
struct Options {
    window: Object,
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in stdin().lines() {
        let mut request: Value = serde_json::from_str(&line?)?;
        untag(&mut request)?;
        let mut answer = answer(&request)
            .unwrap_or_else(|Refusal(reason)| json!({ "refusal": { "message": reason } }));
        answer["id"] = request["id"].take();
        println!("{answer}");
        stdout().flush()?;
    }
    Ok(())
}

fn answer(request: &Value) -> connectome::Result<Value> {
    let text = |name| request[name].as_str().unwrap_or_default();
    Ok(match text("op") {
        "describe" => json!({
            "name": "rust-example",
            "version": env!("CARGO_PKG_VERSION"),
            "ops": ["encode_value", "diff", "verify"],
            "schema_versions": [diff::VERSION],
            "features": ["float", "strict_verify"],
        }),
        "encode_value" => {
            json!({ "bytes": canonical::encode(&Object::deserialize(&request["value"])?)? })
        }
        "diff" => {
            let r = DiffRequest::deserialize(request)?;
            let algorithm = r.algorithm.unwrap_or(Algorithm::Sha256);
            let bytes = diff::diff(&r.declared, &r.observed, r.options.window, algorithm)?;
            json!({ "hash": algorithm.hash(bytes.as_bytes()), "bytes": bytes })
        }
        "verify" => json!(verify::verify(text("bytes").as_bytes(), text("hash"))?),
        op => json!({ "error": format!("{op} is not claimed") }),
    })
}

/// Replaces each `$int` and `$float` tag by its number. No other tag is claimed, so none is sent.
fn untag(value: &mut Value) -> Result<(), Box<dyn Error>> {
    let tag = |name| {
        let lone = value.as_object().filter(|members| members.len() == 1);
        lone.and_then(|members| members.get(name)?.as_str())
    };
    if let Some(digits) = tag("$int") {
        *value = digits.parse::<i64>()?.into();
    } else if let Some(number) = tag("$float") {
        *value = number.parse::<f64>()?.into();
    } else if let Value::Array(elements) = value {
        elements.iter_mut().try_for_each(untag)?;
    } else if let Value::Object(members) = value {
        members.values_mut().try_for_each(untag)?;
    }
    Ok(())
}
