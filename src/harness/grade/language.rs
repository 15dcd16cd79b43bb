//! How a submission is built and run when the user gives no command.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use crate::harness::run::submission::Submission;
use crate::input::display_name;

/// In a command, MAIN is the main file, SOURCES is that and the language's files that are no programs, and CLASS is Java's
/// main class.
struct Language {
    endings: &'static [&'static str],
    /// What a program's source has, without its spaces. Any script is a program.
    entry_points: &'static [&'static str],
    build: &'static str,
    run: &'static str,
}

const C_ENTRY_POINTS: &[&str] = &["intmain(", "voidmain(", "signedmain(", "int32_tmain("];

/// `docs/judging.md` shows this table. Windows runs only a file that ends in .exe, and the others do not mind.
const LANGUAGES: [Language; 6] = [
    Language {
        endings: &["c"],
        entry_points: C_ENTRY_POINTS,
        build: "cc -O2 -o main.exe SOURCES -lm",
        run: "./main.exe",
    },
    Language {
        endings: &["cpp", "cc", "cxx"],
        entry_points: C_ENTRY_POINTS,
        build: "c++ -O2 -std=gnu++20 -o main.exe SOURCES",
        run: "./main.exe",
    },
    Language {
        endings: &["java"],
        entry_points: &["voidmain("],
        build: "javac -encoding UTF-8 -d . SOURCES",
        run: "java -Xss512m -cp . CLASS",
    },
    Language { endings: &["py"], entry_points: &[""], build: "", run: "python3 MAIN" },
    Language {
        endings: &["rs"],
        entry_points: &["fnmain("],
        build: "rustc -O --edition 2021 -o main.exe MAIN",
        run: "./main.exe",
    },
    Language { endings: &["js", "mjs"], entry_points: &[""], build: "", run: "node MAIN" },
];

const LISTED_FILES: usize = 20;

/// The commands for one submission. `build` is empty if there is nothing to build.
#[derive(Clone, Default)]
pub(crate) struct Recipe {
    pub build: Vec<OsString>,
    pub run: Vec<OsString>,
}

struct Source<'a> {
    path: &'a Path,
    language: &'static Language,
    text: String,
    is_program: bool,
}

impl<'a> Source<'a> {
    fn read(root: &Path, path: &'a Path) -> Option<Self> {
        let ending = path.extension()?.to_str()?;
        let language = LANGUAGES.iter().find(|language| language.endings.contains(&ending))?;
        let text = String::from_utf8_lossy(&fs::read(root.join(path)).ok()?).into_owned();
        let unspaced: String = text.split_whitespace().collect();
        let is_program = language.entry_points.iter().any(|entry| unspaced.contains(entry));
        Some(Self { path, language, text, is_program })
    }

    /// The dot keeps a name from being taken for an option.
    fn as_word(&self) -> OsString {
        Path::new(".").join(self.path).into()
    }
}

/// Whether a name belongs to a tool or a system, and not to the author.
pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// The outermost class around `void main`, with its package.
fn java_class(text: &str) -> String {
    let (mut depth, mut class) = (0, "");
    for piece in text.split_inclusive(['{', '}']) {
        let words: Vec<_> = piece
            .split(|it: char| !it.is_alphanumeric() && !"_$".contains(it))
            .filter(|it| !it.is_empty())
            .collect();
        if depth > 0 && words.windows(2).any(|pair| pair == ["void", "main"]) {
            break;
        } else if depth == 0
            && let Some(pair) = words.windows(2).rfind(|pair| pair[0] == "class")
        {
            class = pair[1];
        }
        depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
    }
    let package =
        text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    package.map_or(class.into(), |(package, _)| format!("{}.{class}", package.trim()))
}

/// The only source file, or of the programs nearest to the top the only one, or else the only one called main.
fn main_file<'a>(sources: &'a [Source<'a>]) -> Option<&'a Source<'a>> {
    let depth = |source: &Source| source.path.iter().count();
    let mut programs: Vec<_> =
        sources.iter().filter(|it| it.is_program || sources.len() == 1).collect();
    let top = programs.iter().map(|it| depth(it)).min()?;
    programs.retain(|it| depth(it) == top);
    if programs.len() > 1 {
        programs
            .retain(|it| it.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main")));
    }
    programs.first().copied().filter(|_| programs.len() == 1)
}

impl Recipe {
    /// The error says that the main file is not plain, and lists the files.
    pub fn of(submission: &Submission) -> Result<Self, String> {
        let mut files: Vec<_> =
            submission.files().filter(|path| !path.iter().any(is_hidden)).collect();
        files.sort_by_key(|path| (path.iter().count(), *path));
        let sources: Vec<_> =
            files.iter().filter_map(|path| Source::read(submission.root(), path)).collect();
        let Some(main) = main_file(&sources) else {
            let mut names: Vec<_> =
                files.iter().take(LISTED_FILES).map(|path| display_name(path)).collect();
            names.extend((files.len() > LISTED_FILES).then(|| "and more".into()));
            let seen = if names.is_empty() { "no file".into() } else { names.join(", ") };
            return Err(format!(
                "it is not plain which file is the main one; the folder holds {seen}"
            ));
        };
        let is_part = |it: &&Source| {
            it.path == main.path || it.language.endings == main.language.endings && !it.is_program
        };
        let fill = |word| match word {
            "MAIN" => vec![main.as_word()],
            "SOURCES" => sources.iter().filter(is_part).map(Source::as_word).collect(),
            "CLASS" => vec![java_class(&main.text).into()],
            _ => vec![OsString::from(word)],
        };
        let [build, run] = [main.language.build, main.language.run]
            .map(|command| command.split_whitespace().flat_map(fill).collect());
        Ok(Self { build, run })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_shows_every_command() {
        let manual = include_str!("../../../docs/judging.md");
        for command in
            LANGUAGES.iter().flat_map(|it| [it.build, it.run]).filter(|it| !it.is_empty())
        {
            assert!(manual.contains(&format!("`{command}`")), "{command}");
        }
    }

    #[test]
    fn javas_main_class_is_the_outer_one_around_main() {
        let text = "package a.b;\n/** This class solves. */\nclass Board { }\npublic class Jam {\n static class Car { }\n public static void main(String[] a) { }\n}\nclass Last { }";
        assert_eq!(java_class(text), "a.b.Jam");
    }
}
