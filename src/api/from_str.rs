//! `FromStr` for the scenario types. It parses on the calling thread, without the engine.
//!
//! It stands above the puzzles because telling a heading from a damaged line takes all of them.

use std::str::FromStr;

use super::detect::{Sample, no_scenarios};
use crate::error::Error;
use crate::input::{Input, unpadded};
use crate::mari::Room;
use crate::mari::puzzle::Mari;
use crate::maze::Maze;
use crate::maze::puzzle::Mazes;
use crate::puzzle::{Item, Puzzle};
use crate::text::{Cursor, Diagnostic, Severity};
use crate::traffic::options::BoardOptions;
use crate::traffic::puzzle::Traffic;
use crate::traffic::{Board, LargeBoard, Position};

const NAME: &str = "<text>";

/// Every scenario of a text. Warnings are dropped.
pub(crate) fn read_all<P: Puzzle>(text: &[u8], options: &P::Options) -> Result<Vec<P::Scenario>, Error> {
    read_reporting::<P>(text, options, &mut drop)
}

fn read_reporting<P: Puzzle>(
    text: &[u8],
    options: &P::Options,
    report: &mut dyn FnMut(Diagnostic),
) -> Result<Vec<P::Scenario>, Error> {
    let ((name, mut reader), mut decoded) = (Input::from_bytes(NAME, text).into_reader()?, Vec::new());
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
                return Err(Error::input(NAME, error.into_fault().in_scenario(scenarios.len() as u64 + 1)));
            }
            Item::Comment => {}
            Item::Terminator => break,
        }
    }
    cursor.warnings.shown.into_iter().for_each(|(_, mut warning)| {
        warning.source = NAME.into();
        report(warning);
    });
    Ok(scenarios)
}

/// The scenario of a text that has exactly one.
fn read_one<P: Puzzle>(
    text: &str,
    options: &P::Options,
    report: &mut dyn FnMut(Diagnostic),
) -> Result<P::Scenario, Error> {
    let [scenario] =
        read_reporting::<P>(text.as_bytes(), options, report)?.try_into().map_err(|all: Vec<_>| {
            let message = format!("found {} scenarios; expected 1", all.len());
            Error::input(NAME, Diagnostic::general(Severity::Error, message))
        })?;
    Ok(scenario)
}

impl Position {
    /// Like [`str::parse`], with the name of the own car and the size, as `--own` and `--size` give them. It tells
    /// `report` of warnings, such as that the own car has two readings.
    ///
    /// ```
    /// # use throughway::traffic::Position;
    /// let text = "car,orientation,col,row,length\nR,H,1,3,2";
    /// let board = Position::parse_reporting(text, Some(b'R'), Some((9, 9)), |it| eprintln!("{it}"))?;
    /// assert_eq!(board.size(), (9, 9));
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn parse_reporting(
        text: &str,
        own_car: Option<u8>,
        size: Option<(usize, usize)>,
        mut report: impl FnMut(Diagnostic),
    ) -> Result<Self, Error> {
        let options = BoardOptions { own_car, size, ..BoardOptions::default() };
        Ok(read_one::<Traffic>(text, &options, &mut report)?.into_board())
    }
}

macro_rules! from_str {
    ($($scenario:ty: $parse:expr,)*) => {$(
        impl FromStr for $scenario {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                $parse(text)
            }
        }
    )*};
}

from_str! {
    Position: |text| Position::parse_reporting(text, None, None, drop),
    LargeBoard: |text| Position::from_str(text).map(LargeBoard::from),
    Board: |text| {
        let unfit = "found a board that is not 6x6 with lettered cars and trucks; parse it as a `Position`";
        let error = || Error::input(NAME, Diagnostic::general(Severity::Error, unfit.into()));
        Board::exactly(&Position::from_str(text)?).ok_or_else(error)
    },
    Room: |text| read_one::<Mari>(text, &(), &mut drop),
    Maze: |text| read_one::<Mazes>(text, &(), &mut drop),
}
