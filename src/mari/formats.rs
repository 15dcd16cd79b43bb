//! Reads rooms: clean ones at fixed offsets, and the rest line by line.

use super::op::{MAX_INSTRUCTIONS, Op, Ops};
use super::room::{HEIGHT, INSIDE, Room, WIDTH, row_and_column, square};
use crate::puzzle::Item;
use crate::sys::bits;
use crate::text::{BlockShape, Cursor, Fault, Line, counted, eight_bytes, quoted};

pub(super) const BLOCK: BlockShape<HEIGHT> = BlockShape {
    is_header: lists_instructions,
    is_row,
    bad_header: |line| match read_instructions(line) {
        Err(fault) if !is_row(line) => fault,
        _ => line.unexpected("a list of instructions"),
    },
};

/// Whether a line is meant as a list of instructions. No row holds an instruction's name.
pub(super) fn lists_instructions(line: &Line) -> bool {
    line.words().any(|word| Op::from_name(word.text).is_some())
}

/// Whether a line is meant as a row, though it may be a damaged one.
pub(super) fn is_row(line: &Line) -> bool {
    let length = line.squares().take(2 * WIDTH).count();
    let tiles = line.squares().take(length).filter(|&(_, byte)| is_tile(byte)).count();
    length.abs_diff(WIDTH) <= 1 && tiles + 1 >= length
}

/// The tiles, in the order of their layers. The robot's four come first.
pub(super) const TILES: &[u8] = b"0123#.EGkdr";
const UNKNOWN: u8 = TILES.len() as u8;
const LAYER: [u8; 256] = {
    let mut table = [UNKNOWN; 256];
    let mut layer = 0;
    while layer < TILES.len() {
        table[TILES[layer].to_ascii_lowercase() as usize] = layer as u8;
        table[TILES[layer].to_ascii_uppercase() as usize] = layer as u8;
        layer += 1;
    }
    table
};

fn is_tile(byte: u8) -> bool {
    LAYER[usize::from(byte)] != UNKNOWN
}

type Grid = [[u8; WIDTH]; HEIGHT];

/// What is wrong with a grid, and at which square.
pub(super) struct Flaw(pub u8, pub &'static str, pub &'static str);

pub(super) fn assemble(instructions: Ops, is_preloaded: bool, grid: &Grid) -> Result<Room, Flaw> {
    let mut layers = [0u64; 16];
    for (row, tiles) in grid.iter().enumerate() {
        for (column, &tile) in tiles.iter().enumerate() {
            layers[usize::from(LAYER[usize::from(tile)] % 16)] |= 1 << square(row, column);
        }
    }
    let [north, east, south, west, walls, _, exits, gears, key, door, rail, unknown, ..] = layers;
    let robots = north | east | south | west;
    let facing = u8::from(east | west != 0) + 2 * u8::from(south | west != 0);
    let robot = robots.trailing_zeros() as u8;
    let room = Room {
        instructions,
        is_preloaded,
        floor: INSIDE & !walls,
        exits,
        gears,
        key,
        door,
        rail,
        robot,
        facing,
    };

    let nth = |squares, index| bits(squares).nth(index).map(|at| at as u8);
    let corner = square(0, 0);
    Err(if let Some(at) = nth(unknown, 0) {
        Flaw(at, "an unknown tile", TILE_LIST)
    } else if let Some(at) = nth(robots, 1) {
        Flaw(at, "a second robot", "exactly one of `0`, `1`, `2` and `3`")
    } else if let Some(at) = nth(key, 1) {
        Flaw(at, "a second key", "at most one `k`")
    } else if !room.has_sound_door() {
        Flaw(
            nth(door | rail, 0).unwrap_or(corner),
            "`d` and `r` tiles that form no door",
            "one `ddr` or `rdd` in a line",
        )
    } else if robots == 0 {
        Flaw(corner, "a room with no robot", "one of `0`, `1`, `2` and `3`")
    } else if exits == 0 {
        Flaw(corner, "a room with no exit", "at least one `E`")
    } else {
        return Ok(room);
    })
}

const TILE_LIST: &str = "one of `#`, `.`, `0` to `3`, `E`, `G`, `k`, `d` and `r`";

pub(super) fn read(cursor: &mut Cursor) -> Item<Room> {
    if !cursor.strict
        && let Some(room) = read_clean(cursor)
    {
        return Item::Scenario(room);
    }
    let header = cursor.ahead().next().unwrap_or_default();
    match BLOCK.rows(&header, cursor) {
        Ok(rows) => read_by_lines(cursor, &header, &rows)
            .inspect_err(|_| cursor.skip_past(&rows[HEIGHT - 1]))
            .into(),
        Err(error) => Item::Error(error),
    }
}

