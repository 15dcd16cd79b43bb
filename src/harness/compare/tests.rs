//! Rounds, limits and gates, on programs whose times are dictated.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::baseline::Baseline;
use super::comparison::{Comparison, RaceInput};
use super::measure::Measures;
use super::rounds::Race;
use crate::api::Solver;
use crate::harness::report::table::Export;
use crate::harness::run::entrant::{Entrant, Label};
use crate::harness::run::execution::Runner;
use crate::harness::run::fake::{Behaviour, fake};
use crate::harness::run::test_case::{Delivery, Terms, TestCase};
use crate::harness::run::verdict::RunLimits;

const MAZES: &str = "1\n0 1\n0 1\n-1\n1\n0 2\n0 1\n-1\n0\n";

/// A gate at 10% against the first program.
fn gate_by(measure: &str) -> Comparison {
    let measures = Measures::new(measure, &[]);
    Comparison::new(Race {
        untimed: if measures.ranking.is_counter() { 0 } else { 2 },
        measures,
        gate: Some(0.1),
        runs: 30,
        adapts_runs: true,
        limits: RunLimits::of_cpu(Duration::from_secs(10)),
        has_reference: true,
    })
}

/// What the terminal shows.
fn race(
    comparison: &Comparison,
    delivery: Delivery,
    runners: &[Arc<dyn Runner>],
) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, MAZES).unwrap();
    let terms = Terms { delivery, names_input: false, moves: false, optimal: false };
    let case = TestCase::prepare(file.path(), &Solver::new().threads(1), terms).unwrap();
    let entrant = |(runner, name): (&Arc<dyn Runner>, &str)| {
        Entrant::new(Label::new(name, name), Arc::clone(runner))
    };
    let entrants: Vec<_> = runners.iter().zip(["old", "new"]).map(entrant).collect();
    let input = RaceInput { case: &case, band: None, hardness: Vec::new() };
    comparison.race_on(input, &entrants, &drop).map_err(|error| error.to_string())?;
    Ok(comparison.finish_file())
}

fn outcome(comparison: &Comparison) -> &'static str {
    let gate = comparison.gate().unwrap();
    if gate.has_failed() {
        "failed"
    } else if gate.is_open() {
        "open"
    } else {
        "passed"
    }
}

fn runs_of_first(comparison: &Comparison) -> Value {
    serde_json::from_str::<Value>(&comparison.to_json()).unwrap()["results"][0]["runs"].take()
}

fn counting(count: &'static str) -> Arc<dyn Runner> {
    fake(move |_, _| Behaviour::reporting(format!("nodes={count}")))
}

#[test]
fn the_gate_adds_rounds_only_while_it_cannot_tell() {
    for (factors, expected, runs) in
        [([1.0, 1.02], "passed", 30), ([1.3, 1.4], "failed", 30), ([1.0, 1.21], "open", 480)]
    {
        let comparison = gate_by("wall");
        // The first two runs warm up, and must not count.
        let new =
            fake(move |run, _| Behaviour::taking(if run < 2 { 9.0 } else { factors[run % 2] }));
        race(&comparison, Delivery::JudgeText, &[fake(|_, _| Behaviour::taking(1.0)), new])
            .unwrap();
        assert_eq!((outcome(&comparison), runs_of_first(&comparison)), (expected, runs.into()));
        assert!(comparison.to_markdown().contains("at most 10% more wall time"));
    }
}

#[test]
fn one_wrong_run_in_any_round_fails_the_gate() {
    let comparison = gate_by("wall");
    let new = fake(|run, _| Behaviour { is_wrong: run == 20, ..Behaviour::taking(0.5) });
    let text = race(&comparison, Delivery::JudgeText, &[fake(|_, _| Behaviour::taking(1.0)), new])
        .unwrap();
    assert!(outcome(&comparison) == "failed" && text.contains("WA new"), "{text}");
}

