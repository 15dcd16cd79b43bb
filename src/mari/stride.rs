//! An upper bound on the squares that the robot can walk in its remaining sets.

use super::room::Op;

/// How many `p1`, `p2` and `x2` some instructions have, a byte each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Movers(u32);

impl Movers {
    #[inline]
    pub fn of(op: Op) -> Self {
        Self([0, 0, 1, 1 << 8, 0, 0, 0, 1 << 16, 0, 0][op as usize])
    }

    #[inline]
    pub fn plus(self, op: Op) -> Self {
        Self(self.0 + Self::of(op).0)
    }

    #[inline]
    pub fn minus(self, op: Op) -> Self {
        Self(self.0 - Self::of(op).0)
    }

    #[inline]
    fn counts(self) -> [u32; 3] {
        [self.0 & 0xFF, self.0 >> 8 & 0xFF, self.0 >> 16]
    }
}

/// The most squares in one run. Eight in a line would leave the room, so no instruction walks more than
/// four: a `p2` gains two from one `x2`, and a `p1` gains one from one and three from two.
#[inline]
fn longest_run(singles: u32, doubles: u32, doublings: u32) -> u32 {
    let on_doubles = doublings.min(doubles);
    let on_singles = (doublings - on_doubles).min(2 * singles);
    singles + 2 * doubles + 2 * on_doubles + 3 * on_singles / 2
}

/// The most squares in `sets` more sets, if each set has the best that it could have gained from `spare`.
pub(super) fn most_steps(running: Movers, spare: Movers, sets: u32) -> u32 {
    let ([singles, doubles, doublings], [spare_singles, spare_doubles, spare_doublings]) =
        (running.counts(), spare.counts());
    let best_set = |added: u32| {
        let with_doublings = |more_doublings: u32| {
            let more_doubles = spare_doubles.min(added - more_doublings);
            let more_singles = spare_singles.min(added - more_doublings - more_doubles);
            longest_run(singles + more_singles, doubles + more_doubles, doublings + more_doublings)
        };
        (0..spare_doublings.min(added) + 1).map(with_doublings).max().unwrap_or(0)
    };
    (1..sets + 1).map(best_set).sum()
}
