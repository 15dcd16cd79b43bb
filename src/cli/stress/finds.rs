//! The folder of `--save`, which is also a regression set.

use std::fs;
use std::path::{Path, PathBuf};

use crate::api::{Registered, Solver};
use crate::cli::console::say;
use crate::cli::output::save_numbered;
use crate::error::Error;
use crate::harness::{Exchange, Verdict, scenarios_of};
use crate::input::{Input, display_name};
use crate::puzzle::{StressTest, Trap};

/// The files that stand beside an input have these extensions.
const BESIDE: [&str; 4] = ["ans", "out", "err", "svg"];

/// The inputs in the folder, with the lowest numbers first. A folder that is not there has none.
fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.retain(|path| {
        path.is_file()
            && path.extension().is_some_and(|ending| BESIDE.iter().all(|&it| ending != it))
    });
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    paths
}

/// Saves an input as `name` with a number, and other files beside it. If the folder has that input, only its path is returned.
pub(super) fn save(
    folder: &Path,
    name: &str,
    input: &[u8],
    others: &[(&str, &[u8])],
) -> Result<Vec<PathBuf>, Error> {
    let is_same = |path: &PathBuf| {
        path.metadata().is_ok_and(|it| it.len() == input.len() as u64)
            && fs::read(path).is_ok_and(|it| it == input)
    };
    if let Some(earlier) = inputs_in(folder).into_iter().find(is_same) {
        return Ok(vec![earlier]);
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "in"));
    save_numbered(folder, stem, &[&[(extension, input)], others].concat())
}

/// The failures that were saved for this puzzle and in this form, each as a trap that has its path for a name.
pub(super) fn saved_failures<P: StressTest + Registered>(
    folder: &Path,
    exchange: &dyn Exchange<P>,
    solver: &Solver,
) -> Vec<Trap<P::Scenario>> {
    let read = |path: PathBuf| {
        let (stem, number) = path.file_stem()?.to_str()?.rsplit_once('-')?;
        number.parse::<u32>().ok()?;
        let mut labels = Verdict::FAILURES.into_iter().map(|verdict| verdict.code().to_lowercase());
        let label = labels.find(|label| stem.ends_with(label))?;
        let scenarios = match Input::open(&path).and_then(|input| scenarios_of::<P>(solver, input))
        {
            Ok(scenarios) if !scenarios.is_empty() => scenarios,
            Err(error) if stem.starts_with(P::NAME) => {
                say(format_args!("warning: a saved find is not replayed: {error}"));
                return None;
            }
            _ => return None,
        };
        let is_ours = exchange.file_name(&scenarios, &label)
            == format!("{stem}.{}", path.extension()?.display());
        let given: Vec<_> = scenarios
            .iter()
            .map(|it| exchange.as_given(it))
            .collect::<Option<_>>()
            .filter(|_| is_ours)?;
        Some(Trap::new(display_name(&path), "", given))
    };
    inputs_in(folder).into_iter().filter_map(read).collect()
}
