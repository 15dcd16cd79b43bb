//! Reads the folder of `--save`, which is also a regression set.

use std::fs;
use std::path::{Path, PathBuf};

use super::exchange::Exchange;
use super::rounds::Rounds;
use crate::api::{Registered, Solver};
use crate::harness::run::verdict::Verdict;
use crate::input::{Input, display_name};
use crate::puzzle::{OutOfScope, StressTest, Trap};
use crate::sys::contents;

/// The files that stand beside an input have these extensions.
const BESIDE: [&str; 4] = ["ans", "out", "err", "svg"];

pub(crate) struct FindsFolder<'a> {
    pub path: &'a Path,
    pub warn: fn(String),
}

/// The name of a saved failure without its number, such as `maze-wa.in`, and its label, such as
/// `wa`.
fn name_and_label(path: &Path) -> Option<(String, String)> {
    let (stem, number) = path.file_stem()?.to_str()?.rsplit_once('-')?;
    number.parse::<u32>().ok()?;
    let mut labels = Verdict::FAILURES.into_iter().map(|verdict| verdict.code().to_lowercase());
    let label = labels.find(|label| stem.ends_with(label))?;
    Some((format!("{stem}.{}", path.extension()?.display()), label))
}

impl FindsFolder<'_> {
    /// The inputs in the folder, with the lowest numbers first. A folder that is not there has
    /// none.
    fn inputs(&self) -> Vec<PathBuf> {
        let entries = contents(self.path).max_depth(1).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(walkdir::DirEntry::into_path).collect();
        let is_input = |ending: &str| !BESIDE.contains(&ending);
        paths.retain(|path| {
            path.is_file()
                && path.extension().and_then(|ending| ending.to_str()).is_some_and(is_input)
        });
        paths.sort_by_key(|path| path.as_os_str().len());
        paths
    }

    /// The file that holds this input already.
    pub fn path_of(&self, input: &[u8]) -> Option<PathBuf> {
        self.inputs().into_iter().find(|path| {
            let has_same_length =
                path.metadata().is_ok_and(|metadata| metadata.len() == input.len() as u64);
            has_same_length && fs::read(path).is_ok_and(|bytes| bytes == input)
        })
    }

    /// The saved failures that this run may give its program, each as a trap that has its path for
    /// a name. It says which others of this puzzle it leaves out. `solver` says how to read them.
    pub fn failures<P: StressTest + Registered>(
        &self,
        rounds: &Rounds<P>,
        exchange: &dyn Exchange<P>,
        solver: &Solver,
    ) -> Vec<Trap<P::Scenario>> {
        let mut finds = Vec::new();
        for path in self.inputs() {
            match read_failure(&path, rounds, exchange, solver) {
                Ok(Some(scenarios)) => finds.push(Trap::new(display_name(&path), "", scenarios)),
                Ok(None) => {}
                Err(reason) => (self.warn)(format!(
                    "note: the saved find {} is not replayed: {reason}",
                    display_name(&path)
                )),
            }
        }
        finds
    }
}

/// `None` if the file is no failure of this puzzle. The error says why it is left out.
fn read_failure<P: StressTest + Registered>(
    path: &Path,
    rounds: &Rounds<P>,
    exchange: &dyn Exchange<P>,
    solver: &Solver,
) -> Result<Option<Vec<P::Scenario>>, String> {
    let Some((name, label)) = name_and_label(path) else { return Ok(None) };
    let scenarios = match Input::open(path).and_then(|input| solver.open(input)?.collect::<P>()) {
        Ok(scenarios) if !scenarios.is_empty() => scenarios,
        Err(error) if name.starts_with(P::NAME) => return Err(error.to_string()),
        _ => return Ok(None),
    };
    if exchange.file_name(&scenarios, &label) != name {
        return Err("it was saved for a program that reads another format".into());
    }
    let mut given = Vec::new();
    for scenario in &scenarios {
        match P::out_of_scope(scenario, &rounds.request) {
            Some(OutOfScope::Excess(excess)) => {
                return Err(format!("it has {excess}, which these options do not allow"));
            }
            Some(OutOfScope::HouseRule(feature)) => {
                return Err(format!("it has {feature}, so its answer rests on a house rule"));
            }
            None => {}
        }
        match exchange.as_given(scenario) {
            Some(scenario) if rounds.allows(&scenario) => given.push(scenario),
            _ => return Err("it has a scenario that these options leave out".into()),
        }
    }
    Ok(Some(given))
}
