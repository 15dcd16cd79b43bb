//! Judges a list of moves: replays it, and compares its cost with the optimum.

use super::board::Position;
use super::formats::move_list::{Form, Written, read_list};
use super::options::Metric;
use super::solve;
use crate::parallel::{Budget, SolveError};
use crate::plan::Undecided;
use crate::puzzle::{NO_ANSWER, Score, Status};
use crate::text::{Fault, counted, quoted};

/// A board's least cost, or `None` if it is trapped, or what is known of it.
pub(crate) type Optimum = Result<Option<u32>, Undecided>;

/// The verdict on a list, for `check`, `grade`, `compare` and `stress`.
pub(crate) struct Ruling {
    /// `None` if it depends on an optimum that is not known.
    pub status: Option<Status>,
    /// Whether the list passes. `None` if that too is not known.
    pub passes: Option<bool>,
    pub message: String,
}

/// What a list of moves does on a board. Finding that out takes no solving.
pub(crate) struct Replay {
    end: Position,
    pub metric: Metric,
    pub legal_moves: usize,
    pub cost: u32,
    pub has_won: bool,
    /// Why the list fails, whatever the optimum is.
    pub failure: Option<(Status, String)>,
    /// Why the text is no list of moves.
    pub fault: Option<Fault>,
    /// Advice that does not change the verdict.
    pub remark: Option<&'static str>,
    /// Whether each name is spelled as the board spells it.
    has_exact_names: bool,
}

impl Replay {
    /// `text` has `lines_before` lines above it.
    pub fn new(board: &Position, text: &[u8], lines_before: u64, metric: Metric) -> Self {
        let mut replay = Self::start(board, metric);
        let form = match read_list(text, lines_before, &mut |written| replay.play(written, 1)) {
            Ok(form) => form,
            Err(fault) => {
                let (line, column) = fault.position().unwrap_or((1, 1));
                let reason = format!("unreadable at line {line}, column {column}: {}", fault.message);
                let failure = Some((Status::Unreadable, reason));
                return Self { failure, fault: Some(fault), has_won: false, ..Self::start(board, metric) };
            }
        };
        replay.has_won &= form != Form::Trapped;
        if !replay.has_won && replay.failure.is_none() {
            replay.failure = match (form, replay.legal_moves) {
                (Form::Blank, _) => Some((Status::Unfinished, "the list is empty".into())),
                // A table with no rows, like `[]`, says that the board is trapped.
                (_, 0) => None,
                (_, count) => Some((
                    Status::Unfinished,
                    format!("the own car does not get out in these {}", counted(count, "move")),
                )),
            };
        }
        replay.remark = match (&replay.failure, form) {
            (Some(_), _) if Self::wins_upside_down(board, text, metric) => {
                Some("note: these moves would win if north were positive; here south and east are positive")
            }
            (None, Form::Table { is_plain }) => replay.amsterdam_warning(is_plain),
            _ => None,
        };
        replay
    }

    /// The replay of an answer that has no moves to play, and fails for this reason.
    pub fn failing(board: &Position, metric: Metric, status: Status, reason: &str) -> Self {
        Self { failure: Some((status, reason.into())), has_won: false, ..Self::start(board, metric) }
    }

    pub fn unreadable(board: &Position, metric: Metric) -> Self {
        Self::failing(board, metric, Status::Unreadable, NO_ANSWER)
    }

    fn start(board: &Position, metric: Metric) -> Self {
        Self {
            end: board.clone(),
            metric,
            legal_moves: 0,
            cost: 0,
            // In moves, a car that starts at the edge must still drive off.
            has_won: board.arrival.is_some() || metric == Metric::Steps && board.is_at_exit(),
            failure: None,
            fault: None,
            remark: None,
            has_exact_names: true,
        }
    }

    /// Plays a move, unless an earlier one was illegal. `south` is the sign of a bare distance to the south.
    fn play(&mut self, written: Written, south: isize) {
        if self.failure.is_some() {
            return;
        }
        let driven =
            self.end.slide_of(written.name, written.distance, written.is_horizontal).and_then(|mut slide| {
                let vehicle = &self.end.vehicles[slide.vehicle];
                self.has_exact_names &= vehicle.name.as_bytes() == written.name;
                if !vehicle.is_horizontal && written.is_horizontal.is_none() {
                    slide.distance *= south;
                }
                self.end.apply(slide)
            });
        match driven {
            Ok(driven) => {
                self.cost += self.metric.cost([driven as isize].into_iter()) as u32;
                self.legal_moves += 1;
                self.has_won |= self.end.arrival.is_some();
            }
            Err(reason) => {
                let spelled = quoted(&[written.name, format!("{:+}", written.distance).as_bytes()].concat());
                let reason = format!(
                    "move {}, {spelled} on line {}, is illegal: {reason}",
                    self.legal_moves + 1,
                    written.line
                );
                self.failure = Some((Status::Illegal, reason));
            }
        }
    }

