//! Finds the tests in a folder, and checks the answers that lie beside them.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::api::{PuzzleKind, Reading, Run, Solver, holds_moves};
use crate::error::Error;
use crate::harness::run::test_case::TestCase;
use crate::input::{Input, display_name, names_any_archive, without_archive_ending};
use crate::sys::{contents, is_hidden};

/// Says which files of a folder are tests.
pub(crate) struct TestFinder {
    pub reading: Reading,
    /// Whether every file of boards is a test, and not only the `.in` files.
    pub takes_all_boards: bool,
    pub warn: fn(String),
}

fn open(path: &Path, reading: Reading) -> Result<Run<'static>, Error> {
    Solver::new().threads(1).reading_as(reading).open(Input::open(path)?)
}

/// Whether a name ends in `.in`, with or without an archive's ending. An archive that we cannot
/// read counts too, so that it is refused and not passed over.
fn is_named_as_input(path: &Path) -> bool {
    let plain = if names_any_archive(path) { path.with_extension("") } else { path.into() };
    plain.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("in"))
}

impl TestFinder {
    /// The tests in a folder and its subfolders, sorted by path. A file stands for itself.
    pub fn tests_in(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        if !path.is_dir() {
            return Ok(vec![path.into()]);
        }
        let mut tests = Vec::new();
        for entry in contents(path)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !is_hidden(entry.file_name()))
        {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() && self.is_test(entry.path()) => {
                    tests.push(entry.into_path());
                }
                Ok(_) => {}
                // A link that leads nowhere, or in a circle, hides no test unless it is named as
                // one.
                Err(error)
                    if error
                        .path()
                        .is_some_and(|link| link.is_symlink() && !is_named_as_input(link)) => {}
                Err(error) => {
                    return Err(Error::Read { name: display_name(path), source: error.into() });
                }
            }
        }
        if tests.is_empty() {
            let kind = if self.takes_all_boards { "board" } else { ".in" };
            let puzzle = self
                .reading
                .puzzle
                .map(|puzzle| format!(" of {}", puzzle.name()))
                .unwrap_or_default();
            return Err(Error::Invalid(format!(
                "{} holds no {kind} file{puzzle}",
                display_name(path)
            )));
        }
        Ok(tests)
    }

    fn is_test(&self, path: &Path) -> bool {
        if self.takes_all_boards {
            path.is_file() && self.holds_boards(path)
        } else {
            is_named_as_input(path) && !self.is_of_other_puzzle(path)
        }
    }

    /// Whether a file reads as another puzzle than the one asked for. A damaged one does not, so
    /// that it is refused later.
    fn is_of_other_puzzle(&self, path: &Path) -> bool {
        let Some(wanted) = self.reading.puzzle else { return false };
        open(path, Reading::default())
            .is_ok_and(|run| run.puzzle() != wanted && run.count().is_ok())
    }

    /// Whether a file is meant as boards. A damaged one is, so that it is refused later and not
    /// passed over.
    fn holds_boards(&self, path: &Path) -> bool {
        // Options such as --metric would make any text a guess at boards.
        let looks_like_boards = || {
            open(path, Reading::default())
                .is_ok_and(|run| run.puzzle() == PuzzleKind::Traffic && !run.is_guess())
        };
        let counted = open(path, self.reading.clone()).and_then(|run| {
            run.require_boards("‹moves›")?;
            run.count()
        });
        let cause = match counted {
            Ok(1..) => return true,
            Err(_) if Input::open(path).is_ok_and(holds_moves) => " (it is a list of moves)".into(),
            Err(Error::Input(fault)) if fault.position().is_none() => String::new(),
            Err(Error::Input(fault)) if fault.scenario() > Some(1) || looks_like_boards() => {
                return true;
            }
            Err(Error::Input(fault)) => format!(" (line {}: {})", fault.line, fault.message),
            _ => String::new(),
        };
        (self.warn)(format!(
            "{}: warning: it is left out, as it is not read as boards{cause}",
            display_name(path)
        ));
        false
    }
}

/// The names that the answers to `NAME.in` or `NAME.in.gz` may have.
pub(crate) fn answer_paths(input: &Path) -> [PathBuf; 3] {
    ["ans", "ans.gz", "ans.zst"].map(|ending| without_archive_ending(input).with_extension(ending))
}

/// Programs are judged by our answers. So a file of other answers beside an input is a fault of the
/// test.
pub(crate) fn check_answers(input: &Path, case: &TestCase) -> Result<(), Error> {
    for path in answer_paths(input).iter().filter(|&path| path.exists() && path != input) {
        let (name, mut reader) = Input::open(path)?.into_reader()?;
        let mut answers = Vec::new();
        if let Err(source) = reader.read_to_end(&mut answers) {
            return Err(Error::Read { name, source });
        }
        let judgement = case.judge.judge(case.judge.all(), &name, &answers);
        if !judgement.is_accepted() {
            let test = &case.input.name;
            return Err(Error::Invalid(format!(
                "the answers beside {test} are not right; mend or remove them\n{judgement}"
            )));
        }
    }
    Ok(())
}
