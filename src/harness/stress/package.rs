//! A suite as a problem package for Kattis, DOMjudge and their tools.

use std::time::Duration;

use ahash::AHashSet;
use uuid::Uuid;

use super::suite::{Suite, SuiteFile, Test, is_test_name};
use crate::api::{PuzzleKind, read_all};
use crate::puzzle::{Problem, StressTest};

/// The version of the problem package format. problemtools reads only the first, and BAPCtools only
/// the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PackageFormat {
    Legacy,
    Current,
}

impl PackageFormat {
    pub const ALL: &[Self] = &[Self::Legacy, Self::Current];

    pub fn name(self) -> &'static str {
        ["legacy", "2025-09"][self as usize]
    }

    fn statement(self) -> &'static str {
        ["problem_statement/problem.en.tex", "statement/problem.en.tex"][self as usize]
    }

    fn output_validator(self) -> &'static str {
        ["output_validators/lines/compare_lines.py", "output_validator/compare_lines.py"]
            [self as usize]
    }
}

const INPUT_VALIDATOR: &str = "input_validators/validate.py";
/// BAPCtools fails a package that has none.
const ANSWER_VALIDATOR: &str = "answer_validators/validate_answer.py";
/// DOMjudge shows teams no LaTeX.
const PLAIN_STATEMENT: &str = "problem.txt";
const LEGACY_LIMIT: &str = "domjudge-problem.ini";
/// BAPCtools takes the flags for the outputs that it makes up from the first.
const TEST_GROUPS: [&str; 3] =
    ["data/test_group.yaml", "data/sample/test_group.yaml", "data/secret/test_group.yaml"];

/// A statement as plain text. This knows only the LaTeX that our statements use.
fn plain_statement(problem: &Problem, sample: &Test) -> String {
    const SPELLINGS: [(&str, &str); 12] = [
        ("\\begin{itemize}", ""),
        ("\\end{itemize}", ""),
        ("\\item", "-"),
        ("\\section*{", ""),
        ("\\texttt{", ""),
        ("\\emph{", ""),
        ("\\times", "x"),
        ("\\,", ","),
        ("\\#", "#"),
        ("}", ""),
        ("$", ""),
        ("\n\n\n", "\n\n"),
    ];
    let body = SPELLINGS
        .iter()
        .fold(problem.statement.to_owned(), |text, (latex, plain)| text.replace(latex, plain));
    let [input, output] =
        [&sample.input, &sample.answers].map(|text| String::from_utf8_lossy(text));
    format!("{}\n\n{body}\nSample input\n\n{input}\nSample output\n\n{output}", problem.title)
}

/// The UUID that the first test of every package is hashed with.
const NAMESPACE: Uuid = Uuid::from_u128(0x7d1c_52e0_9b3a_8f64_a5d7_0000_0000_0000);

/// The files that say what the problem is, and how it is judged.
fn settings<P: StressTest>(
    suite: &Suite,
    format: PackageFormat,
    time_limit: Duration,
) -> Vec<(&'static str, String)> {
    let uuid =
        suite.tests.iter().fold(NAMESPACE, |so_far, test| Uuid::new_v5(&so_far, &test.input));
    let common = format!(
        "name: \"{}\"\nuuid: {uuid}\nlicense: permission\nrights_owner: The setters of this \
         problem\n",
        P::PROBLEM.title
    );
    let seconds = time_limit.as_secs_f64();
    // The default output validator cannot tell where the lines of a room's answer end, so rooms
    // have their own.
    match format {
        PackageFormat::Legacy => {
            let validation = if P::IS_BATCHED {
                "validator_flags: case_sensitive"
            } else {
                "validation: custom"
            };
            vec![
                ("problem.yaml", format!("{common}{validation}\n")),
                (LEGACY_LIMIT, format!("timelimit = {seconds}\n")),
            ]
        }
        PackageFormat::Current => {
            // A limit must be a multiple of the resolution, which is a second unless it is given.
            let resolution = if seconds.fract() == 0.0 {
                String::new()
            } else {
                format!("  time_resolution: {seconds:?}\n")
            };
            let problem = format!(
                "problem_format_version: 2025-09\ntype: pass-fail\n{common}limits:\n  time_limit: \
                 {seconds:?}\n{resolution}"
            );
            let flags = if P::IS_BATCHED {
                "case_sensitive"
            } else {
                "case_sensitive, space_change_sensitive"
            };
            let groups =
                TEST_GROUPS.map(|path| (path, format!("output_validator_args: [{flags}]\n")));
            std::iter::once(("problem.yaml", problem)).chain(groups).collect()
        }
    }
}

