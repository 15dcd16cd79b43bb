//! A* over the states of some of the vehicles.
//!
//! Leaving vehicles out only makes a board easier. So the search bounds the whole board from below, and if it runs out
//! of states, the board is trapped. If its plan touches none of the others, that is optimal. If it does, those join
//! the search, and it starts again.

use arrayvec::ArrayVec;

use super::model::{Model, Plan};
use super::space::{Arrival, MAX_COST, MAX_WORDS, Space};
use super::table::Table;
use crate::parallel::{Allowance, Budget, SolveError};
use crate::sys::with_best_instructions;
use crate::traffic::board::MAX_SIDE;
use crate::traffic::vehicle::Slide;

/// States are expanded this many at a time, so that their cache misses overlap.
const BATCH: usize = 32;
/// Expanding a state takes about as long as storing this many neighbours.
const WORK_PER_STATE: u64 = 4;
const BATCHES_PER_CHECK: u64 = 64;

pub(super) enum Progress {
    Solved(Plan),
    Trapped,
    Paused,
    /// The states do not fit in the memory allowed.
    TooLarge,
}

pub(super) struct Search<'a> {
    model: &'a Model,
    /// Indices of sliders.
    vehicles: Vec<usize>,
    space: Space,
    table: Table,
    /// The words of records, by their estimate of the whole cost.
    queue: Vec<Vec<u64>>,
    /// The estimate whose states are being expanded.
    level: usize,
    /// No solution costs less.
    pub lower_bound: usize,
}

/// A record with its estimate of the whole cost, and its slot.
type Child<const W: usize> = ([u64; W], u32, u32);

