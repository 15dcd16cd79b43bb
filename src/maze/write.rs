//! Writes mazes in the judge's format.

use super::model::Maze;
use super::point::{MAX_DIMENSIONS, Path};
use crate::text::push_number;

/// Appends a line of two points.
pub(super) fn write_pair(pair: Path, dimensions: usize, out: &mut Vec<u8>) {
    // The reverse of packing: each nibble of the 16-bit lanes gives eight bytes of text.
    let mut line = [0; 2 * MAX_DIMENSIONS + 24];
    for (point, start) in pair.into_iter().zip([0, 2 * dimensions]) {
        for word in 0..3 {
            let text = point.0 >> (4 * word) & 0x000F_000F_000F_000F | 0x2030_2030_2030_2030;
            line[start + 8 * word..][..8].copy_from_slice(&text.to_le_bytes());
        }
    }
    let end = out.len() + 4 * dimensions;
    out.extend_from_slice(&line);
    out.truncate(end);
    out[end - 1] = b'\n';
}

pub(super) fn write_maze(maze: &Maze, out: &mut Vec<u8>) {
    out.reserve((maze.paths.len() + 1) * 4 * maze.dimensions + 64);
    push_number(out, maze.dimensions as u64);
    out.push(b'\n');
    write_pair([maze.start, maze.end], maze.dimensions, out);
    maze.paths.iter().for_each(|&path| write_pair(path, maze.dimensions, out));
    out.extend_from_slice(b"-1\n");
}
