//! The tests of `suite`: the traps, seeded random inputs, and the setter's own.

use std::sync::LazyLock;

use ahash::AHashSet;

use super::exchange::judge_input;

use super::rounds::trap_inputs;
use crate::api::{Judge, PuzzleKind, with_puzzle};
use crate::puzzle::{Profile, Request, Size, StressTest};
use crate::text::counted;

/// A path within the folder, and the file's contents.
pub(crate) type SuiteFile = (String, Vec<u8>);

/// A seed gives this many tests of each of these profiles.
const RANDOM_TESTS: u64 = 5;
const RANDOM_PROFILES: [Profile; 3] = [Profile::Random, Profile::Edge, Profile::Hard];

/// What an input has more of than a package's statement promises, in words.
pub(crate) fn excess_over_package<P: StressTest>(input: &[P::Scenario]) -> Option<String> {
    const MOST_SCENARIOS: usize = 70_000;
    const MOST_PATHS: usize = 600_000;
    let paths = input.iter().filter_map(|scenario| P::measure(scenario, Size::Paths)).sum();
    let scenarios = if P::IS_BATCHED { input.len() } else { 1 };
    let counts = [(scenarios, MOST_SCENARIOS, "scenario"), (paths, MOST_PATHS, "path")];
    let (count, most, unit) = counts.into_iter().find(|(count, most, _)| count > most)?;
    Some(format!("{}, but the package's statement promises at most {most}", counted(count, unit)))
}

pub(super) struct Test {
    pub name: String,
    pub description: String,
    pub input: Vec<u8>,
    pub answers: Vec<u8>,
    /// Whether it is within the limits that a package's statement gives.
    pub fits_package: bool,
}

impl Test {
    pub fn new<P: StressTest>(
        name: String,
        description: String,
        scenarios: &[P::Scenario],
    ) -> Self {
        Self {
            name,
            description,
            input: judge_input::<P>(scenarios),
            answers: Judge::of_scenarios::<P>(scenarios).model_output(),
            fits_package: excess_over_package::<P>(scenarios).is_none(),
        }
    }
}

pub(crate) struct Suite {
    pub(super) tests: Vec<Test>,
}

fn random_tests<P: StressTest>(seed: u64) -> Vec<Test> {
    let mut tests = Vec::new();
    for profile in RANDOM_PROFILES {
        let request = Request { seed, profile, ..Request::default() };
        let size = P::batch_size(profile);
        for part in 0..RANDOM_TESTS {
            let indices = part * size..(part + 1) * size;
            let scenarios: Vec<_> = indices.filter_map(|index| P::nth(&request, index)).collect();
            let description = format!("Drawn from the profile {}.", profile.name());
            tests.push(Test::new::<P>(
                format!("random-{}", tests.len() + 1),
                description,
                &scenarios,
            ));
        }
    }
    tests
}

impl Suite {
    /// Each of `added` has the scenarios of one of the setter's files.
    pub fn new<P: StressTest>(seed: Option<u64>, added: &[Vec<P::Scenario>]) -> Self {
        let mut tests = Vec::new();
        for input in trap_inputs(P::traps(), P::IS_BATCHED) {
            let trap = &input.trap;
            let name = if P::IS_BATCHED {
                trap.name.clone()
            } else {
                format!("{}-{}", trap.name, input.scenarios.end)
            };
            tests.push(Test::new::<P>(name, format!("Catches {}.", trap.catches), input.batch()));
        }
        if let Some(seed) = seed {
            tests.extend(random_tests::<P>(seed));
        }
        let inputs =
            added.iter().flat_map(|file| file.chunks(if P::IS_BATCHED { usize::MAX } else { 1 }));
        for (number, scenarios) in (1..).zip(inputs) {
            tests.push(Test::new::<P>(
                format!("added-{number}"),
                "Added by the problem's setter.".into(),
                scenarios,
            ));
        }
        Self { tests }
    }

    /// `NAME.in` and `NAME.ans` for every test.
    pub fn into_files(self) -> Vec<SuiteFile> {
        let files = |test: Test| {
            [
                (format!("{}.in", test.name), test.input),
                (format!("{}.ans", test.name), test.answers),
            ]
        };
        self.tests.into_iter().flat_map(files).collect()
    }
}

/// Whether a suite of some puzzle has a test of this name.
pub(super) fn is_test_name(name: &str) -> bool {
    static TRAP_NAMES: LazyLock<AHashSet<String>> = LazyLock::new(|| {
        let mut names = AHashSet::new();
        for &kind in PuzzleKind::ALL {
            with_puzzle!(kind, P => names.extend(P::traps().into_iter().map(|trap| trap.name)));
        }
        names
    });
    let is_series = |stem| ["random", "added"].contains(&stem) || TRAP_NAMES.contains(stem);
    TRAP_NAMES.contains(name) || split_number(name).is_some_and(|(stem, _)| is_series(stem))
}

/// `random` and 3 for `random-3`.
fn split_number(name: &str) -> Option<(&str, u32)> {
    let (stem, number) = name.rsplit_once('-')?;
    Some((stem, number.parse().ok()?))
}

/// The tests of an earlier suite among the sorted names of a folder. Those that are numbered must
/// run from 1 with no gap.
pub(crate) fn earlier_test_files(listing: &[String]) -> Vec<String> {
    let has_test = |name: &str| {
        ["in", "ans"]
            .iter()
            .all(|ending| listing.binary_search(&format!("{name}.{ending}")).is_ok())
    };
    let is_complete = |name: &str| match split_number(name) {
        Some((stem, number)) => {
            number > 0 && (1..=number).all(|earlier| has_test(&format!("{stem}-{earlier}")))
        }
        None => has_test(name),
    };
    let is_ours = |file: &&String| match file.rsplit_once('.') {
        Some((name, "in" | "ans")) => is_test_name(name) && is_complete(name),
        _ => false,
    };
    listing.iter().filter(is_ours).cloned().collect()
}
