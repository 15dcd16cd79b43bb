//! The traps as files: a plain test suite, or a problem package for Kattis.

use std::sync::LazyLock;

use ahash::AHashSet;

use super::exchange::batch_text;
use super::rounds::trap_inputs;
use crate::api::{PuzzleKind, read_all, with_puzzle};
use crate::puzzle::{Problem, StressTest};

/// A path within the folder, and the file's contents.
pub(crate) type SuiteFile = (String, Vec<u8>);

/// `NAME.in` and `NAME.ans` for every trap. A package gives the inputs that it has so far as `packaged`: it then gets
/// no input twice, and a `NAME.desc` for each.
fn test_files<P: StressTest>(folder: &str, mut packaged: Option<AHashSet<Vec<u8>>>) -> Vec<SuiteFile> {
    let (mut files, describe) = (Vec::new(), packaged.is_some());
    for (index, input) in trap_inputs(P::traps(), P::IS_BATCHED).iter().enumerate() {
        let (trap, text) = (&input.trap, batch_text::<P>(input.batch()));
        if packaged.as_mut().is_some_and(|inputs| !inputs.insert(text.input.clone())) {
            continue;
        }
        let room = if P::IS_BATCHED { String::new() } else { format!("-{}", input.scenarios.end) };
        // Kattis runs tests in the order of their names.
        let order = if describe { format!("{:03}-", index + 1) } else { String::new() };
        let stem = format!("{folder}{order}{}{room}", trap.name);
        files.extend([(format!("{stem}.in"), text.input), (format!("{stem}.ans"), text.answers)]);
        files.extend(
            describe.then(|| (format!("{stem}.desc"), format!("Catches {}.\n", trap.catches).into())),
        );
    }
    files
}

pub(crate) fn plain_suite<P: StressTest>() -> Vec<SuiteFile> {
    test_files::<P>("", None)
}

/// The seconds that a judge should give, where it does not work that out from the accepted solution.
const TIME_LIMIT: u32 = 5;

/// A package in Kattis's legacy format.
pub(crate) fn kattis_package<P: StressTest>() -> Vec<SuiteFile> {
    let Problem { title, statement, solution, wrong, slow, sample } = P::PROBLEM;
    let name = P::NAME.bytes().fold(0u64, |number, byte| number << 6 ^ u64::from(byte)) & 0xFFFF_FFFF_FFFF;
    // The default output validator cannot tell where the lines of a room's answer end.
    let validation = if P::IS_BATCHED { "validator_flags: case_sensitive" } else { "validation: custom" };
    let metadata = format!(
        "name: \"{title}\"\nuuid: 7d1c52e0-9b3a-8f64-a5d7-{name:012x}\nlicense: permission\nrights_owner: The throughway developers\n{validation}\n"
    );
    let variant = |kind: &str, [old, new]: [&str; 2]| {
        (format!("submissions/{kind}/{}.c", P::NAME), solution.replace(old, new).into())
    };
    let mut sample = read_all::<P>(sample.as_bytes(), &P::Options::default()).expect("a tested sample");
    sample.truncate(if P::IS_BATCHED { usize::MAX } else { 1 });
    let sample = batch_text::<P>(&sample);
    let validator =
        format!("{}\n\nmain(read_{})\n", include_str!("../../../data/kattis/validate.py"), P::NAME);
    let mut files = vec![
        ("problem.yaml".into(), metadata.into()),
        (
            "problem_statement/problem.en.tex".into(),
            format!("\\problemname{{{title}}}\n\n{statement}").into(),
        ),
        ("input_validators/validate.py".into(), validator.into()),
        (format!("submissions/accepted/{}.c", P::NAME), solution.into()),
        variant("wrong_answer", wrong),
        variant("time_limit_exceeded", slow),
        ("domjudge-problem.ini".into(), format!("timelimit = {TIME_LIMIT}\n").into()),
        (".timelimit".into(), format!("{TIME_LIMIT}\n").into()),
        ("data/sample/1.in".into(), sample.input.clone()),
        ("data/sample/1.ans".into(), sample.answers),
    ];
    let lines = include_str!("../../../data/kattis/compare_lines.py");
    files.extend((!P::IS_BATCHED).then(|| ("output_validators/lines/compare_lines.py".into(), lines.into())));
    files.extend(test_files::<P>("data/secret/", Some(AHashSet::from([sample.input]))));
    files
}

/// Whether a path within a folder is one that a suite or a package has, of any puzzle.
pub(crate) fn is_suite_file(path: &str) -> bool {
    const FIXED: [&str; 8] = [
        "problem.yaml",
        "problem_statement/problem.en.tex",
        "input_validators/validate.py",
        "output_validators/lines/compare_lines.py",
        "domjudge-problem.ini",
        ".timelimit",
        "data/sample/1.in",
        "data/sample/1.ans",
    ];
    static TRAPS: LazyLock<AHashSet<String>> = LazyLock::new(|| {
        let names =
            |&kind| with_puzzle!(kind, P => P::traps().into_iter().map(|trap| trap.name).collect::<Vec<_>>());
        PuzzleKind::ALL.iter().flat_map(names).collect()
    });
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let is_test = |stem: &str| {
        TRAPS.contains(stem)
            || stem.rsplit_once('-').is_some_and(|(trap, room)| is_number(room) && TRAPS.contains(trap))
    };
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    match (&stem.split('/').collect::<Vec<_>>()[..], extension) {
        _ if FIXED.contains(&path) => true,
        (["submissions", "accepted" | "wrong_answer" | "time_limit_exceeded", name], "c") => {
            PuzzleKind::ALL.iter().any(|kind| kind.name() == *name)
        }
        (["data", "secret", stem], "in" | "ans" | "desc") => {
            stem.split_once('-').is_some_and(|(order, stem)| is_number(order) && is_test(stem))
        }
        ([stem], "in" | "ans") => is_test(stem),
        _ => false,
    }
}
