//! `throughway check --moves`

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::console::{Console, say};
use super::exit::{NEGATIVE_VERDICT, Outcome, exit_code};
use super::options::{duration, is_stdin, open};
use super::output::{print_unless_closed, print_verdict};
use crate::api::{Flaw, Judge, ListStandard, ScoredList, Solver};
use crate::error::Error;
use crate::input::Input;
use crate::sys::TempName;
use crate::traffic::Metric;

/// Warnings and notes past this many are only counted.
const MAX_REMARKS: usize = 5;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Report {
    /// A sentence for each board
    Text,
    /// A JSON object for each board
    Jsonl,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Lists of moves")]
pub(super) struct MoveCheck {
    /// Take OUTPUT as moves: a line like `a-1 x+6` for each board, or CSV with the header car,move
    #[arg(long, conflicts_with_all = ["testlib", "kattis"])]
    pub moves: bool,
    /// Also reject moves that cost more than the optimum
    #[arg(long, requires = "moves")]
    optimal: bool,
    /// The wall time for finding the optimum of one board
    #[arg(long, value_name = "DURATION", value_parser = duration, requires = "moves")]
    time_limit: Option<Duration>,
    /// Take an unreadable list as its board's verdict, and go on
    #[arg(long, requires = "moves")]
    keep_going: bool,
    /// How to print the verdicts on moves [default: text]
    #[arg(long, requires = "moves")]
    format: Option<Report>,
}

/// A file that can be read twice. A pipe is copied for that.
struct Rereadable<'a> {
    path: &'a Path,
    name: String,
    copy: Option<TempName>,
}

impl<'a> Rereadable<'a> {
    /// `max_bytes` is asked only for a pipe, which may have no end.
    fn new(path: &'a Path, max_bytes: impl FnOnce() -> Result<u64, Error>) -> Result<Self, Error> {
        let input = open(path)?;
        if !is_stdin(path) && path.is_file() {
            return Ok(Self { path, name: input.name, copy: None });
        }
        let (name, reader) = input.into_reader()?;
        let (mut file, copy) = TempName::create().map_err(Error::Write)?;
        io::copy(&mut reader.take(max_bytes()?), &mut file)
            .map_err(|source| Error::Read { name: name.clone(), source })?;
        Ok(Self { path, name, copy: Some(copy) })
    }

    fn open(&self) -> Result<Input, Error> {
        Input::from_file(
            self.name.clone(),
            File::open(self.copy.as_ref().map_or(self.path, TempName::path)),
            true,
        )
    }
}

/// One line of `--format jsonl`.
#[derive(Serialize)]
struct Row<'a> {
    cost: u32,
    distance_left: Option<u32>,
    legal_moves: usize,
    message: &'a str,
    metric: &'static str,
    ok: bool,
    optimum: Option<u32>,
    scenario: u64,
    status: &'static str,
}

impl MoveCheck {
    pub fn run(&self, solver: &Solver, metric: Metric, boards: &Path, moves: &Path) -> Outcome {
        let boards = Rereadable::new(boards, || Ok(u64::MAX))?;
        let count_boards = || solver.clone().on_warning(drop).open(boards.open()?)?.count();
        let moves = Rereadable::new(moves, || Ok(Judge::max_move_bytes(count_boards()?) + 1))?;

        let is_json = self.format == Some(Report::Jsonl);
        let standard = ListStandard { needs_optimum: self.optimal, is_detailed: is_json };
        let mut printer =
            Printer { name: &moves.name, metric, is_json, keep_going: self.keep_going, remarks: 0 };
        let console = Console::with_status();
        let solver = solver.clone().time_limit(self.time_limit).showing(console.status());
        let judgement = Judge::stream_moves(
            &solver,
            [&|| boards.open(), &|| moves.open()],
            standard,
            &mut |first, scores| console.clear_for(|| printer.print(first, scores)),
        );
        console.close();
        let judgement = judgement?;
        if let Some(Flaw::Lists(_)) = judgement.flaw {
            if is_json {
                say(judgement);
                return Ok(NEGATIVE_VERDICT);
            }
            return print_verdict(&format!("{judgement}\n"), NEGATIVE_VERDICT);
        }
        if printer.remarks > MAX_REMARKS {
            say(format_args!(
                "{}: {} more warnings and notes",
                moves.name,
                printer.remarks - MAX_REMARKS
            ));
        }
        Ok(exit_code(judgement.flaw.is_some(), judgement.open_question.is_some()))
    }
}

/// Prints a line for each score.
struct Printer<'a> {
    name: &'a str,
    metric: Metric,
    is_json: bool,
    keep_going: bool,
    remarks: usize,
}

impl Printer<'_> {
    fn print(&mut self, first_number: u64, scores: Vec<ScoredList>) -> Result<(), Error> {
        let mut text = String::new();
        for (number, scored) in (first_number..).zip(scores) {
            if !self.keep_going
                && let Some(fault) = scored.fault
            {
                print_unless_closed(&text)?;
                return Err(Error::input(self.name, *fault));
            }
            if let Some(remark) = scored.remark {
                self.remarks += 1;
                if self.remarks <= MAX_REMARKS {
                    say(format_args!("{}: scenario {number}: {remark}", self.name));
                }
            }
            self.push_line(number, &scored, &mut text);
        }
        print_unless_closed(&text)
    }

    fn push_line(&self, number: u64, scored: &ScoredList, text: &mut String) {
        let ok = scored.passes == Some(true);
        let score = &scored.score;
        if !self.is_json {
            let verdict = if ok { ": ok: " } else { ": " };
            return text.extend([
                "Scenario #",
                itoa::Buffer::new().format(number),
                verdict,
                &score.message,
                "\n",
            ]);
        }
        let row = Row {
            cost: score.cost,
            distance_left: score.distance_left,
            legal_moves: score.legal_moves,
            message: &score.message,
            metric: self.metric.name(),
            ok,
            optimum: score.optimum,
            scenario: number,
            status: score.status.name(),
        };
        text.extend([&serde_json::to_string(&row).expect("a plain struct"), "\n"]);
    }
}
