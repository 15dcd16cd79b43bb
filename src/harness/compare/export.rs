//! The rows of the JSON and CSV of `compare`.

use serde_json::{Map, Value, json};

use super::difference::Difference;
use super::measure::{Measure, Measures};
use super::ranking::{Ranked, Ranking};
use super::rounds::Race;
use super::statistics::Ratio;
use super::tables::{detail, par2_seconds, scenarios_per_second};
use crate::harness::run::result::{Sample, TestResult};

/// A whole number is written without a fraction.
fn count_value(count: f64) -> Value {
    const EXACT_BELOW: f64 = 9e15;
    if count.fract() == 0.0 && count.abs() < EXACT_BELOW {
        (count as i64).into()
    } else {
        count.into()
    }
}

/// The counters by name, with `null` for one that is missing.
fn named_counts(
    measures: &Measures,
    count_of: impl Fn(Measure) -> Option<f64>,
) -> Map<String, Value> {
    let entry = |counter| {
        (measures.name(counter).into(), count_of(counter).map_or(Value::Null, count_value))
    };
    measures.each_counter().map(entry).collect()
}

fn peak_bytes(result: &TestResult) -> Option<u64> {
    Measure::Memory.typical(result).map(|bytes| bytes as u64)
}

fn named_parameters(row: &Ranked) -> Map<String, Value> {
    row.label.parameters.iter().map(|(name, value)| (name.clone(), json!(value))).collect()
}

impl Ranking {
    /// One program on this input.
    pub(super) fn exported(&self, row: &Ranked, race: &Race) -> Value {
        let measures = &race.measures;
        let result = &row.result;
        let sample = |sample: &Sample| {
            json!({
                "wall_seconds": sample.wall_seconds,
                "cpu_seconds": sample.cpu_seconds,
                "peak_memory_bytes": sample.peak_bytes,
                "counters": named_counts(measures, |counter| counter.of(sample)),
            })
        };
        let bounds = row.difference.and_then(Difference::bounds);
        let optimum = if result.is_accepted() { self.optimum } else { None };
        let depths = self.band.as_ref().and_then(|band| band.depths);
        json!({
            "file": self.file,
            "command": row.label.command,
            "verdict": result.verdict,
            "detail": detail(result),
            "rank": row.rank,
            "scenarios": self.scenarios,
            "runs": result.samples.len(),
            "wall_seconds": Measure::Wall.spread(result),
            "cpu_seconds": Measure::Cpu.spread(result),
            "peak_memory_bytes": peak_bytes(result),
            "scenarios_per_second": scenarios_per_second(result),
            "ratio": row.ratio,
            "ratio_low": bounds.map(|bounds| bounds.low),
            "ratio_high": bounds.map(|bounds| bounds.high),
            "within_noise": bounds.map(Ratio::is_within_noise),
            "is_reference": row.is_reference,
            "input_bytes": self.bytes,
            "cost": optimum.and(Some(result.earnings.cost)),
            "optimum": optimum,
            "name": row.label.name,
            "input_digest": self.digest,
            "solved": result.right,
            "par2_seconds": par2_seconds(result, race),
            "counters": named_counts(measures, |counter| counter.typical(result)),
            "parameters": named_parameters(row),
            "speed_up": row.speed_up,
            "depth_low": depths.map(|(lowest, _)| lowest),
            "depth_high": depths.map(|(_, highest)| highest),
            "samples": result.samples.iter().map(sample).collect::<Vec<_>>(),
        })
    }

    /// Each program on each scenario that had a process.
    pub(super) fn exported_scenarios(&self, measures: &Measures) -> Vec<Value> {
        let mut all = Vec::new();
        for row in &self.rows {
            for (index, (part, hardness)) in row.result.parts.iter().zip(&self.hardness).enumerate()
            {
                all.push(json!({
                    "file": self.file,
                    "command": row.label.command,
                    "scenario": index + 1,
                    "verdict": part.verdict,
                    "wall_seconds": Measure::Wall.typical(part),
                    "size": hardness.size,
                    "depth": hardness.depth,
                    "name": row.label.name,
                    "cpu_seconds": Measure::Cpu.typical(part),
                    "peak_memory_bytes": peak_bytes(part),
                    "counters": named_counts(measures, |counter| counter.typical(part)),
                    "parameters": named_parameters(row),
                }));
            }
        }
        all
    }
}
