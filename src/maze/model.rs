//! A maze: its two ends and its paths.

use super::components::Components;
use super::point::Point;

pub(crate) type Path = [Point; 2];

/// Listed paths beyond this many are boiled down, unless their detail is needed.
const MOST_LISTED: usize = 1 << 18;

/// An N-Credible maze of 1 to 10 dimensions.
///
/// Parse one from the judge's format; the final 0 may be left out.
#[derive(Clone, Debug)]
pub struct Maze {
    pub(crate) dimensions: usize,
    pub(crate) start: Point,
    pub(crate) end: Point,
    pub(crate) paths: Vec<Path>,
    /// In a giant maze, what the paths that are no longer listed have connected.
    pub(super) merged: Option<Box<Components>>,
}

impl Maze {
    pub(crate) fn new(dimensions: usize, [start, end]: Path, paths: Vec<Path>) -> Self {
        Self { dimensions, start, end, paths, merged: None }
    }

    /// Adds paths from a later chunk. Memory then follows the number of points, not of paths.
    pub(super) fn extend(&mut self, paths: &[Path], keep_listed: bool) {
        if !keep_listed && self.merged.is_none() && self.paths.len() + paths.len() > MOST_LISTED {
            self.merged.insert(Box::default()).connect(&std::mem::take(&mut self.paths));
        }
        match &mut self.merged {
            Some(components) => components.connect(paths),
            None => self.paths.extend_from_slice(paths),
        }
    }
}
