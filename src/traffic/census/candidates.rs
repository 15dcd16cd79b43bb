//! Finds the few positions of a fleet that could be the puzzle of a cluster.
//!
//! Telling a fleet's clusters apart would take a second search over all its positions. Instead, the
//! goals alone are split into the *groups* that moves among goals connect. A position belongs to
//! the group of the goal that the search reached it from, and a group lies within one cluster. So a
//! cluster's puzzle is also the deepest and least position of its own group. Each group gives that
//! one candidate.

use crate::traffic::solve::packed::board::Packed;
use crate::traffic::solve::packed::cluster::Explorer;
use crate::traffic::solve::packed::frontier::Frontier;
use crate::traffic::solve::packed::placements::Placements;
use crate::traffic::solve::packed::seen::Seen;

const NO_GROUP: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub state: u64,
    pub moves: usize,
}

#[derive(Default)]
pub(super) struct Candidates {
    pub list: Vec<Candidate>,
    roots: Vec<u32>,
    /// The group of each root, once it has been looked up.
    groups: Vec<u32>,
    frontier: Frontier,
    /// The goals of the groups so far, and the group in each slot of that table.
    grouped: Seen,
    group_by_slot: Vec<u32>,
    used_slots: Vec<u32>,
}

impl Candidates {
    /// Lists the candidates of at least `min_moves`, after [`Explorer::search_from_goals`].
    pub fn find(&mut self, explorer: &Explorer, goals: &[u64], min_moves: usize) {
        self.list.clear();
        if explorer.depth() < min_moves {
            return;
        }
        explorer.list_roots(&mut self.roots);
        self.groups.clear();
        self.groups.resize(goals.len(), NO_GROUP);
        self.grouped.reset(self.used_slots.drain(..), goals.len());
        self.group_by_slot.resize(self.group_by_slot.len().max(self.grouped.size()), 0);
        let order = |state| explorer.board(state, &NOTHING_FIXED).squares_by_axis();
        for moves in (min_moves..=explorer.depth()).rev() {
            for (state, index) in explorer.level(moves).zip(explorer.level_range(moves)) {
                let root = self.roots[index] as usize;
                if self.groups[root] == NO_GROUP {
                    self.groups[root] =
                        self.group_of(&explorer.placements, goals[root], goals.len());
                }
                match self.list.get_mut(self.groups[root] as usize) {
                    None => self.list.push(Candidate { state, moves }),
                    Some(best) if best.moves == moves && order(state) < order(best.state) => {
                        best.state = state;
                    }
                    Some(_) => {}
                }
            }
            // Once one group holds every goal, the shallower levels have nothing new.
            if self.list.len() == 1 && self.used_slots.len() == goals.len() {
                return;
            }
        }
    }

    /// A new group gets the next number, and all its goals are marked.
    fn group_of(&mut self, placements: &Placements, goal: u64, goal_count: usize) -> u32 {
        let mut slots = self.grouped.slots();
        let (held, slot) = slots.find::<false>(goal);
        if *held != 0 {
            return self.group_by_slot[slot as usize];
        }
        let frontier = &mut self.frontier;
        let group = self.list.len() as u32;
        frontier.clear();
        frontier.push_root(placements, goal, slots.add_root(goal));
        while frontier.width() > 0 && self.used_slots.len() + frontier.nodes().len() < goal_count {
            frontier.examine::<false>(placements, !placements[0].vehicle, |_, _, _| true);
            frontier.begin_level();
            while frontier.has_pending() {
                frontier.advance::<false>(placements, self.grouped.slots(), 256);
            }
        }
        for node in frontier.nodes() {
            self.group_by_slot[node.slot as usize] = group;
            self.used_slots.push(node.slot);
        }
        group
    }
}

/// In a census every vehicle has placements, and there are no walls.
pub(super) const NOTHING_FIXED: Packed = Packed::unlettered(0, 0, 0, 0);
