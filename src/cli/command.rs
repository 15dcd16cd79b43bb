//! Parses the arguments, and runs the subcommand that they name.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::exit::{ERROR, SUCCESS};
use super::{
    census, check, compare, filter, generate, grade, help, manual, protocol, show, solve, stats,
    stress, suite, validate,
};

/// Solves Traffic Jam (Rush Hour), M.A.R.I. and N-Credible Mazes in bulk, and tests your solutions
/// to them
#[derive(Parser)]
#[command(
    name = "throughway",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  throughway solve boards.in
  throughway gen maze --count 1000 --seed 1 -o mazes.in
  throughway stress traffic -- ./my-solution

Exit codes: 0 success, 1 a negative verdict, 2 bad usage, bad input or an I/O failure."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Deferred, so that a start builds the options of one subcommand and not of all.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Answer every scenario of one or more files
    Solve(solve::Arguments),
    /// Draw one scenario and its solution, step by step
    Show(show::Arguments),
    /// Generate judge input; the same arguments always give the same bytes
    Gen(generate::Arguments),
    /// Choose scenarios from a corpus, or convert it to another format
    Filter(filter::Arguments),
    /// Count a corpus's scenarios by depth and size, and its duplicates
    Stats(stats::Arguments),
    /// Check an input strictly against its puzzle's statement
    Validate(validate::Arguments),
    /// Judge an output, and name the first wrong scenario
    Check(check::Arguments),
    /// Find a bug in your program, and shrink the input that shows it
    Stress(stress::Arguments),
    /// Check and race programs on the same inputs, with throughway among them
    Compare(compare::Arguments),
    /// Run many programs on many inputs, and tabulate their verdicts
    Grade(grade::Arguments),
    /// Write the traps of `stress` as test files, or as a Kattis package
    Suite(suite::Arguments),
    /// List every minimal 6x6 Traffic Jam puzzle
    Census(census::Arguments),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the man page
    Man(manual::Man),
}

impl Command {
    /// Whether its exit code is a verdict, which a closed pipe must not turn into success.
    fn has_verdict(&self) -> bool {
        matches!(
            self,
            Self::Validate(_)
                | Self::Check(_)
                | Self::Stress(_)
                | Self::Compare(_)
                | Self::Grade(_)
        )
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    run(crate::sys::arguments()).into()
}

/// Runs a command line in a host such as Python, which `launcher` starts again. Returns the exit
/// code.
pub fn main_in_host(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    let _ = compare::LAUNCHER.set(launcher);
    run(arguments)
}

fn run(arguments: Vec<OsString>) -> u8 {
    crate::sys::survive_truncation();
    crate::sys::keep_freed_memory();
    crate::sys::report_oversized_files();

    let arguments = protocol::adapt_arguments(arguments);
    let speaks_testlib = protocol::has_flag(&arguments, "--testlib");
    let mut parser = help::with_groups(Cli::command());
    if arguments.iter().any(|word| word == "-h") {
        parser = help::with_short_help(parser);
    }
    let command = match parser
        .try_get_matches_from(arguments)
        .and_then(|matches| <Cli as clap::FromArgMatches>::from_arg_matches(&matches))
    {
        Ok(cli) => cli.command,
        Err(error) => {
            let _ = error.print();
            // To testlib, 2 would mean that the contestant is at fault.
            let code = if speaks_testlib { protocol::TESTLIB_FAIL } else { ERROR };
            return if error.use_stderr() { code } else { SUCCESS };
        }
    };
    let has_verdict = command.has_verdict();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| match command {
        Command::Solve(arguments) => arguments.run(),
        Command::Show(arguments) => arguments.run(),
        Command::Gen(arguments) => arguments.run(),
        Command::Filter(arguments) => arguments.run(),
        Command::Stats(arguments) => arguments.run(),
        Command::Validate(arguments) => arguments.run(),
        Command::Check(arguments) => arguments.run(),
        Command::Stress(arguments) => arguments.run(),
        Command::Compare(arguments) => arguments.run(),
        Command::Grade(arguments) => arguments.run(),
        Command::Suite(arguments) => arguments.run(),
        Command::Census(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(Cli::command()),
        Command::Man(arguments) => arguments.run(help::with_groups(Cli::command())),
    }));
    match outcome {
        Ok(Ok(code)) => code,
        Ok(Err(failure)) if failure.is_closed_pipe() && !has_verdict => SUCCESS,
        Ok(Err(failure)) => failure.report(),
        // The panic has printed its own message.
        Err(_) => ERROR,
    }
}
