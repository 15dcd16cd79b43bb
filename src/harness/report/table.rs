//! Writes tables as text, JSON, CSV and Markdown, so that users' text stays text in each.

use serde_json::Value;

use crate::text::printable;

/// The version of the exported fields. Fields may be added under it, but none changes or goes.
const FORMAT: u32 = 1;

/// Results that can be exported.
pub(crate) trait Export {
    fn to_json(&self) -> String;
    fn to_csv(&self) -> String;
    fn to_markdown(&self) -> String;
}

/// The rows in aligned columns. The cells must be printable.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |cells: &Vec<String>| {
        let padded: Vec<_> =
            cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        format!("{}\n", padded.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

pub(crate) fn json_document(mut document: Value) -> String {
    document["format"] = FORMAT.into();
    // JSON itself escapes only the controls below the space, and leaves DEL and the C1 controls raw.
    let escape = |it: char| {
        if it.is_control() && it != '\n' { format!("\\u{:04x}", u32::from(it)) } else { it.into() }
    };
    format!("{document:#}\n").chars().map(escape).collect()
}

/// A text as a CSV cell that a spreadsheet does not run as a formula. Only line feeds stay raw.
fn csv_text(text: &str) -> String {
    let text = text.split('\n').map(printable).collect::<Vec<_>>().join("\n");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Each row is an object with a field for each heading.
pub(crate) fn csv_document(headings: &str, rows: impl Iterator<Item = Value>) -> String {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => csv_text(text),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    };
    let rows = rows.map(|row| headings.split(',').map(|name| cell(&row[name])).collect::<Vec<_>>());
    let mut writer = csv::Writer::from_writer(format!("{headings}\n").into_bytes());
    rows.for_each(|row| writer.write_record(row).expect("rows of one length, written to memory"));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// The first row is the heading. Markup in the cells is escaped.
pub(crate) fn markdown_table(rows: &[Vec<String>]) -> String {
    let escape = |it: char| "\\`*_[]<>|&~$!#@:".contains(it).then_some('\\').into_iter().chain([it]);
    let line = |cells: &Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| cell.chars().flat_map(escape).collect()).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    format!(
        "{}|{}\n{}",
        line(&rows[0]),
        "---|".repeat(rows[0].len()),
        rows[1..].iter().map(line).collect::<String>()
    )
}
