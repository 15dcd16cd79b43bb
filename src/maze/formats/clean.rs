//! The fast path for paths: a clean line has a fixed width, so it is checked and packed as whole words.

use bytemuck::cast;
use wide::{u8x16, u64x2};

use crate::maze::point::{Path, Point};
use crate::sys::prefetch;
use crate::text::Cursor;

/// `0 0 0 0 `, little-endian.
const ZEROS: u64 = 0x2030_2030_2030_2030;
/// The most that each byte may be, once [`ZEROS`] is taken out.
const NINES: u64 = 0x0009_0009_0009_0009;
/// Bytes that one line's loads may touch.
const REACH: usize = 48;
/// The processor's own prefetching stops at each page and whenever a maze is solved, so the parser helps.
const LOOKAHEAD: usize = 4096;

/// Checks and packs both points at once, one in each half of a vector, eight bytes of text at a time.
#[inline(always)]
fn read_line<const DIMENSIONS: usize, const CRLF: bool>(line: &[u8; REACH]) -> Option<Path> {
    let word = |at: usize| u64::from_le_bytes(*line[at..].first_chunk().expect("within REACH"));
    let (mut packed, mut excess) = (u64x2::splat(0), u8x16::splat(0));
    for index in 0..DIMENSIONS.div_ceil(4) {
        let digits = (DIMENSIONS - 4 * index).min(4);
        let is_last = 4 * (index + 1) >= DIMENSIONS;
        let line_end = if is_last {
            u64::from(if CRLF { b'\r' } else { b'\n' } ^ b' ') << (16 * digits - 8)
        } else {
            0
        };
        let words = u64x2::from_array([word(8 * index), word(2 * DIMENSIONS + 8 * index)]);
        // This leaves a digit's value, and 0 for the right separator.
        let values = (words ^ u64x2::from_array([ZEROS, ZEROS ^ line_end]))
            & u64x2::splat(u64::MAX >> (64 - 16 * digits));
        excess |= cast::<_, u8x16>(values).saturating_sub(cast(u64x2::splat(NINES)));
        packed |= values << (4 * index as u32);
    }
    let is_clean =
        excess.simd_eq(u8x16::splat(0)).all() && (!CRLF || line[4 * DIMENSIONS] == b'\n');
    is_clean.then(|| packed.to_array().map(Point))
}

fn read_run<const DIMENSIONS: usize, const CRLF: bool>(cursor: &mut Cursor, paths: &mut Vec<Path>) {
    let width = 4 * DIMENSIONS + usize::from(CRLF);
    // As a local, the list keeps its length in a register.
    let (mut rest, mut list) = (cursor.rest(), std::mem::take(paths));
    let before = list.len();
    while let Some(line) = rest.first_chunk()
        && let Some(path) = read_line::<DIMENSIONS, CRLF>(line)
        && path[0].is_adjacent(path[1])
    {
        prefetch(rest.as_ptr().wrapping_add(LOOKAHEAD));
        list.push(path);
        rest = &rest[width..];
    }
    *paths = list;
    let lines = paths.len() - before;
    cursor.advance(lines * width, lines);
}

fn read_one<const DIMENSIONS: usize, const CRLF: bool>(cursor: &mut Cursor) -> Option<Path> {
    let pair = read_line::<DIMENSIONS, CRLF>(cursor.rest().first_chunk()?)?;
    cursor.advance(4 * DIMENSIONS + usize::from(CRLF), 1);
    Some(pair)
}

/// The readers for one width of line.
pub(super) struct CleanReader {
    /// Reads paths up to the first line that is not a clean path between neighbours.
    pub paths: fn(&mut Cursor, &mut Vec<Path>),
    /// Reads one clean line of any two points.
    pub pair: fn(&mut Cursor) -> Option<Path>,
}

impl CleanReader {
    /// The readers that suit the cursor's next line.
    #[inline]
    pub fn for_line(cursor: &Cursor, dimensions: usize) -> &'static Self {
        macro_rules! table {
            ($($n:literal)*) => {
                [$([
                    CleanReader { paths: read_run::<$n, false>, pair: read_one::<$n, false> },
                    CleanReader { paths: read_run::<$n, true>, pair: read_one::<$n, true> },
                ]),*]
            };
        }
        static READERS: [[CleanReader; 2]; 10] = table!(1 2 3 4 5 6 7 8 9 10);
        let is_crlf = !cursor.strict && cursor.rest().get(4 * dimensions - 1) == Some(&b'\r');
        &READERS[dimensions - 1][usize::from(is_crlf)]
    }
}
