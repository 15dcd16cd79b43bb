//! `throughway check --moves`

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::console::{Console, say};
use super::exit::{ERROR, Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{duration, open};
use super::output::print_verdict;
use crate::detect::Detected;
use crate::diagnostic::Diagnostic;
use crate::engine::Settings;
use crate::error::Error;
use crate::input::unpadded;
use crate::parallel::{Budget, Pool, SolveError};
use crate::puzzle::Generate;
use crate::registry::PuzzleKind;
use crate::tasks::Collect;
use crate::text::counted;
use crate::traffic::large::formats::layout::AnyBoard;
use crate::traffic::large::move_list::{MoveList, read_move_lists, replay_list};
use crate::traffic::large::puzzle::AnyBoards;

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
}

impl MoveCheck {
    pub fn run(&self, input: Detected, moves: &Path, pool: &Arc<Pool>) -> Outcome {
        if input.kind != PuzzleKind::Traffic {
            return Err(Failure::Message("--moves applies only to traffic".into()));
        }
        let mut boards = Vec::new();
        input.run::<AnyBoards, _>(
            Collect,
            pool,
            &Settings::default(),
            &mut say::<Diagnostic>,
            &mut |batch| {
                boards.extend(batch.into_iter().map(|(_, board)| board));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let ((name, mut reader), mut text) = (open(moves)?.into_reader()?, Vec::new());
        reader.read_to_end(&mut text).map_err(|source| Error::Read { name: name.clone(), source })?;
        let lists =
            read_move_lists(unpadded(&text), boards.len()).map_err(|fault| Error::input(&name, *fault))?;
        if lists.len() != boards.len() {
            let (found, expected) = (counted(lists.len(), "list"), counted(boards.len(), "board"));
            return print_verdict(
                &format!("{name}: found {found} of moves for {expected}\n"),
                NEGATIVE_VERDICT,
            );
        }
        let (verdicts, console): (Vec<OnceLock<_>>, _) =
            (boards.iter().map(|_| OnceLock::new()).collect(), Console::with_status());
        let status = console.status();
        if boards.len() > 1 {
            pool.start();
        }
        pool.for_each(boards.len(), &|index| {
            let mut budget = Budget::new(pool, self.time_limit).showing(Some(&status));
            verdicts[index].get_or_init(|| self.judge(&boards[index], &lists[index], &mut budget));
        });
        console.close();
        let (mut report, mut worst) = (String::new(), SUCCESS);
        for (number, (code, message)) in (1..).zip(verdicts.iter().filter_map(OnceLock::get)) {
            report += &format!("Scenario #{number}: {message}\n");
            worst = worst.max(*code);
        }
        print_verdict(&report, worst)
    }

    fn judge(&self, board: &AnyBoard, list: &MoveList, budget: &mut Budget) -> (u8, String) {
        let (metric, moves) = (board.metric(), list.as_deref().unwrap_or_default());
        let cost = match replay_list(&board.to_large(), moves) {
            Err(reason) => return (NEGATIVE_VERDICT, reason),
            Ok(replay) if replay.has_won && list.is_some() => Some(replay.cost(metric)),
            // An empty list claims that the board is trapped.
            Ok(_) if moves.is_empty() => None,
            Ok(_) => {
                return (
                    NEGATIVE_VERDICT,
                    format!("the own car does not get out in these {}", counted(moves.len(), "move")),
                );
            }
        };
        let spent = cost.map_or("no moves".into(), |cost| counted(cost, metric.unit()));
        match (cost, AnyBoards::depth(&mut board.clone(), budget)) {
            (None, Ok(None)) => (SUCCESS, "ok: trapped".into()),
            (None, Ok(Some(fewest))) => (
                NEGATIVE_VERDICT,
                format!("the own car does not get out, but it can in {}", counted(fewest, metric.unit())),
            ),
            (Some(_), Ok(None)) => {
                (ERROR, format!("{spent} solve a board that was found trapped, which is a bug"))
            }
            (Some(cost), Ok(Some(fewest))) if cost <= fewest => {
                (SUCCESS, format!("ok: {spent}, which is optimal"))
            }
            (Some(_), Ok(Some(fewest))) if self.optimal => {
                (NEGATIVE_VERDICT, format!("too long: {spent}; the optimum is {fewest}"))
            }
            (Some(_), Ok(Some(fewest))) => (SUCCESS, format!("ok: {spent}; the optimum is {fewest}")),
            (_, Err(error)) => {
                let is_beaten = matches!(&error, SolveError::Undecided(it) if it.upper.is_some_and(|upper| cost.is_none_or(|cost| upper < cost)));
                let code = match cost {
                    Some(_) if !self.optimal => SUCCESS,
                    _ if is_beaten => NEGATIVE_VERDICT,
                    _ => ERROR,
                };
                (code, format!("{spent}; the optimum is not known: {}", error.describe(self.time_limit)))
            }
        }
    }
}
