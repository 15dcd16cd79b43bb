//! Rust, with Cargo or without.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::grade::build::{Build, BuildError, Words};
use crate::harness::grade::entry::{Sources, is_named};
use crate::harness::grade::language::Language;

pub(super) fn with_entry_point(
    build: &Build,
    sources: &Sources,
) -> Result<Vec<PathBuf>, BuildError> {
    let check = Words::of("rustc --edition 2021 --crate-name main --emit metadata -o")
        .word(build.scratch("candidate"));
    let mut found = Vec::new();
    for source in sources.of_language(Language::Rust) {
        // A file with no `main` does not pass as a program.
        if BuildError::catch(build.step(check.clone().paths([source])))?.is_ok() {
            found.push(source.into());
        }
    }
    Ok(found)
}

pub(super) fn build_file(build: &Build, entry: &Path) -> Result<Words, BuildError> {
    build
        .step(Words::of("rustc -O --edition 2021 --crate-name main -o main.exe").paths([entry]))?;
    Ok(Words::of("./main.exe"))
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// The source file and the name of the manifest's program. Among several, names decide.
pub(super) fn find_target(
    build: &Build,
    preferred: &[String],
) -> Result<(PathBuf, String), BuildError> {
    let metadata = build.step(Words::of("cargo metadata --no-deps --format-version 1"))?;
    let metadata: Value = serde_json::from_slice(&metadata).unwrap_or_default();
    let root = Path::new(metadata["workspace_root"].as_str().unwrap_or_default());
    let mut programs = Vec::new();
    for target in items(&metadata["packages"]).flat_map(|package| items(&package["targets"])) {
        if let (Some(source), Some(name)) = (target["src_path"].as_str(), target["name"].as_str())
            && items(&target["kind"]).any(|kind| kind == "bin")
        {
            let source = Path::new(source);
            programs
                .push((source.strip_prefix(root).unwrap_or(source).to_owned(), name.to_owned()));
        }
    }
    for wanted in preferred.iter().map(String::as_str).chain(["src/main"]) {
        let is_wanted =
            |(source, name): &(PathBuf, String)| name == wanted || is_named(source, wanted);
        if programs.iter().any(is_wanted) {
            programs.retain(is_wanted);
            break;
        }
    }
    let [program] = <[_; 1]>::try_from(programs).map_err(|_| BuildError::NoEntry)?;
    Ok(program)
}

pub(super) fn build_target(build: &Build, name: &str) -> Result<Words, BuildError> {
    let words = Words::of(
        "cargo build --release --quiet --workspace --message-format json-render-diagnostics",
    );
    let messages = match build.step(
        words.word(format!("--bin={name}")).word("--target-dir").word(build.scratch("target")),
    ) {
        // Only the standard error is for people.
        Err(BuildError::Failed { how, message }) => {
            let lines = message
                .split_inclusive(|&byte| byte == b'\n')
                .filter(|line| !line.starts_with(b"{\"reason\""));
            return Err(BuildError::Failed { how, message: lines.flatten().copied().collect() });
        }
        messages => messages?,
    };
    let messages =
        serde_json::Deserializer::from_slice(&messages).into_iter::<Value>().map_while(Result::ok);
    let executable =
        messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last();
    std::fs::rename(executable.ok_or(BuildError::NoEntry)?, build.copy.path().join("main.exe"))?;
    Ok(Words::of("./main.exe"))
}
