//! The fast path for paths. Lines that are spelled alike have one width, so they are checked and
//! packed eight bytes at a time.

use bytemuck::cast;
use wide::{u8x16, u64x2};

use crate::maze::point::{MAX_DIMENSIONS, Path, Point};
use crate::sys::prefetch;
use crate::text::{Cursor, LineEnd, is_usual_separator};

/// The most that each byte may be, once [`Spelling::zeros`] is taken out.
const NINES: u64 = 0x0009_0009_0009_0009;
/// Bytes that one line's loads may touch.
const REACH: usize = 48;
/// The processor's own prefetching stops at each page and whenever a maze is solved, so the parser
/// asks for the bytes this far ahead.
const LOOKAHEAD: usize = 4096;

/// How a line of digits is spelled.
#[derive(Clone, Copy)]
struct Spelling {
    separator: u8,
    line_end: LineEnd,
}

impl Spelling {
    /// The spelling of the line at the cursor, if that may be a clean pair of points.
    #[inline]
    fn at(cursor: &Cursor, dimensions: usize) -> Option<Self> {
        let separator = *cursor.rest().get(1)?;
        if separator != b' ' && (cursor.strict || !is_usual_separator(separator)) {
            return None;
        }
        Some(Self { separator, line_end: cursor.line_end_at(4 * dimensions - 1)? })
    }

    /// Four times a 0 and the separator, the first byte in the lowest place.
    #[inline(always)]
    fn zeros(self) -> u64 {
        0x0001_0001_0001_0001 * u64::from(u16::from_le_bytes([b'0', self.separator]))
    }

    fn width(self, dimensions: usize) -> usize {
        4 * dimensions - 1 + self.line_end.length
    }
}

/// Checks and packs both points at once, one in each half of a vector. Unless `HAS_LONG_END`, the
/// line end is one byte, which is checked with the separators.
#[inline(always)]
fn read_line<const DIMENSIONS: usize, const HAS_LONG_END: bool>(
    line: &[u8; REACH],
    spelling: Spelling,
) -> Option<Path> {
    let word = |at: usize| u64::from_le_bytes(*line[at..].first_chunk().expect("within REACH"));
    let zeros = spelling.zeros();
    let mut packed = u64x2::splat(0);
    let mut excess = u8x16::splat(0);
    for index in 0..DIMENSIONS.div_ceil(4) {
        let digits = (DIMENSIONS - 4 * index).min(4);
        let mut second_zeros = zeros;
        if 4 * (index + 1) >= DIMENSIONS {
            // The line end stands in the place of the last separator.
            let difference = spelling.line_end.first_byte() ^ spelling.separator;
            second_zeros ^= u64::from(difference) << (16 * digits - 8);
        }
        let words = u64x2::from_array([word(8 * index), word(2 * DIMENSIONS + 8 * index)]);
        // This leaves a digit's value, and 0 for the right separator.
        let values = (words ^ u64x2::from_array([zeros, second_zeros]))
            & u64x2::splat(u64::MAX >> (64 - 16 * digits));
        excess |= cast::<_, u8x16>(values).saturating_sub(cast(u64x2::splat(NINES)));
        packed |= values << (4 * index as u32);
    }
    let ends_alike = !HAS_LONG_END || spelling.line_end.mismatch(word(4 * DIMENSIONS - 1)) == 0;
    let is_clean = excess.simd_eq(u8x16::splat(0)).all() && ends_alike;
    is_clean.then(|| packed.to_array().map(Point))
}

/// The end of a text, filled up with zeros for the loads of a line.
#[cold]
fn padded(text: &[u8]) -> [u8; REACH] {
    let mut line = [0; REACH];
    line[..text.len()].copy_from_slice(text);
    line
}

fn read_one<const DIMENSIONS: usize>(text: &[u8], spelling: Spelling) -> Option<Path> {
    match text.first_chunk() {
        Some(line) => read_line::<DIMENSIONS, true>(line, spelling),
        None => read_line::<DIMENSIONS, true>(&padded(text), spelling),
    }
}

/// Appends paths from the start of the text, up to the first line that is not a clean path between
/// neighbours.
fn read_run<const DIMENSIONS: usize, const HAS_LONG_END: bool>(
    mut text: &[u8],
    spelling: Spelling,
    paths: &mut Vec<Path>,
) {
    let width = if HAS_LONG_END { spelling.width(DIMENSIONS) } else { 4 * DIMENSIONS };
    // As a local, the list keeps its length in a register.
    let mut list = std::mem::take(paths);
    while let Some(line) = text.first_chunk()
        && let Some(path) = read_line::<DIMENSIONS, HAS_LONG_END>(line, spelling)
        && path[0].is_adjacent(path[1])
    {
        prefetch(text.as_ptr().wrapping_add(LOOKAHEAD));
        list.push(path);
        text = &text[width..];
    }
    while text.len() < REACH
        && let Some(path) = read_one::<DIMENSIONS>(text, spelling)
        && path[0].is_adjacent(path[1])
    {
        list.push(path);
        text = &text[width..];
    }
    *paths = list;
}

type RunReader = fn(&[u8], Spelling, &mut Vec<Path>);

/// The readers for one number of dimensions.
struct Readers {
    pair: fn(&[u8], Spelling) -> Option<Path>,
    /// For a line end of one byte, and for a longer one.
    runs: [RunReader; 2],
}

impl Readers {
    const fn new<const DIMENSIONS: usize>() -> Self {
        Self {
            pair: read_one::<DIMENSIONS>,
            runs: [read_run::<DIMENSIONS, false>, read_run::<DIMENSIONS, true>],
        }
    }
}

static READERS: [Readers; MAX_DIMENSIONS] = [
    Readers::new::<1>(),
    Readers::new::<2>(),
    Readers::new::<3>(),
    Readers::new::<4>(),
    Readers::new::<5>(),
    Readers::new::<6>(),
    Readers::new::<7>(),
    Readers::new::<8>(),
    Readers::new::<9>(),
    Readers::new::<10>(),
];

/// Reads one clean line of any two points.
#[inline]
pub(super) fn read_pair(cursor: &mut Cursor, dimensions: usize) -> Option<Path> {
    let spelling = Spelling::at(cursor, dimensions)?;
    let pair = (READERS[dimensions - 1].pair)(cursor.rest(), spelling)?;
    cursor.advance(spelling.width(dimensions), 1);
    Some(pair)
}

/// Reads paths between neighbours for as long as they are spelled as the first one is.
#[inline]
pub(super) fn read_paths(cursor: &mut Cursor, dimensions: usize, paths: &mut Vec<Path>) {
    let Some(spelling) = Spelling::at(cursor, dimensions) else { return };
    let before = paths.len();
    let read_run = READERS[dimensions - 1].runs[usize::from(spelling.line_end.length > 1)];
    read_run(cursor.rest(), spelling, paths);
    let lines = paths.len() - before;
    cursor.advance(lines * spelling.width(dimensions), lines);
}
