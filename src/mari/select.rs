//! Measures rooms.

use super::puzzle::Mari;
use super::room::Room;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Puzzle, Select, Size};

impl Select for Mari {
    fn measure(room: &Room, size: Size) -> Option<usize> {
        (size == Size::Instructions).then_some(room.instructions.len())
    }

    fn depth(room: &mut Room, budget: &mut Budget) -> Result<Option<usize>, SolveError> {
        Ok(Self::solve(room, budget)?.map(|solution| solution.0.len()))
    }
}
