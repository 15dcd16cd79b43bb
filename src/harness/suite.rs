//! The traps as files: a plain test suite, or a problem package for Kattis.

use super::rounds::trap_inputs;
use super::trial::batch_text;
use crate::parse::read_all;
use crate::puzzle::{Judge, Problem};

/// A path within the folder, and the file's contents.
pub(crate) type SuiteFile = (String, Vec<u8>);

/// `NAME.in` and `NAME.ans` for every trap. `describe` adds Kattis's `NAME.desc`.
fn test_files<P: Judge>(folder: &str, describe: bool) -> Vec<SuiteFile> {
    let mut files = Vec::new();
    for (index, input) in trap_inputs::<P>(P::traps()).iter().enumerate() {
        let (trap, text) = (&input.trap, batch_text::<P>(input.batch()));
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

pub(crate) fn plain_suite<P: Judge>() -> Vec<SuiteFile> {
    test_files::<P>("", false)
}

/// A package in Kattis's legacy format. Every test has one right output, so the default validator judges it.
pub(crate) fn kattis_package<P: Judge>() -> Vec<SuiteFile> {
    let Problem { title, statement, solution, sample } = P::PROBLEM;
    let metadata = format!(
        "name: \"{title}\"\nlicense: permission\nrights_owner: The throughway developers\nvalidator_flags: case_sensitive\n"
    );
    let mut sample = read_all::<P>(sample.as_bytes(), &P::Options::default()).expect("a tested sample");
    sample.truncate(if P::IS_BATCHED { usize::MAX } else { 1 });
    let sample = batch_text::<P>(&sample);
    let validator = format!("{}\n\nmain(read_{})\n", include_str!("../../data/kattis/validate.py"), P::NAME);
    let mut files = vec![
        ("problem.yaml".into(), metadata.into()),
        (
            "problem_statement/problem.en.tex".into(),
            format!("\\problemname{{{title}}}\n\n{statement}").into(),
        ),
        ("input_validators/validate.py".into(), validator.into()),
        (format!("submissions/accepted/{}.c", P::NAME), solution.into()),
        ("data/sample/1.in".into(), sample.input),
        ("data/sample/1.ans".into(), sample.answers),
    ];
    files.extend(test_files::<P>("data/secret/", true));
    files
}
