//! Finds the vehicles and the walls that a board's cost does not depend on.

use super::board::Position;
use super::options::Metric;
use super::solve::rough_distance;
use crate::parallel::{Budget, SolveError};

/// A wall or a vehicle, by its index.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Wall(usize),
    Vehicle(usize),
}

impl Position {
    /// All but the own car. Taking one off leaves the indices of the later ones as they are.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        (1..self.vehicles.len())
            .map(Piece::Vehicle)
            .chain((0..self.walls.len()).map(Piece::Wall))
            .rev()
    }

    /// The board without a piece, if that still has this board's cost.
    pub(crate) fn without_spare(
        &self,
        piece: Piece,
        (cost, metric): (u32, Metric),
        budget: &mut Budget,
    ) -> Result<Option<Self>, SolveError> {
        let mut rest = self.clone();
        match piece {
            Piece::Wall(index) => _ = rest.walls.remove(index),
            Piece::Vehicle(index) => _ = rest.vehicles.remove(index),
        }
        Ok((rough_distance(&rest, metric, cost.saturating_sub(1) as usize, budget)? == Some(cost))
            .then_some(rest))
    }

    /// Whether taking off any piece lowers this cost, which must be the board's own.
    pub(crate) fn is_minimal(
        &self,
        cost: (u32, Metric),
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        let spare =
            self.pieces().find_map(|piece| self.without_spare(piece, cost, budget).transpose());
        Ok(spare.transpose()?.is_none())
    }
}
