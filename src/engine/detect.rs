//! Tells the puzzle, its layout and any heading from the first lines of an input.

use super::cutter::{MAX_SPAN, unpadded};
use crate::diagnostic::{Diagnostic, Fault, Severity};
use crate::input::Source;
use crate::puzzle::{Puzzle, PuzzleKind, with_puzzle};
use crate::text::{Concern, Line, Lines, MAX_LINE, Notes};

/// Lines looked at below the heading: a scenario of any puzzle and the start of the next.
const SAMPLE_LINES: usize = 9;
const MAX_HEADING_LINES: usize = 32;

/// Whether a line reads as words or as a rule under them, and not as a puzzle's line, even a damaged one.
fn is_prose(line: &Line) -> bool {
    if line.text.len() > MAX_LINE
        || PuzzleKind::ALL.iter().any(|&kind| with_puzzle!(kind, P => P::claims(line)))
    {
        return false;
    }
    let text = String::from_utf8_lossy(line.text);
    if text.contains(|character: char| character.is_control() && !character.is_whitespace()) {
        return false;
    }
    let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    let is_rule = text.len() >= 3 && text.chars().all(|character| "-=*_~`".contains(character));
    is_rule || text.split(|character: char| !character.is_alphabetic()).any(|word| word.len() >= 3)
}

/// The lines that decide, how many of them are prose, and whether there were as many as wanted.
fn sample<'a>(lines: impl Iterator<Item = Line<'a>>) -> (Vec<Line<'a>>, usize, bool) {
    let (mut head, mut prose) = (Vec::new(), 0);
    for line in lines {
        prose += usize::from(prose == head.len() && prose < MAX_HEADING_LINES && is_prose(&line));
        head.push(line);
        if head.len() == prose + SAMPLE_LINES {
            return (head, prose, true);
        }
    }
    (head, prose, false)
}

fn visible(source: &Source) -> &[u8] {
    source.window().get(..MAX_SPAN).unwrap_or_else(|| unpadded(source.window()))
}

/// Waits until the window holds the lines that decide, so that a pipe and a file decide alike.
pub(super) fn fill_head(source: &mut Source) {
    while !source.is_exhausted()
        && source.window().len() <= MAX_SPAN
        && !sample(Lines::new(visible(source)).settled()).2
    {
        source.grow(16 << 10);
    }
}

/// Whether the input failed before the lines that decide.
pub(super) fn head_is_cut_off(source: &Source) -> bool {
    source.has_failed() && !sample(Lines::new(visible(source)).settled()).2
}

/// The puzzle that claims the most of the first lines, unless one is `given`.
pub(super) fn recognise(source: &Source, given: Option<PuzzleKind>) -> Result<PuzzleKind, Fault> {
    let (head, prose, _) = sample(Lines::new(visible(source)).filled());
    let Some(first) = head.first() else {
        let line = Lines::line_at(visible(source), 0, 1);
        let found = if source.window().len() > MAX_SPAN { "only blank lines" } else { "an empty input" };
        return Err(line.fault(0, found, "at least one scenario"));
    };
    if let Some(kind) = given {
        return Ok(kind);
    }
    let votes = |kind| head.iter().filter(|line| with_puzzle!(kind, P => P::claims(line))).count();
    let starts = |kind| with_puzzle!(kind, P => P::starts_scenario(&head[prose..]));
    // Ties go to the puzzle listed first.
    let ranked = PuzzleKind::ALL.iter().rev().map(|&kind| ((votes(kind), starts(kind)), kind));
    match ranked.max_by_key(|&(rank, _)| rank) {
        Some((rank, kind)) if rank != (0, false) => Ok(kind),
        _ => Err(Box::new(first.unexpected("a Traffic Jam board, a M.A.R.I. room or a maze").in_scenario(1))),
    }
}

/// What stands above the first scenario, and how the scenarios are laid out.
pub(super) struct Opening<P: Puzzle> {
    pub layout: P::Layout,
    pub heading_bytes: usize,
    pub heading_lines: u64,
    pub notes: Notes,
}

pub(super) fn opening<P: Puzzle>(source: &Source) -> Opening<P> {
    let (head, prose, _) = sample(Lines::new(visible(source)).filled());
    // Prose above anything but the start of a scenario is that scenario's damaged first line. The
    // shortest heading wins, because a row of letters can look like a word.
    let heading = (0..=prose).find(|&lines| P::starts_scenario(&head[lines..])).unwrap_or(0);
    let mut notes = Notes::default();
    for line in &head[..heading] {
        notes.add(Concern::Heading, || -> Diagnostic {
            line.diagnostic(
                Severity::Warning,
                0,
                "found a heading above the first scenario; it is ignored".into(),
            )
        });
    }
    let last = head[..heading].last().copied().unwrap_or_default();
    Opening {
        layout: P::layout(&head[heading..]),
        heading_bytes: last.next,
        heading_lines: last.number,
        notes,
    }
}
