//! A set of squares as a byte for each row and each column, so that one vector holds it.
//!
//! Rows are lines 0 to 7, and columns are lines 8 to 15. A square is where two lines cross, and
//! each of the two has a bit for the other, at that line's number modulo 8.

use wide::u8x16;

use crate::mari::room::{HEIGHT, WIDTH, square};
use crate::sys::bits;

pub(super) const FIRST_COLUMN: u8 = 8;

static SINGLE: [[u8; 16]; 64] = {
    let mut table = [[0; 16]; 64];
    let mut index = 0;
    while index < HEIGHT * WIDTH {
        let row = index / WIDTH;
        let column = index % WIDTH;
        table[square(row, column) as usize][row] = 1 << column;
        table[square(row, column) as usize][FIRST_COLUMN as usize + column] = 1 << row;
        index += 1;
    }
    table
};

#[inline]
pub(super) fn lines_of(squares: u64) -> u8x16 {
    bits(squares)
        .fold(u8x16::splat(0), |all, square| all | u8x16::from_array(SINGLE[square as usize]))
}
