//! Turns the folder of `grade --submissions` into programs.

use std::ffi::OsString;
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::say;
use super::exit::Failure;
use super::programs::named_paths;
use crate::error::Error;
use crate::harness::{
    Attempt, Entrant, Program, Recipe, Submission, Verdict, is_hidden, quote_command, require_tool,
};
use crate::input::display_name;

const ARCHIVE_ENDINGS: [&str; 9] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar"];

fn visible_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries: Vec<_> = folder.read_dir()?.collect::<io::Result<_>>()?;
    entries.retain(|entry| !is_hidden(&entry.file_name()));
    entries.sort_by_key(DirEntry::file_name);
    Ok(entries)
}

/// A folder that holds only one folder stands for that one, unless a command names it.
fn innermost(mut folder: PathBuf, given: Option<&Recipe>) -> PathBuf {
    let named: Vec<_> =
        given.iter().flat_map(|it| named_paths(&it.build).chain(named_paths(&it.run))).collect();
    let is_named = |name: OsString| {
        named.iter().any(|path| path.iter().find(|&part| part != ".") == Some(&name))
    };
    while let Ok([only]) = visible_entries(&folder).as_deref()
        && only.file_type().is_ok_and(|kind| kind.is_dir())
        && !is_named(only.file_name())
    {
        folder = only.path();
    }
    folder
}

fn open(path: PathBuf, given: Option<&Recipe>) -> Result<(Submission, Recipe), (Verdict, String)> {
    let refusal = |reason: String| (Verdict::Refused, reason);
    if !path.is_dir() {
        let is_archive = path
            .extension()
            .is_some_and(|ending| ARCHIVE_ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it)));
        let reason = if is_archive {
            "it is an archive; unpack it into a folder"
        } else {
            "it is a loose file; put it in a folder of its own"
        };
        return Err(refusal(reason.into()));
    }
    let submission = Submission::open(&innermost(path, given)).map_err(refusal)?;
    let recipe = given.cloned().map_or_else(|| Recipe::of(&submission), Ok);
    Ok((submission, recipe.map_err(|reason| (Verdict::CompileError, reason))?))
}

/// An entrant for everything in the folder that is not hidden and not among our `own` outputs. With no `given` commands, each
/// gets those of its language.
pub(super) fn submissions_in(
    folder: &Path,
    given: Option<&Recipe>,
    own: &[&Path],
) -> Result<Vec<Entrant>, Failure> {
    let own: Vec<_> = own.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut entrants = Vec::new();
    for entry in visible_entries(folder)
        .map_err(|source| Error::Read { name: display_name(folder), source })?
    {
        if entry.path().canonicalize().is_ok_and(|path| own.contains(&path)) {
            continue;
        }
        let name = entry.file_name().to_string_lossy().into_owned();
        let (submission, recipe, failure) = match open(entry.path(), given) {
            Ok((submission, recipe)) => (Some(Arc::new(submission)), recipe, None),
            Err((verdict, reason)) => {
                (None, Recipe::default(), Some(Attempt::new(verdict, reason)))
            }
        };
        require_tool(&recipe.build, &name)?;
        require_tool(&recipe.run, &name)?;
        let command = quote_command(&recipe.run);
        let program = Program { submission, ..Program::new(recipe.run, &name, say) };
        entrants.push(Entrant { name, command, program, build: recipe.build, failure });
    }
    if entrants.is_empty() {
        return Err(Failure::Message(format!("{} holds no folder", display_name(folder))));
    }
    Ok(entrants)
}
