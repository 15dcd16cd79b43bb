//! A maze: its two ends and its paths.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::point::{Path, Point};
use super::solve::components::{Components, PATHS_PER_ROUND};
use crate::parallel::{Budget, SolveError};

/// An N-Credible maze of 1 to 10 dimensions.
///
/// Parse one from the judge's format; the final 0 may be left out.
#[derive(Clone, Debug)]
pub struct Maze {
    pub(crate) dimensions: usize,
    pub(crate) start: Point,
    pub(crate) end: Point,
    pub(crate) paths: Vec<Path>,
    /// In a giant maze inside the engine: the components of the paths that are no longer listed.
    /// Such a maze is never cloned, compared or hashed.
    merged: Option<Arc<Components>>,
}

impl Maze {
    pub(crate) fn from_points(dimensions: usize, [start, end]: Path, paths: Vec<Path>) -> Self {
        Self { dimensions, start, end, paths, merged: None }
    }

    /// Adds paths from a later chunk. Unless they must stay listed, memory follows the number of
    /// points.
    pub(super) fn extend(
        &mut self,
        paths: &[Path],
        keep_listed: bool,
        budget: &mut Budget,
    ) -> Result<(), SolveError> {
        if !keep_listed && self.paths.len() + paths.len() > PATHS_PER_ROUND {
            let mut components = self.take_merged().map_or_else(Components::new, Ok)?;
            components.connect(&self.paths, budget)?;
            self.merged = Some(Arc::new(components));
            self.paths.clear();
        }
        self.paths.extend_from_slice(paths);
        Ok(())
    }

    pub(super) fn take_merged(&mut self) -> Option<Components> {
        self.merged.take().map(|merged| Arc::into_inner(merged).expect("never cloned"))
    }

    fn fields(&self) -> (usize, Point, Point, &[Path]) {
        (self.dimensions, self.start, self.end, &self.paths)
    }
}

/// Two mazes are equal if they have the same ends and list the same paths in the same order.
impl PartialEq for Maze {
    fn eq(&self, other: &Self) -> bool {
        self.fields() == other.fields()
    }
}

impl Eq for Maze {}

impl Hash for Maze {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fields().hash(state);
    }
}
