//! Measures boards, and tells which are alike.

use std::ops::RangeInclusive;

use super::board::{MAX_SIDE, Position};
use super::options::BoardOptions;
use super::puzzle::Traffic;
use super::scenario::{Scenario, Stored};
use super::solve::packed::board::SIDE;
use super::vehicle::Vehicle;
use crate::parallel::{Budget, SolveError};
use crate::picture::Side;
use crate::puzzle::{Measure, Size, stable_digest};

impl Measure for Traffic {
    const MAIN_SIZE: Size = Size::Vehicles;
    const DEPTH: Size = Size::Moves;
    const SIZES: &[(Size, RangeInclusive<usize>)] = &[
        (Size::Vehicles, 1..=MAX_SIDE * MAX_SIDE / 2),
        (Size::Moves, 1..=usize::MAX),
        (Size::Walls, 0..=MAX_SIDE * MAX_SIDE - 2),
    ];

    fn measure(scenario: &Scenario, size: Size) -> Option<usize> {
        match (&scenario.stored, size) {
            (Stored::Packed(board), Size::Vehicles) => Some(board.vehicle_count()),
            (Stored::Packed(board), Size::Walls) => Some(board.walls.count_ones() as usize),
            (Stored::Boxed(board), Size::Vehicles) => Some(board.vehicles.len()),
            (Stored::Boxed(board), Size::Walls) => Some(board.walls.len()),
            _ => None,
        }
    }

    fn depth(scenario: &mut Scenario, budget: &mut Budget) -> Result<Option<usize>, SolveError> {
        Ok(scenario.distance(budget)?.map(|cost| cost as usize))
    }

    fn depth_name(options: &BoardOptions) -> &'static str {
        options.metric.name()
    }

    fn depth_unit(options: &BoardOptions) -> &'static str {
        options.metric.unit()
    }

    fn meets_options(
        scenario: &Scenario,
        depth: Option<usize>,
        options: &BoardOptions,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        if !options.is_minimal {
            return Ok(true);
        }
        let cost = depth.map_or_else(|| scenario.distance(budget), |depth| Ok(Some(depth as u32)))?;
        cost.map_or(Ok(false), |cost| scenario.board().is_minimal((cost, scenario.metric), budget))
    }

    fn grid_size(scenario: &Scenario) -> Option<(usize, usize)> {
        let Stored::Boxed(board) = &scenario.stored else { return Some((SIDE, SIDE)) };
        Some(if matches!(board.exit.side, Side::North | Side::South) {
            (board.columns, board.rows)
        } else {
            board.size()
        })
    }

    fn fleet(scenario: &Scenario) -> Option<String> {
        Some(scenario.board().fleet())
    }

    fn write_identity(scenario: &Scenario, out: &mut Vec<u8>) {
        if let Some(board) = scenario.packed() {
            let parts = [board.east_links, board.south_links, board.own, board.walls];
            return out.extend(parts.map(u64::to_le_bytes).as_flattened());
        }
        // No bitboard has a full byte, so the two kinds of identity never meet.
        out.push(u8::MAX);
        let board = scenario.board().facing_east();
        out.extend(board.outline(1, |it| [it.row, it.column, it.length, it.is_horizontal.into()]));
    }
}

impl Position {
    /// Names what no move changes: the size, the exit, the walls, and the lanes and lengths of the vehicles.
    ///
    /// It ignores names, and a board shares it with its turned and mirrored copies. It is the same in every
    /// release: the size, a dash and 16 hexadecimal digits that are spread evenly.
    pub fn fleet(&self) -> String {
        let board = self.facing_east();
        let mirror = board.clone().mirrored();
        let lanes = |board: &Self| board.outline(0, |it| [it.is_horizontal.into(), it.lane(), it.length]);
        let digest = stable_digest(lanes(&board).min(lanes(&mirror)));
        format!("{}x{}-{digest:016x}", board.rows, board.columns)
    }

    /// The size, the exit, some facts of each vehicle, and the walls. Only the first `ordered` vehicles keep their place.
    fn outline<const N: usize>(&self, ordered: usize, facts: impl Fn(&Vehicle) -> [usize; N]) -> Vec<u8> {
        let mut vehicles: Vec<_> = self.vehicles.iter().map(facts).collect();
        vehicles[ordered..].sort_unstable();
        let header = [self.rows, self.columns, self.exit.side as usize, self.exit.lane, vehicles.len()];
        let walls = self.walls.iter().flat_map(|&(row, column)| [row, column]);
        header.into_iter().chain(vehicles.into_flattened()).chain(walls).map(|number| number as u8).collect()
    }
}
