//! The sizes that mazes come in, and which mazes are alike.

use std::ops::RangeInclusive;

use super::model::Maze;
use super::point::{MAX_DIMENSIONS, Point};
use super::puzzle::Mazes;
use crate::puzzle::{Measure, Size, stable_digest};

/// Each path once, as its two points in one number, in order.
fn distinct_paths(maze: &Maze) -> Vec<u128> {
    let mut paths: Vec<_> = maze
        .paths
        .iter()
        .map(|[a, b]| (u128::from(a.0.min(b.0)) << 64) | u128::from(a.0.max(b.0)))
        .collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

impl Measure for Mazes {
    const MAIN_SIZE: Size = Size::Paths;
    const DEPTH: Size = Size::Route;
    const SIZES: &[(Size, RangeInclusive<usize>)] = &[
        (Size::Dimensions, 1..=MAX_DIMENSIONS),
        (Size::Paths, 0..=usize::MAX),
        (Size::Route, 0..=usize::MAX),
    ];

    fn write_identity(maze: &Maze, out: &mut Vec<u8>) {
        out.extend_from_slice(bytemuck::cast_slice(&[
            maze.dimensions as u64,
            maze.start.0,
            maze.end.0,
        ]));
        out.extend_from_slice(bytemuck::cast_slice(&distinct_paths(maze)));
    }

    /// No mirroring, turning or shifting changes how far a point is from the two ends, so only that
    /// goes into the digest.
    fn group(maze: &Maze) -> u64 {
        let from_ends = |point: u64| {
            u16::from_be_bytes([maze.start, maze.end].map(|end| end.steps_to(Point(point))))
        };
        let key =
            |one: u16, other: u16| (u32::from(one.min(other)) << 16) | u32::from(one.max(other));
        let paths = distinct_paths(maze)
            .into_iter()
            .map(|path| (from_ends(path as u64), from_ends((path >> 64) as u64)));
        let (mut outline, mut swapped): (Vec<_>, Vec<_>) = paths
            .map(|(from, to)| (key(from, to), key(from.swap_bytes(), to.swap_bytes())))
            .unzip();
        // The outline that sorts first is kept. Its least key nearly always tells which that is.
        let order = outline.iter().min().cmp(&swapped.iter().min());
        if order.is_le() {
            outline.sort_unstable();
        }
        if order.is_ge() {
            swapped.sort_unstable();
        }
        let least =
            if order.is_lt() || order.is_eq() && outline <= swapped { outline } else { swapped };
        let mut bytes = vec![maze.dimensions as u8, maze.start.steps_to(maze.end)];
        bytes.extend(least.into_iter().flat_map(u32::to_be_bytes));
        stable_digest(&bytes)
    }
}
