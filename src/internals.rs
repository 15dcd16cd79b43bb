//! Ways in for this project's own benchmarks and fuzzer. None of it is part of the library's interface.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::corpus::{self, Profile, Request, Size};
use crate::engine::{Effort, Halt, Recognised, Settings, Task, Workers};
use crate::puzzle::{Puzzle, with_puzzle};
use crate::traffic::solver::{Strategy, fewest_moves};
use crate::{Diagnostic, Input, PuzzleKind, Solver, mari, maze, tasks, traffic};

fn one_thread() -> Arc<Workers> {
    Arc::new(Workers::new(Some(std::num::NonZeroUsize::MIN)))
}

/// A generated corpus. `size` is the vehicles, paths or instructions of every scenario.
pub fn corpus(kind: PuzzleKind, hard: bool, size: Option<usize>, count: u64) -> Vec<u8> {
    let measure = match kind {
        PuzzleKind::Traffic => Size::Vehicles,
        PuzzleKind::Mari => Size::Instructions,
        PuzzleKind::Maze => Size::Paths,
    };
    let request = Request {
        seed: 1,
        profile: if hard { Profile::Hard } else { Profile::Random },
        sizes: size.map(|size| (measure, size..=size)).into_iter().collect(),
        solvable: None,
        unrestricted: true,
    };
    let mut text = Vec::new();
    with_puzzle!(kind, P => {
        let append = |portion: corpus::Portion| {
            text.extend(portion.input);
            portion.failed_at.map_or(ControlFlow::Continue(()), ControlFlow::Break)
        };
        let failure = corpus::stream::<P, _>(request, 0..count, false, &Arc::new(Workers::new(None)), append);
        assert!(matches!(failure, Ok(None)), "no such corpus");
        text.extend(corpus::terminator::<P>());
    });
    text
}

/// Reads an input on one thread without solving it, and counts its scenarios.
pub fn parse_only(input: Input) -> u64 {
    struct Discard;

    impl<P: Puzzle> Task<P> for Discard {
        // Otherwise a giant maze's paths would be connected as they are read.
        const NEEDS_DETAIL: bool = true;

        type Output = ();
        type Batch = ();

        fn run(&self, scenario: &mut P::Scenario, _: &mut Effort) -> Result<(), Halt> {
            std::hint::black_box(scenario);
            Ok(())
        }

        fn emit(&self, (): (), _: u64, _: bool, (): &mut ()) {}
    }

    let summary = Recognised::new(input, None).and_then(|input| {
        let proceed = |()| Ok(ControlFlow::Continue(()));
        with_puzzle!(input.kind, P => {
            input.run::<P, _>(Discard, &one_thread(), &Settings::default(), &mut drop::<Diagnostic>, proceed)
        })
    });
    summary.expect("a sound input").scenarios()
}

/// The boards of a sound text.
pub fn boards(text: &[u8]) -> Vec<traffic::Board> {
    tasks::read_all::<traffic::Traffic>(text).expect("a sound input")
}

/// The rooms of a sound text.
pub fn rooms(text: &[u8]) -> Vec<mari::Room> {
    tasks::read_all::<mari::Mari>(text).expect("a sound input")
}

/// The mazes of a sound text.
pub fn mazes(text: &[u8]) -> Vec<maze::Maze> {
    tasks::read_all::<maze::Mazes>(text).expect("a sound input")
}

/// Solves a board with or without the backward side of the search. Returns the states expanded too.
pub fn search_board(board: &traffic::Board, backward: bool) -> (Option<u32>, u64) {
    let strategy = if backward { Strategy::DEFAULT } else { Strategy::FORWARD_ONLY };
    Effort::unlimited(|effort| Ok((fewest_moves(board, strategy, effort)?, effort.states)))
}

/// The solver, cutting chunks of this size, and reading strictly or not.
pub fn with_chunks(mut solver: Solver, bytes: usize, strict: bool) -> Solver {
    (solver.settings.chunk_bytes, solver.settings.strict) = (Some(bytes), strict);
    solver
}
