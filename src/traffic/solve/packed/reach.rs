//! What can be told about a board with no search, for all its vehicles at once.

use super::board::{ALL_SQUARES, EAST, Packed, SOUTH, covered};

/// Slides each vehicle one square toward higher bits, if the square ahead is `free`.
#[inline]
fn step_up<const STEP: u32>(links: u64, free: u64) -> u64 {
    let front_links = links & !(links >> STEP) & (free >> (2 * STEP));
    let moving = front_links | ((front_links >> STEP) & links);
    (links ^ moving) | (moving << STEP)
}

/// Slides each vehicle one square toward lower bits, if the square behind is `free`.
#[inline]
fn step_down<const STEP: u32>(links: u64, free: u64) -> u64 {
    let back_links = links & !(links << STEP) & (free << STEP);
    let moving = back_links | ((back_links << STEP) & links);
    (links ^ moving) | (moving >> STEP)
}

/// The vehicles of one axis, pushed as far as they can ever go each way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extremes<const STEP: u32> {
    /// Links, with every vehicle at its lowest position.
    pub low: u64,
    pub high: u64,
    /// Squares that a vehicle covers at both its extremes, and so always.
    pinned: u64,
}

impl<const STEP: u32> Extremes<STEP> {
    fn new(links: u64) -> Self {
        Self { low: links, high: links, pinned: covered::<STEP>(links) }
    }

    #[inline]
    fn widened(self, open: u64) -> Self {
        let low = step_down::<STEP>(self.low, open & !covered::<STEP>(self.low));
        let high = step_up::<STEP>(self.high, open & !covered::<STEP>(self.high));
        // A square left in this step is entered by a follower in the next at the earliest.
        Self { low, high, pinned: self.pinned & covered::<STEP>(low) & covered::<STEP>(high) }
    }
}

/// A range for every vehicle that no sequence of moves can take it out of.
///
/// The ranges start as the vehicles stand, and grow against walls and pinned squares alone, until
/// they stop. By induction on the moves, no vehicle is ever the first to leave its range: the
/// square that it would enter is pinned by a vehicle that is still within its own.
pub(crate) struct Reach {
    pub horizontal: Extremes<EAST>,
    pub vertical: Extremes<SOUTH>,
}

impl Reach {
    /// `None` proves the board trapped: a square of the way out is always covered.
    #[inline]
    pub fn of(board: &Packed) -> Option<Self> {
        let floor = ALL_SQUARES & !board.walls;
        let mut horizontal = Extremes::new(board.east_links);
        let mut vertical = Extremes::new(board.south_links);
        loop {
            let before = (horizontal, vertical);
            // Two rounds a test: a wasted round is cheaper than a mispredicted branch.
            for _ in 0..2 {
                horizontal = horizontal.widened(floor & !vertical.pinned);
                vertical = vertical.widened(floor & !horizontal.pinned);
            }
            if before == (horizontal, vertical) {
                return (vertical.pinned & board.way_out() == 0)
                    .then_some(Self { horizontal, vertical });
            }
        }
    }
}

/// The number of vehicles in the way out, if each can leave it in one slide. That is then the
/// fewest slides: each of them must move, and they cannot hinder one another, as each has its own
/// column.
#[inline]
pub(crate) fn blockers_if_all_can_leave(board: &Packed) -> Option<u32> {
    let way = board.way_out();
    let links = board.south_links;
    let vertical = covered::<SOUTH>(links);
    let free = ALL_SQUARES & !(board.walls | vertical | covered::<EAST>(board.east_links));
    let blocked = way & vertical;

    // Grow the blocked squares into whole vertical vehicles.
    let touching = links & (blocked | (blocked >> SOUTH));
    let own_links = links & (touching | (touching << SOUTH) | (touching >> SOUTH));
    let open = free | covered::<SOUTH>(own_links);
    let trucks = own_links & (own_links >> SOUTH);
    let is_car = !(trucks | (trucks << SOUTH) | (trucks << (2 * SOUTH)));
    let north = (open << SOUTH) & (open << (2 * SOUTH)) & ((open << (3 * SOUTH)) | is_car);
    let south = (open >> SOUTH) & (open >> (2 * SOUTH)) & ((open >> (3 * SOUTH)) | is_car);
    (blocked & !(north | south) == 0).then(|| blocked.count_ones())
}
