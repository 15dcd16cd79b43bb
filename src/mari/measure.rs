//! The sizes that rooms come in, and which rooms are alike.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use super::op::{MAX_INSTRUCTIONS, Op, Ops, write_ops};
use super::puzzle::Mari;
use super::room::{HEIGHT, Room, WIDTH};
use crate::puzzle::{Measure, Size, stable_digest};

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

    fn group(room: &Room) -> u64 {
        // A mirror swaps left and right, so the name tells neither apart, nor where the robot
        // faces.
        let unhanded = |&op: &Op| match op {
            Op::Tr => Op::Tl,
            Op::Zr => Op::Zl,
            other => other,
        };
        let mut instructions: Ops = room.instructions.iter().map(unhanded).collect();
        instructions.sort_unstable();
        let mut bytes = Vec::with_capacity(160);
        write_ops(&instructions, &mut bytes);
        bytes.pop();

        let rows: [_; HEIGHT] = std::array::from_fn(|row| {
            room.row(row).map(|tile| if tile.is_ascii_digit() { b'0' } else { tile })
        });
        let least = (0..8).map(|symmetry| outline(&rows, symmetry)).min().unwrap_or_default();
        bytes.extend_from_slice(least.as_flattened());
        stable_digest(&bytes)
    }
}

/// The row, the column and the tile of each square that is no wall, in reading order and counted
/// from the first.
///
/// Bit 0 of `symmetry` mirrors the rows and bit 1 the columns, after bit 2 has swapped the two.
fn outline(rows: &[[u8; WIDTH]; HEIGHT], symmetry: u8) -> ArrayVec<[u8; 3], { HEIGHT * WIDTH }> {
    let is_swapped = symmetry & 4 != 0;
    let (height, width) = if is_swapped { (WIDTH, HEIGHT) } else { (HEIGHT, WIDTH) };
    let mut squares = ArrayVec::<[u8; 3], _>::new();
    for row in 0..height {
        for column in 0..width {
            let across = if symmetry & 1 == 0 { row } else { height - 1 - row };
            let along = if symmetry & 2 == 0 { column } else { width - 1 - column };
            let tile = if is_swapped { rows[along][across] } else { rows[across][along] };
            if tile != b'#' {
                squares.push([row as u8, column as u8, tile]);
            }
        }
    }
    let [top, left, _] = squares[0];
    for [row, column, _] in &mut squares {
        *row -= top;
        *column = column.wrapping_sub(left);
    }
    squares
}