/// The instruction that clean text starts with, and the text after its name.
#[inline]
fn split_op(text: &[u8]) -> Option<(Op, &[u8])> {
    // A perfect hash of the first two letters, in place of ten unpredictable comparisons.
    const fn slot(first: u8, second: u8) -> usize {
        (first as usize * 2 + second as usize) % 32
    }
    const BY_SLOT: [([u8; 2], Op); 32] = {
        let names = b"bknop1p2tltrukx2zlzr";
        let mut table = [(*b"bk", Op::Bk); 32];
        let mut index = 0;
        while index < Op::ALL.len() {
            let name = [names[2 * index], names[2 * index + 1]];
            table[slot(name[0], name[1])] = (name, Op::ALL[index]);
            index += 1;
        }
        table
    };
    let &[first, second, third] = text.first_chunk()?;
    let (name, op) = BY_SLOT[slot(first, second)];
    let is_nop = op == Op::Nop;
    (name == [first, second] && is_nop == (third == b'p'))
        .then(|| (op, &text[2 + usize::from(is_nop)..]))
}

/// The fast path: a room whose rows all end alike, with another room or nothing below it.
#[inline]
fn read_clean(cursor: &mut Cursor) -> Option<Room> {
    let is_preloaded = cursor.rest()[0] != b' ';
    let mut rest = &cursor.rest()[usize::from(!is_preloaded)..];
    let mut instructions = Ops::new();
    loop {
        let (op, after) = split_op(rest)?;
        instructions.try_push(op).ok()?;
        match after {
            [b' ', b'a'..=b'z', ..] => rest = &after[1..],
            _ => break rest = after,
        }
    }
    let text = cursor.rest();
    let mut offset = text.len() - rest.len();
    offset += cursor.line_end_at(offset)?.length;
    let line_end = cursor.line_end_at(offset + WIDTH)?;
    let mut grid = Grid::default();
    let mut mismatch = 0;
    for row in &mut grid {
        *row = *text.get(offset..)?.first_chunk()?;
        mismatch |= line_end.mismatch(eight_bytes(text, offset + WIDTH));
        offset += WIDTH + line_end.length;
    }
    // An eighth row would make this room ambiguous.
    let below = text.get(offset..)?.trim_ascii_start();
    let starts_room = || split_op(below)?.1.first().map(u8::is_ascii_whitespace);
    if mismatch != 0 || !below.is_empty() && starts_room() != Some(true) {
        return None;
    }
    let room = assemble(instructions, is_preloaded, &grid).ok()?;
    cursor.advance(offset, 1 + HEIGHT);
    Some(room)
}

fn read_instructions(line: &Line) -> Result<Ops, Fault> {
    let mut instructions = Ops::new();
    for word in line.words() {
        let op = Op::from_name(word.text).ok_or_else(|| {
            line.fault(
                word.offset,
                quoted(word.text),
                "an instruction: p1, p2, tl, tr, zl, zr, x2, uk, bk or nop",
            )
        })?;
        instructions.try_push(op).map_err(|_| {
            line.fault(
                word.offset,
                counted(line.words().count(), "instruction"),
                format!("at most {MAX_INSTRUCTIONS}"),
            )
        })?;
    }
    Ok(instructions)
}

/// Whether the line of instructions starts with a space of its own. An indent that the rows share
/// is not one.
fn has_leading_space(header: &Line, rows: &[Line; HEIGHT]) -> Result<bool, Fault> {
    let of_rows = rows.iter().map(Line::indent).min().unwrap_or(0);
    match header.indent() {
        0 => Ok(false),
        indent if indent >= of_rows => Ok(indent > of_rows),
        1 => Ok(true),
        _ => Err(header.fault(
            0,
            "instructions that are indented less than their room",
            "the same indent, or one space more",
        )),
    }
}

fn read_by_lines(cursor: &mut Cursor, header: &Line, rows: &[Line; HEIGHT]) -> Result<Room, Fault> {
    let instructions = read_instructions(header)?;
    let mut grid = Grid::default();
    for (line, row) in rows.iter().zip(&mut grid) {
        *row = line.row(is_tile, TILE_LIST)?;
    }
    let room = assemble(instructions, !has_leading_space(header, rows)?, &grid).map_err(
        |Flaw(at, found, expected)| {
            let (row, column) = row_and_column(at);
            rows[row].fault(rows[row].offset_of_square(column), found, expected)
        },
    )?;

    cursor.accept(header, || {
        let mut canonical = Vec::new();
        room.write_instructions(&mut canonical);
        canonical.pop();
        canonical
    });
    for (row, line) in rows.iter().enumerate() {
        cursor.accept(line, || room.row(row).to_vec());
    }
    Ok(room)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_knows_every_instruction() {
        for op in Op::ALL {
            assert_eq!(split_op(format!("{} !", op.name()).as_bytes()), Some((op, &b" !"[..])));
        }
    }
}
