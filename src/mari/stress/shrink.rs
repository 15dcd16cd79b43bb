//! Ways to make a room smaller.

use crate::mari::op::Op;
use crate::mari::room::{Room, avoids_house_rules};
use crate::mari::solve::solver::solutions;
use crate::sys::bits;

/// Squares are given as masks.
pub(crate) enum Edit {
    /// Drops an instruction, and leaves one exit, on this square: a shorter game ends elsewhere.
    RemoveInstruction(usize, u64),
    RemoveDoor,
    /// Takes away a gear, the key or an exit.
    Clear(u64),
    WallUp(u64),
}

pub(super) fn edits(room: &Room) -> Vec<Edit> {
    let masks = |squares| bits(squares).map(|square| 1u64 << square);
    let empty = room.floor
        & !((1 << room.robot) | room.exits | room.gears | room.key | room.door | room.rail);
    let shorter = |index| {
        masks(room.exits).chain(masks(empty)).map(move |exit| Edit::RemoveInstruction(index, exit))
    };
    ((0..room.instructions.len()).flat_map(shorter))
        .chain([Edit::RemoveDoor])
        .chain(masks(room.gears | room.key | room.exits).map(Edit::Clear))
        .chain(masks(empty | room.gears).map(Edit::WallUp))
        .collect()
}

pub(super) fn apply(room: &Room, edit: &Edit) -> Option<Room> {
    let mut next = room.clone();
    match *edit {
        Edit::RemoveInstruction(index, exit) => {
            next.instructions.remove(index);
            next.exits = exit;
            next.is_preloaded = room.is_preloaded && index > 0;
        }
        Edit::RemoveDoor => {
            next.door = 0;
            next.rail = 0;
            next.is_preloaded &= room.instructions[0] != Op::Uk;
            next.instructions.retain(|op| *op != Op::Uk);
        }
        Edit::Clear(square) => {
            [&mut next.gears, &mut next.key, &mut next.exits]
                .into_iter()
                .for_each(|layer| *layer &= !square);
        }
        Edit::WallUp(square) => {
            next.floor = room.floor & !square;
            next.gears = room.gears & !square;
        }
    }
    (next != *room && avoids_house_rules(&next) && solutions(&next, 2).len() == 1).then_some(next)
}
