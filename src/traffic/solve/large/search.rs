//! A* over bit-packed states of some of the vehicles.
//!
//! Leaving vehicles out only makes a board easier, so the result bounds the whole board from below. If the plan
//! touches none of the others, it is optimal. If it does, those join the search, and it starts again.
//!
//! Each search guides the next, as in hierarchical A*: if the fewer vehicles needed C moves and reached a state in
//! G, then at least C - G remain from it. So the next search wastes few moves on the vehicles that have joined.

use std::ops::Range;

use ahash::AHashMap;

use super::model::{Model, Plan};
use crate::bits::bits;
use crate::parallel::{Budget, SolveError};
use crate::sys::{has_memory_for, with_best_instructions};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;
use crate::traffic::vehicle::Slide;

/// With its queue, a full table takes about 600 MB.
const MAX_STATES: usize = 14_000_000;
/// What growing the table and the queue may take.
const BYTES_PER_STATE: usize = 80;
const COSTLY_STATES: usize = 1_000;
const LAST_VEHICLES: usize = 13;

/// The covered squares of each row, and then of each column.
type Lanes = [u16; 2 * MAX_SIDE];
/// A `u128` with less padding.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Key([u32; 4]);

impl std::hash::Hash for Key {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(bytemuck::cast(*self));
    }
}

/// A state in the queue, with the cost and the move that reached it.
#[derive(Clone, Copy)]
struct Node {
    key: Key,
    cost: u16,
    field: u8,
    from: u8,
}

/// Where a vehicle is kept in a state, and what each of its positions means.
struct Field {
    slider: usize,
    shift: u32,
    mask: usize,
    lane: usize,
    low: usize,
    length: usize,
    /// For each position from `low` on: the squares covered, and the least cost of getting out of the way.
    positions: Vec<(Lanes, usize)>,
}

impl Field {
    #[inline]
    fn offset(&self, state: u128) -> usize {
        (state >> self.shift) as usize & self.mask
    }
}

/// The least cost so far of reaching a state, and a lower bound on the cost that remains.
#[derive(Clone, Copy)]
struct Costs {
    spent: u16,
    remaining: u16,
}

/// A finished search over the vehicles in the bits of `mask`.
struct Guide {
    mask: u128,
    costs: AHashMap<Key, Costs>,
    optimum: u16,
}

pub(super) enum Progress {
    Solved(Plan),
    Trapped,
    Paused,
    /// The states do not fit in their bits or in the memory allowed.
    TooLarge,
}

