//! Groups an input's scenarios by their depth.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use super::measure::Measure;
use super::statistics::Spread;
use crate::api::{Describe, Options, Registered, Solver, with_puzzle};
use crate::error::Error;
use crate::harness::run::result::TestResult;
use crate::harness::run::test_case::{Delivery, Terms, TestCase};
use crate::input::Input;
use crate::puzzle::{Measure as _, Puzzle, Select};
use crate::sys::TempName;
use crate::text::counted;
use crate::traffic::Format;

/// `--per-depth` makes at most this many batches of the solvable scenarios.
const MAX_BATCHES: usize = 12;

/// What makes a scenario hard.
#[derive(Clone)]
pub(crate) struct Hardness {
    pub size: usize,
    /// `None` if it has no solution.
    pub depth: Option<usize>,
    /// Both in words.
    pub words: String,
}

/// The scenarios of some neighbouring depths, or those with no solution.
#[derive(Clone)]
pub(crate) struct Band {
    /// The lowest and the highest.
    pub depths: Option<(usize, usize)>,
    pub mean_depth: f64,
    /// Their indices.
    pub scenarios: Vec<usize>,
}

impl Band {
    pub(super) fn label(&self) -> String {
        match self.depths {
            Some((lowest, highest)) if lowest == highest => lowest.to_string(),
            Some((lowest, highest)) => format!("{lowest}..{highest}"),
            None => "none".into(),
        }
    }

    /// A program's median on these scenarios, which each had a process. One that it did not solve
    /// counts as endless, so there is no median unless it solved most.
    pub(super) fn median(&self, result: &TestResult, measure: Measure) -> Option<f64> {
        let figure = |&index: &usize| {
            let part = &result.parts[index];
            if part.is_accepted() { measure.typical(part) } else { Some(f64::INFINITY) }
        };
        let figures = self.scenarios.iter().map(figure).collect::<Option<Vec<_>>>()?;
        let median = Spread::of(figures.into_iter())?.median;
        median.is_finite().then_some(median)
    }
}

/// Folds the depths into at most this many bands of one width. The scenarios with no solution
/// follow in a band of their own.
pub(super) fn bands(hardness: &[Hardness], most: usize) -> Vec<Band> {
    let depths = || hardness.iter().filter_map(|scenario| scenario.depth);
    let least = depths().min().unwrap_or(0);
    let greatest = depths().max().unwrap_or(0);
    let width = (greatest - least + 1).div_ceil(most);
    let mut by_lowest = BTreeMap::<usize, Vec<usize>>::new();
    let mut unsolvable = Vec::new();
    for (index, scenario) in hardness.iter().enumerate() {
        match scenario.depth {
            Some(depth) => {
                by_lowest.entry(depth - (depth - least) % width).or_default().push(index);
            }
            None => unsolvable.push(index),
        }
    }
    let mut bands = Vec::new();
    for (lowest, scenarios) in by_lowest {
        let sum: usize = scenarios.iter().filter_map(|&index| hardness[index].depth).sum();
        let depths = Some((lowest, greatest.min(lowest + width - 1)));
        bands.push(Band { depths, mean_depth: sum as f64 / scenarios.len() as f64, scenarios });
    }
    if !unsolvable.is_empty() {
        bands.push(Band { depths: None, mean_depth: 0.0, scenarios: unsolvable });
    }
    bands
}

/// Measures each scenario of a file, and gives `on_text` its text under these options.
fn describe(
    path: &Path,
    solver: &Solver,
    options: Option<Options>,
    on_text: &mut dyn FnMut(Vec<u8>),
) -> Result<Vec<Hardness>, Error> {
    let run = solver.clone().on_warning(drop).open(Input::open(path)?)?;
    let own_options = run.reading().options;
    let depth_unit = with_puzzle!(run.puzzle(), P => P::depth_unit(P::options(&own_options)));
    let size_unit = with_puzzle!(run.puzzle(), P => P::MAIN_SIZE.unit());
    let mut task = Describe { depth: true, text: options.is_some(), ..Describe::default() };
    task.conditions.options = options.unwrap_or_default();
    let mut all = Vec::new();
    run.describe(&task, &mut |number, facts| {
        on_text(facts.text.map_err(|reason| {
            Error::Invalid(format!("cannot write scenario {number}: {reason}"))
        })?);
        let depth = facts.depth.map_or("no solution".into(), |depth| counted(depth, depth_unit));
        let words = format!("{depth}, {}", counted(facts.size, size_unit));
        all.push(Hardness { size: facts.size, depth: facts.depth, words });
        Ok(())
    })?;
    Ok(all)
}

/// `solver` says how to read the file.
pub(crate) fn hardness_of(path: &Path, solver: &Solver) -> Result<Vec<Hardness>, Error> {
    describe(path, solver, None, &mut drop)
}

/// An input for each band of the depths of a file, which has been prepared as `whole`.
pub(crate) fn split_by_depth(
    path: &Path,
    whole: &TestCase,
    solver: &Solver,
    terms: Terms,
) -> Result<Vec<(Band, TestCase)>, Error> {
    let input = &whole.input;
    let needs_own_format = input.delivery == Delivery::AsIs || terms.names_input;
    let mut options = Options::default();
    let mut reading = input.reading.clone();
    if needs_own_format && input.own_format.is_some_and(|format| format != Format::Judge) {
        options.traffic.format = input.own_format;
        reading = input.own_reading.clone();
    }
    // Writing gives the own car its format's usual letter.
    reading.options.traffic.own_car = None;
    let puzzle = reading.puzzle.expect("a prepared input has a puzzle");
    let terminator = with_puzzle!(puzzle, P => P::terminator(P::options(&options)));

    let mut texts = Vec::new();
    let hardness = describe(path, solver, Some(options), &mut |text| texts.push(text))?;
    let solver = solver.clone().on_warning(drop).reading_as(reading);
    let mut cases = Vec::new();
    for band in bands(&hardness, MAX_BATCHES) {
        let mut text: Vec<u8> =
            band.scenarios.iter().flat_map(|&index| &texts[index]).copied().collect();
        text.extend_from_slice(terminator);
        let (mut file, name) = TempName::create().map_err(Error::Write)?;
        file.write_all(&text).map_err(Error::Write)?;
        let mut case = TestCase::prepare(name.path(), &solver, terms)?;
        case.input.name.clone_from(&input.name);
        case.input.file_name.clone_from(&input.file_name);
        cases.push((band, case));
    }
    Ok(cases)
}
