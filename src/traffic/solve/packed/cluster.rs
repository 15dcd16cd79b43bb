//! Explores a whole cluster: all the positions that moves connect.
//!
//! One search from any position lists the cluster. A second one, from all its goals at once, sorts
//! it by depth. A goal has the own car at the east edge, so a depth above 0 is the judge's number
//! of moves.

use std::cell::RefCell;
use std::ops::Range;

use super::board::{EAST, Packed, covered};
use super::frontier::Frontier;
use super::placements::Placements;
use super::reach::Reach;
use super::seen::Seen;
use super::solver::is_walled_in;
use crate::sys::with_best_instructions;

/// The most vehicles that [`Explorer::load`] takes.
pub(crate) const MAX_VEHICLES: usize = 16;

#[derive(Default)]
pub(crate) struct Explorer {
    pub placements: Placements,
    frontier: Frontier,
    seen: Seen,
    /// Where each level of the last search starts among its nodes, and where the last one ends.
    level_starts: Vec<usize>,
    goals: Vec<u64>,
}

/// Lends this thread's explorer, which is kept for its memory.
pub(crate) fn with_explorer<T>(work: impl FnOnce(&mut Explorer) -> T) -> T {
    thread_local! {
        static EXPLORER: RefCell<Explorer> = RefCell::default();
    }
    EXPLORER.with_borrow_mut(work)
}

impl Explorer {
    /// Sorts a board's cluster by depth, up to `max_depth`. Returns false if the board is trapped.
    pub fn load(&mut self, board: &Packed, max_depth: usize) -> bool {
        let Some(reach) = Reach::of(board) else { return false };
        if is_walled_in(board) {
            return false;
        }
        self.placements.load_to_edge(board, &reach);
        self.flood(self.placements.start);
        if self.goals.is_empty() {
            return false;
        }
        self.sort_by_depth(max_depth);
        true
    }

    /// Lists the cluster of a state, and its goals.
    pub fn flood(&mut self, state: u64) {
        self.search(&[state], false, 0, usize::MAX);
        let at_edge = 1 << self.placements[0].vehicle.ilog2();
        self.goals.clear();
        self.goals.extend(
            self.frontier
                .nodes()
                .iter()
                .map(|node| node.state)
                .filter(|state| state & at_edge != 0),
        );
    }

    /// After [`Explorer::flood`], makes the levels those of the distance to a goal.
    pub fn sort_by_depth(&mut self, max_depth: usize) {
        let goals = std::mem::take(&mut self.goals);
        let size = self.frontier.nodes().len();
        self.search(&goals, true, size - goals.len(), max_depth);
        self.goals = goals;
    }

    /// Sorts by depth all positions from which one of these goals can be reached. Every goal of
    /// those positions' clusters must be listed.
    pub fn search_from_goals(&mut self, goals: &[u64]) {
        self.search(goals, true, 2 * goals.len(), usize::MAX);
    }

    /// For each state of the last search, the index of the root that it was reached from.
    pub fn list_roots(&self, roots: &mut Vec<u32>) {
        roots.clear();
        roots.extend(0..self.level(0).len() as u32);
        self.frontier.nodes()[roots.len()..]
            .iter()
            .for_each(|node| roots.push(roots[node.parent as usize]));
    }

    /// Where the states of a depth stand among [`Explorer::states`].
    pub fn level_range(&self, depth: usize) -> Range<usize> {
        let bound = |depth: usize| self.level_starts[depth.min(self.depth() + 1)];
        bound(depth)..bound(depth + 1)
    }

    pub fn goals(&self) -> &[u64] {
        &self.goals
    }

    /// The states that the last search has met.
    pub fn states(&self) -> impl ExactSizeIterator<Item = u64> {
        self.frontier.nodes().iter().map(|node| node.state)
    }

    /// The last level of the last search.
    pub fn depth(&self) -> usize {
        self.level_starts.len() - 2
    }

    /// The states at a depth. There are none beyond the last level.
    pub fn level(&self, depth: usize) -> impl ExactSizeIterator<Item = u64> {
        self.frontier.nodes()[self.level_range(depth)].iter().map(|node| node.state)
    }

    /// The unlettered board of a state. `fixed` has the vehicles that have no placements, and the
    /// walls.
    #[inline]
    pub fn board(&self, state: u64, fixed: &Packed) -> Packed {
        let (east, south) = self.placements.links(state);
        let own = covered::<EAST>(self.placements.links(state & self.placements[0].vehicle).0);
        Packed::unlettered(east | fixed.east_links, south | fixed.south_links, own, fixed.walls)
    }

    /// What never moves on the board that was loaded.
    pub fn fixed_part(&self, board: &Packed) -> Packed {
        let (east, south) = self.placements.links(self.placements.start);
        Packed::unlettered(board.east_links ^ east, board.south_links ^ south, 0, board.walls)
    }

    /// If the roots are all the goals, most of their moves lead only to one another. Those are not
    /// played, and goals are kept out of the table.
    fn search(&mut self, roots: &[u64], are_goals: bool, expected: usize, max_depth: usize) {
        with_best_instructions(
            #[inline(always)]
            |_| self.search_levels(roots, are_goals, expected, max_depth),
        );
    }

    #[inline(always)]
    fn search_levels(&mut self, roots: &[u64], are_goals: bool, expected: usize, max_depth: usize) {
        const STATES_PER_TURN: usize = 128;
        let Self { placements, frontier, seen, level_starts, .. } = self;
        seen.reset(frontier.slots(), expected + STATES_PER_TURN);
        frontier.clear();
        let own = placements[0].vehicle;
        let mut slots = seen.slots();
        roots.iter().for_each(|&root| {
            frontier.push_root(placements, root, if are_goals { 0 } else { slots.add_root(root) });
        });
        level_starts.clear();
        level_starts.push(0);
        while frontier.width() > 0 {
            level_starts.push(frontier.nodes().len());
            let allowed = match frontier.depth {
                depth if depth as usize == max_depth => return,
                _ if !are_goals => u64::MAX,
                0 => own,
                _ => !(1 << own.ilog2()),
            };
            frontier.examine::<false>(placements, allowed, |_, _, _| true);
            frontier.begin_level();
            let unlisted = if are_goals { roots.len() } else { 0 };
            while frontier.has_pending() {
                let states = frontier.nodes().len() - unlisted + STATES_PER_TURN;
                if !seen.has_room_for(states) {
                    seen.reset(frontier.slots(), 2 * states);
                    frontier.insert_into(unlisted, seen.slots());
                }
                frontier.advance::<false>(placements, seen.slots(), STATES_PER_TURN);
            }
        }
    }
}
