//! Tells from the names of a submission's files which program it is.
//!
//! The text of a source file is never searched. Where the names do not tell, the toolchain is asked
//! or the submission is refused.

use std::path::{Path, PathBuf};

use super::language::Language;
use crate::input::display_name;
use crate::sys::is_hidden;

const USUAL_NAMES: [&str; 2] = ["main", "__main__"];
/// These folders hold what a package manager or an interpreter has put there.
const FOREIGN_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];
const LISTED_FILES: usize = 20;

/// The files that a submission's author wrote, those nearest to the top first.
pub(super) struct Sources {
    pub files: Vec<PathBuf>,
}

/// What the names say.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Entry {
    /// Cargo knows the programs.
    InManifest,
    File(Language, PathBuf),
    /// It is the only source of this compiled language that has an entry point.
    WithEntryPoint(Language),
}

impl Entry {
    pub fn language(&self) -> Language {
        match self {
            Self::InManifest => Language::Cargo,
            Self::File(language, _) | Self::WithEntryPoint(language) => *language,
        }
    }
}

fn depth(path: &Path) -> usize {
    path.iter().count()
}

/// Whether a name is that of a file, in any case. It may have the file's ending and its folders.
pub(super) fn is_named(path: &Path, name: &str) -> bool {
    let path = PathBuf::from(path.to_string_lossy().to_lowercase());
    let name = name.trim_start_matches("./").to_lowercase();
    path.ends_with(&name) || path.with_extension("").ends_with(&name)
}

impl Sources {
    pub fn new<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        let is_foreign = |name: &std::ffi::OsStr| {
            is_hidden(name) || FOREIGN_FOLDERS.iter().any(|&folder| name == folder)
        };
        let mut files: Vec<_> =
            files.filter(|path| !path.iter().any(is_foreign)).map(PathBuf::from).collect();
        files.sort_by(|one, other| (depth(one), one).cmp(&(depth(other), other)));
        Self { files }
    }

    pub fn of_language(&self, language: Language) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .map(PathBuf::as_path)
            .filter(move |path| Language::of_source(path) == Some(language))
    }

    /// `preferred` names come before the usual ones. `None` if the entry is not plain.
    pub fn entry(&self, preferred: &[String]) -> Option<Entry> {
        if self.files.iter().any(|path| path == Path::new("Cargo.toml")) {
            return Some(Entry::InManifest);
        }
        let sources: Vec<_> =
            self.files.iter().filter_map(|path| Some((Language::of_source(path)?, path))).collect();
        let mut ranks: Vec<_> = preferred.iter().map(|name| vec![name.as_str()]).collect();
        ranks.push(USUAL_NAMES.into());
        for names in ranks {
            let mut named =
                sources.iter().filter(|(_, path)| names.iter().any(|name| is_named(path, name)));
            if let Some(&(language, nearest)) = named.next() {
                let is_tied = named.any(|(_, path)| depth(path) == depth(nearest));
                return (!is_tied).then(|| Entry::File(language, nearest.clone()));
            }
        }
        let (&(language, first), others) = sources.split_first()?;
        if others.is_empty() {
            return Some(Entry::File(language, first.clone()));
        }
        let has_one_language = others.iter().all(|&(other, _)| other == language);
        (has_one_language && language.is_compiled()).then_some(Entry::WithEntryPoint(language))
    }

    /// Why a submission with no plain entry is refused.
    pub fn refusal(&self) -> String {
        let mut listed: Vec<_> = self.files.iter().collect();
        listed.sort_by_key(|path| Language::of_source(path).is_none());
        let mut names: Vec<_> =
            listed.iter().take(LISTED_FILES).map(|path| display_name(path)).collect();
        if listed.len() > LISTED_FILES {
            names.push("and more".into());
        }
        let seen = if names.is_empty() { "no file".into() } else { names.join(", ") };
        format!(
            "it is not plain which file is the program; call it `main`, or name it with --main. \
             The folder holds {seen}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(files: &str, preferred: &str) -> Option<Entry> {
        let preferred: Vec<_> = preferred.split_whitespace().map(String::from).collect();
        Sources::new(files.split_whitespace().map(Path::new)).entry(&preferred)
    }

    #[test]
    fn the_names_choose_the_entry() {
        for (files, preferred, chosen) in [
            ("plot.py src/main.cpp", "", "src/main.cpp"),
            ("old/main.py Main.java", "", "Main.java"),
            ("setup.py jam/__main__.py", "", "jam/__main__.py"),
            ("README.md solve.c solve.h", "", "solve.c"),
            ("index.js node_modules/a/main.js .cache/main.py __MACOSX/main.c", "", "index.js"),
            ("main.py src/Solver.py", "solver", "src/Solver.py"),
            ("main.py b.py a.py", "other b a", "b.py"),
            ("main.py main.c", "main.c", "main.c"),
            ("a/main.py b/main.py", "b/main", "b/main.py"),
            ("main.py", "solver", "main.py"),
        ] {
            let language = Language::of_source(Path::new(chosen)).unwrap();
            assert_eq!(
                entry(files, preferred),
                Some(Entry::File(language, chosen.into())),
                "{files}"
            );
        }
        assert_eq!(entry("Cargo.toml main.py", ""), Some(Entry::InManifest));
        assert_eq!(entry("jam.c src/board.c", ""), Some(Entry::WithEntryPoint(Language::C)));
    }

    #[test]
    fn names_that_leave_a_choice_choose_nothing() {
        for files in [
            "",
            "notes.txt",
            "a.py b.py",
            "main.py main.c",
            "a/main.c b/main.c",
            "jam.c plot.py",
            "domain.py b.py",
        ] {
            assert_eq!(entry(files, ""), None, "{files}");
        }
    }
}
