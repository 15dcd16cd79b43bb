//! Judges answers to mazes.

use super::shrink::{self, Edit};
use super::{Maze, Mazes};
use crate::contest::Judge;
use crate::corpus::Profile;
use crate::engine::{Effort, Halt};
use crate::harness::{Mismatch, Transcript};
use crate::puzzle::Puzzle;

impl Judge for Mazes {
    type Expected = bool;
    type Edit = Edit;

    fn expect(maze: &mut Maze, effort: &mut Effort) -> Result<bool, Halt> {
        Self::solve(maze, effort)
    }

    fn judge(expected: &bool, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(expected, number)
    }

    fn batch_size(profile: Profile) -> u64 {
        if profile == Profile::Hard { 6 } else { 16 }
    }

    fn edits(maze: &Maze) -> Vec<Edit> {
        shrink::edits(maze)
    }

    fn apply(maze: &Maze, edit: &Edit) -> Option<Maze> {
        shrink::apply(maze, edit)
    }
}
