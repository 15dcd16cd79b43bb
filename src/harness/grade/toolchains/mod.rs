//! Builds a submission by its language. Only what the entry needs goes into the program, so tests
//! and other programs beside it do no harm.

mod c;
mod java;
mod rust;
mod scripts;

use std::ffi::OsString;
use std::path::PathBuf;

use super::build::{Build, BuildError, Words};
use super::entry::{Entry, Sources};
use super::language::Language;

/// How to start a program that has been built.
pub(super) struct Launch {
    pub words: Words,
    pub variables: Vec<(&'static str, OsString)>,
}

/// A source file, and the name of the Cargo target that it starts, if it does.
pub(super) struct EntryFile {
    pub path: PathBuf,
    target: Option<String>,
}

/// Asks the toolchain for the entry where the names leave it open.
pub(super) fn find_entry(
    build: &Build,
    sources: &Sources,
    entry: &Entry,
    preferred: &[String],
) -> Result<EntryFile, BuildError> {
    let candidates = match entry {
        Entry::File(_, path) => vec![path.clone()],
        Entry::InManifest => {
            let (path, target) = rust::find_target(build, preferred)?;
            return Ok(EntryFile { path, target: Some(target) });
        }
        Entry::WithEntryPoint(Language::Java) => java::with_entry_point(build, sources)?,
        Entry::WithEntryPoint(Language::Rust) => rust::with_entry_point(build, sources)?,
        Entry::WithEntryPoint(language) => c::with_entry_point(build, sources, *language)?,
    };
    let [path] = <[PathBuf; 1]>::try_from(candidates).map_err(|_| BuildError::NoEntry)?;
    Ok(EntryFile { path, target: None })
}

pub(super) fn build_entry(
    build: &Build,
    sources: &Sources,
    language: Language,
    entry: &EntryFile,
) -> Result<Launch, BuildError> {
    let path = &entry.path;
    let words = match language {
        Language::C | Language::Cpp => c::build(build, sources, language, path)?,
        Language::Java => java::build(build, sources, path)?,
        Language::Rust | Language::Cargo => match &entry.target {
            Some(target) => rust::build_target(build, target)?,
            None => rust::build_file(build, path)?,
        },
        Language::JavaScript => Words::of("node").paths([path]),
        Language::Python => {
            let (words, search_path) = scripts::python(build, path)?;
            return Ok(Launch { words, variables: vec![("PYTHONPATH", search_path)] });
        }
    };
    Ok(Launch { words, variables: Vec::new() })
}