    fn wins_upside_down(board: &Position, text: &[u8], metric: Metric) -> bool {
        let mut replay = Self::start(board, metric);
        let is_read = read_list(text, 0, &mut |written| replay.play(written, -1)).is_ok();
        is_read && replay.has_won && replay.failure.is_none()
    }

    /// We forgive more in a table than the checker of the course that it comes from.
    fn amsterdam_warning(&self, is_plain: bool) -> Option<&'static str> {
        Some(match () {
            () if self.end.has_left() => {
                "warning: the own car drives past the edge; the Amsterdam course's checker fails that"
            }
            () if self.has_won && !self.end.is_at_exit() => {
                "warning: the own car does not end at the edge; the Amsterdam course's checker fails that"
            }
            () if !is_plain => {
                "warning: the table is not `car,move` with whole numbers; the Amsterdam course's checker fails that"
            }
            () if !self.has_exact_names => {
                "warning: a name is not spelled as on the board; the Amsterdam course's checker fails that"
            }
            () => return None,
        })
    }

    /// The verdict, given the board's least cost. It is an error if these moves beat that.
    fn verdict(&self, optimum: Option<u32>) -> Result<(Status, String), String> {
        let spell = |cost: u32| counted(cost as usize, self.metric.unit());
        Ok(match (&self.failure, self.has_won, optimum) {
            (Some(failure), ..) => failure.clone(),
            (None, false, None) => (Status::Optimal, "trapped".into()),
            (None, false, Some(least)) => {
                (Status::Unfinished, format!("the own car does not get out, but it can in {}", spell(least)))
            }
            (None, true, Some(least)) if self.cost > least => {
                (Status::Longer, format!("{}; the optimum is {least}", spell(self.cost)))
            }
            (None, true, Some(least)) if self.cost == least => {
                (Status::Optimal, format!("{}, which is optimal", spell(self.cost)))
            }
            (None, true, _) => return Err("these moves beat the optimum, which is a bug".into()),
        })
    }

    /// The verdict, as far as the bounds of an undecided board give one.
    fn verdict_within(&self, bounds: &Undecided) -> (Option<Status>, String) {
        if let Some((status, message)) = &self.failure {
            return (Some(*status), message.clone());
        }
        let spent =
            if self.has_won { counted(self.cost as usize, self.metric.unit()) } else { "no moves".into() };
        let status = match (self.has_won, bounds.at_most) {
            (true, _) if self.cost == bounds.at_least => {
                return (Some(Status::Optimal), format!("{spent}, which is optimal"));
            }
            (true, Some(most)) if most < self.cost => Some(Status::Longer),
            (false, Some(_)) => Some(Status::Unfinished),
            _ => None,
        };
        (status, format!("{spent}; the optimum is undecided: {bounds}"))
    }

    /// With `needs_optimum`, a list that costs more than it need does not pass.
    pub fn rule(&self, optimum: &Optimum, needs_optimum: bool) -> Ruling {
        let (status, message) = match optimum.as_ref().map(|&least| self.verdict(least)) {
            Ok(Ok((status, message))) => (Some(status), message),
            Ok(Err(message)) => return Ruling { status: None, passes: None, message },
            Err(bounds) => self.verdict_within(bounds),
        };
        let passes = match status {
            Some(Status::Longer) if needs_optimum => {
                return Ruling { status, passes: Some(false), message: format!("too long: {message}") };
            }
            Some(status) => Some(matches!(status, Status::Optimal | Status::Longer)),
            None => (self.has_won && !needs_optimum).then_some(true),
        };
        Ruling { status, passes, message }
    }

    /// The least cost of finishing after the legal moves.
    pub fn distance_left(
        &self,
        optimum: Option<u32>,
        budget: &mut Budget,
    ) -> Result<Option<u32>, SolveError> {
        // Every move can be taken back, so none changes whether the own car is trapped.
        match optimum {
            _ if self.has_won => Ok(Some(0)),
            Some(_) if self.legal_moves > 0 => solve::distance(&self.end, self.metric, budget),
            _ => Ok(optimum),
        }
    }

    pub fn score(&self, optimum: Option<u32>, budget: &mut Budget) -> Result<Score, SolveError> {
        let (status, message) = self.verdict(optimum).map_err(|bug| SolveError::Refused(bug.into()))?;
        let distance_left = self.distance_left(optimum, budget)?;
        Ok(Score { status, cost: self.cost, optimum, legal_moves: self.legal_moves, distance_left, message })
    }
}
