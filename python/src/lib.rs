//! The extension module of the Python package. It only converts values: the work is the library's.

mod answers;
mod batch;
mod board;
mod check;
mod common;
mod convert;
mod maze;
mod room;
mod stream;
mod waiting;

/// Running out of memory ends the process either way, and this says why.
#[global_allocator]
static ALLOCATOR: throughway::cli::ExitOnFailure = throughway::cli::ExitOnFailure;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    #[pymodule_export]
    use super::batch::Queue;
    #[pymodule_export]
    use super::board::{Board, read_move};
    #[pymodule_export]
    use super::convert::credit;
    #[pymodule_export]
    use super::maze::Maze;
    #[pymodule_export]
    use super::room::Room;
    #[pymodule_export]
    use super::stream::{Stream, generate, parse_any, read_file};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyo3::pyfunction]
    fn main(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        throughway::cli::main_in_host(launcher, arguments)
    }
}