impl<'a> Search<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self::among(model, vec![0], 0)
    }

    /// `vehicles` start with the own car, and `lower_bound` has been proved.
    pub fn among(model: &'a Model, vehicles: Vec<usize>, lower_bound: usize) -> Self {
        let space = Space::new(model, &vehicles);
        Self { model, vehicles, space, table: Table::default(), queue: Vec::new(), level: 0, lower_bound }
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + self.queue.iter().map(|level| 8 * level.capacity()).sum::<usize>()
    }

    /// Goes on for as long as storing `work` neighbours takes.
    pub fn advance(
        &mut self,
        mut work: u64,
        memory: &mut Allowance,
        budget: &mut Budget,
    ) -> Result<Progress, SolveError> {
        loop {
            let progress = with_best_instructions(
                #[inline(always)]
                |_| match self.space.words {
                    2 => self.run::<2>(&mut work, memory, budget),
                    4 => self.run::<4>(&mut work, memory, budget),
                    _ => self.run::<MAX_WORDS>(&mut work, memory, budget),
                },
            );
            self.lower_bound = self.lower_bound.max(self.level);
            let Ok(Progress::Solved(plan)) = &progress else { return progress };
            let joining = self.touched_by(plan);
            if joining.is_empty() {
                return progress;
            }
            *self = Self::among(self.model, [&self.vehicles[..], &joining].concat(), self.lower_bound);
        }
    }

    #[inline(always)]
    fn run<const W: usize>(
        &mut self,
        work: &mut u64,
        memory: &mut Allowance,
        budget: &mut Budget,
    ) -> Result<Progress, SolveError> {
        let mut children = Vec::new();
        if self.table.len == 0 {
            self.table.grow::<W>(self.table.slots_needed(1).unwrap_or_default());
            let start = self.space.start::<W>();
            children.push((start, 0, self.table.prefetch(&start) as u32));
        }
        for batches in 0u64.. {
            let (needed, is_check) =
                (self.table.slots_needed(children.len()), batches.is_multiple_of(BATCHES_PER_CHECK));
            if is_check || needed.is_some() {
                budget.check()?;
                let more = 8 * W * needed.unwrap_or(0);
                if !memory.covers(self.bytes() + more, more, budget)? || self.level >= MAX_COST {
                    return Ok(Progress::TooLarge);
                }
            }
            if let Some(slots) = needed {
                self.table.grow::<W>(slots);
                children.iter_mut().for_each(|child| child.2 = self.table.prefetch(&child.0) as u32);
            }
            *work = work.saturating_sub(children.len() as u64);
            self.enqueue(&mut children);
            let Some(level) = (self.level..self.queue.len()).find(|&level| !self.queue[level].is_empty())
            else {
                return Ok(Progress::Trapped);
            };
            self.queue[self.level..level].fill(Vec::new());
            self.level = level;
            if *work == 0 {
                break;
            }
            for (record, slot) in self.take_batch::<W>() {
                // A state that has since been reached more cheaply was queued again.
                if self.table.find(&record, slot)[0] == record[0] {
                    (budget.states, *work) = (budget.states + 1, work.saturating_sub(WORK_PER_STATE));
                    if self.expand(&record, &mut children) {
                        return Ok(Progress::Solved(self.plan_to(record)));
                    }
                }
            }
        }
        Ok(Progress::Paused)
    }

    #[inline(always)]
    fn enqueue<const W: usize>(&mut self, children: &mut Vec<Child<W>>) {
        let mut kept = 0;
        for index in 0..children.len() {
            let child = children[index];
            children[kept] = child;
            kept += usize::from(self.table.improve(&child.0, child.2 as usize));
        }
        for &(record, total, _) in &children[..kept] {
            if total as usize >= self.queue.len() {
                self.queue.resize_with(total as usize + 1, Vec::new);
            }
            self.queue[total as usize].extend_from_slice(&record);
        }
        children.clear();
    }

    /// The newest records of the level, which are the nearest to a goal. A small search takes them one at a time.
    #[inline(always)]
    fn take_batch<const W: usize>(&mut self) -> ArrayVec<([u64; W], usize), BATCH> {
        let (level, count) = (&mut self.queue[self.level], (self.table.len / 128).clamp(1, BATCH));
        let records = level.as_chunks::<W>().0.iter().rev().take(count);
        let batch: ArrayVec<_, BATCH> =
            records.map(|record| (*record, self.table.prefetch(record))).collect();
        level.truncate(level.len() - W * batch.len());
        batch
    }

    /// Lists the neighbours of a state, or returns true if its way out is clear.
    #[inline(always)]
    fn expand<const W: usize>(&self, record: &[u64; W], children: &mut Vec<Child<W>>) -> bool {
        let (fields, offsets) = (&self.space.fields, self.space.offsets(record));
        let own = usize::from(offsets[0]);
        let estimate: usize =
            fields.iter().zip(offsets).map(|(field, offset)| field.estimate(offset.into(), own)).sum();
        if estimate == fields[0].estimate(own, own) {
            return true;
        }
        let total = Arrival::of(record[0]).cost + 1 + estimate;
        self.space.for_each_child(
            record,
            &offsets,
            #[inline(always)]
            |child, field, [from, to]| {
                let total = total + field.estimate(to, own) - field.estimate(from, own);
                children.push((child, total as u32, self.table.prefetch(&child) as u32));
            },
        );
        false
    }

    /// Walks back from a state whose way out is clear.
    fn plan_to<const W: usize>(&mut self, mut record: [u64; W]) -> Plan {
        let (own, fields) = (&self.model.sliders[0], &self.space.fields);
        let mut plan =
            vec![Slide { vehicle: 0, distance: (own.high - own.low - fields[0].offset(&record)) as isize }];
        while let Arrival { cost: 1.., vehicle, from } = Arrival::of(record[0]) {
            let (field, vehicle) = (&fields[vehicle], self.vehicles[vehicle]);
            let to = field.offset(&record);
            let later = plan.pop_if(|later| later.vehicle == vehicle).map_or(0, |later| later.distance);
            plan.push(Slide { vehicle, distance: later + to as isize - from as isize });
            record[field.word] ^= ((from ^ to) as u64) << field.shift;
            record = *self.table.find(&record, self.table.prefetch(&record));
        }
        plan.reverse();
        plan
    }

    /// The vehicles outside the search that stand where the plan drives.
    fn touched_by(&self, plan: &[Slide]) -> Vec<usize> {
        let mut swept = [[false; MAX_SIDE]; MAX_SIDE];
        let mut vehicles: Vec<_> = self.model.sliders.iter().map(|slider| slider.vehicle).collect();
        for slide in plan {
            let vehicle = &mut vehicles[slide.vehicle];
            let (from, to) = (vehicle.position(), vehicle.position().wrapping_add_signed(slide.distance));
            let squares = (from.min(to)..from.max(to) + vehicle.length).map(|at| vehicle.square_at(at));
            squares.for_each(|(row, column)| swept[row][column] = true);
            *vehicle = vehicle.at(to);
        }
        self.outside()
            .filter(|&index| vehicles[index].squares().any(|(row, column)| swept[row][column]))
            .collect()
    }

    fn outside(&self) -> impl Iterator<Item = usize> {
        (0..self.model.sliders.len()).filter(|&index| !self.vehicles.contains(&index))
    }
}
