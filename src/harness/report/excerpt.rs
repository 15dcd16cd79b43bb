//! Shortens what a program read or wrote, and makes it safe for a terminal.

use ahash::AHashSet;

use crate::text::{Lines, counted, push_escaped};

const WIDTH: usize = 160;

fn shown(line: &[u8]) -> String {
    let spaced: Vec<_> =
        line.iter().take(8 * WIDTH).map(|&byte| if byte == b'\t' { b' ' } else { byte }).collect();
    let mut text = String::new();
    let is_cut = push_escaped(&mut text, &spaced, WIDTH);
    text + if is_cut { "...\n" } else { "\n" }
}

/// The first lines of a text.
pub(crate) fn excerpt(bytes: &[u8], most_lines: usize) -> String {
    let mut lines = Lines::new(bytes);
    let text: String = lines.by_ref().take(most_lines).map(|line| shown(line.text)).collect();
    match lines.count() {
        0 if text.is_empty() => "(nothing)\n".into(),
        0 => text,
        more => text + &format!("({} more)\n", counted(more, "line")),
    }
}

/// The start and the end of a standard error. Java names its error first, and Python last. Lines that repeat earlier ones are
/// folded, which also folds the frames of a recursion through several functions.
pub(crate) fn error_excerpt(bytes: &[u8]) -> String {
    const AT_EACH_END: usize = 6;
    let mut seen = AHashSet::new();
    let marked: Vec<_> =
        Lines::new(bytes).non_blank().map(|line| (line.text, seen.insert(line.text))).collect();
    let mut lines = Vec::new();
    for run in marked.chunk_by(|a, b| !a.1 && !b.1) {
        lines.push(match run {
            [(line, _)] => shown(line),
            _ => format!("({} repeated)\n", counted(run.len(), "line")),
        });
    }
    if let Some(surplus @ 2..) = lines.len().checked_sub(2 * AT_EACH_END) {
        lines.splice(
            AT_EACH_END..AT_EACH_END + surplus,
            [format!("({} left out)\n", counted(surplus, "line"))],
        );
    }
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_keeps_its_cause_and_its_end() {
        let trace =
            format!("StackOverflowError\n{}\tat main\n", "\tat even\n\tat odd\n".repeat(500));
        assert_eq!(
            error_excerpt(trace.as_bytes()),
            "StackOverflowError\n at even\n at odd\n(998 lines repeated)\n at main\n"
        );
        let log: String = (1..=100).map(|number| format!("{number}\n")).collect();
        assert!(error_excerpt(log.as_bytes()).contains("6\n(88 lines left out)\n95\n"));
    }
}
