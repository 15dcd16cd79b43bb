//! Decides a maze by the method that suits its size.

use super::chains::MAX_PATHS;
use super::components::Components;
use super::flood;
use crate::maze::model::Maze;
use crate::maze::point::hash_multiplier;
use crate::parallel::{Budget, SolveError};

impl Maze {
    /// Whether the paths join the two ends. All paths must be listed.
    pub(crate) fn is_connected(&self, budget: &mut Budget) -> Result<bool, SolveError> {
        if self.start == self.end {
            Ok(true)
        } else if self.paths.len() <= MAX_PATHS {
            budget.states += self.paths.len() as u64;
            Ok(flood::connects(self, hash_multiplier()))
        } else {
            self.is_connected_with(Components::new()?, budget)
        }
    }

    /// The same for a maze whose earlier paths may have been merged. It uses those up.
    pub(crate) fn connects(&mut self, budget: &mut Budget) -> Result<bool, SolveError> {
        match self.take_merged() {
            Some(merged) if self.start != self.end => self.is_connected_with(merged, budget),
            _ => self.is_connected(budget),
        }
    }

    fn is_connected_with(
        &self,
        mut components: Components,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        components.connect(&self.paths, budget)?;
        budget.states += components.paths_seen;
        Ok(components.are_connected(self.start, self.end))
    }
}
