//! A point as one `u64`, laid out so that its text packs with three loads and no loop.
//!
//! Eight bytes of clean text, `3 1 4 1 `, hold four digits, one in each 16-bit lane. The next eight
//! go in one nibble higher, and the last four one higher again:
//!
//! ```text
//! lane         3      2      1      0
//! axes       ..73   ..62   .951   .840
//! ```

pub(super) const MAX_DIMENSIONS: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Point(pub(super) u64);

const fn shift(axis: usize) -> usize {
    16 * (axis % 4) + 4 * (axis / 4)
}

impl Point {
    pub fn get(self, axis: usize) -> u8 {
        ((self.0 >> shift(axis)) & 15) as u8
    }

    pub fn with(self, axis: usize, digit: u8) -> Self {
        Self((self.0 & !(15 << shift(axis))) | (u64::from(digit) << shift(axis)))
    }

    pub fn from_coordinates(digits: impl IntoIterator<Item = u8>) -> Self {
        digits.into_iter().enumerate().fold(Self(0), |point, (axis, digit)| point.with(axis, digit))
    }

    pub fn coordinates(self, dimensions: usize) -> impl Iterator<Item = u8> + Clone {
        (0..dimensions).map(move |axis| self.get(axis))
    }

    /// Adding 1 to a digit never carries out of its nibble, so neighbours differ by a power of 16.
    #[inline]
    pub fn is_adjacent(self, other: Self) -> bool {
        let difference = self.0.abs_diff(other.0);
        (difference & difference.wrapping_sub(1) == 0) & (difference & 0x1111_1111_1111_1111 != 0)
    }

    /// The steps between two points if every path were there.
    #[inline]
    pub(super) fn steps_to(self, other: Self) -> u8 {
        // With a digit in each byte, this is one vector instruction.
        let digits = |point: Self| {
            bytemuck::cast::<_, [u8; 16]>(
                [point.0, point.0 >> 4].map(|digits| digits & 0x0F0F_0F0F_0F0F_0F0F),
            )
        };
        digits(self)
            .into_iter()
            .zip(digits(other))
            .map(|(one, other)| u32::from(one.abs_diff(other)))
            .sum::<u32>() as u8
    }

    /// The point in 34 bits: each lane's digits as a decimal number.
    #[inline]
    pub(super) fn compact(self) -> u64 {
        const DIGITS: u64 = 0x000F_000F_000F_000F;
        let lanes =
            (self.0 & DIGITS) + ((self.0 >> 4) & DIGITS) * 10 + ((self.0 >> 8) & DIGITS) * 100;
        // The first two lanes hold three digits each, and the other two hold two.
        let first = lanes & 0x3FF;
        let second = (lanes >> 16) & 0x3FF;
        let third = (lanes >> 32) & 0x7F;
        let fourth = (lanes >> 48) & 0x7F;
        first | (second << 10) | (third << 20) | (fourth << 27)
    }
}

/// An odd multiplier for hashing points, drawn anew by each process so that no input can aim at it.
pub(super) fn hash_multiplier() -> u64 {
    static MULTIPLIER: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
    *MULTIPLIER.get_or_init(|| ahash::RandomState::new().hash_one(0u8) | 1)
}

/// A hash whose high bits are good. One product alone would leave a lattice of points in a lattice
/// of slots, and for some multipliers a crowded one.
#[inline]
pub(super) fn hash(key: u64, multiplier: u64) -> u64 {
    let mixed = key.wrapping_mul(multiplier);
    (mixed ^ (mixed >> 32)).wrapping_mul(multiplier)
}

/// A path, as its two points.
pub(crate) type Path = [Point; 2];
