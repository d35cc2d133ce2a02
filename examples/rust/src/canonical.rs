//! Group V: the bytes of a value.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::{require, Result};

/// The canonical text of anything that serde can write.
pub fn encode(value: &impl Serialize) -> Result<String> {
    text(&serde_json::to_value(value)?)
}

/// V3.
pub fn nfc(text: &str) -> String {
    text.nfc().collect()
}

/// The sort key of V4 and D7. Rust's own order of strings is by UTF-8, which differs above U+FFFF.
pub fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn text(value: &Value) -> Result<String> {
    Ok(match value {
        Value::Null | Value::Bool(_) => value.to_string(),
        Value::Number(number) => {
            require(!number.is_f64(), "V1: a float has no bytes")?;
            number.to_string()
        }
        // serde_json escapes exactly what V5 does.
        Value::String(string) => serde_json::to_string(&nfc(string))?,
        Value::Array(elements) => {
            let elements = elements.iter().map(text).collect::<Result<Vec<_>>>()?;
            format!("[{}]", elements.join(","))
        }
        Value::Object(members) => {
            let mut sorted = BTreeMap::new();
            for (key, value) in members {
                let key = nfc(key);
                let member = format!("{}:{}", serde_json::to_string(&key)?, text(value)?);
                let twin = sorted.insert(utf16(&key), member);
                require(twin.is_none(), "V4: two keys are equal after NFC")?;
            }
            format!("{{{}}}", Vec::from_iter(sorted.into_values()).join(","))
        }
    })
}
