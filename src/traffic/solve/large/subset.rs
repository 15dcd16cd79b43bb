//! Chooses a few vehicles that may trap the own car by themselves, so that the search can exhaust
//! their states.
//!
//! Each vehicle is taken off in turn, and stays off unless SAT then finds a plan. The choice proves
//! nothing and needs no proof: the search is right whichever vehicles it starts with.

use super::encoding::Formula;
use super::model::Model;
use super::sat::Answer;
use crate::parallel::{Budget, SolveError};

const CONFLICTS: u64 = 1_000;

/// Indices of sliders among which no plan of this many rounds was found.
pub(super) fn trapping_vehicles(
    model: &Model,
    rounds: usize,
    budget: &Budget,
) -> Result<Vec<usize>, SolveError> {
    let mut kept: Vec<_> = (0..model.sliders.len()).collect();
    // The vehicles are listed outward from the own car, so those least likely to matter go first.
    for index in (1..kept.len()).rev() {
        budget.check()?;
        kept.remove(index);
        let subset =
            Model { sliders: kept.iter().map(|&index| model.sliders[index]).collect(), ..*model };
        if let Answer::Satisfiable = Formula::new(&subset, rounds).sat.solve(&[], CONFLICTS) {
            kept.insert(index, index);
        }
    }
    Ok(kept)
}
