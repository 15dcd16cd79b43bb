//! The vehicles of one search, by axis, and the slides of a node.
//!
//! # Sleeping slides
//!
//! Say slide `n` follows slide `m`, and no vehicle pays for `n` in a crossing lane that `m` has
//! left. Then all that pay could have moved before `m`, and `n` could have come first. So `n`
//! sleeps if it is in a lower lane, and in moves also if it is the same vehicle's, because the two
//! are cheaper as one. That loses no state: among the last searched slides of its cheapest plans,
//! take one in the highest lane. Had that slept behind some `m`, then `m` would be a last slide in
//! a higher lane still.

use super::crossing::Lane;
use super::node::{Arrival, Member, Node};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;
use crate::traffic::solve::axis::Axis;
use crate::traffic::solve::large::model::Model;

/// A slide that has come this far, and may go on at no cost.
#[derive(Clone, Copy)]
pub(super) struct OpenSlide<const N: usize> {
    pub node: Node<N>,
    /// It sleeps until a vehicle pays in one of these crossing lanes.
    pub waking_lanes: Option<u16>,
}

/// What expanding a node gives.
#[derive(Default)]
pub(super) struct Children<const N: usize> {
    pub nodes: Vec<Node<N>>,
    /// Where a slide branches, each branch waits for its turn. Else one slide could have millions
    /// of children.
    pub open_slides: Vec<OpenSlide<N>>,
}

/// For each crossing lane, the squares that searched vehicles cover, and the one past the longest
/// lane.
type Blocked = [u32; MAX_SIDE];

pub(super) struct Space {
    pub metric: Metric,
    /// Both are sorted by lane, and within it by position.
    pub searched: Vec<Member>,
    pub crossing: Vec<Member>,
    /// Where each lane starts in `crossing`.
    lane_starts: [usize; MAX_SIDE + 1],
}

impl Space {
    /// The vehicles are indices of sliders.
    pub fn new(model: &Model, vehicles: &[usize], axis: Axis) -> Self {
        let members = |is_horizontal: bool| {
            let mut members = Vec::new();
            for &index in vehicles {
                let slider = &model.sliders[index];
                if slider.vehicle.is_horizontal == is_horizontal {
                    members.push(Member {
                        slider: index as u8,
                        lane: slider.vehicle.lane() as u8,
                        length: slider.vehicle.length as u8,
                        start: slider.start() as u8,
                        low: slider.low as u8,
                        high: slider.high as u8,
                    });
                }
            }
            members.sort_unstable_by_key(|member| (member.lane, member.start));
            members
        };
        let crossing = members(axis != Axis::Horizontal);
        let lane_starts = std::array::from_fn(|lane| {
            crossing.partition_point(|member| usize::from(member.lane) < lane)
        });
        Self {
            metric: model.metric,
            searched: members(axis == Axis::Horizontal),
            crossing,
            lane_starts,
        }
    }

    pub fn root<const N: usize>(&self) -> Node<N> {
        let mut root = Node::empty();
        for (index, member) in self.searched.iter().enumerate() {
            root.set_position(index, member.start);
        }
        let blocked = self.blocked(&root);
        for (index, member) in self.crossing.iter().enumerate() {
            root.set_interval(index, member.start, member.start);
            let before = blocked[usize::from(member.lane)] & ((1 << member.start) - 1);
            root.add_to_part(index, before.count_ones() as i8);
        }
        root
    }

