//! Measures and writes rooms.

use std::ops::RangeInclusive;

use super::op::MAX_INSTRUCTIONS;
use super::puzzle::Mari;
use super::room::Room;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Measure, Puzzle, Size};

impl Measure for Mari {
    const MAIN_SIZE: Size = Size::Instructions;
    const DEPTH: Size = Size::Sets;
    const SIZES: &[(Size, RangeInclusive<usize>)] =
        &[(Size::Instructions, 1..=MAX_INSTRUCTIONS), (Size::Sets, 1..=MAX_INSTRUCTIONS)];

    fn write_identity(room: &Room, out: &mut Vec<u8>) {
        let mut sorted = room.clone();
        sorted.instructions[usize::from(room.is_preloaded)..].sort();
        sorted.write(out);
    }

    fn measure(room: &Room, size: Size) -> Option<usize> {
        (size == Size::Instructions).then_some(room.instructions.len())
    }

    fn depth(room: &mut Room, budget: &mut Budget) -> Result<Option<usize>, SolveError> {
        Ok(Self::solve(room, budget)?.map(|solution| solution.0.len()))
    }
}
