//! Measures boards.

use super::options::BoardOptions;
use super::puzzle::Traffic;
use super::scenario::{Scenario, Stored};
use super::solve::packed::board::SIDE;
use crate::parallel::{Budget, SolveError};
use crate::picture::Side;
use crate::puzzle::{Select, Size};

impl Select for Traffic {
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
        let cost =
            depth.map_or_else(|| scenario.distance(budget), |depth| Ok(Some(depth as u32)))?;
        cost.map_or(Ok(false), |cost| scenario.board().is_minimal((cost, scenario.metric), budget))
    }

    fn options_need_answer(options: &BoardOptions) -> bool {
        options.is_minimal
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
}