    #[inline(always)]
    fn lane(&self, lane: u8) -> Lane<'_> {
        let first = self.lane_starts[usize::from(lane)];
        Lane { members: &self.crossing[first..self.lane_starts[usize::from(lane) + 1]], first }
    }

    #[inline(always)]
    fn blocked<const N: usize>(&self, node: &Node<N>) -> Blocked {
        let mut blocked = [1 << MAX_SIDE; MAX_SIDE];
        for (index, member) in self.searched.iter().enumerate() {
            let squares = ((1u32 << member.length) - 1) << node.position(index);
            for (lane, blocked) in blocked.iter_mut().enumerate() {
                *blocked |= ((squares >> lane) & 1) << member.lane;
            }
        }
        blocked
    }

    /// Starts every slide of the node with this number.
    #[inline(always)]
    pub fn expand<const N: usize>(&self, node: &Node<N>, number: u32, children: &mut Children<N>) {
        let blocked = self.blocked(node);
        let last = node.arrival;
        let last_lane =
            self.searched.get(usize::from(last.vehicle)).map_or(0, |member| member.lane);
        for (vehicle, member) in (0..).zip(&self.searched) {
            // A slide that could have come before the last one sleeps. It is played only if it
            // enters a lane that the last slide has left.
            let is_repeated = self.metric == Metric::Moves && vehicle == last.vehicle;
            let sleeps = number != 0 && (member.lane < last_lane || is_repeated);
            for is_forward in [false, true] {
                let arrival = Arrival { parent: number, lanes_left: 0, vehicle, is_forward };
                let waking_lanes = sleeps.then_some(last.lanes_left);
                if self.can_step(node, arrival, waking_lanes) {
                    let mut node = *node;
                    node.cost += 1;
                    node.arrival = arrival;
                    self.slide_on(OpenSlide { node, waking_lanes }, &blocked, children);
                }
            }
        }
    }

    #[inline(always)]
    pub fn resume<const N: usize>(&self, slide: OpenSlide<N>, children: &mut Children<N>) {
        self.slide_on(slide, &self.blocked(&slide.node), children);
    }

    /// Whether a vehicle's range and its lane have room for a step, and a sleeping slide can still
    /// be woken.
    #[inline(always)]
    fn can_step<const N: usize>(
        &self,
        node: &Node<N>,
        slide: Arrival,
        waking_lanes: Option<u16>,
    ) -> bool {
        let vehicle = usize::from(slide.vehicle);
        let member = &self.searched[vehicle];
        let position = node.position(vehicle);
        let end = position + member.length;
        let in_lane =
            |index: usize| self.searched.get(index).filter(|other| other.lane == member.lane);
        let waking_lanes = waking_lanes.map_or(u32::MAX, u32::from);
        let reach = if self.metric == Metric::Steps { 1 } else { MAX_SIDE as u8 };
        if slide.is_forward {
            position < member.high
                && (waking_lanes >> end) & ((1 << reach) - 1) != 0
                && in_lane(vehicle + 1).is_none_or(|_| end < node.position(vehicle + 1))
        } else {
            position > member.low
                && (waking_lanes & ((1 << position) - 1)) >> position.saturating_sub(reach) != 0
                && in_lane(vehicle.wrapping_sub(1))
                    .is_none_or(|other| node.position(vehicle - 1) + other.length < position)
        }
    }

    /// Takes a step for which there is room, and in moves all those that follow without a choice.
    #[inline(always)]
    fn slide_on<const N: usize>(
        &self,
        mut slide: OpenSlide<N>,
        blocked: &Blocked,
        children: &mut Children<N>,
    ) {
        loop {
            let first_child = children.nodes.len();
            let entered = self.step(&mut slide.node, blocked, &mut children.nodes);
            let has_choice = children.nodes.len() - first_child > 1;
            let mut kept = first_child;
            let mut only_way_on = None;
            for index in first_child..children.nodes.len() {
                let node = children.nodes[index];
                let has_paid = node.cost > slide.node.cost;
                let waking_lanes =
                    slide.waking_lanes.filter(|lanes| !has_paid || (lanes >> entered) & 1 == 0);
                if self.metric == Metric::Moves && self.can_step(&node, node.arrival, waking_lanes)
                {
                    match has_choice {
                        true => children.open_slides.push(OpenSlide { node, waking_lanes }),
                        false => only_way_on = Some(OpenSlide { node, waking_lanes }),
                    }
                }
                children.nodes[kept] = node;
                kept += usize::from(waking_lanes.is_none());
            }
            children.nodes.truncate(kept);
            let Some(next) = only_way_on else { return };
            slide = next;
        }
    }

    /// Moves the vehicle of the node's arrival by one square, and returns the crossing lane that it
    /// enters.
    #[inline(always)]
    fn step<const N: usize>(
        &self,
        node: &mut Node<N>,
        blocked: &Blocked,
        children: &mut Vec<Node<N>>,
    ) -> u8 {
        let vehicle = usize::from(node.arrival.vehicle);
        let member = &self.searched[vehicle];
        let from = node.position(vehicle);
        let (to, left, entered) = match node.arrival.is_forward {
            true => (from + 1, from, from + member.length),
            false => (from - 1, from + member.length - 1, from - 1),
        };
        node.set_position(vehicle, to);
        node.arrival.lanes_left |= 1 << left;
        self.lane(left).leave(node, member.lane);
        self.lane(entered).enter(
            node,
            member.lane,
            blocked[usize::from(entered)],
            self.metric,
            children,
        );
        entered
    }
}
