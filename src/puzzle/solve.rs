//! The trait that the engine uses to read and solve scenarios.

use crate::parallel::{Budget, SolveError};
use crate::text::{Cursor, Fault, Line, ParseError};

/// A place where a text can be cut, so that both sides can be read on their own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// The start of a line that is not blank.
    pub at: usize,
    /// Whether it falls inside a scenario; see [`Puzzle::read_continuation`].
    pub inside: bool,
}

impl Cut {
    pub fn between(at: usize) -> Self {
        Self { at, inside: false }
    }
}

/// How the time that scenarios take varies, which decides how threads share them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cost {
    /// The time is proportional to the bytes, so a chunk stays with one thread.
    BySize,
    /// Threads share the rest of a chunk that proves costly.
    Uneven,
    /// Any one scenario may outlast all the others, so they are shared from the start.
    Unbounded,
}

impl Cost {
    /// A thread solves a chunk's scenarios as it reads them until they have taken this many states.
    pub const fn states_before_sharing(self) -> u64 {
        match self {
            Self::BySize => u64::MAX,
            Self::Uneven => 40_000,
            Self::Unbounded => 0,
        }
    }
}

/// The next thing in a text.
pub(crate) enum Item<S> {
    Scenario(S),
    Error(ParseError),
    Comment,
    /// The final 0.
    Terminator,
}

impl<S> Item<S> {
    #[inline]
    pub fn map<T>(self, convert: impl FnOnce(S) -> T) -> Item<T> {
        match self {
            Self::Scenario(scenario) => Item::Scenario(convert(scenario)),
            Self::Error(error) => Item::Error(error),
            Self::Comment => Item::Comment,
            Self::Terminator => Item::Terminator,
        }
    }
}

impl<S> From<Result<S, Fault>> for Item<S> {
    fn from(read: Result<S, Fault>) -> Self {
        read.map_or_else(|fault| Self::Error(ParseError::Damaged(fault)), Self::Scenario)
    }
}

/// Reading, solving and answering one kind of scenario. A puzzle touches no file and no terminal.
pub(crate) trait Puzzle: Sized + 'static {
    const NAME: &str;
    /// The size of a chunk: enough work to hide the cost of handing it over.
    const CHUNK_BYTES: usize;
    const COST: Cost;
    /// The most memory that an answer holds apart from itself.
    const ANSWER_HEAP_BYTES: usize = 0;
    /// Whether a blank line stands between two answers, and may stand between two scenarios.
    const BLANK_LINE_BETWEEN: bool = false;

    /// What the user can say about how scenarios are read, costed and written.
    type Options: Clone + Default + Send + Sync;
    /// Which of the puzzle's formats a file is in.
    type Dialect: Copy + Send + Sync;
    type Scenario: Clone + Send + Sync;
    type Answer: Send + Sync;

    /// Whether the line looks like this puzzle's and no other's.
    fn is_own_line(line: &Line) -> bool;

    /// Whether these lines start a scenario of this puzzle, whatever each line alone looks like.
    fn is_unmistakable(_head: &[Line], _: &Self::Options) -> bool {
        false
    }

    /// Whether this scenario has [`Cost::Unbounded`], though others of the puzzle do not.
    fn is_unbounded(_: &Self::Scenario) -> bool {
        false
    }

    /// The memory that a scenario holds apart from itself.
    fn heap_bytes(_: &Self::Scenario) -> usize {
        0
    }

    /// Completes the options from the input's name.
    fn read_name(_name: &str, _head: &[Line], _: &mut Self::Options) {}

    /// Whether lines that look more like this puzzle's than like any other's are enough to read an
    /// input as it.
    fn is_plausible(_head: &[Line]) -> bool {
        true
    }

    /// The format of a file that begins with these lines.
    fn dialect(head: &[Line], options: &Self::Options) -> Self::Dialect;

    /// The dialect of a text that looks like one scenario as this crate writes it. This is a quick
    /// look, which holds only if the whole text then reads with no error.
    fn evident_dialect(text: &[u8], options: &Self::Options) -> Option<Self::Dialect>;

    /// The format in words, to follow "read as".
    fn describe(dialect: Self::Dialect) -> &'static str;

    /// Whether only a blank line shows where a scenario starts, so that a lost line shifts the
    /// later ones.
    fn can_lose_rows(_: Self::Dialect) -> bool {
        false
    }

    /// Whether a scenario starts at the first of these lines, so that prose above it is a heading.
    fn starts_scenario(head: &[Line], options: &Self::Options) -> bool;

    /// Whether a file of this dialect should end with a 0.
    fn is_terminated(dialect: Self::Dialect) -> bool;

    /// The first cut at or after `from`, which is at least 1. `text` starts at a cut and may end
    /// anywhere. Reading the two sides must give just what reading the whole would.
    fn next_cut(dialect: Self::Dialect, text: &[u8], from: usize) -> Option<Cut>;

    /// Reads one item. The cursor is at a line that is not blank, and always moves past it.
    fn read(dialect: Self::Dialect, cursor: &mut Cursor) -> Item<Self::Scenario>;

    /// Reads on from a cut inside a scenario. Only puzzles with scenarios of unbounded size make
    /// those.
    fn read_continuation(_: &mut Cursor) -> Result<Self::Scenario, Fault> {
        unreachable!("{} is never cut inside a scenario", Self::NAME)
    }

    /// Adds a continuation. Unless `keep_detail`, only what the answer needs has to be kept.
    fn join(
        _: &mut Self::Scenario,
        _part: &Self::Scenario,
        _keep_detail: bool,
        _: &mut Budget,
    ) -> Result<(), SolveError> {
        Ok(())
    }

    fn solve(
        scenario: &mut Self::Scenario,
        budget: &mut Budget,
    ) -> Result<Self::Answer, SolveError>;

    /// Appends the answer as the judge prints it.
    fn write_answer(answer: &Self::Answer, number: u64, out: &mut Vec<u8>);

    /// Appends the answer to those of the scenarios before it.
    fn append_answer(answer: &Self::Answer, number: u64, out: &mut Vec<u8>) {
        if Self::BLANK_LINE_BETWEEN && number > 1 {
            out.push(b'\n');
        }
        Self::write_answer(answer, number, out);
    }

    /// Whether the judge's input has many scenarios and a final 0, and not just one scenario.
    const IS_BATCHED: bool;
    /// A whole input that takes no search, so that it shows how long a program takes to start.
    const EASIEST_INPUT: &str;

    /// Appends the scenario, or says what the format lacks and which other would do.
    fn write(
        scenario: &Self::Scenario,
        options: &Self::Options,
        out: &mut Vec<u8>,
    ) -> Result<(), String>;

    /// The line that ends an input.
    fn terminator(_: &Self::Options) -> &'static [u8] {
        if Self::IS_BATCHED { b"0\n" } else { b"" }
    }

    /// Appends the scenario under the user's own names, in a format that can hold it.
    fn write_own_text(scenario: &Self::Scenario, out: &mut Vec<u8>) {
        out.extend(Self::judge_text(scenario));
    }

    fn own_text(scenario: &Self::Scenario) -> Vec<u8> {
        let mut text = Vec::new();
        Self::write_own_text(scenario, &mut text);
        text
    }

    /// The judge's text of a scenario that is known to be within the statement.
    fn judge_text(scenario: &Self::Scenario) -> Vec<u8> {
        let mut text = Vec::new();
        Self::write(scenario, &Self::Options::default(), &mut text)
            .expect("a scenario of the statement");
        text
    }
}
