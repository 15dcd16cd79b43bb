//! `throughway check --moves`

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::console::{Console, say};
use super::exit::{ERROR, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{duration, open};
use super::output::print_verdict;
use crate::api::{Detected, read_boards};
use crate::error::Error;
use crate::input::unpadded;
use crate::parallel::{Budget, Pool, SolveError};
use crate::text::{Diagnostic, counted};
use crate::traffic::Status;
use crate::traffic::formats::move_list::{Form, read_lists};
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
    /// Take an unreadable or empty list as its board's verdict, and go on
    #[arg(long, requires = "moves")]
    keep_going: bool,
    /// How to print the verdicts on moves [default: text]
    #[arg(long, requires = "moves")]
    format: Option<Report>,
}

impl MoveCheck {
    pub fn run(&self, input: Detected, moves: &Path, pool: &Arc<Pool>) -> Outcome {
        let boards = read_boards(input, pool, &mut say::<Diagnostic>)?;
        let ((name, mut reader), mut text) = (open(moves)?.into_reader()?, Vec::new());
        reader.read_to_end(&mut text).map_err(|source| Error::Read { name: name.clone(), source })?;
        let mut lists = read_lists(unpadded(&text), boards.len());
        for list in lists.iter_mut().filter(|_| !self.keep_going) {
            match list {
                Err(fault) => return Err(Error::input(&name, (**fault).clone()).into()),
                // An empty list then says that the board is trapped.
                Ok(list) if list.form == Form::Blank => list.form = Form::Words,
                Ok(_) => {}
            }
        }
        if lists.len() != boards.len() {
            let (found, expected) = (counted(lists.len(), "list"), counted(boards.len(), "board"));
            let message = format!("{name}: found {found} of moves for {expected}");
            if self.format == Some(Report::Jsonl) {
                say(message);
                return Ok(NEGATIVE_VERDICT);
            }
            return print_verdict(&(message + "\n"), NEGATIVE_VERDICT);
        }
        let verdicts: Vec<_> = boards.iter().map(|_| OnceLock::new()).collect();
        let console = Console::with_status();
        let status = console.status();
        if boards.len() > 1 {
            pool.start();
        }
        pool.for_each(boards.len(), &|index| {
            let (board, mut budget) =
                (&boards[index], Budget::new(pool, self.time_limit).showing(Some(&status)));
            let replay = Replay::new(&board.board(), &lists[index], board.metric);
            verdicts[index]
                .get_or_init(|| (self.judge(index + 1, board, &replay, &mut budget), replay.remark));
        });
        console.close();
        let verdicts: Vec<_> = verdicts.into_iter().filter_map(OnceLock::into_inner).collect();
        let mut remarks = (1..).zip(&verdicts).filter_map(|(number, verdict)| Some((number, verdict.1?)));
        for (number, remark) in remarks.by_ref().take(MAX_REMARKS) {
            say(format_args!("{name}: scenario {number}: {remark}"));
        }
        if let more @ 1.. = remarks.count() {
            say(format_args!("{name}: {more} more warnings and notes"));
        }
        let worst = verdicts.iter().map(|((code, _), _)| *code).max().unwrap_or(SUCCESS);
        print_verdict(&verdicts.into_iter().map(|((_, line), _)| line).collect::<String>(), worst)
    }

    /// The exit code for one board, and its line of the report.
    fn judge(&self, number: usize, board: &Scenario, replay: &Replay, budget: &mut Budget) -> (u8, String) {
        let is_json = self.format == Some(Report::Jsonl);
        // A sentence about a list that has failed needs no optimum.
        let optimum = if replay.failure.is_some() && !is_json { Ok(None) } else { board.distance(budget) };
        let optimum = optimum.and_then(|it| {
            if replay.failure.is_some() { Ok(it) } else { replay.check_optimum(it).map(|()| it) }
        });
        let (code, status, message) = match &optimum {
            Err(error) if replay.failure.is_none() => self.judge_undecided(replay, error),
            _ => match replay.verdict(optimum.clone().unwrap_or(None)) {
                (status @ Status::Longer, message) if self.optimal => {
                    (NEGATIVE_VERDICT, status.name(), format!("too long: {message}"))
                }
                (status @ (Status::Optimal | Status::Longer), message) => (SUCCESS, status.name(), message),
                (status, message) => (NEGATIVE_VERDICT, status.name(), message),
            },
        };
        if !is_json {
            return (
                code,
                format!("Scenario #{number}: {}{message}\n", if code == SUCCESS { "ok: " } else { "" }),
            );
        }
        let score = optimum.clone().and_then(|optimum| replay.score(optimum, budget));
        let object = serde_json::json!({
            "scenario": number,
            "ok": code == SUCCESS,
            "status": status,
            "metric": board.metric.name(),
            "cost": replay.cost,
            "optimum": optimum.ok().flatten(),
            "legal_moves": replay.legal_moves,
            "distance_left": score.ok().and_then(|score| score.distance_left).or(replay.has_won.then_some(0)),
            "message": message,
        });
        (code, format!("{object}\n"))
    }

    fn judge_undecided(&self, replay: &Replay, error: &SolveError) -> (u8, &'static str, String) {
        let (lower, upper) = error.bounds().map_or((0, None), |it| (it.lower, it.upper));
        let (cost, is_bug) = (replay.cost as usize, matches!(error, SolveError::Refused(_)));
        let spent = if replay.has_won { counted(cost, replay.metric.unit()) } else { "no moves".into() };
        if replay.has_won && cost == lower {
            return (SUCCESS, Status::Optimal.name(), format!("{spent}, which is optimal"));
        }
        let (code, status) =
            match (replay.has_won, upper.is_some_and(|upper| !replay.has_won || upper < cost)) {
                (true, true) => {
                    (if self.optimal { NEGATIVE_VERDICT } else { SUCCESS }, Status::Longer.name())
                }
                (false, true) => (NEGATIVE_VERDICT, Status::Unfinished.name()),
                (true, false) if !self.optimal && !is_bug => (SUCCESS, "undecided"),
                _ => (ERROR, "undecided"),
            };
        (code, status, format!("{spent}; the optimum is not known: {}", error.describe(self.time_limit)))
    }
}
