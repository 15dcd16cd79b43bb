//! Shortens what a program read or wrote, and makes it safe for a terminal.

use ahash::AHashSet;

use crate::text::{Lines, counted, push_escaped};

const WIDTH: usize = 160;

fn shown(line: &[u8]) -> String {
    let untabbed = |&byte: &u8| if byte == b'\t' { b' ' } else { byte };
    let spaced: Vec<_> = line.iter().take(8 * WIDTH).map(untabbed).collect();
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

/// The words of a message, without its numbers, its quotations and its plurals.
pub(crate) fn wording(message: &str) -> Vec<&str> {
    let unquoted = message.split('`').step_by(2);
    let words = unquoted.flat_map(|text| text.split(|character: char| !character.is_alphabetic()));
    words.map(|word| word.trim_end_matches('s')).filter(|word| !word.is_empty()).collect()
}

fn contains(line: &[u8], words: &str) -> bool {
    memchr::memmem::find(line, words.as_bytes()).is_some()
}

/// Whether a line is the one in which a sanitizer names the fault and its place.
fn is_sanitizer_summary(line: &[u8]) -> bool {
    line.starts_with(b"SUMMARY: ") && contains(line, "Sanitizer")
}

/// The lines that are not blank. Of a sanitizer's report, they are those from its heading to its
/// summary, since a dump of memory and a legend follow.
fn telling_lines(errors: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<_> = Lines::new(errors).non_blank().map(|line| line.text).collect();
    if let Some(summary) = lines.iter().rposition(|line| is_sanitizer_summary(line)) {
        lines.truncate(summary + 1);
        let is_heading = |line: &&[u8]| {
            contains(line, "Sanitizer")
                && (contains(line, "ERROR: ") || contains(line, "WARNING: "))
        };
        lines.drain(..lines.iter().rposition(is_heading).unwrap_or(0));
    }
    lines
}

/// The start and the end of a standard error, since Java names its error first and Python last.
/// Lines that repeat earlier ones are folded, which also folds the frames of a recursion.
pub(crate) fn error_excerpt(errors: &[u8]) -> String {
    const AT_EACH_END: usize = 6;
    let mut seen = AHashSet::new();
    let marked: Vec<_> =
        telling_lines(errors).into_iter().map(|line| (line, !seen.insert(line))).collect();
    let mut lines = Vec::new();
    for run in marked.chunk_by(|&(_, is_repeat), &(_, next_is_repeat)| is_repeat && next_is_repeat)
    {
        lines.push(match run {
            [(line, _)] => shown(line),
            _ => format!("({} repeated)\n", counted(run.len(), "line")),
        });
    }
    let surplus = lines.len().saturating_sub(2 * AT_EACH_END);
    if surplus >= 2 {
        let note = format!("({} left out)\n", counted(surplus, "line"));
        lines.splice(AT_EACH_END..AT_EACH_END + surplus, [note]);
    }
    lines.concat()
}

/// The lines of a standard error that most likely name the fault, as the end of a sentence.
pub(crate) fn error_summary(errors: &[u8]) -> String {
    // Java, Node and sanitizers end with a trace of frames.
    let is_frame =
        |line: &&[u8]| [&b"at "[..], b"... ", b"#"].iter().any(|start| line.starts_with(start));
    let all = telling_lines(errors).into_iter().map(<[u8]>::trim_ascii);
    let lines: Vec<_> = all.filter(|line| !is_frame(line)).collect();
    // The summary of undefined behaviour does not say which, so its own line comes first.
    let has_address_fault =
        |start: usize| lines[start..].iter().any(|line| contains(line, "AddressSanitizer"));
    let of_sanitizer = match lines.iter().rposition(|line| contains(line, ": runtime error: ")) {
        Some(index) if !has_address_fault(index) => Some(index),
        _ => lines.iter().rposition(|line| is_sanitizer_summary(line)),
    };
    let (introduction, chosen) = match of_sanitizer {
        Some(index) => ("; its standard error says: ", &lines[index..=index]),
        None => ("; its standard error ends: ", &lines[lines.len().saturating_sub(3)..]),
    };
    let mut text = String::new();
    for line in chosen {
        text += if text.is_empty() { introduction } else { " / " };
        push_escaped(&mut text, line, WIDTH);
    }
    text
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

    #[test]
    fn of_a_sanitizers_report_the_fault_is_shown_and_not_the_legend() {
        let summary = "SUMMARY: AddressSanitizer: heap-buffer-overflow a.c:7 in main";
        let report = format!(
            "{}==9==ERROR: AddressSanitizer: heap-buffer-overflow\n    #0 in main\n{summary}\n\
             {}==9==ABORTING\n",
            "debug\n".repeat(9),
            "  Left alloca redzone: ca\n".repeat(9)
        );
        assert_eq!(
            error_summary(report.as_bytes()),
            format!("; its standard error says: {summary}")
        );
        let shown = error_excerpt(report.as_bytes());
        assert!(shown.starts_with("==9==ERROR") && shown.ends_with("in main\n"), "{shown}");

        let undefined = "a.c:3:9: runtime error: signed integer overflow\nSUMMARY: \
            UndefinedBehaviorSanitizer: a.c:3:9\n";
        assert!(error_summary(undefined.as_bytes()).ends_with("signed integer overflow"));
    }
}
