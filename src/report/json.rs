//! JSON that is safe to print.

use crate::error::{Warning, Wording};
use crate::text::printable;
use serde::Serialize;
use serde_json::{Value, json};

/// One line of JSON. Characters that could steer a terminal are escaped, beyond those that JSON demands.
pub fn json_line(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).unwrap_or_else(|_| "null".into());
    escape_unprintable(text) + "\n"
}

fn escape_unprintable(text: String) -> String {
    if printable(&text) == text {
        return text;
    }
    let mut escaped = String::new();
    for character in text.chars() {
        let plain = character.to_string();
        if printable(&plain) == plain {
            escaped.push(character);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(character));
        }
    }
    escaped
}

/// Adds the fields of `more`, if it is an object.
pub fn merge(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

/// `[{code, message}]`, in a front end's words.
pub fn warning_list(warnings: &[Warning], wording: Wording) -> Value {
    let worded = warnings.iter().map(|warning| warning.worded(wording));
    json!(worded.collect::<Vec<_>>())
}
