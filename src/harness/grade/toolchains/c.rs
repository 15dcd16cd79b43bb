//! C and C++: the entry, and an archive of the other sources, of which the linker takes what it
//! needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::harness::grade::build::{Build, BuildError, Words};
use crate::harness::grade::entry::Sources;
use crate::harness::grade::language::Language;

const HEADER_ENDINGS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inl", "ipp", "tpp"];

fn compiler(language: Language) -> Words {
    Words::of(if language == Language::C {
        "cc -O2 -DONLINE_JUDGE"
    } else {
        "c++ -O2 -std=gnu++20 -DONLINE_JUDGE"
    })
}

/// The command that compiles one source into an object.
fn compile(sources: &Sources, source: &Path, object: &Path) -> Words {
    let is_header = |path: &&PathBuf| {
        path.extension().is_some_and(|ending| HEADER_ENDINGS.iter().any(|&known| ending == known))
    };
    let folders: BTreeSet<_> = sources
        .files
        .iter()
        .filter(is_header)
        .flat_map(|header| header.ancestors().skip(1))
        .collect();
    let mut words = compiler(Language::of_source(source).unwrap_or(Language::C));
    for folder in folders {
        // A header of the submission comes first in quotes and last in angle brackets, so that one
        // called `math.h` hides nothing.
        words = words.word("-iquote").paths([folder]).word("-idirafter").paths([folder]);
    }
    words.word("-c").paths([source]).word("-o").word(object)
}

fn defines_main(build: &Build, object: &Path) -> Result<bool, BuildError> {
    let symbols = build.step(Words::of("nm -g").word(object))?;
    // macOS puts an underscore before every name.
    let is_main = |line: &str| line.ends_with(" T main") || line.ends_with(" T _main");
    Ok(String::from_utf8_lossy(&symbols).lines().any(is_main))
}

pub(super) fn with_entry_point(
    build: &Build,
    sources: &Sources,
    language: Language,
) -> Result<Vec<PathBuf>, BuildError> {
    let object = build.scratch("candidate.o");
    let mut found = Vec::new();
    for source in sources.of_language(language) {
        let compiled =
            BuildError::catch(build.step(compile(sources, source, &object).word("-O0")))?;
        if compiled.is_ok() && defines_main(build, &object)? {
            found.push(source.into());
        }
    }
    Ok(found)
}

/// The objects of the other sources, and the messages about those that do not compile.
fn compile_others(
    build: &Build,
    sources: &Sources,
    language: Language,
    entry: &Path,
) -> Result<(Vec<PathBuf>, Vec<u8>), BuildError> {
    let mut others: Vec<_> =
        sources.of_language(language).filter(|&source| source != entry).collect();
    if language == Language::Cpp {
        others.extend(sources.of_language(Language::C));
    }
    // The linker takes the first object that has a name, so an old copy elsewhere must come later.
    others.sort_by_key(|source| source.parent() != entry.parent());
    let mut helpers = Vec::new();
    let mut programs = Vec::new();
    let mut messages = Vec::new();
    for (index, source) in others.into_iter().enumerate() {
        let object = build.scratch(&format!("{index}.o"));
        let command = compile(sources, source, &object);
        if let Err(message) = BuildError::catch(build.step(command.clone()))? {
            messages.extend(message);
        } else if defines_main(build, &object)? {
            // A helper's own `main`, for trying it out, would clash with the entry's.
            if BuildError::catch(build.step(command.word(format!("-Dmain=unused_main_{index}"))))?
                .is_ok()
            {
                programs.push(object);
            }
        } else {
            helpers.push(object);
        }
    }
    Ok(([helpers, programs].concat(), messages))
}

pub(super) fn build(
    build: &Build,
    sources: &Sources,
    language: Language,
    entry: &Path,
) -> Result<Words, BuildError> {
    let object = build.scratch("entry.o");
    build.step(compile(sources, entry, &object))?;
    // Windows runs only a file that ends in .exe, and the other systems do not mind.
    let link = compiler(language).word("-o").word("main.exe").word(&object);
    let launch = Words::of("./main.exe");
    if BuildError::catch(build.step(link.clone().word("-lm")))?.is_ok() {
        return Ok(launch);
    }

    let (objects, messages) = compile_others(build, sources, language, entry)?;
    let mut link = link;
    if !objects.is_empty() {
        let archive = build.scratch("others.a");
        build.step(objects.iter().fold(Words::of("ar rcs").word(&archive), Words::word))?;
        link = link.word(archive);
    }
    match build.step(link.word("-lm")) {
        Ok(_) => Ok(launch),
        // A name is most likely missing because its source did not compile.
        Err(BuildError::Failed { how, message }) => {
            Err(BuildError::Failed { how, message: [messages, message].concat() })
        }
        Err(other) => Err(other),
    }
}
