//! An earlier export of `compare`, as the reference of a new one.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::measure::{Measure, Measures};
use super::statistics::{MIN_ROUNDS, is_steady};
use crate::error::Error;
use crate::harness::run::case::{Case, Delivery};
use crate::input::Input;
use crate::sys::Machine;
use crate::text::printable;

#[derive(Deserialize)]
struct Sample {
    wall_seconds: f64,
    cpu_seconds: f64,
    #[serde(default)]
    counters: Map<String, Value>,
}

/// One program on one input. The optional fields came after the first exports.
#[derive(Deserialize)]
struct Row {
    file: String,
    command: String,
    verdict: String,
    name: Option<String>,
    input_bytes: Option<u64>,
    input_digest: Option<String>,
    #[serde(default)]
    samples: Vec<Sample>,
}

#[derive(Deserialize)]
pub(crate) struct Baseline {
    #[serde(skip)]
    name: String,
    machine: Option<Value>,
    per_scenario: Option<bool>,
    results: Vec<Row>,
}

impl Row {
    fn is_on(&self, case: &Case) -> bool {
        let is_known = self
            .input_digest
            .as_ref()
            .map_or(self.file == case.name, |digest| *digest == case.digest);
        is_known && self.input_bytes.is_none_or(|bytes| bytes == case.bytes)
    }
}

impl Baseline {
    /// Refuses a file whose figures cannot be held against those that will be measured here.
    pub fn read(path: &Path, measures: &Measures) -> Result<Self, Error> {
        let (name, mut reader) = Input::open(path)?.into_reader()?;
        let mut text = String::new();
        if let Err(source) = reader.read_to_string(&mut text) {
            return Err(Error::Read { name, source });
        }
        let baseline: Self =
            serde_json::from_str(text.trim_start_matches('\u{FEFF}')).map_err(|error| {
                Error::Invalid(format!("{name} is no JSON export of `compare`: {error}"))
            })?;
        let this = serde_json::json!(Machine::this());
        let is_alike = |machine: &Value| {
            ["processor", "cores", "system"].iter().all(|field| machine[field] == this[field])
        };
        if measures.ranks_by_time() && !baseline.machine.as_ref().is_some_and(is_alike) {
            return Err(Error::Invalid(format!(
                "{name} is from another kind of machine, so its times say nothing here; give ‹measure› a counter, or make a new baseline"
            )));
        }
        Ok(Self { name, ..baseline })
    }

    /// The figure of each run of the program with this name on this input.
    pub fn samples(
        &self,
        case: &Case,
        program: &str,
        measures: &Measures,
    ) -> Result<Vec<f64>, Error> {
        let refusal =
            |reason: String| Error::Invalid(format!("the baseline {} {reason}", self.name));
        let rows: Vec<_> = self.results.iter().filter(|row| row.is_on(case)).collect();
        if rows.is_empty() {
            return Err(refusal(format!("is for other inputs than {}", case.name)));
        } else if self.per_scenario.is_some_and(|it| it != (case.delivery == Delivery::PerScenario))
        {
            return Err(refusal("differs from this run in ‹per-scenario›".into()));
        }
        let label = printable(program);
        let Some(row) =
            rows.iter().find(|row| row.name.as_ref().unwrap_or(&row.command) == program)
        else {
            return Err(refusal(format!(
                "has no program named {label}; give it its earlier name with ‹name›"
            )));
        };
        if row.verdict != "AC" {
            return Err(refusal(format!(
                "has {label} as {}, but a reference must be AC",
                printable(&row.verdict)
            )));
        }
        let name = measures.name(measures.ranking);
        let figure = |sample: &Sample| match measures.ranking {
            Measure::Wall => Some(sample.wall_seconds),
            Measure::Cpu => Some(sample.cpu_seconds),
            Measure::Counter(_) => sample.counters.get(name)?.as_f64(),
        };
        match row.samples.iter().map(figure).collect::<Option<Vec<_>>>() {
            Some(figures) if figures.len() >= MIN_ROUNDS || is_steady(&figures) => Ok(figures),
            Some(_) => Err(refusal(format!(
                "has fewer than {MIN_ROUNDS} runs of {label}, which an interval needs"
            ))),
            None => Err(refusal(format!("has no counter {name} for {label}"))),
        }
    }
}
