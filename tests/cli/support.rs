//! A scratch folder, and shell commands run in it with the binary on the path.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::OnceLock;

pub const PUZZLES: [&str; 3] = ["traffic", "maze", "mari"];
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A sample of `data/`, with its answers.
pub fn sample(puzzle: &str) -> (String, String) {
    let read =
        |extension| std::fs::read_to_string(format!("{ROOT}/data/{puzzle}.{extension}")).unwrap();
    (read("in"), read("out"))
}

/// A room that is all wall below its top row.
pub fn room(instructions: &str, top_row: &str) -> String {
    format!("{instructions}\n{top_row}\n{}", "#####\n".repeat(6))
}

/// The folder with the `contestant` example. It is built here because `cargo test --test` builds no
/// examples.
fn contestant_folder() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).to_path_buf();
        let staging = tempfile::tempdir_in(&folder).unwrap();
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition=2024", "-O", "examples/contestant/main.rs", "--out-dir"])
            .arg(staging.path());
        assert!(rustc.current_dir(ROOT).status().unwrap().success());
        std::fs::rename(staging.path().join("main"), folder.join("contestant")).unwrap();
        folder
    })
}

pub struct Scratch(tempfile::TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(format!("{ROOT}/data"), scratch.path("data")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, hidden ones too, without `data`.
    pub fn listing(&self) -> Vec<String> {
        let names = std::fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| name != "data").collect();
        names.sort();
        names
    }

    pub fn command(&self, script: &str) -> Command {
        let mut folders =
            vec![Path::new(env!("CARGO_BIN_EXE_throughway")).parent().unwrap().to_path_buf()];
        if script.contains("contestant") {
            folders.push(contestant_folder().to_path_buf());
        }
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let mut command = Command::new("bash");
        command.args(["-c", script]).current_dir(self.0.path()).stdin(Stdio::null());
        command
            .env("PATH", std::env::join_paths(folders).unwrap())
            .env("RUST_BACKTRACE", "0")
            .env("TERM", "xterm");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        reset_signals(&mut command);
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        let mut command = self.command(script);
        let output = finish(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The output of a script that must succeed in silence.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let ran = self.run(&format!("set -e -o pipefail\n{script}"));
        assert!(
            ran.code == 0 && ran.stderr.is_empty(),
            "{script}\nexit {}: {}",
            ran.code,
            ran.stderr
        );
        ran.stdout
    }

    /// Solves a text mapped, piped and in tiny chunks, which must all give one result.
    #[track_caller]
    pub fn solve(&self, text: impl AsRef<[u8]>, options: &str) -> Ran {
        self.write("in", text);
        let whole = self.run(&format!("throughway solve -j 2 {options} in"));
        for way in [
            "cat in | throughway solve -j 1",
            "throughway solve in -j 3 --chunk-bytes 50 --no-mmap",
        ] {
            let mut other = self.run(&format!("{way} {options}"));
            other.stderr = other.stderr.replace("<stdin>", "in");
            assert!(other == whole, "{way} differs:\n{}\n{}", other.stderr, whole.stderr);
        }
        whole
    }

    /// A corpus of many chunks without its final 0, and the number of scenarios in it.
    pub fn bulk(&self, puzzle: &str) -> (String, usize) {
        let (count, options) = match puzzle {
            "traffic" => (4000, ""),
            "maze" => (1100, ""),
            _ => (900, "--unrestricted --instructions 2..4"),
        };
        let text = self.ok(&format!("throughway gen {puzzle} --seed 1 --count {count} {options}"));
        (without_terminator(&text).into(), count)
    }
}

pub fn without_terminator(text: &str) -> &str {
    if text.ends_with("\n0\n") { &text[..text.len() - 2] } else { text }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            code,
            "{}\n{}",
            self.stderr,
            self.stdout.chars().take(2000).collect::<String>()
        );
        self
    }

    /// Asserts that standard error holds this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {:?}", self.stderr);
        self
    }

    /// Asserts that standard output holds this text.
    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in {}", self.stdout);
        self
    }
}

/// Tests that run in the background of a script inherit ignored signals, which their children must
/// not.
#[allow(unsafe_code)]
fn reset_signals(command: &mut Command) {
    let reset = || {
        for signal in [libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGHUP, libc::SIGXFSZ] {
            // SAFETY: restoring a default action runs no code.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: `reset` makes only bare system calls, as code after a fork must.
    unsafe { command.pre_exec(reset) };
}

/// Waits for a child to end. The deadline only turns a hang into a failure.
#[track_caller]
pub fn finish(child: Child) -> Output {
    let (send, receive) = std::sync::mpsc::channel();
    let pid = child.id();
    std::thread::spawn(move || send.send(child.wait_with_output().unwrap()));
    receive.recv_timeout(std::time::Duration::from_secs(600)).unwrap_or_else(|_| {
        let _ = Command::new("kill").args(["-KILL", &pid.to_string()]).status();
        panic!("process {pid} did not end")
    })
}

/// Waits for something that is bound to happen. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}

/// For a check on work that is far within a time limit. A busy machine can only make such work
/// late, so one pass is proof.
#[track_caller]
pub fn in_some_attempt(mut holds: impl FnMut() -> bool) {
    assert!((0..30).any(|_| holds()), "it held in no attempt");
}
