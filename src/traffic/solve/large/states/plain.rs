//! A plain breadth-first search of the whole board, for the tight boards that have few states.
//!
//! The other methods leave vehicles out or relax their order. On a tight board that gives them far more to search than the board has.

use super::space::{Arrival, MAX_WORDS, Space};
use super::table::Table;
use crate::sys::with_best_instructions;
use crate::traffic::solve::large::bounds::Progress;
use crate::traffic::solve::large::model::{Model, Plan};
use crate::traffic::vehicle::Slide;

/// Gives up, as [`Progress::TooLarge`], once it has met more than `limit` states.
pub(in crate::traffic::solve::large) fn plain_search(model: &Model, limit: usize) -> Progress {
    let space = Space::new(model);
    with_best_instructions(
        #[inline(always)]
        |_| match space.words {
            2 => search::<2>(model, &space, limit),
            4 => search::<4>(model, &space, limit),
            _ => search::<MAX_WORDS>(model, &space, limit),
        },
    )
}

#[inline(always)]
fn search<const W: usize>(model: &Model, space: &Space, limit: usize) -> Progress {
    let goal = model.sliders[0].high - model.sliders[0].low;
    let mut table = Table::default();
    let mut queue = Vec::new();
    let mut children = vec![space.start::<W>()];
    for next in 0.. {
        if let Some(slots) = table.slots_needed(children.len()) {
            table.grow::<W>(slots);
        }
        for child in children.drain(..) {
            if space.fields[0].offset(&child) == goal {
                return Progress::Solved(model.on_board(plan_to(child, space, &mut table)));
            } else if table.improve(&child, table.prefetch(&child)) {
                queue.push(child);
            }
        }
        let Some(record) = queue.get(next) else { return Progress::Trapped };
        if queue.len() > limit {
            break;
        }
        space.for_each_child(record, &space.offsets(record), |child| children.push(child));
    }
    Progress::TooLarge
}

/// Walks back from a record by the move that led to each state.
fn plan_to<const W: usize>(mut record: [u64; W], space: &Space, table: &mut Table) -> Plan {
    let mut plan = Plan::new();
    while let Arrival { cost: 1.., vehicle, from } = Arrival::of(record[0]) {
        let field = &space.fields[vehicle];
        let to = field.offset(&record);
        let later = plan.pop_if(|later| later.vehicle == vehicle).map_or(0, |later| later.distance);
        plan.push(Slide { vehicle, distance: later + to as isize - from as isize });
        record[field.word] ^= ((from ^ to) as u64) << field.shift;
        record = *table.find(&record, table.prefetch(&record));
    }
    plan.reverse();
    plan
}
