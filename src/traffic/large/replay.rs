//! Plays moves on a board square by square, with no shortcut that a solver shares.

use super::board::{LargeBoard, Slide, Square};
use crate::puzzle::Metric;

/// A board after some moves.
#[derive(Clone)]
pub(crate) struct Replay {
    pub board: LargeBoard,
    pub moves: usize,
    /// Squares driven, but none past the edge.
    pub steps: usize,
    /// Whether the own car has touched the edge at its exit.
    pub has_won: bool,
    /// Whether the own car has driven past that edge.
    pub has_left: bool,
}

impl Replay {
    pub fn new(board: &LargeBoard) -> Self {
        let has_won = board.has_exit_in_line() && board.distance_to_exit() == 0;
        Self { board: board.clone(), moves: 0, steps: 0, has_won, has_left: false }
    }

    pub fn cost(&self, metric: Metric) -> usize {
        match metric {
            Metric::Moves => self.moves,
            Metric::Steps => self.steps,
        }
    }

    /// Makes a move, or says why it is illegal.
    pub fn play(&mut self, Slide { vehicle: index, distance }: Slide) -> Result<(), String> {
        let (board, vehicle) = (&self.board, self.board.vehicles[index]);
        if self.has_left {
            return Err("the own car has left already".into());
        } else if distance == 0 {
            return Err("a move must cover at least one square".into());
        }
        let can_leave = index == 0 && board.has_exit_in_line() && distance.signum() == board.exit.sign();
        let driven =
            distance.unsigned_abs().min(if can_leave { board.distance_to_exit() } else { usize::MAX });
        let (grid, position, name) = (board.grid(), vehicle.position(), &board.names[index]);
        for step in 1..=driven {
            let next = if distance > 0 {
                Some(position + vehicle.length - 1 + step)
            } else {
                position.checked_sub(step)
            };
            let Some(next) = next.filter(|&next| next < board.lane_length(vehicle)) else {
                return Err(format!("`{name}` would cross the edge"));
            };
            let (row, column) = vehicle.square_at(next);
            let obstacle = match grid[row][column] {
                Square::Empty => continue,
                Square::Wall => "a wall".into(),
                Square::Vehicle(other) => format!("`{}`", board.names[other]),
            };
            return Err(format!("`{name}` would hit {obstacle} in row {}, column {}", row + 1, column + 1));
        }
        self.board.vehicles[index] =
            vehicle.at(if distance > 0 { position + driven } else { position - driven });
        (self.moves, self.steps) = (self.moves + 1, self.steps + driven);
        self.has_won |= can_leave && self.board.distance_to_exit() == 0;
        self.has_left = driven < distance.unsigned_abs();
        Ok(())
    }
}