/// A program that runs `read_{reader}` on its standard input.
fn validator(reader: &str) -> String {
    format!("{}\n\nmain(read_{reader})\n", include_str!("../../../data/kattis/validate.py"))
}

pub(crate) fn package<P: StressTest>(
    mut suite: Suite,
    format: PackageFormat,
    time_limit: Duration,
) -> Vec<SuiteFile> {
    suite.tests.retain(|test| test.fits_package);
    let problem = P::PROBLEM;
    let mut sample =
        read_all::<P>(problem.sample.as_bytes(), &P::Options::default()).expect("a tested sample");
    sample.truncate(if P::IS_BATCHED { usize::MAX } else { 1 });
    let sample = Test::new::<P>("sample".into(), String::new(), &sample);

    let mut texts = settings::<P>(&suite, format, time_limit);
    texts.push((
        format.statement(),
        format!("\\problemname{{{}}}\n\n{}", problem.title, problem.statement),
    ));
    texts.push((PLAIN_STATEMENT, plain_statement(&problem, &sample)));
    texts.push((INPUT_VALIDATOR, validator(P::NAME)));
    if format == PackageFormat::Current {
        texts.push((ANSWER_VALIDATOR, validator(&format!("{}_answer", P::NAME))));
    }
    if !P::IS_BATCHED {
        texts.push((
            format.output_validator(),
            include_str!("../../../data/kattis/compare_lines.py").into(),
        ));
    }
    let mut files: Vec<SuiteFile> =
        texts.into_iter().map(|(path, text)| (path.into(), text.into())).collect();

    let variant = |[old, new]: [&str; 2]| problem.solution.replace(old, new);
    let submissions = [
        ("accepted", problem.solution.into()),
        ("wrong_answer", variant(problem.wrong)),
        ("time_limit_exceeded", variant(problem.slow)),
    ];
    files.extend(
        submissions
            .map(|(kind, source)| (format!("submissions/{kind}/{}.c", P::NAME), source.into())),
    );

    let mut inputs = AHashSet::from([sample.input.clone()]);
    files.extend([
        ("data/sample/1.in".into(), sample.input),
        ("data/sample/1.ans".into(), sample.answers),
    ]);
    // Tests run in the order of their names, and no input may come twice.
    for (order, test) in (1..).zip(suite.tests) {
        if !inputs.insert(test.input.clone()) {
            continue;
        }
        let stem = format!("data/secret/{order:03}-{}", test.name);
        files.push(match format {
            PackageFormat::Legacy => {
                (format!("{stem}.desc"), format!("{}\n", test.description).into())
            }
            PackageFormat::Current => {
                (format!("{stem}.yaml"), format!("description: {:?}\n", test.description).into())
            }
        });
        files.extend([(format!("{stem}.in"), test.input), (format!("{stem}.ans"), test.answers)]);
    }
    files
}

/// Whether a path within a folder is one that a package has, of any puzzle and in either format.
pub(crate) fn is_package_file(path: &str) -> bool {
    const FIXED: [&str; 7] = [
        "problem.yaml",
        PLAIN_STATEMENT,
        INPUT_VALIDATOR,
        ANSWER_VALIDATOR,
        LEGACY_LIMIT,
        "data/sample/1.in",
        "data/sample/1.ans",
    ];
    let is_of_format =
        |format: &PackageFormat| [format.statement(), format.output_validator()].contains(&path);
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    match (&stem.split('/').collect::<Vec<_>>()[..], extension) {
        _ if FIXED.contains(&path)
            || TEST_GROUPS.contains(&path)
            || PackageFormat::ALL.iter().any(is_of_format) =>
        {
            true
        }
        (["submissions", "accepted" | "wrong_answer" | "time_limit_exceeded", name], "c") => {
            PuzzleKind::ALL.iter().any(|kind| kind.name() == *name)
        }
        (["data", "secret", stem], "in" | "ans" | "desc" | "yaml") => stem
            .split_once('-')
            .is_some_and(|(order, name)| order.parse::<u32>().is_ok() && is_test_name(name)),
        // BAPCtools writes this one, and it would overrule a new limit.
        _ => path == ".timelimit",
    }
}
