//! The sizes that boards come in, and which boards are alike.

use std::ops::RangeInclusive;

use super::board::MAX_SIDE;
use super::puzzle::Traffic;
use super::scenario::Scenario;
use crate::puzzle::{Measure, Size};

impl Measure for Traffic {
    const MAIN_SIZE: Size = Size::Vehicles;
    const DEPTH: Size = Size::Moves;
    const SIZES: &[(Size, RangeInclusive<usize>)] = &[
        (Size::Vehicles, 1..=MAX_SIDE * MAX_SIDE / 2),
        (Size::Moves, 1..=usize::MAX),
        (Size::Walls, 0..=MAX_SIDE * MAX_SIDE - 2),
    ];

    fn group(scenario: &Scenario) -> u64 {
        scenario.fleet().digest
    }

    fn write_identity(scenario: &Scenario, out: &mut Vec<u8>) {
        if let Some(board) = scenario.packed() {
            let parts = [board.east_links, board.south_links, board.own, board.walls];
            return out.extend(parts.map(u64::to_le_bytes).as_flattened());
        }
        // No bitboard has a full byte, so the two kinds of identity never meet.
        out.push(u8::MAX);
        let board = scenario.board().facing_east();
        let mut vehicles: Vec<_> = board
            .vehicles
            .iter()
            .map(|vehicle| {
                [vehicle.row, vehicle.column, vehicle.length, vehicle.is_horizontal.into()]
            })
            .collect();
        vehicles[1..].sort_unstable();
        let header = [board.rows, board.columns, board.exit.lane, vehicles.len()];
        let walls = board.walls.iter().flat_map(|&(row, column)| [row, column]);
        out.extend(
            header
                .into_iter()
                .chain(vehicles.into_flattened())
                .chain(walls)
                .map(|number| number as u8),
        );
    }
}
