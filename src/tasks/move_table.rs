//! Solves boards, and prints their moves as CSV.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::traffic::formats::move_list::write_move_table;
use crate::traffic::options::Metric;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;

pub(crate) struct MoveTables;

impl Task<Traffic> for MoveTables {
    type Output = Vec<u8>;
    type Batch = Vec<u8>;

    fn run(&self, scenario: &mut Scenario, budget: &mut Budget) -> Result<Vec<u8>, SolveError> {
        let mut moves = scenario.solution(budget)?.unwrap_or_default();
        // In a table the own car stops at the edge. One that starts there must drive off, since no
        // rows would mean trapped.
        let board = scenario.board();
        if scenario.metric == Metric::Moves
            && !board.is_solved()
            && let Some(last) = moves.last_mut()
        {
            last.distance -= last.distance.signum() * board.own_car().length as i32;
        }
        moves.retain(|step| step.distance != 0);
        Ok(write_move_table(&moves))
    }

    fn emit(&self, table: Vec<u8>, _: u64, out: &mut Vec<u8>) {
        out.extend(table);
    }

    fn bytes(&self, out: &Vec<u8>) -> usize {
        out.capacity()
    }
}
