//! A maze: its two ends and its paths.

use std::sync::Arc;

use super::components::{Components, PATHS_A_ROUND};
use super::point::Point;
use crate::engine::Workers;

pub(crate) type Path = [Point; 2];

/// An N-Credible maze of 1 to 10 dimensions.
///
/// Parse one from the judge's format; the final 0 may be left out.
#[derive(Clone, Debug)]
pub struct Maze {
    pub(crate) dimensions: usize,
    pub(crate) start: Point,
    pub(crate) end: Point,
    pub(crate) paths: Vec<Path>,
    /// In a giant maze on its way through the engine, what the paths no longer listed have connected.
    /// Such a maze is never cloned.
    merged: Option<Arc<Components>>,
}

impl Maze {
    pub(crate) fn new(dimensions: usize, [start, end]: Path, paths: Vec<Path>) -> Self {
        Self { dimensions, start, end, paths, merged: None }
    }

    /// Adds paths from a later chunk. Unless they must stay listed, memory follows the number of points.
    pub(super) fn extend(&mut self, paths: &[Path], keep_listed: bool, workers: &Workers) {
        if !keep_listed && self.paths.len() + paths.len() > PATHS_A_ROUND {
            let components = self.merged.get_or_insert_default();
            Arc::get_mut(components).expect("never cloned").connect(&self.paths, workers);
            self.paths.clear();
        }
        self.paths.extend_from_slice(paths);
    }

    pub(super) fn is_wholly_listed(&self) -> bool {
        self.merged.is_none()
    }

    /// What all the paths connect.
    pub(super) fn take_components(&mut self, workers: &Workers) -> Components {
        let mut components = self
            .merged
            .take()
            .map_or_else(Components::default, |merged| Arc::into_inner(merged).expect("never cloned"));
        components.connect(&self.paths, workers);
        components
    }
}
