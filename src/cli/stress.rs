//! `throughway stress`

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console::say;
use super::exit::{Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{PuzzleName, Threads, byte_size, duration, seed_or_fresh};
use super::output::print_verdict;
use crate::diagnostic::push_escaped;
use crate::harness::{Find, Limits, Program, Stress};
use crate::parallel::Budget;
use crate::puzzle::{Explain, Judge};
use crate::registry::with_puzzle;
use crate::text::{Lines, counted};

/// No batch has answers of even a hundredth of this.
const MAX_OUTPUT: u64 = 1 << 20;
const SHOWN_LINES: usize = 40;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway stress traffic -- ./my-solution
  throughway stress maze --duration 1m --memory-limit 128M -- python3 maze.py")]
pub(super) struct Arguments {
    /// The puzzle that the program solves
    puzzle: PuzzleName,
    /// Decides the inputs and their order [default: a fresh one, printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How long to look for a failure
    #[arg(long, value_parser = duration, default_value = "10s")]
    duration: Duration,
    /// The wall time that one run may take
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "2s")]
    time_limit: Duration,
    /// The resident memory that one run may take, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = byte_size)]
    memory_limit: Option<u64>,
    /// Where to save a failing case
    #[arg(long, value_name = "DIR", default_value = "throughway-finds")]
    save: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// The program and its arguments; no shell is used
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let stress = Stress {
            program: Program(self.command.clone()),
            seed: seed_or_fresh(self.seed),
            duration: self.duration,
            limits: Limits {
                time: self.time_limit,
                memory_bytes: self.memory_limit,
                output_bytes: MAX_OUTPUT,
            },
            threads: self.threads.pool().threads(),
        };
        with_puzzle!(self.puzzle.0, P => self.hunt::<P>(&stress))
    }

    fn hunt<P: Judge + Explain>(&self, stress: &Stress) -> Outcome {
        let hunt = stress.hunt::<P>()?;
        let Some((round, profile, find)) = hunt.find else {
            let [scenarios, runs] = [(hunt.scenarios, "scenario"), (hunt.runs, "run")]
                .map(|(count, noun)| counted(count as usize, noun));
            return print_verdict(&format!("AC: {scenarios} in {runs}, seed {}\n", stress.seed), SUCCESS);
        };
        say(format_args!(
            "{} in run {} (profile {}); shrinking",
            find.verdict.code(),
            round + 1,
            profile.name()
        ));
        let find = stress.shrink::<P>(find)?;
        // The case is shown first, so that it is not lost if it cannot be saved.
        print_verdict(&describe::<P>(&find), NEGATIVE_VERDICT)?;

        let stem = format!("{}-{}", P::NAME, find.verdict.code().to_lowercase());
        let input = save(&self.save, &stem, &find)
            .map_err(|error| Failure::Message(format!("cannot save in {}: {error}", self.save.display())))?;
        let quoted = |path: &Path| Program(vec![path.into()]).quoted();
        let own = quoted(Path::new(&std::env::args_os().next().unwrap_or("throughway".into())));
        let [input, answers, output] =
            ["in", "ans", "out"].map(|extension| quoted(&input.with_extension(extension)));
        let replay = format!("{} < {input} | {own} check {input} -", stress.program.quoted());
        print_verdict(&format!("\nsaved:  {input} {answers} {output}\nreplay: {replay}\n"), NEGATIVE_VERDICT)
    }
}

fn describe<P: Explain>(find: &Find<P::Scenario>) -> String {
    let mut text = format!("{}, shrunk to {}", find.verdict.code(), counted(find.batch.len(), "scenario"));
    if !find.detail.is_empty() {
        text += &format!(": the program {}", find.detail);
    }
    text += &format!("\n\ninput:\n{}", excerpt(&find.input));
    let shown = find.mismatch.as_ref().map_or(find.batch.len() - 1, |(index, _)| *index);
    let picture = Budget::unlimited(|budget| P::draw(&find.batch[shown], budget));
    text += &format!("\n{}\n", picture.to_text(&format!("Scenario {}", shown + 1)));
    text += &match &find.mismatch {
        Some((_, mismatch)) => format!("{mismatch}\n"),
        None => format!("expected:\n{}found:\n{}", excerpt(&find.answers), excerpt(&find.output)),
    };
    if !find.errors.is_empty() {
        text += &format!("\nits standard error:\n{}", excerpt(&find.errors));
    }
    text
}

/// The first lines of a text, safe for a terminal.
fn excerpt(bytes: &[u8]) -> String {
    let mut text = String::new();
    let mut lines = Lines::new(bytes);
    for line in lines.by_ref().take(SHOWN_LINES) {
        let is_cut = push_escaped(&mut text, line.text, 160);
        text += if is_cut { "...\n" } else { "\n" };
    }
    match lines.count() {
        0 if text.is_empty() => "(nothing)\n".into(),
        0 => text,
        more => text + &format!("({} more)\n", counted(more, "line")),
    }
}

/// Saves under the first free number, and returns the input's path.
fn save<S>(folder: &Path, stem: &str, find: &Find<S>) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let mut number = 0;
    loop {
        number += 1;
        let [input, answers, output] =
            ["in", "ans", "out"].map(|extension| folder.join(format!("{stem}-{number}.{extension}")));
        if answers.exists() || output.exists() {
            continue;
        }
        // Creating the input claims the number, also against another run at the same moment.
        match File::create_new(&input) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created?.write_all(&find.input)?,
        }
        File::create_new(answers)?.write_all(&find.answers)?;
        File::create_new(output)?.write_all(&find.output)?;
        return Ok(input);
    }
}
