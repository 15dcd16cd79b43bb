//! Writes JSON straight into a buffer. Building values first made witnesses several times as slow.

/// Appends `,"name":`, and then the value or `null`.
#[inline]
pub(crate) fn push_field<T>(
    out: &mut Vec<u8>,
    name: &str,
    value: Option<T>,
    push: impl FnOnce(&mut Vec<u8>, T),
) {
    for part in [",\"", name, "\":"] {
        out.extend_from_slice(part.as_bytes());
    }
    match value {
        Some(value) => push(out, value),
        None => out.extend_from_slice(b"null"),
    }
}

#[inline]
pub(crate) fn push_solvable(out: &mut Vec<u8>, is_solvable: bool) {
    out.extend_from_slice(if is_solvable { b",\"solvable\":true" } else { b",\"solvable\":false" });
}

#[inline]
pub(crate) fn push_array<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    mut push: impl FnMut(&mut Vec<u8>, T),
) {
    out.push(b'[');
    for item in items {
        push(out, item);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
}

pub(crate) fn push_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}
