//! Judges programs' outputs, for every front end.
//!
//! A [`Judge`] solves an input once and keeps its answers, so that it can judge any number of
//! outputs. For a single output it can also stream, and then it keeps nothing. Both ways share the
//! code that reads an answer and tallies it.

mod judgement;
mod moves;
mod sentences;

use std::ops::Range;

pub use judgement::Judgement;
pub(crate) use judgement::{CheckError, Earnings, Flaw};
pub(crate) use moves::{ListStandard, ScoredList};

use self::moves::SolvedBoards;
use self::sentences::AnswerKey;
use super::registry::with_puzzle;
use super::run::Run;
use super::solver::Solver;
use crate::error::Error;
use crate::input::Input;
use crate::puzzle::Check;
use crate::traffic::formats::move_lists::{is_line_of_list, max_text_bytes};
use crate::traffic::scenario::Scenario as Board;

/// A longer output is not searched for stray lines, since each of them takes a failed parse.
const MAX_SEARCHED_BYTES: usize = 1 << 20;

/// Holds the answers or the optima of one input.
pub(crate) struct Judge(Key);

enum Key {
    Sentences(Box<dyn AnswerKey>),
    Moves(SolvedBoards),
}

impl Judge {
    /// For programs that print what the statement says.
    pub fn of_input(run: Run) -> Result<Self, Error> {
        let key = with_puzzle!(run.puzzle(), P => sentences::solve_input::<P>(run))?;
        Ok(Self(Key::Sentences(key)))
    }

    /// The same for scenarios that are small, or known to be decided. It sets no limit.
    pub fn of_scenarios<P: Check>(scenarios: &[P::Scenario]) -> Self {
        Self(Key::Sentences(sentences::solve_scenarios::<P>(scenarios)))
    }

    /// For programs that print moves. `solver` has the threads.
    pub fn of_boards(boards: Vec<Board>, needs_optimum: bool, solver: &Solver) -> Self {
        Self(Key::Moves(SolvedBoards::new(boards, needs_optimum, solver)))
    }

    /// The indices of all its scenarios.
    pub fn all(&self) -> Range<usize> {
        match &self.0 {
            Key::Sentences(key) => 0..key.len(),
            Key::Moves(boards) => 0..boards.len(),
        }
    }

    pub fn expects_moves(&self) -> bool {
        matches!(self.0, Key::Moves(_))
    }

    /// The least cost of all boards that can be solved. `None` for sentences, or if a board is
    /// undecided.
    pub fn total_optimum(&self) -> Option<u64> {
        match &self.0 {
            Key::Sentences(_) => None,
            Key::Moves(boards) => boards.total_optimum(),
        }
    }

    /// A right output for all its scenarios.
    pub fn model_output(&self) -> Vec<u8> {
        match &self.0 {
            Key::Sentences(key) => key.text(),
            Key::Moves(boards) => boards.model_output(),
        }
    }

    /// The most text that the moves for this many boards may take.
    pub fn max_move_bytes(boards: u64) -> u64 {
        max_text_bytes(boards)
    }

    /// The most output that a program may write for these scenarios.
    pub fn max_output_bytes(&self, scenarios: Range<usize>) -> usize {
        const SPARE_BYTES: usize = 1 << 20;
        match &self.0 {
            Key::Sentences(key) => SPARE_BYTES + 4 * key.text_bytes(scenarios),
            Key::Moves(_) => max_text_bytes(scenarios.len() as u64) as usize,
        }
    }

    /// Judges the output of a program that got only these scenarios, and so numbers them from 1.
    pub fn judge(&self, scenarios: Range<usize>, name: &str, output: &[u8]) -> Judgement {
        match &self.0 {
            Key::Sentences(key) => key.judge(scenarios, name, output),
            Key::Moves(boards) => boards.judge(scenarios, name, output),
        }
    }

    /// Whether a wrong output passes once it loses the lines that cannot be meant as answers.
    pub fn passes_without_stray_lines(&self, scenarios: Range<usize>, output: &[u8]) -> bool {
        if output.len() > MAX_SEARCHED_BYTES {
            return false;
        }
        let may_be_answer = |line: &&[u8]| match &self.0 {
            Key::Sentences(key) => key.may_be_answer(line),
            Key::Moves(_) => is_line_of_list(line),
        };
        let lines = output.split_inclusive(|&byte| byte == b'\n');
        let kept: Vec<u8> = lines.filter(may_be_answer).flatten().copied().collect();
        kept.len() < output.len() && self.judge(scenarios, "output", &kept).is_accepted()
    }

    /// Judges one output of sentences as the input is solved, up to the first wrong answer.
    pub fn stream_sentences(
        run: Run,
        output: Input,
        allows_byte_order_mark: bool,
    ) -> Result<Judgement, CheckError> {
        with_puzzle!(run.puzzle(), P => sentences::stream::<P>(run, output, allows_byte_order_mark))
    }

    /// Judges one output of moves as the boards are read, and gives `visit` the scores in order.
    ///
    /// Both texts are opened twice, since how the output is cut into lists depends on their number.
    pub fn stream_moves(
        solver: &Solver,
        [open_boards, open_lists]: [&dyn Fn() -> Result<Input, Error>; 2],
        standard: ListStandard,
        visit: &mut dyn FnMut(u64, Vec<ScoredList>) -> Result<(), Error>,
    ) -> Result<Judgement, Error> {
        moves::stream(solver, open_boards, open_lists, standard, visit)
    }
}

impl Solver {
    /// Judges another program's `output` for `input`, as `throughway check` does.
    ///
    /// ```
    /// use throughway::{Input, Solver};
    ///
    /// let input = Input::from_bytes("in", "1\n0 1\n-1\n0\n");
    /// let output = Input::from_bytes("out", "Maze #1 can be travelled\n");
    /// let judgement = Solver::new().check(input, output)?;
    /// assert!(!judgement.is_accepted());
    /// assert_eq!(judgement.first_wrong_scenario(), Some(1));
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn check(&self, input: Input, output: Input) -> Result<Judgement, Error> {
        Ok(Judge::stream_sentences(self.open(input)?, output, true)?)
    }
}
