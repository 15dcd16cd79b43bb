//! Takes the nodes in order of cost, until one reaches the goal or none is left.
//!
//! A level takes three passes. The first lists the slides of its nodes. The second plays them, and
//! drops each child that the head of its chain dominates. Neither has an unpredictable branch. The
//! third inserts the children that are left.

use super::node::{Node, byte, transposed};
use super::tables::{NO_GOAL, Tables};
use crate::parallel::{Budget, SolveError};
use crate::sys::with_best_instructions;
use crate::traffic::options::Metric;
use crate::traffic::solve::axis::Axis;
use crate::traffic::solve::packed::board::{Packed, SIDE};

impl Axis {
    /// The axis with fewer arrangements, which mostly has fewer nodes.
    pub fn best_for(board: &Packed, metric: Metric) -> Self {
        let counts = &Tables::of(metric).kin_count;
        let arrangements = |links: u64| {
            (0..SIDE).map(|lane| u32::from(counts[usize::from(byte(links, lane))])).product::<u32>()
        };
        if arrangements(transposed(board.south_links)) < arrangements(board.east_links) {
            Self::Vertical
        } else {
            Self::Horizontal
        }
    }

    /// The arrangements of the searched lanes and of the crossing ones, a byte each.
    pub(super) fn arrangements(self, board: &Packed) -> [u64; 2] {
        let columns = transposed(board.south_links);
        if self == Self::Horizontal {
            [board.east_links, columns]
        } else {
            [columns, board.east_links]
        }
    }
}

const CHAIN_BITS: u32 = 12;
/// No slide raises the cost by this much, so the levels form a ring.
const LEVELS: usize = 16;

/// Four in each lane.
const MAX_SLIDES: usize = 4 * SIDE;

pub(crate) struct LaneSearch {
    pub(super) nodes: Vec<Node>,
    /// The newest node of each hash of a key, and of each cost.
    chains: Box<[u32; 1 << CHAIN_BITS]>,
    levels: [u32; LEVELS],
    /// The slides of a level, each after its parent. This buffer and the next are longer than their
    /// contents, so that an entry can be written before it is known to be wanted.
    slides: Vec<(u32, u32)>,
    /// The children that are left after the second pass, each with the lanes that it splits.
    children: Vec<(Node, u64)>,
    pub(super) axis: Axis,
    pub(super) own_row: usize,
    /// The cheapest plan ends in this node, and has this cost.
    pub(super) best_node: u32,
    best_cost: u32,
}

impl Default for LaneSearch {
    fn default() -> Self {
        Self {
            // No real key has these bits, so this node dominates none.
            nodes: vec![Node { key: u64::MAX, ..Node::default() }],

            chains: vec![0; 1 << CHAIN_BITS].try_into().expect("the same length"),
            levels: [0; _],
            slides: Vec::new(),
            children: Vec::new(),
            axis: Axis::default(),
            own_row: 0,
            best_node: 0,
            best_cost: 0,
        }
    }
}

#[inline(always)]
fn chain_of(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CHAIN_BITS)) as usize
}

#[inline(always)]
fn grow_to<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(2 * length, T::default());
    }
}

impl LaneSearch {
    /// The least cost of a board whose own car is not at the edge, or `None` if it is trapped.
    /// Nothing may stand in the way out but vertical vehicles.
    pub fn distance(
        &mut self,
        board: &Packed,
        axis: Axis,
        metric: Metric,
        budget: &mut Budget,
    ) -> Result<Option<u32>, SolveError> {
        self.start(axis);
        Ok(self
            .run(board, 0, NO_GOAL.into(), Tables::of(metric), budget)?
            .then_some(self.best_cost))
    }

    /// Forgets all nodes.
    pub fn start(&mut self, axis: Axis) {
        self.truncate(1);
        self.axis = axis;
    }

    /// Whether a board that has been reached at a cost of `spent` can be solved within `optimum` in
    /// all.
    ///
    /// The nodes of a search that fails are kept: none of their states leads to the goal in time,
    /// so they may dominate the nodes of the next board. That way all the wrong moves from one
    /// board take about one search together.
    pub fn is_within(
        &mut self,
        board: &Packed,
        spent: u32,
        optimum: u32,
        metric: Metric,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        let dead_ends = self.nodes.len();
        let is_found = self.run(board, spent, optimum + 1, Tables::of(metric), budget)?;
        if is_found {
            self.truncate(dead_ends);
        }
        Ok(is_found)
    }

    fn truncate(&mut self, length: usize) {
        for node in self.nodes.drain(length..).rev() {
            self.chains[chain_of(node.key)] = node.next_in_chain;
        }
    }

