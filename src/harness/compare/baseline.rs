//! An earlier export of `compare`, as the reference of a new one.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::measure::{Measure, Measures};
use crate::error::Error;
use crate::harness::run::result::{Sample, TestResult};
use crate::harness::run::test_case::{Delivery, TestInput};
use crate::input::Input;
use crate::sys::Machine;
use crate::text::printable;

#[derive(Deserialize)]
struct SavedSample {
    wall_seconds: f64,
    cpu_seconds: f64,
    peak_memory_bytes: Option<u64>,
    #[serde(default)]
    counters: Map<String, Value>,
}

/// One program on one input. The oldest exports lack the optional fields.
#[derive(Deserialize)]
struct SavedResult {
    file: String,
    command: String,
    verdict: String,
    name: Option<String>,
    input_bytes: Option<u64>,
    input_digest: Option<String>,
    peak_memory_bytes: Option<u64>,
    #[serde(default)]
    samples: Vec<SavedSample>,
}

#[derive(Deserialize)]
pub(crate) struct Baseline {
    #[serde(skip)]
    name: String,
    machine: Option<Value>,
    per_scenario: Option<bool>,
    #[serde(default)]
    counter_units: Map<String, Value>,
    results: Vec<SavedResult>,
}

impl SavedResult {
    fn is_on(&self, input: &TestInput) -> bool {
        let is_same = match &self.input_digest {
            Some(digest) => *digest == input.digest,
            None => self.file == input.name,
        };
        is_same && self.input_bytes.is_none_or(|bytes| bytes == input.bytes)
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
        if measures.ranking.is_time() && !baseline.machine.as_ref().is_some_and(is_alike) {
            return Err(Error::Invalid(format!(
                "{name} is from another kind of machine, so its times say nothing here; give \
                 ‹measure› a counter, or make a new baseline"
            )));
        }
        Ok(Self { name, ..baseline })
    }

    /// The saved result of the program with this name on this input.
    pub(super) fn result(
        &self,
        input: &TestInput,
        program: &str,
        measures: &Measures,
    ) -> Result<TestResult, Error> {
        let refusal =
            |reason: String| Error::Invalid(format!("the baseline {} {reason}", self.name));
        let mut on_input = self.results.iter().filter(|saved| saved.is_on(input)).peekable();
        if on_input.peek().is_none() {
            return Err(refusal(format!("is for other inputs than {}", input.name)));
        }
        if self.per_scenario.is_some_and(|was| was != (input.delivery == Delivery::PerScenario)) {
            return Err(refusal("differs from this run in ‹per-scenario›".into()));
        }
        let shown = printable(program);
        let Some(saved) =
            on_input.find(|saved| saved.name.as_ref().unwrap_or(&saved.command) == program)
        else {
            return Err(refusal(format!(
                "has no program named {shown}; give it its earlier name with ‹name›"
            )));
        };
        if saved.verdict != "AC" {
            return Err(refusal(format!(
                "has {shown} as {}, but a reference must be AC",
                printable(&saved.verdict)
            )));
        }
        let sample = |sample: &SavedSample| Sample {
            wall_seconds: sample.wall_seconds,
            cpu_seconds: sample.cpu_seconds,
            peak_bytes: sample
                .peak_memory_bytes
                .or(saved.peak_memory_bytes)
                .filter(|&bytes| bytes > 0),
            counts: measures
                .counters
                .names
                .iter()
                .map(|name| sample.counters.get(name)?.as_f64())
                .collect(),
        };
        let samples: Vec<_> = saved.samples.iter().map(sample).collect();
        let name = measures.name(measures.ranking);
        if measures.ranking.values(&samples).is_empty() {
            return Err(refusal(format!("has no {name} for {shown}")));
        }
        if let Measure::Counter(index) = measures.ranking {
            let unit = self.counter_units.get(name).and_then(Value::as_str).unwrap_or_default();
            measures
                .counters
                .require_unit(index, unit)
                .map_err(|error| refusal(format!("does not fit: {error}")))?;
        }
        Ok(TestResult { right: input.scenarios, samples, ..TestResult::default() })
    }
}
