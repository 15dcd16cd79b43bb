//! The rooms that `stress` starts with and `suite` writes.

use crate::mari::formats;
use crate::mari::op::Op;
use crate::mari::puzzle::Mari;
use crate::mari::room::Room;
use crate::puzzle::{Item, Profile, Trap, samples};
use crate::text::Cursor;

/// Blocks of a line `= NAME: WHAT IT CATCHES` and its rooms. `examples/trap_rooms.rs` finds them.
const LISTED: &str = include_str!("../../../data/trap-rooms.txt");

type IsIn = fn(&Room) -> bool;

fn has(room: &Room, ops: &[Op]) -> bool {
    room.instructions.iter().any(|op| ops.contains(op))
}

/// What a user who skips this trap wants no room to have.
fn feature(name: &str) -> Option<(&'static str, IsIn)> {
    Some(match name {
        "gear-is-wall" => ("gears", |room| room.gears != 0),
        "key-not-needed" => ("the key", |room| room.key != 0),
        "door-open" => ("the door", |room| room.door != 0),
        "x2-ignored" => ("x2", |room| has(room, &[Op::X2])),
        "bk-ignored" => ("bk", |room| has(room, &[Op::Bk])),
        "nop-anywhere" => ("nop", |room| has(room, &[Op::Nop])),
        "zl-never-swaps" => ("zl", |room| has(room, &[Op::Zl])),
        "zr-never-swaps" => ("zr", |room| has(room, &[Op::Zr])),
        "never-preloaded" => {
            ("a first instruction that starts in the set", |room| room.is_preloaded)
        }
        "one-exit" => ("several exits", |room| room.exits.count_ones() > 1),
        _ => return None,
    })
}

pub(crate) fn all() -> Vec<Trap<Room>> {
    let listed = LISTED.split("= ").skip(1).map(|block| {
        let (title, text) = block.split_once('\n').expect("a tested list");
        let (name, catches) = title.trim_end().split_once(": ").expect("a tested list");
        let mut cursor = Cursor::new(text.as_bytes());
        let rooms = std::iter::from_fn(|| {
            match cursor.skip_blank_lines(true).then(|| formats::read(&mut cursor))? {
                Item::Scenario(room) => Some(room),
                _ => panic!("a bad room under {name}"),
            }
        });
        let trap = Trap::new(name, catches, rooms);
        match feature(name) {
            Some((feature, is_in)) => trap.with_feature(feature, is_in),
            None => trap,
        }
    });
    let generated = |name, catches, profile, count| {
        Trap::new(name, catches, samples::<Mari>(profile, &[]).take(count))
    };
    listed
        .chain([
            generated("small-rooms", "errors in rooms of very few instructions", Profile::Edge, 12),
            generated(
                "six-instructions",
                "a search that stops before every instruction is used",
                Profile::Hard,
                12,
            ),
            generated("varied-rooms", "rare wrong moves", Profile::Random, 60),
        ])
        .collect()
}
