//! The instructions, and lists and sets of them.

use arrayvec::ArrayVec;

use crate::sys::bits;

pub(super) const MAX_INSTRUCTIONS: usize = 10;

/// An instruction. The order is that of the names, which decides between equally short solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Op {
    /// Ends the run of the set.
    Bk,
    /// Does nothing, and must be last.
    Nop,
    /// Takes one step.
    P1,
    /// Takes two steps.
    P2,
    /// Turns left.
    Tl,
    /// Turns right.
    Tr,
    /// Slides the door.
    Uk,
    /// Runs the next instruction twice.
    X2,
    /// Turns left, then right the next time, and so on.
    Zl,
    /// Turns right, then left the next time, and so on.
    Zr,
}

impl Op {
    pub(crate) const ALL: [Self; 10] = [
        Self::Bk,
        Self::Nop,
        Self::P1,
        Self::P2,
        Self::Tl,
        Self::Tr,
        Self::Uk,
        Self::X2,
        Self::Zl,
        Self::Zr,
    ];

    /// Its name in a room's text.
    pub fn name(self) -> &'static str {
        ["bk", "nop", "p1", "p2", "tl", "tr", "uk", "x2", "zl", "zr"][self as usize]
    }

    pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|op| op.name().as_bytes().eq_ignore_ascii_case(name))
    }

    /// The instruction whose number is in the lowest four bits.
    #[inline]
    pub(crate) fn from_nibble(bits: u64) -> Self {
        static BY_NIBBLE: [Op; 16] = {
            let mut table = [Op::Bk; 16];
            table.first_chunk_mut::<10>().expect("ten of sixteen").copy_from_slice(&Op::ALL);
            table
        };
        BY_NIBBLE[bits as usize % 16]
    }

    pub(crate) fn alternates(self) -> bool {
        matches!(self, Self::Zl | Self::Zr)
    }
}

/// Instructions in no order and without repeats, a bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OpSet(u16);

impl OpSet {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn of(ops: &[Op]) -> Self {
        Self(ops.iter().fold(0, |all, &op| all | (1 << op as u16)))
    }

    #[inline]
    pub fn contains(self, op: Op) -> bool {
        (self.0 >> op as u16) & 1 == 1
    }

    #[inline]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The instructions' numbers, a nibble each from the lowest on.
    #[inline]
    pub fn nibbles(self) -> u64 {
        static LISTS: [u64; 1 << Op::ALL.len()] = {
            let mut lists = [0; _];
            let mut set = 1usize;
            while set < 1 << Op::ALL.len() {
                lists[set] = (lists[set & (set - 1)] << 4) | set.trailing_zeros() as u64;
                set += 1;
            }
            lists
        };
        LISTS[usize::from(self.0) % LISTS.len()]
    }

    /// This set or the empty one, with no branch.
    #[inline]
    pub fn only_if(self, condition: bool) -> Self {
        std::hint::select_unpredictable(condition, self, Self::EMPTY)
    }

    /// In the order of their names.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Op> {
        bits(self.0.into()).map(|index| Op::from_nibble(index.into()))
    }
}

impl std::ops::BitAnd for OpSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl std::ops::BitOr for OpSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for OpSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Instructions in order: a room's list, or one set of a solution.
pub(crate) type Ops = ArrayVec<Op, MAX_INSTRUCTIONS>;

/// Appends the names with spaces between them, and a line end.
pub(super) fn write_ops(ops: &[Op], out: &mut Vec<u8>) {
    for op in ops {
        out.extend_from_slice(op.name().as_bytes());
        out.push(b' ');
    }
    out.pop();
    out.push(b'\n');
}
