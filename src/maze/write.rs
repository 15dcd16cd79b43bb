//! Writes mazes in the judge's format.

use super::model::Maze;
use super::point::{Path, Point};
use crate::text::push_number;

/// Appends each coordinate with a `separator` behind it, but `last` behind the last one.
#[inline]
fn write_point(point: Point, dimensions: usize, separator: u8, last: u8, out: &mut Vec<u8>) {
    // The reverse of packing: each nibble of the 16-bit lanes gives eight bytes of text.
    let zeros = u64::from(u16::from_le_bytes([b'0', separator])) * 0x0001_0001_0001_0001;
    let words = [0, 4, 8].map(|shift| (point.0 >> shift & 0x000F_000F_000F_000F | zeros).to_le_bytes());
    let end = out.len() + 2 * dimensions;
    out.extend_from_slice(words.as_flattened());
    out.truncate(end);
    out[end - 1] = last;
}

/// Appends a line of two points.
#[inline]
pub(super) fn write_pair([from, to]: Path, dimensions: usize, out: &mut Vec<u8>) {
    write_point(from, dimensions, b' ', b' ', out);
    write_point(to, dimensions, b' ', b'\n', out);
}

#[inline]
pub(super) fn write_json_point(point: Point, dimensions: usize, out: &mut Vec<u8>) {
    out.push(b'[');
    write_point(point, dimensions, b',', b']', out);
}

pub(super) fn write_maze(maze: &Maze, out: &mut Vec<u8>) {
    out.reserve((maze.paths.len() + 1) * 4 * maze.dimensions + 64);
    push_number(out, maze.dimensions as u64);
    out.push(b'\n');
    write_pair([maze.start, maze.end], maze.dimensions, out);
    maze.paths.iter().for_each(|&path| write_pair(path, maze.dimensions, out));
    out.extend_from_slice(b"-1\n");
}
