//! The verdict on a program's output.

use std::fmt;

use crate::puzzle::Mismatch;
use crate::text::counted;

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

    pub(super) fn record(&mut self, number: u64, verdict: Result<(), Mismatch>) {
        self.judged += 1;
        match verdict {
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
