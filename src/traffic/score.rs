//! Judges a list of moves: replays it, and compares its cost with the optimum.

use super::board::Position;
use super::formats::move_list::{Form, MoveList, Written};
use super::options::Metric;
use super::solve;
use super::vehicle::Slide;
use crate::parallel::{Budget, SolveError};
use crate::text::{Fault, counted, quoted};

/// The verdict on a list of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It wins at the least cost, or rightly says that the board is trapped.
    Optimal,
    /// It wins at a higher cost.
    Longer,
    /// One of its moves breaks the rules.
    Illegal,
    /// Its moves are legal, but the own car does not get out.
    Unfinished,
    /// The text is no list of moves.
    Unreadable,
}

impl Status {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["optimal", "longer", "illegal", "unfinished", "unreadable"][self as usize]
    }
}

/// What [`Position::score`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The verdict.
    pub status: Status,
    /// The cost of the legal moves.
    pub cost: u32,
    /// The least cost of a solution, or `None` if the own car is trapped.
    pub optimum: Option<u32>,
    /// How many moves were played before the first illegal one.
    pub legal_moves: usize,
    /// The least cost of finishing after those moves: 0 if they win, and `None` if the own car is trapped.
    pub distance_left: Option<u32>,
    /// The verdict in a sentence. Its wording may change between releases.
    pub message: String,
}

/// What a list of moves does on a board. Finding that out takes no solving.
pub(crate) struct Replay {
    end: Position,
    pub metric: Metric,
    pub legal_moves: usize,
    pub cost: u32,
    /// Whether the own car has touched the edge at its exit.
    pub has_won: bool,
    /// Why the list fails, whatever the optimum is.
    pub failure: Option<(Status, String)>,
    /// Advice that does not change the verdict.
    pub remark: Option<&'static str>,
}

impl Replay {
    pub fn new(board: &Position, list: &Result<MoveList, Fault>, metric: Metric) -> Self {
        let list = match list {
            Ok(list) => list,
            Err(fault) => {
                let (line, column) = fault.position().unwrap_or((1, 1));
                let reason = format!("unreadable at line {line}, column {column}: {}", fault.message);
                return Self {
                    failure: Some((Status::Unreadable, reason)),
                    has_won: false,
                    ..Self::play(board, &[], metric, 1)
                };
            }
        };
        let mut replay = Self::play(board, &list.moves, metric, 1);
        replay.has_won &= list.form != Form::Trapped;
        if !replay.has_won && replay.failure.is_none() {
            // A table with no rows, like `[]`, says that the board is trapped.
            replay.failure = match (list.form, list.moves.len()) {
                (Form::Blank, _) => Some((Status::Unfinished, "the list is empty".into())),
                (_, 0) => None,
                (_, count) => Some((
                    Status::Unfinished,
                    format!("the own car does not get out in these {}", counted(count, "move")),
                )),
            };
        }
        let wins_upside_down = || {
            matches!(Self::play(board, &list.moves, metric, -1), Self { has_won: true, failure: None, .. })
        };
        replay.remark = match replay.failure {
            Some(_) if wins_upside_down() => {
                Some("note: these moves would win if north were positive; here south and east are positive")
            }
            None if list.form == Form::Table && replay.end.has_left => {
                Some("warning: the own car drives past the edge; the Amsterdam course's checker fails that")
            }
            None if list.form == Form::Table && replay.has_won && !replay.end.is_solved() => Some(
                "warning: the own car does not end at the edge; the Amsterdam course's checker fails that",
            ),
            _ => None,
        };
        replay
    }

    /// `south` is the sign that a bare distance has for a slide to the south.
    fn play(board: &Position, moves: &[Written], metric: Metric, south: isize) -> Self {
        let (end, has_won) = (board.clone(), board.is_solved());
        let mut replay = Self { end, metric, legal_moves: 0, cost: 0, has_won, failure: None, remark: None };
        for written in moves {
            let driven = replay.end.find(written.name).and_then(|vehicle| {
                let is_horizontal = board.vehicles[vehicle].is_horizontal;
                let sign = if is_horizontal || written.is_horizontal.is_some() { 1 } else { south };
                if written.is_horizontal.is_some_and(|said| said != is_horizontal) {
                    let ways = if is_horizontal { "left and right" } else { "up and down" };
                    return Err(format!("{} moves only {ways}", quoted(written.name)));
                }
                replay.end.apply(Slide { vehicle, distance: sign * written.distance })
            });
            match driven {
                Ok(driven) => replay.cost += metric.cost([driven as isize].into_iter()) as u32,
                Err(reason) => {
                    let spelled =
                        quoted(&[written.name, format!("{:+}", written.distance).as_bytes()].concat());
                    let (number, line) = (replay.legal_moves + 1, written.line);
                    let reason = format!("move {number}, {spelled} on line {line}, is illegal: {reason}");
                    return Self { failure: Some((Status::Illegal, reason)), ..replay };
                }
            }
            replay.legal_moves += 1;
            replay.has_won |= replay.end.is_solved();
        }
        replay
    }

    /// The verdict, given the board's least cost.
    pub fn verdict(&self, optimum: Option<u32>) -> (Status, String) {
        let spell = |cost: u32| counted(cost as usize, self.metric.unit());
        match (&self.failure, self.has_won, optimum) {
            (Some(failure), ..) => failure.clone(),
            (None, false, None) => (Status::Optimal, "trapped".into()),
            (None, false, Some(least)) => {
                (Status::Unfinished, format!("the own car does not get out, but it can in {}", spell(least)))
            }
            (None, true, Some(least)) if self.cost > least => {
                (Status::Longer, format!("{}; the optimum is {least}", spell(self.cost)))
            }
            (None, true, _) => (Status::Optimal, format!("{}, which is optimal", spell(self.cost))),
        }
    }

    /// Refuses an optimum that these moves beat.
    pub fn check_optimum(&self, optimum: Option<u32>) -> Result<(), SolveError> {
        // A car that starts at the edge has won with no move, though driving off takes one.
        if self.has_won && optimum.is_none_or(|least| self.cost.max(1) < least) {
            return Err(SolveError::Refused("these moves beat the optimum, which is a bug".into()));
        }
        Ok(())
    }

    pub fn score(&self, optimum: Option<u32>, budget: &mut Budget) -> Result<Score, SolveError> {
        self.check_optimum(optimum)?;
        let (status, message) = self.verdict(optimum);
        // Every move can be taken back, so none changes whether the own car is trapped.
        let distance_left = match (self.has_won, optimum) {
            (true, _) => Some(0),
            (false, Some(_)) if self.legal_moves > 0 => solve::distance(&self.end, self.metric, budget)?,
            (false, _) => optimum,
        };
        Ok(Score { status, cost: self.cost, optimum, legal_moves: self.legal_moves, distance_left, message })
    }
}
