//! One direction of a breadth-first search, a level at a time.
//!
//! Each level takes two passes with no unpredictable branch: [`Frontier::examine`] finds the moves
//! of its states, and [`Frontier::advance`] plays them.
//!
//! # Sleeping moves
//!
//! Most slides are independent of each other, so a plain search reaches each state many times. Say
//! state S came from its parent by move `m`, and `n` was legal in the parent too and does not cross
//! `m`'s path. Then S + `n` is also (parent + `n`) + `m`. If parent + `n` stands before S in the
//! queue, its neighbours have all been met by the time that S is played, and `n` can sleep. This
//! holds for every `n` but those that gave the parent a new child after S. The vehicle of `m`
//! sleeps too, since the parent had all its slides. In steps only the step back does.

use super::placements::{Blocked, Placements};
use super::seen::Slots;

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub state: u64,
    blocked: Blocked,
    /// Its legal moves, once it has been examined.
    moves: u64,
    /// A root is its own parent.
    pub parent: u32,
    /// The placements that a vehicle left and entered, from the parent.
    moved_from: u16,
    moved_to: u16,
    /// Where the set of visited states keeps it.
    pub slot: u32,
}

#[derive(Clone, Copy, Default)]
struct Pending {
    moves: u64,
    state: u64,
    node: u32,
}

#[derive(Default)]
pub(crate) struct Frontier {
    /// Longer than `len`, so that a candidate can be written before it is known to be new.
    nodes: Vec<Node>,
    len: usize,
    level_start: usize,
    /// The level's nodes that have moves awake, last first, after a spare entry.
    pending: Vec<Pending>,
    pending_len: usize,
    pub depth: u32,
}

fn grow_to<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
}

impl Frontier {
    pub fn clear(&mut self) {
        self.len = 0;
        self.level_start = 0;
        self.pending_len = 0;
        self.depth = 0;
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes[..self.len]
    }

    /// Puts the states from index `first` on into a table that has been emptied.
    pub fn insert_into(&mut self, first: usize, mut seen: Slots) {
        self.nodes[first..self.len]
            .iter_mut()
            .for_each(|node| node.slot = seen.add_root(node.state));
    }

    pub fn slots(&self) -> impl ExactSizeIterator<Item = u32> {
        self.nodes().iter().map(|node| node.slot)
    }

    /// The number of states in the newest level.
    pub fn width(&self) -> usize {
        self.len - self.level_start
    }

    pub fn push_root(&mut self, placements: &Placements, state: u64, slot: u32) {
        grow_to(&mut self.nodes, self.len + 1);
        let blocked = placements.blocked_in(state);
        self.nodes[self.len] =
            Node { state, blocked, parent: self.len as u32, slot, ..Node::default() };
        self.len += 1;
    }

    /// Finds the moves of the newest level. Only those to `allowed` placements will be played.
    /// `is_worth_playing` sees each node's index, state and moves.
    #[inline(always)]
    pub fn examine<const IN_STEPS: bool>(
        &mut self,
        placements: &Placements,
        allowed: u64,
        mut is_worth_playing: impl FnMut(usize, u64, u64) -> bool,
    ) {
        let width = self.width();
        grow_to(&mut self.pending, width + 2);
        let (older, level) = self.nodes[..self.len].split_at_mut(self.level_start);
        let pending = &mut self.pending[..width + 2];
        let mut count = 0;
        let mut last_parent = u32::MAX;
        let mut later_siblings = 0;
        for (offset, node) in level.iter_mut().enumerate().rev() {
            let mut sleep_set = 0;
            if let Some(parent) = older.get(node.parent as usize) {
                let (from, to) = (u32::from(node.moved_from), u32::from(node.moved_to));
                node.blocked = parent.blocked ^ placements[from].blocks ^ placements[to].blocks;
                later_siblings &= u64::from(node.parent == last_parent).wrapping_neg();
                let (crossing, repeated) = if IN_STEPS {
                    (0, 1 << (from % 64))
                } else {
                    (placements.passed_over(from, to), placements[to].vehicle)
                };
                sleep_set = (parent.moves & !later_siblings & !crossing) | repeated;
                last_parent = node.parent;
                later_siblings |= 1 << (to % 64);
            }
            node.moves = if IN_STEPS {
                placements.steps(node.state, node.blocked)
            } else {
                placements.moves(node.state, node.blocked)
            };
            let index = older.len() + offset;
            let awake = node.moves & !sleep_set & allowed;
            pending[count + 1] = Pending { moves: awake, state: node.state, node: index as u32 };
            count += usize::from((awake != 0) & is_worth_playing(index, node.state, node.moves));
        }
        self.pending_len = count;
    }

    /// Whether moves of the examined level remain to be played.
    pub fn has_pending(&self) -> bool {
        self.pending_len > 0
    }

    pub fn begin_level(&mut self) {
        self.level_start = self.len;
        self.depth += 1;
    }

    /// Plays pending moves until none is left or about `room` new states are found.
    /// Returns a state of the other side as soon as it meets one, with its parent here.
    #[inline(always)]
    pub fn advance<const TWO_SIDED: bool>(
        &mut self,
        placements: &Placements,
        mut seen: Slots,
        room: usize,
    ) -> Option<(usize, u64)> {
        grow_to(&mut self.nodes, self.len + room);
        let nodes = &mut self.nodes[..self.len + room];
        let pending = &mut self.pending[..=self.pending_len];
        let mut len = self.len;
        let mut left = self.pending_len;
        let mut moves = pending[left].moves;
        let mut meeting = None;
        // One flat loop over the moves of all nodes: a loop a node would mispredict its every exit.
        while left > 0 && len < nodes.len() {
            let Pending { state, node: parent, .. } = pending[left];
            let moved_to = moves.trailing_zeros();
            let from = placements.position(state, moved_to);
            let state = placements.after(state, moved_to);
            let Some((slot, is_new)) = seen.add::<TWO_SIDED>(state) else {
                meeting = Some((parent as usize, state));
                break;
            };
            let node = &mut nodes[len];
            node.state = state;
            node.parent = parent;
            node.slot = slot;
            node.moved_from = from as u16;
            node.moved_to = moved_to as u16;
            len += usize::from(is_new);

            let rest = moves & (moves - 1);
            let following = pending[left - 1].moves;
            moves = std::hint::select_unpredictable(rest == 0, following, rest);
            left -= usize::from(rest == 0);
        }
        pending[left].moves = moves;
        self.len = len;
        self.pending_len = left;
        meeting
    }

    /// The states from a node back to its root.
    pub fn path_to_root(&self, index: usize) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(index), |&at| {
            Some(self.nodes[at].parent as usize).filter(|&parent| parent != at)
        })
        .map(|at| self.nodes[at].state)
    }
}
