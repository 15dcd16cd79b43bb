//! Writes numbers, and the names of options.

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    // Callers often append to it.
    let mut text = String::with_capacity(32);
    let plural = if count == 1 { "" } else { "s" };
    text.extend([itoa::Buffer::new().format(count), " ", noun, plural]);
    text
}

/// A whole number with no fraction, and any other to at most four decimals.
pub(crate) fn spell_number(number: f64) -> String {
    let rounded = if number.abs() >= 0.001 { (number * 1e4).round() / 1e4 } else { number };
    if number.fract() == 0.0 { number.to_string() } else { rounded.to_string() }
}

/// Appends a number in decimal.
#[inline]
pub(crate) fn push_number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Puts a front end's own spelling in place of each option that a message of this library names.
///
/// Messages write an option as `‹size›`, or with a value as `‹profile hard›`. Where they quote an
/// input, they escape `‹`.
///
/// ```
/// let message = throughway::respell_options("pass ‹size›", |name, _value| format!("--{name}"));
/// assert_eq!(message, "pass --size");
/// ```
pub fn respell_options(message: &str, spell: impl Fn(&str, Option<&str>) -> String) -> String {
    let mut pieces = message.split('‹');
    let mut text = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (option, rest) = piece.split_once('›').unwrap_or(("", piece));
        text += &match option.split_once(' ') {
            _ if option.is_empty() => "‹".into(),
            Some((name, value)) => spell(name, Some(value)),
            None => spell(option, None),
        };
        text += rest;
    }
    text
}
