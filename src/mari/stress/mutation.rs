//! Random changes to a room, for the search for a program's slowest input.

use crate::mari::formats::assemble;
use crate::mari::op::Op;
use crate::mari::puzzle::Mari;
use crate::mari::room::{HEIGHT, Room, avoids_house_rules};
use crate::mari::solve::solver::solutions;
use crate::puzzle::{Request, Rng, Select};

pub(super) fn mutated(room: &Room, request: &Request, rng: &mut Rng) -> Option<Room> {
    let mut instructions = room.instructions.clone();
    let mut rows: [_; HEIGHT] = std::array::from_fn(|row| room.row(row));
    let tiles = rows.as_flattened_mut();
    for _ in 0..rng.pick(&[1, 1, 2, 3]) {
        let here = rng.below(tiles.len());
        let index = rng.below(instructions.len());
        match rng.below(10) {
            0 | 1 => instructions[index] = rng.pick(&Op::ALL),
            2 => _ = instructions.try_push(rng.pick(&Op::ALL)),
            3..=5 => tiles.swap(here, rng.below(tiles.len())),
            _ => {
                tiles[here] =
                    rng.pick(if tiles[here].is_ascii_digit() { b"0123" } else { &b"....GG#k"[..] });
            }
        }
    }
    let next = assemble(instructions, room.is_preloaded, &rows).ok()?;
    let due = usize::from(request.solvable != Some(false));
    (Mari::has_sizes(request, &next)
        && avoids_house_rules(&next)
        && solutions(&next, 2).len() == due)
        .then_some(next)
}
