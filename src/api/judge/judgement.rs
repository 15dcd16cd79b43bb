//! Whether a program's whole output is right.

use std::fmt;

use crate::error::Error;
use crate::puzzle::Mismatch;
use crate::text::counted;

/// Why there is no judgement. To a judge, only the second is the contestant's fault.
pub(crate) enum CheckError {
    Input(Error),
    Output(Error),
}

impl From<CheckError> for Error {
    fn from(error: CheckError) -> Self {
        let (CheckError::Input(cause) | CheckError::Output(cause)) = error;
        cause
    }
}

/// The first thing that is wrong with an output.
#[derive(Clone, Debug)]
pub(crate) enum Flaw {
    /// The answer to the scenario with this number is wrong.
    Answer(u64, Mismatch),
    /// Text follows the last answer.
    Surplus(Mismatch),
    /// The list of moves for the board with this number fails, for this reason.
    List(u64, String),
    /// The output cannot be cut into a list for each board, for this reason.
    Lists(String),
}

/// What the lists of moves that win have cost and earned.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Earnings {
    /// Whether any list has won, or has rightly said that nothing wins.
    pub has_any: bool,
    pub cost: u64,
    /// The least cost of the same boards.
    pub optimum: u64,
    /// Each of those boards earns its optimum over its cost.
    pub credit: f64,
    /// Whether the optimum of some board is open, so that the last two sums are not known.
    pub is_open: bool,
}

impl Earnings {
    pub fn add(&mut self, other: Self) {
        self.has_any |= other.has_any;
        self.cost += other.cost;
        self.optimum += other.optimum;
        self.credit += other.credit;
        self.is_open |= other.is_open;
    }
}

/// What [`Solver::check`](crate::Solver::check) found.
///
/// It displays as the message of `throughway check`.
#[derive(Clone, Debug)]
pub struct Judgement {
    output_name: String,
    /// The scenarios that were judged.
    pub(crate) judged: u64,
    pub(crate) right: u64,
    pub(crate) flaw: Option<Flaw>,
    /// Whether the output has one answer and nothing else, though there are more scenarios.
    pub(crate) answers_only_first: bool,
    /// A sentence on the first list of moves whose status needs an optimum that is not known.
    pub(crate) open_question: Option<String>,
    /// The first warning about a list of moves that passes.
    pub(crate) remark: Option<&'static str>,
    pub(crate) earnings: Earnings,
}

impl Judgement {
    pub(super) fn new(output_name: &str) -> Self {
        Self {
            output_name: output_name.into(),
            judged: 0,
            right: 0,
            flaw: None,
            answers_only_first: false,
            open_question: None,
            remark: None,
            earnings: Earnings::default(),
        }
    }

    /// Whether every answer is right, and nothing follows the last.
    pub fn is_accepted(&self) -> bool {
        self.flaw.is_none() && self.open_question.is_none()
    }

    /// The number, from 1, of the first scenario whose answer is wrong or missing.
    pub fn first_wrong_scenario(&self) -> Option<u64> {
        match self.flaw.as_ref()? {
            Flaw::Answer(number, _) | Flaw::List(number, _) => Some(*number),
            Flaw::Surplus(_) | Flaw::Lists(_) => None,
        }
    }

    pub(crate) fn on_one_line(&self) -> String {
        self.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// What is wrong, in words that give no right answer away.
    pub(crate) fn for_author(&self) -> String {
        let Some(Flaw::Answer(_, mismatch) | Flaw::Surplus(mismatch)) = &self.flaw else {
            return self.on_one_line();
        };
        let Mismatch { line, found, reason, .. } = mismatch;
        let colon = if reason.is_empty() { "" } else { ": " };
        format!("line {line} of the output is wrong; found {found}{colon}{reason}")
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.output_name;
        let count = counted(self.judged as usize, "scenario");
        match &self.flaw {
            None => f.write_str(&count),
            Some(Flaw::Answer(number, mismatch)) => {
                write!(f, "{name}:{}: scenario {number} is wrong\n{mismatch}", mismatch.line)
            }
            Some(Flaw::Surplus(mismatch)) => {
                write!(
                    f,
                    "{name}:{}: text follows the answers to {count}\n{mismatch}",
                    mismatch.line
                )
            }
            Some(Flaw::List(_, reason)) if self.judged == 1 => f.write_str(reason),
            Some(Flaw::List(number, reason)) => write!(f, "scenario {number}: {reason}"),
            Some(Flaw::Lists(reason)) => write!(f, "{name}: {reason}"),
        }
    }
}
