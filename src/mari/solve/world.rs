//! Everything in a room that can change, as one `u64`, and the instructions that change it.
//!
//! ```text
//! 63      56      47                     6      1     0
//! |  pose  | ... |   gears, by square   | ... |door| key|
//! ```

use super::motion::{Motion, Pose};
use crate::mari::op::Op;
use crate::mari::room::{INSIDE, Room, STEP};

const KEY_TAKEN: u64 = 1;
const DOOR_SLID: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct World(pub u64);

impl World {
    #[inline]
    pub fn pose(self) -> Pose {
        (self.0 >> 56) as Pose
    }

    #[inline]
    pub fn with_pose(self, pose: Pose) -> Self {
        Self((self.0 << 8 >> 8) | (u64::from(pose) << 56))
    }

    #[inline]
    pub fn square(self) -> u8 {
        self.pose() / 4
    }

    #[inline]
    pub fn gears(self) -> u64 {
        self.0 & INSIDE
    }

    /// True from the start in a room with no key.
    #[inline]
    pub fn needs_no_key(self) -> bool {
        self.0 & KEY_TAKEN != 0
    }
}

/// The parts of a room that never change, in the form that stepping needs.
pub(super) struct Geometry {
    pub walls: u64,
    pub exits: u64,
    key: u64,
    /// The door's squares before and after it has slid.
    door: [u64; 2],
    /// Squares that no gear can ever be pushed on to.
    pub no_gears: u64,
    /// Whether `uk` can ever be run.
    pub can_unlock: bool,
}

impl Geometry {
    pub fn new(room: &Room) -> (Self, World) {
        let track = room.door | room.rail;
        let first = track & track.wrapping_neg();
        let last = track.checked_ilog2().map_or(0, |square| 1 << square);
        let ends = first | last;
        let geometry = Self {
            walls: !room.floor,
            exits: room.exits,
            key: room.key,
            door: [room.door, room.door ^ ends],
            no_gears: !room.floor | room.exits | track,
            can_unlock: track != 0 && room.key != 0,
        };
        let key = if room.key == 0 { KEY_TAKEN } else { 0 };
        (geometry, World(room.gears | key).with_pose(4 * room.robot + room.facing))
    }

    #[inline]
    fn door(&self, world: World) -> u64 {
        self.door[usize::from(world.0 & DOOR_SLID != 0)]
    }

    #[inline]
    fn lying_key(&self, world: World) -> u64 {
        if world.needs_no_key() { 0 } else { self.key }
    }

    /// The squares that are neither wall nor always under the door.
    pub fn ever_open(&self) -> u64 {
        !self.walls & !(self.door[0] & self.door[usize::from(self.can_unlock)])
    }

    /// The squares where something other than a plain step happens, walls apart.
    #[inline]
    pub fn special_squares(&self, world: World) -> u64 {
        world.gears() | self.door(world) | self.lying_key(world)
    }

    #[inline]
    pub fn is_won(&self, world: World) -> bool {
        ((self.exits >> world.square()) & 1 == 1) & world.needs_no_key()
    }

    /// Runs one instruction, behind `doublings` copies of `x2`. `None` if the robot fails.
    #[inline(always)]
    pub fn perform(&self, world: World, op: Op, doublings: u32) -> Option<World> {
        let (pose, swept) = Motion::of(op, doublings).from(world.pose());
        if swept & self.walls != 0 {
            None
        } else if swept & self.special_squares(world) == 0 && op != Op::Uk {
            Some(world.with_pose(pose))
        } else {
            self.perform_step_by_step(world, op, 1 << doublings)
        }
    }

    fn perform_step_by_step(&self, mut world: World, op: Op, times: u32) -> Option<World> {
        for _ in 0..times {
            if op == Op::Uk {
                world.0 ^= DOOR_SLID;
                let is_crushed = (self.door(world) >> world.square()) & 1 == 1;
                if !self.can_unlock || !world.needs_no_key() || is_crushed {
                    return None;
                }
                continue;
            }
            world = self.step(world)?;
            if op == Op::P2 {
                world = self.step(world)?;
            }
            world.0 |= (self.key >> world.square()) & KEY_TAKEN;
        }
        Some(world)
    }

    #[inline]
    fn step(&self, world: World) -> Option<World> {
        let step = STEP[usize::from(world.pose() % 4)];
        let mut next = world.with_pose(world.pose().wrapping_add(step << 2));
        let entered = 1u64 << next.square();
        if entered & world.gears() != 0 {
            let beyond = entered.rotate_left(step.into());
            if beyond & (self.no_gears | world.gears() | self.lying_key(world)) != 0 {
                return None;
            }
            next.0 ^= entered | beyond;
        }
        (entered & (self.walls | self.door(world)) == 0).then_some(next)
    }
}
