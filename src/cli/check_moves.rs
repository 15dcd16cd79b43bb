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
use crate::api::{ListScore, MoveLists, Question, Solver, Standard, max_text_bytes};
use crate::error::Error;
use crate::input::Input;
use crate::sys::TempName;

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
    /// Give up on the optimum of a board after this long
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
    fn new(path: &'a Path, max_bytes: u64) -> Result<Self, Error> {
        let input = open(path)?;
        if !is_stdin(path) && path.is_file() {
            return Ok(Self { path, name: input.name, copy: None });
        }
        let (name, reader) = input.into_reader()?;
        let (mut file, copy) = TempName::create().map_err(Error::Write)?;
        io::copy(&mut reader.take(max_bytes), &mut file)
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
    pub fn run(&self, solver: &Solver, boards: &Path, moves: &Path) -> Outcome {
        let boards = Rereadable::new(boards, u64::MAX)?;
        let count = solver.open(boards.open()?)?.boards(&mut |_| Ok(()))?.scenarios();
        let moves = Rereadable::new(moves, max_text_bytes(count) + 1)?;
        let mut lists = MoveLists::read(&|| moves.open(), count)?;
        if let Some(mismatch) = &lists.mismatch {
            let message = format!("{}: {mismatch}", moves.name);
            if self.format == Some(Report::Jsonl) {
                say(message);
                return Ok(NEGATIVE_VERDICT);
            }
            return print_verdict(&(message + "\n"), NEGATIVE_VERDICT);
        }

        let console = Console::with_status();
        let is_json = self.format == Some(Report::Jsonl);
        let standard = Standard { needs_optimum: self.optimal, is_detailed: is_json };
        let scorer = solver.clone().time_limit(self.time_limit).showing(console.status());
        let mut tally = Tally {
            name: &moves.name,
            is_json,
            keep_going: self.keep_going,
            has_failure: false,
            has_open: false,
            remarks: 0,
        };
        // The first reading has given the warnings. Reading is quick, so the threads are left free for solving.
        let reader = solver.clone().threads(1).on_warning(drop);
        let ending = reader.open(boards.open()?)?.boards(&mut |batch| {
            let (numbers, questions): (Vec<_>, Vec<_>) =
                batch.into_iter().map(|(number, board)| (number, Question::new(board))).unzip();
            let scores = scorer.score_lists(&questions, &mut lists, standard);
            console.clear_for(|| tally.report(numbers.into_iter().zip(scores)))
        });
        console.close();
        ending?;
        if tally.remarks > MAX_REMARKS {
            say(format_args!(
                "{}: {} more warnings and notes",
                moves.name,
                tally.remarks - MAX_REMARKS
            ));
        }
        Ok(exit_code(tally.has_failure, tally.has_open))
    }
}

/// Prints the scores in order, and keeps what decides the exit code.
struct Tally<'a> {
    name: &'a str,
    is_json: bool,
    keep_going: bool,
    has_failure: bool,
    has_open: bool,
    remarks: usize,
}

impl Tally<'_> {
    fn report(&mut self, scores: impl Iterator<Item = (u64, ListScore)>) -> Result<(), Error> {
        let mut text = String::new();
        for (number, mut score) in scores {
            if let Some(fault) = score.fault.take().filter(|_| !self.keep_going) {
                return print_unless_closed(&text).and(Err(Error::input(self.name, *fault)));
            }
            self.remarks += usize::from(score.remark.is_some());
            if let Some(remark) = score.remark.filter(|_| self.remarks <= MAX_REMARKS) {
                say(format_args!("{}: scenario {number}: {remark}", self.name));
            }
            self.has_failure |= score.passes == Some(false);
            self.has_open |= score.passes.is_none();
            text.extend([&self.line(number, &score), "\n"]);
        }
        print_unless_closed(&text)
    }

    fn line(&self, number: u64, score: &ListScore) -> String {
        let ok = score.passes == Some(true);
        if !self.is_json {
            return format!(
                "Scenario #{number}: {}{}",
                if ok { "ok: " } else { "" },
                score.message
            );
        }
        let row = Row {
            cost: score.cost,
            distance_left: score.distance_left,
            legal_moves: score.legal_moves,
            message: &score.message,
            metric: score.metric,
            ok,
            optimum: score.optimum,
            scenario: number,
            status: score.status.map_or("undecided", |status| status.name()),
        };
        serde_json::to_string(&row).expect("a plain struct")
    }
}
