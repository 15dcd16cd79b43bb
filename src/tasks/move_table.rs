//! Solves boards, and prints their moves as CSV.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::traffic::large::explain::write_move_table;
use crate::traffic::large::formats::layout::AnyBoard;
use crate::traffic::large::puzzle::AnyBoards;

pub(crate) struct MoveTables;

impl Task<AnyBoards> for MoveTables {
    type Output = Vec<u8>;
    type Batch = Vec<u8>;

    fn run(&self, board: &mut AnyBoard, budget: &mut Budget) -> Result<Vec<u8>, SolveError> {
        let mut table = Vec::new();
        write_move_table(board, budget, &mut table).map(|()| table)
    }

    fn emit(&self, table: Vec<u8>, _: u64, _: bool, out: &mut Vec<u8>) {
        out.extend(table);
    }
}
