//! Tells the puzzle, its dialect and any heading from the first lines of an input.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::registry::{Options, PuzzleKind, Registered, with_puzzle};
use crate::engine::{MAX_SPAN, Observer, Settings, Started, Summary, Task};
use crate::error::Error;
use crate::input::{Input, Source, Workers, refuse_tar, unpadded};
use crate::parallel::Pool;
use crate::puzzle::Puzzle;
use crate::text::{Diagnostic, Fault, Line, Lines, MAX_LINE, Severity, WarningKind, Warnings};
use crate::traffic::Format;
use crate::traffic::puzzle::Traffic;

/// Lines looked at below the heading: a scenario of any puzzle and the start of the next.
const SAMPLE_LINES: usize = 9;
const MAX_HEADING_LINES: usize = 32;

/// Whether a line looks like part of a scenario, of any puzzle.
pub(super) fn is_scenario_line(line: &Line) -> bool {
    PuzzleKind::ALL.iter().any(|&kind| with_puzzle!(kind, P => P::is_own_line(line)))
}

/// Whether a line is words or an underline, and not a puzzle's line, even a damaged one.
fn is_prose(line: &Line) -> bool {
    if line.text.len() > MAX_LINE || is_scenario_line(line) {
        return false;
    }
    let text = String::from_utf8_lossy(line.text);
    if text.contains(|character: char| character.is_control() && !character.is_whitespace()) {
        return false;
    }
    let text =
        text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    let is_underline =
        text.len() >= 3 && text.chars().all(|character| "-=*_~`".contains(character));
    is_underline
        || text.split(|character: char| !character.is_alphabetic()).any(|word| word.len() >= 3)
}

/// The first lines of a text that are not blank.
pub(crate) struct Sample<'a> {
    lines: Vec<Line<'a>>,
    /// How many of them, from the first, are prose.
    prose: usize,
}

impl<'a> Sample<'a> {
    pub fn of(lines: impl Iterator<Item = Line<'a>>) -> Self {
        let mut sample = Self { lines: Vec::new(), prose: 0 };
        for line in lines {
            let is_at_top = sample.prose == sample.lines.len() && sample.prose < MAX_HEADING_LINES;
            sample.prose += usize::from(is_at_top && is_prose(&line));
            sample.lines.push(line);
            if sample.is_full() {
                break;
            }
        }
        sample
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The puzzle of the input with this name, and whether that is only the likeliest one. The
    /// sample must not be empty.
    pub(super) fn recognise(
        &self,
        name: &str,
        reading: &Reading,
    ) -> Result<(PuzzleKind, bool), Error> {
        let options = &reading.options;
        let known = reading.puzzle.or_else(|| self.unmistakable(options));
        let implied = || options.implied_puzzle().map(|(kind, _)| kind);
        let Some(kind) = known.or_else(|| self.best_guess(options)).or_else(implied) else {
            let mut fault = self.lines[0].unexpected("Traffic Jam, a M.A.R.I. room or a maze");
            fault.message += ". So the format is not recognised";
            return Err(Error::input(name, fault.in_scenario(1)));
        };
        options.check_for(kind).map_err(|reason| conflict(name, kind, &reason))?;
        Ok((kind, known.is_none()))
    }

    fn is_full(&self) -> bool {
        self.lines.len() == self.prose + SAMPLE_LINES
    }

    /// The lines of the heading, and the dialect of what follows them.
    pub fn split<P: Puzzle>(&self, options: &P::Options) -> (&[Line<'a>], P::Dialect) {
        // Prose above anything but the start of a scenario is that scenario's damaged first line.
        // The shortest heading wins, because a row of letters can look like a word.
        let heading = (0..=self.prose)
            .find(|&lines| P::starts_scenario(&self.lines[lines..], options))
            .unwrap_or(0);
        (&self.lines[..heading], P::dialect(&self.lines[heading..], options))
    }

    fn unmistakable(&self, options: &Options) -> Option<PuzzleKind> {
        let is_certain = |&kind: &PuzzleKind| {
            let mut heads = (0..=self.prose).map(|heading| &self.lines[heading..]);
            with_puzzle!(kind, P => heads.any(|head| P::is_unmistakable(head, P::options(options))))
        };
        PuzzleKind::ALL.iter().copied().find(is_certain)
    }

    /// The puzzle that the most lines look like. Ties go to the puzzle listed first.
    fn best_guess(&self, options: &Options) -> Option<PuzzleKind> {
        let votes = |kind| {
            self.lines.iter().filter(|line| with_puzzle!(kind, P => P::is_own_line(line))).count()
        };
        let head = &self.lines[self.prose..];
        let starts = |kind| with_puzzle!(kind, P => P::starts_scenario(head, P::options(options)));
        let is_plausible =
            |kind: &&PuzzleKind| with_puzzle!(**kind, P => P::is_plausible(&self.lines));
        let ranked = PuzzleKind::ALL
            .iter()
            .rev()
            .filter(is_plausible)
            .map(|&kind| ((votes(kind), starts(kind)), kind));
        ranked
            .max_by_key(|&(rank, _)| rank)
            .filter(|&(rank, _)| rank != (0, false))
            .map(|(_, kind)| kind)
    }
}

/// The error for a text with no line that is not blank.
pub(crate) fn no_scenarios(text: &[u8]) -> Fault {
    let found = if text.len() >= MAX_SPAN { "only blank lines" } else { "an empty input" };
    Lines::line_at(text, 0, 1).fault(0, found, "at least one scenario")
}

fn conflict(name: &str, kind: PuzzleKind, reason: &str) -> Error {
    let message = format!("it is read as {}, but {reason}", kind.name());
    Error::input(name, Diagnostic::general(Severity::Error, message))
}

fn visible(source: &Source) -> &[u8] {
    source.window().get(..MAX_SPAN).unwrap_or_else(|| unpadded(source.window()))
}

/// What the user has said about how to read an input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub puzzle: Option<PuzzleKind>,
    pub options: Options,
}

/// An input whose puzzle is known.
pub(super) struct Detected {
    pub kind: PuzzleKind,
    pub name: String,
    source: Source,
    /// Whether the first lines could also be something else.
    pub is_guess: bool,
    options: Options,
}

impl Detected {
    /// The format of an input of boards.
    pub fn board_format(&self) -> Option<Format> {
        let sample = Sample::of(Lines::new(visible(&self.source)).non_blank());
        (self.kind == PuzzleKind::Traffic)
            .then(|| sample.split::<Traffic>(&self.options.traffic).1.format)
    }

