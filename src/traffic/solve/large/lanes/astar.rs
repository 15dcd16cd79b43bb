//! Takes the nodes of one axis in the order of their estimated totals, and can pause.

use super::estimate::Estimate;
use super::plan::plan_to;
use super::space::{Children, OpenSlide, Space};
use super::store::Store;
use crate::parallel::{Budget, SolveError};
use crate::sys::{prefetch, with_best_instructions};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::solve::axis::Axis;
use crate::traffic::solve::large::bounds::Progress;
use crate::traffic::solve::large::model::Model;
use crate::traffic::solve::large::quota::Quota;

/// Nodes are expanded up to this many at a time, so that their cache misses overlap.
const BATCH: usize = 16;
/// Expanding a node takes about as long as storing this many children.
const WORK_PER_NODE: u64 = 4;
const BATCHES_PER_CHECK: u64 = 64;

/// A search along one axis, whatever the size of its nodes.
pub(super) trait AxisSearch: Send {
    /// Goes on for as long as storing `work` children takes, and takes what it has done from
    /// `work`.
    fn advance(
        &mut self,
        work: &mut u64,
        quota: &mut Quota,
        budget: &mut Budget,
    ) -> Result<Progress, SolveError>;

    /// No plan among its vehicles costs less.
    fn lower_bound(&self) -> usize;
}

/// The vehicles are indices of sliders, and include the own car.
pub(super) fn search_along(axis: Axis, model: &Model, vehicles: &[usize]) -> Box<dyn AxisSearch> {
    const MAX_VEHICLES: usize = MAX_SIDE * MAX_SIDE / 2;
    let space = Space::new(model, vehicles, axis);
    match space.searched.len().max(space.crossing.len()) {
        ..=16 => Box::new(AStar::<16>::new(model, space)),
        17..=32 => Box::new(AStar::<32>::new(model, space)),
        33..=64 => Box::new(AStar::<64>::new(model, space)),
        _ => Box::new(AStar::<MAX_VEHICLES>::new(model, space)),
    }
}

/// What waits at one total. The newest is taken first, since it is the nearest to a goal.
#[derive(Default)]
struct Level<const N: usize> {
    nodes: Vec<u32>,
    open_slides: Vec<OpenSlide<N>>,
}

impl<const N: usize> Level<N> {
    fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.open_slides.is_empty()
    }

    fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<u32>()
            + self.open_slides.capacity() * size_of::<OpenSlide<N>>()
    }
}

struct AStar<const N: usize> {
    space: Space,
    estimate: Estimate,
    store: Store<N>,
    queue: Vec<Level<N>>,
    /// The total whose nodes are being expanded.
    level: usize,
    /// They are not stored yet.
    children: Children<N>,
    hashes: Vec<u32>,
}

impl<const N: usize> AxisSearch for AStar<N> {
    fn advance(
        &mut self,
        work: &mut u64,
        quota: &mut Quota,
        budget: &mut Budget,
    ) -> Result<Progress, SolveError> {
        with_best_instructions(
            #[inline(always)]
            |_| self.run(work, quota, budget),
        )
    }

    fn lower_bound(&self) -> usize {
        self.level
    }
}

impl<const N: usize> AStar<N> {
    fn new(model: &Model, space: Space) -> Self {
        Self {
            estimate: Estimate::new(model, &space),
            store: Store::default(),
            queue: Vec::new(),
            level: 0,
            children: Children { nodes: vec![space.root()], open_slides: Vec::new() },
            hashes: Vec::new(),
            space,
        }
    }

    fn bytes(&self) -> usize {
        self.store.bytes() + self.queue[self.level..].iter().map(Level::bytes).sum::<usize>()
    }

    #[inline(always)]
    fn run(
        &mut self,
        work: &mut u64,
        quota: &mut Quota,
        budget: &mut Budget,
    ) -> Result<Progress, SolveError> {
        for batches in 0u64.. {
            let needed = self.store.capacity_needed(self.children.nodes.len());
            if needed.is_some() || batches.is_multiple_of(BATCHES_PER_CHECK) {
                budget.check()?;
                let more = needed.map_or(0, |capacity| self.store.bytes_to_grow(capacity));
                if !quota.covers(self.bytes() + more, more) {
                    break;
                }
            }
            if let Some(capacity) = needed {
                self.store.grow(capacity);
            }
            *work = work.saturating_sub(self.children.nodes.len() as u64);
            self.enqueue_children();
            let Some(level) =
                (self.level..self.queue.len()).find(|&level| !self.queue[level].is_empty())
            else {
                return Ok(Progress::Trapped);
            };
            self.queue[self.level..level].fill_with(Level::default);
            self.level = level;
            if *work == 0 {
                break;
            }
            // A small search takes one node at a time, to head straight for a goal.
            for _ in 0..(self.store.nodes.len() / 128).clamp(1, BATCH) {
                budget.states += 1;
                *work = work.saturating_sub(WORK_PER_NODE);
                if let Some(goal) = self.expand_next() {
                    return Ok(Progress::Solved(plan_to(goal, &self.store.nodes, &self.space)));
                }
            }
        }
        Ok(Progress::Paused)
    }

    /// Expands what comes next in the level, or returns its number if it is a goal.
    #[inline(always)]
    fn expand_next(&mut self) -> Option<u32> {
        let level = &mut self.queue[self.level];
        if let Some(slide) = level.open_slides.pop() {
            self.space.resume(slide, &mut self.children);
            return None;
        }
        let number = level.nodes.pop()?;
        if let Some(&next) = level.nodes.last() {
            prefetch(&raw const self.store.nodes[next as usize]);
        }
        let node = &self.store.nodes[number as usize];
        if node.is_outdated {
            return None;
        }
        if self.estimate.is_goal(node) {
            return Some(number);
        }
        self.space.expand(node, number, &mut self.children);
        None
    }

    #[inline(always)]
    fn enqueue_children(&mut self) {
        fn level_at<const N: usize>(queue: &mut Vec<Level<N>>, total: usize) -> &mut Level<N> {
            if total >= queue.len() {
                queue.resize_with(total + 1, Level::default);
            }
            &mut queue[total]
        }
        self.hashes.clear();
        for node in &self.children.nodes {
            let hash = node.hash_of_key();
            self.store.prefetch_slot(hash);
            self.hashes.push(hash);
        }
        self.hashes.iter().for_each(|&hash| self.store.prefetch_node(hash));
        for (node, &hash) in self.children.nodes.iter().zip(&self.hashes) {
            if let Some(number) = self.store.insert(node, hash, self.space.metric) {
                level_at(&mut self.queue, self.estimate.total(node).max(self.level))
                    .nodes
                    .push(number);
            }
        }
        self.children.nodes.clear();
        for slide in self.children.open_slides.drain(..) {
            let total = self.estimate.total_without(&slide.node, slide.node.arrival.vehicle.into());
            level_at(&mut self.queue, total.max(self.level)).open_slides.push(slide);
        }
    }
}
