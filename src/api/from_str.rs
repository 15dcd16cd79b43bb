//! Reads scenarios from a text on the calling thread, without the engine.
//!
//! It stands above the puzzles because telling a heading from a damaged line takes all of them.

use std::str::FromStr;

use super::detect::{Reading, Sample, is_scenario_line, no_scenarios};
use super::registry::{PuzzleKind, Registered, Scenario, with_puzzle};
use crate::engine::{JOINED, Trailer};
use crate::error::Error;
use crate::input::unpadded;
use crate::mari::Room;
use crate::maze::Maze;
use crate::puzzle::{Item, Puzzle};
use crate::text::{Cursor, Diagnostic, Lines, Severity};
use crate::traffic::Position;

const NAME: &str = "<text>";

/// The scenarios of a text, and the warnings about them.
struct Parsed<S> {
    scenarios: Vec<S>,
    warnings: Vec<Diagnostic>,
}

impl<S> Parsed<S> {
    fn into_only(mut self, warn: &mut dyn FnMut(Diagnostic)) -> Result<S, Error> {
        for mut warning in self.warnings {
            warning.source = NAME.into();
            warn(warning);
        }
        if self.scenarios.len() != 1 {
            let message = format!("found {} scenarios; expected 1", self.scenarios.len());
            return Err(Error::input(NAME, Diagnostic::general(Severity::Error, message)));
        }
        Ok(self.scenarios.remove(0))
    }
}

fn sample_of(text: &[u8]) -> Result<Sample<'_>, Error> {
    let sample = Sample::of(Lines::new(text).non_blank());
    if sample.is_empty() {
        return Err(Error::input(NAME, *no_scenarios(text)));
    }
    Ok(sample)
}

fn read_below_heading<P: Puzzle>(
    text: &[u8],
    sample: &Sample,
    options: &P::Options,
) -> Result<Parsed<P::Scenario>, Error> {
    let (heading, dialect) = sample.split::<P>(options);
    let mut cursor = Cursor::new(text);
    if let Some(last) = heading.last() {
        cursor.skip_past(last);
    }
    read_rest::<P>(cursor, dialect)
}

fn read_rest<P: Puzzle>(
    mut cursor: Cursor,
    dialect: P::Dialect,
) -> Result<Parsed<P::Scenario>, Error> {
    let mut scenarios = Vec::with_capacity(1);
    while cursor.skip_blank_lines(true) {
        match P::read(dialect, &mut cursor) {
            Item::Scenario(scenario) => scenarios.push(scenario),
            Item::Error(error) => {
                let number = scenarios.len() as u64 + 1;
                return Err(Error::input(NAME, error.into_fault().in_scenario(number)));
            }
            Item::Comment => {}
            Item::Terminator => {
                refuse_second_input(&cursor)?;
                break;
            }
        }
    }
    let warnings = cursor.warnings.shown.into_iter().map(|(_, warning)| warning).collect();
    Ok(Parsed { scenarios, warnings })
}

/// The cursor is below the final 0.
fn refuse_second_input(cursor: &Cursor) -> Result<(), Error> {
    let trailer = Trailer::at(cursor, is_scenario_line);
    if trailer.has_scenario()
        && let Some(mut fault) = trailer.first_line
    {
        fault.severity = Severity::Error;
        fault.message = JOINED.into();
        return Err(Error::input(NAME, fault));
    }
    Ok(())
}

/// Every scenario of a text. Warnings are dropped.
pub(crate) fn read_all<P: Puzzle>(
    text: &[u8],
    options: &P::Options,
) -> Result<Vec<P::Scenario>, Error> {
    Ok(read_below_heading::<P>(text, &sample_of(text)?, options)?.scenarios)
}

/// The scenario of a text that is one flawless scenario in an evident format. Such a text is valid
/// in no other format, so it needs no recognising, which takes longer than reading.
fn read_evident<P: Registered>(text: &[u8], reading: &Reading) -> Option<Scenario> {
    if reading.puzzle.is_some_and(|given| given != P::KIND) {
        return None;
    }
    let dialect = P::evident_dialect(text, P::options(&reading.options))?;
    reading.options.check_for(P::KIND).ok()?;
    let mut parsed = read_rest::<P>(Cursor::new(text), dialect).ok()?;
    if parsed.scenarios.len() != 1 || !parsed.warnings.is_empty() {
        return None;
    }
    parsed.scenarios.pop().map(P::public_scenario)
}

/// The scenario of a text that has exactly one.
pub(super) fn read_one(
    text: &str,
    reading: &Reading,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<Scenario, Error> {
    let text = unpadded(text.as_bytes());
    for &kind in PuzzleKind::ALL {
        if let Some(scenario) = with_puzzle!(kind, P => read_evident::<P>(text, reading)) {
            return Ok(scenario);
        }
    }
    let sample = sample_of(text)?;
    let (kind, _) = sample.recognise(NAME, reading)?;
    with_puzzle!(kind, P => {
        let parsed = read_below_heading::<P>(text, &sample, P::options(&reading.options))?;
        parsed.into_only(warn).map(P::public_scenario)
    })
}

macro_rules! from_str {
    ($($scenario:ty: $kind:ident,)*) => {$(
        impl FromStr for $scenario {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let reading = Reading { puzzle: Some(PuzzleKind::$kind), ..Reading::default() };
                match read_one(text, &reading, &mut drop)? {
                    Scenario::$kind(scenario) => Ok(scenario),
                    _ => unreachable!("the puzzle was given"),
                }
            }
        }
    )*};
}

from_str! {
    Position: Traffic,
    Room: Mari,
    Maze: Maze,
}
