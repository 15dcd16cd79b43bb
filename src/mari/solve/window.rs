//! Chooses the squares whose gears the [`Distances`] take into account. Any choice is sound.
//!
//! The squares that matter most are those where the easier room's shortest walk fails in the real
//! one. So that walk is tried, the gears that stop it join the window, and the next shortest walk
//! is tried. What room is left goes to the other gears and their surroundings.

use super::distance::{Distances, UNREACHABLE, lattice, walkable};
use super::world::Geometry;
use crate::mari::room::{INSIDE, Room, STEP, neighbours};
use crate::sys::bits;

/// The distances for a well-chosen window of up to `size` squares.
pub(super) fn distances_with_window(room: &Room, geometry: &Geometry, size: u32) -> Distances {
    let mut distances = Distances::default();
    let mut window = 0;
    distances.load_without_gears(room, geometry);
    while let wider = widened(room, window, obstacles(room, geometry, &distances), size)
        && wider != window
    {
        window = wider;
        distances.load(room, geometry, window);
    }
    if distances.at(room.gears, room.robot, room.key == 0) == UNREACHABLE {
        return distances;
    }
    let refined = window;
    window = widened(room, window, room.gears, size);
    while let wider = widened(room, window, pushed_from(room, window) & !geometry.no_gears, size)
        && wider != window
    {
        window = wider;
    }
    if window != refined {
        distances.load(room, geometry, window);
    }
    distances
}

/// Where gears on these squares could be pushed to.
fn pushed_from(room: &Room, squares: u64) -> u64 {
    let pushed = |step: u32| (squares & room.floor.rotate_left(step)).rotate_left(step);
    STEP.into_iter().fold(0, |all, step| all | pushed(step.into()))
}

/// Adds what fits of `squares`, those nearest to the exit and the key first.
fn widened(room: &Room, window: u64, squares: u64, size: u32) -> u64 {
    let distance_to_goal = |&square: &u32| {
        let mut near = room.exits | room.key;
        let mut distance = 0;
        while (near >> square) & 1 == 0 {
            near |= neighbours(near) & INSIDE;
            distance += 1;
        }
        distance
    };
    let mut squares: Vec<u32> = bits(squares & !window).collect();
    squares.sort_by_key(distance_to_goal);
    squares
        .iter()
        .take((size - window.count_ones()) as usize)
        .fold(window, |all, square| all | (1 << square))
}

/// Follows the distances down, among all the gears. If that gets stuck, returns the squares of the
/// gears that were pushed on the way, and of those that are in the way then.
fn obstacles(room: &Room, geometry: &Geometry, distances: &Distances) -> u64 {
    let walkable = walkable(room, geometry);
    let (stops, _) = lattice(room);
    let mut gears = room.gears;
    let mut here = room.robot;
    let mut has_key = room.key == 0;
    let mut trails = 0;
    'walk: while let distance = distances.at(gears, here, has_key)
        && distance != 0
        && distance != UNREACHABLE
    {
        let mut in_the_way = 0;
        for step in STEP {
            let next = (here + step) % 64;
            let entered = 1u64 << next;
            let beyond = (entered & gears).rotate_left(step.into());
            let push = (entered & gears) | beyond;
            let takes_key = entered & room.key & stops != 0;
            in_the_way |= push & !geometry.no_gears;
            let lying_key = if has_key { 0 } else { room.key };
            if entered & walkable[usize::from(has_key)] != 0
                && beyond & (geometry.no_gears | gears | lying_key) == 0
                && distances.at(gears ^ push, next, has_key || takes_key) < distance
            {
                gears ^= push;
                here = next;
                has_key = has_key || takes_key;
                trails |= push;
                continue 'walk;
            }
        }
        return trails | in_the_way;
    }
    0
}
