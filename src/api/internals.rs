//! Entry points for this project's own Python package, benchmarks, tests and fuzzer. They are not
//! part of the interface.

pub use super::batches::Batches;

use super::corpus::Corpus;
use super::from_str::{read_all, read_one};
use super::registry::{PuzzleKind, Scenario, with_puzzle};
use super::run::Run;
use super::solver::Solver;
use crate::error::Error;
use crate::input::Input;
use crate::parallel::Budget;
use crate::puzzle::{Measure, Profile};
use crate::text::Diagnostic;
use crate::traffic::puzzle::Traffic;
use crate::traffic::solve::packed::board::Packed;
use crate::traffic::solve::packed::cluster::with_explorer;
use crate::traffic::solve::packed::solver::distance;
use crate::traffic::solve::packed::strategy::Strategy;
use crate::traffic::{Metric, Position};

/// Like [`Solver::parse`], but it appends the warnings to a list.
pub fn parse_with_warnings(
    solver: &Solver,
    text: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Scenario, Error> {
    read_one(text, &solver.reading, &mut |warning| warnings.push(warning))
}

/// A generated corpus. `size` is the vehicles, paths or instructions of every scenario.
pub fn corpus(kind: PuzzleKind, hard: bool, size: Option<usize>, count: u64) -> Vec<u8> {
    let mut corpus =
        Corpus::new(kind, 1, count).profile(if hard { Profile::Hard } else { Profile::Random });
    corpus.request.unrestricted = true;
    if let Some(size) = size {
        corpus = corpus.size(with_puzzle!(kind, P => P::MAIN_SIZE), size..=size);
    }
    let mut text = Vec::new();
    Solver::new().generate(&corpus, &mut text).expect("options that can be met");
    text
}

/// Reads an input on one thread without solving it, and counts its scenarios.
pub fn parse_only(input: Input) -> u64 {
    Solver::new().threads(1).open(input).and_then(Run::count).expect("a valid input")
}

/// A 6×6 board as the solver holds it.
#[derive(Clone, Copy)]
pub struct PackedBoard(Packed);

/// The boards of a valid text.
pub fn boards(text: &[u8]) -> Vec<PackedBoard> {
    let scenarios = read_all::<Traffic>(text, &Default::default()).expect("a valid input");
    scenarios.iter().filter_map(|scenario| scenario.packed().map(PackedBoard)).collect()
}

/// How a 6×6 board is searched.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// As `solve` does it.
    Usual,
    /// The lane search takes over after this many states.
    HandOver(u64),
    /// The breadth-first search alone.
    Bidirectional,
    /// The same with no backward side.
    ForwardOnly,
}

/// Solves a board, and returns the states expanded too.
pub fn search_board(board: &PackedBoard, metric: Metric, method: Method) -> (Option<u32>, u64) {
    let strategy = match method {
        Method::Usual => Strategy::DEFAULT,
        Method::HandOver(hand_over) => Strategy { hand_over, warm_up: 0, ..Strategy::DEFAULT },
        Method::Bidirectional => Strategy::BREADTH_FIRST,
        Method::ForwardOnly => Strategy::FORWARD_ONLY,
    };
    Budget::unlimited(|budget| Ok((distance(&board.0, metric, strategy, budget)?, budget.states)))
}

/// The solver, cutting chunks of this size, and reading strictly or not.
pub fn with_chunks(mut solver: Solver, bytes: usize, strict: bool) -> Solver {
    solver.settings.strict = strict;
    solver.chunk_bytes(Some(bytes))
}

/// The solver, with every fast path of the readers turned off.
pub fn by_lines_only(mut solver: Solver) -> Solver {
    solver.settings.has_fast_paths = false;
    solver
}

/// The bytes of a board's cluster in `data/catalogue.bin`, if that can hold it.
pub fn catalogue_entry(board: &Position) -> Option<Vec<u8>> {
    let board = board.packed()?;
    with_explorer(|explorer| crate::traffic::generate::catalogue::encode(&board, explorer))
}