pub(super) struct Search<'a> {
    model: &'a Model,
    fields: Vec<Field>,
    costs: AHashMap<Key, Costs>,
    guides: Vec<Guide>,

    /// By their estimate of the whole cost.
    queue: Vec<Vec<Node>>,
    /// The estimate whose states are being expanded. No solution costs less.
    pub lower_bound: usize,
    is_too_large: bool,
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut search = Self {
            model,
            fields: Vec::new(),
            costs: AHashMap::new(),
            guides: Vec::new(),
            queue: Vec::new(),
            lower_bound: 0,
            is_too_large: false,
        };
        search.restart_with(vec![0]);
        search
    }

    fn restart_with(&mut self, sliders: Vec<usize>) {
        let mut shift = self.fields.last().map_or(0, |last| last.shift + last.mask.count_ones());
        if !self.costs.is_empty() {
            let costs = AHashMap::with_capacity((3 * self.costs.len()).min(MAX_STATES / 64));
            let costs = std::mem::replace(&mut self.costs, costs);
            self.guides.push(Guide { mask: (1 << shift) - 1, costs, optimum: self.lower_bound as u16 });
        }
        for slider in sliders {
            let field = self.field(slider, shift);
            shift += field.mask.count_ones();
            self.fields.push(field);
        }
        self.is_too_large = shift >= u128::BITS;

        self.queue.iter_mut().for_each(Vec::clear);
        if !self.is_too_large {
            let offset = |field: &Field| {
                ((self.model.sliders[field.slider].start() - field.low) as u128) << field.shift
            };
            let start: u128 = self.fields.iter().map(offset).sum();
            self.offer(
                Node { key: bytemuck::cast(start), cost: 0, field: 0, from: 0 },
                self.examine(start).1,
            );
        }
    }

    fn field(&self, index: usize, shift: u32) -> Field {
        let (slider, way_row) = (self.model.sliders[index], self.model.sliders[0].vehicle.row);
        let (vehicle, range) = (slider.vehicle, slider.low..=slider.high);
        let is_clear = |&at: &usize| vehicle.is_horizontal || !(at..at + vehicle.length).contains(&way_row);
        let position = |at: usize| {
            let mut lanes = [0; 2 * MAX_SIDE];
            for (row, column) in vehicle.at(at).squares() {
                lanes[row] |= 1 << column;
                lanes[MAX_SIDE + column] |= 1 << row;
            }
            let distance = range.clone().filter(is_clear).map(|clear| clear.abs_diff(at)).min().unwrap_or(0);
            (lanes, if self.model.metric == Metric::Moves { distance.min(1) } else { distance })
        };
        let lane = vehicle.lane() + if vehicle.is_horizontal { 0 } else { MAX_SIDE };
        let mask = (slider.high - slider.low + 1).next_power_of_two() - 1;
        Field {
            slider: index,
            shift,
            mask,
            lane,
            low: slider.low,
            length: vehicle.length,
            positions: range.clone().map(position).collect(),
        }
    }

    /// The lane of the first column ahead of the own car.
    #[inline]
    fn way_start(&self, state: u128) -> usize {
        MAX_SIDE + self.fields[0].low + self.fields[0].offset(state) + self.fields[0].length
    }

    /// What the own car's last drive costs from this offset.
    #[inline]
    fn drive(&self, offset: usize) -> usize {
        if self.model.metric == Metric::Moves { 1 } else { self.fields[0].positions.len() - 1 - offset }
    }

    /// The covered squares, and a lower bound on the cost that remains.
    #[inline]
    fn examine(&self, state: u128) -> (Lanes, usize) {
        let (mut lanes, way_start) = ([0; 2 * MAX_SIDE], self.way_start(state));
        let mut estimate = self.drive(self.fields[0].offset(state));
        for field in &self.fields {
            let (covered, clearing) = &field.positions[field.offset(state)];
            lanes.iter_mut().zip(covered).for_each(|(lane, covered)| *lane |= covered);
            estimate += if field.lane >= way_start { *clearing } else { 0 };
        }
        (lanes, estimate)
    }

    /// The offsets that one move can take a vehicle to, with its own among them.
    #[inline]
    fn destinations(&self, field: &Field, offset: usize, lanes: &Lanes) -> Range<usize> {
        let (lane, at) = (u32::from(lanes[field.lane]), field.low + offset);
        let reach = if self.model.metric == Metric::Moves { MAX_SIDE } else { 1 };
        let behind = (lane << 1 << (31 - at)).leading_zeros() as usize;
        let ahead = (lane >> (at + field.length)).trailing_zeros() as usize;
        offset.saturating_sub(behind.min(reach))..field.positions.len().min(offset + ahead.min(reach) + 1)
    }

    #[inline(always)]
    fn offer(&mut self, node: Node, estimate: usize) {
        let (state, cost): (u128, _) = (bytemuck::cast(node.key), node.cost);
        let known = self.costs.entry(node.key).or_insert_with(|| {
            let guided = self.guides.iter().rev().find_map(|guide| {
                let costs = guide.costs.get(&bytemuck::cast::<_, Key>(state & guide.mask))?;
                Some(costs.remaining.max(guide.optimum.saturating_sub(costs.spent)))
            });
            Costs { spent: u16::MAX, remaining: guided.unwrap_or(0).max(estimate as u16) }
        });
        if cost < known.spent {
            known.spent = cost;
            let total = self.lower_bound.max(usize::from(cost) + usize::from(known.remaining));
            if total >= self.queue.len() {
                self.queue.resize_with(total + 1, Vec::new);
            }
            self.queue[total].push(node);
        }
    }

    /// Goes on for about `work` more states.
    pub fn advance(&mut self, work: u64, budget: &mut Budget) -> Result<Progress, SolveError> {
        for _ in 0..work {
            budget.states += 1;
            if budget.states.is_multiple_of(1024) {
                budget.check()?;
                let is_about_to_grow = self.costs.len() + (1 << 16) > self.costs.capacity();
                let states =
                    self.costs.len() + self.guides.iter().map(|guide| guide.costs.len()).sum::<usize>();
                self.is_too_large |= states > MAX_STATES
                    || is_about_to_grow && !has_memory_for(BYTES_PER_STATE * self.costs.len());
            }
            if self.is_too_large {
                (self.costs, self.guides, self.queue) = Default::default();
                return Ok(Progress::TooLarge);
            }
            let Some(total) =
                (self.lower_bound..self.queue.len()).find(|&total| !self.queue[total].is_empty())
            else {
                return Ok(Progress::Trapped);
            };
            self.lower_bound = total;
            let node = self.queue[total].pop().expect("a state was just seen there");
            if with_best_instructions(
                #[inline(always)]
                |_| self.expand(node),
            ) {
                let plan = self.plan_to(bytemuck::cast(node.key));
                match self.touched_by(&plan) {
                    others if others.is_empty() => return Ok(Progress::Solved(plan)),
                    // Each restart repeats the last search. Once that is costly, the last vehicles join together.
                    _ if self.costs.len() > COSTLY_STATES && self.outside().count() <= LAST_VEHICLES => {
                        self.restart_with(self.outside().collect());
                    }
                    others => self.restart_with(others),
                }
            }
        }
        Ok(Progress::Paused)
    }

    /// Queues the neighbours of a state, or returns true if its way out is clear.
    #[inline(always)]
    fn expand(&mut self, node: Node) -> bool {
        let (state, last): (u128, _) = (bytemuck::cast(node.key), usize::from(node.field));
        let ((lanes, estimate), way_start) = (self.examine(state), self.way_start(state));
        if u32::from(lanes[self.fields[0].lane]) >> (way_start - MAX_SIDE) == 0 {
            return true;
        }
        let (mut swept, ends) = (lanes, [usize::from(node.from), self.fields[last].offset(state)]);
        for (covered, _) in &self.fields[last].positions[ends[0].min(ends[1])..=ends[0].max(ends[1])] {
            swept.iter_mut().zip(covered).for_each(|(lane, covered)| *lane |= covered);
        }
        let merges = node.cost > 0 && self.model.metric == Metric::Moves;
        for index in (0..self.fields.len()).filter(|&index| index != last || !merges) {
            let offset = self.fields[index].offset(state);
            // Two moves that share no square commute, so they are tried in the order of their vehicles only.
            let skipped = if index < last {
                self.destinations(&self.fields[index], offset, &swept)
            } else {
                offset..offset + 1
            };
            let all = self.destinations(&self.fields[index], offset, &lanes);
            let mask = |range: Range<usize>| (1u64 << range.end) - (1 << range.start);
            for to in bits(mask(all) & !mask(skipped)).map(|to| to as usize) {
                let field = &self.fields[index];
                let share = |offset: usize| match index {
                    0 => self.drive(offset),
                    _ if field.lane >= way_start => field.positions[offset].1,
                    _ => 0,
                };
                let next = state ^ ((offset ^ to) as u128) << field.shift;
                let node = Node {
                    key: bytemuck::cast(next),
                    cost: node.cost.saturating_add(1),
                    field: index as u8,
                    from: offset as u8,
                };
                self.offer(node, estimate + share(to) - share(offset));
            }
        }
        false
    }

    /// Walks back from a state whose way out is clear. Every state but the start has a cheaper neighbour.
    fn plan_to(&self, mut state: u128) -> Plan {
        let own = &self.fields[0];
        let mut plan =
            vec![Slide { vehicle: 0, distance: (own.positions.len() - 1 - own.offset(state)) as isize }];
        let cost_of =
            |state: u128| self.costs.get(&bytemuck::cast::<_, Key>(state)).map_or(u16::MAX, |it| it.spent);
        while cost_of(state) > 0 {
            let lanes = self.examine(state).0;
            let neighbours = self.fields.iter().flat_map(|field| {
                let offset = field.offset(state);
                self.destinations(field, offset, &lanes).map(move |from| {
                    let slide = Slide { vehicle: field.slider, distance: offset as isize - from as isize };
                    (state ^ ((offset ^ from) as u128) << field.shift, slide)
                })
            });
            let (earlier, slide) =
                neighbours.min_by_key(|&(other, _)| cost_of(other)).expect("the state itself is listed");
            match plan.last_mut() {
                Some(later) if later.vehicle == slide.vehicle => later.distance += slide.distance,
                _ => plan.push(slide),
            }
            state = earlier;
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
        (0..self.model.sliders.len()).filter(|&index| self.fields.iter().all(|field| field.slider != index))
    }
}
