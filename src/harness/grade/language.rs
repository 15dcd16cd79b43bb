//! The languages that a submission may be in. The list is closed: any other needs a command.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Language {
    C,
    Cpp,
    Java,
    Python,
    Rust,
    /// Rust, with a manifest.
    Cargo,
    JavaScript,
}

impl Language {
    /// The language of a source file, by its ending.
    pub fn of_source(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" => Self::Cpp,
            "java" => Self::Java,
            "py" => Self::Python,
            "rs" => Self::Rust,
            "js" | "mjs" => Self::JavaScript,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        ["C", "C++", "Java", "Python", "Rust", "Cargo", "JavaScript"][self as usize]
    }

    pub fn is_compiled(self) -> bool {
        !matches!(self, Self::Python | Self::JavaScript)
    }

    /// The programs that must be installed.
    pub fn tools(self) -> &'static [&'static str] {
        match self {
            Self::C => &["cc", "ar", "nm"],
            Self::Cpp => &["c++", "cc", "ar", "nm"],
            Self::Java => &["javac", "javap", "java"],
            Self::Python => &["python3"],
            Self::Rust => &["rustc"],
            Self::Cargo => &["cargo"],
            Self::JavaScript => &["node"],
        }
    }

    /// The files of a program that is known to be right. It prints `ok`.
    pub fn right_program(self) -> &'static [(&'static str, &'static str)] {
        const RUST: &str = "fn main() { println!(\"ok\"); }";
        const MANIFEST: &str =
            "[package]\nname = \"right\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
        // These headers cost the compiler about as much as those of a real program.
        const CPP: &str = "#include <algorithm>\n#include <iostream>\n#include <map>\n#include \
            <vector>\nint main() { std::cout << \"ok\\n\"; }";
        const JAVA: &str = "public class Main \
            { public static void main(String[] a) { System.out.println(\"ok\"); } }";
        match self {
            Self::C => &[("main.c", "#include <stdio.h>\nint main(void) { puts(\"ok\"); }")],
            Self::Cpp => &[("main.cpp", CPP)],
            Self::Java => &[("Main.java", JAVA)],
            Self::Python => &[("main.py", "print('ok')")],
            Self::Rust => &[("main.rs", RUST)],
            Self::Cargo => &[("Cargo.toml", MANIFEST), ("src/main.rs", RUST)],
            Self::JavaScript => &[("main.js", "console.log('ok');")],
        }
    }
}
