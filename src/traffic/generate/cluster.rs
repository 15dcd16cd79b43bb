//! Explores a small cluster on a board of any size, as
//! [`packed::cluster`](crate::traffic::solve::packed::cluster) does on 6×6. One breadth-first
//! search lists it, and a second one from all its goals sorts it by depth.

use super::states::space::{Arrival, MAX_WORDS, Space};
use super::states::table::Table;
use crate::sys::with_best_instructions;
use crate::traffic::board::Position;
use crate::traffic::options::Metric;
use crate::traffic::solve::large::model::Model;
use crate::traffic::solve::large::ranges::movers_of;

pub(crate) struct Cluster {
    model: Model,
    space: Space,
    /// The words of every state, by rising depth. At depth 0 the own car is at the edge.
    records: Vec<u64>,
}

impl Cluster {
    /// The cluster of a board whose exit is in the east, unless it has no goal or more than `limit`
    /// states.
    pub fn of(board: &Position, metric: Metric, limit: usize) -> Option<Self> {
        let model = Model::whole(board, &movers_of(board)?, metric);
        let space = Space::new(&model);
        let goal = model.sliders[0].high - model.sliders[0].low;
        let records = with_best_instructions(
            #[inline(always)]
            |_| match space.words {
                2 => by_depth::<2>(&space, goal, limit),
                4 => by_depth::<4>(&space, goal, limit),
                _ => by_depth::<MAX_WORDS>(&space, goal, limit),
            },
        )?;
        Some(Self { model, space, records })
    }

    pub fn size(&self) -> usize {
        self.records.len() / self.space.words
    }

    /// The depth of the farthest state.
    pub fn depth(&self) -> usize {
        Arrival::of(self.records[self.records.len() - self.space.words]).cost
    }

    /// One of the positions of `board` at a depth. `choose` picks a rank below their number, and
    /// the ranks do not depend on the order of the search.
    pub fn position(
        &self,
        board: &Position,
        depth: usize,
        choose: impl FnOnce(usize) -> usize,
    ) -> Position {
        let offsets = |record| self.space.fields.iter().map(move |field| field.offset(record));
        let mut level: Vec<_> = self
            .records
            .chunks(self.space.words)
            .filter(|record| Arrival::of(record[0]).cost == depth)
            .collect();
        let rank = choose(level.len());
        let mut board = board.clone();
        let chosen = level.select_nth_unstable_by(rank, |a, b| offsets(a).cmp(offsets(b))).1;
        for (slider, offset) in self.model.sliders.iter().zip(offsets(chosen)) {
            board.vehicles[slider.index] = slider.vehicle.at(slider.low + offset);
        }
        board
    }
}

#[inline(always)]
fn by_depth<const W: usize>(space: &Space, goal: usize, limit: usize) -> Option<Vec<u64>> {
    let mut goals = search(space, vec![space.start::<W>()], limit)?;
    goals.retain(|record| space.fields[0].offset(record) == goal);
    goals.iter_mut().for_each(|record| Arrival::NONE.store(record));
    Some(search(space, goals, limit)?.into_flattened()).filter(|records| !records.is_empty())
}

/// The roots and all that they reach, nearest first, unless that is more than `limit`.
#[inline(always)]
fn search<const W: usize>(
    space: &Space,
    mut records: Vec<[u64; W]>,
    limit: usize,
) -> Option<Vec<[u64; W]>> {
    let mut table = Table::default();
    let mut children = std::mem::take(&mut records);
    let mut next = 0;
    while records.len() <= limit {
        if let Some(slots) = table.slots_needed(children.len()) {
            table.grow::<W>(slots);
        }
        for child in children.drain(..) {
            if table.improve(&child, table.prefetch(&child)) {
                records.push(child);
            }
        }
        let Some(record) = records.get(next) else { return Some(records) };
        space.for_each_child(record, &space.offsets(record), |child| children.push(child));
        next += 1;
    }
    None
}