    /// Looks for the cheapest plan that costs less than `bound`.
    fn run(
        &mut self,
        board: &Packed,
        spent: u32,
        bound: u32,
        tables: &Tables,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        self.levels = [0; _];
        self.own_row = board.own.trailing_zeros() as usize / 8;
        self.best_node = 0;
        self.best_cost = bound;
        let walls =
            if self.axis == Axis::Horizontal { board.walls } else { transposed(board.walls) };
        let arrangements = self.axis.arrangements(board);
        let blocked = transposed(arrangements[0] | (arrangements[0] << 1) | walls);
        self.insert(Node::root(arrangements, blocked, spent, tables), tables);
        with_best_instructions(
            #[inline(always)]
            |_| self.expand_levels(spent, !walls, tables, budget),
        )?;
        Ok(self.best_node != 0)
    }

    #[inline(always)]
    fn expand_levels(
        &mut self,
        mut cost: u32,
        floor: u64,
        tables: &Tables,
        budget: &mut Budget,
    ) -> Result<(), SolveError> {
        // Every child costs more than its parent, so the last level that can improve on the best
        // plan is 2 below it.
        while cost + 1 < self.best_cost && self.levels != [0; LEVELS] {
            budget.check()?;
            let slides = self.list_slides(cost, floor, tables, &mut budget.states);
            let children = self.play_slides(slides, tables);
            for index in 0..children {
                let (child, splits) = self.children[index];
                self.insert(child, tables);
                if splits != 0 {
                    self.insert_second_parts(&child, splits, tables);
                }
            }
            cost += 1;
        }
        Ok(())
    }

    /// Returns the number of slides.
    #[inline(always)]
    fn list_slides(&mut self, cost: u32, floor: u64, tables: &Tables, expanded: &mut u64) -> usize {
        const AT_ONCE: usize = 4;
        let mut next = std::mem::take(&mut self.levels[cost as usize % LEVELS]);
        let mut count = 0;
        while next != 0 {
            let node = &self.nodes[next as usize];
            let mut awake = node.awake_slides(&self.nodes[node.parent as usize], floor, tables);
            grow_to(&mut self.slides, count + MAX_SLIDES);
            let room = self.slides[count..][..MAX_SLIDES].as_chunks_mut::<AT_ONCE>().0;
            count += awake.count_ones() as usize;
            // Most nodes need one round, and the next node overwrites the surplus.
            for entries in room {
                for entry in entries {
                    *entry = (next, node.slide_index(awake.trailing_zeros()));
                    awake &= awake.wrapping_sub(1);
                }
                if awake == 0 {
                    break;
                }
            }
            *expanded += 1;
            next = node.next_in_level;
        }
        count
    }

    /// Returns the number of children that are left.
    #[inline(always)]
    fn play_slides(&mut self, count: usize, tables: &Tables) -> usize {
        grow_to(&mut self.children, count);
        let nodes = &self.nodes[..];
        let children = &mut self.children[..];
        let mut left = 0;
        for &(parent, slide) in &self.slides[..count] {
            let (child, splits) = nodes[parent as usize].child(slide, 0, tables);
            children[left] = (Node { parent, ..child }, splits);
            let head = &nodes[self.chains[chain_of(child.key)] as usize];
            left += usize::from(!head.dominates(&child, tables) | (splits != 0));
        }
        left
    }

    /// Adds a child for each other choice of parts in the crossing lanes that a slide has cut in
    /// two.
    #[inline(always)]
    fn insert_second_parts(&mut self, first: &Node, splits: u64, tables: &Tables) {
        let mut second_parts = splits;
        while second_parts != 0 {
            let (child, _) =
                self.nodes[first.parent as usize].child(first.slide, second_parts, tables);
            self.insert(Node { parent: first.parent, ..child }, tables);
            second_parts = (second_parts - 1) & splits;
        }
    }

    #[inline(always)]
    fn insert(&mut self, mut node: Node, tables: &Tables) {
        let chain = &mut self.chains[chain_of(node.key)];
        let mut next = *chain;
        while next != 0 {
            let old = &self.nodes[next as usize];
            if old.dominates(&node, tables) {
                return;
            }
            next = old.next_in_chain;
        }
        let index = self.nodes.len() as u32;
        node.next_in_chain = std::mem::replace(chain, index);
        node.next_in_level =
            std::mem::replace(&mut self.levels[node.cost() as usize % LEVELS], index);
        self.nodes.push(node);

        let own_row =
            byte(if self.axis == Axis::Horizontal { node.key } else { node.forms }, self.own_row);
        let total =
            node.cost() + u32::from(tables.goal_prices[self.axis as usize][usize::from(own_row)]);
        if total < self.best_cost {
            self.best_node = index;
            self.best_cost = total;
        }
    }
}
