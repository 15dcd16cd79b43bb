//! The tests of `suite`: the traps, seeded random inputs, and the setter's own.

use std::sync::LazyLock;

use ahash::AHashSet;

use super::exchange::{BatchText, batch_text};
use super::rounds::trap_inputs;
use crate::api::{PuzzleKind, with_puzzle};
use crate::puzzle::{Profile, Request, StressTest};

/// A path within the folder, and the file's contents.
pub(crate) type SuiteFile = (String, Vec<u8>);

/// A seed gives this many tests of each of these profiles.
const RANDOM_TESTS: u64 = 5;
const RANDOM_PROFILES: [Profile; 3] = [Profile::Random, Profile::Edge, Profile::Hard];

pub(super) struct Test {
    pub name: String,
    pub description: String,
    pub text: BatchText,
}

pub(crate) struct Suite {
    pub(super) tests: Vec<Test>,
}

impl Suite {
    /// Each of `added` has the scenarios of one of the setter's files.
    pub fn new<P: StressTest>(seed: Option<u64>, added: &[Vec<P::Scenario>]) -> Self {
        let mut tests = Vec::new();
        let mut push = |name, description, batch: &[P::Scenario]| {
            tests.push(Test { name, description, text: batch_text::<P>(batch) });
        };
        for input in trap_inputs(P::traps(), P::IS_BATCHED) {
            let room =
                if P::IS_BATCHED { String::new() } else { format!("-{}", input.scenarios.end) };
            push(
                format!("{}{room}", input.trap.name),
                format!("Catches {}.", input.trap.catches),
                input.batch(),
            );
        }
        let requests = seed.into_iter().flat_map(|seed| {
            RANDOM_PROFILES.map(|profile| Request { seed, profile, ..Request::default() })
        });
        for (number, (request, part)) in
            (1..).zip(requests.flat_map(|it| (0..RANDOM_TESTS).map(move |part| (it.clone(), part))))
        {
            let size = P::batch_size(request.profile);
            let batch: Vec<_> = (part * size..(part + 1) * size)
                .filter_map(|index| P::nth(&request, index))
                .collect();
            push(
                format!("random-{number}"),
                format!("Drawn from the profile {}.", request.profile.name()),
                &batch,
            );
        }
        let inputs =
            added.iter().flat_map(|file| file.chunks(if P::IS_BATCHED { usize::MAX } else { 1 }));
        for (number, batch) in (1..).zip(inputs) {
            push(format!("added-{number}"), "Added by the problem's setter.".into(), batch);
        }
        Self { tests }
    }

    /// `NAME.in` and `NAME.ans` for every test.
    pub fn into_files(self) -> Vec<SuiteFile> {
        let files = |Test { name, text, .. }| {
            [(format!("{name}.in"), text.input), (format!("{name}.ans"), text.answers)]
        };
        self.tests.into_iter().flat_map(files).collect()
    }
}

/// Whether a suite of some puzzle has a test of this name.
pub(super) fn is_test_name(name: &str) -> bool {
    static STEMS: LazyLock<AHashSet<String>> = LazyLock::new(|| {
        let names = |&kind| with_puzzle!(kind, P => P::traps().into_iter().map(|trap| trap.name).collect::<Vec<_>>());
        PuzzleKind::ALL.iter().flat_map(names).chain(["random".into(), "added".into()]).collect()
    });
    let is_numbered = name
        .rsplit_once('-')
        .is_some_and(|(stem, number)| number.parse::<u32>().is_ok() && STEMS.contains(stem));
    is_numbered || STEMS.contains(name) && !["random", "added"].contains(&name)
}

/// The tests of an earlier suite among the sorted names of a folder. Those that are numbered must run from 1 with no gap.
pub(crate) fn earlier_test_files(listing: &[String]) -> Vec<String> {
    let has_test = |name: &str| {
        ["in", "ans"].iter().all(|end| listing.binary_search(&format!("{name}.{end}")).is_ok())
    };
    let is_in_series = |name: &str| match name
        .rsplit_once('-')
        .map(|(stem, number)| (stem, number.parse::<u32>()))
    {
        Some((stem, Ok(number))) if is_test_name(&format!("{stem}-1")) => {
            number > 0 && (1..=number).all(|earlier| has_test(&format!("{stem}-{earlier}")))
        }
        _ => has_test(name),
    };
    let is_ours = |file: &&String| matches!(file.rsplit_once('.'), Some((name, "in" | "ans")) if is_test_name(name) && is_in_series(name));
    listing.iter().filter(is_ours).cloned().collect()
}
