//! What the front ends need to know about scenarios that they hold already.

use std::io::Read;
use std::time::Duration;

use super::solver::Solver;
use crate::error::Error;
use crate::input::Input;
use crate::parallel::{Budget, Limits};
use crate::picture::Picture;
use crate::plan::Undecided;
use crate::puzzle::{Explain, Puzzle, Request, Select};
use crate::traffic::formats::move_list::{MAX_LIST_BYTES, is_list};

impl Solver {
    /// A scenario and its solution, within the solver's limits.
    pub(crate) fn draw<P: Explain>(&self, scenario: &P::Scenario) -> Result<Picture, Undecided> {
        P::draw(scenario, &mut self.budget())
            .map_err(|error| error.undecided(self.settings.time_limit))
    }
}

/// An input's name, and as much of its text as a list of moves may take.
fn read_moves(moves: Input) -> Result<(String, Vec<u8>), Error> {
    let (name, reader) = moves.into_reader()?;
    let mut text = Vec::new();
    match reader.take(MAX_LIST_BYTES as u64 + 1).read_to_end(&mut text) {
        Ok(_) => Ok((name, text)),
        Err(source) => Err(Error::Read { name, source }),
    }
}

/// Draws a scenario after each legal move of the one list that an input holds.
pub(crate) fn draw_play<P: Explain>(
    scenario: &P::Scenario,
    moves: Input,
) -> Result<Picture, Error> {
    let (name, text) = read_moves(moves)?;
    P::draw_play(scenario, &text).map_err(|fault| Error::input(&name, *fault))
}

/// Whether an input reads as the moves for one board or more.
pub(crate) fn holds_moves(input: Input) -> bool {
    read_moves(input).is_ok_and(|(_, text)| is_list(&text))
}

/// Whether a scenario can be solved in this time.
pub(crate) fn is_decided_within<P: Puzzle>(scenario: &P::Scenario, time: Duration) -> bool {
    Budget::within(&Limits::NONE.time(time), |budget| P::solve(&mut scenario.clone(), budget))
        .is_ok()
}

// The functions below set no limit, so their scenarios must be small or known to be decided.

pub(crate) fn depth_of<P: Select>(scenario: &P::Scenario) -> Option<usize> {
    Budget::unlimited(|budget| P::depth(&mut scenario.clone(), budget))
}

/// Whether a scenario has the sizes, the depth and the solvability that a request asks for.
pub(crate) fn meets<P: Select>(request: &Request<P::Options>, scenario: &P::Scenario) -> bool {
    P::has_sizes(request, scenario)
        && (!request.needs_depth(P::DEPTH)
            || request.accepts_depth(P::DEPTH, depth_of::<P>(scenario)))
}
