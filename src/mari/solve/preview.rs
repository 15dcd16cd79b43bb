//! Runs every set that one turn can make, all at once: the search's inner loop.
//!
//! Each byte of a vector is a robot, whose set has one of the choices inserted at one of the gaps.
//! All robots take their instructions in step, by table look-ups and with no branch. A gear, the
//! key or the door can stop a robot but never turn it. So the robots fail only at walls, and one
//! that meets anything else is marked for a full run.
//!
//! A robot's place is two [lines](super::lines): the one that it faces along, and the one that
//! crosses it there. A step changes the second, and a quarter turn swaps them.

use bytemuck::cast;
use wide::{u8x16, u16x8};

use super::lines::FIRST_COLUMN;
use super::motion::Pose;
use super::node::Node;
use super::program::Ending;
use super::stride::Ranges;
use crate::mari::op::{MAX_INSTRUCTIONS, Op, OpSet};
use crate::mari::room::{HEIGHT, WIDTH, square};
use crate::sys::Cpu;

const LANES: usize = 16;
/// A set of `n` has `n + 1` gaps, and at most `10 - n` choices are left for it. That makes 30 lanes
/// at most.
pub(super) const MAX_TURNS: usize = 30;
const VECTORS: usize = MAX_TURNS.div_ceil(LANES);
/// A table index whose look-up gives 0. Every index from 128 on does, so a small number may be
/// added to it.
const NOTHING: u8 = 0x80;
/// All lanes read their instructions from one list: the set, then the choices. This place in it
/// holds no instruction.
const NO_OP: usize = 15;

/// What the lanes of one vector stand for, given the length of the set. A lane's number is
/// `choice * gaps + gap`.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct LaneRoles {
    /// For each instruction of a lane's set, its place in the list.
    places: [[u8; LANES]; MAX_INSTRUCTIONS + 1],
    gap: [u8; LANES],
    choice: [u8; LANES],
    before_gap: [u8; LANES],
}

static LANE_ROLES: [[LaneRoles; VECTORS]; MAX_INSTRUCTIONS + 1] = {
    let empty = LaneRoles { places: [[0; _]; _], gap: [0; _], choice: [0; _], before_gap: [0; _] };
    let mut all_roles = [[empty; VECTORS]; MAX_INSTRUCTIONS + 1];
    let mut index = 0;
    while index < all_roles.len() * VECTORS * LANES {
        let length = index / (VECTORS * LANES);
        let number = index % (VECTORS * LANES);
        let roles = &mut all_roles[length][number / LANES];
        let lane = number % LANES;
        let gap = number % (length + 1);
        let choice = (length + number / (length + 1)) as u8;
        roles.gap[lane] = gap as u8;
        roles.choice[lane] = choice;
        roles.before_gap[lane] = if gap == 0 { NO_OP } else { gap - 1 } as u8;
        let mut place = 0;
        while place <= length {
            roles.places[place][lane] =
                if place == gap { choice } else { (place - (place > gap) as usize) as u8 };
            place += 1;
        }
        index += 1;
    }
    all_roles
};

/// A table of sixteen entries: `start`, and then `rest` in every other place.
const fn table<const N: usize>(start: [u8; N], rest: u8) -> u8x16 {
    let mut whole = [rest; LANES];
    whole.split_at_mut(N).0.copy_from_slice(&start);
    u8x16::from_array(whole)
}

/// Signed step counts. Entry `k` is 2^k forward, and entry `8 + k` the same backward. Counts stop
/// at 8, which leaves any room.
const STEPS: u8x16 = table([1, 2, 4, 8, 8, 0, 0, 0, 255, 254, 252, 248, 248], 0);
/// By instruction, its index in [`STEPS`] if it is not doubled. Each `x2` before it adds 1.
const STEPS_OF: u8x16 = table([NOTHING, NOTHING, 0, 1], NOTHING);
/// By direction, what to add to an index of [`STEPS`]. North and west lead to lower lines.
const BACKWARD_BY_DIRECTION: u8x16 = table([8, 0, 0, 8], 0);
/// Quarter turns to the right. `tl`, `tr`, `zl` and `zr` have four entries each, for zero to three
/// `x2` before them.
const TURNS: u8x16 = table([3, 2, 0, 0, 1, 2, 0, 0, 3, 0, 0, 0, 1], 0);
const IS_QUARTER_TURN: u8x16 = table([255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255], 0);
/// By instruction, its first index in [`TURNS`].
const TURNS_OF: u8x16 =
    table([NOTHING, NOTHING, NOTHING, NOTHING, 0, 4, NOTHING, NOTHING, 8, 12], NOTHING);