    /// Options under which a copy of this input, with another name, is read in the same way.
    pub fn reading(&self) -> Reading {
        Reading { puzzle: Some(self.kind), options: self.options.clone() }
    }

    pub fn new(
        input: Input,
        reading: &Reading,
        workers: &dyn Fn() -> Option<Workers>,
    ) -> Result<Self, Error> {
        let (name, mut source) = input.start(workers)?;
        // Waiting for a full sample makes a pipe and a file decide alike.
        let has_sample =
            |source: &Source| Sample::of(Lines::new(visible(source)).complete()).is_full();
        while !source.is_exhausted() && source.window().len() <= MAX_SPAN && !has_sample(&source) {
            source.grow(16 << 10, false);
        }
        if source.has_failed()
            && !has_sample(&source)
            && let Some(source) = source.take_failure()
        {
            return Err(Error::Read { name, source });
        }
        if let Err(source) = refuse_tar(source.window()) {
            return Err(Error::Read { name, source });
        }
        let sample = Sample::of(Lines::new(visible(&source)).non_blank());
        if sample.is_empty() {
            return Err(Error::input(&name, *no_scenarios(visible(&source))));
        }
        let (kind, is_guess) = sample.recognise(&name, reading)?;
        let mut options = reading.options.clone();
        with_puzzle!(kind, P => P::read_name(&name, &sample.lines, P::options_mut(&mut options)));
        Ok(Self { kind, name, source, is_guess, options })
    }

    /// Writes the whole decoded text.
    pub fn copy_text(mut self, copy: &mut dyn Write) -> Result<(), Error> {
        loop {
            copy.write_all(&self.source.take(self.source.window().len())).map_err(Error::Write)?;
            if self.source.is_exhausted() {
                return self
                    .source
                    .take_failure()
                    .map_or(Ok(()), |source| Err(Error::Read { name: self.name, source }));
            }
            self.source.grow(1 << 20, false);
        }
    }

    /// The error for an option that does not fit this input. It is the input's fault, so other
    /// inputs can still be read.
    pub fn conflict(&self, reason: &str) -> Error {
        conflict(&self.name, self.kind, reason)
    }

    /// Runs `task`, and gives its batches to `consume` in order, until that breaks or the input
    /// ends.
    pub fn run<P: Registered, T: Task<P>>(
        self,
        task: T,
        pool: &Arc<Pool>,
        settings: &Settings,
        observer: &mut dyn Observer,
        consume: &mut dyn FnMut(T::Batch) -> Result<ControlFlow<()>, Error>,
    ) -> Result<Summary, Error> {
        let (started, dialect) = self.skip_heading::<P>(settings);
        started.run::<P, T>(dialect, task, pool, settings, observer, consume)
    }

    fn skip_heading<P: Registered>(mut self, settings: &Settings) -> (Started, P::Dialect) {
        let sample = Sample::of(Lines::new(visible(&self.source)).non_blank());
        let (heading, dialect) = sample.split::<P>(P::options(&self.options));
        let mut warnings = Warnings::default();
        let mut warn = |kind, line: &Line, message: &str| {
            warnings.add(kind, || line.diagnostic(Severity::Warning, 0, message.into()));
        };
        if settings.strict && self.source.was_utf16 {
            warn(WarningKind::Format, &sample.lines[0], "the file is UTF-16; judge input is ASCII");
        }

        for line in heading {
            warn(
                WarningKind::Heading,
                line,
                "found a heading above the first scenario; it is ignored",
            );
        }
        let (bytes, lines) = heading.last().map_or((0, 0), |line| (line.next, line.number));
        self.source.take(bytes);
        let guess = self.is_guess.then(|| P::describe(dialect));
        (
            Started {
                name: self.name,
                source: self.source,
                lines,
                warnings,
                guess,
                is_scenario_line,
            },
            dialect,
        )
    }
}
