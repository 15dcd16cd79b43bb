//! The text formats of boards and of lists of moves.

mod cells;
mod clean_grid;
pub(crate) mod dialect;
mod drawing;
mod exit_grid;
mod grid;
mod jams;
pub(crate) mod judge;
mod listed;
pub(crate) mod move_list;
pub(crate) mod move_lists;
pub(crate) mod one_line;
mod own_car;
mod own_text;
pub(crate) mod table;
mod write;