const ONE_MORE_DOUBLING: u8x16 = table([1, 2, 3, 3], 0);
/// By line, a mask of that line and all later ones. [`UP_TO_LINE`] masks it and all earlier ones.
const FROM_LINE: u8x16 =
    table([255, 254, 252, 248, 240, 224, 192, 128, 255, 254, 252, 248, 240, 224, 192, 128], 0);
const UP_TO_LINE: u8x16 = table([1, 3, 7, 15, 31, 63, 127, 255, 1, 3, 7, 15, 31, 63, 127, 255], 0);
/// By line, its share of a square's number: a row's entry plus a column's is the square where they
/// cross.
const SQUARE_PART: u8x16 = table([6, 12, 18, 24, 30, 36, 42, 48, 0, 1, 2, 3, 4], 0);
/// By instruction, its byte of [`Ranges`].
const RANGE_OF: u8x16 = table([0, 0, 1, 2, 0, 0, 0, 3], 0);

/// By pose: the line that the robot faces along, and the one that crosses it.
static LINES_OF_POSE: [[u8; 2]; 256] = {
    let mut lines = [[0; 2]; 256];
    let mut index = 0;
    while index < 4 * HEIGHT * WIDTH {
        let row = index / 4 / WIDTH;
        let column = index / 4 % WIDTH;
        let direction = index % 4;
        let pair = [row as u8, FIRST_COLUMN + column as u8];
        lines[4 * square(row, column) as usize + direction] =
            [pair[1 - direction % 2], pair[direction % 2]];
        index += 1;
    }
    lines
};

/// What decides whether a run is worth following.
pub(super) struct StepBounds<'a> {
    /// The squares that can ever be entered, as lines.
    pub open: u8x16,
    /// By square, the steps to the exit: with the key and the gears as they are, and the least with
    /// them anywhere.
    pub distances: [&'a [u8; 64]; 2],
    pub ranges: Ranges,
}

/// The turns that may be worth playing.
#[derive(Default)]
pub(super) struct Preview {
    /// A bit for each lane that meets no wall and ends within range.
    pub promising: u32,
    /// The lanes that meet a gear, the key or the door, or run `uk`. Only a real run tells what
    /// becomes of them.
    pub uncertain: u32,
    pub ranges: Ranges,
    gaps: [[u8; LANES]; VECTORS],
    ops: [[u8; LANES]; VECTORS],
    poses: [[Pose; LANES]; VECTORS],
}

/// Spreads sixteen nibbles over sixteen bytes.
#[inline(always)]
fn spread(nibbles: u64) -> u8x16 {
    let low: u8x16 = cast([nibbles, 0]);
    u8x16::interleave_low(low, cast(cast::<_, u16x8>(low) >> 4)) & u8x16::splat(15)
}

#[inline(always)]
fn look_up_squares(cpu: Cpu, by_square: &[u8; 64], squares: u8x16) -> u8x16 {
    let parts = by_square.as_chunks::<LANES>().0;
    let within = squares & u8x16::splat(15);
    let [low, middle, high] = [
        cpu.look_up(parts[0], within),
        cpu.look_up(parts[1], within),
        cpu.look_up(parts[2], within),
    ];
    let start = squares ^ within;
    start.simd_eq(u8x16::splat(0)).select(low, start.simd_eq(u8x16::splat(16)).select(middle, high))
}

impl Preview {
    /// A lane's gap, the instruction inserted there, and the pose at the end.
    #[inline(always)]
    pub fn turn(&self, lane: u32) -> (usize, Op, Pose) {
        let of = |lanes: &[[u8; LANES]; VECTORS]| {
            lanes.as_flattened()[lane as usize % (LANES * VECTORS)]
        };
        (of(&self.gaps).into(), Op::from_nibble(of(&self.ops).into()), of(&self.poses))
    }

