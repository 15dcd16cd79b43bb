//! `FromStr` for the scenario types. It parses on the calling thread, without the engine.
//!
//! It stands above the puzzles because telling a heading from a damaged line takes all of them.

use std::str::FromStr;

use super::detect::{Sample, is_scenario_line, no_scenarios};
use crate::engine::{JOINED, Trailer};
use crate::error::Error;
use crate::input::{Input, unpadded};
use crate::mari::Room;
use crate::mari::puzzle::Mari;
use crate::maze::Maze;
use crate::maze::puzzle::Mazes;
use crate::puzzle::{Item, Puzzle};
use crate::text::{Cursor, Diagnostic, Severity};

use crate::traffic::Position;
use crate::traffic::puzzle::Traffic;

const NAME: &str = "<text>";

/// Every scenario of a text. Warnings are dropped.
pub(crate) fn read_all<P: Puzzle>(
    text: &[u8],
    options: &P::Options,
) -> Result<Vec<P::Scenario>, Error> {
    read::<P>(text, options, &drop)
}

fn read<P: Puzzle>(
    text: &[u8],
    options: &P::Options,
    report: &dyn Fn(Diagnostic),
) -> Result<Vec<P::Scenario>, Error> {
    let (name, mut reader) = Input::from_bytes(NAME, text).into_reader()?;
    let mut decoded = Vec::new();
    reader.read_to_end(&mut decoded).map_err(|source| Error::Read { name, source })?;
    let mut cursor = Cursor::new(unpadded(&decoded));
    if cursor.ahead().next().is_none() {
        return Err(Error::input(NAME, *no_scenarios(cursor.rest())));
    }
    let sample = Sample::of(cursor.ahead());
    let (heading, layout) = sample.split::<P>(options);
    heading.iter().for_each(|line| cursor.skip_past(line));
    let mut scenarios = Vec::new();
    while cursor.skip_blank_lines(true) {
        match P::read(layout, &mut cursor) {
            Item::Scenario(scenario) => scenarios.push(scenario),
            Item::Error(error) => {
                return Err(Error::input(
                    NAME,
                    error.into_fault().in_scenario(scenarios.len() as u64 + 1),
                ));
            }
            Item::Comment => {}
            Item::Terminator => {
                let trailer = Trailer::at(&cursor, is_scenario_line);
                match trailer.first_line.clone().filter(|_| trailer.has_scenario()) {
                    Some(mut fault) => {
                        fault.severity = Severity::Error;
                        fault.message = JOINED.into();
                        return Err(Error::input(NAME, fault));
                    }
                    None => break,
                }
            }
        }
    }
    cursor.warnings.shown.into_iter().for_each(|(_, mut warning)| {
        warning.source = NAME.into();
        report(warning);
    });
    Ok(scenarios)
}

/// The scenario of a text that has exactly one.
pub(super) fn read_one<P: Puzzle>(
    text: &str,
    options: &P::Options,
    report: &dyn Fn(Diagnostic),
) -> Result<P::Scenario, Error> {
    let [scenario] =
        read::<P>(text.as_bytes(), options, report)?.try_into().map_err(|all: Vec<_>| {
            let message = format!("found {} scenarios; expected 1", all.len());
            Error::input(NAME, Diagnostic::general(Severity::Error, message))
        })?;
    Ok(scenario)
}

macro_rules! from_str {
    ($($scenario:ty: $puzzle:ty,)*) => {$(
        impl FromStr for $scenario {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                read_one::<$puzzle>(text, &Default::default(), &drop).map(Self::from)
            }
        }
    )*};
}

from_str! {
    Position: Traffic,
    Room: Mari,
    Maze: Mazes,
}
