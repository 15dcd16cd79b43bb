//! Writes a JSON answer as a plain list, with one move on each line.

use serde_json::{Map, Value};

/// The fields that may hold the whole answer. The first one that an object has decides.
const ANSWERS: [&str; 2] = ["answer", "moves"];
/// The fields of a move, in the order in which a sentence has them.
const PARTS: [&str; 10] =
    ["name", "car", "vehicle", "piece", "direction", "distance", "steps", "move", "set", "point"];
/// This field numbers the moves.
const NUMBER: &str = "step";

/// `None` if the text is no JSON array or object.
pub(super) fn parse(text: &str) -> Option<Value> {
    let text = text.trim();
    if text.starts_with(['[', '{']) { serde_json::from_str(text).ok() } else { None }
}

/// `None` if the answer is missing, or has a part that is no move.
pub(super) fn as_lines(mut value: Value) -> Option<String> {
    while let Some(field) = ANSWERS.into_iter().find(|field| value.get(field).is_some()) {
        value = value[field].take();
    }
    match value {
        Value::Array(moves) if moves.is_empty() => Some("[]".into()),
        Value::Array(moves) if !moves.iter().any(Value::is_number) => {
            moves.iter().map(|step| Some(on_one_line(step)? + "\n")).collect()
        }
        Value::Array(_) | Value::String(_) => on_one_line(&value),
        _ => None,
    }
}

fn on_one_line(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => text.contains(char::is_alphanumeric).then(|| text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Array(items) if !items.is_empty() => Some(format!(
            "[{}]",
            items.iter().map(on_one_line).collect::<Option<Vec<_>>>()?.join(" ")
        )),
        Value::Object(fields) => move_of(fields),
        _ => None,
    }
}

fn move_of(fields: &Map<String, Value>) -> Option<String> {
    let parts: Vec<_> = PARTS
        .iter()
        .filter_map(|&field| fields.get(field))
        .map(on_one_line)
        .collect::<Option<_>>()?;
    let is_whole =
        parts.len() + usize::from(fields.get(NUMBER).is_some_and(Value::is_number)) == fields.len();
    (is_whole && !parts.is_empty()).then(|| parts.join(" "))
}
