//! `FromStr` for the scenario types. It parses on the calling thread, without the engine.
//!
//! It stands above the puzzles because telling a heading from a damaged line takes all of them.

use std::str::FromStr;

use crate::detect::{Sample, no_scenarios};
use crate::diagnostic::{Diagnostic, Severity};
use crate::error::Error;
use crate::input::{Input, unpadded};
use crate::puzzle::{BoardOptions, Item, Puzzle};
use crate::registry::for_each_scenario_type;
use crate::text::Cursor;
use crate::traffic::large::board::LargeBoard;
use crate::traffic::large::puzzle::AnyBoards;

const NAME: &str = "<text>";

/// Every scenario of a text. Warnings are dropped.
pub(crate) fn read_all<P: Puzzle>(text: &[u8]) -> Result<Vec<P::Scenario>, Error> {
    let ((name, mut reader), mut decoded) = (Input::from_bytes(NAME, text).into_reader()?, Vec::new());
    reader.read_to_end(&mut decoded).map_err(|source| Error::Read { name, source })?;
    let mut cursor = Cursor::new(unpadded(&decoded));
    if cursor.ahead().next().is_none() {
        return Err(Error::input(NAME, *no_scenarios(cursor.rest())));
    }
    let sample = Sample::of(cursor.ahead());
    let (heading, layout) = sample.split::<P>(BoardOptions::default());
    heading.iter().for_each(|line| cursor.skip_past(line));
    cursor.muted = true;
    let mut scenarios = Vec::new();
    while cursor.skip_blank_lines(true) {
        match P::read(layout, &mut cursor) {
            Item::Scenario(scenario) => scenarios.push(scenario),
            Item::Error(error) => {
                return Err(Error::input(NAME, error.into_fault().in_scenario(scenarios.len() as u64 + 1)));
            }
            Item::Comment => {}
            Item::Terminator => break,
        }
    }
    Ok(scenarios)
}

/// The scenario of a text that has exactly one.
fn read_one<P: Puzzle>(text: &str) -> Result<P::Scenario, Error> {
    let [scenario] = read_all::<P>(text.as_bytes())?.try_into().map_err(|all: Vec<_>| {
        let message = format!("found {} scenarios; expected 1", all.len());
        Error::input(NAME, Diagnostic::general(Severity::Error, message))
    })?;
    Ok(scenario)
}

macro_rules! from_str {
    ($($scenario:ty => $puzzle:ty),*) => {$(
        impl FromStr for $scenario {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                read_one::<$puzzle>(text)
            }
        }
    )*};
}

for_each_scenario_type!(from_str);

impl FromStr for LargeBoard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(read_one::<AnyBoards>(text)?.to_large().into_owned())
    }
}