    /// Fills an empty preview in place. Returning a new one was slower, as the copy waits for every
    /// vector store.
    #[inline(always)]
    pub fn fill(&mut self, cpu: Cpu, node: &Node, choices: OpSet, limits: &StepBounds) {
        let length = node.program.len();
        let list =
            spread(node.program.0 | (choices.nibbles() << (4 * length)) | (15 << (4 * NO_OP)));
        let lanes = (length + 1) * choices.len();
        let mut promising = self.run(cpu, node, list, 0, limits);
        if lanes > LANES {
            promising |= self.run(cpu, node, list, 1, limits) << LANES;
        }
        self.promising = promising & ((1 << lanes) - 1);
        self.ranges = limits.ranges;
    }

    /// Runs the lanes of one vector, and returns the promising ones.
    #[inline(always)]
    fn run(
        &mut self,
        cpu: Cpu,
        node: &Node,
        list: u8x16,
        vector: usize,
        limits: &StepBounds,
    ) -> u32 {
        let length = node.program.len();
        let pose = node.world.pose();
        let roles = &LANE_ROLES[length][vector];
        let zero = u8x16::splat(0);
        let all = |byte| u8x16::splat(byte);
        let is = |ops: u8x16, op: Op| ops.simd_eq(all(op as u8));
        let flag = |is_set: bool| all(u8::from(is_set).wrapping_neg());

        let [mut along, mut across] = LINES_OF_POSE[usize::from(pose)].map(all);
        let mut direction = all(pose % 4);
        let mut doublings = zero;
        let mut has_stopped = zero;
        let mut walls_met = zero;
        let mut things_met = zero;
        let mut unlocks = zero;
        let mut changed_bits = zero;
        for &places in &roles.places[..=length] {
            // After a `bk`, the mask turns every instruction into 0, which is `bk` again.
            let op = cpu.look_up(list, places.into()) & !has_stopped;
            let backward = cpu.look_up(BACKWARD_BY_DIRECTION, direction);
            let reached =
                across + cpu.look_up(STEPS, cpu.look_up(STEPS_OF, op) + doublings + backward);
            let swept = cpu.look_up(FROM_LINE, across.min(reached))
                & cpu.look_up(UP_TO_LINE, across.max(reached));
            walls_met |= swept & !cpu.look_up(limits.open, along);
            things_met |= swept & cpu.look_up(node.things, along);
            changed_bits |= across ^ reached;

            let turn = cpu.look_up(TURNS_OF, op) + doublings;
            let swap = (along ^ reached) & cpu.look_up(IS_QUARTER_TURN, turn);
            along ^= swap;
            across = reached ^ swap;
            direction = (direction + cpu.look_up(TURNS, turn)) & all(3);
            doublings = cpu.look_up(ONE_MORE_DOUBLING, doublings) & is(op, Op::X2);
            has_stopped = is(op, Op::Bk);
            unlocks |= is(op, Op::Uk);
        }

        let gap = u8x16::from_array(roles.gap);
        let op = cpu.look_up(list, roles.choice.into());
        let is_last = gap.simd_eq(all(length as u8));
        let meets_nothing = things_met.simd_eq(zero);
        let faults = walls_met
            // The robot has left the room if a line number changed above its low three bits, since
            // rows are lines 0 to 7 and columns are lines 8 to 15.
            | (changed_bits & all(!7))
            | (doublings & flag(node.ending == Ending::Open))
            | (unlocks & meets_nothing & flag(!node.world.needs_no_key()))
            | (is(op, Op::Nop) & !is_last)
            // Each of the next two cases makes the same set as another lane, so it is dropped.
            | (is(op, Op::Bk) & is_last & flag(node.ending == Ending::Break))
            | op.simd_eq(cpu.look_up(list, roles.before_gap.into()));

        let squares = cpu.look_up(SQUARE_PART, along) + cpu.look_up(SQUARE_PART, across);
        let [as_it_is, at_best] = limits.distances;
        let distance = meets_nothing.select(
            look_up_squares(cpu, as_it_is, squares),
            look_up_squares(cpu, at_best, squares),
        );
        let range = cpu
            .look_up(cast::<_, u8x16>([limits.ranges.bytes(), 0, 0, 0]), cpu.look_up(RANGE_OF, op));
        let is_promising = (faults | distance.saturating_sub(range)).simd_eq(zero);

        self.uncertain |= (unlocks | !meets_nothing).to_bitmask() << (LANES * vector);
        self.gaps[vector] = roles.gap;
        self.ops[vector] = op.to_array();
        self.poses[vector] = (squares + squares + squares + squares + direction).to_array();
        is_promising.to_bitmask()
    }
}
