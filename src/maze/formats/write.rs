//! Writes mazes in the judge's format.

use crate::maze::model::Maze;
use crate::maze::point::{MAX_DIMENSIONS, Path, Point};
use crate::text::push_number;

const POINT_BYTES: usize = 24;

/// Twelve coordinates, each with a `separator` behind it. This is the reverse of packing: each
/// nibble of the 16-bit lanes gives eight bytes of text.
#[inline]
fn point_text(point: Point, separator: u8) -> [u8; POINT_BYTES] {
    let zeros = u64::from(u16::from_le_bytes([b'0', separator])) * 0x0001_0001_0001_0001;
    bytemuck::cast(
        [0, 4, 8].map(|shift| (((point.0 >> shift) & 0x000F_000F_000F_000F) | zeros).to_le_bytes()),
    )
}

/// Appends a line for each pair of points. What a point's text has too much, the next one
/// overwrites.
pub(super) fn write_pairs(pairs: &[Path], dimensions: usize, out: &mut Vec<u8>) {
    let start = out.len();
    let end = out.len() + 4 * dimensions * pairs.len();
    out.resize(end + 2 * POINT_BYTES, 0);
    let mut rest = &mut out[start..];
    for &[from, to] in pairs {
        rest[..POINT_BYTES].copy_from_slice(&point_text(from, b' '));
        rest[2 * dimensions..][..POINT_BYTES].copy_from_slice(&point_text(to, b' '));
        rest[4 * dimensions - 1] = b'\n';
        rest = &mut rest[4 * dimensions..];
    }
    out.truncate(end);
}

#[inline]
pub(crate) fn write_json_point(point: Point, dimensions: usize, out: &mut Vec<u8>) {
    out.push(b'[');
    let end = out.len() + 2 * dimensions;
    out.extend_from_slice(&point_text(point, b','));
    out.truncate(end);
    out[end - 1] = b']';
}

/// Appends a point as people read it: `(3, 1, 4)`.
#[inline]
pub(crate) fn write_named_point(point: Point, dimensions: usize, out: &mut Vec<u8>) {
    let mut text = *b"(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0";
    let digits = point_text(point, b' ');
    for axis in 0..MAX_DIMENSIONS {
        text[1 + 3 * axis] = digits[2 * axis];
    }
    let end = out.len() + 3 * dimensions;
    out.extend_from_slice(&text);
    out.truncate(end);
    out[end - 1] = b')';
}

pub(crate) fn write_maze(maze: &Maze, out: &mut Vec<u8>) {
    out.reserve((maze.paths.len() + 1) * 4 * maze.dimensions + 64);
    push_number(out, maze.dimensions as u64);
    out.push(b'\n');
    write_pairs(&[[maze.start, maze.end]], maze.dimensions, out);
    write_pairs(&maze.paths, maze.dimensions, out);
    out.extend_from_slice(b"-1\n");
}
