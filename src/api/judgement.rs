//! Whether a program's whole output is right.

use std::fmt;

use crate::error::Error;
use crate::puzzle::Mismatch;
use crate::text::counted;

/// How an output is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Checking {
    /// Whether to go on after a wrong answer, to count the right ones.
    pub counts_all: bool,
    pub refuses_byte_order_mark: bool,
}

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

/// What [`Solver::check`](crate::Solver::check) found.
///
/// It displays as the message of `throughway check`.
#[derive(Clone, Debug)]
pub struct Judgement {
    output_name: String,
    /// The scenarios that were judged, and how many of them were right.
    pub(crate) judged: u64,
    pub(crate) right: u64,
    /// The first wrong scenario, or `None` for text after the last answer, and what is wrong.
    pub(crate) mismatch: Option<(Option<u64>, Mismatch)>,
}

impl Judgement {
    pub(super) fn of(output_name: String) -> Self {
        Self { output_name, judged: 0, right: 0, mismatch: None }
    }

    pub(super) fn record(&mut self, number: u64, result: Result<(), Mismatch>) {
        self.judged += 1;
        match result {
            Ok(()) => self.right += 1,
            Err(mismatch) => _ = self.mismatch.get_or_insert((Some(number), mismatch)),
        }
    }

    /// Whether every answer is right, and nothing follows the last.
    pub fn is_accepted(&self) -> bool {
        self.mismatch.is_none()
    }

    pub(crate) fn on_one_line(&self) -> String {
        self.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The number, from 1, of the first scenario whose answer is wrong or missing.
    pub fn first_wrong_scenario(&self) -> Option<u64> {
        self.mismatch.as_ref()?.0
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = counted(self.judged as usize, "scenario");
        let Some((scenario, mismatch)) = &self.mismatch else { return f.write_str(&count) };
        write!(f, "{}:{}: ", self.output_name, mismatch.line)?;
        match scenario {
            Some(number) => write!(f, "scenario {number} is wrong\n{mismatch}"),
            None => write!(f, "text follows the answers to {count}\n{mismatch}"),
        }
    }
}
