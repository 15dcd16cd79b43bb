//! `throughway check --moves`

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use super::console::{Console, say};
use super::exit::{NEGATIVE_VERDICT, Outcome, exit_code};
use super::options::{duration, is_stdin, open};
use super::output::{print_unless_closed, print_verdict};
use crate::api::Solver;
use crate::error::Error;
use crate::input::Input;
use crate::parallel::{Budget, Pool};
use crate::sys::TempName;
use crate::text::Fault;
use crate::traffic::formats::move_lists::{ListLayout, ListText, max_text_bytes};
use crate::traffic::scenario::Scenario;
use crate::traffic::score::Replay;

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
struct Row {
    cost: u32,
    distance_left: Option<u32>,
    legal_moves: usize,
    message: String,
    metric: &'static str,
    ok: bool,
    optimum: Option<u32>,
    scenario: u64,
    status: &'static str,
}

/// What is to be said about one board's list.
struct Finding {
    passes: Option<bool>,
    line: String,
    remark: Option<&'static str>,
    fault: Option<Fault>,
}

impl MoveCheck {
    pub fn run(&self, solver: &Solver, boards: &Path, moves: &Path) -> Outcome {
        let boards = Rereadable::new(boards, u64::MAX)?;
        let count = solver.open(boards.open()?)?.boards(&mut |_| Ok(()))?.scenarios();
        let moves = Rereadable::new(moves, max_text_bytes(count) + 1)?;
        let layout = ListLayout::of(moves.open()?.into_reader()?.1, count);
        let layout = layout.map_err(|source| Error::Read { name: moves.name.clone(), source })?;
        if let Some(mismatch) = layout.mismatch(count) {
            let message = format!("{}: {mismatch}", moves.name);
            if self.format == Some(Report::Jsonl) {
                say(message);
                return Ok(NEGATIVE_VERDICT);
            }
            return print_verdict(&(message + "\n"), NEGATIVE_VERDICT);
        }

        let console = Console::with_status();
        let mut lists = layout.lists(moves.open()?.into_reader()?.1);
        let mut tally = Tally {
            name: &moves.name,
            keep_going: self.keep_going,
            has_failure: false,
            has_open: false,
            remarks: 0,
        };
        // The first reading has given the warnings. Reading is quick, so the threads are left free for solving.
        let reader = solver.clone().threads(1).on_warning(drop);
        let ending = reader.open(boards.open()?)?.boards(&mut |batch| {
            let pairs: Vec<_> = batch.into_iter().zip(lists.by_ref()).collect();
            let findings = self.judge_all(&pairs, solver.shared_pool(), &console);
            console.clear_for(|| tally.report(pairs.iter().map(|((number, _), _)| *number).zip(findings)))
        });
        console.close();
        ending?;
        if tally.remarks > MAX_REMARKS {
            say(format_args!("{}: {} more warnings and notes", moves.name, tally.remarks - MAX_REMARKS));
        }
        Ok(exit_code(tally.has_failure, tally.has_open))
    }

    fn judge_all(
        &self,
        pairs: &[((u64, Scenario), ListText)],
        pool: &Pool,
        console: &Console,
    ) -> Vec<Finding> {
        let findings: Vec<_> = pairs.iter().map(|_| OnceLock::new()).collect();
        let status = console.status();
        if pairs.len() > 1 {
            pool.start();
        }
        pool.for_each(pairs.len(), &|index| {
            let ((number, board), list) = &pairs[index];
            let mut budget = Budget::new(pool, self.time_limit).showing(Some(&status));
            findings[index].get_or_init(|| self.judge(*number, board, list, &mut budget));
        });
        findings.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn judge(&self, number: u64, board: &Scenario, list: &ListText, budget: &mut Budget) -> Finding {
        let replay = Replay::new(&board.board(), &list.text, list.lines_before, board.metric);
        let is_json = self.format == Some(Report::Jsonl);
        // A sentence about a list that has failed needs no optimum.
        let optimum = if replay.failure.is_some() && !is_json { Ok(None) } else { board.distance(budget) };
        let optimum = optimum.map_err(|error| error.undecided(self.time_limit));
        let ruling = replay.rule(&optimum, self.optimal);
        let ok = ruling.passes == Some(true);
        let line = if is_json {
            let optimum = optimum.ok().flatten();
            let row = Row {
                cost: replay.cost,
                distance_left: replay.distance_left(optimum, budget).ok().flatten(),
                legal_moves: replay.legal_moves,
                message: ruling.message,
                metric: board.metric.name(),
                ok,
                optimum,
                scenario: number,
                status: ruling.status.map_or("undecided", |status| status.name()),
            };
            serde_json::to_string(&row).expect("a plain struct")
        } else {
            format!("Scenario #{number}: {}{}", if ok { "ok: " } else { "" }, ruling.message)
        };
        Finding { passes: ruling.passes, line, remark: replay.remark, fault: replay.fault }
    }
}

/// Prints the findings in order, and keeps what decides the exit code.
struct Tally<'a> {
    name: &'a str,
    keep_going: bool,
    has_failure: bool,
    has_open: bool,
    remarks: usize,
}

impl Tally<'_> {
    fn report(&mut self, findings: impl Iterator<Item = (u64, Finding)>) -> Result<(), Error> {
        let mut text = String::new();
        for (number, finding) in findings {
            if let Some(fault) = finding.fault.filter(|_| !self.keep_going) {
                return print_unless_closed(&text).and(Err(Error::input(self.name, *fault)));
            }
            self.remarks += usize::from(finding.remark.is_some());
            if let Some(remark) = finding.remark.filter(|_| self.remarks <= MAX_REMARKS) {
                say(format_args!("{}: scenario {number}: {remark}", self.name));
            }
            self.has_failure |= finding.passes == Some(false);
            self.has_open |= finding.passes.is_none();
            text.extend([&finding.line, "\n"]);
        }
        print_unless_closed(&text)
    }
}
