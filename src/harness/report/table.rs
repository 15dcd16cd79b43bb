//! Writes tables as text, JSON, CSV and Markdown, so that users' text stays text in each.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::text::printable;

/// The version of the exported fields. Fields may be added under it, but none changes or goes.
const FORMAT: u32 = 1;

/// Results that can be exported.
pub(crate) trait Export {
    fn to_json(&self) -> String;
    fn to_csv(&self) -> String;
    fn to_markdown(&self) -> String;
}

/// Rows under headings. Every text in it is written so that a terminal, a spreadsheet or a page
/// shows it as text.
#[derive(Default)]
pub(crate) struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    /// A column for each field of the rows' type, in its order.
    pub fn of<R: Serialize>(rows: impl IntoIterator<Item = R>) -> Self {
        let mut table = Self::default();
        for row in rows {
            let fields: Map<_, _> = serde_json::to_value(row)
                .and_then(serde_json::from_value)
                .expect("a row is a struct");
            table.headings = fields.keys().cloned().collect();
            table.rows.push(fields.into_values().collect());
        }
        table
    }

    pub fn of_texts(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let rows = rows.into_iter().map(|row| row.into_iter().map(Value::String).collect());
        Self { headings, rows: rows.collect() }
    }

    /// The columns for which `is_wanted` holds, given their index and their heading.
    pub fn select(&self, is_wanted: impl Fn(usize, &str) -> bool) -> Self {
        let mut wanted: Vec<_> = (0..self.headings.len()).collect();
        wanted.retain(|&column| is_wanted(column, &self.headings[column]));
        let headings = wanted.iter().map(|&column| self.headings[column].clone()).collect();
        let cells = |row: &Vec<Value>| wanted.iter().map(|&column| row[column].clone()).collect();
        Self { headings, rows: self.rows.iter().map(cells).collect() }
    }

    /// Replaces a column of objects by a column for each of these fields, whose heading starts with
    /// `prefix`.
    pub fn split_column(&mut self, heading: &str, prefix: &str, fields: &[&str]) {
        let Some(column) = self.headings.iter().position(|other| other == heading) else { return };
        self.headings
            .splice(column..=column, fields.iter().map(|field| format!("{prefix}{field}")));
        for row in &mut self.rows {
            let object = row[column].take();
            row.splice(column..=column, fields.iter().map(|&field| object[field].clone()));
        }
    }

    /// The headings and then each row, as people read them.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let cell = |value: &Value| match value {
            Value::Null => "-".into(),
            Value::String(text) => printable(text),
            other => other.to_string(),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        std::iter::once(self.headings.iter().map(printable).collect()).chain(rows).collect()
    }

    pub fn to_text(&self) -> String {
        aligned(&self.lines())
    }

    pub fn to_csv(&self) -> String {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => csv_text(text),
            Value::Number(number) if number.is_f64() => {
                number.as_f64().unwrap_or_default().to_string()
            }
            other => other.to_string(),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        let mut writer = csv::Writer::from_writer(Vec::new());
        let headings: Vec<_> = self.headings.iter().map(|heading| csv_text(heading)).collect();
        for row in std::iter::once(headings).chain(rows) {
            writer.write_record(row).expect("rows of one length, written to memory");
        }
        let text = String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned();
        // Excel takes a file for UTF-8 only if it has a byte-order mark. Plain ASCII needs none,
        // and some readers keep it.
        if text.is_ascii() { text } else { format!("\u{FEFF}{text}") }
    }

    pub fn to_markdown(&self) -> String {
        let line = |cells: &Vec<String>| {
            let cells: Vec<String> = cells.iter().map(|cell| markdown_text(cell)).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let mut lines: Vec<_> = self.lines().iter().map(line).collect();
        lines.insert(1, format!("|{}\n", "---|".repeat(self.headings.len())));
        lines.concat()
    }
}

/// A line of printable text, with its markup escaped.
pub(crate) fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_[]<>|&~$!#@:".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// The rows in aligned columns. The cells must be printable.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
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
    // JSON itself escapes only the controls below the space, and leaves DEL and the C1 controls
    // raw.
    let mut text = String::new();
    for character in format!("{document:#}\n").chars() {
        if character.is_control() && character != '\n' {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}

/// A text as a CSV cell that a spreadsheet does not run as a formula. Only line feeds stay raw.
fn csv_text(text: &str) -> String {
    let text = text.split('\n').map(printable).collect::<Vec<_>>().join("\n");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
