//! Messages that point at a place in an input.

use std::fmt::{self, Write};

use crate::plan::Undecided;

/// Why a piece of text is not a scenario. Boxed, so that the good case stays small.
pub(crate) type Fault = Box<Diagnostic>;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The input has one clear meaning and was solved, but it is worth a look.
    Warning,
    /// A scenario has no answer.
    Error,
}

/// A warning or an error about an input.
///
/// It displays as `FILE:LINE:COLUMN: error: scenario K: ...`, above an excerpt and a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) source: String,
    /// 0 if the message is about the input as a whole.
    pub(crate) line: u64,
    pub(crate) scenario: Option<u64>,
    pub(crate) message: String,
    /// Whether the text is at fault, and not a limit on solving it.
    pub(crate) is_parse_error: bool,
    /// Set if a limit stopped the solver.
    pub(crate) bounds: Option<Box<Undecided>>,
    column: usize,
    excerpt: String,
    caret: usize,
}

impl Diagnostic {
    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The line and column, both from 1, unless it is about the input as a whole.
    pub fn position(&self) -> Option<(u64, u64)> {
        (self.line > 0).then_some((self.line, self.column as u64))
    }

    /// The scenario's number, from 1, if it is about one.
    pub fn scenario(&self) -> Option<u64> {
        self.scenario
    }

    /// What was found and what was expected. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn general(severity: Severity, message: String) -> Self {
        Self::on_line(severity, 0, b"", b"", message)
    }

    /// Points between `before` and `after`, the two parts of a line.
    pub(crate) fn on_line(
        severity: Severity,
        line: u64,
        before: &[u8],
        after: &[u8],
        message: String,
    ) -> Self {
        const CONTEXT: usize = 40;
        let starts_character = |byte: &u8| byte & 0xC0 != 0x80;
        let column = before.iter().filter(|byte| starts_character(byte)).count() + 1;
        let mut lead = &before[before.len().saturating_sub(CONTEXT)..];
        let mut excerpt = String::new();
        if lead.len() < before.len() {
            lead = &lead[lead.iter().position(starts_character).unwrap_or(lead.len())..];
            excerpt.push_str("...");
        }
        push_escaped(&mut excerpt, lead, usize::MAX);
        let caret = excerpt.chars().count();
        if push_escaped(&mut excerpt, after, CONTEXT) {
            excerpt.push_str("...");
        }
        Self {
            severity,
            source: String::new(),
            line,
            scenario: None,
            message,
            is_parse_error: false,
            bounds: None,
            column,
            excerpt,
            caret,
        }
    }

    pub(crate) fn in_scenario(self, number: u64) -> Self {
        Self { scenario: Some(number), ..self }
    }

    /// Turns positions within a chunk into positions within the input.
    pub(crate) fn shift(&mut self, lines: u64, scenarios: u64) {
        self.line += lines;
        self.scenario = self.scenario.map(|number| number + scenarios);
    }
}

/// Appends about `width` characters that are safe for a terminal. Returns whether any were left
/// out.
pub(crate) fn push_escaped(out: &mut String, bytes: &[u8], width: usize) -> bool {
    let limit = out.len().saturating_add(width);
    // A character takes at most four bytes, so nothing beyond these can be shown.
    let bytes = &bytes[..bytes.len().min(width.saturating_add(4))];
    for chunk in bytes.utf8_chunks() {
        for unit in chunk.valid().chars().map(Ok).chain(chunk.invalid().iter().map(Err)) {
            if out.len() >= limit {
                return true;
            }
            match unit {
                Ok(plain @ ('\\' | '\'' | '"')) => out.push(plain),
                // It would pass for the name of an option.
                Ok(mark @ '‹') => out.extend(mark.escape_unicode()),
                Ok(character) => out.extend(character.escape_debug()),
                Err(byte) => _ = write!(out, "\\x{byte:02x}"),
            }
        }
    }
    false
}

/// A copy of `bytes` that is safe for a terminal.
pub(crate) fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    push_escaped(&mut text, bytes.as_ref(), usize::MAX);
    text
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)?;
        if self.line > 0 {
            write!(f, ":{}:{}", self.line, self.column)?;
        }
        f.write_str(if self.severity == Severity::Error { ": error: " } else { ": warning: " })?;
        if let Some(number) = self.scenario {
            write!(f, "scenario {number}: ")?;
        }
        f.write_str(&self.message)?;
        if !self.excerpt.is_empty() {
            write!(f, "\n  | {}\n  | {:caret$}^", self.excerpt, "", caret = self.caret)?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}
