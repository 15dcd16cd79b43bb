//! Java: `javac` finds what the entry needs on the source path, and `javap` finds the class to run.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::harness::grade::build::{Build, BuildError, Words};
use crate::harness::grade::entry::Sources;
use crate::harness::grade::language::Language;
use crate::sys::contents;

/// The folder within the copy that gets the classes.
const CLASSES: &str = ".classes";

/// A class that has a `main`.
struct MainClass {
    /// With its package.
    name: String,
    /// The name of its source file, without the folders.
    source: OsString,
}

fn search_path<'a>(folders: impl IntoIterator<Item = &'a Path>) -> io::Result<OsString> {
    std::env::join_paths(folders.into_iter().map(|folder| Path::new(".").join(folder)))
        .map_err(io::Error::other)
}

/// Compiles into an empty folder. A package may start at any folder above the first source.
fn compile(build: &Build, sources: &[&Path], classes: &Path) -> Result<Vec<u8>, BuildError> {
    let _ = std::fs::remove_dir_all(classes);
    std::fs::create_dir(classes)?;
    let roots = search_path(sources[0].ancestors().skip(1)).unwrap_or(".".into());
    let words = Words::of("javac -encoding UTF-8 -d").word(classes).word("-cp").word(classes);
    build.step(words.word("-sourcepath").word(roots).paths(sources))
}

fn main_classes(build: &Build, classes: &Path) -> Result<Vec<MainClass>, BuildError> {
    let mut files: Vec<_> =
        contents(classes).into_iter().flatten().map(walkdir::DirEntry::into_path).collect();
    files.retain(|path| path.extension().is_some_and(|ending| ending == "class"));
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let listing = build.step(files.iter().fold(Words::of("javap"), Words::word))?;
    let listing = String::from_utf8_lossy(&listing);
    let mut found = Vec::new();
    // `javap` lists the classes in the order of the files, each under the name of its source.
    for (file, class) in files.iter().zip(listing.split("Compiled from \"").skip(1)) {
        if class.contains(" void main(java.lang.String") || class.contains(" void main()") {
            let path = file.strip_prefix(classes).unwrap_or(file).with_extension("");
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            let source = class.split('"').next().unwrap_or_default().into();
            found.push(MainClass { name: parts.join("."), source });
        }
    }
    Ok(found)
}

pub(super) fn with_entry_point(
    build: &Build,
    sources: &Sources,
) -> Result<Vec<PathBuf>, BuildError> {
    let classes = build.scratch("classes");
    let all: Vec<_> = sources.of_language(Language::Java).collect();
    let mut mains = Vec::new();
    if BuildError::catch(compile(build, &all, &classes))?.is_ok() {
        mains = main_classes(build, &classes)?;
    } else {
        // One source that does not compile, such as a test, must not hide the others.
        for &source in &all {
            if BuildError::catch(compile(build, &[source], &classes))?.is_ok() {
                mains.extend(main_classes(build, &classes)?);
            }
        }
    }
    let has_main =
        |source: &&Path| mains.iter().any(|class| source.file_name() == Some(&class.source));
    Ok(all.into_iter().filter(has_main).map(PathBuf::from).collect())
}

pub(super) fn build(build: &Build, sources: &Sources, entry: &Path) -> Result<Words, BuildError> {
    let classes = build.copy.path().join(CLASSES);
    match compile(build, &[entry], &classes) {
        // The source path finds a class only in a file of its name, in the folder of its package.
        Err(failure @ BuildError::Failed { .. }) => {
            let mut neighbours = vec![entry];
            neighbours.extend(
                sources
                    .of_language(Language::Java)
                    .filter(|&source| source != entry && source.parent() == entry.parent()),
            );
            if neighbours.len() == 1
                || BuildError::catch(compile(build, &neighbours, &classes))?.is_err()
            {
                return Err(failure);
            }
        }
        compiled => drop(compiled?),
    }
    let mut mains = main_classes(build, &classes)?;
    mains.retain(|class| entry.file_name() == Some(&class.source));
    if mains.len() > 1 {
        let stem = entry.file_stem().unwrap_or_default();
        mains.retain(|class| class.name.rsplit('.').next().is_some_and(|name| stem == name));
    }
    let [class] = &mains[..] else { return Err(BuildError::NoEntry) };
    let class_path = search_path([Path::new(CLASSES), Path::new("")])?;
    Ok(Words::of("java -Xss512m -cp").word(class_path).word(&class.name))
}