#[test]
fn a_reference_that_is_out_of_time_leaves_the_gate_open() {
    let slow_on_second =
        || fake(|_, input| Behaviour::taking(if input.contains("0 2") { 99.0 } else { 1.0 }));
    let steady = || fake(|_, _| Behaviour::taking(2.0));
    for (runners, expected) in
        [([slow_on_second(), steady()], "open"), ([steady(), slow_on_second()], "failed")]
    {
        let comparison = gate_by("wall");
        race(&comparison, Delivery::PerScenario, &runners).unwrap();
        assert_eq!(outcome(&comparison), expected);
    }
}

#[test]
fn steady_counts_need_two_runs_and_get_no_invented_ratio() {
    for (old, new, expected, said) in [
        ("100", "110", "passed", "+10.0% nodes (the same in every run)"),
        ("100", "111", "failed", "higher than the reference"),
        ("0", "0", "passed", "equal to the reference: 0 nodes against 0"),
        ("0", "5", "failed", "5 nodes against 0"),
        ("-10", "-5", "open", "-5 nodes against -10"),
    ] {
        let comparison = gate_by("nodes");
        let text = race(&comparison, Delivery::JudgeText, &[counting(old), counting(new)]).unwrap();
        assert!(text.contains(said), "{text}");
        assert_eq!((outcome(&comparison), runs_of_first(&comparison)), (expected, 2.into()));
    }
}

#[test]
fn every_run_of_a_varying_count_is_heard() {
    let comparison = gate_by("nodes");
    let spiky = fake(|run, _| {
        Behaviour::reporting(if run % 6 == 1 { "nodes=100000" } else { "nodes=100" })
    });
    let text = race(&comparison, Delivery::JudgeText, &[counting("100"), spiky]).unwrap();
    assert!(outcome(&comparison) == "failed" && !text.contains("same in every run"), "{text}");
}

#[test]
fn a_counter_that_is_missing_or_changes_its_unit_is_an_error() {
    let error = |measure, old, new| {
        race(&gate_by(measure), Delivery::JudgeText, &[counting(old), counting(new)]).unwrap_err()
    };
    assert!(error("CPU", "1", "1").contains("no program reports"));
    assert!(error("nodes", "900k", "1.2M").contains("in another"));
}

#[test]
fn memory_ranks_and_gates() {
    let holding = |mebibytes: u64| {
        fake(move |_, _| Behaviour { peak_bytes: mebibytes << 20, ..Behaviour::taking(1.0) })
    };
    for (mebibytes, expected) in [(105, "passed"), (120, "failed")] {
        let comparison = gate_by("memory");
        race(&comparison, Delivery::JudgeText, &[holding(100), holding(mebibytes)]).unwrap();
        assert_eq!(outcome(&comparison), expected);
    }
}

#[test]
fn a_saved_file_gates_counts_and_memory_and_only_shows_times() {
    let program = |factor: u64| {
        fake(move |_, _| Behaviour {
            seconds: factor as f64,
            peak_bytes: factor << 20,
            ..Behaviour::reporting(format!("nodes={factor}"))
        })
    };
    let alone = |measure: &str| {
        let mut comparison = gate_by(measure);
        comparison.race.has_reference = false;
        comparison
    };
    let first = alone("nodes");
    race(&first, Delivery::JudgeText, &[program(2)]).unwrap();
    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, first.to_json()).unwrap();
    let against_saved = |measure: &str, factor| {
        let mut comparison = alone(measure);
        comparison.baseline =
            Some(Baseline::read(saved.path(), &comparison.race.measures).unwrap());
        let text = race(&comparison, Delivery::JudgeText, &[program(factor)]).unwrap();
        assert!(comparison.to_markdown().contains("| old (baseline) | AC | 2.0000"));
        (outcome(&comparison), text)
    };
    for measure in ["nodes", "memory"] {
        assert_eq!(
            [against_saved(measure, 2).0, against_saved(measure, 3).0],
            ["passed", "failed"]
        );
    }
    let (_, text) = against_saved("wall", 3);
    assert!(
        text.contains("+50.0% time") && !text.contains("interval") && !text.contains("slower"),
        "{text}"
    );
}
