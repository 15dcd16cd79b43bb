//! Writes a JSON answer as a plain list, with one move on each line.

use serde_json::Value;

/// The fields that may hold the whole answer.
const LISTS: [&str; 7] = ["final_answer", "answer", "solution", "moves", "sets", "route", "path"];
/// The fields of a move, in the order in which a sentence has them.
const PARTS: [&str; 14] = [
    "name",
    "car",
    "vehicle",
    "piece",
    "id",
    "direction",
    "dir",
    "distance",
    "steps",
    "squares",
    "spaces",
    "move",
    "set",
    "point",
];

/// `None` if the text is no JSON array or object.
pub(super) fn as_lines(text: &str) -> Option<String> {
    let text = Some(text.trim()).filter(|text| text.starts_with(['[', '{']))?;
    let mut value: Value = serde_json::from_str(text).ok()?;
    while let Some(field) = LISTS.into_iter().find(|field| value.get(field).is_some()) {
        value = value[field].take();
    }
    Some(match &value {
        Value::Array(moves) if moves.is_empty() => "[]".into(),
        Value::Array(moves) if !moves.iter().any(Value::is_number) => {
            moves.iter().map(|it| on_one_line(it) + "\n").collect()
        }
        other => on_one_line(other),
    })
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(on_one_line).collect::<Vec<_>>().join(" ")),
        Value::Object(fields) => {
            // Beside a name, `move` may just number the moves.
            let has_distance = PARTS[7..11].iter().any(|field| fields.contains_key(*field));
            let is_wanted = |field: &&str| {
                !(has_distance && *field == "move" && fields.get("move").is_some_and(Value::is_number))
            };
            let parts: Vec<_> = PARTS
                .into_iter()
                .filter(is_wanted)
                .filter_map(|field| fields.get(field))
                .map(on_one_line)
                .collect();
            if parts.is_empty() { value.to_string() } else { parts.join(" ") }
        }
        other => other.to_string(),
    }
}
